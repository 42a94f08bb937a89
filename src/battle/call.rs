//! Calls a hook: along its remembered tree as far as that goes, and in Lua from there.

use std::rc::Rc;

use super::tree::{Step, Tree};
use super::{
    Answer, Battle, Call, Entity, Hook, MonsterId, Pace, Request, Role, Script, ScriptId, Trigger, Value,
};
use crate::diagnostic::{Diagnostic, Place, Result};
use crate::limits::exceeded;
use crate::random::Roll;

impl Battle {
    #[inline]
    pub(super) fn new_call(
        &self,
        hook: Hook,
        script: ScriptId,
        this: Entity,
        me: MonsterId,
        foe: MonsterId,
    ) -> Call {
        Call { hook, script, this, me, foe, first_role: self.roles.len() as u32, trigger: Trigger::default() }
    }

    /// Runs a hook and returns what it returns.
    #[inline(always)]
    pub(super) fn run_hook(&mut self, call: &mut Call) -> Result<Value> {
        let depth = self.host.depth.get();
        self.work_left -= 1;
        if depth >= self.host.limits.hook_depth || self.work_left < 0 {
            self.check_progress(call)?;
        }
        self.host.depth.set(depth + 1);
        let result = self.walk(call);
        self.host.depth.set(depth);
        self.roles.truncate(call.first_role as usize);
        result.map_err(|fault| self.blame(call, fault))
    }

    #[inline(always)]
    fn walk(&mut self, call: &mut Call) -> Result<Value> {
        let (mut step, mut request) = {
            let tree = self.host.tree.borrow();
            let root = tree.root(call.script, call.hook);
            (root, tree.request(root))
        };
        while let Some(asked) = request {
            let answer = match self.answer(call, asked) {
                Ok(answer) => answer,
                Err(fault) => return self.resume_in_lua(call, step, Err(fault)),
            };
            let tree = self.host.tree.borrow();
            let next = tree.next(step, answer);
            if next == Step::DONE {
                return Ok(Value::Nil);
            } else if next == Step::UNKNOWN {
                drop(tree);
                return self.resume_in_lua(call, step, Ok(answer));
            }
            (step, request) = (next, tree.request(next));
        }
        let result = self.host.tree.borrow().result(step);
        match result {
            Some(result) => self.value_of(call, result),
            None => self.run_in_lua(call, self.dialogue(call, step == Step::UNKNOWN)),
        }
    }

    /// Runs the script from its start and feeds it the answers that it has had, without repeating
    /// their effects. A fault is fed to it too, so it is reported at its line, as without the tree.
    #[cold]
    fn resume_in_lua(&mut self, call: &mut Call, step: Step, last: Result<Answer>) -> Result<Value> {
        let mut dialogue = self.dialogue(call, true);
        let tree = self.host.tree.borrow();
        dialogue.path = tree.path_to(step);
        match last {
            Ok(answer) => dialogue.path.extend(tree.request(step).map(|request| (request, answer))),
            Err(fault) => dialogue.fault = Some(fault),
        }
        drop(tree);
        self.run_in_lua(call, dialogue)
    }

    #[inline]
    fn dialogue(&self, call: &Call, is_learning: bool) -> Dialogue {
        Dialogue::new(*call, Some(self.host.script(call.script)), is_learning)
    }

    #[inline(never)]
    fn run_in_lua(&mut self, call: &mut Call, mut dialogue: Dialogue) -> Result<Value> {
        let (host, was_learning) = (self.host.clone(), dialogue.is_learning);
        let result = host.scripts.run(self, &mut dialogue)?;
        call.trigger = dialogue.call.trigger;
        if dialogue.is_learning {
            host.tree.borrow_mut().learn(call.script, call.hook, &dialogue.path, result);
        } else if was_learning {
            host.tree.borrow_mut().give_up(call.script, call.hook);
        }
        self.value_of(call, result)
    }

    #[cold]
    fn check_progress(&mut self, call: &Call) -> Result<()> {
        let most = self.host.limits.hook_depth;
        if self.host.depth.get() >= most {
            let fault = exceeded("these hooks set each other off without end", "hook_depth", most);
            return Err(
                self.blame(call, fault.hint("let a hook that answers damage ignore `event.is_reaction`"))
            );
        }
        self.account_for_work()
    }

    /// Adds a hook to the chain that led to `fault`.
    #[cold]
    fn blame(&self, call: &Call, fault: Diagnostic) -> Diagnostic {
        let name = self.sheet(call.this).map_or("?", |sheet| &sheet.name.text);
        let note = format!("from `{}` of `{name}`, for {}", call.hook, self[call.me].name());
        if fault.notes().contains(&note) { fault } else { fault.note(note) }
    }

    /// The entity that has `role` in `call`, if it still exists.
    #[inline]
    pub(super) fn entity(&self, call: &Call, role: Role) -> Result<Entity> {
        match role.slot {
            Role::THIS => Ok(call.this),
            1 => Ok(Entity::Monster(call.me)),
            2 => Ok(Entity::Monster(call.foe)),
            3 => Ok(Entity::Event),
            _ => self.learnt_entity(call, role).filter(|&entity| self.exists(entity)).ok_or_else(stale),
        }
    }

