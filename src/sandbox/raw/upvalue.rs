//! The locals that a function has captured, which freezing tables does not cover.

use std::ffi::{CStr, c_int};

use mlua::{Function, Value, ffi};

use super::{Pinned, Stack};
use crate::diagnostic::Result;
use crate::sandbox::Sandbox;

/// One of the locals that a function has captured, counted from 1.
pub(in crate::sandbox) struct Upvalue {
    pub function: Pinned,
    pub number: c_int,
    /// What an error calls its script.
    pub owner: &'static str,
}

impl Sandbox {
    /// Which of its script's functions a function is made from, in the compiler's order.
    pub(in crate::sandbox) fn prototype_number(&self, function: &Function) -> Option<usize> {
        let number = self.run_on_stack(function, |stack| {
            // SAFETY: zeros are a valid `lua_Debug`, and level -1 is the function on top of the stack.
            unsafe {
                let mut info: ffi::lua_Debug = std::mem::zeroed();
                Ok((ffi::lua_getinfo(stack.state, -1, c"p".as_ptr(), &mut info) != 0)
                    .then_some(info.bytecodeid))
            }
        });
        number.ok()??.try_into().ok()
    }

    /// The name and the value of a function's upvalue, counted from 1.
    pub fn upvalue(&self, function: &Function, number: c_int) -> Result<Option<(Vec<u8>, Value)>> {
        self.run_on_stack(function, |stack| {
            let name = stack.push_upvalue(1, number).map(<[u8]>::to_vec);
            Ok(name.zip(Some(stack.value(2)?)))
        })
    }
}

impl Stack<'_> {
    /// Pushes an upvalue of the function at `position`, if there is one, and gives its name.
    fn push_upvalue(&self, position: usize, number: c_int) -> Option<&[u8]> {
        // SAFETY: any value can be asked. The name is null or a C string that the function keeps alive.
        unsafe {
            let name = ffi::lua_getupvalue(self.state, position as c_int, number);
            (!name.is_null()).then(|| CStr::from_ptr(name).to_bytes())
        }
    }

    /// Pushes the local or the upvalue `name` of the function at `level` of the call stack, if it has one.
    /// It leaves other values below it.
    pub(in crate::sandbox) fn push_variable(&mut self, level: c_int, name: &str) -> bool {
        let (state, top) = (self.state, self.top());
        // SAFETY: zeros are a valid `lua_Debug`, and "f" pushes the function if the level exists.
        if unsafe { ffi::lua_getinfo(state, level, c"f".as_ptr(), &mut std::mem::zeroed()) } == 0 {
            return false;
        }
        // A later variable hides an earlier one of its name.
        for is_local in [false, true] {
            for number in 1.. {
                // SAFETY: the function is above `top`. Each call gives null, or pushes one value and names it.
                let is_wanted = unsafe {
                    let found = match is_local {
                        true => ffi::lua_getlocal(state, level, number),
                        false => ffi::lua_getupvalue(state, top as c_int + 1, number),
                    };
                    (!found.is_null()).then(|| CStr::from_ptr(found).to_bytes() == name.as_bytes())
                };
                match is_wanted {
                    Some(true) if self.top() > top + 2 => self.remove(top + 2),
                    Some(true) => {}
                    Some(false) => self.truncate(self.top() - 1),
                    None => break,
                }
            }
        }
        self.top() > top + 1
    }

    /// The one of `others` that is the same variable as the upvalue `name` of the calling script's function.
    pub(in crate::sandbox) fn shared_with_caller<'a>(
        &mut self,
        name: &[u8],
        others: &'a [Upvalue],
    ) -> Option<&'a Upvalue> {
        let caller = self.top() + 1;
        // SAFETY: zeros are a valid `lua_Debug`, and "f" pushes the level's function if the level exists.
        if unsafe { ffi::lua_getinfo(self.state, 1, c"f".as_ptr(), &mut std::mem::zeroed()) } == 0 {
            return None;
        }
        let mut names = (1..).map_while(|number| Some((number, self.push_upvalue(caller, number)?)));
        let (number, _) = names.find(|(_, known)| *known == name)?;
        // Luau tells no variable's address. So this one holds a new table for a moment, to see who sees it.
        let mark = self.top() + 1;
        self.push_table(0);
        // SAFETY: the caller has this upvalue, and the value that it is given was just pushed.
        let set = |stack: &Self, position| unsafe {
            stack.push_copy(position);
            ffi::lua_setupvalue(stack.state, caller as c_int, number);
        };
        // Nothing may fail until it has its value back, so the room for the search is made first.
        (0..2).for_each(|_| self.push_nil());
        self.truncate(mark);
        set(self, mark);
        let shared = others.iter().find(|other| {
            self.push_pinned(other.function);
            self.push_upvalue(mark + 1, other.number);
            let sees_mark = self.address(mark + 2) == self.address(mark);
            self.truncate(mark);
            sees_mark
        });
        set(self, mark - 1);
        shared
    }
}
