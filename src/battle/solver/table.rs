//! What has been proved of positions.
//!
//! Most positions differ only in uses that never run out, in last moves that no script looks at, or in
//! times that leave all turns in their order. So a key leaves those details out, and each entry says what
//! its proof needed of them. A position that does not meet those needs is looked up again, with what
//! it lacks in its key.

use std::mem::take;

use rustc_hash::FxHashMap;

use super::bounds::Prospects;
use super::needs::{Levels, Needs, Players};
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
    #[inline]
    pub fn whole(position: &Position) -> Self {
        let mut key = Key(0x243f_6a88_85a3_08d3, 0x1319_8a2e_0370_7344);
        position.write_key(&mut |word| key.add(word));
        key
    }

    /// The key of a position without its details. For fixed players it keeps the places in the cycles of
    /// moves, and the time, since they seldom come to one position at two times.
    pub(super) fn of(position: &mut Position, levels: &Levels, players: Players) -> Self {
        let count = Details::SKILLS.min(position.specs.set_up_skills as usize);
        let mut uses = [0; Details::SKILLS];
        for (skill, uses) in position.skills[..count].iter_mut().zip(&mut uses) {
            (*uses, skill.usage_left) = (skill.usage_left, skill.usage_left.min(1));
        }
        let mut moves = [(SkillId(0), None, 0.0); Details::MONSTERS];
        for (monster, moves) in position.monsters.iter_mut().zip(&mut moves) {
            *moves = (monster.next_skill, monster.last_skill.take(), take(&mut monster.next_turn_time));
            if players == Players::Best {
                monster.next_skill = SkillId(0);
            }
        }
        let time = (take(&mut position.turn), take(&mut position.round));
        let mut key = Self::whole(position);
        key.add(levels.is_blurred().into());
        (position.turn, position.round) = time;
        position.skills.iter_mut().zip(&uses[..count]).for_each(|(skill, &left)| skill.usage_left = left);
        for (monster, moves) in position.monsters.iter_mut().zip(moves) {
            (monster.next_skill, monster.last_skill, monster.next_turn_time) = moves;
        }
        if players == Players::Fixed { key.with(Details::TIME, position) } else { key }
    }

    #[inline(always)]
    fn add(&mut self, word: u64) {
        let fold = |word: u64, factor: u64| {
            let product = u128::from(word) * u128::from(factor);
            product as u64 ^ (product >> 64) as u64
        };
        *self = Key(fold(self.0 ^ word, 0x9e37_79b9_7f4a_7c15), fold(self.1 ^ word, 0xbf58_476d_1ce4_e5b9));
    }

    #[inline]
    fn with(mut self, details: Details, position: &Position) -> Self {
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

    fn shard(self) -> usize {
        self.1 as usize % Table::SHARDS
    }
}

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub prospects: Prospects,
    pub needs: Needs,
    /// How often it has been searched, and the horizon up to which a search can tell no more.
    pub searches: u8,
    pub horizon: u8,
}

/// It is in shards, so that growing takes little more memory than it keeps.
pub(super) struct Table {
    shards: Vec<FxHashMap<Key, Entry>>,
    capacity: usize,
}

impl Table {
    const SHARDS: usize = 64;

    pub fn new() -> Self {
        Self { shards: vec![FxHashMap::default(); Self::SHARDS], capacity: 0 }
    }

    /// The bytes that it takes, and that it would if a shard grew.
    pub fn size(&self) -> usize {
        (self.capacity + 4 * self.capacity / Self::SHARDS) / 7 * 8 * (size_of::<(Key, Entry)>() + 1)
    }

    #[inline]
    pub fn find(&self, base: Key, position: &Position, levels: &Levels) -> Option<&Entry> {
        let mut path = Path { base, details: Details::NONE };
        loop {
            let key = path.base.with(path.details, position);
            let entry = self.shards[key.shard()].get(&key)?;
            if path.ends_at(&entry.needs, levels) {
                return Some(entry);
            }
        }
    }

    /// Leaves the entry where `find` ends. On its way, a copy shows which details the next key needs.
    pub fn store(&mut self, base: Key, position: &Position, levels: &Levels, entry: Entry) {
        let mut path = Path { base, details: Details::NONE };
        loop {
            let key = path.base.with(path.details, position);
            let shard = &mut self.shards[key.shard()];
            let capacity = shard.capacity();
            let stored = shard.entry(key).or_insert(entry);
            let is_stored = path.ends_at(&stored.needs, levels) && {
                *stored = entry;
                path.ends_at(&entry.needs, levels)
            };
            self.capacity += shard.capacity() - capacity;
            if is_stored {
                return;
            }
        }
    }
}

/// What the next key of a look-up is made of.
struct Path {
    base: Key,
    details: Details,
}

impl Path {
    /// Whether an entry at its key holds for the position. If not, it moves on to another key.
    #[inline]
    fn ends_at(&mut self, needs: &Needs, levels: &Levels) -> bool {
        if let Some(is_above) = needs.misses_lag(levels) {
            self.base.add(u64::MAX - u64::from(is_above));
            return false;
        }
        let (before, unmet) = (self.details, needs.unmet(levels));
        self.details |= unmet;
        before.has(unmet)
    }
}
