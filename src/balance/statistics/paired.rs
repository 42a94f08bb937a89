//! Two versions of a match-up, played on the same seeds. A battle that the difference between them
//! does not touch ends the same way in both, and so adds no noise.

use super::score::add_counts;
use super::{Confidence, Estimate, Mean, Score};
use crate::balance::play::{Merge, Plan, Played, Record};
use crate::battle::{Battle, Side};

/// The standard deviation of the change in a win rate that comes of learning the match-up again.
const RELEARNING: f64 = 0.02;

/// A batch's score, and the points of each of its battles.
#[derive(Default)]
pub(crate) struct Outcomes {
    score: Score,
    points: Vec<u8>,
    has_learners: bool,
}

impl Record for Outcomes {
    #[inline]
    fn add_battle(&mut self, played: &Played) {
        self.score.add_battle(played);
        self.points.push(played.points());
    }

    fn add_tallies(&mut self, battle: &Battle, _: Side) {
        self.has_learners |= Side::BOTH.into_iter().any(|side| battle.learns(side));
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
    has_learners: bool,
}

impl PairedScore {
    pub fn between(before: &Outcomes, after: &Outcomes, plan: &Plan) -> Self {
        let mut gains = [[0; 5]; 2];
        // An exact run has each seat order once, and would have gone the same way each time.
        let pairs = before.points.iter().cycle().zip(after.points.iter().cycle());
        for ((old, new), index) in pairs.take(before.points.len().max(after.points.len())).zip(0..) {
            gains[plan.place_of(index).0][usize::from(2 + new - old)] += 1;
        }
        Self {
            before: before.score,
            after: after.score,
            gains,
            has_learners: before.has_learners || after.has_learners,
        }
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
        self.mean_of_these_players().with_noise(if self.has_learners && differs {
            RELEARNING / 2.0
        } else {
            0.0
        })
    }

    /// The same, with only the dice as noise.
    pub fn mean_of_these_players(&self) -> Mean {
        Mean::of(&self.gains, self.is_exact())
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
