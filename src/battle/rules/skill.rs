//! Using a skill.

use std::rc::Rc;

use super::HookEvent;
use crate::battle::position::Skill;
use crate::battle::runner::Details;
use crate::battle::scripts::{AtHand, Call, ReadyMove};
use crate::battle::{
    Battle, Entity, Event, Form, Hook, MonsterId, SkillId, SkillSpec, SkillStatus, Symbol, Value,
};
use crate::diagnostic::{Diagnostic, Result};
use crate::limits::exceeded;
use crate::rounding::whole;

/// All that is known beforehand of the move of a plain turn.
pub(super) struct Plain<'a, 'b> {
    pub skill: SkillId,
    pub foe: MonsterId,
    pub ready: ReadyMove<'a>,
    pub at_hand: &'a AtHand<'a>,
    /// A routine takes an event, even where there is nothing to tell.
    pub no_event: &'b mut HookEvent,
}

impl Battle {
    /// The turn's skill, which has a use left, spends it and acts.
    #[inline(always)]
    pub(super) fn use_skill(
        &mut self,
        (skill, me, foe): (SkillId, MonsterId, MonsterId),
        plain: Option<&mut Plain>,
    ) -> Result<()> {
        let Skill { hooks, aim, script, .. } = self[skill];
        if plain.is_none() && (hooks.has(Hook::UseSkill) || aim.is_at_all()) {
            return self.call_use_skill(Form::Own, skill, me, foe);
        }
        self[skill].spend_use();
        if let Some(Plain { ready, no_event, .. }) = plain {
            return self.one_deeper(
                #[inline(always)]
                |battle| ready.start.follow(battle, no_event),
            );
        }
        let strength = self.strength(skill, me)?;
        let call = Call { strength, ..Call::new(Hook::ApplyChanges, script, Entity::Skill(skill), me, foe) };
        self.one_deeper(
            #[inline(always)]
            |battle| match hooks.has(Hook::ApplyChanges) {
                true => battle.run_hook(call, &mut HookEvent::default(), None),
                false => battle.attack(&call),
            },
        )
    }

    /// The base class's `apply_changes`.
    #[inline(never)]
    pub(in crate::battle) fn attack(&mut self, call: &Call) -> Result<()> {
        self.adjust_health(call.foe, -call.strength, call.this, call.me).map(drop)
    }

    /// `self.strength` is what the effects make of it as the call starts.
    #[inline(never)]
    fn run_own_hook(&mut self, hook: Hook, skill: SkillId, me: MonsterId, foe: MonsterId) -> Result<()> {
        let strength = self.strength(skill, me)?;
        let call = Call::new(hook, self[skill].script, Entity::Skill(skill), me, foe);
        self.ask_hook(&Call { strength, ..call }).map(drop)
    }

    #[inline(never)]
    pub(in crate::battle) fn call_use_skill(
        &mut self,
        form: Form,
        skill: SkillId,
        me: MonsterId,
        foe: MonsterId,
    ) -> Result<()> {
        if form == Form::Own && self[skill].hooks.has(Hook::UseSkill) {
            self.run_own_hook(Hook::UseSkill, skill, me, foe)
        } else if self[skill].spend_use() {
            self.apply_to_each(skill, me, foe)
        } else {
            Ok(())
        }
    }

    /// Applies a skill to all that it reaches. One that has fallen or left meanwhile is spared.
    fn apply_to_each(&mut self, skill: SkillId, me: MonsterId, foe: MonsterId) -> Result<()> {
        if !self[skill].aim.is_at_all() {
            return self.call_apply_changes(Form::Own, skill, me, foe);
        }
        self.reach(me, self[skill].aim, foe).into_iter().try_for_each(|target| {
            let is_spared = target != foe && !self[target].is_active();
            if is_spared { Ok(()) } else { self.call_apply_changes(Form::Own, skill, me, target) }
        })
    }