    fn learnt_entity(&self, call: &Call, role: Role) -> Option<Entity> {
        self.roles.get(call.first_role as usize + usize::from(role.slot - Role::GIVEN)).copied()
    }

    /// The monster that has `role`, which is nearly always `me` or `foe`.
    #[inline]
    pub(super) fn monster(&self, call: &Call, role: Role) -> Result<MonsterId> {
        if role.slot == Role::ME.slot || role.slot == Role::FOE.slot {
            return Ok(if role.slot == Role::ME.slot { call.me } else { call.foe });
        }
        match self.entity(call, role)? {
            Entity::Monster(monster) => Ok(monster),
            _ => Err(Diagnostic::new("expected a monster")),
        }
    }

    /// The role of `entity` in `call`, which gets a new one if it has not met it.
    pub(super) fn role(&mut self, call: &Call, entity: Entity) -> Result<Role> {
        let given = [call.this, Entity::Monster(call.me), Entity::Monster(call.foe), Entity::Event];
        let learnt = &self.roles[call.first_role as usize..];
        let count = given.len() + learnt.len();
        let slot = given.iter().chain(learnt).position(|&known| known == entity).unwrap_or(count);
        if slot == count {
            self.roles.push(entity);
        }
        let slot = slot.try_into().map_err(|_| Diagnostic::new("this hook has too many handles"))?;
        Ok(Role { slot, kind: entity.into() })
    }

    #[inline]
    pub(super) fn answer_of(&mut self, call: &Call, value: Value) -> Result<Answer> {
        value.try_map(|entity| self.role(call, entity))
    }

    pub(super) fn value_of(&self, call: &Call, answer: Answer) -> Result<Value> {
        answer.try_map(|role| {
            if role.slot < Role::GIVEN {
                self.entity(call, role)
            } else {
                self.learnt_entity(call, role).ok_or_else(stale)
            }
        })
    }
}

#[cold]
fn stale() -> Diagnostic {
    Diagnostic::new("this handle is stale: what it stood for has ended")
        .hint("look it up again, as with `me:effect(name)`")
}

/// A hook that is running in Lua, and what it has asked so far.
pub(crate) struct Dialogue {
    pub call: Call,
    /// The script whose hook it is, if it is a hook.
    pub script: Option<Rc<Script>>,
    path: Vec<(Request, Answer)>,
    /// How much of the path the script has been through.
    heard: usize,
    /// What the first request beyond the path failed with.
    fault: Option<Diagnostic>,
    is_learning: bool,
}

impl Dialogue {
    fn new(call: Call, script: Option<Rc<Script>>, is_learning: bool) -> Self {
        Self { call, script, path: Vec::new(), heard: 0, fault: None, is_learning }
    }

    /// Lets a script that is in no hook make requests.
    pub fn outside<T>(battle: &mut Battle, work: impl FnOnce(&mut Battle, &mut Dialogue) -> T) -> T {
        let [me, foe] = battle.active;
        let call = battle.new_call(Hook::Countdown, ScriptId(0), Entity::Field, me, foe);
        let result = work(battle, &mut Dialogue::new(call, None, false));
        battle.roles.truncate(call.first_role as usize);
        battle.free_ended_effects();
        result
    }

    /// Answers a request that was made at `place`, which is looked up only to explain it.
    #[inline]
    pub fn ask(
        &mut self,
        battle: &mut Battle,
        request: Request,
        place: impl FnOnce() -> Option<Place>,
    ) -> Result<Answer> {
        if self.is_learning {
            return self.ask_and_learn(battle, request);
        }
        if battle.host.pace == Pace::Explain && battle.log.is_some() {
            return battle.answer_and_explain(&mut self.call, request, place());
        }
        battle.answer_for_lua(&mut self.call, request)
    }

    fn ask_and_learn(&mut self, battle: &mut Battle, request: Request) -> Result<Answer> {
        self.heard += 1;
        match self.path.get(self.heard - 1) {
            Some(&(before, answer)) if before == request => return Ok(answer),
            Some(_) => {
                return Err(Diagnostic::new("this hook did not do the same again on the same answers"));
            }
            None => self.fault.take().map_or(Ok(()), Err)?,
        }
        let answer = battle.answer_for_lua(&mut self.call, request)?;
        self.path.push((request, answer));
        self.is_learning = request != Request::Roll(Roll::Fraction) && self.path.len() <= Tree::LONGEST;
        Ok(answer)
    }

    pub fn role(&self, battle: &mut Battle, entity: Entity) -> Result<Role> {
        battle.role(&self.call, entity)
    }

    pub fn value_of(&self, battle: &Battle, answer: Answer) -> Result<Value> {
        battle.value_of(&self.call, answer)
    }
}
