//! Draws images on a frame, and keeps their sprites for the next.

use std::rc::Rc;
use std::sync::Arc;

use tiny_skia::{IntRect, Pixmap, Transform};

use super::blend::{Sprite, blank};
use super::cache::Cache;
use super::files::Decoded;
use super::image::{Kind, Part};
use super::region::{Region, nearest};
use super::resample::{copy, fit, resample};
use super::surface::{Frame, Surface};
use super::text::Letter;
use super::{Color, Image, Shape, Store, Text, Turn};
use crate::diagnostic::{Diagnostic, Result};
use crate::limits::{MEGABYTE, exceeded};
use crate::pack::Packs;
use crate::sandbox::Sandbox;
use crate::world::Bounds;

/// The pixels of a sprite worth keeping, unless the frame has more. Of a larger, only what shows is drawn.
const LARGE: usize = 1 << 22;
/// Past this many pixels along a side, single-precision numbers cannot place an edge.
const MOST_STRETCH: f64 = 1e6;
/// A sprite that is not used for twice this many frames is dropped.
const FRAMES_TO_A_GENERATION: u64 = 300;
/// The pixels that blending gets through in the time of one step of a script.
const PIXELS_TO_A_STEP: usize = 32;

pub(crate) struct Renderer {
    sandbox: Rc<Sandbox>,
    pub store: Store,
    /// How the sprites that are kept were scaled.
    is_smooth: bool,
    /// By fingerprint, width and height.
    sprites: Cache<(u64, i32, i32), Rc<Sprite>>,
    /// The file or shape that was drawn last, its size and its sprite.
    latest: Option<(Image, [i32; 2], Rc<Sprite>)>,
    letters: Cache<Letter, Option<Rc<Sprite>>>,
    /// The memory of the sprites that are being made, one inside the other.
    unfinished_bytes: usize,
    frames: u64,
}

impl Renderer {
    pub fn new(sandbox: Rc<Sandbox>, packs: Arc<Packs>) -> Self {
        let bytes = sandbox.limits.image_megabytes.saturating_mul(MEGABYTE);
        Self {
            store: Store::new(sandbox.clone(), packs),
            sandbox,
            is_smooth: true,
            sprites: Cache::new(bytes / 16 * 7),
            letters: Cache::new(bytes / 16),
            latest: None,
            unfinished_bytes: 0,
            frames: 0,
        }
    }

    /// Starts a frame afresh. A background that can be seen through lies on white.
    pub fn clear(&mut self, frame: &mut Frame, background: Color) -> Result<()> {
        if std::mem::replace(&mut self.is_smooth, !frame.is_pixel_art) == frame.is_pixel_art {
            (0..2).for_each(|_| self.sprites.age());
            self.latest = None;
        }
        self.frames += 1;
        if self.frames.is_multiple_of(FRAMES_TO_A_GENERATION) {
            self.sprites.age();
            self.letters.age();
        }
        let pixel = background.pixel(1.0);
        let pixels = frame.clear([0, 1, 2, 3].map(|channel| pixel[channel] + (255 - pixel[3])));
        self.sandbox.spend(pixels / PIXELS_TO_A_STEP)
    }

    /// Draws `image` stretched to fill `area`.
    #[inline(always)]
    pub fn draw(&mut self, frame: &mut Frame, image: &Image, area: &Bounds, opacity: f64) -> Result<()> {
        let area = frame.in_pixels(area);
        let (whole, mut surface) = (Region::snap(&area), frame.surface());
        match &self.latest {
            // Many objects are mostly of one sprite, which then needs no looking up.
            Some((latest, size, sprite)) if latest.is(image) && *size == [whole.width, whole.height] => {
                surface.blend(sprite, [whole.left, whole.top], opacity as f32);
                self.sandbox.spend(4 + whole.pixel_count() / PIXELS_TO_A_STEP)
            }
            _ => self.draw_on(&mut surface, image, &area, opacity as f32),
        }
    }

