//! Every change of health passes through here.

use super::{Battle, Cause, Event, Hook, Hooks, MonsterId, Trigger};
use crate::diagnostic::Result;

/// An amount that hooks have worked on, rounded to the nearest whole number of 0 or more.
pub(super) fn whole(amount: f64) -> i32 {
    (amount.max(0.0) + 0.5) as i32
}

impl Battle {
    /// Heals or hurts `target`, and returns the change that this really made.
    #[inline(always)]
    pub(super) fn adjust_health(&mut self, target: MonsterId, amount: i32, cause: Cause) -> Result<i32> {
        if self.hooks.overlaps(Hooks::HEALTH) || self.log.is_some() {
            return self.adjust_health_in_full(target, amount, cause);
        }
        Ok(if amount > 0 && self.is_past_healing(target) {
            0
        } else {
            self.change_health(target, amount, cause)
        })
    }

    #[inline(never)]
    fn adjust_health_in_full(&mut self, target: MonsterId, amount: i32, cause: Cause) -> Result<i32> {
        if amount == 0
            || (amount < 0 && !self[target].is_alive())
            || (amount > 0 && self.is_past_healing(target))
        {
            return Ok(0);
        }
        let is_reaction = self.reactions > 0;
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
        let change = self.change_health(target, amount.signum() * whole(trigger.amount), cause);
        if change == 0 {
            return Ok(0);
        }
        let has_fallen = !self[target].is_alive();
        self.record(|battle| battle.health_event(target, change, cause));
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
    fn change_health(&mut self, target: MonsterId, amount: i32, cause: Cause) -> i32 {
        let monster = &mut self[target];
        let change = amount.max(-monster.hp).min(monster.max_hp - monster.hp);
        monster.hp += change;
        let side = monster.side;
        self.is_stirred |= change != 0;
        let credited = cause.effect.map_or(self.acting, |effect| self[effect].credit);
        if let Some(skill) = credited.filter(|skill| self[skill.monster].side != side) {
            self[skill].tally.damage += u64::from(change.min(0).unsigned_abs());
        }
        change
    }

    /// In a battle a monster at 0 heals only through `on_faint`.
    #[inline]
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
                let expected = if change < 0 { self.foe_of(skill.monster) } else { skill.monster };
                target == expected && self.acting.is_none_or(|acting| acting.monster == skill.monster)
            }),
        }
    }
}
