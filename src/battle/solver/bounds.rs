//! What has been proved of a win rate.

use crate::battle::position::Plan;
use crate::battle::{Outcome, Side};

/// Win rates that differ by less than this are equal, but for rounding.
pub(super) const ROUNDING: f64 = 1e-13;

/// The least and the most that a win rate can be, in which a draw is half a win.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bounds {
    pub low: f64,
    pub high: f64,
}

impl Bounds {
    pub(super) const UNKNOWN: Bounds = Bounds { low: 0.0, high: 1.0 };
    pub(crate) const ZERO: Bounds = Bounds { low: 0.0, high: 0.0 };

    /// The first side's.
    pub(super) fn of(outcome: Outcome) -> Self {
        let rate = outcome.winner().map_or(0.5, |side| f64::from(side == Side::One));
        Self { low: rate, high: rate }
    }

    /// Turns the first side's into those of `side`, or back.
    pub(crate) fn seen_by(self, side: Side) -> Self {
        if side == Side::One { self } else { Self { low: 1.0 - self.high, high: 1.0 - self.low } }
    }

    pub(crate) fn plus(self, share: f64, other: Self) -> Self {
        Self { low: self.low + share * other.low, high: self.high + share * other.high }
    }

    /// What holds if both do.
    pub(super) fn within(self, other: Self) -> Self {
        Self { low: self.low.max(other.low), high: self.high.min(other.high) }
    }

    /// Those of the higher of the two rates.
    #[inline(always)]
    pub(super) fn raised_to(self, other: Self) -> Self {
        // `f64::max` takes longer, to allow for what is not a number.
        let higher = |one: f64, two: f64| if one > two { one } else { two };
        Self { low: higher(self.low, other.low), high: higher(self.high, other.high) }
    }

    /// Whether they tell all that matters to one who cares only about the rates inside `window`.
    pub(super) fn settles(self, window: Self) -> bool {
        self.high - self.low <= ROUNDING
            || self.high <= window.low + ROUNDING
            || self.low >= window.high - ROUNDING
    }

    /// Whether they are no further apart than rounding can have left them after many turns.
    pub(crate) fn is_exact(self) -> bool {
        self.high - self.low < 1e-10
    }

    pub(crate) fn middle(self) -> f64 {
        self.low.midpoint(self.high)
    }
}

/// The first side's win rate from a position, and the moves that best play goes on to use.
#[derive(Clone, Copy)]
pub(super) struct Prospects {
    pub bounds: Bounds,
    /// A bit for each of the first skills.
    pub used: u32,
}

impl Prospects {
    pub const ZERO: Prospects = Prospects { bounds: Bounds::ZERO, used: 0 };
    pub const UNKNOWN: Prospects = Prospects { bounds: Bounds::UNKNOWN, used: 0 };

    pub fn plus(self, share: f64, other: Self) -> Self {
        let used = if share > 0.0 { other.used } else { 0 };
        Self { bounds: self.bounds.plus(share, other.bounds), used: self.used | used }
    }
}

/// A plan's bit in `Prospects::used`.
pub(super) fn skill_bit(plan: Plan) -> u32 {
    if let Plan::Use(skill, _) = plan { 1u32.checked_shl(skill.0).unwrap_or(0) } else { 0 }
}
