//! Runs a battle's hooks in Lua.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use rustc_hash::FxHashMap;
use strum::EnumCount;

use super::handle::Handles;
use super::held::HeldBattle;
use super::specs::Specs;
use super::trace::Constants;
use crate::api::{Api, Stream};
use crate::battle::{Battle, Dialogue, Hook, Host, Kind, Pace, Script, ScriptId, Scripts, Trace, Word};
use crate::diagnostic::{Diagnostic, Result};
use crate::random::Roll;
use crate::sandbox::{Account, Lender, Pinned, Sandbox, Stack};

/// Where a running script finds its battle.
pub(crate) struct Bridge {
    pub host: Rc<Host>,
    pub(super) handles: Handles,
    pub(super) specs: Specs,
    battle: Lender<Battle>,
    dialogue: Lender<Dialogue>,
    /// That battle, if a script made it.
    pub(super) held: RefCell<Option<Rc<HeldBattle>>>,
    pub(super) constants: Constants,
    /// The `self` of each frozen script that has run, and the hooks of its class.
    own_tables: RefCell<FxHashMap<ScriptId, Pinned>>,
    hooks: RefCell<FxHashMap<usize, [Option<Pinned>; Hook::COUNT]>>,
    memory: Account,
}

impl Bridge {
    pub(in crate::api) fn new(
        api: &Weak<Api>,
        sandbox: &Rc<Sandbox>,
        (handles, constants): (Handles, Constants),
        pace: Pace,
    ) -> Self {
        let scripts = LuaScripts { api: api.clone(), sandbox: sandbox.clone() };
        Self {
            host: Rc::new(Host::new(Box::new(scripts), sandbox.limits, pace)),
            handles,
            specs: Specs::default(),
            battle: Lender::default(),
            dialogue: Lender::default(),
            held: RefCell::default(),
            constants,
            own_tables: RefCell::default(),
            hooks: RefCell::default(),
            memory: sandbox.account(),
        }
    }

    /// Java lets a method leave out `this`.
    pub(in crate::api) fn suggest_own_field(&self, name: &str) -> Option<String> {
        let script = self.dialogue.with(|dialogue| dialogue.script.clone())??;
        let mut fields = script.params.iter().map(|param| &param.0).chain(script.kept());
        (name == "strength" || fields.any(|field| &*field.text == name))
            .then(|| format!("did you mean `self.{name}`?"))
    }

    /// Counts what the host has been made to keep against the scripts' memory.
    pub(super) fn charge(&self, sandbox: &Sandbox) -> Result<()> {
        sandbox.hold(&self.memory, self.host.size())
    }

    #[inline]
    pub(super) fn lend<T>(
        &self,
        battle: &mut Battle,
        dialogue: &mut Dialogue,
        work: impl FnOnce() -> T,
    ) -> T {
        self.battle.lend(battle, || self.dialogue.lend(dialogue, work))
    }

    /// The battle and the dialogue that are lent, if any are.
    #[inline]
    pub(super) fn with<T>(&self, work: impl FnOnce(&mut Battle, &mut Dialogue) -> T) -> Option<T> {
        self.battle.with(|battle| self.dialogue.with(|dialogue| work(battle, dialogue))).flatten()
    }
}

struct LuaScripts {
    api: Weak<Api>,
    sandbox: Rc<Sandbox>,
}

impl LuaScripts {
    fn api(&self) -> Result<Rc<Api>> {
        self.api.upgrade().ok_or_else(|| Diagnostic::new("the engine that made this battle has been dropped"))
    }
}

impl Scripts for LuaScripts {
    fn run(&self, battle: &mut Battle, dialogue: &mut Dialogue) -> Result<[Word; 2]> {
        let (api, sandbox) = (self.api()?, &self.sandbox);
        let Some((script, hook)) = dialogue.script.clone().zip(dialogue.call.hook) else {
            return Ok([Word::NIL; 2]);
        };
        let (this, arguments) = (dialogue.call.this, dialogue.arguments);
        let run = || match script.is_pure && !hook.has_result() {
            true => api.call_frozen_hook(&script, hook, this.into(), arguments).map(|()| [Word::NIL; 2]),
            false => api.call_hook(&script, hook, this.into(), arguments),
        };
        let run = || {
            if api.submissions.is_empty() { run() } else { api.run_for_author((&script, hook, this), run) }
        };
        api.bridge
            .lend(battle, dialogue, || sandbox.with_purity(script.is_pure, || sandbox.with_hook_steps(run)))
    }