    /// Draws a shape where its own points say. It is not kept, since its points are seldom the same twice.
    pub fn trace(&mut self, frame: &mut Frame, shape: &Shape, opacity: f64) -> Result<()> {
        let (area, (scale, [left, top])) = (frame.in_pixels(&shape.bounds()), frame.mapping());
        let Some(visible) = Region::snap(&area.grown(1.0)).within(&frame.surface().all()) else {
            return Ok(());
        };
        if area.width.max(area.height) > 64.0 * MOST_STRETCH {
            return Err(Diagnostic::new("this shape is scaled up too far to draw"));
        }
        let transform =
            Transform::from_scale(scale as f32, scale as f32).post_translate(left as f32, top as f32);
        shape.paint(frame.surface().pixmap(), transform, opacity as f32);
        self.sandbox.spend(200 + visible.height as usize * shape.figure.points().len())
    }

    fn draw_on(&mut self, surface: &mut Surface, image: &Image, area: &Bounds, opacity: f32) -> Result<()> {
        let whole = Region::snap(area);
        let Some(visible) = whole.within(&surface.clip).filter(|_| opacity > 0.0) else {
            return self.sandbox.spend(1);
        };
        self.sandbox.spend(4 + visible.pixel_count() / PIXELS_TO_A_STEP)?;
        match image.kind() {
            Kind::Faded(inner, share) => {
                self.draw_on(surface, inner, area, opacity * f32::from(*share) / 255.0)
            }
            // Faded one by one, parts would show through each other.
            Kind::Group { parts, is_cropped } if opacity >= 1.0 || parts.len() == 1 => {
                let clip = if *is_cropped { visible } else { surface.clip };
                let mut surface = surface.cropped(clip);
                parts.iter().try_for_each(|Part(part, at)| {
                    self.draw_on(&mut surface, part, &image.locate(at, area), opacity)
                })
            }
            Kind::Text(text) if text.em_in(area).iter().all(|em| *em <= Letter::LARGEST) => {
                self.write(surface, text, area, opacity)
            }
            Kind::Shape(shape) if let Some(color) = shape.plain_color() => {
                surface.fill(&whole, color.pixel(opacity));
                Ok(())
            }
            _ => {
                let is_large = whole.pixel_count() > LARGE.max(surface.all().pixel_count());
                let (sprite, at) = if is_large {
                    let area = Region {
                        left: whole.left.saturating_sub(visible.left),
                        top: whole.top.saturating_sub(visible.top),
                        ..whole
                    };
                    (Rc::new(self.rasterise(image, &area.bounds(), visible.width, visible.height)?), visible)
                } else {
                    let sprite = self.sprite(image, whole.width, whole.height)?;
                    if matches!(image.kind(), Kind::File { .. } | Kind::Piece(..) | Kind::Shape(_)) {
                        self.latest = Some((image.clone(), [whole.width, whole.height], sprite.clone()));
                    }
                    (sprite, whole)
                };
                surface.blend(&sprite, [at.left, at.top], opacity);
                Ok(())
            }
        }
    }

    fn write(&mut self, surface: &mut Surface, text: &Text, area: &Bounds, opacity: f32) -> Result<()> {
        for (letter, font, at) in text.letters(*area) {
            let sprite = match self.letters.get(&letter) {
                Some(sprite) => sprite,
                None => {
                    let shared = font.clone();
                    let sprite = match &font.name {
                        Some(name) => self.sandbox.on_worker(&format!("the font `{name}`"), move || {
                            Ok(letter.rasterise(&shared))
                        })?,
                        None => letter.rasterise(font),
                    };
                    let bytes = sprite.as_ref().map_or(0, |sprite| sprite.pixmap.data().len());
                    self.letters.keep(letter, sprite.map(Rc::new), bytes)
                }
            };
            sprite.iter().for_each(|sprite| surface.blend(sprite, at, opacity));
            self.sandbox.spend(8)?;
        }
        Ok(())
    }

    #[inline]
    fn sprite(&mut self, image: &Image, width: i32, height: i32) -> Result<Rc<Sprite>> {
        let key = (image.fingerprint(), width, height);
        if let Some(sprite) = self.sprites.get(&key) {
            return Ok(sprite);
        }
        let sprite =
            self.rasterise(image, &Region { left: 0, top: 0, width, height }.bounds(), width, height)?;
        let bytes = sprite.pixmap.data().len();
        Ok(self.sprites.keep(key, Rc::new(sprite), bytes))
    }

