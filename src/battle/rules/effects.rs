//! Attaching effects, and ending them.

use std::rc::Rc;

use super::{Cause, HookEvent};
use crate::battle::likelihood::{rarely, surely};
use crate::battle::position::{Credit, Effect, Listener};
use crate::battle::{
    Battle, EffectId, EffectSpec, Entity, Event, Holder, Hook, Hooks, MonsterId, Side, SkillId, Stacking,
    Word,
};
use crate::diagnostic::Result;
use crate::limits::exceeded;

/// An effect that is to be attached, for so many `turns` and with the params that it is `given`.
#[derive(Clone, Copy)]
pub(in crate::battle) struct Attachment<'a> {
    pub holder: Holder,
    pub spec: &'a Rc<EffectSpec>,
    pub turns: u32,
    pub given: &'a [Word],
}

impl Battle {
    /// Attaches an effect for a script. Returns the one that is held, unless a hook refused it.
    #[inline(always)]
    pub(in crate::battle) fn attach(
        &mut self,
        attachment @ Attachment { holder, spec, .. }: Attachment,
        cause: &Cause,
    ) -> Result<Option<EffectId>> {
        let is_heard =
            matches!(holder, Holder::Monster(target) if self[target].hooks.has(Hook::BeforeEffect));
        if rarely!(is_heard) || self.position.find_alike(holder, spec).is_some() {
            return self.attach_in_full(attachment, cause);
        }
        let new = surely!(self.new_effect(attachment, cause.source));
        self.start_effect(new, attachment).map(|()| Some(new.0))
    }

    /// The same, where a hook or an effect that is there has a say.
    #[inline(never)]
    fn attach_in_full(
        &mut self,
        attachment @ Attachment { holder, spec, given, .. }: Attachment,
        &Cause { source, skill, .. }: &Cause,
    ) -> Result<Option<EffectId>> {
        let (effect, _) = self.new_effect(attachment, source)?;
        if let Holder::Monster(target) = holder
            && !self.offer(effect, target, skill)?
        {
            return Ok(None);
        }
        if let Some(held) = self.position.find_alike(holder, spec) {
            self.position.drop_effect(effect);
            if spec.stacking == Stacking::Refresh {
                self.renew(held, effect, given);
            }
            return Ok(Some(held));
        }
        // A hook may have changed its duration.
        let Effect { credit, turns_left: turns, .. } = self[effect];
        self.start_effect((effect, credit), Attachment { turns, ..attachment }).map(|()| Some(effect))
    }

    /// Says whether the target's hooks let it have an effect.
    fn offer(&mut self, effect: EffectId, target: MonsterId, skill: Option<SkillId>) -> Result<bool> {
        let cause = Cause { source: self[effect].source, skill, effect: Some(effect) };
        let mut event = HookEvent::about(target, cause);
        let outcome = self.fire(Hook::BeforeEffect, target, &mut event);
        if event.is_cancelled || outcome.is_err() {
            self.position.drop_effect(effect);
        }
        outcome.map(|()| !event.is_cancelled)
    }

    /// The effect that is `held` keeps its state, and takes all else from one that is `new`.
    fn renew(&mut self, held: EffectId, new: EffectId, given: &[Word]) {
        let Effect { spec, source, credit, turns_left, .. } = self[new].clone();
        let effect = &mut self[held];
        (effect.spec, effect.source, effect.credit) = (spec, source, credit);
        self.position.give(held, given);
        self.set_duration(held, turns_left);
        self.record(|battle| battle.attach_event(held));
    }

    /// Attaches what is held from the start, which nothing can refuse.
    pub(super) fn attach_own(&mut self, holder: Holder, spec: &Rc<EffectSpec>) -> Result<()> {
        let source = if let Holder::Monster(monster) = holder { Some(monster) } else { None };
        let attachment = Attachment { holder, spec, turns: spec.turns, given: &[] };
        let new = self.new_effect(attachment, source)?;
        self.start_effect(new, attachment)
    }

