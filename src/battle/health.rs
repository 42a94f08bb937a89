//! Every change of health passes through here.

use super::{Battle, Cause, Entity, Event, Hook, Hooks, MonsterId, Trigger};
use crate::diagnostic::Result;
use crate::rounding::whole;

impl Battle {
    /// Heals or hurts `target` for the skill or effect `by`, whose hook is running for `me`.
    /// Returns the change that this really made.
    #[inline(always)]
    pub(super) fn adjust_health(
        &mut self,
        target: MonsterId,
        amount: i32,
        by: Entity,
        me: MonsterId,
    ) -> Result<i32> {
        if self.is_heard(target, amount, me) {
            return self.adjust_health_in_full(target, amount, by, me);
        }
        Ok(if amount > 0 && self.is_past_healing(target) { 0 } else { self.change_health(target, amount) })
    }

    /// Whether any hook, or the transcript, is to hear of a change that `me`'s hook makes.
    #[inline(always)]
    fn is_heard(&self, target: MonsterId, amount: i32, me: MonsterId) -> bool {
        use Hook::*;
        const HEALING: Hooks = Hooks::of(&[BeforeHealing, AfterHealing]);
        const TAKING: Hooks = Hooks::of(&[BeforeTaking, AfterTaking, OnFaint]);
        const DEALING: Hooks = Hooks::of(&[BeforeDealing, AfterDealing]);
        self.log.is_some()
            || match amount {
                1.. => self[target].hooks.overlaps(HEALING),
                _ => self[target].hooks.overlaps(TAKING) || self[me].hooks.overlaps(DEALING),
            }
    }

    /// Who is behind what `by` does. An effect acts for whoever attached it.
    #[inline(always)]
    pub(super) fn cause(&self, by: Entity, me: MonsterId) -> Cause {
        match by {
            Entity::Skill(skill) => Cause { source: Some(me), skill: Some(skill), effect: None },
            Entity::Effect(effect) => {
                Cause { source: self[effect].source, skill: None, effect: Some(effect) }
            }
            _ => Cause::default(),
        }
    }

    #[inline(never)]
    fn adjust_health_in_full(
        &mut self,
        target: MonsterId,
        amount: i32,
        by: Entity,
        me: MonsterId,
    ) -> Result<i32> {
        if amount == 0
            || (amount < 0 && !self[target].is_alive())
            || (amount > 0 && self.is_past_healing(target))
        {
            return Ok(0);
        }
        let (cause, is_reaction) = (self.cause(by, me), self.reactions > 0);
        let mut trigger = Trigger {
            amount: f64::from(amount).abs(),
            cause,
            target: Some(target),
            is_reaction,
            ..Trigger::default()
        };
        // Only a skill that hurts another monster is dealing damage.
        let dealer = cause.source.filter(|&source| amount < 0 && cause.skill.is_some() && source != target);
        let (before, after) = if amount < 0 {
            (Hook::BeforeTaking, Hook::AfterTaking)
        } else {
            (Hook::BeforeHealing, Hook::AfterHealing)
        };
        if let Some(dealer) = dealer {
            self.fire(Hook::BeforeDealing, dealer, &mut trigger)?;
        }
        self.fire(before, target, &mut trigger)?;
        if trigger.is_cancelled || (amount > 0 && self.is_past_healing(target)) {
            return Ok(0);
        }
        let change = self.change_health(target, amount.signum() * whole(trigger.amount));
        if change == 0 {
            return Ok(0);
        }
        let has_fallen = !self[target].is_alive();
        self.record(|battle| battle.health_event(target, change, trigger.cause));
        trigger.amount = f64::from(change).abs();
        if let Some(dealer) = dealer {
            self.fire(Hook::AfterDealing, dealer, &mut trigger)?;
        }
        self.fire(after, target, &mut trigger)?;
        if has_fallen {
            self.faint(target, &mut trigger)?;
        }
        Ok(change)
    }

    #[inline(always)]
    fn change_health(&mut self, target: MonsterId, amount: i32) -> i32 {
        let monster = &mut self.monsters[target.0 as usize];
        let change = monster.change_health(amount);
        let side = monster.side;
        self.needs_review |= !monster.is_alive();
        self.is_stirred |= change != 0;
        if let Some(skill) = self.acting {
            self[skill].take_credit(side, change);
        }
        change
    }

    /// In a battle a monster at 0 heals only through `on_faint`.
    #[inline(always)]
    fn is_past_healing(&self, monster: MonsterId) -> bool {
        !self[monster].is_alive() && self.is_fighting() && self.fainting != Some(monster)
    }

    fn faint(&mut self, monster: MonsterId, trigger: &mut Trigger) -> Result<()> {
        let outer = self.fainting.replace(monster);
        let outcome = self.fire(Hook::OnFaint, monster, trigger);
        self.fainting = outer;
        if !self[monster].is_alive() {
            let is_in_team = !self.teams[self[monster].side].is_lone_monster;
            self.record(|battle| Event::Faint { monster: battle.monster_status(monster), is_in_team });
        }
        outcome
    }

    fn health_event(&self, target: MonsterId, change: i32, cause: Cause) -> Event {
        Event::Health {
            monster: self.monster_status(target),
            change,
            skill: cause.skill.map(|skill| self[skill].spec.sheet.name.text.clone()),
            effect: cause.effect.map(|effect| self[effect].spec.sheet.name.text.clone()),
            is_evident: cause.skill.is_some_and(|skill| {
                target == if change < 0 { self.foe_of(skill.monster()) } else { skill.monster() }
                    && self.acting.is_none_or(|acting| acting.monster() == skill.monster())
            }),
        }
    }
}
