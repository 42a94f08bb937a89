//! Calls a hook: along its remembered tree as far as that goes, and in Lua from there.

use std::rc::Rc;

use super::dialogue::Recital;
use super::tree::{Lesson, Step};
use super::{
    Answer, Battle, Call, Dialogue, Entity, Hook, MonsterId, Pace, Role, ScriptId, Trigger, Value, Word,
};
use crate::diagnostic::{Diagnostic, Result};
use crate::limits::exceeded;

impl Battle {
    #[inline(always)]
    pub(super) fn new_call(
        &self,
        hook: Hook,
        script: ScriptId,
        this: Entity,
        me: MonsterId,
        foe: MonsterId,
    ) -> Call {
        Call { hook, script, this, me, foe, first_role: self.roles.len() as u32 }
    }

    /// Runs a hook that another may have set off, and that may set off more.
    #[inline(always)]
    pub(super) fn run_nested_hook(&mut self, call: &Call, trigger: &mut Trigger) -> Result<()> {
        let depth = self.host.depth.get();
        self.work_left -= 1;
        if depth >= self.host.limits.hook_depth || self.work_left < 0 {
            self.check_progress(call)?;
        }
        self.host.depth.set(depth + 1);
        let outcome = self.run_hook(call, trigger);
        self.host.depth.set(depth);
        outcome
    }

    /// One shared copy of the walk, for the hooks that are not on every turn's path.
    #[inline(never)]
    pub(super) fn run_rare_hook(&mut self, call: &Call, mut trigger: Trigger) -> Result<Value> {
        self.run_nested_hook(call, &mut trigger).map(|()| trigger.returned)
    }

    #[inline(always)]
    pub(super) fn run_hook(&mut self, call: &Call, trigger: &mut Trigger) -> Result<()> {
        let outcome = self.walk(None, call, trigger);
        self.forget_roles(call, outcome)
    }

    /// Runs a hook on from `step`, where a sprint has left it, perhaps with an answer.
    #[inline(always)]
    pub(super) fn run_hook_on(
        &mut self,
        step: Step,
        answer: Option<Word>,
        call: &Call,
        trigger: &mut Trigger,
    ) -> Result<()> {
        let outcome = match answer {
            Some(answer) => self.resume_in_lua(call, trigger, step, Ok(answer)),
            None => self.walk(Some(step), call, trigger),
        };
        self.forget_roles(call, outcome)
    }

    #[inline(always)]
    fn forget_roles(&mut self, call: &Call, outcome: Result<()>) -> Result<()> {
        self.roles.truncate(call.first_role as usize);
        outcome.map_err(|fault| self.blame(call, fault))
    }

    #[inline(always)]
    fn walk(&mut self, step: Option<Step>, call: &Call, trigger: &mut Trigger) -> Result<()> {
        let host = Rc::clone(&self.host);
        let tree = host.tree.borrow();
        // Only Lua knows the lines to explain. A tried copy has no log, and nothing to explain.
        let is_explained = self.log.is_some() && host.pace == Pace::Explain;
        let mut step = step
            .unwrap_or_else(|| if is_explained { Step::IN_LUA } else { tree.root(call.script, call.hook) });
        while let Some(node) = tree.node(step) {
            let answer = self.answer(call, trigger, &node.request);
            let next = answer.as_ref().map_or(Step::UNKNOWN, |&answer| node.next(answer));
            if next == Step::DONE {
                return Ok(());
            } else if next == Step::UNKNOWN {
                drop(tree);
                return self.resume_in_lua(call, trigger, step, answer);
            }
            step = next;
        }
        let result = if step == Step::IN_LUA { None } else { tree.result(step) };
        drop(tree);
        match result {
            Some(result) => self.take_result(call, trigger, result),
            None => {
                let is_new =
                    step == Step::UNKNOWN && host.pace != Pace::Plain && host.script(call.script).is_pure;
                self.run_in_lua(call, trigger, is_new.then(Box::default))
            }
        }
    }

    /// Runs the script from its start and feeds it the answers that it has had, without repeating
    /// their effects. A fault is fed to it too, so it is reported at its line, as without the tree.
    #[cold]
    fn resume_in_lua(
        &mut self,
        call: &Call,
        trigger: &mut Trigger,
        step: Step,
        last: Result<Word>,
    ) -> Result<()> {
        let tree = self.host.tree.borrow();
        let mut path = tree.path_to(step);
        path.extend(tree.node(step).zip(last.as_ref().ok()).map(|(node, &answer)| (node.request, answer)));
        drop(tree);
        self.run_in_lua(call, trigger, Some(Box::new(Recital { path, heard: 0, fault: last.err() })))
    }

