//! The order of a turn.

use super::{Cause, HookEvent};
use crate::battle::position::{Credit, Plan};
use crate::battle::scripts::Pause;
use crate::battle::{Aim, Battle, Entity, Event, Hook, Hooks, MonsterId, Outcome, SkillId};
use crate::diagnostic::{Diagnostic, Result};

/// Where plain turns have left off.
enum Halt {
    /// The next turn is not a plain one.
    Before,
    /// In this skill, which has this target.
    Within(SkillId, MonsterId, Pause),
    /// This monster's turn needs a review.
    After(MonsterId),
}

impl Battle {
    /// Plays the turns that are left.
    pub fn finish(&mut self) -> Result<Outcome> {
        self.runner.is_steered = false;
        self.as_job(|battle| {
            battle.review_from_outside()?;
            battle.play_to_the_end()
        })
    }

    #[inline(always)]
    pub(super) fn play_to_the_end(&mut self) -> Result<Outcome> {
        self.play_until(u32::MAX)?;
        self.outcome().ok_or_else(|| Diagnostic::new("the battle did not end"))
    }

    /// Plays on with the monsters' own choices, up to `last_turn` or the end of its round.
    #[inline(never)]
    pub(super) fn play_until(&mut self, last_turn: u32) -> Result<()> {
        let goes_on = |battle: &Self| battle.outcome().is_none() && battle.turn() < last_turn;
        while self.position.chooser.is_some() || (self.setup.is_in_rounds && goes_on(self)) {
            self.reach_decision()?;
            self.decide(None)?;
        }
        while goes_on(self) {
            match self.is_plain().then(|| self.play_plain_turns(last_turn)) {
                Some(Halt::Before) | None => {
                    let me = self.position.earliest();
                    if self.begin_turn::<false>(me)? {
                        let plan = self.own_plan(me)?;
                        self.act::<false>(me, plan)?;
                    }
                    self.wind_down(me)?;
                    self.close_turn(me)?;
                }
                Some(Halt::Within(skill, target, pause)) => self.finish_plain_turn(skill, target, pause)?,
                Some(Halt::After(me)) => self.close_turn(me)?,
            }
        }
        Ok(())
    }

    /// Whether there is nothing to hear, time, choose or record, so that a turn can leave out those steps.
    #[inline(always)]
    fn is_plain(&self) -> bool {
        let position = &self.position;
        position.hooks == Hooks::NONE
            && !self.is_supervised()
            && self.has_dice()
            && position.calm.is_none()
            && position.lineup.iter().all(|&id| !self[id].has_strategy && !self[id].has_timed_effects)
    }

    /// Plays turns for as long as they are plain.
    #[inline(never)]
    fn play_plain_turns(&mut self, last_turn: u32) -> Halt {
        self.position.is_calm_broken = false;
        let budget = &mut self.runner.budget;
        budget.next_review = budget.next_review.min(last_turn);
        self.position.free_ended_effects();
        if let [one, two] = self.position.lineup[..] {
            loop {
                // A copy of the turn for each: the processor guesses a branch, but waits for a value.
                let halt = if self[two].is_before(&self[one]) {
                    self.play_plain_turn(two, one)
                } else {
                    self.play_plain_turn(one, two)
                };
                if let Some(halt) = halt {
                    return halt;
                }
            }
        }
        loop {
            let me = self.position.earliest();
            if let Some(halt) = self.play_plain_turn(me, self.position.foe_of(me)) {
                return halt;
            }
        }
    }

    #[inline(always)]
    fn play_plain_turn(&mut self, me: MonsterId, foe: MonsterId) -> Option<Halt> {
        let skill = &self[self[me].next_skill];
        if !skill.is_plain || (skill.usage_left == 0 && self.can_all_idle()) {
            return Some(Halt::Before);
        }
        let plan = Plan::Use(self[me].next_skill, Some(foe));
        match self.begin_turn::<true>(me).and_then(
            #[inline(always)]
            |_| self.act::<true>(me, plan),
        ) {
            Ok(None) if self.turn() < self.runner.budget.next_review => None,
            Ok(halt) => halt.or(Some(Halt::After(me))),
            // A plain turn halts before it would fail.
            Err(_) => Some(Halt::After(me)),
        }
    }

