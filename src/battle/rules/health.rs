//! Every change of health passes through here.

use super::{Cause, HookEvent};
use crate::battle::likelihood::{rarely, surely};
use crate::battle::position::Monster;
use crate::battle::runner::Runner;
use crate::battle::scripts::AtHand;
use crate::battle::{Battle, Entity, Event, Hook, Hooks, MonsterId, Position, SkillId};
use crate::diagnostic::Result;
use crate::rounding::whole;

impl Runner {
    #[inline(always)]
    fn change_health(&mut self, monster: &mut Monster, amount: i32) -> i32 {
        if amount >= 0 && rarely!(self.scope.leeway.is_kept) {
            self.scope.leeway.note_room(monster, amount);
        }
        let (change, side, is_alive) = (monster.change_health(amount), monster.side, monster.is_alive());
        if amount < 0 {
            self.tallies.count_damage(self.scope.credit, side, change.wrapping_neg() as u32);
            if !is_alive {
                std::hint::cold_path();
                self.budget.next_review = 0;
                self.scope.leeway.pin(side);
            }
        }
        change
    }
}

/// A monster, and those of its hooks that are to hear of some damage.
#[derive(Clone, Copy)]
pub(in crate::battle) struct Dealer(MonsterId, Hooks);

impl Dealer {
    /// Only a skill that hurts another monster is dealing damage.
    #[inline(always)]
    pub fn new(target: MonsterId, by: Entity, me: MonsterId) -> Self {
        let is_dealing = matches!(by, Entity::Skill(_)) && me != target;
        Self(me, Hooks::of(if is_dealing { &[Hook::BeforeDealing, Hook::AfterDealing] } else { &[] }))
    }
}

/// What the hooks are to be told of a change of health, but for its amount.
#[derive(Clone, Copy)]
pub(in crate::battle) struct Telling<'a> {
    pub cause: Cause,
    pub dealer: Dealer,
    pub at_hand: &'a AtHand<'a>,
}

impl Battle {
    /// Changes a monster's health, in a battle that is not supervised, unless a hook is to hear of it.
    #[inline(always)]
    pub(in crate::battle) fn adjust_health_unheard(
        &mut self,
        target: impl Into<MonsterId>,
        amount: i32,
        dealer: &Dealer,
    ) -> Option<i32> {
        use Hook::*;
        let Position { monsters, hooks, lineup, .. } = &mut self.position;
        if amount < 0
            && rarely!(hooks.meets(dealer.1))
            && monsters.get(dealer.0.0 as usize)?.hooks.meets(dealer.1)
        {
            return None;
        }
        let monster = monsters.get_mut(target.into().0 as usize)?;
        let is_heard = match amount {
            0.. => !monster.is_alive() || monster.hooks.has_any(&[BeforeHealing, AfterHealing]),
            _ => monster.hooks.has_any(&[BeforeTaking, AfterTaking, OnFaint]),
        };
        if rarely!(is_heard) {
            None
        } else if amount < 0 && rarely!(monster.hp + amount <= 0) {
            // In a party, a fall changes who leads.
            (lineup.len() <= 2).then(
                #[inline(always)]
                || self.runner.change_health(monster, amount),
            )
        } else {
            Some(self.runner.change_health(monster, amount))
        }
    }

    /// Heals or hurts `target` for the skill or effect `by`, whose hook is running for `me`.
    /// Returns the change that this really made.
    #[inline(always)]
    pub(in crate::battle) fn adjust_health(
        &mut self,
        target: MonsterId,
        amount: i32,
        by: Entity,
        me: MonsterId,
    ) -> Result<i32> {
        let dealer = Dealer::new(target, by, me);
        if !rarely!(self.is_supervised())
            && let Some(change) = self.adjust_health_unheard(target, amount, &dealer)
        {
            return Ok(change);
        } else if self.has_caps()
            && self.can_change(target, amount)
            && !self.allows_health(target, amount, by, me)
        {
            return Ok(0);
        }
        let cause = self.cause(by, me);
        self.with_tables(|battle, tables| {
            battle.adjust_health_in_full(target, amount, &Telling { cause, dealer, at_hand: tables.at_hand })
        })
    }

    #[inline(always)]
    fn can_change(&self, target: MonsterId, amount: i32) -> bool {
        if amount < 0 { self[target].is_alive() } else { amount > 0 && !self.is_past_healing(target) }
    }

    /// Who is behind what `by` does. An effect acts for whoever attached it.
    #[inline(always)]
    pub(in crate::battle) fn cause(&self, by: Entity, me: MonsterId) -> Cause {
        match by {
            Entity::Skill(skill) => Cause { source: Some(me), skill: Some(skill), effect: None },
            Entity::Effect(effect) => {
                Cause { source: self[effect].source, skill: None, effect: Some(effect) }
            }
            _ => Cause::default(),
        }
    }

    /// Changes a monster's health by what the hooks make of `amount`.
    #[inline(always)]
    pub(in crate::battle) fn adjust_health_in_full(
        &mut self,
        target: impl Into<MonsterId> + Copy,
        amount: i32,
        telling: &Telling,
    ) -> Result<i32> {
        match amount {
            0.. => self.heal_or_hurt::<true>(target.into(), amount, telling),
            _ => self.heal_or_hurt::<false>(target, amount, telling),
        }
    }

