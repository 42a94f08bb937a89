//! Two versions of a match-up, played on the same seeds. A battle that the difference between them
//! does not touch ends the same way in both, and so adds no noise.

use std::f64::consts::SQRT_2;

use super::score::{LEARNING_NOISE, add_counts};
use super::{Confidence, Estimate, Mean, Score};
use crate::balance::play::{Merge, Plan, Played, Record};
use crate::battle::{Battle, Side};

/// A batch's score, and the points of each of its battles.
#[derive(Default)]
pub(crate) struct Outcomes {
    score: Score,
    points: Vec<u8>,
}

impl Record for Outcomes {
    #[inline]
    fn add_battle(&mut self, played: &Played) {
        self.score.add_battle(played);
        self.points.push(played.points());
    }

    fn add_tallies(&mut self, battle: &Battle, first: Side) {
        self.score.add_tallies(battle, first);
    }

    fn mark_exact(&mut self) {
        self.score.mark_exact();
    }
}

#[derive(Clone, Copy)]
pub(crate) struct PairedScore {
    pub before: Score,
    pub after: Score,
    /// For each seat order, the battles in which the first contender gained -2 to 2 points.
    gains: [[u32; 5]; 2],
}

impl PairedScore {
    pub fn between(before: &Outcomes, after: &Outcomes, plan: &Plan) -> Self {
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
    /// Where the two were learnt apart and play differently, it allows for the learner's own noise.
    pub fn mean(&self) -> Mean {
        let differs = self.gains.iter().any(|seat| seat.iter().sum::<u32>() > seat[2]);
        let is_noisy = differs && (self.before.is_learnt || self.after.is_learnt);
        // Each of the two has that noise, and this scale is half as fine.
        Mean::of(&self.gains, self.is_exact()).with_noise(if is_noisy {
            LEARNING_NOISE / SQRT_2
        } else {
            0.0
        })
    }
}

/// The change in win rate that a mean of paired scores shows.
pub(crate) fn gain(mean: Mean, confidence: Confidence) -> Estimate {
    mean.estimate(confidence).map(|scaled| 2.0 * scaled - 1.0)
}

impl Merge for PairedScore {
    fn is_exact(&self) -> bool {
        self.before.is_exact && self.after.is_exact
    }

    fn add(&mut self, other: Self) {
        self.before.merge(other.before);
        self.after.merge(other.after);
        add_counts(&mut self.gains, &other.gains);
    }
}
