//! Looking ahead: a copy stands in for the battle while a script looks at what came of it.

use std::mem::{replace, take};
use std::rc::Rc;

use crate::battle::runner::{Aside, Chance, Details};
use crate::battle::scripts::Call;
use crate::battle::{Battle, Hook, Position, SkillId, StrategySpec, Word};
use crate::diagnostic::{Diagnostic, Result};

impl Battle {
    /// Plays a choice of the monster that is choosing on a copy, and on to `turns` turns, in which all
    /// choose by `strategy` or else cycle. In a round, that is how the others choose too.
    pub(in crate::battle) fn begin_try(
        &mut self,
        call: &Call,
        chosen: [Word; 2],
        turns: u32,
        strategy: Option<&Rc<StrategySpec>>,
    ) -> Result<()> {
        let is_trying = self.runner.asides.last().is_some_and(|aside| aside.depth == self.runner.scope.depth);
        if call.hook != Some(Hook::Choose) || is_trying {
            return Err(Diagnostic::new("only a strategy's `choose` can try a move, and one at a time"));
        }
        let (plan, seed) = (self.plan_of(call.me, chosen)?, self.runner.chance.strategy_dice().next_seed());
        self.step_aside(seed);
        self.runner.scope.seen = Details::ALL;
        if let Some(aside) = self.runner.asides.last_mut() {
            aside.chance.hand_over_enumeration(&mut self.runner.chance);
        }
        let strategy = strategy.filter(|strategy| strategy.chooses());
        for id in self.position.monster_ids() {
            self.position.set_strategy(id, strategy.cloned());
        }
        // On the clock its turn has begun. A round is played whole, so that the move is in it.
        let last_turn = self.turn().saturating_add(turns - u32::from(!self.setup.is_in_rounds));
        self.position.plans.clear();
        self.position.chooser = Some(call.me);
        self.decide(Some(plan))?;
        self.play_until(last_turn)?;
        self.charge()
    }

    /// Brings the real battle back. If the copy rolled dice, the seed has had a part in the choice.
    pub(in crate::battle) fn end_try(&mut self) {
        if let Some(aside) = self.runner.asides.last_mut() {
            self.runner.chance.hand_over_enumeration(&mut aside.chance);
        }
        if self.step_back() {
            self.runner.chance.strategy_dice().was_rolled = true;
        }
    }

    pub(in crate::battle) fn spare_copy(&mut self) -> Position {
        let Some(mut spare) = self.runner.spares.pop() else { return self.position.clone() };
        spare.clone_from(&self.position);
        spare
    }

    /// Puts the battle aside, and leaves a copy in its place that has other dice and keeps no record.
    pub(in crate::battle) fn step_aside(&mut self, seed: u64) {
        let (position, runner) = (self.spare_copy(), &mut self.runner);
        runner.budget.work_left -= (position.monsters.len() + position.effects.len() / 8) as i32;
        let aside = Aside {
            position,
            chance: replace(&mut runner.chance, Chance::new(seed)),
            log: runner.log.take(),
            tallies: take(&mut runner.tallies),
            // The copy pays only for its own turns.
            turns_charged: replace(&mut runner.budget.turns_charged, self.position.turn),
            next_review: runner.budget.next_review,
            depth: runner.scope.depth,
            credit: runner.scope.credit,
        };
        runner.asides.push(aside);
    }

    /// Drops the copy. Says whether it rolled dice.
    pub(in crate::battle) fn step_back(&mut self) -> bool {
        let has_rolled = self.rolled_dice();
        let Some(aside) = self.runner.asides.pop() else { return false };
        let runner = &mut self.runner;
        if runner.scope.leeway.is_kept {
            aside
                .position
                .leads
                .iter()
                .for_each(|&lead| runner.scope.leeway.note_room(&self.position[lead], 0));
        }
        runner.spares.push(replace(&mut self.position, aside.position));
        (runner.chance, runner.log, runner.tallies) = (aside.chance, aside.log, aside.tallies);
        (runner.budget.turns_charged, runner.scope.credit) = (aside.turns_charged, aside.credit);
        self.runner.budget.next_review = aside.next_review;
        has_rolled
    }

    /// Whether a skill has uses left and a target, and no hook is sure to cancel it.
    #[inline]
    pub(in crate::battle) fn can_use(&mut self, skill: SkillId) -> Result<bool> {
        let me = self[skill].owner;
        let is_ready = self[skill].usage_left > 0 && self.target(me, self[skill].aim, None).is_some();
        if !is_ready || !self[me].hooks.has(Hook::BeforeSkill) {
            return Ok(is_ready);
        }
        self.step_aside(0);
        let allowed = self.before_skill(skill, None);
        let is_up_to_chance = self.step_back();
        Ok(allowed?.is_some() || is_up_to_chance)
    }
}
