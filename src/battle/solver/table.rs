//! What has been proved of positions.
//!
//! Most positions differ only in uses that never run out, or in last moves that no script looks at.
//! So a key leaves those details out, and each entry says what its proof needed of them. A position
//! that does not meet those needs is looked up again, with the details that it lacks in its key.

use rustc_hash::FxHashMap;

use super::bounds::Prospects;
use crate::battle::runner::Details;
use crate::battle::{Position, SkillId};

/// The uses that are left of each skill that a key leaves out.
pub(super) type Uses = [i32; Details::SKILLS];

pub(super) fn uses_of(position: &Position) -> Uses {
    let mut uses = [0; Details::SKILLS];
    let skills = &position.skills[..position.specs.set_up_skills as usize];
    uses.iter_mut().zip(skills).for_each(|(left, skill)| *left = skill.usage_left);
    uses
}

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

    /// The key of a position without its details. It keeps the places in the cycles of moves, if they `cycle`.
    pub(super) fn of(position: &mut Position, uses: &Uses, cycle: bool) -> Self {
        let count = uses.len().min(position.specs.set_up_skills as usize);
        position.skills[..count].iter_mut().for_each(|skill| skill.usage_left = skill.usage_left.min(1));
        let mut moves = [(SkillId(0), None); Details::MONSTERS];
        for (monster, moves) in position.monsters.iter_mut().zip(&mut moves) {
            *moves = (monster.next_skill, monster.last_skill.take());
            if !cycle {
                monster.next_skill = SkillId(0);
            }
        }
        let key = Self::whole(position);
        position.skills.iter_mut().zip(&uses[..count]).for_each(|(skill, &left)| skill.usage_left = left);
        for (monster, moves) in position.monsters.iter_mut().zip(moves) {
            (monster.next_skill, monster.last_skill) = moves;
        }
        key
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
    pub fn with(mut self, details: Details, position: &Position) -> Self {
        if details == Details::NONE {
            return self;
        }
        self.add(details.0.into());
        for (skill, id) in position.skills.iter().zip(0..Details::SKILLS as u32) {
            if details.has(Details::uses(SkillId(id))) {
                self.add(skill.usage_left as u64);
            }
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

/// What a proof has needed of a position's details.
#[derive(Clone, Copy)]
pub(super) struct Needs {
    /// The most uses of each skill that it spends. It holds wherever more are left.
    pub spent: [u8; Details::SKILLS],
    /// The details that must be just as they were.
    pub exact: Details,
}

impl Needs {
    pub const NONE: Needs = Needs { spent: [0; Details::SKILLS], exact: Details::NONE };

    /// Those of a proof that began with `uses`, brought them down to `fewest`, and looked at `seen`.
    pub fn new(uses: &Uses, fewest: &Uses, seen: Details) -> Self {
        let spent: Uses = std::array::from_fn(|index| uses[index] - fewest[index]);
        let run_out = skills_where(|index| spent[index] >= uses[index].clamp(1, u8::MAX.into()));
        Self { spent: spent.map(|spent| spent.min(u8::MAX.into()) as u8), exact: seen | run_out }
    }

    #[inline]
    fn unmet(&self, uses: &Uses) -> Details {
        self.exact | skills_where(|index| i32::from(self.spent[index]) >= uses[index].max(1))
    }
}

#[inline(always)]
fn skills_where(holds: impl Fn(usize) -> bool) -> Details {
    Details((0..Details::SKILLS).fold(0, |bits, index| bits | u32::from(holds(index)) << index))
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
    pub fn find(&self, base: Key, position: &Position, uses: &Uses) -> Option<&Entry> {
        let mut details = Details::NONE;
        loop {
            let key = base.with(details, position);
            let entry = self.shards[key.shard()].get(&key)?;
            let unmet = entry.needs.unmet(uses);
            if details.has(unmet) {
                return Some(entry);
            }
            details |= unmet;
        }
    }

    /// Leaves the entry where `find` ends. On its way, a copy shows which details the next key needs.
    pub fn store(&mut self, base: Key, position: &Position, uses: &Uses, entry: Entry) {
        let mut details = Details::NONE;
        loop {
            let key = base.with(details, position);
            let shard = &mut self.shards[key.shard()];
            let capacity = shard.capacity();
            let stored = shard.entry(key).or_insert(entry);
            if details.has(stored.needs.unmet(uses)) {
                *stored = entry;
            }
            let unmet = stored.needs.unmet(uses);
            self.capacity += shard.capacity() - capacity;
            if details.has(unmet) {
                return;
            }
            details |= unmet;
        }
    }
}
