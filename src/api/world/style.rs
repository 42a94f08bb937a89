//! The last argument of whatever draws: a colour, or a table of options.

use super::arguments::{is_true, length, number, opacity, wrong};
use super::game_api::GameApi;
use crate::diagnostic::{Diagnostic, Result};
use crate::render::{Color, Image, Ink, Lettering, Turn, Typeface};
use crate::sandbox::{Slot, Stack};
use crate::world::Bounds;

/// The keys that every style takes; then those for each thing that is drawn.
const COMMON: &[&str] = &["opacity"];
pub(super) const PLACED: &[&str] = &["anchor", "rotation", "flip_x", "flip_y"];
pub(super) const INKED: &[&str] = &["color", "border_color", "thickness"];

const ANCHORS: [&str; 9] =
    ["top_left", "top", "top_right", "left", "center", "right", "bottom_left", "bottom", "bottom_right"];

/// A point of a box, in fractions of its width and height from the top left.
#[derive(Clone, Copy)]
pub(super) struct Anchor(pub [f64; 2]);

impl Anchor {
    pub const CENTER: Anchor = Anchor([0.5; 2]);

    pub fn read(slot: Slot) -> Result<Self> {
        let Slot::Text(name) = slot else { return Err(wrong("anchor", "a name such as \"top_left\"", slot)) };
        let index = ANCHORS.iter().position(|known| known.as_bytes() == name);
        let index =
            index.ok_or_else(|| Diagnostic::unknown("anchor", &String::from_utf8_lossy(name), ANCHORS))?;
        Ok(Self([(index % 3) as f64 / 2.0, (index / 3) as f64 / 2.0]))
    }

    /// The box of `image` when this point of it is at `x, y`.
    pub fn pin(self, image: &Image, [x, y]: [f64; 2]) -> Bounds {
        image.at(x + (0.5 - self.0[0]) * image.width(), y + (0.5 - self.0[1]) * image.height())
    }
}

#[derive(Default)]
pub(super) struct Style {
    color: Option<Color>,
    border_color: Option<Color>,
    thickness: Option<f64>,
    pub radius: Option<f64>,
    pub points: Option<f64>,
    width: Option<f64>,
    height: Option<f64>,
    size: Option<f64>,
    face: Typeface,
    align: Option<Anchor>,
    wrap: Option<f64>,
    opacity: Option<f64>,
    anchor: Option<Anchor>,
    rotation: f64,
    flip_x: bool,
    flip_y: bool,
}

impl Style {
    /// The style at `position`, which may have the keys in the lists `allowed`.
    pub fn read(games: &GameApi, stack: &mut Stack, position: usize, allowed: &[&[&str]]) -> Result<Self> {
        let mut style = Self::default();
        let keys = || allowed.iter().copied().flatten().chain(COMMON);
        match stack.get(position) {
            Slot::Nil => {}
            Slot::Text(_) if keys().any(|key| *key == "color") => {
                style.set(games, "color", stack.get(position))?
            }
            Slot::Table => {
                let (top, mut cursor) = (stack.top(), 0);
                while stack.push_entry(position, &mut cursor) {
                    let Slot::Text(given) = stack.get(top + 1) else {
                        return Err(Diagnostic::new("a style has named keys, as in `{ color = \"red\" }`"));
                    };
                    let unknown = || Diagnostic::unknown("style", &String::from_utf8_lossy(given), keys());
                    let key = keys().find(|key| key.as_bytes() == given).ok_or_else(unknown)?;
                    style.set(games, key, stack.get(top + 2))?;
                    stack.truncate(top);
                }
            }
            other => return Err(wrong("style", "a colour or a table of options", other)),
        }
        Ok(style)
    }

    fn set(&mut self, games: &GameApi, key: &str, value: Slot) -> Result<()> {
        match key {
            "color" => self.color = Some(games.color(value, key)?),
            "border_color" => self.border_color = Some(games.color(value, key)?),
            "thickness" => {
                self.thickness = Some(length(value, key)?.min(games.api.sandbox.limits.image_side as f64))
            }
            "radius" => self.radius = Some(length(value, key)?),
            "points" => self.points = Some(length(value, key)?),
            "width" => self.width = Some(length(value, key)?),
            "height" => self.height = Some(length(value, key)?),
            "size" => self.size = Some(length(value, key)?),
            "bold" => self.face.is_bold = is_true(value),
            "font" => {
                let Slot::Text(name) = value else { return Err(wrong(key, "the name of a file", value)) };
                self.face.own = Some(games.renderer.borrow_mut().store.font(&String::from_utf8_lossy(name))?);
            }
            "align" => self.align = Some(Anchor::read(value)?),
            "wrap" => self.wrap = Some(length(value, key)?),
            "opacity" => self.opacity = Some(opacity(value)?),
            "anchor" => self.anchor = Some(Anchor::read(value)?),
            "rotation" => self.rotation = number(value, key)?,
            "flip_x" => self.flip_x = is_true(value),
            _ => self.flip_y = is_true(value),
        }
        Ok(())
    }

    /// Black unless it has a colour; only an outline if only that has one.
    pub fn ink(&self) -> Ink {
        let fill = self.color.or(self.border_color.is_none().then_some(Color::BLACK));
        Ink { fill, border: self.border_color, thickness: self.thickness.unwrap_or(2.0) }
    }

    pub fn pen(&self) -> Ink {
        Ink { fill: None, border: self.color.or(Some(Color::BLACK)), ..self.ink() }
    }

    /// Uses up `width` and `height`, which cut a text short instead of stretching it.
    pub fn take_lettering(&mut self) -> Lettering {
        let usual = Lettering::default();
        Lettering {
            size: self.size.unwrap_or(usual.size),
            face: std::mem::take(&mut self.face),
            color: self.color.unwrap_or(usual.color),
            align: self.align.unwrap_or(self.anchor()).0[0],
            wrap: self.wrap,
            room: [self.width.take(), self.height.take()],
        }
    }

    pub fn anchor(&self) -> Anchor {
        self.anchor.unwrap_or(Anchor::CENTER)
    }

    pub fn opacity(&self) -> f64 {
        self.opacity.unwrap_or(1.0)
    }

    /// The image at its size, in proportion if only one side is given, and turned.
    pub fn arrange(&self, image: &Image) -> Image {
        let ratio = |side: Option<f64>, own: f64| side.filter(|_| own > 0.0).map(|side| side / own);
        let scale = ratio(self.width, image.width()).or(ratio(self.height, image.height())).unwrap_or(1.0);
        let (width, height) =
            (self.width.unwrap_or(image.width() * scale), self.height.unwrap_or(image.height() * scale));
        image.resized(width, height).turned(Turn::new(self.rotation, self.flip_x, self.flip_y))
    }
}
