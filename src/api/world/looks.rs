//! Draws objects from their fields. This runs for each object on each tick, so it asks Lua little:
//! one pass over an object's own fields, and its class's once for a run of objects of that class.

use std::ffi::c_void;

use strum::VariantArray;

use super::arguments::{is_true, length, number, opacity, optional};
use super::game_api::{GameApi, ObjectField as Field};
use super::images::border_around;
use crate::diagnostic::Result;
use crate::render::{Image, Ink, Turn, check_size};
use crate::sandbox::{Glimpse, Slot, Stack, TableView};
use crate::world::Bounds;

const BORDER_THICKNESS: f64 = 2.0;

const FIELDS: &[Field] = Field::VARIANTS;
/// A table with more places than this is quicker to ask than to go through.
const MOST_PLACES: usize = 32;

/// Bit n stands for the field n.
type FieldSet = u16;

fn fields_in(set: FieldSet) -> impl Iterator<Item = Field> {
    FIELDS.iter().copied().filter(move |field| set & 1 << *field as u16 != 0)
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
pub(super) struct LookReader<'a> {
    games: &'a GameApi,
    /// The last object's metatable, which of its fields were its own, and their values.
    last: Option<(*const c_void, FieldSet)>,
    values: [Option<Glimpse>; FIELDS.len()],
    /// The key that was last in each of a table's places, and which field it is. Like objects have like keys.
    keys: [(*const c_void, Option<Field>); MOST_PLACES],
    look: Look,
}

impl<'a> LookReader<'a> {
    pub fn new(games: &'a GameApi) -> Self {
        Self {
            games,
            last: None,
            values: Default::default(),
            keys: [(std::ptr::null(), None); MOST_PLACES],
            look: Look::default(),
        }
    }

    /// The look of the object at `position`.
    #[inline(always)]
    pub fn read(&mut self, stack: &mut Stack, position: usize) -> Result<&Look> {
        self.games.index.let_go(stack, position);
        let class = stack.metatable_address(position);
        let glimpsed = stack.view_table(position).and_then(|object| self.glimpse(object));
        let (own, mut unread) = glimpsed.unwrap_or_default();
        // What it inherits is still in `look` if the last object inherited the same.
        if self.last.take() != Some((class, own)) || glimpsed.is_none() {
            unread |= !own;
        }
        if unread != 0 {
            self.look_up(stack, position, unread, own)?;
        }
        self.last = glimpsed.map(|_| (class, own));
        Ok(&self.look)
    }

    /// The look of an object that differs from the last one only in numbers and booleans. Any other is for `read`.
    #[inline(always)]
    pub fn read_alike(&mut self, object: TableView) -> Option<&Look> {
        let (_, last_own) = self.last.filter(|(class, _)| *class == object.metatable_address())?;
        let (own, unread) = self.glimpse(object)?;
        if (own, unread) != (last_own, 0) {
            fields_in(unread).for_each(|field| self.values[field as usize] = None);
            return None;
        }
        Some(&self.look)
    }

    /// Takes in a small object's own fields. It gives those that it has, and those of them that need looking up.
    #[inline(always)]
    fn glimpse(&mut self, object: TableView) -> Option<(FieldSet, FieldSet)> {
        let (mut own, mut unread) = (0, 0);
        for (entry, key) in object.fields().iter().zip(self.keys.get_mut(..object.fields().len())?) {
            let Some((name, value)) = entry.named() else { continue };
            if key.0 != name {
                *key = (
                    name,
                    self.games.field_names.iter().position(|known| *known == name).map(|index| FIELDS[index]),
                );
            }
            let Some(field) = key.1 else { continue };
            own |= 1 << field as u16;
            if self.values[field as usize].replace(value) != Some(value)
                && !self.look.set_plainly(field, value)
            {
                unread |= 1 << field as u16;
            }
        }
        Some((own, unread))
    }

    /// Reads some fields as a script would.
    fn look_up(&mut self, stack: &mut Stack, position: usize, fields: FieldSet, own: FieldSet) -> Result<()> {
        let top = stack.top();
        for field in fields_in(fields) {
            self.values[field as usize].take_if(|_| own & 1 << field as u16 == 0);
            stack.push_text(field.into());
            stack.look_up(position);
            self.look.set(self.games, stack, field, top + 1)?;
            stack.truncate(top);
        }
        Ok(())
    }
}

impl Look {
    /// Sets a field whose value needs no more than a glimpse, if it is a sound one.
    #[inline(always)]
    fn set_plainly(&mut self, field: Field, value: Glimpse) -> bool {
        match value {
            Glimpse::Number(number) => self.set_value(field, Slot::Number(number)).is_ok_and(|is_set| is_set),
            Glimpse::Bool(truth) => self.set_value(field, Slot::Bool(truth)).is_ok_and(|is_set| is_set),
            Glimpse::Address(_) => false,
        }
    }

    /// Says whether the field is one that a number or a boolean is for.
    #[inline(always)]
    fn set_value(&mut self, field: Field, value: Slot) -> Result<bool> {
        match field {
            Field::X => self.bounds.x = number(value, "x")?,
            Field::Y => self.bounds.y = number(value, "y")?,
            Field::Width => self.bounds.width = length(value, "width")?,
            Field::Height => self.bounds.height = length(value, "height")?,
            Field::Opacity => self.opacity = optional(value, opacity)?.unwrap_or(1.0),
            Field::Rotation => {
                self.degrees = optional(value, |slot| number(slot, "rotation"))?.unwrap_or(0.0)
            }
            Field::FlipX => self.flips[0] = is_true(value),
            Field::FlipY => self.flips[1] = is_true(value),
            Field::Image | Field::BorderColor | Field::Draw => return Ok(false),
        }
        Ok(true)
    }

    fn set(&mut self, games: &GameApi, stack: &Stack, field: Field, position: usize) -> Result<()> {
        let value = stack.get(position);
        match field {
            Field::Image => {
                let image =
                    |slot| games.image(stack, position).map_err(|fault| games.where_written(slot, fault));
                self.image = optional(value, image)?;
            }
            Field::BorderColor => {
                let color = optional(value, |slot| games.color(slot, "border_color"))?;
                self.border = color.map(|_| Ink { fill: None, border: color, thickness: BORDER_THICKNESS });
            }
            Field::Draw => self.draw = stack.address(position),
            _ => drop(self.set_value(field, value)?),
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
