//! Rust closures as Lua functions that work on the stack.

use std::ffi::c_int;
use std::rc::Rc;

use mlua::{FromLuaMulti, Function, IntoLuaMulti, ffi};

use super::Stack;
use crate::diagnostic::{Diagnostic, Result};
use crate::sandbox::Sandbox;

impl Sandbox {
    /// A function whose body returns how many of the last values on the stack are its results.
    pub fn native<F>(self: &Rc<Self>, body: F) -> Result<Function>
    where
        F: Fn(&mut Stack) -> Result<usize> + 'static,
    {
        const { assert!(align_of::<F>() <= 8, "Luau aligns userdata to 8") };
        self.with_stack((), |stack| {
            // SAFETY: the closure's one upvalue is the type that `run_native::<F>` reads.
            unsafe {
                ffi::lua_newuserdata_t(stack.state, (self.clone(), body));
                ffi::lua_pushcclosure(stack.state, run_native::<F>, 1);
            }
            Ok(())
        })
    }

    /// Runs `body` on a stack that holds `arguments`, and returns what it leaves there.
    pub fn with_stack<R: FromLuaMulti>(
        &self,
        arguments: impl IntoLuaMulti,
        body: impl FnOnce(&mut Stack) -> Result<()>,
    ) -> Result<R> {
        let mut outcome = Ok(());
        // SAFETY: mlua runs the closure in a protected call, and the stack does not outlive it.
        let results = unsafe {
            self.lua().exec_raw(arguments, |state| {
                outcome = abort_on_panic(|| body(&mut Stack { state, sandbox: self }));
            })
        };
        outcome?;
        results.map_err(|error| self.explain(&error))
    }
}

/// Lets Luau's errors out of `body`, but no panic.
#[inline(always)]
fn abort_on_panic<T>(body: impl FnOnce() -> T) -> T {
    struct Unwinding;
    impl Drop for Unwinding {
        fn drop(&mut self) {
            if std::thread::panicking() {
                std::process::abort();
            }
        }
    }
    let unwinding = Unwinding;
    let result = body();
    std::mem::forget(unwinding);
    result
}

unsafe extern "C-unwind" fn run_native<F>(state: *mut ffi::lua_State) -> c_int
where
    F: Fn(&mut Stack) -> Result<usize>,
{
    // SAFETY: `native` put this pair in the upvalue, and the running closure keeps it alive.
    let (sandbox, body) =
        unsafe { &*ffi::lua_touserdata(state, ffi::lua_upvalueindex(1)).cast::<(Rc<Sandbox>, F)>() };
    let mut stack = Stack { state, sandbox };
    match abort_on_panic(|| body(&mut stack)) {
        Ok(0) => 0,
        Ok(results) => results.min(stack.top()) as c_int,
        Err(fault) => stack.raise(fault),
    }
}

impl Stack<'_> {
    /// Raises `fault` in the script, at the line that is running.
    #[cold]
    pub(super) fn raise(&self, fault: Diagnostic) -> ! {
        let fault = fault.maybe_at(self.place().as_ref());
        self.push_text(&self.sandbox.remember(fault));
        // SAFETY: the error's value is on the stack, and a protected call is below.
        unsafe { ffi::lua_error(self.state) }
    }
}
