//! The Lua VM and its limits. It knows nothing of games.

mod budget;
mod errors;
mod freeze;
mod globals;
mod hints;
mod order;
mod raw;

use std::cell::{Cell, RefCell};
use std::ffi::{CStr, c_void};
use std::rc::Rc;
use std::sync::Arc;

use mlua::chunk::{ChunkMode, Compiler};
use mlua::{FromLuaMulti, Function, IntoLuaMulti, Lua, LuaOptions, StdLib, Table, WeakLua};
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use budget::Account;
pub(crate) use globals::names;
pub(crate) use raw::{Loan, Pinned, Slot, Stack, View};

use crate::diagnostic::{Diagnostic, Place, Result, Source};
use crate::limits::{Limits, MEGABYTE, exceeded};

/// Owns the VM. All else refers to it weakly, since the VM's functions own most of the rest.
pub(crate) struct Vm {
    pub sandbox: Rc<Sandbox>,
    _lua: Lua,
}

pub(crate) struct Sandbox {
    lua: WeakLua,
    pub limits: Limits,
    /// What every script can see. The host adds to it until `seal`.
    pub globals: Table,
    /// The metatable through which each script's own globals fall back on those.
    shared: Table,
    /// The instances that can be keys of a table that is looped over, with their order.
    pub serials: Table,
    last_serial: Cell<u64>,
    budget: budget::Budget,
    raw: raw::Raw,
    atom_of: fn(&str) -> u16,
    sources: RefCell<FxHashMap<String, Arc<Source>>>,
    raised: RefCell<Option<(String, Diagnostic)>>,
    trace: RefCell<Vec<errors::Frame>>,
    frozen: RefCell<FxHashSet<*const c_void>>,
    watched: RefCell<Vec<raw::Watch>>,
    has_watched: Cell<bool>,
    is_pure: Cell<bool>,
}

impl Vm {
    /// `atom_of` numbers the names of members, below 32,768. Luau keeps the number in the string,
    /// so that a native function need not compare names.
    pub fn new(limits: Limits, atom_of: fn(&str) -> u16) -> Result<Self> {
        let libraries =
            StdLib::BIT | StdLib::COROUTINE | StdLib::MATH | StdLib::STRING | StdLib::TABLE | StdLib::UTF8;
        let lua = Lua::new_with(libraries, LuaOptions::new())?;
        lua.globals().set_safeenv(true);
        let globals = lua.create_table()?;
        let shared = lua.create_table_from([("__index", &globals)])?;
        let sandbox = Rc::new(Sandbox {
            lua: lua.weak(),
            limits,
            globals,
            shared,
            serials: weak_table(&lua, "k")?,
            last_serial: Cell::new(0),
            budget: budget::Budget::new(),
            raw: raw::Raw::default(),
            atom_of,
            sources: RefCell::default(),
            raised: RefCell::default(),
            trace: RefCell::default(),
            frozen: RefCell::default(),
            watched: RefCell::default(),
            has_watched: Cell::new(false),
            is_pure: Cell::new(false),
        });
        sandbox.attach()?;
        sandbox.install_globals()?;
        // Level 2 of debug information names the locals that a function captures.
        let compiler = Compiler::new().set_debug_level(2).set_mutable_globals(globals::NOT_LUAUS);
        lua.set_compiler(compiler.set_disabled_builtins(globals::NOT_LUAUS_MEMBERS.split_whitespace()));
        lua.set_memory_limit(limits.memory_megabytes.max(1).saturating_mul(MEGABYTE))?;
        Ok(Self { sandbox, _lua: lua })
    }
}

impl Sandbox {
    /// The VM, for code that runs while its [`Vm`] is known to exist.
    pub fn lua(&self) -> Lua {
        self.lua.upgrade()
    }

    /// The VM, for code that an embedder could call after dropping it.
    #[inline]
    pub fn living(&self) -> Result<Lua> {
        self.lua.try_upgrade().ok_or_else(|| Diagnostic::new("the engine that made this has been dropped"))
    }

