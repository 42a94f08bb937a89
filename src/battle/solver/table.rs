//! What has been proved of positions.
//!
//! Most positions differ only in uses that never run out, in last moves that no script looks at, or in
//! times that leave all turns in their order. So a key leaves those details out, and each entry says what
//! its proof needed of them. A position that does not meet those needs is looked up again, with what
//! it lacks in its key.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::bounds::Prospects;
use super::key::Key;
use super::needs::{Levels, Needs};
use crate::battle::Position;
use crate::battle::runner::Details;

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub prospects: Prospects,
    pub needs: Needs,
    /// How often it has been searched, and the horizon up to which a search can tell no more.
    pub searches: u8,
    pub horizon: u8,
}

/// It grows in few steps, since the allocator holds on to what each leaves behind.
pub(super) struct Table {
    entries: IndexMap<Key, Entry, FxBuildHasher>,
    pub most_bytes: usize,
}

impl Table {
    const GROWTH: usize = 16;
    /// An entry with its key and hash, its part of the index, and what growing has left behind.
    const ENTRY_BYTES: usize = (size_of::<(u64, Key, Entry)>() + 21) * Self::GROWTH / (Self::GROWTH - 1);

    pub fn new(most_bytes: usize) -> Self {
        Self { entries: IndexMap::default(), most_bytes }
    }

    /// The bytes that it takes.
    pub fn size(&self) -> usize {
        self.entries.len() * Self::ENTRY_BYTES
    }

    /// Says whether there is room for another entry.
    fn make_room(&mut self) -> bool {
        let count = self.entries.len();
        let sizes = std::iter::successors(Some(self.most_bytes / Self::ENTRY_BYTES), |size| {
            Some(size / Self::GROWTH)
        });
        count < self.entries.capacity()
            || (sizes.take_while(|&size| size > count).last())
                .is_some_and(|size| self.entries.try_reserve_exact(size - count).is_ok())
    }

    #[inline]
    pub fn find(&self, base: Key, position: &Position, levels: &Levels) -> Option<&Entry> {
        let mut path = Path { base, details: Details::NONE };
        loop {
            let entry = self.entries.get(&path.base.with(path.details, position))?;
            if path.ends_at(&entry.needs, levels) {
                return Some(entry);
            }
        }
    }

    /// Leaves the entry where `find` ends. On its way, a copy shows which details the next key needs.
    /// Says whether there was room.
    pub fn store(&mut self, base: Key, position: &Position, levels: &Levels, entry: Entry) -> bool {
        let mut path = Path { base, details: Details::NONE };
        while self.make_room() {
            let stored = self.entries.entry(path.base.with(path.details, position)).or_insert(entry);
            if path.ends_at(&stored.needs, levels) {
                *stored = entry;
                if path.ends_at(&entry.needs, levels) {
                    return true;
                }
            }
        }
        false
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
