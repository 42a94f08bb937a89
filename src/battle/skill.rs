//! Using a skill.

use std::rc::Rc;

use super::monster::Move;
use super::{
    Battle, Call, Cause, Entity, Event, Hook, Mode, MonsterId, SkillId, SkillSpec, SkillStatus, Symbol, Use,
    Value,
};
use crate::diagnostic::{Diagnostic, Result};
use crate::limits::exceeded;

impl Battle {
    /// Spends a use and applies the skill, or does nothing if it has none. Says whether it acted.
    #[inline(always)]
    pub(super) fn use_skill(&mut self, skill: SkillId, me: MonsterId, foe: MonsterId) -> Result<bool> {
        if self[skill].hooks.has(Hook::UseSkill) {
            let had_uses = self[skill].usage_left > 0;
            return self.run_own_hook(Hook::UseSkill, skill, me, foe).map(|_| had_uses);
        }
        self.base_use_skill(skill, me, foe)
    }

    #[inline(always)]
    fn base_use_skill(&mut self, skill: SkillId, me: MonsterId, foe: MonsterId) -> Result<bool> {
        let uses = &mut self[skill].usage_left;
        if *uses == 0 {
            return Ok(false);
        }
        *uses -= 1;
        self.is_stirred = true;
        self.apply_changes(skill, me, foe).map(|()| true)
    }

    #[inline(always)]
    fn apply_changes(&mut self, skill: SkillId, me: MonsterId, foe: MonsterId) -> Result<()> {
        if self[skill].hooks.has(Hook::ApplyChanges) {
            let mut call = self.skill_call(Hook::ApplyChanges, skill, me, foe)?;
            return self.run_hook(&mut call).map(drop);
        }
        let strength = self.strength(skill, me)?;
        self.attack(skill, strength, me, foe)
    }

    /// What the base skill does.
    #[inline(always)]
    fn attack(&mut self, skill: SkillId, strength: i32, me: MonsterId, foe: MonsterId) -> Result<()> {
        self.adjust_health(foe, -strength, Cause { source: Some(me), skill: Some(skill), effect: None })
            .map(drop)
    }

    /// A call in which `self.strength` is what the effects make of it as the call starts.
    #[inline(always)]
    fn skill_call(&mut self, hook: Hook, skill: SkillId, me: MonsterId, foe: MonsterId) -> Result<Call> {
        let mut script = self[skill].script;
        if self.hooks.has(Hook::Stat) {
            let strength = self.strength(skill, me)?;
            if strength != self[skill].strength {
                script = self.host.with_strength(script, strength);
            }
        }
        Ok(self.new_call(hook, script, Entity::Skill(skill), me, foe))
    }

    #[inline(never)]
    fn run_own_hook(&mut self, hook: Hook, skill: SkillId, me: MonsterId, foe: MonsterId) -> Result<Value> {
        let mut call = self.skill_call(hook, skill, me, foe)?;
        self.run_rare_hook(&mut call)
    }

    /// One shared copy of the walk, for the hooks that are not on every turn's path.
    #[inline(never)]
    pub(super) fn run_rare_hook(&mut self, call: &mut Call) -> Result<Value> {
        self.run_hook(call)
    }

    /// One of a skill's methods, called by a script.
    #[inline(never)]
    pub(super) fn call_skill(
        &mut self,
        how: Use,
        skill: SkillId,
        me: MonsterId,
        foe: MonsterId,
    ) -> Result<()> {
        let hooks = self[skill].hooks;
        match how {
            Use::UseSkill if hooks.has(Hook::UseSkill) => {
                self.run_own_hook(Hook::UseSkill, skill, me, foe).map(drop)
            }
            Use::UseSkill | Use::BaseUseSkill => self.base_use_skill(skill, me, foe).map(drop),
            Use::ApplyChanges if hooks.has(Hook::ApplyChanges) => {
                self.run_own_hook(Hook::ApplyChanges, skill, me, foe).map(drop)
            }
            Use::ApplyChanges | Use::BaseApplyChanges => {
                self.strength(skill, me).and_then(|strength| self.attack(skill, strength, me, foe))
            }
        }
    }

    /// Lets `me` apply a skill that need not be its own, on a copy of its own and at no cost.
    /// A skill that is being cast cannot cast another. Says whether it was cast.
    pub(super) fn cast(&mut self, spec: Rc<SkillSpec>, me: MonsterId, foe: MonsterId) -> Result<bool> {
        if self.is_casting {
            return Ok(false);
        }
        let (known, most) = (usize::from(self[me].known), self.host.limits.team_size.min(u16::MAX.into()));
        let moves = &mut self[me].moves;
        let index =
            (known..moves.len()).find(|&index| Rc::ptr_eq(&moves[index].spec, &spec)).unwrap_or(moves.len());
        if index - known >= most {
            return Err(exceeded("one monster has cast too many different skills", "team_size", most));
        } else if index == moves.len() {
            moves.push(Move::new(spec));
        }
        let skill = SkillId { monster: me, index: index as u16 };
        self.record(|battle| Event::Cast {
            user: battle.monster_status(me),
            skill: battle[skill].spec.sheet.name.text.clone(),
        });
        self.is_casting = true;
        let outcome = self.call_skill(Use::ApplyChanges, skill, me, foe);
        self.is_casting = false;
        outcome.map(|()| true)
    }

    pub(super) fn refresh(&mut self, skill: SkillId, is_base: bool) -> Result<()> {
        if !is_base && self[skill].hooks.has(Hook::Refresh) {
            return self
                .run_own_hook(Hook::Refresh, skill, skill.monster, self.foe_of(skill.monster))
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
            let (me, foe) = (skill.monster, self.foe_of(skill.monster));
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
        self.stat(user, Symbol::STRENGTH, base.into(), Some(skill)).map(super::health::whole)
    }
}
