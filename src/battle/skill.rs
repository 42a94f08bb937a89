//! Using a skill.

use std::rc::Rc;

use super::monster::Move;
use super::{
    Battle, Call, Entity, Event, Hook, Mode, MonsterId, ScriptId, SkillId, SkillMethod, SkillSpec,
    SkillStatus, Symbol, Trigger, Value,
};
use crate::diagnostic::{Diagnostic, Result};
use crate::limits::exceeded;

impl Battle {
    /// The turn's skill spends a use and acts, or does nothing if it has none. Says whether it acted.
    #[inline(always)]
    pub(super) fn use_skill(&mut self, skill: SkillId, me: MonsterId, foe: MonsterId) -> Result<bool> {
        let Move { hooks, usage_left, .. } = self[skill];
        if hooks.has(Hook::UseSkill) {
            self.call_skill(SkillMethod::UseSkill, skill, me, foe)?;
        } else if !self.spend_use(skill) {
            return Ok(false);
        } else if hooks.has(Hook::ApplyChanges) {
            let call = self.skill_call(Hook::ApplyChanges, skill, me, foe)?;
            self.run_hook(&call, &mut Trigger::default())?;
        } else {
            self.attack(skill, me, foe)?;
        }
        Ok(usage_left > 0)
    }

    #[inline(always)]
    fn spend_use(&mut self, skill: SkillId) -> bool {
        let has_one = self[skill].spend_use();
        self.is_stirred |= has_one;
        has_one
    }

    /// What the base skill does.
    #[inline(always)]
    fn attack(&mut self, skill: SkillId, me: MonsterId, foe: MonsterId) -> Result<()> {
        let strength = self.strength(skill, me)?;
        self.adjust_health(foe, -strength, Entity::Skill(skill), me).map(drop)
    }

    /// A call in which `self.strength` is what the effects make of it as the call starts.
    #[inline(always)]
    fn skill_call(&mut self, hook: Hook, skill: SkillId, me: MonsterId, foe: MonsterId) -> Result<Call> {
        let script =
            if self.hooks.has(Hook::Stat) { self.modified_script(skill, me)? } else { self[skill].script };
        Ok(self.new_call(hook, script, Entity::Skill(skill), me, foe))
    }

    #[inline(never)]
    fn modified_script(&mut self, skill: SkillId, user: MonsterId) -> Result<ScriptId> {
        let (strength, script) = (self.strength(skill, user)?, self[skill].script);
        Ok(if strength == self[skill].strength { script } else { self.host.with_strength(script, strength) })
    }

    fn run_own_hook(&mut self, hook: Hook, skill: SkillId, me: MonsterId, foe: MonsterId) -> Result<Value> {
        let call = self.skill_call(hook, skill, me, foe)?;
        self.run_rare_hook(&call, Trigger::default())
    }

    /// One of a skill's methods, called by a script.
    #[inline(never)]
    pub(super) fn call_skill(
        &mut self,
        how: SkillMethod,
        skill: SkillId,
        me: MonsterId,
        foe: MonsterId,
    ) -> Result<()> {
        let hooks = self[skill].hooks;
        match how {
            SkillMethod::UseSkill if hooks.has(Hook::UseSkill) => {
                self.run_own_hook(Hook::UseSkill, skill, me, foe).map(drop)
            }
            SkillMethod::UseSkill | SkillMethod::BaseUseSkill => {
                if self.spend_use(skill) {
                    self.call_skill(SkillMethod::ApplyChanges, skill, me, foe)
                } else {
                    Ok(())
                }
            }
            SkillMethod::ApplyChanges if hooks.has(Hook::ApplyChanges) => {
                self.run_own_hook(Hook::ApplyChanges, skill, me, foe).map(drop)
            }
            SkillMethod::ApplyChanges | SkillMethod::BaseApplyChanges => self.attack(skill, me, foe),
        }
    }

    /// Lets `me` apply a skill that need not be its own, on a copy of its own and at no cost.
    /// A skill that is being cast cannot cast another. Says whether it was cast.
    pub(super) fn cast(&mut self, spec: Rc<SkillSpec>, me: MonsterId, foe: MonsterId) -> Result<bool> {
        if self.is_casting {
            return Ok(false);
        }
        let (first_cast, count) = (self.first_cast_move(), self.moves.len());
        let is_it =
            |&index: &usize| self.moves[index].owner == me && Rc::ptr_eq(&self.moves[index].spec, &spec);
        let index = (first_cast..count).find(is_it).unwrap_or(count);
        let most = self.host.limits.effects.min(SkillId::MOST_MOVES / 4);
        if index - first_cast >= most {
            return Err(exceeded("too many different skills have been cast", "effects", most));
        } else if index == count {
            self.moves.push(Move::new(spec, me));
        }
        let skill = SkillId::new(me, index as u32);
        self.record(|battle| Event::Cast {
            user: battle.monster_status(me),
            skill: battle[skill].spec.sheet.name.text.clone(),
        });
        self.is_casting = true;
        let outcome = self.call_skill(SkillMethod::ApplyChanges, skill, me, foe);
        self.is_casting = false;
        outcome.map(|()| true)
    }

    pub(super) fn first_cast_move(&self) -> usize {
        self.monsters.last().map_or(0, |last| last.own.end as usize)
    }

    pub(super) fn refresh(&mut self, skill: SkillId, is_base: bool) -> Result<()> {
        if !is_base && self[skill].hooks.has(Hook::Refresh) {
            return self
                .run_own_hook(Hook::Refresh, skill, skill.monster(), self.foe_of(skill.monster()))
                .map(drop);
        }
        let limit = self[skill].spec.usage_limit;
        self.is_stirred |= std::mem::replace(&mut self[skill].usage_left, limit) != limit;
        Ok(())
    }

    /// How the transcript shows a skill, which its class may decide.
    pub(super) fn skill_status(&mut self, skill: SkillId) -> Result<SkillStatus> {
        let mut status = self[skill].status();
        if self[skill].hooks.has(Hook::Tostring) {
            let (me, foe) = (skill.monster(), self.foe_of(skill.monster()));
            let Value::Text(label) =
                self.in_mode(Mode::Asking, |battle| battle.run_own_hook(Hook::Tostring, skill, me, foe))?
            else {
                return Err(Diagnostic::new(format!("`tostring` of `{}` must return a string", status.name)));
            };
            status.label = Some(self.host.text(label));
        }
        Ok(status)
    }

    /// A skill's strength in the hands of `user`: whole, and never below 0.
    #[inline(always)]
    pub(super) fn strength(&mut self, skill: SkillId, user: MonsterId) -> Result<i32> {
        let base = self[skill].strength;
        if !self.hooks.has(Hook::Stat) {
            return Ok(base);
        }
        self.stat(user, Symbol::STRENGTH, base.into(), Some(skill)).map(crate::rounding::whole)
    }
}
