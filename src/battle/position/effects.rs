//! Where effects are kept, and the order in which their hooks run.

use std::cmp::Reverse;
use std::rc::Rc;

use super::monster::StatScripts;
use super::{Credit, Monster, Position};
use crate::battle::{EffectId, EffectSpec, Holder, Hook, Hooks, MonsterId, ScriptId, Side, Symbol, Word};

#[derive(Clone)]
pub(crate) struct Effect {
    pub spec: Rc<EffectSpec>,
    pub holder: Holder,
    /// Who attached it.
    pub source: Option<MonsterId>,
    pub credit: Credit,
    /// 0 for no end.
    pub turns_left: u32,
    /// On a side or the field, the parts of its next turn that have passed.
    pub parts: u32,
    /// The turn in which its duration was set, which does not count towards it.
    pub timed_in: u32,
    /// Where its state starts among the position's, and how much room its slot has there.
    pub state: u32,
    pub room: u32,
    pub generation: u16,
    pub is_attached: bool,
}

/// An attached effect, with all that it takes to tell whether a hook concerns it.
#[derive(Clone, Copy)]
pub(crate) struct Listener {
    pub order: Order,
    pub hooks: Hooks,
    pub holder: Holder,
    pub effect: EffectId,
    pub script: ScriptId,
    pub attached_in: u32,
    pub is_timed: bool,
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
pub(crate) struct Order {
    priority: Reverse<i32>,
    level: u8,
    pub serial: u32,
}

impl Position {
    /// What a holder has attached, in the order that their hooks run. The field has the rules too.
    pub(in crate::battle) fn held_by(&self, holder: Holder) -> impl Iterator<Item = EffectId> {
        self.listeners
            .iter()
            .filter(move |listener| listener.holder == holder)
            .map(|listener| listener.effect)
    }

    pub(in crate::battle) fn effects_of(&self, holder: Holder) -> impl Iterator<Item = EffectId> {
        self.held_by(holder).filter(|&effect| !self[effect].spec.is_rule)
    }

    #[inline]
    pub(in crate::battle) fn find_effect(&self, holder: Holder, name: Symbol) -> Option<EffectId> {
        self.effects_of(holder).find(|&effect| self[effect].spec.sheet.name.symbol == name)
    }

    /// Gives an effect a slot, with fresh state and the params that it is `given`, unless `most` are in use.
    #[inline(always)]
    pub(in crate::battle) fn add_effect(
        &mut self,
        effect: Effect,
        given: &[Word],
        most: usize,
    ) -> Option<EffectId> {
        let id = if self.free_slots > 0 {
            self.free_slots -= 1;
            let slot = self.ended.swap_remove(self.free_slots);
            let old = &mut self.effects[usize::from(slot)];
            *old = Effect { generation: old.generation + 1, state: old.state, room: old.room, ..effect };
            EffectId::new(slot, old.generation)
        } else if self.effects.len() < most {
            self.effects.push(Effect { generation: 0, state: 0, room: 0, ..effect });
            EffectId::new(self.effects.len() as u16 - 1, 0)
        } else {
            return None;
        };
        if !given.is_empty() || !self[id].spec.script.state.is_empty() {
            self.give(id, given);
            let Effect { spec, state, .. } = &self.effects[usize::from(id.slot())];
            let slots = self.state[*state as usize..].iter_mut();
            slots.zip(&spec.script.state).for_each(|(slot, &(_, value))| *slot = value.into());
        }
        Some(id)
    }

    /// Puts the params that an effect is given after its state.
    pub(in crate::battle) fn give(&mut self, id: EffectId, given: &[Word]) {
        let effect = &mut self.effects[usize::from(id.slot())];
        let (start, own) = (effect.state as usize, effect.spec.script.state.len());
        if own + given.len() > effect.room as usize {
            let end = self.state.len();
            self.state.extend_from_within(start..start + effect.room as usize);
            self.state.resize(end + own + given.len(), Word::NIL);
            (effect.state, effect.room) = (end as u32, (own + given.len()) as u32);
        }
        self.state[effect.state as usize + own..]
            .iter_mut()
            .zip(given)
            .for_each(|(slot, &value)| *slot = value);
    }

    /// Lets go of a slot. Its effect's hooks may still be running, so it stays readable for this turn.
    #[inline(always)]
    pub(in crate::battle) fn drop_effect(&mut self, id: EffectId) {
        if id.generation() < u16::MAX {
            self.ended.push(id.slot());
        }
    }

