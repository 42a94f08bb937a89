//! Draws objects from their fields. This runs for each object on each tick, so it asks Lua little:
//! one pass over an object's own fields, and its class's once for a run of objects of that class.

use std::ffi::c_void;

use strum::VariantArray;

use super::arguments::{is_true, length, number, opacity, optional};
use super::game_api::{GameApi, ObjectField as Field};
use super::images::border_around;
use crate::diagnostic::Result;
use crate::render::{Image, Ink, Turn, check_size};
use crate::sandbox::Stack;
use crate::world::Bounds;

const BORDER_THICKNESS: f64 = 2.0;

const FIELDS: &[Field] = Field::VARIANTS;

/// What an object's fields say, checked.
#[derive(Clone, Default)]
pub(super) struct Look {
    bounds: Bounds,
    image: Option<Image>,
    border: Option<Ink>,
    opacity: f64,
    degrees: f64,
    flips: [bool; 2],
    /// The address of its `draw` method.
    pub draw: *const c_void,
}

/// Reads one object after another. No script may run while it is in use, since it remembers addresses.
pub(super) struct LookReader<'a> {
    games: &'a GameApi,
    /// The last object's metatable, which of its fields were its own, and where its image was.
    last: Option<(*const c_void, u16, *const c_void)>,
    look: Look,
}

impl<'a> LookReader<'a> {
    pub fn new(games: &'a GameApi) -> Self {
        Self { games, last: None, look: Look::default() }
    }

    /// The look of the object at `position`. It leaves values on the stack.
    #[inline(always)]
    pub fn read(&mut self, stack: &mut Stack, position: usize) -> Result<&Look> {
        self.games.index.let_go(stack, position);
        let class = stack.metatable_address(position);
        let (last_class, last_own, mut image) =
            self.last.take().unwrap_or((std::ptr::null(), u16::MAX, std::ptr::null()));
        let mut own = 0;
        let is_whole = stack.visit_fields(position, &self.games.field_names, |stack, index, value| {
            let field = FIELDS[index];
            own |= 1 << index;
            if field == Field::Image
                && std::mem::replace(&mut image, stack.address(value)) == image
                && !image.is_null()
            {
                return Ok(());
            }
            self.look.set(self.games, stack, field, value)
        })?;
        // What it inherits is still in `look` if the last object inherited the same.
        if is_whole && (class, own) == (last_class, last_own) {
            self.last = Some((class, own, image));
        } else {
            let top = stack.top();
            for &field in FIELDS.iter().filter(|field| own & 1 << **field as u16 == 0) {
                stack.truncate(top);
                stack.push_text(field.into());
                stack.look_up(position);
                self.look.set(self.games, stack, field, top + 1)?;
            }
            self.last = is_whole.then_some((
                class,
                own,
                if own & 1 << Field::Image as u16 == 0 { std::ptr::null() } else { image },
            ));
        }
        Ok(&self.look)
    }
}

impl Look {
    #[inline(always)]
    fn set(&mut self, games: &GameApi, stack: &Stack, field: Field, position: usize) -> Result<()> {
        let value = || stack.get(position);
        match field {
            Field::X => self.bounds.x = number(value(), "x")?,
            Field::Y => self.bounds.y = number(value(), "y")?,
            Field::Width => self.bounds.width = length(value(), "width")?,
            Field::Height => self.bounds.height = length(value(), "height")?,
            Field::Image => {
                self.image = optional(value(), |slot| {
                    games.image(stack, position).map_err(|fault| games.where_written(slot, fault))
                })?
            }
            Field::BorderColor => {
                let color = optional(value(), |slot| games.color(slot, "border_color"))?;
                self.border = color.map(|_| Ink { fill: None, border: color, thickness: BORDER_THICKNESS });
            }
            Field::Opacity => self.opacity = optional(value(), opacity)?.unwrap_or(1.0),
            Field::Rotation => {
                self.degrees = optional(value(), |slot| number(slot, "rotation"))?.unwrap_or(0.0)
            }
            Field::Draw => self.draw = stack.address(position),
            Field::FlipX => self.flips[0] = is_true(value()),
            Field::FlipY => self.flips[1] = is_true(value()),
        }
        Ok(())
    }

    /// What the base class's `draw` does.
    #[inline(always)]
    pub fn draw(&self, games: &GameApi) -> Result<()> {
        let Self { bounds, opacity, .. } = self;
        check_size("an object", bounds.width, bounds.height, &games.api.sandbox.limits)?;
        let centred = |image: Image| games.stamp(&image, &image.at(bounds.x, bounds.y), *opacity);
        match (&self.image, Turn::new(self.degrees, self.flips[0], self.flips[1])) {
            (Some(image), turn) if turn == Turn::default() => games.stamp(image, bounds, *opacity)?,
            (Some(image), turn) => centred(image.resized(bounds.width, bounds.height).turned(turn))?,
            (None, _) => {}
        }
        self.border.map_or(Ok(()), |ink| centred(border_around(bounds, ink)))
    }
}
