//! Runs a hook, by its routine or in Lua.

use std::rc::Rc;

use super::{AtHand, Call, Dialogue, Replay};
use crate::battle::likelihood::rarely;
use crate::battle::rules::HookEvent;
use crate::battle::{Battle, Entity, Hook, Word};
use crate::diagnostic::{Diagnostic, Result};

impl Battle {
    /// Runs a hook that has no event, and returns what it returns.
    #[inline(never)]
    pub(in crate::battle) fn ask_hook(&mut self, call: &Call) -> Result<[Word; 2]> {
        self.host.traces.borrow_mut().choices += u64::from(call.hook == Some(Hook::Choose));
        let mut event = HookEvent::default();
        self.one_deeper(|battle| battle.run_hook(*call, &mut event, None))?;
        Ok(if event.is_cancelled { self.runner.scope.returned } else { [Word::NIL; 2] })
    }

    /// Runs a hook, which the depth already counts.
    #[inline(always)]
    pub(in crate::battle) fn run_hook(
        &mut self,
        call: Call,
        event: &mut HookEvent,
        at_hand: Option<&AtHand>,
    ) -> Result<()> {
        self.runner.budget.work_left -= 1;
        if rarely!(self.runner.budget.work_left < 0) {
            self.charge()?;
        }
        self.run_code(call, event, at_hand)
    }

    #[inline(always)]
    pub(in crate::battle) fn one_deeper(&mut self, run: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.runner.scope.depth += 1;
        let outcome = run(self);
        self.runner.scope.depth -= 1;
        outcome
    }

    /// Every fault of a hook comes this way, since only Lua knows its line.
    #[inline(never)]
    pub(super) fn run_in_lua(&mut self, call: &Call, event: &mut HookEvent, replay: Replay) -> Result<()> {
        self.memos.has_looked_further = true;
        self.hold_dialogue(call, event, replay).map_err(|fault| self.blame(call, fault))
    }

    fn hold_dialogue(&mut self, call: &Call, event: &mut HookEvent, replay: Replay) -> Result<()> {
        let (host, is_learning) = (Rc::clone(&self.host), replay.is_learning);
        host.count_call_in_luau(call);
        let mut dialogue = Dialogue::new(self, call, event, replay)?;
        let returned = host.scripts.run(self, &mut dialogue)?;
        if let Some(hook) = call.hook.filter(|_| is_learning) {
            let trace = host.scripts.trace(&dialogue, returned);
            host.traces.borrow_mut().learn(call.script, hook, trace);
        }
        *event = dialogue.event;
        self.take_result(event, returned);
        Ok(())
    }

    /// The first hook to return something has settled the matter, so no later one hears of it.
    #[inline(always)]
    pub(super) fn take_result(&mut self, event: &mut HookEvent, returned: [Word; 2]) {
        // `is_over and winner` is a natural thing to return.
        if returned[0].is_truthy() {
            (self.runner.scope.returned, event.is_cancelled) = (returned, true);
        }
    }

    /// What a hook is given after `self`.
    pub(super) fn arguments(&self, call: &Call, event: &HookEvent) -> [Word; 3] {
        match call.hook {
            Some(Hook::Judge) => {
                let [one, two] = [call.me, call.foe].map(|id| Entity::Side(self[id].side).into());
                [one, two, Word::maybe(event.reason.map(|reason| self.host.symbol(reason.into())))]
            }
            hook => [
                call.me.into(),
                call.foe.into(),
                Word::maybe(hook.filter(|hook| hook.has_event()).map(|_| Entity::Event)),
            ],
        }
    }

    /// Adds a hook to the chain that led to `fault`.
    #[cold]
    pub(super) fn blame(&self, call: &Call, fault: Diagnostic) -> Diagnostic {
        let Some(hook) = call.hook.filter(|_| self.position.has(call.this)) else { return fault };
        let [name, me] = [call.this, Entity::Monster(call.me)].map(|entity| self.position.name(entity));
        let note = format!("from `{hook}` of `{name}`, for {me}");
        if fault.notes().contains(&note) { fault } else { fault.note(note) }
    }
}
