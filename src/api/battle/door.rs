//! Runs a battle's hooks in Lua.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use strum::EnumCount;

use super::handle::Handles;
use super::session::Session;
use super::stage::Stage;
use crate::api::{Api, Stream};
use crate::battle::{
    Battle, Dialogue, Hook, Host, Kind, Pace, Property, Request, Role, Script, ScriptId, Scripts, SpecId,
    Value, Word,
};
use crate::diagnostic::{Diagnostic, Result};
use crate::random::Roll;
use crate::sandbox::{Account, Lender, Pinned, Sandbox, Stack, View};

/// Where a running script finds its battle.
pub(crate) struct Door {
    pub host: Rc<Host>,
    pub(super) listed_skills: RefCell<FxHashMap<String, SpecId>>,
    pub(super) handles: Handles,
    pub(super) battle: Lender<Battle>,
    pub(super) dialogue: Lender<Dialogue>,
    /// The stage of that battle, if a script made it.
    pub(super) stage: RefCell<Option<Rc<Stage>>>,
    /// The tables among the params, by their text.
    pub(super) tables: RefCell<IndexMap<String, Pinned>>,
    /// The effects that scripts have attached, by their class, name and params.
    pub(super) attached: RefCell<FxHashMap<(usize, String), SpecId>>,
    /// For each script that has run, its `self` and its hooks.
    ready: RefCell<Vec<Ready>>,
    memory: Account,
}

#[derive(Clone, Default)]
struct Ready {
    this: Option<Pinned>,
    hooks: [Option<Pinned>; Hook::COUNT],
}

impl Door {
    pub(in crate::api) fn new(api: &Weak<Api>, sandbox: &Rc<Sandbox>, handles: Handles, pace: Pace) -> Self {
        let scripts = LuaScripts { api: api.clone(), sandbox: sandbox.clone() };
        Self {
            host: Rc::new(Host::new(Box::new(scripts), sandbox.limits, pace)),
            listed_skills: RefCell::default(),
            handles,
            battle: Lender::default(),
            dialogue: Lender::default(),
            stage: RefCell::default(),
            tables: RefCell::default(),
            attached: RefCell::default(),
            ready: RefCell::default(),
            memory: sandbox.account(),
        }
    }

    /// Java lets a method leave out `this`.
    pub(in crate::api) fn suggest_own_field(&self, name: &str) -> Option<String> {
        let script = self.host.script(self.dialogue.with(|dialogue| dialogue.script())??);
        let mut fields = script.params.iter().chain(&script.state);
        fields.any(|(field, _)| &*field.text == name).then(|| format!("did you mean `self.{name}`?"))
    }

    /// Counts what the host has been made to keep against the scripts' memory.
    pub(super) fn charge(&self, sandbox: &Sandbox) -> Result<()> {
        sandbox.hold(&self.memory, self.host.size())
    }

    #[inline(always)]
    pub(super) fn lend<T>(
        &self,
        battle: &mut Battle,
        dialogue: &mut Dialogue,
        work: impl FnOnce() -> T,
    ) -> T {
        self.battle.lend(battle, || self.dialogue.lend(dialogue, work))
    }

