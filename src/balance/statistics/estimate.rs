//! Rates and their intervals.

use std::iter::Sum;
use std::ops::AddAssign;

use statrs::distribution::{ContinuousCDF, Normal};

/// A measured rate, or a difference of two, and where its true value lies.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// What was measured: 0.5 is 50%.
    pub value: f64,
    /// The ends of an interval that holds the true value in 95% of runs.
    pub interval: [f64; 2],
    /// Whether no dice were rolled, so that `value` is the true value.
    pub is_exact: bool,
}

impl Estimate {
    /// Whether all of the interval is above `bound`.
    pub fn is_above(&self, bound: f64) -> bool {
        self.interval[0] > bound
    }

    /// Whether all of the interval is below `bound`.
    pub fn is_below(&self, bound: f64) -> bool {
        self.interval[1] < bound
    }

    /// Whether luck could explain the gap between the two.
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        !self.is_above(other.interval[1]) && !self.is_below(other.interval[0])
    }

    /// Whether the two, measured apart, differ by more than luck. Their intervals may still overlap.
    pub(crate) fn differs_from(&self, other: &Self) -> bool {
        let [low, high] = if self.value < other.value { [self, other] } else { [other, self] };
        high.value - low.value > (low.interval[1] - low.value).hypot(high.value - high.interval[0])
    }

    pub(super) fn map(self, rising: impl Fn(f64) -> f64) -> Self {
        Self { value: rising(self.value), interval: self.interval.map(rising), ..self }
    }
}

/// How many standard errors an interval reaches each way.
#[derive(Clone, Copy)]
pub(crate) struct Confidence(f64);

impl Confidence {
    /// 95%, for one interval on its own.
    pub const SINGLE: Self = Self(1.959_963_984_540_054);

    pub fn reach(self, error: f64) -> f64 {
        self.0 * error
    }

    /// 95% for all of `count` intervals at once, by Bonferroni's rule.
    pub fn joint(count: usize) -> Self {
        Self(-Normal::standard().inverse_cdf(0.025 / count.max(1) as f64))
    }
}

/// The mean of some match-ups' results, each from 0 to 1 and of equal weight. Those that roll dice
/// must have played equally often.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Mean {
    exact: f64,
    exact_total: f64,
    sampled: f64,
    battles: f64,
    total: f64,
    /// The sum of the battles' variances.
    spread: f64,
    /// The most by which the mean of any one seat order could be lower, and could be higher.
    room: [f64; 2],
    /// The sum of the variances of the match-ups' means that no more battles would lessen.
    noise: f64,
}

impl Mean {
    /// One match-up. For each seat order, `seats` counts the battles with each of `N` results,
    /// evenly spaced from 0 to 1.
    pub fn of<const N: usize>(seats: &[[u32; N]], is_exact: bool) -> Self {
        let mut mean = Self { sampled: 1.0, ..Self::default() };
        for counts in seats.iter().filter(|counts| **counts != [0; N]) {
            let sum = |power| {
                let results = (0..N).map(|index| (index as f64 / (N - 1) as f64).powi(power));
                results.zip(counts).map(|(result, &count)| result * f64::from(count)).sum::<f64>()
            };
            let (battles, total) = (sum(0), sum(1));
            mean.battles += battles;
            mean.total += total;
            mean.room = [mean.room[0].max(total / battles), mean.room[1].max(1.0 - total / battles)];
            // Seats are dealt out, not drawn, so only the variance within one is noise. A single
            // battle shows none, and is given the most that there can be.
            mean.spread += if battles < 2.0 {
                battles / 4.0
            } else {
                (sum(2) - total * total / battles).max(0.0) * battles / (battles - 1.0)
            };
        }
        if is_exact {
            Self { exact: 1.0, exact_total: mean.total / mean.battles, ..Self::default() }
        } else {
            mean
        }
    }

    pub fn with_noise(self, deviation: f64) -> Self {
        Self { noise: deviation * deviation, ..self }
    }

    pub fn estimate(&self, confidence: Confidence) -> Estimate {
        let of_dice = self.estimate_of_dice(confidence);
        if self.noise == 0.0 {
            return of_dice;
        }
        let (value, noise) = (of_dice.value, confidence.0 * self.noise.sqrt() / (self.exact + self.sampled));
        let [down, up] = of_dice.interval.map(|end| ((end - value).powi(2) + noise * noise).sqrt());
        Estimate { value, interval: [(value - down).max(0.0), (value + up).min(1.0)], is_exact: false }
    }

    /// Wilson's score interval, with the measured variance in place of a coin's. Unlike the usual
    /// "so many standard errors", it stays honest when nearly every battle goes one way.
    fn estimate_of_dice(&self, Confidence(z): Confidence) -> Estimate {
        let blend = |sampled: f64| (self.exact_total + self.sampled * sampled) / (self.exact + self.sampled);
        if self.sampled == 0.0 {
            return Estimate { value: blend(0.0), interval: [blend(0.0); 2], is_exact: true };
        }
        let value = self.total / self.battles;
        // A rare result may be missing from any seat order, so each end leans as far as the one with the
        // most room calls for. An end that leans inwards gives half a battle back: else one freak win
        // would rule out odds that give one in every sixth run.
        let [down, up] = self.room.map(|room| {
            let lean = (room - 0.5) * if room < 0.5 { z * z - 1.0 } else { z * z };
            (z * (self.spread + z * z / 4.0).sqrt() + lean).max(0.0) / (self.battles + z * z)
        });
        let interval = [(value - down).max(0.0), (value + up).min(1.0)];
        Estimate { value, interval, is_exact: false }.map(blend)
    }
}

impl AddAssign for Mean {
    fn add_assign(&mut self, other: Self) {
        self.exact += other.exact;
        self.exact_total += other.exact_total;
        self.sampled += other.sampled;
        self.battles += other.battles;
        self.total += other.total;
        self.spread += other.spread;
        self.noise += other.noise;
        self.room = [0, 1].map(|way| self.room[way].max(other.room[way]));
    }
}

impl Sum for Mean {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        let mut sum = Self::default();
        parts.for_each(|part| sum += part);
        sum
    }
}