    /// With a `recital`, what the hook does is remembered.
    #[inline(never)]
    fn run_in_lua(
        &mut self,
        call: &Call,
        trigger: &mut Trigger,
        recital: Option<Box<Recital>>,
    ) -> Result<()> {
        let (host, was_learning) = (Rc::clone(&self.host), recital.is_some());
        let mut dialogue = Dialogue { call: *call, trigger: *trigger, recital };
        let result = host.scripts.run(self, &mut dialogue)?;
        if call.hook.has_event() {
            *trigger = dialogue.trigger;
        }
        if was_learning {
            let path = dialogue.recital.map(|recital| recital.path);
            host.teach(Lesson { script: call.script, hook: call.hook, path, result });
        }
        self.take_result(call, trigger, result)
    }

    /// The first hook to return something has settled the matter, so no later one hears of it.
    #[inline]
    fn take_result(&self, call: &Call, trigger: &mut Trigger, result: Word) -> Result<()> {
        if result != Word::NIL {
            (trigger.returned, trigger.is_cancelled) = (self.value_of(call, result.answer())?, true);
        }
        Ok(())
    }

    #[cold]
    pub(super) fn check_depth(&self) -> Result<()> {
        let most = self.host.limits.hook_depth;
        let fault = || exceeded("these hooks set each other off without end", "hook_depth", most);
        if self.host.depth.get() < most {
            Ok(())
        } else {
            Err(fault().hint("let a hook that answers damage ignore `event.is_reaction`"))
        }
    }

    #[cold]
    fn check_progress(&mut self, call: &Call) -> Result<()> {
        self.check_depth().map_err(|fault| self.blame(call, fault))?;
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
    #[inline(always)]
    pub(super) fn entity(&self, call: &Call, role: Role) -> Result<Entity> {
        match role.slot {
            Role::THIS => Ok(call.this),
            Role::ME_SLOT => Ok(Entity::Monster(call.me)),
            Role::FOE_SLOT => Ok(Entity::Monster(call.foe)),
            Role::EVENT_SLOT => Ok(Entity::Event),
            _ => self.learnt_entity(call, role).filter(|&entity| self.exists(entity)).ok_or_else(stale),
        }
    }

    fn learnt_entity(&self, call: &Call, role: Role) -> Option<Entity> {
        self.roles.get(call.first_role as usize + usize::from(role.slot - Role::GIVEN)).copied()
    }

    /// The monster that has `role`, which is nearly always `me` or `foe`.
    #[inline(always)]
    pub(super) fn monster(&self, call: &Call, role: Role) -> Result<MonsterId> {
        match role.slot {
            Role::ME_SLOT => Ok(call.me),
            Role::FOE_SLOT => Ok(call.foe),
            _ => self.other_monster(call, role),
        }
    }

    #[cold]
    fn other_monster(&self, call: &Call, role: Role) -> Result<MonsterId> {
        match self.entity(call, role)? {
            Entity::Monster(monster) => Ok(monster),
            _ => Err(Diagnostic::new("expected a monster")),
        }
    }

    /// The role of `entity` in `call`, which gets a new one if it has not met it.
    #[inline(always)]
    pub(super) fn role(&mut self, call: &Call, entity: Entity) -> Result<Role> {
        let slot = match entity {
            _ if entity == call.this => Role::THIS,
            Entity::Monster(monster) if monster == call.me => Role::ME_SLOT,
            Entity::Monster(monster) if monster == call.foe => Role::FOE_SLOT,
            Entity::Event => Role::EVENT_SLOT,
            _ => self.learn_of(call, entity)?,
        };
        Ok(Role { slot, kind: entity.into() })
    }

    fn learn_of(&mut self, call: &Call, entity: Entity) -> Result<u16> {
        let learnt = &self.roles[call.first_role as usize..];
        let (count, known) = (learnt.len(), learnt.iter().position(|&known| known == entity));
        if known.is_none() {
            self.roles.push(entity);
        }
        let slot = known.unwrap_or(count) + usize::from(Role::GIVEN);
        slot.try_into().map_err(|_| Diagnostic::new("this hook has too many handles"))
    }

    #[inline(always)]
    pub(super) fn word_for(&mut self, call: &Call, value: Value) -> Result<Word> {
        value.try_map(|entity| self.role(call, entity)).map(Word::from)
    }

    #[inline(always)]
    pub(super) fn value_of(&self, call: &Call, answer: Answer) -> Result<Value> {
        answer.try_map(|role| match role.slot {
            ..Role::GIVEN => self.entity(call, role),
            _ => self.learnt_entity(call, role).ok_or_else(stale),
        })
    }
}

#[cold]
fn stale() -> Diagnostic {
    Diagnostic::new("this handle is stale: what it stood for has ended")
        .hint("look it up again, as with `me:effect(name)`")
}
