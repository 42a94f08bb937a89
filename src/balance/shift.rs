//! Two versions of a match-up, played on the same seeds. A battle that the difference between them
//! does not touch ends the same way in both, and so adds no noise.

use super::bout::{Bout, Played, Record};
use super::crew::Part;
use super::estimate::{Confidence, Mean};
use super::round::Batch;
use super::score::add_counts;
use super::{Estimate, Plan, Score};
use crate::diagnostic::Result;

/// A batch's score, and the points of each of its battles.
#[derive(Default)]
pub(super) struct Run {
    score: Score,
    points: Vec<u8>,
}

impl Record for Run {
    #[inline]
    fn add_battle(&mut self, played: &Played) {
        self.score.add_battle(played);
        self.points.push(played.points());
    }
}

impl Run {
    pub fn play(batch: &Batch, bout: Bout) -> Result<Self> {
        let mut run = Self::default();
        run.score.is_exact = batch.play(bout, &mut run)?;
        Ok(run)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Shift {
    pub before: Score,
    pub after: Score,
    /// For each seat order, the battles in which the first contender gained -2 to 2 points.
    gains: [[u32; 5]; 2],
}

impl Shift {
    pub fn between(before: &Run, after: &Run, plan: &Plan) -> Self {
        let mut gains = [[0; 5]; 2];
        // An exact run has each seat order once, and would have gone the same way each time.
        let pairs = before.points.iter().cycle().zip(after.points.iter().cycle());
        for ((old, new), index) in pairs.take(before.points.len().max(after.points.len())).zip(0..) {
            gains[plan.place_of(index).0][usize::from(2 + new - old)] += 1;
        }
        Self { before: before.score, after: after.score, gains }
    }

    /// The same battles, with the contenders named the other way round.
    pub fn reversed(mut self) -> Self {
        self.gains.as_flattened_mut().reverse();
        Self { before: self.before.reversed(), after: self.after.reversed(), ..self }
    }

    /// The gain, on a scale where 0.5 is none. [`gain`] reads it.
    pub fn mean(&self) -> Mean {
        Mean::of(&self.gains, self.is_exact())
    }
}

/// The change in win rate that a mean of shifts shows.
pub(super) fn gain(mean: Mean, confidence: Confidence) -> Estimate {
    mean.estimate(confidence).map(|scaled| 2.0 * scaled - 1.0)
}

impl Part for Shift {
    fn is_exact(&self) -> bool {
        self.before.is_exact && self.after.is_exact
    }

    fn absorb(&mut self, other: Self) {
        self.before.join(other.before);
        self.after.join(other.after);
        add_counts(&mut self.gains, &other.gains);
    }
}
