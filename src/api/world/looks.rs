//! Draws objects from their fields. This runs for each object on each tick, so it asks Lua little:
//! one pass over an object's own fields, and its class's once for a run of objects of that class.

use std::ffi::c_void;

use mlua::MultiValue;
use strum::{IntoStaticStr, VariantArray};

use super::Stage;
use super::arguments::{is_true, length, number, opacity, optional};
use super::images::border_around;
use crate::diagnostic::Result;
use crate::render::{Image, Ink, Turn, check_size};
use crate::sandbox::{Sandbox, Stack};
use crate::world::Bounds;

const BORDER_THICKNESS: f64 = 2.0;

#[derive(Clone, Copy, PartialEq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
enum Field {
    X,
    Y,
    Width,
    Height,
    Image,
    BorderColor,
    Opacity,
    Rotation,
    FlipX,
    FlipY,
    Draw,
}

const FIELDS: &[Field] = Field::VARIANTS;

/// The fields' names. Lua keeps one copy of each string, so a key is known by its address.
pub(super) struct Names {
    addresses: [*const c_void; FIELDS.len()],
    _kept: MultiValue,
}

impl Names {
    pub fn new(sandbox: &Sandbox) -> Result<Self> {
        let mut addresses = [std::ptr::null(); FIELDS.len()];
        let kept = sandbox.with_stack((), |stack| {
            for (field, address) in FIELDS.iter().zip(&mut addresses) {
                stack.push_text(field.into());
                *address = stack.address(stack.top());
            }
            Ok(())
        })?;
        Ok(Self { addresses, _kept: kept })
    }
}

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
pub(super) struct Reader<'a> {
    stage: &'a Stage,
    /// The last object's metatable, which of its fields were its own, and where its image was.
    last: Option<(*const c_void, u16, *const c_void)>,
    look: Look,
}

impl<'a> Reader<'a> {
    pub fn new(stage: &'a Stage) -> Self {
        Self { stage, last: None, look: Look::default() }
    }

    /// The look of the object at `position`. It leaves values on the stack.
    #[inline(always)]
    pub fn read(&mut self, stack: &mut Stack, position: usize) -> Result<&Look> {
        let class = stack.metatable_address(position);
        let (last_class, last_own, mut image) =
            self.last.take().unwrap_or((std::ptr::null(), u16::MAX, std::ptr::null()));
        let mut own = 0;
        let is_whole = stack.visit_fields(position, &self.stage.names.addresses, |stack, index, value| {
            let field = FIELDS[index];
            own |= 1 << index;
            if field == Field::Image
                && std::mem::replace(&mut image, stack.address(value)) == image
                && !image.is_null()
            {
                return Ok(());
            }
            self.look.set(self.stage, stack, field, value)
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
                self.look.set(self.stage, stack, field, top + 1)?;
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
    fn set(&mut self, stage: &Stage, stack: &Stack, field: Field, position: usize) -> Result<()> {
        let value = || stack.get(position);
        match field {
            Field::X => self.bounds.x = number(value(), "x")?,
            Field::Y => self.bounds.y = number(value(), "y")?,
            Field::Width => self.bounds.width = length(value(), "width")?,
            Field::Height => self.bounds.height = length(value(), "height")?,
            Field::Image => self.image = optional(value(), |_| stage.image(stack, position))?,
            Field::BorderColor => {
                let color = optional(value(), |slot| stage.color(slot, "border_color"))?;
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
    pub fn draw(&self, stage: &Stage) -> Result<()> {
        let Self { bounds, opacity, .. } = self;
        check_size("an object", bounds.width, bounds.height, &stage.api.sandbox.limits)?;
        let centred = |image: Image| stage.stamp(&image, &image.at(bounds.x, bounds.y), *opacity);
        match (&self.image, Turn::new(self.degrees, self.flips[0], self.flips[1])) {
            (Some(image), turn) if turn == Turn::default() => stage.stamp(image, bounds, *opacity)?,
            (Some(image), turn) => centred(image.resized(bounds.width, bounds.height).turned(turn))?,
            (None, _) => {}
        }
        self.border.map_or(Ok(()), |ink| centred(border_around(bounds, ink)))
    }
}
