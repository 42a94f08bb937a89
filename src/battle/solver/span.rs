//! Ranges of the health of the two leads.

/// A health for each side's lead.
pub(super) type Healths = [i32; 2];

pub(super) fn each(one: Healths, two: Healths, combine: impl Fn(i32, i32) -> i32) -> Healths {
    [combine(one[0], two[0]), combine(one[1], two[1])]
}

/// All the pairs from `low` to `high`. A table of them has a row for each health of the first side's lead.
#[derive(Clone, Copy, Default)]
pub(super) struct Span {
    pub low: Healths,
    pub high: Healths,
}

impl Span {
    pub fn only(healths: Healths) -> Self {
        Self { low: healths, high: healths }
    }

    pub fn length(self, side: usize) -> usize {
        self.high[side].abs_diff(self.low[side]) as usize + 1
    }

    pub fn area(self) -> usize {
        self.length(0).saturating_mul(self.length(1))
    }

    /// Where a pair is in its table.
    pub fn index(self, [one, two]: Healths) -> usize {
        (one - self.low[0]) as usize * self.length(1) + (two - self.low[1]) as usize
    }

    pub fn moved(self, change: Healths) -> Self {
        let [low, high] = [self.low, self.high].map(|end| each(end, change, i32::wrapping_add));
        Self { low, high }
    }

    pub fn join(self, other: Self) -> Self {
        Self { low: each(self.low, other.low, i32::min), high: each(self.high, other.high, i32::max) }
    }

    pub fn overlap(self, other: Self) -> Option<Self> {
        let (low, high) = (each(self.low, other.low, i32::max), each(self.high, other.high, i32::min));
        (low[0] <= high[0] && low[1] <= high[1]).then_some(Self { low, high })
    }

    pub fn halves(self) -> [Self; 2] {
        let (side, mut halves) = (usize::from(self.length(1) > self.length(0)), [self; 2]);
        halves[0].high[side] = self.low[side] + (self.high[side] - self.low[side]) / 2;
        halves[1].low[side] = halves[0].high[side] + 1;
        halves
    }

    /// What is left of it without the pairs from `low` up.
    pub fn below(self, low: Healths) -> impl Iterator<Item = Self> {
        let rows = Self { high: [low[0] - 1, self.high[1]], ..self };
        let columns = Self { low: [low[0], self.low[1]], high: [self.high[0], low[1] - 1] };
        [rows, columns].into_iter().filter_map(move |part| part.overlap(self))
    }
}
