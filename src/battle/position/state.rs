//! The `state` of skills, strategies and effects, which all lies in one list.

use super::Position;
use crate::battle::likelihood::rarely;
use crate::battle::{Entity, Hook, Script, Word};

impl Position {
    pub(super) fn add_state(&mut self, script: &Script) -> u32 {
        let start = self.state.len() as u32;
        self.state.extend(script.state.iter().map(|&(_, value)| value));
        start
    }

    /// Where the state of an entity that has a script starts.
    #[inline(always)]
    pub(in crate::battle) fn state_start(&self, entity: Entity) -> usize {
        (match entity {
            Entity::Skill(id) => self[id].state,
            Entity::Effect(id) => self[id].state,
            Entity::Strategy(id) => self[id].state,
            Entity::Monster(_) | Entity::Side(_) | Entity::Field | Entity::Event => 0,
        }) as usize
    }

    #[inline(always)]
    pub(in crate::battle) fn state_of(&self, entity: Entity, index: usize) -> Word {
        self.state.get(self.state_start(entity) + index).copied().unwrap_or_default()
    }

    #[inline(always)]
    pub(in crate::battle) fn set_state(&mut self, entity: Entity, index: usize, value: Word) {
        let index = self.state_start(entity) + index;
        if let Some(slot) = self.state.get_mut(index) {
            *slot = value;
        }
        if let Entity::Effect(id) = entity
            && rarely!(self.hooks.has(Hook::Stat))
            && self[id].spec.script.hooks.has(Hook::Stat)
        {
            self.forget_stat_bases(self[id].holder.into());
        }
    }

    /// The same for a value that is a finite number, and for no other. Gives it as it was stored.
    #[inline(always)]
    pub(in crate::battle) fn set_state_to_number(
        &mut self,
        entity: Entity,
        index: usize,
        value: Word,
    ) -> Option<Word> {
        let number = Word::number(value.storable_number()?);
        self.set_state(entity, index, number);
        Some(number)
    }

    /// Where all of an entity's state lies, with the params that it was given.
    #[inline]
    pub(in crate::battle) fn state_range(&self, entity: Entity) -> std::ops::Range<usize> {
        let length = self.script(entity).map_or(0, |script| script.state.len() + script.given.len());
        self.state_start(entity)..self.state_start(entity) + length
    }
}