    fn trace(&self, dialogue: &Dialogue, returned: [Word; 2]) -> Trace {
        let trace = |api: Rc<Api>| {
            self.sandbox.with_purity(true, || self.sandbox.with_hook_steps(|| api.trace(dialogue, returned)))
        };
        self.api().and_then(trace).unwrap_or_else(Trace::failed)
    }

    fn look_up(&self, table: Word, key: Word) -> Result<Word> {
        self.api()?.raw_field(table, key)
    }

    fn point_at(&self, script: ScriptId, hook: Hook, fault: Diagnostic) -> Diagnostic {
        let place = self.api().ok().and_then(|api| {
            self.sandbox.definition(&api.hook_function(&api.bridge.host.script(script), hook).ok()?)
        });
        match place {
            Some(place) if fault.place().is_some() => fault.related(&place, "or here"),
            Some(place) => fault.at(&place),
            None => fault,
        }
    }

    fn print(&self, line: &str) -> Result<()> {
        let api = self.api()?;
        api.printing_to(Stream::Aside, || self.sandbox.catch_panic(|| api.print(line)))
    }

    fn fixed_roll(&self, roll: Roll) -> Option<Result<f64>> {
        self.api().ok()?.dice.fixed_result(roll)
    }

    fn begin_job(&self) -> bool {
        self.sandbox.begin_job()
    }

    fn end_job(&self, began: bool) {
        self.sandbox.end_job(began);
    }

    fn pause_job(&self, work: &mut dyn FnMut()) {
        self.sandbox.pause_job(work);
    }

    fn spend_turns(&self, turns: usize) -> Result<()> {
        self.sandbox.spend_turns(turns)
    }
}

impl Api {
    pub(super) fn hook_function(&self, script: &Script, hook: Hook) -> Result<mlua::Function> {
        let function = self.classes.get(script.class).and_then(|class| class.overrides(hook.into()));
        function.ok_or_else(|| Diagnostic::new(format!("the hook `{hook}` is no longer a function")))
    }

    /// The `self` of a frozen script's hooks.
    pub(super) fn own_table(&self, script: &Script, kind: Kind) -> Result<Pinned> {
        if let Some(&table) = self.bridge.own_tables.borrow().get(&script.id) {
            return Ok(table);
        }
        let table = self.sandbox.lua().create_table()?;
        self.sandbox.run_on_stack(&table, |stack| {
            script.params.iter().try_for_each(|(name, value)| {
                stack.push_text(&name.text);
                self.push_word(stack, (*value).into()).map(|()| stack.store(1))
            })
        })?;
        self.bridge.handles.front(&self.sandbox, &table, kind)?;
        let table = self.sandbox.pin(table)?;
        self.bridge.own_tables.borrow_mut().insert(script.id, table);
        Ok(table)
    }

    /// The quickest way in: a frozen class cannot change, so all that the call needs is pinned.
    fn call_frozen_hook(&self, script: &Script, hook: Hook, kind: Kind, arguments: [Word; 3]) -> Result<()> {
        let Self { sandbox, bridge, .. } = self;
        let _alive = sandbox.living()?;
        let known = bridge.hooks.borrow().get(&script.class).and_then(|hooks| hooks[hook as usize]);
        let function = known.map_or_else(|| sandbox.pin(self.hook_function(script, hook)?), Ok)?;
        if known.is_none() {
            bridge.hooks.borrow_mut().entry(script.class).or_default()[hook as usize] = Some(function);
        }
        let (this, pinned) =
            (self.own_table(script, kind)?, |index: usize| bridge.handles.pinned(sandbox, arguments[index]));
        match hook.has_event() {
            true => sandbox.call_pinned([function, this, pinned(0)?, pinned(1)?, pinned(2)?]),
            false => sandbox.call_pinned([function, this, pinned(0)?, pinned(1)?]),
        }
    }

    fn call_hook(&self, script: &Script, hook: Hook, this: Word, arguments: [Word; 3]) -> Result<[Word; 2]> {
        let _alive = self.sandbox.living()?;
        self.sandbox.run_on_stack(self.hook_function(script, hook)?, |stack: &mut Stack| {
            [this]
                .iter()
                .chain(&arguments[..hook.argument_count()])
                .try_for_each(|&word| self.push_word(stack, word))?;
            stack.call(1)?;
            // Whoever called the hook refuses what is missing.
            let result = |position| self.word(stack, position).unwrap_or(Word::MISSING);
            let results = if hook.has_result() { [result(1), result(2)] } else { [Word::NIL; 2] };
            stack.truncate(0);
            Ok(results)
        })
    }
}
