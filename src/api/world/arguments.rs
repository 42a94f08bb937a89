//! Reads numbers, colours and images off the stack, and says what is wrong with them.

use std::ffi::CStr;
use std::rc::Rc;

use super::Stage;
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

impl Stage {
    pub fn color(&self, slot: Slot, name: &str) -> Result<Color> {
        const MOST_KEPT: usize = 4096;
        let Slot::Text(text) = slot else {
            return Err(wrong(name, "a colour such as \"red\" or \"#ff8800\"", slot));
        };
        let mut colors = self.colors.borrow_mut();
        if let Some(color) = colors.get(text) {
            return Ok(*color);
        }
        let color = Color::parse(&String::from_utf8_lossy(text))?;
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
            Slot::Text(name) => self.renderer.borrow_mut().file(name),
            other => {
                let image = stack.object::<Image>(position).map(Rc::unwrap_or_clone);
                image.ok_or_else(|| wrong("image", "an Image or the name of a file", other))
            }
        }
    }

    pub fn push_image(&self, stack: &Stack, image: Image) -> Result<usize> {
        image.check(&stack.sandbox.limits)?;
        image.charge(stack.sandbox)?;
        stack.push_object(Rc::new(image), &self.image_metatable);
        Ok(1)
    }
}
