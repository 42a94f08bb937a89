//! Reads and writes the tables on a stack.

use std::ffi::{CStr, c_char, c_int, c_void};

use mlua::ffi;

use super::stack::{Slot, Stack, index};
use crate::diagnostic::Result;
use crate::sandbox::Sandbox;

impl Sandbox {
    /// Keeps scripts from making a table weak, which would let them see when the collector runs.
    ///
    /// Luau looks for `__mode` in a metatable by the address of its own copy of that string, at
    /// each collection. Once that copy is spelt otherwise, a script's `__mode` is a key like any
    /// other, whenever and however it is set. The metatables of `weak_table` have the old key.
    pub(in crate::sandbox) fn hide_weak_mode(&self) -> Result<()> {
        self.with_stack("__mode", |stack| {
            // SAFETY: the string lies in the VM's heap, is never freed, and is borrowed by nothing.
            // Luau files it by its stored hash. That of the new spelling differs in its lowest bit,
            // so a script that writes the new spelling does not find it either.
            unsafe { ffi::lua_tostring(stack.state, 1).cast_mut().write(b'^' as c_char) };
            Ok(())
        })
    }
}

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

/// Lists and plain tables, past their metatables.
impl Stack<'_> {
    #[inline]
    pub(super) fn is_table(&self, position: usize) -> bool {
        // SAFETY: any position can be asked for its type.
        unsafe { ffi::lua_type(self.state, index(position)) == ffi::LUA_TTABLE }
    }

    /// The length of the list at `position`; 0 for any other value.
    #[inline]
    pub fn length(&self, position: usize) -> usize {
        // SAFETY: the value is a table.
        if self.is_table(position) { unsafe { ffi::lua_objlen(self.state, index(position)) } } else { 0 }
    }

    /// Pushes the item `number` of the list at `position`, or nil. Says whether it is a table.
    #[inline]
    pub fn push_item(&self, position: usize, number: usize) -> bool {
        if !self.is_table(position) {
            self.push_nil();
            return false;
        }
        // SAFETY: the value is a table.
        unsafe { ffi::lua_rawgeti_(self.state, index(position), index(number)) == ffi::LUA_TTABLE }
    }

    /// Whether the table at `position` has the field `name` itself, and can be changed.
    #[inline]
    pub fn has_writable_field(&self, position: usize, name: &CStr) -> bool {
        // SAFETY: the value is a table, and what is pushed is popped again.
        self.is_table(position)
            && unsafe {
                let is_there =
                    ffi::lua_rawgetfield(self.state, index(position), name.as_ptr()) != ffi::LUA_TNIL;
                ffi::lua_pop(self.state, 1);
                is_there && ffi::lua_getreadonly(self.state, index(position)) == 0
            }
    }

    /// Pops a value into the table at `position`, as its field `name`.
    #[inline]
    pub fn set_own_field(&mut self, position: usize, name: &CStr) {
        if position < self.top() && self.is_table(position) {
            // SAFETY: the target is a table, and there is a value above it. A read-only one raises an error.
            unsafe { ffi::lua_rawsetfield(self.state, index(position), name.as_ptr()) }
        }
    }

    /// Puts back any fields of the table at `position` that the host keeps, and says whether it kept some.
    #[inline]
    pub fn reveal(&mut self, position: usize) -> bool {
        self.sandbox.revealer.get().is_some_and(|revealer| revealer(self, position))
    }

    /// Pushes a shallow copy of the table at `position`, with the same metatable; or nil.
    pub fn push_clone(&self, position: usize) {
        if self.is_table(position) {
            // SAFETY: the value is a table.
            unsafe { ffi::lua_clonetable(self.state, index(position)) }
        } else {
            self.push_nil()
        }
    }

    /// Gives the table at `position` the table at `metatable` as its metatable, or none.
    pub fn set_metatable(&self, position: usize, metatable: Option<usize>) {
        if self.is_table(position) && metatable.is_none_or(|metatable| self.is_table(metatable)) {
            metatable.map_or_else(|| self.push_nil(), |metatable| self.push_copy(metatable));
            // SAFETY: the target is a table, and a table or nil is on top. A read-only one raises an error.
            unsafe { ffi::lua_setmetatable(self.state, index(position)) };
        }
    }

    /// Pushes a table's next key and value, unless there is none. `cursor` starts at 0.
    #[inline]
    pub fn push_entry(&self, position: usize, cursor: &mut c_int) -> bool {
        if *cursor < 0 || !self.is_table(position) {
            return false;
        }
        // SAFETY: the value is a table, and Luau checks a cursor that is not negative against its size.
        *cursor = unsafe { ffi::lua_rawiter(self.state, index(position), *cursor) };
        *cursor >= 0
    }

    #[inline]
    pub fn metatable_address(&self, position: usize) -> *const c_void {
        // SAFETY: any position can be asked, and the pointer is never read.
        unsafe { ffi::lua_getmetatablepointer(self.state, index(position)) }
    }

    /// What tells a string, a table or a function from all others that are alive. It must not reach a script.
    #[inline]
    pub fn address(&self, position: usize) -> *const c_void {
        // SAFETY: any position can be asked, and the pointer is never read.
        unsafe { ffi::lua_topointer(self.state, index(position)) }
    }
}