    #[inline(always)]
    pub(in crate::battle) fn free_ended_effects(&mut self) {
        self.free_slots = self.ended.len();
    }

    #[inline(always)]
    pub(in crate::battle) fn listen(&mut self, id: EffectId) {
        (self[id].is_attached, self[id].timed_in) = (true, self.turn);
        let Listener { holder, hooks, is_timed, .. } = self.insert(id, self.changes_to_listeners, self.turn);
        if hooks.has(Hook::Stat) {
            return self.gather_hooks(holder);
        }
        self.hooks |= hooks;
        self.for_each_concerned(holder, |position, id| {
            position[id].hooks |= hooks;
            position[id].has_timed_effects |= is_timed;
        });
    }

    #[inline(always)]
    pub(in crate::battle) fn unlisten(&mut self, id: EffectId) {
        self[id].is_attached = false;
        self.remove(id);
        self.drop_effect(id);
        self.gather_hooks(self[id].holder);
    }

    /// Follows a change of an effect's spec or duration.
    pub(in crate::battle) fn listen_again(&mut self, id: EffectId) {
        if let Some(old) = self.remove(id) {
            let new = self.insert(id, old.order.serial, old.attached_in);
            if (old.hooks, old.is_timed) != (new.hooks, new.is_timed) || new.hooks.has(Hook::Stat) {
                self.gather_hooks(new.holder);
            }
        }
    }

    #[inline(always)]
    fn insert(&mut self, id: EffectId, serial: u32, attached_in: u32) -> Listener {
        let Effect { ref spec, holder, turns_left, .. } = self[id];
        let level = match holder {
            Holder::Field => 0,
            Holder::Side(_) => 1,
            Holder::Monster(_) => 2,
        };
        let listener = Listener {
            order: Order { priority: Reverse(spec.priority), level, serial },
            hooks: spec.script.hooks,
            holder,
            effect: id,
            script: spec.script.id,
            attached_in,
            is_timed: turns_left > 0,
        };
        // Nearly always it comes last.
        let before = self.listeners.iter().rposition(|other| other.order < listener.order);
        self.listeners.insert(before.map_or(0, |index| index + 1), listener);
        self.changes_to_listeners = self.changes_to_listeners.wrapping_add(1);
        listener
    }

    #[inline(always)]
    fn remove(&mut self, id: EffectId) -> Option<Listener> {
        self.changes_to_listeners = self.changes_to_listeners.wrapping_add(1);
        let index = self.listeners.iter().position(|listener| listener.effect == id)?;
        if index + 1 == self.listeners.len() {
            self.listeners.pop()
        } else {
            Some(self.listeners.remove(index))
        }
    }

    /// The index of the first listener that comes after `order`, which is likely to be near `guess`.
    #[inline]
    pub(in crate::battle) fn listener_after(&self, order: Order, guess: usize) -> usize {
        let earlier = &self.listeners[..guess.min(self.listeners.len())];
        let last = earlier.iter().rposition(|other| other.order <= order).map_or(0, |index| index + 1);
        last + self.listeners[last..].iter().take_while(|other| other.order <= order).count()
    }

    /// Works out again which hooks concern the monsters under `holder`, so that the others cost them nothing.
    pub(super) fn gather_hooks(&mut self, holder: Holder) {
        self.for_each_concerned(holder, |position, id| {
            let (side, mut all, mut hooks) = (position[id].side, Hooks::NONE, Hooks::NONE);
            let (mut is_timed, mut stat_scripts) = (false, StatScripts::default());
            for listener in &position.listeners {
                all |= listener.hooks;
                if listener.concerns(id, side) {
                    hooks |= listener.hooks;
                    is_timed |= listener.is_timed;
                    if listener.hooks.has(Hook::Stat) {
                        stat_scripts.push(listener.script);
                    }
                }
            }
            position.hooks = all;
            position[id] = Monster { hooks, has_timed_effects: is_timed, stat_scripts, ..position[id] };
        });
    }

    #[inline(always)]
    fn for_each_concerned(&mut self, holder: Holder, mut work: impl FnMut(&mut Self, MonsterId)) {
        if let Holder::Monster(id) = holder {
            return work(self, id);
        }
        for id in self.monster_ids() {
            if [Holder::Field, Holder::Side(self[id].side)].contains(&holder) {
                work(self, id);
            }
        }
    }
}