    /// The battle and the dialogue that are lent, if any are.
    #[inline(always)]
    pub(super) fn with<T>(&self, work: impl FnOnce(&mut Battle, &mut Dialogue) -> T) -> Option<T> {
        self.battle
            .with(
                #[inline(always)]
                |battle| {
                    self.dialogue.with(
                        #[inline(always)]
                        |dialogue| work(battle, dialogue),
                    )
                },
            )
            .flatten()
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
        let (hook, this) = (dialogue.call.hook, dialogue.call.this);
        let ready = api
            .door
            .ready
            .borrow()
            .get(dialogue.call.script.0 as usize)
            .and_then(|ready| ready.hooks[hook as usize].zip(ready.this));
        let Some((function, this)) = ready else {
            let script = api.door.host.script(dialogue.call.script);
            return api.door.lend(battle, dialogue, || api.call_with_care(&script, hook, this.into()));
        };
        let [me, foe, event] = api.door.handles.given()?;
        let read = hook.has_result().then_some(|result: &View| api.result_of(result));
        let call = || match hook.has_event() {
            true => self.sandbox.call_pinned([function, this, me, foe, event], read),
            false => self.sandbox.call_pinned([function, this, me, foe], read),
        };
        api.door
            .lend(battle, dialogue, || self.sandbox.with_purity(true, || self.sandbox.with_hook_steps(call)))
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
    fn with_ready<T>(&self, script: ScriptId, work: impl FnOnce(&mut Ready) -> T) -> T {
        let (mut ready, index) = (self.door.ready.borrow_mut(), script.0 as usize);
        if ready.len() <= index {
            ready.resize_with(index + 1, Ready::default);
        }
        work(&mut ready[index])
    }

    /// The `self` of a frozen script's hooks.
    pub(super) fn own_table(&self, id: ScriptId, kind: Kind) -> Result<Pinned> {
        if let Some(table) = self.with_ready(id, |ready| ready.this) {
            return Ok(table);
        }
        let table = self.sandbox.lua().create_table()?;
        self.sandbox.with_stack::<()>(&table, |stack| {
            self.door.host.script(id).params.iter().try_for_each(|(name, value)| {
                stack.push_text(&name.text);
                Session::current(self).push(stack, value.constant()).map(|()| stack.store(1))
            })
        })?;
        self.door.handles.front(&self.sandbox, &table, kind)?;
        let table = self.sandbox.pin(table)?;
        Ok(self.with_ready(id, |ready| *ready.this.insert(table)))
    }

    /// A hook's first call; or any that needs handles made for it.
    #[inline(never)]
    fn call_with_care(&self, script: &Script, hook: Hook, this: Kind) -> Result<Word> {
        let Self { sandbox, .. } = self;
        let function = self.classes.get(script.class).and_then(|class| class.overrides(hook.into()));
        let function =
            function.ok_or_else(|| Diagnostic::new(format!("the hook `{hook}` is no longer a function")))?;
        if script.is_pure && hook != Hook::Judge {
            let pinned = sandbox.pin(&function)?;
            self.with_ready(script.id, |ready| ready.hooks[hook as usize] = Some(pinned));
        }
        let mut result = Word::NIL;
        let call = |stack: &mut Stack| {
            self.push_arguments(stack, hook, this)?;
            stack.call(1)?;
            if hook.has_result() {
                result = self.result_of(&View::new(stack, 1));
            }
            stack.truncate(0);
            Ok(())
        };
        sandbox.with_purity(script.is_pure, || {
            sandbox.with_hook_steps(|| sandbox.with_stack::<()>(function, call))
        })?;
        Ok(result)
    }

    fn push_arguments(&self, stack: &mut Stack, hook: Hook, this: Kind) -> Result<()> {
        let session = Session::current(self);
        session.push(stack, Value::Entity(Role { slot: Role::THIS, kind: this }))?;
        if hook != Hook::Judge {
            let roles = &[Role::ME, Role::FOE, Role::EVENT][..if hook.has_event() { 3 } else { 2 }];
            return roles.iter().try_for_each(|&role| session.push(stack, Value::Entity(role)));
        }
        // A judge gets both sides and the reason, which its event carries where a stat's name would be.
        for (role, property) in
            [(Role::ME, Property::Side), (Role::FOE, Property::Side), (Role::EVENT, Property::Stat)]
        {
            let answer = session.ask(stack, Request::Read(role, property))?;
            session.push(stack, answer)?;
        }
        Ok(())
    }

    /// Whoever called the hook refuses what is `Missing`.
    fn result_of(&self, result: &View) -> Word {
        let answer = Session::current(self).answer_from(result).unwrap_or(Value::Missing);
        // `is_over and winner` is a natural thing to return.
        if answer == Value::Bool(false) { Word::NIL } else { answer.into() }
    }
}

/// Rolls the battle's dice, if a battle's hook is running.
#[inline(always)]
pub(in crate::api) fn roll_in_hook(api: &Api, stack: &mut Stack, roll: Roll) -> Result<Option<f64>> {
    Ok(Session::current(api).ask_in_line(stack, Request::Roll(roll))?.map(Word::to_number))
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
