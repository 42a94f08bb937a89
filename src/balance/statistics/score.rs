//! The sum of one match-up's battles.

use super::{Confidence, Estimate, Mean};
use crate::balance::play::{Merge, Played, Record, reseat};
use crate::battle::{Battle, Gain, Side};

/// The standard deviation of a match-up's win rate over the ways that learning it can go. It measures
/// 0.016 on the base roster, but some match-ups have more.
pub(super) const LEARNING_NOISE: f64 = 0.02;

/// How the battles between two contenders went. They are `Side::One` and `Side::Two` here,
/// whichever seats they had.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Score {
    /// For whoever had the first seat, the battles that gave the first contender 0, 1 and 2 points.
    seats: [[u32; 3]; 2],
    turns: u64,
    /// The health that each had left, over all of its wins.
    health: [u64; 2],
    pub(crate) is_exact: bool,
    /// Whether either has a strategy that learns.
    pub(super) is_learnt: bool,
    /// If both have, what a challenger gains in the place of each.
    gains: Option<[Gain; 2]>,
}

impl Score {
    fn count(&self, points: usize) -> u32 {
        self.seats.iter().map(|counts| counts[points]).sum()
    }

    /// How many battles were played.
    pub fn battles(&self) -> u32 {
        self.seats.iter().flatten().sum()
    }

    /// The wins of each contender.
    pub fn wins(&self) -> [u32; 2] {
        [self.count(2), self.count(0)]
    }

    /// The battles that neither won.
    pub fn draws(&self) -> u32 {
        self.count(1)
    }

    /// The turns of all the battles together.
    pub fn turns(&self) -> u64 {
        self.turns
    }

    /// The first contender's share of the wins, where a draw counts half.
    pub fn win_rate(&self) -> Estimate {
        self.mean().estimate(Confidence::SINGLE)
    }

    /// The health that a contender has left when it wins, on average.
    pub fn health_left(&self, winner: Side) -> Option<f64> {
        let wins = self.wins()[winner];
        (wins > 0).then(|| self.health[winner] as f64 / f64::from(wins))
    }

    /// The same battles, with the contenders named the other way round.
    pub fn reversed(mut self) -> Self {
        self.seats.as_flattened_mut().reverse();
        self.health.reverse();
        self.gains.iter_mut().for_each(|gains| gains.reverse());
        self
    }

    /// If both learn, the win rate that each would gain as a challenger, who has practised against the other's play.
    pub fn challengers(&self) -> Option<[Estimate; 2]> {
        let estimate = |Gain { mean, error }| {
            let (value, reach) = (f64::from(mean), Confidence::SINGLE.reach(error.into()));
            Estimate { value, interval: [value - reach, value + reach], is_exact: false }
        };
        self.gains.map(|gains| gains.map(estimate))
    }

    /// Counts a battle that `winner` has won; with no `battle`, one that was not played to its end.
    pub(crate) fn count_battle(&mut self, battle: Option<&Battle>, first: Side, winner: Option<Side>) {
        match battle {
            Some(battle) => self.add_battle(&Played { battle, index: 0, first, winner }),
            None => self.seats[first][winner.map_or(1, |winner| 2 * usize::from(winner == Side::One))] += 1,
        }
    }

    /// The first contender's wins less its losses, as a share of the battles.
    pub(crate) fn lead(&self) -> f64 {
        (f64::from(self.count(2)) - f64::from(self.count(0))) / f64::from(self.battles())
    }

    /// The winner's health at the end, on average; that of the second contender counts as negative.
    pub(crate) fn health_lead(&self) -> f64 {
        (self.health[0] as f64 - self.health[1] as f64) / f64::from(self.battles())
    }

    pub(crate) fn mean(&self) -> Mean {
        Mean::of(&self.seats, self.is_exact)
    }

    /// The same, allowing for how the win rate would differ if the match-up were learnt again.
    pub(crate) fn mean_of_any_learning(&self) -> Mean {
        self.mean().with_noise(if self.is_learnt { LEARNING_NOISE } else { 0.0 })
    }

    /// Only the wins and draws of the battles in which `first` had the first seat.
    pub(crate) fn seated(&self, first: Side) -> Self {
        let mut seats = [[0; 3]; 2];
        seats[first] = self.seats[first];
        Self { seats, is_exact: self.is_exact, ..Self::default() }
    }
}

impl Record for Score {
    #[inline]
    fn add_battle(&mut self, played: &Played) {
        self.seats[played.first][usize::from(played.points())] += 1;
        self.turns += u64::from(played.battle.turn());
        if let Some(winner) = played.winner {
            let health = played.health(winner)[0].unsigned_abs();
            self.health[winner] = self.health[winner].saturating_add(health);
        }
    }

    fn add_tallies(&mut self, battle: &Battle, first: Side) {
        self.is_learnt |= Side::BOTH.into_iter().any(|side| battle.learns(side));
        let gains = battle.challengers().map(|gains| Side::BOTH.map(|side| gains[reseat(side, first)]));
        self.gains = self.gains.or(gains);
    }

    fn mark_exact(&mut self) {
        self.is_exact = true;
    }
}

impl Merge for Score {
    fn is_exact(&self) -> bool {
        self.is_exact
    }

    fn add(&mut self, other: Self) {
        add_counts(&mut self.seats, &other.seats);
        self.turns += other.turns;
        (self.is_learnt, self.gains) = (self.is_learnt || other.is_learnt, self.gains.or(other.gains));
        self.health = Side::BOTH.map(|side| self.health[side].saturating_add(other.health[side]));
    }
}

/// How one contender did in some match-ups, each of equal weight.
#[derive(Clone, Copy)]
pub(crate) struct Performance {
    pub win_rate: Estimate,
    /// The same, with an interval that also covers the noise of learning.
    pub any_learning: Estimate,
    pub is_learnt: bool,
    pub draw_rate: f64,
    pub mean_turns: f64,
}

impl Performance {
    pub fn of(scores: &[Score]) -> Self {
        let mean = |total: fn(&Score) -> f64| {
            scores.iter().map(|score| total(score) / f64::from(score.battles())).sum::<f64>()
                / scores.len() as f64
        };
        Self {
            win_rate: scores.iter().map(Score::mean).sum::<Mean>().estimate(Confidence::SINGLE),
            any_learning: scores
                .iter()
                .map(Score::mean_of_any_learning)
                .sum::<Mean>()
                .estimate(Confidence::SINGLE),
            is_learnt: scores.iter().any(|score| score.is_learnt),
            draw_rate: mean(|score| score.draws().into()),
            mean_turns: mean(|score| score.turns as f64),
        }
    }

    /// Whether its win rate comes of battles that nobody wins. A game that had many draws `before` it
    /// was changed may be meant to have them.
    pub fn rests_on_draws(&self, before: &Self) -> bool {
        self.draw_rate > (before.draw_rate + 0.1).clamp(0.5, 0.9)
    }
}

pub(super) fn add_counts<const N: usize>(sum: &mut [[u32; N]; 2], more: &[[u32; N]; 2]) {
    sum.iter_mut().flatten().zip(more.iter().flatten()).for_each(|(count, more)| *count += more);
}