    pub(in crate::battle) fn call_apply_changes(
        &mut self,
        form: Form,
        skill: SkillId,
        me: MonsterId,
        foe: MonsterId,
    ) -> Result<()> {
        if form == Form::Own && self[skill].hooks.has(Hook::ApplyChanges) {
            self.run_own_hook(Hook::ApplyChanges, skill, me, foe)
        } else {
            let strength = self.strength(skill, me)?;
            let call = Call::new(Hook::ApplyChanges, self[skill].script, Entity::Skill(skill), me, foe);
            self.attack(&Call { strength, ..call })
        }
    }

    /// Lets `me` apply a skill that need not be its own, on a copy of its own and at no cost. With no
    /// `foe`, its aim picks one, and prefers `facing`. A skill that is being cast cannot cast another.
    /// Says whether it was cast.
    pub(in crate::battle) fn cast(
        &mut self,
        spec: &Rc<SkillSpec>,
        me: MonsterId,
        foe: Option<MonsterId>,
        facing: MonsterId,
    ) -> Result<bool> {
        let facing =
            Some(facing).filter(|&facing| spec.aim.is_at_foes() && self[facing].side != self[me].side);
        let foe = foe.or_else(|| self.target(me, spec.aim, facing));
        let Some(foe) = foe.filter(|_| !self.runner.scope.is_casting) else { return Ok(false) };
        let position = &mut self.position;
        let is_cast = |&id: &SkillId| !position[position[id].owner].owns(id);
        let casts = (position.specs.set_up_skills..position.skills.len() as u32).map(SkillId).filter(is_cast);
        let known =
            casts.clone().find(|&id| position[id].owner == me && Rc::ptr_eq(position.skill_spec(id), spec));
        let most = self.host.limits.effects;
        if known.is_none() && casts.count() >= most {
            return Err(exceeded("too many different skills have been cast", "effects", most));
        }
        let skill = known.unwrap_or_else(|| position.add_skill(spec, me));
        self.record(|battle| Event::Cast {
            user: battle.monster_status(me),
            skill: spec.sheet.name.text.clone(),
        });
        self.runner.scope.is_casting = true;
        let outcome = self.apply_to_each(skill, me, foe);
        self.runner.scope.is_casting = false;
        outcome.map(|()| true)
    }

    pub(in crate::battle) fn refresh(&mut self, skill: SkillId) -> Result<()> {
        let me = self[skill].owner;
        if self[skill].hooks.has(Hook::Refresh) {
            return self.run_own_hook(Hook::Refresh, skill, me, self.position.foe_of(me));
        }
        self.restore_uses(skill);
        Ok(())
    }

    pub(in crate::battle) fn restore_uses(&mut self, skill: SkillId) {
        self.runner.scope.seen |= Details::uses(skill);
        self[skill].usage_left = self.position.skill_spec(skill).usage_limit;
    }

    /// How the transcript shows a skill, which its class may decide.
    pub(crate) fn labelled_status(&mut self, skill: SkillId) -> Result<SkillStatus> {
        let mut status = self.skill_status(skill);
        if self[skill].hooks.has(Hook::Tostring) {
            let Skill { owner: me, script, strength, .. } = self[skill];
            let call = Call::new(Hook::Tostring, script, Entity::Skill(skill), me, self.position.foe_of(me));
            let Value::Text(label) = self.ask_hook(&Call { strength, ..call })?[0].value() else {
                return Err(Diagnostic::new(format!("`tostring` of `{}` must return a string", status.name)));
            };
            status.label = Some(self.host.text(label));
        }
        Ok(status)
    }

    /// A skill's strength in the hands of `user`: whole, and never below 0.
    #[inline(always)]
    pub(in crate::battle) fn strength(&mut self, skill: SkillId, user: MonsterId) -> Result<i32> {
        let base = self[skill].strength;
        if !self[user].hooks.has(Hook::Stat) {
            return Ok(base);
        }
        let strength = self.stat(user, Symbol::STRENGTH, base.into(), Some(skill))?;
        Ok(if strength == f64::from(base) && base >= 0 { base } else { whole(strength) })
    }
}
