//! Reads and writes the tables on a stack.

use std::ffi::{CStr, c_int};

use mlua::ffi;

use super::stack::{Slot, Stack, index};

impl Stack<'_> {
    pub fn push_table(&self, items: usize) {
        // SAFETY: pushing needs only a live state.
        unsafe { ffi::lua_createtable(self.state, items.min(1 << 16) as c_int, 0) }
    }

    /// Pushes `value.name`, as a script would read it.
    #[inline]
    pub fn push_field(&self, position: usize, name: &CStr) {
        // SAFETY: indexing a value that has no fields raises an ordinary error.
        unsafe { ffi::lua_getfield(self.state, index(position), name.as_ptr()) };
    }

    /// Replaces the last value, a key, with `value[key]`, as a script would read it.
    #[inline]
    pub fn look_up(&mut self, position: usize) {
        if position < self.top() {
            // SAFETY: there is a key, and indexing a value that has no fields raises an error.
            unsafe { ffi::lua_gettable(self.state, index(position)) };
        }
    }

    /// Pops a value and its key below it into `value[key]`, as a script would write it.
    #[inline]
    pub fn store(&mut self, position: usize) {
        if position + 1 < self.top() {
            // SAFETY: there are a key and a value, and a target that refuses them raises an error.
            unsafe { ffi::lua_settable(self.state, index(position)) }
        }
    }

    /// Pushes the field `name` of a value's metatable, or nil.
    pub fn push_metafield(&self, position: usize, name: &CStr) {
        // SAFETY: any value can be asked for its metatable.
        if unsafe { ffi::luaL_getmetafield_(self.state, index(position), name.as_ptr()) } == 0 {
            self.push_nil();
        }
    }

    /// Pops a value into the list at `position`, as its item `number`.
    pub fn set_item(&mut self, position: usize, number: usize) {
        if position < self.top() && self.get(position) == Slot::Table {
            // SAFETY: the target is a table, and there is a value above it.
            unsafe { ffi::lua_rawseti_(self.state, index(position), index(number)) }
        }
    }

    /// Makes the table at `position` read-only.
    pub fn seal(&self, position: usize) {
        if self.get(position) == Slot::Table {
            // SAFETY: the target is a table.
            unsafe { ffi::lua_setreadonly(self.state, index(position), 1) }
        }
    }
}
