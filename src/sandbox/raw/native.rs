//! Rust closures as Lua functions that work on the stack.

use std::ffi::{c_int, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};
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
                outcome = self.catch_panic(|| body(&mut Stack { state, sandbox: self }));
            })
        };
        outcome?;
        results.map_err(|error| self.explain(&error))
    }

    /// Makes a panic in `work` the end of the job, since it must not unwind through Luau. Luau's own errors pass.
    #[inline(always)]
    pub fn catch_panic<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let (mut work, mut result) = (Some(work), None);
        let held = catch_unwind(AssertUnwindSafe(|| hold_error(|| result = work.take().map(|work| work()))));
        if let Some(error) = held.ok().filter(|error| !error.is_null()) {
            // SAFETY: `hold_error` gave it, and it goes on to the protected call for which it was raised.
            unsafe { codemon_raise_error(error) }
        }
        result.unwrap_or_else(|| {
            Err(self.stop(Diagnostic::new("the host panicked while a script was running")))
        })
    }
}

// In errors.cpp.
unsafe extern "C-unwind" {
    fn codemon_hold_error(body: unsafe extern "C-unwind" fn(*mut c_void), data: *mut c_void) -> *mut c_void;
    fn codemon_raise_error(held: *mut c_void) -> !;
}

/// Calls `body`, and returns the error of Luau's that it raised, or null.
#[inline(always)]
fn hold_error<F: FnMut()>(mut body: F) -> *mut c_void {
    unsafe extern "C-unwind" fn call<F: FnMut()>(body: *mut c_void) {
        // SAFETY: this is the `body` below, which nothing else uses meanwhile.
        unsafe { (*body.cast::<F>())() }
    }
    // SAFETY: it only calls the function with the data.
    unsafe { codemon_hold_error(call::<F>, (&raw mut body).cast()) }
}

unsafe extern "C-unwind" fn run_native<F>(state: *mut ffi::lua_State) -> c_int
where
    F: Fn(&mut Stack) -> Result<usize>,
{
    // SAFETY: `native` put this pair in the upvalue, and the running closure keeps it alive.
    let (sandbox, body) =
        unsafe { &*ffi::lua_touserdata(state, ffi::lua_upvalueindex(1)).cast::<(Rc<Sandbox>, F)>() };
    let mut stack = Stack { state, sandbox };
    match sandbox.catch_panic(|| body(&mut stack)) {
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

#[test]
fn a_native_that_panics_ends_only_its_job() {
    let vm = crate::sandbox::Vm::new(Default::default(), |_| 0).unwrap();
    let native = vm.sandbox.native(|stack| {
        stack.push_field(1, c"field");
        panic!("as it should")
    });
    let globals = [("native", mlua::Value::Function(native.unwrap()))];
    let run = |code: &str| {
        let script = vm.sandbox.load(&crate::diagnostic::Source::new("main.lua", code), &globals)?;
        vm.sandbox.call::<bool>(&script, ())
    };
    for call in ["native({})", "pcall(native, {})", "coroutine.wrap(native)({})"] {
        assert!(run(call).unwrap_err().message().contains("panicked"), "{call}");
        // Nil has no fields, and a script can catch Luau's error about that.
        assert!(run("return not pcall(native, nil)").unwrap());
    }
}
