//! Where effects are kept.

use std::rc::Rc;

use super::{Credit, Position};
use crate::battle::likelihood::rarely;
use crate::battle::{EffectId, EffectSpec, Holder, MonsterId, Script, Word};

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
}

impl Position {
    pub(in crate::battle) fn effects_of(&self, holder: Holder) -> impl Iterator<Item = EffectId> {
        self.held_by(holder).filter(|&effect| !self[effect].spec.is_rule)
    }

    /// A slot with `spec` in it, whose other fields are for the caller to set, unless `most` are in use.
    #[inline(always)]
    pub(in crate::battle) fn take_slot(
        &mut self,
        spec: &Rc<EffectSpec>,
        most: impl FnOnce() -> usize,
    ) -> Option<(EffectId, &mut Effect)> {
        let slot = if self.free_slots > 0 {
            self.free_slots -= 1;
            self.ended.swap_remove(self.free_slots)
        } else {
            self.add_slot(spec, most())?
        };
        let effect = &mut self.effects[usize::from(slot)];
        effect.generation = effect.generation.wrapping_add(1);
        if !Rc::ptr_eq(&effect.spec, spec) {
            effect.spec = spec.clone();
        }
        Some((EffectId::new(slot, effect.generation), effect))
    }

    #[inline(never)]
    fn add_slot(&mut self, spec: &Rc<EffectSpec>, most: usize) -> Option<u16> {
        let slot = u16::try_from(self.effects.len()).ok().filter(|&slot| usize::from(slot) < most)?;
        // Unlike `push`, this makes room first, and so builds the effect in its place.
        self.effects.resize_with(self.effects.len() + 1, || Effect {
            spec: spec.clone(),
            holder: Holder::Field,
            source: None,
            credit: Credit::NONE,
            turns_left: 0,
            parts: 0,
            timed_in: 0,
            state: 0,
            room: 0,
            generation: u16::MAX,
        });
        Some(slot)
    }

    /// Gives an effect the fresh state of its `script`, and the params that it is `given`.
    #[inline(always)]
    pub(in crate::battle) fn fill_state(&mut self, id: EffectId, script: &Script, given: &[Word]) {
        let slots = self.room_for(id, script.state.len() + given.len());
        slots.iter_mut().zip(&script.state).for_each(|(slot, &(_, value))| *slot = value);
        if !given.is_empty() {
            self.give(id, given);
        }
    }

    /// Puts the params that an effect is given after its state.
    #[inline(never)]
    pub(in crate::battle) fn give(&mut self, id: EffectId, given: &[Word]) {
        let own = self[id].spec.script.state.len();
        self.room_for(id, own + given.len())[own..].copy_from_slice(given);
    }

    /// So many words of an effect's state, which moves if its slot has too little room.
    #[inline(always)]
    fn room_for(&mut self, id: EffectId, length: usize) -> &mut [Word] {
        let effect = &mut self.effects[usize::from(id.slot())];
        if rarely!(length > effect.room as usize) {
            let (start, end) = (effect.state as usize, self.state.len());
            self.state.extend_from_within(start..start + effect.room as usize);
            self.state.resize(end + length, Word::NIL);
            (effect.state, effect.room) = (end as u32, length as u32);
        }
        &mut self.state[effect.state as usize..][..length]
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
}
