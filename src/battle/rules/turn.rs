//! The order of a turn.

use super::skill::Plain;
use super::{Cause, HookEvent};
use crate::battle::likelihood::{rarely, surely};
use crate::battle::position::{Monster, Plan, Skill};
use crate::battle::{Aim, Battle, Entity, Event, Form, Hook, Hooks, MonsterId, Outcome, SkillId};
use crate::diagnostic::{Diagnostic, Result};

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
            let budget = &mut self.runner.budget;
            budget.next_review = budget.next_review.min(last_turn);
            let me = self.play_up_to_review()?;
            self.close_turn(me)?;
        }
        Ok(())
    }

    /// A whole turn, with the monster's own choice. For a `plain` one, the compiler leaves out the steps
    /// that it does not need.
    #[inline(always)]
    pub(super) fn take_turn(&mut self, me: MonsterId, plain: Option<Plain>) -> Result<()> {
        let may_act = surely!(self.begin_turn_with(me, plain.as_ref().map(|plain| plain.ready.speed_score)));
        let plan = match &plain {
            Some(plain) => Some(Plan::Use(plain.skill, None)),
            None => may_act.then(|| self.own_plan(me)).transpose()?,
        };
        self.end_turn(me, plan, plain)
    }

    #[inline(never)]
    pub(super) fn take_any_turn(&mut self, me: MonsterId) -> Result<()> {
        self.take_turn(me, None)
    }

    /// All of a turn that comes before the choice. Says whether `me` gets to act.
    #[inline(always)]
    pub(super) fn begin_turn(&mut self, me: MonsterId) -> Result<bool> {
        self.begin_turn_with(me, None)
    }

    #[inline(always)]
    fn begin_turn_with(&mut self, me: MonsterId, plain_time: Option<f64>) -> Result<bool> {
        if plain_time.is_none() {
            self.watch_for_calm(me);
        }
        let Monster { next_turn_time, hooks, .. } = self[me];
        (self.position.turn, self.position.now) = (self.position.turn + 1, next_turn_time);
        let may_act = plain_time.is_some() || !hooks.has(Hook::BeforeTurn) || self.before_turn(me)?;
        self[me].next_turn_time += match plain_time {
            Some(time) => time,
            None => self.time_of_turn(me)?,
        };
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
        self.end_turn(me, plan, None)
    }

    #[inline(always)]
    fn end_turn(&mut self, me: MonsterId, plan: Option<Plan>, mut plain: Option<Plain>) -> Result<()> {
        let hooks = match plan {
            Some(plan) => surely!(self.act(me, plan, plain.as_mut())),
            None => self[me].hooks,
        };
        if rarely!(hooks.meets(Hooks::of(&[Hook::AfterTurn]) | Hooks::COUNTDOWN)) {
            surely!(self.wind_effects_down(me, plain));
        }
        self.position.free_ended_effects();
        Ok(())
    }

    /// Gives the hooks that `me` has afterwards, to save looking them up again.
    #[inline(always)]
    fn act(&mut self, me: MonsterId, plan: Plan, plain: Option<&mut Plain>) -> Result<Hooks> {
        let (mut skill, mut wanted) = match plan {
            Plan::Use(skill, wanted) => (skill, wanted),
            Plan::Switch(member) => return self.switch_by_choice(me, member).map(|()| self[me].hooks),
        };
        self[me].continue_after(skill);
        if plain.is_none() && self.position.hooks.has_any(&[Hook::BeforeSkill, Hook::BeforeTargeting]) {
            let Some(allowed) = self.before_skill(skill, wanted)? else {
                self.runner.tallies.count_turn(skill, false);
                return Ok(self[me].hooks);
            };
            self[me].continue_after(allowed.0);
            (skill, wanted) = (allowed.0, self.before_targeting(allowed.0, allowed.1)?);
        }
        let target = match &plain {
            Some(plain) => Some(plain.foe),
            None => self.target(me, self[skill].aim, wanted),
        };
        let Some(target) = target else {
            self.runner.tallies.count_turn(skill, false);
            let name = |battle: &Self| battle.position.name(Entity::Skill(skill));
            self.record(|battle| Event::NoTarget { user: battle.monster_status(me), skill: name(battle) });
            return Ok(self[me].hooks);
        };
        if plain.is_none() && self.has_log() {
            self.record_use(skill, target)?;
        }
        let Skill { usage_left, credit, .. } = self[skill];
        self.runner.scope.credit = credit;
        if rarely!(usage_left <= 0) {
            // Only a class with its own `use_skill` can make something of a spent skill.
            if plain.is_none() {
                self.call_use_skill(Form::Own, skill, me, target)?;
            }
            self.runner.tallies.count_turn(skill, false);
            return Ok(self[me].hooks);
        }
        surely!(self.use_skill((skill, me, target), plain));
        self.runner.tallies.count_turn(skill, true);
        let monster = &mut self[me];
        monster.last_skill = Some(skill);
        let hooks = monster.hooks;
        if rarely!(hooks.has(Hook::AfterSkill)) {
            self.fire(Hook::AfterSkill, me, &mut skill_event(me, skill, Some(target)))?;
            return Ok(self[me].hooks);
        }
        Ok(hooks)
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
    fn wind_effects_down(&mut self, me: MonsterId, plain: Option<Plain>) -> Result<()> {
        if self[me].hooks.has(Hook::AfterTurn) && self[me].is_alive() {
            let (event, at_hand) = match plain {
                Some(Plain { no_event, at_hand, .. }) => (no_event, Some(at_hand)),
                None => (&mut HookEvent::default(), None),
            };
            surely!(self.fire_in_line(Hook::AfterTurn, me, event, at_hand));
        }
        if self[me].hooks.meets(Hooks::COUNTDOWN) { self.count_down(me) } else { Ok(()) }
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
