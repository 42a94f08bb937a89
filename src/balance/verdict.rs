//! Who is too strong or too weak, and which match-ups are hopeless.

use serde::Serialize;
use statrs::statistics::{Data, Median};

use super::statistics::{Confidence, Mean};
use super::{Estimate, MatchUp, Standing, Tournament};
use crate::battle::Side;

/// How a win rate stands to the range that counts as fair.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Verdict {
    /// All of its interval is above the range.
    TooStrong,
    /// It is above the range, by less than luck could explain.
    MaybeStrong,
    /// It is in the range.
    Fair,
    /// It is below the range, by less than luck could explain.
    MaybeWeak,
    /// All of its interval is below the range.
    TooWeak,
}

impl Estimate {
    /// How it stands to the range from `low` to `high`.
    pub fn verdict(&self, [low, high]: [f64; 2]) -> Verdict {
        // A mean of exact rates that lies on an end of the range may miss it by a rounding.
        let [low, high] = [low - 1e-12, high + 1e-12];
        match self.value {
            _ if self.is_above(high) => Verdict::TooStrong,
            _ if self.is_below(low) => Verdict::TooWeak,
            value if value > high => Verdict::MaybeStrong,
            value if value < low => Verdict::MaybeWeak,
            _ => Verdict::Fair,
        }
    }
}

/// What is made of one standing.
#[derive(Clone, Copy)]
pub(crate) struct Judgement {
    pub verdict: Verdict,
    /// Whether it is so far from the rest that it would shift all their win rates.
    pub is_outlier: bool,
    /// What the verdict rests on: an outlier's standing, or else the mean against all but the outliers.
    pub win_rate: Estimate,
}

impl Tournament {
    /// A judgement for each of the standings.
    pub(crate) fn judge(&self, fair: [f64; 2]) -> Vec<Judgement> {
        let is_outlier = self.outlier_test(fair);
        let has_outliers = self.standings.iter().any(&is_outlier);
        let judge = |standing| {
            let among_the_rest = || {
                let match_ups = self.match_ups_of(standing).filter(|match_up| !is_outlier(match_up.sides[1]));
                match_ups.map(|match_up| match_up.score.mean()).sum::<Mean>().estimate(Confidence::SINGLE)
            };
            let is_outlier = is_outlier(standing);
            let win_rate = if has_outliers && !is_outlier { among_the_rest() } else { standing.win_rate };
            Judgement { verdict: win_rate.verdict(fair), is_outlier, win_rate }
        };
        self.standings.iter().map(judge).collect()
    }

    /// An outlier is surely outside the fair range, and surely further from the median than that range is
    /// wide, and than three standard deviations as the nearer half of the entrants show them.
    fn outlier_test(&self, [low, high]: [f64; 2]) -> impl Fn(&Standing) -> bool {
        /// A normal distribution's standard deviation, over the median of its distances from the middle.
        const DEVIATION: f64 = 1.4826;
        let rates = || self.standings.iter().map(|standing| standing.win_rate.value);
        let median = Data::new(Vec::from_iter(rates())).median();
        let distance = Data::new(Vec::from_iter(rates().map(|rate| (rate - median).abs()))).median();
        let reach = (3.0 * DEVIATION * distance).max(high - low);
        // Entrants who do not meet cannot shift each other's win rates.
        move |Standing { win_rate, .. }| {
            self.foes.is_empty()
                && (win_rate.is_above(high.max(median + reach)) || win_rate.is_below(low.min(median - reach)))
        }
    }
}

/// What one side can expect of a match-up.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Prospect {
    Open,
    /// There are too few battles to tell.
    MaybeHopeless,
    Hopeless,
}

impl MatchUp<'_> {
    /// A match-up is hopeless if the loser's win rate is surely under this...
    pub(crate) const HOPELESS_RATE: f64 = 0.05;
    /// ...and the winner keeps this share of its health.
    pub(crate) const HOPELESS_HEALTH: f64 = 0.25;

    pub(crate) fn prospect(&self, side: Side) -> Prospect {
        if self.health_share(side.other()).is_none_or(|share| share < Self::HOPELESS_HEALTH) {
            return Prospect::Open;
        }
        match self.seen_by(side).score.win_rate() {
            rate if rate.is_below(Self::HOPELESS_RATE) => Prospect::Hopeless,
            rate if rate.interval[0] < Self::HOPELESS_RATE => Prospect::MaybeHopeless,
            _ => Prospect::Open,
        }
    }

    /// Whether `side` hardly ever wins, and does not come close.
    pub fn is_hopeless_for(&self, side: Side) -> bool {
        self.prospect(side) == Prospect::Hopeless
    }
}
