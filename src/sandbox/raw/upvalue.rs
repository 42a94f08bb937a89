//! The locals that a function has captured, which freezing tables does not cover.

use std::ffi::{CStr, c_int};

use mlua::{Function, RegistryKey, Value, ffi};

use super::{Slot, Stack};
use crate::diagnostic::Result;
use crate::sandbox::Sandbox;

pub(in crate::sandbox) struct Upvalue {
    pub name: String,
    pub value: Value,
    /// Some line of its script assigns to it.
    pub is_assignable: bool,
}

/// An assignable local, and the value that it must keep.
pub(in crate::sandbox) struct Watch {
    pub name: String,
    pub function: RegistryKey,
    pub number: c_int,
    pub value: RegistryKey,
}

impl Sandbox {
    /// A function's upvalue, counted from 1.
    pub(in crate::sandbox) fn upvalue(&self, function: &Function, number: c_int) -> Result<Option<Upvalue>> {
        let mut found = None;
        let (_, value): (Value, Value) = self.with_stack(function, |stack| {
            let state = stack.state;
            // SAFETY: position 1 is a function, and only a Lua function is cloned. Each call that
            // finds the upvalue pushes or pops one value, and its name is a C string.
            unsafe {
                let name = ffi::lua_getupvalue(state, 1, number);
                if name.is_null() {
                    return Ok(());
                }
                // Luau copies a local that is never assigned into each closure, and shares the
                // others. So a write through a clone shows in the original only if it is assignable.
                let is_assignable = ffi::lua_isLfunction(state, 1) != 0 && {
                    ffi::lua_clonefunction(state, 1);
                    ffi::lua_pushvalue(state, 3);
                    ffi::lua_setupvalue(state, 3, number);
                    ffi::lua_getupvalue(state, 1, number);
                    let is_shared = ffi::lua_rawequal(state, 3, 4) != 0;
                    ffi::lua_pushvalue(state, 2);
                    ffi::lua_setupvalue(state, 3, number);
                    is_shared
                };
                found = Some((CStr::from_ptr(name).to_string_lossy().into_owned(), is_assignable));
            }
            stack.truncate(2);
            Ok(())
        })?;
        Ok(found.map(|(name, is_assignable)| Upvalue { name, value, is_assignable }))
    }
}

impl Watch {
    /// Whether the local had changed. It has its value back either way.
    pub fn restore(&self, stack: &mut Stack) -> bool {
        let top = stack.top();
        stack.push_kept(&self.function);
        stack.push_kept(&self.value);
        // SAFETY: the function was seen to have this upvalue; `lua_getupvalue` pushes it.
        let is_identical = unsafe {
            ffi::lua_getupvalue(stack.state, -2, self.number);
            ffi::lua_rawequal(stack.state, -1, -2) != 0
        };
        let has_changed = match (stack.get(top + 2), stack.get(top + 3)) {
            (Slot::Number(kept), Slot::Number(now)) => kept.to_bits() != now.to_bits(),
            _ => !is_identical,
        };
        if has_changed {
            stack.truncate(top + 2);
            // SAFETY: the kept value is at the top, just above its function.
            unsafe { ffi::lua_setupvalue(stack.state, -2, self.number) };
        }
        stack.truncate(top);
        has_changed
    }
}
