//! Attaching effects, and ending them.

use std::cmp::Reverse;
use std::rc::Rc;

use super::{
    Battle, Cause, EffectId, EffectSpec, Event, Holder, Hook, Hooks, MonsterId, ScriptId, Side, SkillId,
    Stacking, Symbol, Trigger, Value,
};
use crate::diagnostic::Result;
use crate::limits::exceeded;

#[derive(Clone)]
pub(crate) struct Effect {
    pub spec: Rc<EffectSpec>,
    pub holder: Holder,
    /// Who attached it, and with which skill.
    pub source: Option<MonsterId>,
    pub credit: Option<SkillId>,
    pub turns_left: Option<u32>,
    /// The turn in which its duration was set, which does not count towards it.
    timed_in: u32,
    pub state: Vec<Value>,
    pub generation: u16,
    is_attached: bool,
}

impl Effect {
    pub fn is_attached(&self) -> bool {
        self.is_attached
    }
}

/// An attached effect, with all that it takes to tell whether a hook concerns it.
#[derive(Clone, Copy)]
pub(super) struct Listener {
    pub order: Order,
    pub hooks: Hooks,
    pub holder: Holder,
    pub effect: EffectId,
    pub script: ScriptId,
    pub attached_in: u32,
}

impl Listener {
    #[inline(always)]
    pub fn concerns(&self, monster: MonsterId, side: Side) -> bool {
        match self.holder {
            Holder::Monster(holder) => holder == monster,
            Holder::Side(holder) => holder == side,
            Holder::Field => true,
        }
    }
}

/// Hooks run by priority, then field before side before monster, then in the order of attaching.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Order {
    priority: Reverse<i32>,
    level: u8,
    pub serial: u32,
}

impl Battle {
    pub(super) fn effects_of(&self, holder: Holder) -> impl Iterator<Item = EffectId> {
        // Rules are on the field too, but are not for scripts to find or detach.
        let held = self.listeners.iter().filter(move |listener| listener.holder == holder);
        held.map(|listener| listener.effect).filter(|&effect| !self[effect].spec.is_rule)
    }

    pub(super) fn find_effect(&self, holder: Holder, name: Symbol) -> Option<EffectId> {
        self.effects_of(holder).find(|&effect| self[effect].spec.sheet.name.symbol == name)
    }

    /// Attaches an effect for a script. Returns the one that is held, unless a hook refused it.
    pub(super) fn attach(
        &mut self,
        holder: Holder,
        spec: Rc<EffectSpec>,
        cause: Cause,
    ) -> Result<Option<EffectId>> {
        let effect = self.new_effect(holder, spec.clone(), cause)?;
        if let Holder::Monster(target) = holder {
            let cause = Cause { effect: Some(effect), ..cause };
            let mut trigger = Trigger { cause, target: Some(target), ..Trigger::default() };
            let outcome = self.fire(Hook::BeforeEffect, target, &mut trigger);
            if trigger.is_cancelled || outcome.is_err() {
                self.ended.push(effect.slot());
                return outcome.map(|()| None);
            }
        }
        // Two classes of one name, as a test may define, have different state.
        let is_alike = |&held: &EffectId| {
            let held = &self[held].spec;
            spec.stacking != Stacking::Stack
                && (held.sheet.name.symbol, held.script.class) == (spec.sheet.name.symbol, spec.script.class)
                && held.affects == spec.affects
        };
        let Some(held) = self.effects_of(holder).find(is_alike) else {
            return self.start_effect(effect).map(|()| Some(effect));
        };
        self.ended.push(effect.slot());
        if spec.stacking == Stacking::Refresh {
            let Effect { source, credit, turns_left, .. } = self[effect];
            (self[held].spec, self[held].source, self[held].credit) = (spec, source, credit);
            self.set_duration(held, turns_left);
            self.record(|battle| battle.attach_event(held));
        }
        Ok(Some(held))
    }

    /// Attaches what is held from the start, which nothing can refuse.
    pub(super) fn attach_own(&mut self, holder: Holder, spec: Rc<EffectSpec>) -> Result<()> {
        let source = if let Holder::Monster(monster) = holder { Some(monster) } else { None };
        let effect = self.new_effect(holder, spec, Cause { source, ..Cause::default() })?;
        self.start_effect(effect)
    }

    fn new_effect(&mut self, holder: Holder, spec: Rc<EffectSpec>, cause: Cause) -> Result<EffectId> {
        self.add_effect(Effect {
            holder,
            source: cause.source,
            credit: self.acting,
            turns_left: (spec.turns > 0).then_some(spec.turns),
            timed_in: self.turn,
            state: spec.script.fresh_state(),
            generation: 0,
            is_attached: false,
            spec,
        })
    }

    pub(super) fn add_effect(&mut self, effect: Effect) -> Result<EffectId> {
        if let Some(slot) = self.free.pop() {
            let old = &mut self.effects[usize::from(slot)];
            *old = Effect { generation: old.generation + 1, ..effect };
            return Ok(EffectId::new(slot, old.generation));
        }
        let most = self.host.limits.effects.min(u16::MAX.into());
        if self.effects.len() >= most {
            return Err(exceeded("this battle has too many effects", "effects", most));
        }
        self.effects.push(Effect { generation: 0, ..effect });
        Ok(EffectId::new(self.effects.len() as u16 - 1, 0))
    }

