//! Battles in rounds: all who are in choose, and then all act.

use super::{Cause, HookEvent};
use crate::battle::position::Plan;
use crate::battle::setup::Mode;
use crate::battle::{Battle, Event, Hook, MonsterId};
use crate::diagnostic::Result;
use crate::random::Roll;

impl Battle {
    pub(super) fn begin_round(&mut self) {
        self.position.round += 1;
        // The clocks order nothing here, so they need not tell one position from another.
        self.position.monsters.iter_mut().for_each(|monster| monster.next_turn_time = 0.0);
        self.position.chooser = self.next_to_plan();
    }

    pub(super) fn next_to_plan(&self) -> Option<MonsterId> {
        let has_plan = |id| self.position.plans.iter().any(|&(monster, _)| monster == id);
        self.position.lineup.iter().copied().find(|&id| self[id].is_alive() && !has_plan(id))
    }

    /// Keeps a choice, and plays the round if it is the last.
    pub(super) fn add_plan(&mut self, me: MonsterId, plan: Plan) -> Result<()> {
        self.position.plans.push((me, plan));
        self.position.chooser = self.next_to_plan();
        if self.position.chooser.is_some() {
            return Ok(());
        }
        self.record_round();
        self.order_plans()?;
        while let Some((me, plan)) = self.position.plans.pop() {
            if self.outcome().is_none() && self[me].is_active() {
                let may_act = self.begin_turn(me)?;
                self.finish_turn(me, may_act.then_some(plan))?;
            }
        }
        self.end_round()
    }

    fn record_round(&mut self) {
        self.record(|battle| Event::Round { round: battle.position.round });
        // It heads the turn that is about to be played.
        if let Some(moment) = self.runner.log.as_mut().and_then(|log| log.last_mut()) {
            moment.turn += 1;
        }
    }

    /// Switches go first, then moves by priority, then by the smaller speed score. Dice break ties.
    /// The first to act ends up last in the list.
    fn order_plans(&mut self) -> Result<()> {
        let mut ranks = std::mem::take(&mut self.runner.scope.ranks);
        ranks.clear();
        for index in 0..self.position.plans.len() {
            let (me, plan) = self.position.plans[index];
            let (skill, priority) = match plan {
                Plan::Use(skill, _) => (Some(skill), self.position.skill_spec(skill).priority.into()),
                Plan::Switch(_) => (None, f64::INFINITY),
            };
            let cause = Cause { source: Some(me), skill, effect: None };
            let mut event =
                HookEvent { amount: self.speed_score(me)?, priority, cause, ..HookEvent::default() };
            self.fire(Hook::OrderAction, me, &mut event)?;
            ranks.push(([event.priority, -event.amount], me, plan));
        }
        ranks.sort_by(|a, b| a.0.partial_cmp(&b.0).unwrap_or(std::cmp::Ordering::Equal));
        // The order of turns that change nothing does not matter, so these rolls break no calm.
        let is_calm_broken = self.position.is_calm_broken;
        for tied in ranks.chunk_by_mut(|a, b| a.0 == b.0) {
            for last in 1..tied.len() {
                tied.swap(last, self.roll(Roll::Between(0, last as i32), Mode::Acting)? as usize);
            }
        }
        self.position.is_calm_broken = is_calm_broken;
        self.position.plans.clear();
        self.position.plans.extend(ranks.iter().map(|&(_, me, plan)| (me, plan)));
        self.runner.scope.ranks = ranks;
        Ok(())
    }

    fn end_round(&mut self) -> Result<()> {
        if self.outcome().is_none() && self.position.hooks.has(Hook::AfterRound) {
            self.fire_once_each(Hook::AfterRound, None, &mut HookEvent::default())?;
            self.position.free_ended_effects();
        }
        if self.turn() < self.runner.budget.next_review { Ok(()) } else { self.review_round() }
    }
}
