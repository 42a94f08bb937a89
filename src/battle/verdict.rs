//! When a battle is over, and who has won.

use serde::Serialize;

use super::{Battle, Entity, Event, Hook, Side, Trigger, Value};
use crate::diagnostic::{Diagnostic, Result};

/// How a battle ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// This side won.
    Win(Side),
    /// Neither did.
    Draw(DrawReason),
}

/// Why neither side won.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum DrawReason {
    /// Both sides are down.
    DoubleKnockout,
    /// Nothing can change any more.
    Stalemate,
    /// The rules allow no more turns.
    TurnLimit,
}

impl Outcome {
    /// The side that won, if one did.
    pub fn winner(self) -> Option<Side> {
        if let Outcome::Win(side) = self { Some(side) } else { None }
    }

    /// `win` or `draw`.
    pub fn word(self) -> &'static str {
        if self.winner().is_some() { "win" } else { "draw" }
    }
}

impl Battle {
    /// Ends the turn that `side` took, and says whether the battle can go on without a review.
    #[inline(always)]
    pub(super) fn passes_at_a_glance(&mut self, side: Side) -> bool {
        if std::mem::take(&mut self.is_stirred) {
            self.calm_turns = [0; 2];
        } else {
            self.calm_turns[side] += 1;
            self.needs_review |= self.has_come_round(side) && self.has_come_round(side.other());
        }
        !self.needs_review && self.turn < self.next_review
    }

    #[inline(always)]
    fn has_come_round(&self, side: Side) -> bool {
        self[self.active[side]].has_come_round(self.calm_turns[side])
    }

    /// Brings in fresh members, and ends the battle if it is decided. It may follow a turn.
    #[inline(never)]
    pub(super) fn review(&mut self, is_after_a_turn: bool) -> Result<()> {
        if self.turn >= self.next_review {
            self.account_for_work()?;
        }
        if !self.is_fighting() {
            return Ok(());
        }
        self.replace_the_fallen()?;
        let mut outcome = self.natural_outcome();
        if self.hooks.has(Hook::Judge) && (is_after_a_turn || outcome.is_some()) {
            let named = self.ask_the_rules(outcome)?;
            self.replace_the_fallen()?;
            outcome = named.map(Outcome::Win).or_else(|| self.natural_outcome());
        }
        (self.outcome, self.needs_review) = (outcome, self.hooks.has(Hook::Judge));
        match outcome {
            Some(Outcome::Win(side)) => self.record(|battle| Event::Win { winner: battle.status(side) }),
            Some(Outcome::Draw(reason)) => self.record(|_| Event::Draw { reason }),
            None => {}
        }
        Ok(())
    }

    fn natural_outcome(&self) -> Option<Outcome> {
        match self.active.map(|monster| self[monster].is_alive()) {
            [true, false] => Some(Outcome::Win(Side::One)),
            [false, true] => Some(Outcome::Win(Side::Two)),
            [false, false] => Some(Outcome::Draw(DrawReason::DoubleKnockout)),
            [true, true] if self.is_stalemate() => Some(Outcome::Draw(DrawReason::Stalemate)),
            [true, true] => (self.turn >= self.turn_limit).then_some(Outcome::Draw(DrawReason::TurnLimit)),
        }
    }

    /// Both sides have been through all their moves with nothing changed, rolled or timed, so they
    /// would again. Where someone chooses, there must also be nothing left to choose.
    fn is_stalemate(&self) -> bool {
        let has_a_choice = |side: Side| {
            let is_chooser =
                self.is_steered || (self[self.active[side]].strategy.is_some() && self.real.is_none());
            let living = self.members(side).filter(|&member| self[member].is_alive());
            is_chooser
                && living.flat_map(|member| self.skills_of(member)).any(|skill| self[skill].usage_left > 0)
        };
        !self.is_stirred
            && Side::BOTH.into_iter().all(|side| self.has_come_round(side))
            && !Side::BOTH.into_iter().any(has_a_choice)
    }

    /// The winner that a rule names, given the outcome that there would be without it.
    fn ask_the_rules(&mut self, outcome: Option<Outcome>) -> Result<Option<Side>> {
        let word = if let Some(Outcome::Draw(reason)) = outcome {
            Some(self.host.symbol(reason.into()))
        } else {
            None
        };
        let mut trigger = Trigger { word, ..Trigger::default() };
        self.fire(Hook::Judge, self.active[Side::One], &mut trigger)?;
        match trigger.returned {
            Value::Nil => Ok(None),
            Value::Entity(Entity::Side(side)) => Ok(Some(side)),
            Value::Entity(Entity::Monster(monster)) => Ok(Some(self[monster].side)),
            _ => Err(self
                .name_suspects(Hook::Judge, Diagnostic::new("`judge` must return the winner, or nothing"))),
        }
    }
}