    fn start_effect(&mut self, effect: EffectId) -> Result<()> {
        self.listen(effect);
        if !self[effect].spec.is_rule {
            self.record(|battle| battle.attach_event(effect));
        }
        self.run_effect_hook(Hook::OnAttach, effect)
    }

    pub(super) fn listen(&mut self, id: EffectId) {
        let (serial, attached_in) = (self.changes_to_listeners, self.turn);
        let effect = &mut self[id];
        (effect.is_attached, effect.timed_in) = (true, attached_in);
        let level = match effect.holder {
            Holder::Field => 0,
            Holder::Side(_) => 1,
            Holder::Monster(_) => 2,
        };
        let order = Order { priority: Reverse(effect.spec.priority), level, serial };
        let listener = Listener {
            order,
            hooks: hooks_of(effect),
            holder: effect.holder,
            effect: id,
            script: effect.spec.script.id,
            attached_in,
        };
        let position = self.listeners.partition_point(|other| other.order < order);
        self.listeners.insert(position, listener);
        self.note_change();
        self.add_hooks(listener.holder, listener.hooks);
    }

    pub(super) fn detach(&mut self, effect: EffectId) -> Result<()> {
        if !self[effect].is_attached {
            return Ok(());
        }
        self.unlisten(effect);
        self.record(|battle| Event::Detach {
            holder: battle.status_of(battle[effect].holder),
            effect: battle[effect].spec.sheet.name.text.clone(),
        });
        self.run_effect_hook(Hook::OnDetach, effect)
    }

    pub(super) fn unlisten(&mut self, effect: EffectId) {
        self[effect].is_attached = false;
        self.listeners.retain(|listener| listener.effect != effect);
        self.ended.push(effect.slot());
        self.listeners_changed();
    }

    pub(super) fn set_duration(&mut self, id: EffectId, turns: Option<u32>) {
        (self[id].turns_left, self[id].timed_in) = (turns, self.turn);
        let (hooks, script) = (hooks_of(&self[id]), self[id].spec.script.id);
        if let Some(listener) = self.listeners.iter_mut().find(|listener| listener.effect == id) {
            listener.script = script;
            if std::mem::replace(&mut listener.hooks, hooks) != hooks {
                self.listeners_changed();
            }
            self.is_stirred = true;
        }
    }

    /// Counts a turn of `me` off each effect that concerns it, and ends those at their last.
    #[inline(never)]
    pub(super) fn count_down(&mut self, me: MonsterId) -> Result<()> {
        self.is_stirred = true;
        let (side, turn, mut next) = (self[me].side, self.turn, 0);
        while let Some(&listener) = self.listeners.get(next) {
            next += 1;
            if !listener.hooks.has(Hook::Countdown) || !listener.concerns(me, side) {
                continue;
            }
            let effect = &mut self[listener.effect];
            if let Some(turns) = effect.turns_left.as_mut().filter(|_| effect.timed_in != turn) {
                *turns -= 1;
                if *turns == 0 {
                    self.detach(listener.effect)?;
                    next = self.listeners.partition_point(|other| other.order <= listener.order);
                }
            }
        }
        Ok(())
    }

    /// Lets new effects take the slots of those that have ended. Until now their hooks could still
    /// be running, and read their state.
    #[inline]
    pub(super) fn free_ended_effects(&mut self) {
        while let Some(slot) = self.ended.pop() {
            if self.effects[usize::from(slot)].generation < u16::MAX {
                self.free.push(slot);
            }
        }
    }

    /// Works out again which hooks concern each monster, so that the others cost it nothing.
    fn listeners_changed(&mut self) {
        self.note_change();
        self.hooks = Hooks::default();
        self.monsters.iter_mut().for_each(|monster| monster.hooks = Hooks::default());
        for index in 0..self.listeners.len() {
            self.add_hooks(self.listeners[index].holder, self.listeners[index].hooks);
        }
    }

    #[inline(always)]
    fn note_change(&mut self) {
        self.changes_to_listeners = self.changes_to_listeners.wrapping_add(1);
        self.is_stirred = true;
        self.work_left -= (self.listeners.len() / 16) as i32;
    }

    #[inline(always)]
    fn add_hooks(&mut self, holder: Holder, hooks: Hooks) {
        self.hooks = self.hooks | hooks;
        self.needs_review |= hooks.has(Hook::Judge);
        match holder {
            Holder::Monster(monster) => self[monster].hooks.0 |= hooks.0,
            _ => {
                let concerned = self
                    .monsters
                    .iter_mut()
                    .filter(|monster| [Holder::Field, Holder::Side(monster.side)].contains(&holder));
                concerned.for_each(|monster| monster.hooks.0 |= hooks.0);
            }
        }
    }

    fn attach_event(&self, id: EffectId) -> Event {
        let Effect { holder, spec, turns_left, .. } = &self[id];
        Event::Attach {
            holder: self.status_of(*holder),
            effect: spec.sheet.name.text.clone(),
            turns: *turns_left,
        }
    }
}

fn hooks_of(effect: &Effect) -> Hooks {
    let countdown =
        if effect.turns_left.is_some() { Hooks::of(&[Hook::Countdown]) } else { Hooks::default() };
    effect.spec.script.hooks | countdown
}
