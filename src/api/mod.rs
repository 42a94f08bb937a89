//! The Lua face of each domain.

pub(crate) mod battle;
pub(crate) mod class;
mod convert;
mod dice;
mod difference;
mod json;
pub(crate) mod library;
mod modules;
mod submissions;
#[cfg(test)]
mod surface;
pub(crate) mod testing;
pub(crate) mod world;

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use mlua::{FromLuaMulti, Function, IntoLuaMulti, MultiValue, Table, Value, Variadic};

use crate::battle::Pace;
use crate::diagnostic::{Diagnostics, Result, Source, printable_lines};
use crate::pack::{Data, Node, Packs, Section};
use crate::roster::{Reader, Roster};
use crate::sandbox::Sandbox;

/// Where a line that a script prints belongs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    /// The result of a `run` script.
    Output,
    /// What a hook or a loading script says in passing.
    Aside,
}

/// Takes each line that scripts print, with no control characters left in it.
pub type Printer = Rc<dyn Fn(Stream, &str)>;

/// What the Lua functions of every domain share.
pub(crate) struct Api {
    pub sandbox: Rc<Sandbox>,
    pub packs: Arc<Packs>,
    pub classes: class::Classes,
    modules: modules::Modules,
    roster: OnceCell<Roster>,
    submissions: Vec<submissions::Loaded>,
    /// The submission whose script is running, and whose names come first.
    author: Cell<Option<usize>>,
    pub meter: battle::Meter,
    /// The rounds that `Battle.knockout` gives.
    pub knockout: RefCell<Vec<Vec<battle::Bout>>>,
    /// The dice outside battles.
    pub dice: dice::ScriptDice,
    pub bridge: battle::Bridge,
    /// The methods of a test's `t`. A domain may add its own.
    checks: Table,
    /// The index of the pack whose tests are running.
    tested_pack: Cell<Option<usize>>,
    printer: Printer,
    stream: Cell<Stream>,
    /// What has been printed since a test began to capture it.
    captured: RefCell<Option<Table>>,
}

impl Api {
    /// Installs the whole API, and loads the packs' scripts. Those that fail are in `faults`.
    pub fn new(
        sandbox: Rc<Sandbox>,
        packs: Arc<Packs>,
        printer: Printer,
        pace: Pace,
        faults: &mut Diagnostics,
    ) -> Result<Rc<Self>> {
        let (checks, handles) = (
            sandbox.lua().create_table()?,
            (battle::Handles::new(&sandbox)?, battle::Constants::new(&sandbox)?),
        );
        let api = Rc::new_cyclic(|api| Self {
            checks,
            bridge: battle::Bridge::new(api, &sandbox, handles, pace),
            sandbox,
            submissions: packs.submissions.iter().map(|_| Default::default()).collect(),
            author: Cell::new(None),
            meter: battle::Meter::default(),
            knockout: RefCell::default(),
            packs,
            classes: class::Classes::default(),
            modules: modules::Modules::default(),
            roster: OnceCell::new(),
            dice: dice::ScriptDice::default(),
            tested_pack: Cell::new(None),
            printer,
            stream: Cell::new(Stream::Aside),
            captured: RefCell::new(None),
        });
        api.install_basics()?;
        dice::install(&api)?;
        json::install(&api)?;
        testing::install(&api)?;
        battle::install(&api)?;
        world::install(&api)?;
        library::install(&api)?;
        let shared = api.clone();
        api.sandbox.seal(move |name| shared.bridge.suggest_own_field(name))?;
        api.sandbox.make_strict(&api.checks, "t")?;
        api.checks.set_readonly(true);
        faults.keep(api.sandbox.job(|| api.load_scripts()));
        Ok(api)
    }

    /// Reads the packs' content, once their scripts have loaded.
    pub fn read_roster(&self, read: fn(Reader, &mut Diagnostics) -> Roster, faults: &mut Diagnostics) {
        self.roster.get_or_init(|| read(self.reader_for(None), faults));
        faults.keep(self.sandbox.limit_memory());
    }

    pub fn reader(&self) -> Reader<'_> {
        self.reader_for(self.author.get())
    }

    pub fn reader_for(&self, submission: Option<usize>) -> Reader<'_> {
        let roster = submission.map_or(&self.roster, |number| &self.submissions[number].roster).get();
        Reader { packs: self.packs_for(submission), scripts: self, roster, submission }
    }

    fn packs_for(&self, submission: Option<usize>) -> &Packs {
        submission.map_or(&self.packs, |number| &self.packs.submissions[number])
    }

    fn install_basics(self: &Rc<Self>) -> Result<()> {
        let globals = &self.sandbox.globals;
        globals.raw_set("require", self.function(|api, name: String| api.require(&name))?)?;
        globals.raw_set(
            "print",
            self.function(|api, values: MultiValue| {
                let texts: Result<Vec<_>> = values.iter().map(|value| api.sandbox.text_of(value)).collect();
                let line = texts?.join("\t");
                api.print_in_hook(&line).unwrap_or_else(|| api.print(&line))
            })?,
        )?;
        Ok(globals.raw_set("data", self.data_of(&self.packs)?)?)
    }

    /// What scripts know as `data`.
    fn data_of(&self, packs: &Packs) -> Result<Table> {
        let data = self.sandbox.lua().create_table()?;
        for entry in packs.content.entries(Section::Data) {
            let node = Node::new(Data::Table(entry.table.clone()), &entry.place);
            data.raw_set(entry.name.as_str(), convert::to_lua(&self.sandbox, &node, true)?)?;
        }
        self.sandbox.make_strict(&data, "data")?;
        data.set_readonly(true);
        Ok(data)
    }

    /// A Lua function that can use the API.
    fn function<A: FromLuaMulti, R: IntoLuaMulti>(
        self: &Rc<Self>,
        body: impl Fn(&Rc<Api>, A) -> Result<R> + 'static,
    ) -> Result<Function> {
        let api = self.clone();
        self.sandbox.function(move |_, arguments| body(&api, arguments))
    }

    /// Prints a line for a script.
    pub fn print(&self, line: &str) -> Result<()> {
        self.sandbox.spend(line.len())?;
        match self.captured.borrow().as_ref().filter(|_| self.stream.get() == Stream::Output) {
            Some(lines) => lines.raw_push(line)?,
            None => self.sandbox.catch_panic(|| {
                (self.printer)(self.stream.get(), &printable_lines(line));
                Ok(())
            })?,
        }
        Ok(())
    }

    /// Runs `work` with what it prints going to `stream`.
    pub fn printing_to<T>(&self, stream: Stream, work: impl FnOnce() -> T) -> T {
        let outer = self.stream.replace(stream);
        let result = work();
        self.stream.set(outer);
        result
    }

    /// Runs a script that has the whole API. Returns whether it rolled dice.
    pub fn run(&self, source: &Arc<Source>, arguments: &[String], seed: u64) -> (Result<()>, bool) {
        let arguments = || arguments.iter().map(String::as_str);
        let script = || {
            let list = Value::Table(self.sandbox.lua().create_sequence_from(arguments())?);
            self.sandbox.call(&self.sandbox.load(source, &[("arg", list)])?, Variadic::from_iter(arguments()))
        };
        let outcome =
            self.dice.with_seed(seed, || self.sandbox.job(|| self.printing_to(Stream::Output, script)));
        self.classes.forget_local();
        outcome
    }
}
