//! A position as one number, with or without its details.

use std::mem::{replace, take};

use crate::battle::runner::Details;
use crate::battle::{Position, SkillId};

/// A hash of 128 bits, so that no two positions of any search share one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::battle) struct Key(u64, u64);

impl std::hash::Hash for Key {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.0);
    }
}

impl Key {
    pub(super) const EMPTY: Key = Key(0x243f_6a88_85a3_08d3, 0x1319_8a2e_0370_7344);

    #[inline]
    pub fn whole(position: &Position) -> Self {
        let mut key = Self::EMPTY;
        position.write_key(&mut |word| key.add(word));
        key
    }

    /// It leaves out the last and next moves, and tells of the first skills only whether they have a use left.
    #[inline]
    pub(super) fn without_moves(position: &mut Position) -> Self {
        let count = Details::SKILLS.min(position.specs.set_up_skills as usize);
        let (mut uses, mut moves) = ([0; Details::SKILLS], [(SkillId(0), None); Details::MONSTERS]);
        for (skill, uses) in position.skills[..count].iter_mut().zip(&mut uses) {
            (*uses, skill.usage_left) = (skill.usage_left, skill.usage_left.min(1));
        }
        for (monster, moves) in position.monsters.iter_mut().zip(&mut moves) {
            *moves = (replace(&mut monster.next_skill, SkillId(0)), monster.last_skill.take());
        }
        let key = Self::whole(position);
        position.skills.iter_mut().zip(&uses[..count]).for_each(|(skill, &left)| skill.usage_left = left);
        for (monster, moves) in position.monsters.iter_mut().zip(moves) {
            (monster.next_skill, monster.last_skill) = moves;
        }
        key
    }

    /// It leaves out the time too, and so is only for a position between two turns.
    pub(super) fn without_details(position: &mut Position) -> Self {
        let mut clocks = [0.0; Details::MONSTERS];
        for (monster, clock) in position.monsters.iter_mut().zip(&mut clocks) {
            *clock = take(&mut monster.next_turn_time);
        }
        let time = (take(&mut position.turn), take(&mut position.round));
        let key = Self::without_moves(position);
        (position.turn, position.round) = time;
        position.monsters.iter_mut().zip(clocks).for_each(|(monster, clock)| monster.next_turn_time = clock);
        key
    }

    #[inline(always)]
    pub(super) fn add(&mut self, word: u64) {
        let fold = |word: u64, factor: u64| {
            let product = u128::from(word) * u128::from(factor);
            product as u64 ^ (product >> 64) as u64
        };
        *self = Key(fold(self.0 ^ word, 0x9e37_79b9_7f4a_7c15), fold(self.1 ^ word, 0xbf58_476d_1ce4_e5b9));
    }

    #[inline]
    pub(super) fn with(mut self, details: Details, position: &Position) -> Self {
        if details == Details::NONE {
            return self;
        }
        self.add(details.0.into());
        for (skill, id) in position.skills.iter().zip(0..Details::SKILLS as u32) {
            if details.has(Details::uses(SkillId(id))) {
                self.add(skill.usage_left as u64);
            }
        }
        if details.has(Details::TIME) {
            self.add(u64::from(position.turn) << 32 | u64::from(position.round));
            position.monsters.iter().for_each(|monster| self.add(monster.next_turn_time.to_bits()));
        }
        for (id, monster) in position.monster_ids().zip(&position.monsters) {
            if details.has(Details::moves(id)) {
                self.add(monster.next_skill.0.into());
                self.add(monster.last_skill.map_or(u64::MAX, |skill| skill.0.into()));
            }
        }
        self
    }
}