    /// A sprite of `width` by `height`, on which the image fills `area`.
    #[cold]
    fn rasterise(&mut self, image: &Image, area: &Bounds, width: i32, height: i32) -> Result<Sprite> {
        let (bytes, megabytes) = (width as usize * height as usize * 4, self.sandbox.limits.image_megabytes);
        if self.unfinished_bytes + bytes > megabytes.saturating_mul(MEGABYTE) {
            return Err(exceeded("this image takes too much memory to draw", "image_megabytes", megabytes));
        }
        if area.width.max(area.height) > MOST_STRETCH {
            return Err(Diagnostic::new("a part of this image is scaled up too far to draw"));
        }
        self.sandbox.spend(200 + bytes / 16)?;
        self.unfinished_bytes += bytes;
        let pixmap = blank(width, height).and_then(|pixmap| self.paint(pixmap, image, area));
        self.unfinished_bytes -= bytes;
        Ok(Sprite::new(pixmap?, [0, 0]))
    }

    fn paint(&mut self, mut pixmap: Pixmap, image: &Image, area: &Bounds) -> Result<Pixmap> {
        let from_corner = Bounds::from_corner(0.0, 0.0, image.width(), image.height());
        match image.kind() {
            Kind::Shape(shape) => shape.paint(&mut pixmap, fit(&shape.bounds(), area), 1.0),
            Kind::Snapshot(picture) => resample(&picture.0, &mut pixmap, area, self.is_smooth)?,
            Kind::Piece(source, region) => {
                let decoded = if let Kind::File { name, .. } = source.kind() {
                    Some(self.store.decode(name)?)
                } else {
                    None
                };
                if let (Kind::Snapshot(picture), _) | (_, Some(Decoded::Pixels(picture))) =
                    (source.kind(), decoded.as_deref())
                {
                    let rect = IntRect::from_xywh(
                        region.left,
                        region.top,
                        region.width as u32,
                        region.height as u32,
                    );
                    let piece = rect.and_then(|rect| picture.0.clone_rect(rect));
                    piece.iter().try_for_each(|piece| resample(piece, &mut pixmap, area, self.is_smooth))?;
                }
            }
            Kind::File { name, .. } => match &*self.store.decode(name)? {
                Decoded::Pixels(picture) => resample(&picture.0, &mut pixmap, area, self.is_smooth)?,
                Decoded::Svg(svg) => {
                    return svg.clone().paint(pixmap, fit(&from_corner, area), &self.sandbox);
                }
            },
            Kind::Turned(inner, turn) => {
                self.paint_turned(&mut pixmap, inner, *turn, fit(&image.at(0.0, 0.0), area))?
            }
            Kind::Text(text)
                if let em = text.em_in(area)
                    && em[0].max(em[1]) > Letter::LARGEST =>
            {
                let shrink = 0.5 * Letter::LARGEST / em[0].max(em[1]);
                let smaller = self.upright(image, area.width * shrink, area.height * shrink)?;
                resample(&smaller.pixmap, &mut pixmap, area, true)?;
            }
            Kind::Text(_) | Kind::Group { .. } | Kind::Faded(..) => {
                self.draw_on(&mut Surface::new(&mut pixmap), image, area, 1.0)?;
            }
        }
        Ok(pixmap)
    }

    fn paint_turned(
        &mut self,
        pixmap: &mut Pixmap,
        image: &Image,
        turn: Turn,
        place: Transform,
    ) -> Result<()> {
        // Twice the detail makes up for the blur of resampling, which quarter turns do not have.
        let detail = if turn.degrees() % 90.0 == 0.0 { 1.0 } else { 2.0 };
        let scale = detail * (f64::from(place.sx.max(place.sy)) * 4.0 - 0.2).ceil().max(1.0) / 4.0;
        let upright = self.upright(image, image.width() * scale, image.height() * scale)?;
        let mirror = |is_flipped| if is_flipped { -1.0 } else { 1.0 };
        let transform = place
            .pre_rotate(turn.degrees() as f32)
            .pre_scale(mirror(turn.flip_x), mirror(turn.flip_y))
            .pre_concat(fit(&Region::of(&upright.pixmap).bounds(), &image.at(0.0, 0.0)));
        copy(&upright.pixmap, pixmap, transform, self.is_smooth);
        Ok(())
    }

    /// The image's sprite at about this size, or as near as is worth keeping.
    fn upright(&mut self, image: &Image, width: f64, height: f64) -> Result<Rc<Sprite>> {
        let shrink = (LARGE as f64 / (width * height)).sqrt().min(1.0);
        let [width, height] = [width, height].map(|side| nearest(side * shrink).clamp(1, 1 << 14));
        self.sprite(image, width, height)
    }
}
