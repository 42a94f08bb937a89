//! What is kept of a match-up's battles, and how the threads' parts of it are joined.

use crate::battle::{Battle, Side};

/// A battle that has just ended.
pub(crate) struct Played<'a> {
    pub battle: &'a Battle,
    /// Its number in its match-up.
    pub index: u32,
    /// The contender that had the first seat.
    pub first: Side,
    /// The contender that won.
    pub winner: Option<Side>,
}

/// Turns a contender into its seat, or a seat into its contender, when `first` has the first seat.
pub(crate) fn reseat(side: Side, first: Side) -> Side {
    if side == first { Side::One } else { Side::Two }
}

impl Played<'_> {
    /// The first contender's: 2 for a win, 1 for a draw.
    pub fn points(&self) -> u8 {
        self.winner.map_or(1, |winner| 2 * u8::from(winner == Side::One))
    }

    /// What a contender has left, and its maximum.
    #[inline]
    pub fn health(&self, contender: Side) -> [i64; 2] {
        self.battle.health(reseat(contender, self.first))
    }
}

pub(crate) trait Record: Default {
    fn add_battle(&mut self, played: &Played);

    /// Sees a `Battle` for the last time, when its tallies are complete.
    fn add_tallies(&mut self, _battle: &Battle, _first: Side) {}

    /// Learns that no dice were rolled, so that it holds one battle of each seat order.
    fn mark_exact(&mut self);
}

/// The result of some of a match-up's battles. The order in which such parts are joined must not matter.
pub(crate) trait Merge: Send + Sized {
    /// Whether it rolled no dice, and so is the whole result.
    fn is_exact(&self) -> bool;

    /// Adds a part when neither is exact.
    fn add(&mut self, other: Self);

    fn merge(&mut self, other: Self) {
        match (self.is_exact(), other.is_exact()) {
            (true, _) => {}
            (false, true) => *self = other,
            (false, false) => self.add(other),
        }
    }
}

impl<T: Merge> Merge for Vec<T> {
    fn is_exact(&self) -> bool {
        self.iter().all(T::is_exact)
    }

    fn add(&mut self, other: Self) {
        self.iter_mut().zip(other).for_each(|(sum, part)| sum.merge(part));
    }
}
