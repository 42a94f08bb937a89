//! Lends a `&mut` across a call into Lua, to the native functions that Lua calls back.

use std::cell::Cell;
use std::ptr::NonNull;

pub(crate) struct Lender<T>(Cell<Option<NonNull<T>>>);

impl<T> Default for Lender<T> {
    fn default() -> Self {
        Self(Cell::new(None))
    }
}

/// Puts back what was lent before, even if an error unwinds through it.
struct Restore<'a, T>(&'a Lender<T>, Option<NonNull<T>>);

impl<T> Drop for Restore<'_, T> {
    fn drop(&mut self) {
        self.0.0.set(self.1);
    }
}

impl<T> Lender<T> {
    /// Lets `with` reach `value` while `body` runs.
    #[inline(always)]
    pub fn lend<R>(&self, value: &mut T, body: impl FnOnce() -> R) -> R {
        let _restore = Restore(self, self.0.replace(Some(NonNull::from(value))));
        body()
    }

    /// Borrows what is lent, unless nothing is or it is borrowed already.
    #[inline(always)]
    pub fn with<R>(&self, body: impl FnOnce(&mut T) -> R) -> Option<R> {
        let mut value = self.0.take()?;
        let _restore = Restore(self, Some(value));
        // SAFETY: `lend` holds the `&mut` for as long as the pointer is in the cell, and taking
        // the pointer out leaves this the only reference made from it.
        Some(body(unsafe { value.as_mut() }))
    }
}
