//! When a battle is over, and who has won.

use super::HookEvent;
use crate::battle::{Battle, DrawReason, Entity, Event, Hook, Outcome, Side, Value};
use crate::diagnostic::{Diagnostic, Result};

impl Battle {
    #[inline(always)]
    pub(crate) fn is_fighting(&self) -> bool {
        !self.setup.is_loose && self.outcome().is_none()
    }

    /// Brings in fresh members, and ends the battle if it is decided.
    #[inline(never)]
    pub(super) fn review(&mut self, is_after_a_turn: bool) -> Result<()> {
        self.settle(is_after_a_turn, !self.setup.is_in_rounds)
    }

    /// Hooks at a round's end may change what its turns have not, so only then can it be a stalemate.
    pub(super) fn review_round(&mut self) -> Result<()> {
        self.settle(self.position.hooks.has(Hook::AfterRound), true)
    }

    /// A script may have changed the battle since it was last played.
    pub(super) fn review_from_outside(&mut self) -> Result<()> {
        let is_in_a_turn = self.position.chooser.is_some() && !self.setup.is_in_rounds;
        if is_in_a_turn {
            return Ok(());
        }
        self.review(false)?;
        if self.position.chooser.is_some() {
            self.position.chooser = self.next_to_plan().filter(|_| self.outcome().is_none());
        }
        if self.position.chooser.is_none() {
            self.position.plans.clear();
        }
        Ok(())
    }

    #[inline(always)]
    fn settle(&mut self, is_after_play: bool, may_be_stalemate: bool) -> Result<()> {
        self.charge_when_due()?;
        if !self.is_fighting() {
            return Ok(());
        }
        self.replace_the_fallen()?;
        let mut outcome = self.natural_outcome(may_be_stalemate);
        if self.position.hooks.has(Hook::Judge) && (is_after_play || outcome.is_some()) {
            let named = self.ask_the_rules(outcome)?;
            self.replace_the_fallen()?;
            outcome = named.map(Outcome::Win).or_else(|| self.natural_outcome(may_be_stalemate));
        }
        self.position.outcome = outcome;
        match outcome {
            Some(Outcome::Win(side)) => self.record(|battle| Event::Win { winner: battle.status(side) }),
            Some(Outcome::Draw(reason)) => self.record(|_| Event::Draw { reason }),
            None => self.plan_review(),
        }
        Ok(())
    }

    /// Most turns need no review: only a judge, a calm or a fall calls for one.
    #[inline(always)]
    pub(super) fn plan_review(&mut self) {
        if self.position.hooks.has(Hook::Judge) || self.position.calm.is_some() {
            self.call_for_review();
        } else {
            self.put_off_review();
        }
    }

    #[inline(always)]
    fn natural_outcome(&mut self, may_be_stalemate: bool) -> Option<Outcome> {
        match self.position.leads.map(|lead| self[lead].is_alive()) {
            [true, false] => Some(Outcome::Win(Side::One)),
            [false, true] => Some(Outcome::Win(Side::Two)),
            [false, false] => Some(Outcome::Draw(DrawReason::DoubleKnockout)),
            [true, true] if may_be_stalemate && self.is_stalemate() => {
                Some(Outcome::Draw(DrawReason::Stalemate))
            }
            [true, true] => {
                (self.turn() >= self.setup.turn_limit).then_some(Outcome::Draw(DrawReason::TurnLimit))
            }
        }
    }

    /// The winner that a rule names, given the outcome that there would be without it.
    fn ask_the_rules(&mut self, outcome: Option<Outcome>) -> Result<Option<Side>> {
        let reason = if let Some(Outcome::Draw(reason)) = outcome { Some(reason) } else { None };
        let mut event = HookEvent { reason, ..HookEvent::default() };
        self.fire(Hook::Judge, self.position.leads[0], &mut event)?;
        match self.runner.scope.returned[0].value() {
            _ if !event.is_cancelled => Ok(None),
            Value::Entity(Entity::Side(side)) => Ok(Some(side)),
            Value::Entity(Entity::Monster(monster)) => Ok(Some(self[monster].side)),
            _ => Err(self
                .name_suspects(Hook::Judge, Diagnostic::new("`judge` must return the winner, or nothing"))),
        }
    }
}