    #[inline(never)]
    fn finish_plain_turn(&mut self, skill: SkillId, target: MonsterId, pause: Pause) -> Result<()> {
        let me = self[skill].owner;
        self.resume_skill(pause, skill, me, target)?;
        self.after_skill::<false>(me, skill, target, true)?;
        self.finish_turn(me, None)
    }

    /// All of a turn that comes before the choice. Says whether `me` gets to act.
    #[inline(always)]
    pub(super) fn begin_turn<const PLAIN: bool>(&mut self, me: MonsterId) -> Result<bool> {
        if !PLAIN {
            self.watch_for_calm(me);
        }
        self.position.turn += 1;
        self.position.now = self[me].next_turn_time;
        let may_act = PLAIN || !self[me].hooks.has(Hook::BeforeTurn) || self.before_turn(me)?;
        self[me].next_turn_time += if PLAIN { self[me].speed_score } else { self.time_of_turn(me)? };
        Ok(may_act)
    }

    #[inline(never)]
    fn before_turn(&mut self, me: MonsterId) -> Result<bool> {
        let mut event = HookEvent::default();
        self.fire(Hook::BeforeTurn, me, &mut event)?;
        Ok(!event.is_cancelled && self.can_act(me))
    }

    /// Whether no hook has just felled it, or sent it to the bench.
    fn can_act(&self, me: MonsterId) -> bool {
        self[me].is_active() || !self.is_fighting()
    }

    /// All of a turn that comes after the choice, or after the loss of it. The turns that
    /// `play_until` does not play itself share this one copy of the code.
    #[inline(never)]
    pub(super) fn finish_turn(&mut self, me: MonsterId, plan: Option<Plan>) -> Result<()> {
        self.act_and_wind_down(me, plan)?;
        self.close_turn(me)
    }

    #[inline(never)]
    pub(super) fn act_and_wind_down(&mut self, me: MonsterId, plan: Option<Plan>) -> Result<()> {
        plan.map_or(Ok(()), |plan| self.act::<false>(me, plan).map(drop))?;
        self.wind_down(me)
    }

    #[inline(always)]
    fn act<const PLAIN: bool>(&mut self, me: MonsterId, plan: Plan) -> Result<Option<Halt>> {
        let (mut skill, mut wanted) = match plan {
            Plan::Use(skill, wanted) => (skill, wanted),
            Plan::Switch(member) => return self.switch_by_choice(me, member).map(|()| None),
        };
        self[me].continue_after(skill);
        if !PLAIN && self.position.hooks.has_any(&[Hook::BeforeSkill, Hook::BeforeTargeting]) {
            let Some(allowed) = self.before_skill(skill, wanted)? else {
                self.runner.tallies.count_turn(skill, false);
                return Ok(None);
            };
            self[me].continue_after(allowed.0);
            (skill, wanted) = (allowed.0, self.before_targeting(allowed.0, allowed.1)?);
        }
        let Some(target) = (if PLAIN { wanted } else { self.target(me, self[skill].aim, wanted) }) else {
            self.runner.tallies.count_turn(skill, false);
            let name = |battle: &Self| battle.position.name(Entity::Skill(skill));
            self.record(|battle| Event::NoTarget { user: battle.monster_status(me), skill: name(battle) });
            return Ok(None);
        };
        if !PLAIN && self.has_log() {
            self.record_use(skill, target)?;
        }
        let has_a_use = self[skill].usage_left > 0;
        match self.use_skill::<PLAIN>(skill, me, target)? {
            Some(pause) => Ok(Some(Halt::Within(skill, target, pause))),
            None => self.after_skill::<PLAIN>(me, skill, target, has_a_use).map(|()| None),
        }
    }

