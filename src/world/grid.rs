//! Finds the boxes that overlap a box without looking at all of them.

use super::Bounds;

/// Along each side, how many times larger each size of cell is than the last, and how many sizes there are.
const GROWTH: f64 = 4.0;
const LEVELS: usize = 16;
const NONE: u32 = u32::MAX;

/// Numbered boxes on an endless plane. Each is filed by its centre, among cells that are at least its size.
pub(crate) struct Grid {
    smallest_cell: f64,
    levels: Vec<Level>,
    entries: Vec<Entry>,
}

#[derive(Clone, Copy)]
struct Entry {
    bounds: Bounds,
    /// Its level, and the next box in its bucket.
    level: u32,
    next: u32,
}

/// Cells of one size, hashed into buckets.
struct Level {
    cell: [f64; 2],
    /// The most that one of its boxes has reached from its centre.
    reach: [f64; 2],
    buckets: Vec<u32>,
    count: usize,
}

impl Grid {
    /// An empty grid that suits boxes of about these sizes.
    pub fn new(mut sizes: Vec<f64>) -> Self {
        sizes.retain(|size| *size > 0.0);
        let middle = sizes.len() / 2;
        let usual =
            if sizes.is_empty() { 8.0 } else { *sizes.select_nth_unstable_by(middle, f64::total_cmp).1 };
        Self { smallest_cell: 2.0 * usual.min(1e100), levels: Vec::new(), entries: Vec::new() }
    }

    /// Where the box `number` was last put.
    pub fn bounds(&self, number: usize) -> Bounds {
        self.entries[number].bounds
    }

    /// Files the box `number`, or moves it.
    pub fn put(&mut self, number: usize, bounds: Bounds) {
        if self.entries.len() <= number {
            self.entries.resize(number + 1, Entry { bounds, level: NONE, next: NONE });
        }
        self.remove(number);
        let index = self.level_for(&bounds);
        let level = &mut self.levels[index];
        level.reach = [level.reach[0].max(bounds.width / 2.0), level.reach[1].max(bounds.height / 2.0)];
        level.count += 1;
        if level.count * 2 > level.buckets.len() {
            let filed: Vec<_> = level.all(&self.entries).collect();
            level.buckets = vec![NONE; level.buckets.len() * 4];
            filed.into_iter().for_each(|other| level.link(other, &mut self.entries));
        }
        self.entries[number] = Entry { bounds, level: index as u32, next: NONE };
        level.link(number, &mut self.entries);
    }

    pub fn remove(&mut self, number: usize) {
        let Some(&Entry { bounds, level, next }) = self.entries.get(number) else { return };
        let Some(level) = self.levels.get_mut(level as usize) else { return };
        let bucket = level.bucket(level.cell_at([bounds.x, bounds.y]));
        let before = level.chain(bucket, &self.entries).take_while(|other| *other != number).last();
        *before.map_or(&mut level.buckets[bucket], |before| &mut self.entries[before].next) = next;
        level.count -= 1;
        self.entries[number].level = NONE;
    }

    /// The numbers of the boxes that overlap `bounds`, in order.
    pub fn overlapping(&self, bounds: &Bounds) -> Vec<usize> {
        let mut found = Vec::new();
        let overlaps = |number: &usize| self.entries[*number].bounds.overlaps(bounds);
        for level in self.levels.iter().filter(|level| level.count > 0) {
            // A little more, so that no rounding leaves a cell out.
            let [across, down] = [0, 1].map(|axis| level.reach[axis] + level.cell[axis] / 1024.0);
            let [left, top] = level.cell_at([bounds.left() - across, bounds.top() - down]);
            let [right, bottom] = level.cell_at([bounds.right() + across, bounds.bottom() + down]);
            let span = |from: i32, to: i32| f64::from(to) - f64::from(from) + 1.0;
            if span(left, right) * span(top, bottom) > level.buckets.len() as f64 {
                found.extend(level.all(&self.entries).filter(overlaps));
                continue;
            }
            for row in top..=bottom {
                for column in left..=right {
                    found.extend(level.chain(level.bucket([column, row]), &self.entries).filter(overlaps));
                }
            }
        }
        found.sort_unstable();
        found.dedup();
        found
    }

    fn level_for(&mut self, bounds: &Bounds) -> usize {
        let cell = [bounds.width, bounds.height].map(|side| {
            (1..LEVELS).fold(self.smallest_cell, |cell, _| if cell < side { cell * GROWTH } else { cell })
        });
        self.levels.iter().position(|level| level.cell == cell).unwrap_or_else(|| {
            self.levels.push(Level { cell, reach: [0.0; 2], buckets: vec![NONE; 4], count: 0 });
            self.levels.len() - 1
        })
    }
}

impl Level {
    /// The cells on either side of 0 are one, which spares rounding down.
    fn cell_at(&self, point: [f64; 2]) -> [i32; 2] {
        [0, 1].map(|axis| (point[axis] / self.cell[axis]) as i32)
    }

    /// Neighbours in a row are neighbours in memory.
    fn bucket(&self, [column, row]: [i32; 2]) -> usize {
        let start = (row as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - self.buckets.len().ilog2());
        (start as usize).wrapping_add(column as usize) & (self.buckets.len() - 1)
    }

    fn link(&mut self, number: usize, entries: &mut [Entry]) {
        let Bounds { x, y, .. } = entries[number].bounds;
        let bucket = self.bucket(self.cell_at([x, y]));
        entries[number].next = std::mem::replace(&mut self.buckets[bucket], number as u32);
    }

    fn chain<'a>(&self, bucket: usize, entries: &'a [Entry]) -> impl Iterator<Item = usize> + use<'a> {
        let number = |link: u32| (link != NONE).then_some(link as usize);
        std::iter::successors(number(self.buckets[bucket]), move |&last| number(entries[last].next))
    }

    fn all(&self, entries: &[Entry]) -> impl Iterator<Item = usize> {
        (0..self.buckets.len()).flat_map(move |bucket| self.chain(bucket, entries))
    }
}
