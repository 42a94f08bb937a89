//! Runs a battle's hooks in Lua.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use indexmap::IndexMap;
use mlua::{Function, RegistryKey};
use rustc_hash::FxHashMap;
use strum::EnumCount;

use super::handle::Handles;
use super::roster::Roster;
use super::session::Session;
use super::stage::Stage;
use crate::api::{Api, Stream};
use crate::battle::{
    Battle, Dialogue, Hook, Host, Kind, Pace, Property, Request, Role, ScriptId, Scripts, SpecId, Value, Word,
};
use crate::diagnostic::{Diagnostic, Result};
use crate::random::Roll;
use crate::sandbox::{Account, Loan, Sandbox, Stack, View};

/// Where a running script finds its battle.
pub(crate) struct Door {
    pub host: Rc<Host>,
    pub(super) roster: Roster,
    pub(super) handles: Handles,
    pub(super) battle: Loan<Battle>,
    pub(super) dialogue: Loan<Dialogue>,
    /// The stage of that battle, if a script made it.
    pub(super) stage: RefCell<Option<Rc<Stage>>>,
    /// The tables among the params, by their text.
    pub(super) tables: RefCell<IndexMap<String, RegistryKey>>,
    /// The effects that scripts have attached, by their class, name and params.
    pub(super) attached: RefCell<FxHashMap<(usize, String), SpecId>>,
    /// The hooks of frozen classes, by class and hook.
    functions: RefCell<Vec<Option<Rc<RegistryKey>>>>,
    memory: Account,
}

