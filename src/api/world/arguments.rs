//! Reads numbers, colours and images off the stack, and says what is wrong with them.

use std::ffi::CStr;
use std::rc::Rc;

use super::game_api::GameApi;
use crate::diagnostic::{Diagnostic, Result};
use crate::render::{Color, Image};
use crate::sandbox::{Slot, Stack};

#[cold]
pub(super) fn wrong(name: &str, wanted: &str, found: Slot) -> Diagnostic {
    let found =
        if matches!(found, Slot::Number(value) if value.is_nan()) { "NaN".into() } else { found.describe() };
    Diagnostic::new(format!("`{name}` must be {wanted}, not {found}"))
}

#[inline]
pub(super) fn number(slot: Slot, name: &str) -> Result<f64> {
    match slot {
        Slot::Number(value) if value.is_finite() => Ok(value),
        other => Err(wrong(name, "a number", other)),
    }
}

#[inline]
pub(super) fn length(slot: Slot, name: &str) -> Result<f64> {
    match slot {
        Slot::Number(value) if value.is_finite() && value >= 0.0 => Ok(value),
        other => Err(wrong(name, "a number of 0 or more", other)),
    }
}

/// From 0 to 1. What fades a little too far is simply gone.
#[inline]
pub(super) fn opacity(slot: Slot) -> Result<f64> {
    Ok(number(slot, "opacity")?.clamp(0.0, 1.0))
}

#[inline]
pub(super) fn is_true(slot: Slot) -> bool {
    !matches!(slot, Slot::Nil | Slot::Bool(false))
}

/// What `read` makes of a value that may be left out.
#[inline]
pub(super) fn optional<'a, T>(slot: Slot<'a>, read: impl FnOnce(Slot<'a>) -> Result<T>) -> Result<Option<T>> {
    is_true(slot).then(|| read(slot)).transpose()
}

/// The numbers at `position` and the next.
#[inline]
pub(super) fn point(stack: &Stack, position: usize) -> Result<[f64; 2]> {
    Ok([number(stack.get(position), "x")?, number(stack.get(position + 1), "y")?])
}

/// What `read` makes of a field of the table at `position`.
#[inline]
pub(super) fn field<T>(
    stack: &mut Stack,
    position: usize,
    name: &CStr,
    read: impl FnOnce(Slot) -> Result<T>,
) -> Result<T> {
    let top = stack.top();
    stack.push_field(position, name);
    let value = read(stack.get(top + 1));
    stack.truncate(top);
    value
}

/// The `width` and the `height` of the table at `position`.
pub(super) fn size(stack: &mut Stack, position: usize) -> Result<[f64; 2]> {
    let width = field(stack, position, c"width", |slot| length(slot, "width"))?;
    Ok([width, field(stack, position, c"height", |slot| length(slot, "height"))?])
}

/// Checks that a method of `owner` was given one, as a colon does.
#[inline]
pub(super) fn receiver(stack: &Stack, owner: &str) -> Result<()> {
    if stack.get(1) == Slot::Table { Ok(()) } else { Err(needs_colon(owner)) }
}

#[cold]
pub(super) fn needs_colon(owner: &str) -> Diagnostic {
    Diagnostic::new(format!("this is a method of {owner}")).hint("call it with `:` in place of `.`")
}

/// Leaves exactly `count` arguments, so that what is pushed next has a known position.
#[inline]
pub(super) fn take(stack: &mut Stack, count: usize) {
    stack.truncate(count);
    (stack.top()..count).for_each(|_| stack.push_nil());
}

impl GameApi {
    pub fn color(&self, slot: Slot, name: &str) -> Result<Color> {
        const MOST_KEPT: usize = 4096;
        let Slot::Text(text) = slot else {
            return Err(wrong(name, "a colour such as \"red\" or \"#ff8800\"", slot));
        };
        let mut colors = self.colors.borrow_mut();
        if let Some(color) = colors.get(text) {
            return Ok(*color);
        }
        let color =
            Color::parse(&String::from_utf8_lossy(text)).map_err(|fault| self.where_written(slot, fault))?;
        if colors.len() >= MOST_KEPT {
            colors.clear();
        }
        colors.insert(text.into(), color);
        Ok(color)
    }

    /// An image, or the name of a file.
    #[inline]
    pub fn image(&self, stack: &Stack, position: usize) -> Result<Image> {
        match stack.get(position) {
            Slot::Text(name) => self.renderer.borrow_mut().store.image(name),
            other => {
                let image = stack.object::<Image>(position).map(Rc::unwrap_or_clone);
                image.ok_or_else(|| wrong("image", "an Image or the name of a file", other))
            }
        }
    }

    /// Points a fault to the line that has the text `slot` in quotes, if only one in the user's scripts has.
    /// A field's value is often found to be wrong long after the line that set it.
    #[cold]
    pub fn where_written(&self, slot: Slot, fault: Diagnostic) -> Diagnostic {
        let Slot::Text(text) = slot else { return fault };
        let quoted = ['"', '\''].map(|quote| format!("{quote}{}{quote}", String::from_utf8_lossy(text)));
        let scripts = self.api.packs.own_packs().flat_map(|pack| pack.folder.scripts.values());
        let mut places = scripts.flat_map(|script| {
            let found = quoted.iter().flat_map(|quoted| script.text.match_indices(quoted));
            found.map(|(start, quoted)| script.place(start..start + quoted.len()))
        });
        fault.maybe_at(places.next().filter(|_| places.next().is_none()).as_ref())
    }

    pub fn image_value(&self, image: Image) -> Result<mlua::Value> {
        self.api.sandbox.with_stack((), |stack| self.push_image(stack, image).map(drop))
    }

    pub fn push_image(&self, stack: &Stack, image: Image) -> Result<usize> {
        image.check(&stack.sandbox.limits)?;
        image.charge(stack.sandbox)?;
        stack.push_object(Rc::new(image), &self.image_metatable);
        Ok(1)
    }
}
