//! Finds the objects near a box without looking at all of them.

use super::Bounds;

/// How far an object can move before the grid has to be told.
const MARGIN: f64 = 8.0;
/// A box over more cells than this is cheaper to test than to file.
const MOST_CELLS: f64 = 64.0;

/// Square cells over an endless plane, hashed into buckets. Objects are numbered from 0.
pub(crate) struct Grid {
    cell_size: f64,
    /// Each bucket's latest link.
    buckets: Vec<Option<u32>>,
    links: Vec<Link>,
    large: Vec<usize>,
    /// Where each object was filed, with the margin.
    rooms: Vec<Option<Bounds>>,
}

struct Link {
    object: u32,
    earlier: Option<u32>,
}

impl Grid {
    pub fn new(objects: &[Option<Bounds>]) -> Self {
        let mut sizes: Vec<f64> = objects.iter().flatten().map(|one| one.width.max(one.height)).collect();
        let middle = sizes.len() / 2;
        let usual_size =
            if sizes.is_empty() { 0.0 } else { *sizes.select_nth_unstable_by(middle, f64::total_cmp).1 };
        let mut grid = Self {
            cell_size: usual_size + 2.0 * MARGIN,
            buckets: vec![None; (objects.len() * 4).next_power_of_two()],
            links: Vec::with_capacity(objects.len() * 4),
            large: Vec::new(),
            rooms: Vec::with_capacity(objects.len()),
        };
        for (object, bounds) in objects.iter().enumerate() {
            bounds.inspect(|bounds| grid.file(object, bounds));
        }
        grid
    }

    /// Notes where an object is now. One that is new, or has left its margin, is filed again.
    pub fn file(&mut self, object: usize, bounds: &Bounds) {
        if self.rooms.len() <= object {
            self.rooms.resize(object + 1, None);
        }
        if self.rooms[object].is_some_and(|room| room.encloses(bounds)) {
            return;
        }
        let room = bounds.grown(MARGIN);
        self.rooms[object] = Some(room);
        let Some(buckets) = self.buckets_under(&room) else { return self.large.push(object) };
        for bucket in buckets {
            let earlier = self.buckets[bucket].replace(self.links.len() as u32);
            self.links.push(Link { object: object as u32, earlier });
        }
    }

    /// The objects that may overlap `bounds`, in order.
    pub fn near(&self, bounds: &Bounds) -> Vec<usize> {
        let is_near = |object: &usize| self.rooms[*object].is_some_and(|room| room.overlaps(bounds));
        let Some(buckets) = self.buckets_under(bounds) else {
            return (0..self.rooms.len()).filter(is_near).collect();
        };
        let mut found = Vec::with_capacity(32);
        found.extend(self.large.iter().copied().filter(is_near));
        for bucket in buckets {
            let link = |at: Option<u32>| at.map(|at| &self.links[at as usize]);
            let chain = std::iter::successors(link(self.buckets[bucket]), |later| link(later.earlier));
            found.extend(chain.map(|link| link.object as usize).filter(is_near));
        }
        found.sort_unstable();
        found.dedup();
        found
    }

    fn buckets_under(&self, bounds: &Bounds) -> Option<impl Iterator<Item = usize> + use<>> {
        let [left, right, top, bottom] = [bounds.left(), bounds.right(), bounds.top(), bounds.bottom()]
            .map(|edge| (edge / self.cell_size).floor());
        let is_small = (right - left + 1.0) * (bottom - top + 1.0) <= MOST_CELLS;
        let mask = self.buckets.len() - 1;
        let bucket = move |column: i32, row: i32| {
            (column as usize).wrapping_add((row as usize).wrapping_mul(40_503)) & mask
        };
        let row = move |row| (left as i32..=right as i32).map(move |column| bucket(column, row));
        is_small.then(|| (top as i32..=bottom as i32).flat_map(row))
    }
}
