//! A monster's stats, as the effects make them.

use super::HookEvent;
use crate::battle::{Battle, Entity, Hook, MonsterId, SkillId, Symbol};
use crate::diagnostic::{Diagnostic, Result};

impl Battle {
    /// A stat of `me`, or of its `skill`, as the effects make it.
    #[inline(always)]
    pub(in crate::battle) fn stat(
        &mut self,
        me: MonsterId,
        name: Symbol,
        base: f64,
        skill: Option<SkillId>,
    ) -> Result<f64> {
        if self[me].hooks.has(Hook::Stat) { self.modified_stat(me, name, base, skill) } else { Ok(base) }
    }

    #[inline(always)]
    fn modified_stat(
        &mut self,
        me: MonsterId,
        name: Symbol,
        base: f64,
        skill: Option<SkillId>,
    ) -> Result<f64> {
        match self.recall_stat(me, (name, base), skill) {
            Some(value) => Ok(value),
            None => self.ask_stat_hooks(me, (name, base), skill),
        }
    }

    #[inline(never)]
    fn ask_stat_hooks(
        &mut self,
        me: MonsterId,
        (name, base): (Symbol, f64),
        skill: Option<SkillId>,
    ) -> Result<f64> {
        let value = self.memorise_stat(me, (name, base), skill, |battle| {
            let mut event = HookEvent { amount: base, stat: Some(name), ..HookEvent::default() };
            event.cause.skill = skill;
            battle.fire_in_line(Hook::Stat, me, &mut event, None).map(|()| event.amount)
        })?;
        Ok(if self.has_caps() { self.capped_stat(base, value) } else { value })
    }

    #[inline(always)]
    pub(in crate::battle) fn speed_score(&mut self, me: MonsterId) -> Result<f64> {
        if self[me].hooks.has(Hook::Stat) { self.modified_speed_score(me) } else { Ok(self[me].speed_score) }
    }

    /// The time that a turn of `me` takes.
    #[inline(always)]
    pub(super) fn time_of_turn(&mut self, me: MonsterId) -> Result<f64> {
        if !self[me].hooks.has(Hook::Stat) {
            return Ok(self[me].speed_score);
        }
        let score = self.modified_speed_score(me)?;
        Ok(if self.has_caps() { self.capped_wait(me, score) } else { score })
    }

    #[inline(always)]
    fn modified_speed_score(&mut self, me: MonsterId) -> Result<f64> {
        let score = self.modified_stat(me, Symbol::SPEED_SCORE, self[me].speed_score, None)?;
        if score > 0.0 {
            return Ok(score);
        }
        Err(self.standstill(me, score))
    }

    #[cold]
    fn standstill(&self, me: MonsterId, score: f64) -> Diagnostic {
        let name = self.position.name(Entity::Monster(me));
        let fault = Diagnostic::new(format!(
            "a `stat` hook made the speed score of {name} {score}; it must stay above 0"
        ));
        self.name_suspects(Hook::Stat, fault)
    }
}
