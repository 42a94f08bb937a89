//! Calls into Lua: the step counter, and catching an error with its traceback.

use std::cell::OnceCell;
use std::ffi::{CStr, c_int};
use std::rc::Rc;

use mlua::{RegistryKey, ffi};

use super::stack::{OBJECT_TAG, Stack, drop_object, index};
use crate::diagnostic::{Diagnostic, Place, Result};
use crate::sandbox::Sandbox;
use crate::sandbox::errors::Frame;

/// What the raw layer keeps for one VM.
#[derive(Default)]
pub(in crate::sandbox) struct Raw(OnceCell<Attached>);

struct Attached {
    main: *mut ffi::lua_State,
    on_error: RegistryKey,
    /// A list whose one item is a value on its way to or from mlua.
    hatch: RegistryKey,
}

impl Sandbox {
    /// Ties a new VM to its sandbox.
    pub(in crate::sandbox) fn attach(self: &Rc<Self>) -> Result<()> {
        let lua = self.lua();
        let on_error = lua.create_registry_value(self.native(|stack| {
            *stack.sandbox.trace.borrow_mut() = stack.frames().take(Frame::MOST).collect();
            Ok(1)
        })?)?;
        let hatch = lua.create_registry_value([false])?;
        self.with_stack((), |stack| {
            // SAFETY: `on_error` keeps the sandbox alive for as long as the VM, and mlua uses
            // neither the threads' data, these two callbacks nor this tag.
            unsafe {
                let main = ffi::lua_mainthread(stack.state);
                ffi::lua_setthreaddata(main, Rc::as_ptr(self).cast_mut().cast());
                ffi::lua_setuserdatadtor(main, OBJECT_TAG, Some(drop_object));
                let callbacks = ffi::lua_callbacks(main);
                (*callbacks).userthread = Some(share_sandbox);
                (*callbacks).interrupt = Some(count_step);
                self.raw.0.get_or_init(|| Attached { main, on_error, hatch });
            }
            Ok(())
        })
    }

    fn attached(&self) -> Result<&Attached> {
        self.raw.0.get().ok_or_else(|| Diagnostic::new("the sandbox has not started"))
    }

    /// Calls the first of `values` with the others, and lets `read` see the result at the top.
    /// This is the cheapest way in: nothing is allocated, so only the call needs protection.
    #[inline]
    pub fn call_kept<R>(&self, values: &[&RegistryKey], read: impl FnOnce(&View) -> Result<R>) -> Result<R> {
        let _alive = self.living()?;
        let mut stack = Stack { state: self.attached()?.main, sandbox: self };
        let top = stack.top();
        // SAFETY: the VM is alive, and this only reserves room.
        if unsafe { ffi::lua_checkstack(stack.state, values.len() as c_int + 4) } == 0 {
            return Err(self.out_of_memory());
        }
        stack.push_kept(&self.attached()?.on_error);
        values.iter().for_each(|value| stack.push_kept(value));
        let result = stack.call_above(top + 1, values.len(), 1).and_then(|()| read(&View(&stack, top + 2)));
        stack.truncate(top);
        result
    }
}

/// A call's result, where nothing may be pushed.
pub(crate) struct View<'a>(&'a Stack<'a>, usize);

impl<'a> View<'a> {
    pub fn new(stack: &'a Stack<'a>, position: usize) -> Self {
        Self(stack, position)
    }

    pub fn get(&self) -> super::Slot<'_> {
        self.0.get(self.1)
    }

    pub fn object<T: std::any::Any>(&self) -> Option<Rc<T>> {
        self.0.object(self.1)
    }
}