    #[inline(always)]
    fn after_skill<const PLAIN: bool>(
        &mut self,
        me: MonsterId,
        skill: SkillId,
        target: MonsterId,
        has_acted: bool,
    ) -> Result<()> {
        self.runner.scope.credit = Credit::NONE;
        self.runner.tallies.count_turn(skill, has_acted);
        if !has_acted {
            return Ok(());
        }
        self[me].last_skill = Some(skill);
        if !PLAIN && self[me].hooks.has(Hook::AfterSkill) {
            self.fire(Hook::AfterSkill, me, &mut skill_event(me, skill, Some(target)))?;
        }
        Ok(())
    }

    /// The skill and the target that the user's hooks let it have, unless they stop it.
    #[inline(never)]
    pub(super) fn before_skill(
        &mut self,
        skill: SkillId,
        wanted: Option<MonsterId>,
    ) -> Result<Option<(SkillId, Option<MonsterId>)>> {
        let (me, aim) = (self[skill].owner, self[skill].aim);
        let target = self.target(me, aim, wanted);
        let mut event = skill_event(me, skill, target);
        self.fire(Hook::BeforeSkill, me, &mut event)?;
        let allowed = event.cause.skill.filter(|_| !event.is_cancelled && self.can_act(me));
        Ok(allowed.map(|skill| match event.target {
            redirected if redirected != target => (skill, redirected),
            _ => (skill, wanted.filter(|_| self[skill].aim == aim)),
        }))
    }

    /// Lets the side that a skill is aimed at offer another target.
    #[inline(never)]
    fn before_targeting(&mut self, skill: SkillId, wanted: Option<MonsterId>) -> Result<Option<MonsterId>> {
        let me = self[skill].owner;
        let is_heard = self.position.hooks.has(Hook::BeforeTargeting) && self[skill].aim == Aim::Foe;
        let target = self
            .target(me, Aim::Foe, wanted)
            .filter(|&target| is_heard && self[target].side != self[me].side);
        let Some(target) = target else { return Ok(wanted) };
        let mut event = skill_event(me, skill, Some(target));
        self.fire_once_each(Hook::BeforeTargeting, Some(target), &mut event)?;
        Ok(event.target)
    }

    #[inline(never)]
    fn record_use(&mut self, skill: SkillId, target: MonsterId) -> Result<()> {
        let (me, status) = (self[skill].owner, self.labelled_status(skill)?);
        let others = self.reach(me, self[skill].aim, target).into_iter().skip(1);
        let other_targets = others.map(|other| self.monster_status(other)).collect();
        let (user, target) = (self.monster_status(me), self.monster_status(target));
        self.record(|_| Event::Use { user, skill: status, target, other_targets });
        Ok(())
    }

    #[inline(always)]
    fn wind_down(&mut self, me: MonsterId) -> Result<()> {
        if self[me].hooks.has(Hook::AfterTurn) && self[me].is_alive() {
            self.fire(Hook::AfterTurn, me, &mut HookEvent::default())?;
        }
        if self[me].has_timed_effects {
            self.count_down(me)?;
        }
        self.position.free_ended_effects();
        Ok(())
    }

    #[inline(always)]
    fn close_turn(&mut self, me: MonsterId) -> Result<()> {
        let is_calm_broken = std::mem::take(&mut self.position.is_calm_broken);
        if self.turn() < self.runner.budget.next_review {
            return Ok(());
        }
        self.count_calm_turn(me, is_calm_broken);
        self.review(true)
    }
}

pub(super) fn skill_event(me: MonsterId, skill: SkillId, target: Option<MonsterId>) -> HookEvent {
    HookEvent {
        cause: Cause { source: Some(me), skill: Some(skill), effect: None },
        target,
        ..HookEvent::default()
    }
}
