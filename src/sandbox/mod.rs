//! The Lua VM and its limits. It knows nothing of games.

mod budget;
mod bytecode;
mod compiler;
mod dialect;
mod errors;
mod freeze;
mod globals;
mod hints;
mod nil_field;
mod opcode;
mod order;
mod raw;
mod syntax;
mod worker;

use std::cell::{Cell, OnceCell, RefCell};
use std::ffi::{CStr, c_void};
use std::rc::Rc;
use std::sync::Arc;

use mlua::chunk::ChunkMode;
use mlua::{FromLuaMulti, Function, IntoLuaMulti, Lua, LuaOptions, StdLib, Table, Value, WeakLua};
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use crate::diagnostic::number_text;
pub(crate) use budget::Account;
pub(crate) use bytecode::{Bytecode, Constant, Prototype};
pub(crate) use globals::names;
pub(crate) use opcode::Opcode;
pub(crate) use raw::{Glimpse, Lender, Pinned, STRIDE, Slot, Stack, TableView};
pub(crate) use syntax::{ASSIGN, ITERATE, TEST};
pub(crate) use syntax::{Mention, ParsedScript, Usage, makes_class, tokens};

use crate::diagnostic::{Diagnostic, Place, Result, Source};
use crate::limits::{Limits, MEGABYTE};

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
    /// Those that have been loaded, by name.
    scripts: RefCell<FxHashMap<String, Arc<ParsedScript>>>,
    /// Of those, the bytecode that has been asked for.
    bytecodes: RefCell<FxHashMap<String, Rc<Bytecode>>>,
    raised: RefCell<Option<(String, Diagnostic)>>,
    trace: RefCell<Vec<errors::Caller>>,
    frozen: RefCell<FxHashSet<*const c_void>>,
    /// The locals that frozen functions have captured, by name.
    frozen_locals: RefCell<FxHashMap<Vec<u8>, Vec<raw::Upvalue>>>,
    is_pure: Cell<bool>,
    /// Whether a pure script has ever caught an error.
    pub has_caught: Cell<bool>,
    revealer: OnceCell<Revealer>,
}

/// Puts back the fields that the host has taken out of the table at a position, and says whether it had.
type Revealer = Box<dyn Fn(&mut Stack, usize) -> bool>;

