//! Battles on the clock: the monster whose time is earliest takes a turn. Most turns are *plain*: nothing
//! is there to hear, choose or record before the move, so they skip those steps.

use super::HookEvent;
use super::skill::Plain;
use crate::battle::likelihood::{rarely, surely};
use crate::battle::scripts::{MoveKey, Tables};
use crate::battle::{Battle, MonsterId};
use crate::diagnostic::Result;

impl Battle {
    /// Plays turns until one needs a review, and says whose that is.
    #[inline(always)]
    pub(super) fn play_up_to_review(&mut self) -> Result<MonsterId> {
        // No move is ever ready for the greatest depth, which stands for turns that cannot be plain.
        let depth =
            if self.has_log() { u16::MAX } else { self.runner.scope.depth.try_into().unwrap_or(u16::MAX) };
        self.with_tables(|battle, tables| battle.play_turns(tables, depth))
    }

    #[inline(never)]
    fn play_turns(&mut self, tables: &Tables, depth: u16) -> Result<MonsterId> {
        let no_event = &mut HookEvent::default();
        if let [_, _] = self.position.monsters[..] {
            // A copy of the turn for each: the processor guesses a branch, but waits for a value.
            let (one, two) = (MonsterId(0), MonsterId(1));
            loop {
                if self[two].is_before(&self[one]) {
                    if self.play_turn((two, one), (tables, depth), no_event)? {
                        return Ok(two);
                    }
                } else if self.play_turn((one, two), (tables, depth), no_event)? {
                    return Ok(one);
                }
            }
        }
        loop {
            let me = self.position.earliest();
            if self.play_turn((me, self.position.foe_of(me)), (tables, depth), no_event)? {
                return Ok(me);
            }
        }
    }

    /// Plays a turn of `me`, or just gets ready to. Says whether a review is due.
    #[inline(always)]
    fn play_turn(
        &mut self,
        (me, foe): (MonsterId, MonsterId),
        (tables, depth): (&Tables, u16),
        no_event: &mut HookEvent,
    ) -> Result<bool> {
        let skill = self[me].next_skill;
        match tables.ready_move(MoveKey::new(skill, foe, depth, self[me].plain_basis)) {
            Some(ready) if !(rarely!(self[skill].usage_left <= 0) && self.can_all_idle()) => {
                surely!(
                    self.take_turn(me, Some(Plain { skill, foe, ready, at_hand: tables.at_hand, no_event }))
                )
            }
            _ => {
                std::hint::cold_path();
                if depth < u16::MAX && self.position.is_plain(me) && self.make_ready(tables, (me, foe), depth)
                {
                    return Ok(false);
                }
                self.take_any_turn(me)?
            }
        }
        if rarely!(self.turn() >= self.runner.budget.next_review) {
            return Ok(true);
        }
        self.position.is_calm_broken = false;
        Ok(false)
    }
}