    /// Compiles a script, with globals of its own that start as `own_globals`.
    pub fn load(&self, source: &Arc<Source>, own_globals: &[(&str, &Function)]) -> Result<Function> {
        let kilobytes = self.limits.script_kilobytes;
        if source.text.len() > kilobytes.saturating_mul(1024) {
            return Err(exceeded(
                format!("the script `{}` is too large", source.name),
                "script_kilobytes",
                kilobytes,
            ));
        }
        self.sources.borrow_mut().insert(source.name.clone(), source.clone());
        let lua = self.lua();
        let globals = lua.create_table_from(own_globals.iter().copied())?;
        globals.set_metatable(Some(self.shared.clone()))?;
        globals.set_safeenv(true);
        let chunk = lua.load(&source.text).set_name(format!("={}", source.name)).set_mode(ChunkMode::Text);
        chunk.set_environment(globals).into_function().map_err(|error| match error {
            mlua::Error::SyntaxError { message, .. } => {
                let located = if message.starts_with(&source.name) {
                    message
                } else {
                    format!("{}:{message}", source.name)
                };
                let fault = self.parse_error(&located).at(&source.line(1));
                let hint = fault.place().and_then(|place| hints::syntax_hint(place.text()));
                fault.maybe_hint(hint)
            }
            other => self.explain(&other).at(&source.line(1)),
        })
    }

    /// Calls a script's function, as a job of its own unless one is running.
    pub fn call<R: FromLuaMulti>(&self, function: &Function, arguments: impl IntoLuaMulti) -> Result<R> {
        self.job(|| self.with_stack((function, arguments), |stack| stack.call(1)))
    }

    /// A Lua function whose arguments and results mlua converts. For speed, see `native`.
    pub fn function<A: FromLuaMulti, R: IntoLuaMulti>(
        self: &Rc<Self>,
        body: impl Fn(&Rc<Sandbox>, A) -> Result<R> + 'static,
    ) -> Result<Function> {
        let sandbox = self.clone();
        Ok(self.lua().create_function(move |_, arguments| Ok(body(&sandbox, arguments)?))?)
    }

    /// What `tostring` gives a script for `value`.
    pub fn text_of(&self, value: &mlua::Value) -> Result<String> {
        Ok(self.call::<mlua::LuaString>(&self.globals.raw_get("tostring")?, value)?.to_string_lossy())
    }

    /// Calls the metamethod `name` of `value`, if it has one.
    pub fn call_metamethod<R: FromLuaMulti>(&self, value: &mlua::Value, name: &CStr) -> Result<Option<R>> {
        let (_, method): (mlua::Value, mlua::Value) = self.with_stack(value, |stack| {
            stack.push_metafield(1, name);
            Ok(())
        })?;
        method.as_function().map(|method| self.call(method, value)).transpose()
    }

    /// The line of the script that is running, for a `function` to ask.
    pub fn running_line(&self) -> Result<Place> {
        let mut place = None;
        self.with_stack::<()>((), |stack| {
            place = stack.place();
            Ok(())
        })?;
        Ok(place.unwrap_or_else(Place::in_host))
    }

    /// The line where a script defines `function`.
    pub fn definition(&self, function: &Function) -> Option<Place> {
        let info = function.info();
        self.place(info.source?.strip_prefix('=')?, info.line_defined?)
    }

    fn place(&self, file: &str, line: usize) -> Option<Place> {
        Some(self.sources.borrow().get(file)?.line(line))
    }
}

/// A table that does not keep its keys (`"k"`) or its values (`"v"`) alive.
pub(crate) fn weak_table(lua: &Lua, mode: &str) -> Result<Table> {
    let table = lua.create_table()?;
    table.set_metatable(Some(lua.create_table_from([("__mode", mode)])?))?;
    Ok(table)
}

/// A number as a message shows it, however large.
pub(crate) fn number_text(value: f64) -> String {
    if value.abs() >= 1e15 { format!("{value:e}") } else { value.to_string() }
}