impl Vm {
    /// `atom_of` numbers the names of members, below 32,768. Luau keeps the number in the string,
    /// so that a native function need not compare names.
    pub fn new(limits: Limits, atom_of: fn(&str) -> u16) -> Result<Self> {
        let libraries =
            StdLib::BIT | StdLib::COROUTINE | StdLib::MATH | StdLib::STRING | StdLib::TABLE | StdLib::UTF8;
        let lua = Lua::new_with(libraries, LuaOptions::new())?;
        lua.gc_stop();
        lua.globals().set_safeenv(true);
        for mode in ["k", "v"] {
            lua.set_named_registry_value(mode, lua.create_table_from([("__mode", mode)])?)?;
        }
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
            scripts: RefCell::default(),
            bytecodes: RefCell::default(),
            raised: RefCell::default(),
            trace: RefCell::default(),
            frozen: RefCell::default(),
            frozen_locals: RefCell::default(),
            is_pure: Cell::new(false),
            has_caught: Cell::new(false),
            revealer: OnceCell::new(),
        });
        sandbox.attach()?;
        sandbox.hide_weak_mode()?;
        sandbox.install_globals()?;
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

    /// Starts the collector and the limit on memory. They wait until the host has set itself up or loads a
    /// stranger's script, since under a limit mlua protects each allocation with a call.
    pub fn limit_memory(&self) -> Result<()> {
        let lua = self.lua();
        if lua.set_memory_limit(self.limits.memory_megabytes.max(1).saturating_mul(MEGABYTE))? == 0 {
            lua.gc_restart();
        }
        Ok(())
    }

    /// Compiles a script, with globals of its own that start as `own_globals`.
    pub fn load(&self, source: &Arc<Source>, own_globals: &[(&str, Value)]) -> Result<Function> {
        self.limit_memory()?;
        self.instantiate(ParsedScript::read(source, &self.limits)?, own_globals)
    }

    /// Compiles a script of the host's own, which a test holds to be what `load` would make of it.
    pub fn load_trusted(&self, source: &Arc<Source>) -> Result<Function> {
        self.instantiate(ParsedScript::trusted(source)?, &[])
    }

    fn instantiate(&self, script: Arc<ParsedScript>, own_globals: &[(&str, Value)]) -> Result<Function> {
        let lua = self.lua();
        let ParsedScript { source, bytecode, .. } = &*script;
        self.scripts.borrow_mut().insert(source.name.clone(), script.clone());
        let globals = lua.create_table_from(own_globals.iter().cloned())?;
        globals.set_metatable(Some(self.shared.clone()))?;
        // In a safe environment, Luau takes the shared value of a global without looking for the script's own.
        globals.set_safeenv(
            own_globals
                .iter()
                .all(|(name, _)| self.globals.raw_get(*name).is_ok_and(|shared: Value| shared.is_nil())),
        );
        let chunk = lua.load(bytecode).set_name(format!("={}", source.name)).set_mode(ChunkMode::Binary);
        chunk
            .set_environment(globals)
            .into_function()
            .map_err(|error| self.explain(&error).at(&source.line(1)))
    }

    /// What was read from `source`, if it has been loaded.
    pub fn script(&self, source: &Source) -> Option<Arc<ParsedScript>> {
        self.scripts.borrow().get(&source.name).cloned()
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
        Ok(self
            .lua()
            .create_function(move |_, arguments| Ok(sandbox.catch_panic(|| body(&sandbox, arguments))?))?)
    }

    /// Runs `body` on a stack that holds `arguments`, and returns its result.
    pub fn run_on_stack<T>(
        &self,
        arguments: impl IntoLuaMulti,
        body: impl FnOnce(&mut Stack) -> Result<T>,
    ) -> Result<T> {
        let mut result = None;
        self.with_stack::<()>(arguments, |stack| body(stack).map(|value| result = Some(value)))?;
        result.ok_or_else(|| Diagnostic::new("the call did not run"))
    }

    /// What `tostring` gives a script for `value`.
    pub fn text_of(&self, value: &Value) -> Result<String> {
        Ok(self.call::<mlua::LuaString>(&self.globals.raw_get("tostring")?, value)?.to_string_lossy())
    }

    /// Calls the metamethod `name` of `value`, if it has one.
    pub fn call_metamethod<R: FromLuaMulti>(&self, value: &Value, name: &CStr) -> Result<Option<R>> {
        let (_, method): (Value, Value) = self.with_stack(value, |stack| {
            stack.push_metafield(1, name);
            Ok(())
        })?;
        method.as_function().map(|method| self.call(method, value)).transpose()
    }

    /// Lets the host keep some of a table's fields behind its metatable: whatever looks past that reveals it first.
    pub fn on_reveal(&self, revealer: impl Fn(&mut Stack, usize) -> bool + 'static) {
        self.revealer.get_or_init(|| Box::new(revealer));
    }

    pub fn reveal(&self, table: &Table) -> Result<()> {
        self.run_on_stack(table, |stack| Ok(stack.reveal(1))).map(drop)
    }

    /// The line of the script that is running, for a `function` to ask.
    pub fn running_line(&self) -> Result<Place> {
        Ok(self.run_on_stack((), |stack| Ok(stack.place()))?.unwrap_or_else(Place::in_host))
    }

    /// The line where a script defines `function`.
    pub fn definition(&self, function: &Function) -> Option<Place> {
        let info = function.info();
        self.place(info.source?.strip_prefix('=')?, info.line_defined?)
    }

    fn place(&self, file: &str, line: usize) -> Option<Place> {
        Some(self.scripts.borrow().get(file)?.source.line(line))
    }
}

/// A table that does not keep its keys (`"k"`) or its values (`"v"`) alive.
pub(crate) fn weak_table(lua: &Lua, mode: &str) -> Result<Table> {
    let table = lua.create_table()?;
    table.set_metatable(Some(lua.named_registry_value(mode)?))?;
    Ok(table)
}