impl Door {
    pub(in crate::api) fn new(api: &Weak<Api>, sandbox: &Rc<Sandbox>, handles: Handles, pace: Pace) -> Self {
        let scripts = LuaScripts { api: api.clone(), sandbox: sandbox.clone() };
        Self {
            host: Rc::new(Host::new(Box::new(scripts), sandbox.limits, pace)),
            roster: Roster::default(),
            handles,
            battle: Loan::default(),
            dialogue: Loan::default(),
            stage: RefCell::default(),
            tables: RefCell::default(),
            attached: RefCell::default(),
            functions: RefCell::default(),
            memory: sandbox.account(),
        }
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
    fn run(&self, battle: &mut Battle, dialogue: &mut Dialogue) -> Result<Word> {
        let api = self.api()?;
        let Some(script) = &dialogue.script else { return Ok(Word::NIL) };
        let (class, is_pure, hook, this) =
            (script.class, script.is_pure, dialogue.call.hook, dialogue.call.this.into());
        let function = api.hook_function(class, hook, is_pure)?;
        let call = || {
            if is_pure && hook != Hook::Judge && !self.sandbox.has_watched_locals() {
                api.call_with_roles(&function, hook, this)
            } else {
                api.call_with_care(&function, hook, this, is_pure)
            }
        };
        api.door.lend(battle, dialogue, || {
            self.sandbox.with_purity(is_pure, || self.sandbox.with_hook_steps(call))
        })
    }

    fn point_at(&self, script: ScriptId, hook: Hook, fault: Diagnostic) -> Diagnostic {
        let place = self.api().ok().and_then(|api| {
            let class = api.classes.get(api.door.host.script(script).class)?;
            self.sandbox.definition(&class.overrides(hook.into())?)
        });
        match place {
            Some(place) if fault.place().is_some() => fault.related(&place, "or here"),
            Some(place) => fault.at(&place),
            None => fault,
        }
    }

    fn print(&self, line: &str) -> Result<()> {
        let api = self.api()?;
        api.printing_to(Stream::Aside, || api.print_for_free(line))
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

    fn spend_turns(&self, turns: usize) -> Result<()> {
        self.sandbox.spend_turns(turns)
    }
}

impl Api {
    #[inline]
    fn hook_function(&self, class: usize, hook: Hook, is_frozen: bool) -> Result<Rc<RegistryKey>> {
        let index = class * Hook::COUNT + hook as usize;
        if let Some(Some(function)) = self.door.functions.borrow().get(index) {
            return Ok(function.clone());
        }
        let function: Option<Function> =
            self.classes.get(class).and_then(|class| class.overrides(hook.into()));
        let function =
            function.ok_or_else(|| Diagnostic::new(format!("the hook `{hook}` is no longer a function")))?;
        let function = Rc::new(self.sandbox.lua().create_registry_value(function)?);
        if is_frozen {
            let mut functions = self.door.functions.borrow_mut();
            let length = functions.len().max(index + 1);
            functions.resize(length, None);
            functions[index] = Some(function.clone());
        }
        Ok(function)
    }

    /// The usual call, whose arguments all exist already.
    #[inline]
    fn call_with_roles(&self, function: &RegistryKey, hook: Hook, this: Kind) -> Result<Word> {
        let [this, me, foe, event] = self.door.handles.given(this)?;
        let values = [function, this, me, foe, event];
        self.sandbox
            .call_kept(&values[..if hook.has_event() { 5 } else { 4 }], |result| self.result_of(hook, result))
    }

    /// A call that needs handles made for it, or the locals that a script could change compared.
    fn call_with_care(&self, function: &RegistryKey, hook: Hook, this: Kind, is_pure: bool) -> Result<Word> {
        let mut result = Word::NIL;
        self.sandbox.with_stack::<()>((), |stack| {
            let session = Session::current(self);
            stack.push_kept(function);
            session.push(stack, Value::Entity(Role { slot: Role::THIS, kind: this }))?;
            if hook == Hook::Judge {
                for (role, property) in
                    [(Role::ME, Property::Side), (Role::FOE, Property::Side), (Role::EVENT, Property::Stat)]
                {
                    let answer = session.ask(stack, Request::Read(role, property))?;
                    session.push(stack, answer)?;
                }
            } else {
                let roles = [Role::ME, Role::FOE, Role::EVENT];
                roles[..if hook.has_event() { 3 } else { 2 }]
                    .iter()
                    .try_for_each(|&role| session.push(stack, Value::Entity(role)))?;
            }
            let check =
                |stack: &mut Stack| if is_pure { self.sandbox.check_watched_locals(stack) } else { Ok(()) };
            check(stack)?;
            let outcome = stack.call(1);
            // Even after an error, which must not leave a change behind for the next battle.
            outcome.and(check(stack))?;
            result = self.result_of(hook, &View::new(stack, 1))?;
            stack.truncate(0);
            Ok(())
        })?;
        Ok(result)
    }

    #[inline]
    fn result_of(&self, hook: Hook, result: &View) -> Result<Word> {
        if !hook.has_result() {
            return Ok(Word::NIL);
        }
        // `cond and winner` is a natural thing to return. Whoever called the hook refuses what is `Missing`.
        let answer = Session::current(self).answer_from(result).unwrap_or(Value::Missing);
        Ok(if answer == Value::Bool(false) { Word::NIL } else { answer.into() })
    }
}

/// Rolls the battle's dice, if a battle's hook is running.
#[inline(always)]
pub(in crate::api) fn roll_in_hook(api: &Api, stack: &mut Stack, roll: Roll) -> Result<Option<f64>> {
    let answer = Session::try_ask(api, stack, &Request::Roll(roll))?.answer();
    Ok(if let Value::Number(result) = answer { Some(result) } else { None })
}

/// Prints through the battle, if a battle's hook is running, so that a remembered hook prints too.
pub(in crate::api) fn print_in_hook(api: &Api, line: &str) -> Option<Result<()>> {
    api.door.with(|_, _| ())?;
    Some(api.sandbox.with_stack((), |stack| {
        let session = Session::current(api);
        api.sandbox.spend(line.len())?;
        session.ask(stack, Request::Print(session.symbol(line)?)).map(drop)
    }))
}