    #[inline(never)]
    fn heal_or_hurt<const HEALS: bool>(
        &mut self,
        target: impl Into<MonsterId>,
        amount: i32,
        &Telling { cause, dealer: Dealer(me, dealing), at_hand }: &Telling,
    ) -> Result<i32> {
        let (target, sign, at_hand) = (target.into(), if HEALS { 1 } else { -1 }, Some(at_hand));
        if rarely!(!self.can_change(target, amount)) {
            return Ok(0);
        }
        let (at_first, is_reaction) = (f64::from(sign * amount), self.runner.scope.reactions > 0);
        let event = &mut HookEvent { amount: at_first, is_reaction, ..HookEvent::about(target, cause) };
        let was_down = HEALS && !self[target].is_alive();
        if !HEALS && self.position.hooks.meets(dealing) {
            surely!(self.fire_in_line(Hook::BeforeDealing, me, event, at_hand));
        }
        surely!(self.fire_in_line(
            if HEALS { Hook::BeforeHealing } else { Hook::BeforeTaking },
            target,
            event,
            at_hand
        ));
        if rarely!(event.is_cancelled) || (HEALS && self.is_past_healing(target)) {
            return Ok(0);
        }
        let amount =
            if event.amount.to_bits() == at_first.to_bits() { amount } else { sign * whole(event.amount) };
        if amount.signum() != sign {
            return Ok(0);
        }
        let monster = &mut self.position[target];
        let (change, has_fallen) = (self.runner.change_health(monster, amount), !monster.is_alive());
        if change == 0 {
            return Ok(0);
        } else if rarely!(has_fallen || was_down) {
            self.position.find_leads();
        }
        self.record(|battle| battle.health_event(target, change, event.cause));
        event.amount = f64::from(sign * change);
        if !HEALS && rarely!(self.position.hooks.has(Hook::AfterDealing)) && dealing != Hooks::NONE {
            surely!(self.fire_in_line(Hook::AfterDealing, me, event, at_hand));
        }
        surely!(self.fire_in_line(
            if HEALS { Hook::AfterHealing } else { Hook::AfterTaking },
            target,
            event,
            at_hand
        ));
        if rarely!(has_fallen) {
            self.faint(target, event)?;
        }
        Ok(change)
    }

    /// In a battle a monster at 0 heals only through `on_faint` or `revive`.
    #[inline(always)]
    fn is_past_healing(&self, monster: MonsterId) -> bool {
        !self[monster].is_alive() && self.is_fighting() && self.runner.scope.rising != Some(monster)
    }

    fn while_rising<T>(&mut self, monster: MonsterId, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.runner.scope.rising.replace(monster);
        let result = work(self);
        self.runner.scope.rising = outer;
        if self[monster].is_alive() {
            self.position.find_leads();
        }
        result
    }

    #[inline(never)]
    fn faint(&mut self, monster: MonsterId, event: &mut HookEvent) -> Result<()> {
        let outcome = self.while_rising(monster, |battle| battle.fire(Hook::OnFaint, monster, event));
        if !self[monster].is_alive() {
            let is_in_team = |battle: &Self| battle.has_team(battle[monster].side);
            self.record(|battle| Event::Faint {
                monster: battle.monster_status(monster),
                is_in_team: is_in_team(battle),
            });
        }
        outcome
    }

    /// Heals a monster that has fallen. If it is still in, it waits a whole turn. Says whether it rose.
    pub(in crate::battle) fn revive(
        &mut self,
        member: MonsterId,
        hp: i32,
        by: Entity,
        me: MonsterId,
    ) -> Result<bool> {
        if self[member].is_alive() {
            return Ok(false);
        }
        self.while_rising(member, |battle| battle.adjust_health(member, hp, by, me))?;
        if self[member].is_active() && self.is_fighting() {
            self.position.drop_plan(member);
            self[member].next_turn_time = self.position.now + self.speed_score(member)?;
        }
        self.call_for_review();
        Ok(self[member].is_alive())
    }

    fn health_event(&self, target: MonsterId, change: i32, cause: Cause) -> Event {
        // Between two monsters, the next line shows what the turn's own skill did in the usual direction.
        let is_evident = |skill: SkillId| {
            let (user, credit) = (self[skill].owner, self.runner.scope.credit.0);
            let acting = (credit < self.position.specs.set_up_skills).then(|| self[SkillId(credit)].owner);
            self.position.lineup.len() == 2
                && target == if change < 0 { self.position.foe_of(user) } else { user }
                && acting.is_none_or(|acting| acting == user)
        };
        Event::Health {
            monster: self.monster_status(target),
            change,
            skill: cause.skill.map(|skill| self.position.name(Entity::Skill(skill))),
            effect: cause.effect.map(|effect| self.position.name(Entity::Effect(effect))),
            is_evident: cause.skill.is_some_and(is_evident),
        }
    }
}
