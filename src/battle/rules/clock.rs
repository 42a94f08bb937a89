//! Battles on the clock: the monster whose time is earliest takes a turn. Most turns are *plain*: nothing
//! is there to hear, choose or record before the move, so they skip those steps.

use super::HookEvent;
use crate::battle::likelihood::{rarely, surely};
use crate::battle::scripts::MoveWork;
use crate::battle::{Battle, MonsterId, Position};
use crate::diagnostic::Result;

impl Battle {
    /// Plays turns until one needs a review, and says whose that is.
    #[inline(never)]
    pub(super) fn play_up_to_review(&mut self) -> Result<MonsterId> {
        // No move is ever ready for the greatest depth, which stands for turns that cannot be plain.
        let depth =
            if self.has_log() { u16::MAX } else { self.runner.scope.depth.try_into().unwrap_or(u16::MAX) };
        let no_event = &mut HookEvent::default();
        if let [_, _] = self.position.monsters[..] {
            // A copy of the turn for each: the processor guesses a branch, but waits for a value.
            let (one, two) = (MonsterId(0), MonsterId(1));
            loop {
                if self[two].is_before(&self[one]) {
                    if self.play_turn((two, one), depth, no_event)? {
                        return Ok(two);
                    }
                } else if self.play_turn((one, two), depth, no_event)? {
                    return Ok(one);
                }
            }
        }
        loop {
            let me = self.position.earliest();
            if self.play_turn((me, self.position.foe_of(me)), depth, no_event)? {
                return Ok(me);
            }
        }
    }

    /// Plays a turn of `me`, or just gets ready to. Says whether a review is due.
    #[inline(always)]
    fn play_turn(
        &mut self,
        (me, foe): (MonsterId, MonsterId),
        depth: u16,
        no_event: &mut HookEvent,
    ) -> Result<bool> {
        let skill = self[me].next_skill;
        let hooks = match self.begin_plain_turn(me, foe, depth) {
            Some(Some(work)) => {
                surely!(self.run_move(work, (skill, me, foe), no_event));
                surely!(self.after_skill(me, skill, foe))
            }
            Some(None) => self[me].hooks,
            None => {
                std::hint::cold_path();
                if depth < u16::MAX && self.position.is_plain(me) && self.make_ready(me, foe, depth) {
                    return Ok(false);
                }
                self.begin_and_act(me)?;
                self[me].hooks
            }
        };
        surely!(self.wind_down(me, hooks));
        if rarely!(self.turn() >= self.runner.budget.next_review) {
            return Ok(true);
        }
        self.position.is_calm_broken = false;
        Ok(false)
    }

    /// Takes a plain turn up to its move, by just those steps that it needs. Returns the move's work,
    /// unless it is spent.
    #[inline(always)]
    fn begin_plain_turn(&mut self, me: MonsterId, foe: MonsterId, depth: u16) -> Option<Option<MoveWork>> {
        let ready = self.code.ready_move(&self[me], foe, depth)?;
        let id = self[me].next_skill;
        if rarely!(self[id].usage_left == 0) && self.can_all_idle() {
            return None;
        }
        let Position { monsters, skills, turn, now, .. } = &mut self.position;
        let (monster, skill) = (&mut monsters[me.0 as usize], &mut skills[id.0 as usize]);
        let (has_a_use, time) = (skill.spend_use(), monster.next_turn_time);
        (monster.next_turn_time, monster.next_skill) = (time + ready.speed_score, ready.next);
        (*turn, *now) = (*turn + 1, time);
        if rarely!(!has_a_use) {
            self.runner.tallies.count_turn(id, false);
            return Some(None);
        }
        self.runner.scope.credit = skill.credit;
        self.runner.tallies.count_turn(id, true);
        Some(Some(ready.work.clone()))
    }
}
