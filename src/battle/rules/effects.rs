//! Attaching effects, and ending them.

use std::rc::Rc;

use super::{Cause, HookEvent};
use crate::battle::position::{Credit, Effect, Listener};
use crate::battle::{
    Battle, EffectId, EffectSpec, Entity, Event, Holder, Hook, MonsterId, Side, Stacking, Word,
};
use crate::diagnostic::Result;
use crate::limits::exceeded;

impl Battle {
    /// Attaches an effect for a script, for so many `turns` and with the params that it is `given`.
    /// Returns the one that is held, unless a hook refused it.
    #[inline(always)]
    pub(in crate::battle) fn attach(
        &mut self,
        holder: Holder,
        (spec, turns, given): (&Rc<EffectSpec>, u32, &[Word]),
        cause: Cause,
    ) -> Result<Option<EffectId>> {
        let effect = self.new_effect(holder, (spec, turns, given), cause.source)?;
        if let Holder::Monster(target) = holder
            && self[target].hooks.has(Hook::BeforeEffect)
        {
            let cause = Cause { effect: Some(effect), ..cause };
            let mut event = HookEvent { cause, target: Some(target), ..HookEvent::default() };
            let outcome = self.fire(Hook::BeforeEffect, target, &mut event);
            if event.is_cancelled || outcome.is_err() {
                self.position.drop_effect(effect);
                return outcome.map(|()| None);
            }
        }
        // Two classes of one name, as a test may define, have different state.
        let is_alike = |&held: &EffectId| {
            let held = &self[held].spec;
            (held.sheet.name.symbol, held.script.class) == (spec.sheet.name.symbol, spec.script.class)
                && held.affects == spec.affects
        };
        let held =
            (spec.stacking != Stacking::Stack).then(|| self.position.effects_of(holder).find(is_alike));
        let Some(held) = held.flatten() else {
            return self.start_effect(effect).map(|()| Some(effect));
        };
        self.position.drop_effect(effect);
        if spec.stacking == Stacking::Refresh {
            let Effect { source, credit, turns_left, .. } = self[effect];
            (self[held].spec, self[held].source, self[held].credit) = (spec.clone(), source, credit);
            self.position.give(held, given);
            self.set_duration(held, turns_left);
            self.record(|battle| battle.attach_event(held));
        }
        Ok(Some(held))
    }

    /// Attaches what is held from the start, which nothing can refuse.
    pub(super) fn attach_own(&mut self, holder: Holder, spec: &Rc<EffectSpec>) -> Result<()> {
        let source = if let Holder::Monster(monster) = holder { Some(monster) } else { None };
        let effect = self.new_effect(holder, (spec, spec.turns, &[]), source)?;
        self.start_effect(effect)
    }

    #[inline(always)]
    pub(super) fn new_effect(
        &mut self,
        holder: Holder,
        (spec, turns_left, given): (&Rc<EffectSpec>, u32, &[Word]),
        source: Option<MonsterId>,
    ) -> Result<EffectId> {
        let credit = match self.runner.scope.credit {
            Credit::NONE => self.runner.tallies.credit_to(spec.sheet.name.symbol),
            credit => credit,
        };
        let effect = Effect {
            spec: spec.clone(),
            holder,
            source,
            credit,
            turns_left,
            parts: 0,
            timed_in: self.turn(),
            state: 0,
            room: 0,
            generation: 0,
            is_attached: false,
        };
        let most = self.host.limits.effects.min(u16::MAX.into());
        self.runner.budget.work_left -= (self.position.listeners.len() / 16) as i32;
        self.position
            .add_effect(effect, given, most)
            .ok_or_else(|| exceeded("this battle has too many effects", "effects", most))
    }

    #[inline(always)]
    fn start_effect(&mut self, effect: EffectId) -> Result<()> {
        self.position.listen(effect);
        if self.has_log() && !self[effect].spec.is_rule {
            self.record(|battle| battle.attach_event(effect));
        }
        self.run_effect_hook(Hook::OnAttach, effect)
    }

    /// Says whether it was attached.
    pub(in crate::battle) fn detach(&mut self, effect: EffectId) -> Result<bool> {
        if !self[effect].is_attached {
            return Ok(false);
        }
        self.position.unlisten(effect);
        self.runner.budget.work_left -= (self.position.listeners.len() / 16) as i32;
        self.record(|battle| Event::Detach {
            holder: battle.holder_status(battle[effect].holder),
            effect: battle.position.name(Entity::Effect(effect)),
        });
        self.run_effect_hook(Hook::OnDetach, effect).map(|()| true)
    }

    pub(in crate::battle) fn turns_left(&self, id: EffectId) -> Option<u32> {
        Some(self[id].turns_left).filter(|&turns| turns > 0)
    }

    /// 0 is for no end.
    pub(in crate::battle) fn set_duration(&mut self, id: EffectId, turns: u32) {
        let turn = self.turn();
        (self[id].turns_left, self[id].parts, self[id].timed_in) = (turns, 0, turn);
        self.position.listen_again(id);
    }

    /// Counts a turn of `me` off each effect that concerns it, and ends those at their last.
    #[inline(never)]
    pub(super) fn count_down(&mut self, me: MonsterId) -> Result<()> {
        let (side, turn, mut next) = (self[me].side, self.turn(), 0);
        while let Some(listener) = self.position.listeners.get(next) {
            next += 1;
            if !listener.is_timed || !listener.concerns(me, side) {
                continue;
            }
            let Listener { effect: id, holder, order, .. } = *listener;
            if self[id].timed_in != turn && self.passes_a_turn(id, holder) {
                self[id].turns_left -= 1;
                if self[id].turns_left == 0 {
                    self.detach(id)?;
                    next = self.position.listener_after(order, next);
                }
            }
        }
        Ok(())
    }

    /// Whether one monster's turn makes up a whole one of an effect's. On a side or the field it is a
    /// share of one, so that each monster is under the effect for as long in a party as on its own.
    #[inline(always)]
    fn passes_a_turn(&mut self, id: EffectId, holder: Holder) -> bool {
        let actives = |side| self.position.actives(side).count().max(1) as u32;
        let (share, whole) = match holder {
            Holder::Monster(_) => return true,
            Holder::Side(side) => (1, actives(side)),
            Holder::Field => (2, actives(Side::One) + actives(Side::Two)),
        };
        let parts = self[id].parts + share;
        self[id].parts = parts.checked_sub(whole).map_or(parts, |rest| rest.min(whole - 1));
        parts >= whole
    }

    fn attach_event(&self, id: EffectId) -> Event {
        let (holder, effect) = (self.holder_status(self[id].holder), self.position.name(Entity::Effect(id)));
        Event::Attach { holder, effect, turns: self.turns_left(id) }
    }
}
