//! Looking ahead: a copy stands in for the battle while a script looks at what came of it.

use super::{Battle, Hook, Mode, MonsterId, SkillId, Value};
use crate::diagnostic::{Diagnostic, Result};
use crate::random::{Dice, derive_seed};

impl Battle {
    /// The strategies' dice, which have no bearing on the battle's.
    pub(super) fn strategy_dice(&mut self) -> &mut Dice {
        let seed = self.seed;
        self.strategy_dice.get_or_insert_with(|| Dice::new(derive_seed(seed, u64::MAX)))
    }

    /// Plays the rest of `me`'s turn with `choice` on a copy, and on with `cycle` to `turns` turns.
    pub(super) fn begin_try(&mut self, me: MonsterId, choice: Value, turns: u32) -> Result<()> {
        if self.mode != Mode::Choosing || self.real.is_some() {
            return Err(Diagnostic::new("only a strategy's `choose` can try a move, and one at a time"));
        }
        let action = self.action_of(me, choice)?;
        let dice = Dice::new(self.strategy_dice().next_seed());
        self.step_aside(dice);
        let last_turn = self.turn.saturating_add(turns.saturating_sub(1));
        self.in_mode(Mode::Acting, |copy| {
            copy.finish_turn(copy[me].side, me, Some(action))?;
            copy.play_until(last_turn)?;
            copy.account_for_work()
        })
    }

    /// Puts the real battle aside, and leaves a copy with other dice and no log in its place.
    fn step_aside(&mut self, dice: Dice) {
        let (log, outer) = (self.log.take(), self.real.take());
        let mut real = Box::new(self.clone());
        (real.log, real.real) = (log, outer);
        self.work_left -= (self.monsters.len() + self.effects.len() / 8) as i32;
        (self.real, self.dice) = (Some(real), dice);
    }

    /// Brings the real battle back. All that it keeps of the copy is what the running script knows.
    pub(super) fn end_try(&mut self) {
        let Some(real) = self.real.take() else { return };
        let copy = std::mem::replace(self, *real);
        (self.roles, self.work_left, self.strategy_dice) = (copy.roles, copy.work_left, copy.strategy_dice);
        if copy.dice.was_rolled {
            self.strategy_dice().was_rolled = true;
        }
    }

    /// Whether a skill has uses left, and no hook is sure to cancel it.
    pub(super) fn can_use(&mut self, skill: SkillId) -> Result<bool> {
        if self[skill].usage_left == 0 || !self[skill.monster()].hooks.has(Hook::BeforeSkill) {
            return Ok(self[skill].usage_left > 0);
        }
        self.step_aside(Dice::new(0));
        let allowed = self.in_mode(Mode::Acting, |copy| copy.before_skill(skill));
        let is_up_to_chance = std::mem::take(&mut self.dice.was_rolled);
        self.end_try();
        Ok(allowed?.is_some() || is_up_to_chance)
    }
}
