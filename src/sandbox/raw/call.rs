//! Calls into Lua: the step counter, and catching an error with its traceback.

use std::cell::{Cell, OnceCell};
use std::ffi::{CStr, c_char, c_int};
use std::num::NonZeroU32;
use std::rc::Rc;

use mlua::{IntoLua, RegistryKey, ffi};

use super::stack::{OBJECT_TAG, Stack, drop_object};
use crate::diagnostic::{Diagnostic, Place, Result};
use crate::sandbox::Sandbox;
use crate::sandbox::errors::Caller;

/// What the raw layer keeps for one VM.
#[derive(Default)]
pub(in crate::sandbox) struct Raw {
    attached: OnceCell<Attached>,
    /// Whether tables are laid out as fields.rs has it.
    pub(super) knows_layout: Cell<bool>,
}

/// A value that is kept for as long as the VM, where it is quickest to push.
/// It means something only to the sandbox that pinned it.
#[derive(Clone, Copy)]
pub(crate) struct Pinned(NonZeroU32);

/// The handler that records an error's traceback is pinned first.
const ON_ERROR: Pinned = Pinned(NonZeroU32::MIN);

struct Attached {
    main: *mut ffi::lua_State,
    /// A thread that never runs, whose stack holds the pinned values.
    shelf: *mut ffi::lua_State,
    _shelf_key: RegistryKey,
    /// A list whose one item is a value on its way to or from mlua.
    hatch: RegistryKey,
}

impl Sandbox {
    /// Ties a new VM to its sandbox.
    pub(in crate::sandbox) fn attach(self: &Rc<Self>) -> Result<()> {
        let lua = self.lua();
        let on_error = self.native(|stack| {
            let mut trace: Vec<_> = stack.frames().take(Caller::MOST).collect();
            trace.iter_mut().take(1).for_each(|innermost| innermost.look_for_nil(stack));
            stack.sandbox.trace.replace(trace);
            Ok(1)
        })?;
        let (hatch, thread) = (lua.create_registry_value([false])?, lua.create_thread(on_error)?);
        let _shelf_key = lua.create_registry_value(&thread)?;
        self.with_stack(thread, |stack| {
            stack.check_layout();
            // SAFETY: position 1 is a new thread, with `on_error` alone on its stack. That function
            // keeps the sandbox alive for as long as the VM, and mlua uses neither the threads'
            // data, these callbacks nor this tag.
            unsafe {
                let (main, shelf) = (ffi::lua_mainthread(stack.state), ffi::lua_tothread(stack.state, 1));
                ffi::lua_setthreaddata(main, Rc::as_ptr(self).cast_mut().cast());
                ffi::lua_setuserdatadtor(main, OBJECT_TAG, Some(drop_object));
                let callbacks = ffi::lua_callbacks(main);
                (*callbacks).userthread = Some(share_sandbox);
                (*callbacks).interrupt = Some(count_step);
                (*callbacks).useratom = Some(give_atom);
                self.raw.attached.get_or_init(|| Attached { main, shelf, _shelf_key, hatch });
            }
            Ok(())
        })
    }

    pub fn pin(&self, value: impl IntoLua) -> Result<Pinned> {
        let shelf = self.attached()?.shelf;
        self.run_on_stack(value, |stack| {
            // SAFETY: the value is at the top, and is moved only if the shelf has room for it.
            let position = unsafe {
                if ffi::lua_checkstack(shelf, 1) == 0 {
                    return Err(self.out_of_memory());
                }
                ffi::lua_xmove(stack.state, shelf, 1);
                ffi::lua_gettop(shelf)
            };
            NonZeroU32::new(position as u32).map(Pinned).ok_or_else(|| self.out_of_memory())
        })
    }

    #[inline(always)]
    fn attached(&self) -> Result<&Attached> {
        self.raw.attached.get().ok_or_else(|| Diagnostic::new("the sandbox has not started"))
    }

    /// Calls the first of `values` with the others. This is the cheapest way in: nothing is allocated,
    /// so only the call needs protection.
    #[inline(always)]
    pub fn call_pinned<const N: usize>(&self, values: [Pinned; N]) -> Result<()> {
        let _alive = self.living()?;
        self.check_native_stack()?;
        let &Attached { main, shelf, .. } = self.attached()?;
        let mut stack = Stack { state: main, sandbox: self };
        let top = stack.top();
        // SAFETY: the VM is alive, and this only reserves room.
        let reserve = || unsafe { ffi::lua_checkstack(main, N as c_int + 4) } != 0;
        // Every frame has room for 20 values.
        if top + N > 16 && !reserve() {
            return Err(self.out_of_memory());
        }
        // SAFETY: as in `push_pinned`.
        let push = |Pinned(position)| unsafe { ffi::lua_xpush(shelf, main, position.get() as c_int) };
        push(ON_ERROR);
        values.into_iter().for_each(push);
        let result = stack.call_above(top + 1, values.len(), 0);
        // SAFETY: the stack only shrinks, to where it was.
        unsafe { ffi::lua_settop(stack.state, top as c_int) };
        result
    }
}

impl Stack<'_> {
    #[inline(always)]
    pub fn push_pinned(&self, value: Pinned) {
        if let Some(attached) = self.sandbox.raw.attached.get() {
            // SAFETY: `pin` put a value at this position, and nothing ever leaves the shelf.
            unsafe { ffi::lua_xpush(attached.shelf, self.state, value.0.get() as c_int) }
        }
    }

    /// Calls the function at `position` with the values above it, and leaves its results there.
    pub fn call(&mut self, position: usize) -> Result<()> {
        self.sandbox.check_native_stack()?;
        let values = (self.top() + 1).saturating_sub(position.max(1));
        self.push_pinned(ON_ERROR);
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
    #[inline(always)]
    fn call_above(&mut self, handler: usize, values: usize, results: c_int) -> Result<()> {
        let Some(arguments) = values.checked_sub(1) else { return Ok(()) };
        // SAFETY: both callers have pushed the handler and then `values` values.
        let status = unsafe { ffi::lua_pcall(self.state, arguments as c_int, results, handler as c_int) };
        if status == ffi::LUA_OK { Ok(()) } else { Err(self.take_error()) }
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
    fn frames(&self) -> impl Iterator<Item = Caller> {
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
            Some(Caller {
                place,
                function: name.map(|name| name.to_string_lossy().into()),
                depth: depth - level,
                level,
                nil_field: None,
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
    if sandbox.count_step() {
        // SAFETY: Luau lets this callback raise an error.
        unsafe { look_at_budget(state, sandbox) }
    }
}

#[cold]
#[inline(never)]
unsafe fn look_at_budget(state: *mut ffi::lua_State, sandbox: &Sandbox) {
    if let Err(fault) = sandbox.check_native_stack().and_then(|()| sandbox.spend(0)) {
        // SAFETY: a Lua function's frame has no spare room, so this makes some for the message.
        unsafe { ffi::lua_rawcheckstack(state, 1) };
        Stack { state, sandbox }.raise(fault)
    }
}

unsafe extern "C-unwind" fn give_atom(state: *mut ffi::lua_State, name: *const c_char, length: usize) -> i16 {
    // SAFETY: the thread's data is as in `count_step`, and Luau passes a string with its length.
    let (sandbox, name) = unsafe {
        (
            ffi::lua_getthreaddata(state).cast::<Sandbox>().as_ref(),
            std::slice::from_raw_parts(name.cast(), length),
        )
    };
    sandbox.zip(std::str::from_utf8(name).ok()).map_or(0, |(sandbox, name)| (sandbox.atom_of)(name) as i16)
}