    #[inline(always)]
    pub(super) fn new_effect(
        &mut self,
        Attachment { holder, spec, turns, given }: Attachment,
        source: Option<MonsterId>,
    ) -> Result<(EffectId, Credit)> {
        let credit = match self.runner.scope.credit {
            Credit::NONE => {
                std::hint::cold_path();
                self.runner.tallies.credit_to(spec.sheet.name.symbol)
            }
            credit => credit,
        };
        let (turn, most) = (self.turn(), || self.host.limits.effects.min(u16::MAX.into()));
        self.runner.budget.work_left -= (self.position.listeners.len() / 16) as i32;
        let Some((id, effect)) = self.position.take_slot(spec, most) else {
            return Err(exceeded("this battle has too many effects", "effects", most()));
        };
        (effect.holder, effect.source, effect.credit) = (holder, source, credit);
        (effect.turns_left, effect.parts, effect.timed_in) = (turns, 0, turn);
        if !given.is_empty() || !spec.script.state.is_empty() {
            self.position.fill_state(id, &spec.script, given);
        }
        Ok((id, credit))
    }

    #[inline(always)]
    fn start_effect(
        &mut self,
        new @ (effect, _): (EffectId, Credit),
        Attachment { holder, spec, turns, .. }: Attachment,
    ) -> Result<()> {
        self.position.listen(new, holder, spec, turns);
        if rarely!(self.has_log()) && !spec.is_rule {
            self.record(|battle| battle.attach_event(effect));
        }
        self.run_effect_hook(Hook::OnAttach, effect, spec.script.hooks)
    }

    /// Says whether it was attached.
    #[inline(always)]
    pub(in crate::battle) fn detach(&mut self, effect: EffectId) -> Result<bool> {
        let Some(index) = self.position.listener_of(effect) else { return Ok(false) };
        self.detach_at(index).map(|()| true)
    }

    /// Detaches the effect of the listener at `index`.
    #[inline(always)]
    fn detach_at(&mut self, index: usize) -> Result<()> {
        let Listener { effect, hooks, .. } = self.position.unlisten(index);
        self.runner.budget.work_left -= (self.position.listeners.len() / 16) as i32;
        self.record(|battle| Event::Detach {
            holder: battle.holder_status(battle[effect].holder),
            effect: battle.position.name(Entity::Effect(effect)),
        });
        self.run_effect_hook(Hook::OnDetach, effect, hooks)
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
    #[inline(always)]
    pub(super) fn count_down(&mut self, me: MonsterId) -> Result<()> {
        let (side, mut index, mut has_any) = (self[me].side, 0, false);
        while let Some(&Listener { hooks, audience, effect: id, order, .. }) =
            self.position.listeners.get(index)
        {
            if !hooks.meets(Hooks::COUNTDOWN) || !audience.has(me, side) {
                index += 1;
                continue;
            }
            has_any = true;
            if !self.takes_last_turn(id) {
                index += 1;
                continue;
            }
            surely!(self.detach_at(index));
            if rarely!(hooks.has(Hook::OnDetach)) {
                index = self.position.next_listener(order, index);
            }
        }
        if rarely!(!has_any) {
            self[me].hooks = self[me].hooks.without(Hooks::COUNTDOWN);
        }
        Ok(())
    }

    /// Counts one monster's turn off an effect, and says whether that leaves it none.
    #[inline(always)]
    fn takes_last_turn(&mut self, id: EffectId) -> bool {
        let (turn, effect) = (self.turn(), &mut self[id]);
        let Effect { timed_in, holder, .. } = *effect;
        let turns_left = match holder {
            _ if timed_in == turn => return false,
            Holder::Monster(_) => &mut effect.turns_left,
            _ if self.adds_up_to_a_turn(id, holder) => &mut self[id].turns_left,
            _ => return false,
        };
        *turns_left -= 1;
        *turns_left == 0
    }

    /// On a side or the field, one monster's turn is a share of an effect's, so that each monster is
    /// under the effect for as long in a party as on its own.
    #[cold]
    fn adds_up_to_a_turn(&mut self, id: EffectId, holder: Holder) -> bool {
        let sides = if let Holder::Side(side) = &holder { std::slice::from_ref(side) } else { &Side::BOTH };
        let actives = |&side| self.position.actives(side).count().max(1) as u32;
        let (share, whole): (_, u32) = (sides.len() as u32, sides.iter().map(actives).sum());
        let parts = self[id].parts + share;
        self[id].parts = parts.checked_sub(whole).map_or(parts, |rest| rest.min(whole - 1));
        parts >= whole
    }

    fn attach_event(&self, id: EffectId) -> Event {
        let (holder, effect) = (self.holder_status(self[id].holder), self.position.name(Entity::Effect(id)));
        Event::Attach { holder, effect, turns: self.turns_left(id) }
    }
}