impl Stack<'_> {
    /// Calls the function at `position` with the values above it, and leaves its results there.
    pub fn call(&mut self, position: usize) -> Result<()> {
        let values = (self.top() + 1).saturating_sub(position.max(1));
        self.push_kept(&self.sandbox.attached()?.on_error);
        let handler = self.top() - values;
        self.move_last_to(handler);
        let outcome = self.call_above(handler, values, ffi::LUA_MULTRET);
        self.remove(handler);
        outcome
    }

    /// Like `call`, but an error passes through to the script's own caller as it is.
    pub fn call_through(&mut self, position: usize) {
        if (1..=self.top()).contains(&position) {
            // SAFETY: the function and its arguments are there, and a protected call is below.
            unsafe { ffi::lua_call(self.state, (self.top() - position) as c_int, ffi::LUA_MULTRET) }
        }
    }

    /// Calls the `values` that lie above the error handler: a function and its arguments.
    #[inline]
    fn call_above(&mut self, handler: usize, values: usize, results: c_int) -> Result<()> {
        // SAFETY: both callers have pushed the handler and then `values` values.
        if values == 0
            || unsafe { ffi::lua_pcall(self.state, values as c_int - 1, results, index(handler)) } == 0
        {
            return Ok(());
        }
        Err(self.take_error())
    }

    #[cold]
    fn take_error(&mut self) -> Diagnostic {
        let sandbox = self.sandbox;
        let value = self.value(self.top());
        self.truncate(self.top() - 1);
        let mut trace = sandbox.trace.take();
        // SAFETY: this only counts the state's frames.
        let depth = unsafe { ffi::lua_stackdepth(self.state) };
        // The frames below this call are for its caller to report.
        trace.retain(|frame| frame.depth > depth);
        value.map_or_else(|fault| fault, |value| sandbox.diagnose(&value, &trace))
    }

    /// The value at `position`, for mlua. This is slow, but allocates nothing in Lua.
    pub fn value(&mut self, position: usize) -> Result<mlua::Value> {
        let (hatch, top) = (&self.sandbox.attached()?.hatch, self.top());
        if position > top {
            return Ok(mlua::Nil);
        }
        self.push_kept(hatch);
        self.push_copy(position);
        self.set_item(top + 1, 1);
        self.truncate(top);
        let hatch: mlua::Table = self.sandbox.lua().registry_value(hatch)?;
        let value = hatch.raw_get(1)?;
        hatch.raw_set(1, false)?;
        Ok(value)
    }

    /// Pushes a value that mlua holds.
    pub fn push_value(&mut self, value: &mlua::Value) -> Result<()> {
        let key = &self.sandbox.attached()?.hatch;
        let hatch: mlua::Table = self.sandbox.lua().registry_value(key)?;
        hatch.raw_set(1, value)?;
        self.push_kept(key);
        self.push_number(1.0);
        self.look_up(self.top() - 1);
        self.remove(self.top() - 1);
        Ok(hatch.raw_set(1, false)?)
    }

    /// The line of the script that is running.
    pub fn place(&self) -> Option<Place> {
        self.frames().next().map(|frame| frame.place)
    }

    /// The scripts' functions that are running, innermost first.
    fn frames(&self) -> impl Iterator<Item = Frame> {
        // SAFETY: this only counts the state's frames.
        let depth = unsafe { ffi::lua_stackdepth(self.state) };
        (0..depth).filter_map(move |level| {
            // SAFETY: the level exists, zeros are a valid `lua_Debug`, and "sln" fills in `source`
            // always and `name` with null or a C string.
            let (source, name, line) = unsafe {
                let mut info: ffi::lua_Debug = std::mem::zeroed();
                ffi::lua_getinfo(self.state, level, c"sln".as_ptr(), &mut info);
                let name = (!info.name.is_null()).then(|| CStr::from_ptr(info.name));
                (CStr::from_ptr(info.source), name, info.currentline)
            };
            let place =
                self.sandbox.place(source.to_str().ok()?.strip_prefix('=')?, line.try_into().ok()?)?;
            Some(Frame {
                place,
                function: name.map(|name| name.to_string_lossy().into()),
                depth: depth - level,
            })
        })
    }
}

unsafe extern "C-unwind" fn share_sandbox(parent: *mut ffi::lua_State, thread: *mut ffi::lua_State) {
    if !parent.is_null() {
        // SAFETY: Luau passes a live parent with each new thread.
        unsafe { ffi::lua_setthreaddata(thread, ffi::lua_getthreaddata(parent)) }
    }
}

unsafe extern "C-unwind" fn count_step(state: *mut ffi::lua_State, collector_phase: c_int) {
    // An error must not be raised from inside the collector.
    if collector_phase >= 0 {
        return;
    }
    // SAFETY: `attach` and `share_sandbox` put the sandbox, which outlives it, in each thread.
    let Some(sandbox) = (unsafe { ffi::lua_getthreaddata(state).cast::<Sandbox>().as_ref() }) else { return };
    if let Err(fault) = sandbox.spend(1) {
        // SAFETY: a Lua function's frame has no spare room, so this makes some for the message.
        unsafe { ffi::lua_rawcheckstack(state, 1) };
        Stack { state, sandbox }.raise(fault)
    }
}
