//! Keeps what was used lately, within a size.

use std::hash::Hash;

use rustc_hash::FxHashMap;

/// Two generations: what is not used for the whole of one is dropped.
pub(crate) struct Cache<K, V> {
    young: FxHashMap<K, (V, usize)>,
    old: FxHashMap<K, (V, usize)>,
    young_bytes: usize,
    most_bytes: usize,
}

impl<K: Hash + Eq + Clone, V: Clone> Cache<K, V> {
    pub fn new(most_bytes: usize) -> Self {
        Self { young: FxHashMap::default(), old: FxHashMap::default(), young_bytes: 0, most_bytes }
    }

    #[inline]
    pub fn get(&mut self, key: &K) -> Option<V> {
        if let Some((value, _)) = self.young.get(key) {
            return Some(value.clone());
        }
        let (value, bytes) = self.old.remove(key)?;
        Some(self.keep(key.clone(), value, bytes))
    }

    pub fn keep(&mut self, key: K, value: V, bytes: usize) -> V {
        const OVERHEAD: usize = 160;
        if self.young_bytes + bytes > self.most_bytes / 2 {
            self.age();
        }
        self.young_bytes += bytes + OVERHEAD;
        self.young.insert(key, (value.clone(), bytes));
        value
    }

    pub fn age(&mut self) {
        self.old = std::mem::take(&mut self.young);
        self.young_bytes = 0;
    }
}
