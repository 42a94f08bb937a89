//! Everyone against everyone.

use serde::Serialize;

use super::bout::{Bout, Contender};
use super::estimate::{Confidence, Mean};
use super::{Edition, Estimate, Lab, Plan, Score, Setting};
use crate::battle::Side;
use crate::diagnostic::{Diagnostic, Diagnostics, Result};
use crate::limits::exceeded;

/// Who did how well in a round of all the match-ups among some monsters or teams.
#[derive(Clone, Debug)]
pub struct Tournament {
    /// The strongest first.
    pub standings: Vec<Standing>,
    pub(crate) setting: Setting,
    /// In the order of `pairs` of the entrants.
    scores: Vec<Score>,
}

/// One entrant's result.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Standing {
    /// The monster or team.
    pub name: String,
    /// The mean of its win rates against each of the others.
    pub win_rate: Estimate,
    pub(crate) max_hp: i64,
    /// Its place among the names that were given.
    entrant: usize,
}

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

/// Two entrants, and their battles.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MatchUp<'a> {
    /// The two.
    pub sides: [&'a Standing; 2],
    /// How it went, for the first of them.
    pub score: Score,
}

impl MatchUp<'_> {
    /// A match-up is hopeless if the loser's win rate is surely under this...
    pub(crate) const HOPELESS_RATE: f64 = 0.05;
    /// ...and the winner keeps this share of its health.
    pub(crate) const HOPELESS_HEALTH: f64 = 0.25;

    /// The share of its health that one of the two has left when it wins, on average.
    pub fn health_share(&self, winner: Side) -> Option<f64> {
        self.score.health_left(winner).map(|health| health / self.sides[winner].max_hp as f64)
    }

    /// Whether `side` hardly ever wins, and does not come close.
    pub fn is_hopeless_for(&self, side: Side) -> bool {
        let score = if side == Side::One { self.score } else { self.score.reversed() };
        self.health_share(side.other()).is_some_and(|share| share >= Self::HOPELESS_HEALTH)
            && score.win_rate().is_below(Self::HOPELESS_RATE)
    }
}

impl Tournament {
    /// The match-up of two different entrants.
    pub(crate) fn between<'a>(&self, one: &'a Standing, two: &'a Standing) -> MatchUp<'a> {
        let score = self.scores[pair_number(one.entrant, two.entrant)];
        MatchUp { sides: [one, two], score: if one.entrant < two.entrant { score } else { score.reversed() } }
    }

    /// Each match-up once, with the higher in the standings first.
    pub fn match_ups(&self) -> impl Iterator<Item = MatchUp<'_>> + Clone {
        let ranked = self.standings.iter().zip(1..);
        ranked.flat_map(|(one, below)| self.standings[below..].iter().map(|two| self.between(one, two)))
    }

    /// An entrant's match-ups, with the strongest foe first.
    pub(crate) fn match_ups_of<'a>(&'a self, one: &'a Standing) -> impl Iterator<Item = MatchUp<'a>> {
        self.standings.iter().filter(|two| two.entrant != one.entrant).map(|two| self.between(one, two))
    }

    /// The standings' win rates, in the order in which the entrants were named.
    pub(super) fn rates_by_entrant(&self) -> Vec<Estimate> {
        let mut standings: Vec<_> = self.standings.iter().collect();
        standings.sort_by_key(|standing| standing.entrant);
        standings.into_iter().map(|standing| standing.win_rate).collect()
    }

    pub(crate) fn match_up_count(&self) -> u64 {
        self.scores.len() as u64
    }

    /// How many battles were played.
    pub fn battles(&self) -> u64 {
        self.scores.iter().map(|score| u64::from(score.battles())).sum()
    }
}

/// Each two of `count`, the lower first.
pub(super) fn pairs(count: usize) -> Vec<[usize; 2]> {
    (0..count).flat_map(|high| (0..high).map(move |low| [low, high])).collect()
}

fn pair_number(one: usize, two: usize) -> usize {
    let (low, high) = (one.min(two), one.max(two));
    high * (high - 1) / 2 + low
}

/// Each entrant's mean over its match-ups, given each pair's results from the side of either.
pub(super) fn means_by_entrant(count: usize, results: impl Iterator<Item = [Mean; 2]>) -> Vec<Mean> {
    let mut means = vec![Mean::default(); count];
    for ([one, two], [ones, twos]) in pairs(count).into_iter().zip(results) {
        means[one] += ones;
        means[two] += twos;
    }
    means
}

impl Lab {
    /// Plays each of these monsters or teams against each of the others.
    ///
    /// ```
    /// use codemon::{Lab, Limits, Packs, Plan};
    ///
    /// let lab = Lab::new(Packs::load(&[] as &[&str], Limits::default())?, Plan::default())?;
    /// assert_eq!(lab.tournament(&["Scheme", "C"])?.standings[0].name, "C");
    /// assert_eq!(lab.odds("Scheme", "C")?.score.win_rate().value, 0.0);
    /// # Ok::<(), codemon::Diagnostics>(())
    /// ```
    pub fn tournament(&self, names: &[impl AsRef<str>]) -> Result<Tournament, Diagnostics> {
        self.tournament_in(&self.edition, &self.plan, &self.entrants(names)?)
    }

    /// Those of these names, each once, if they can make a tournament.
    pub(super) fn entrants(&self, names: &[impl AsRef<str>]) -> Result<Vec<Contender>, Diagnostics> {
        let (mut entrants, mut seen) = (self.contenders(names)?, rustc_hash::FxHashSet::default());
        entrants.retain(|entrant| seen.insert(entrant.name.clone()));
        let most = self.edition.packs.limits.entrants;
        if entrants.len() < 2 {
            return Err(Diagnostic::new("a tournament needs two monsters or teams, or more").into());
        }
        if entrants.len() > most {
            return Err(exceeded("this tournament has too many entrants", "entrants", most).into());
        }
        if self.plan.strategies.len() > 1 {
            let fault = Diagnostic::new("everyone in a tournament has the same strategy");
            return Err(fault.hint("to try one against another, use `sim`").into());
        }
        Ok(entrants)
    }

    pub(super) fn tournament_in(
        &self,
        edition: &Edition,
        plan: &Plan,
        entrants: &[Contender],
    ) -> Result<Tournament, Diagnostics> {
        let pairs = pairs(entrants.len());
        let scores = self.scores(plan, pairs.len(), |index| Bout {
            edition,
            sides: pairs[index].map(|side| &entrants[side]),
        })?;
        drop(pairs);
        let means = means_by_entrant(
            entrants.len(),
            scores.iter().map(|score| [score.mean(), score.reversed().mean()]),
        );
        let standing = |(entrant, (contender, mean)): (usize, (&Contender, Mean))| Standing {
            name: contender.name.clone(),
            win_rate: mean.estimate(Confidence::SINGLE),
            max_hp: contender.max_hp,
            entrant,
        };
        let mut standings: Vec<_> = entrants.iter().zip(means).enumerate().map(standing).collect();
        standings.sort_by(|one, two| two.win_rate.value.total_cmp(&one.win_rate.value));
        Ok(Tournament { standings, setting: self.setting(edition, entrants)?, scores })
    }

    /// The scores of `count` match-ups.
    pub(super) fn scores<'a>(
        &self,
        plan: &Plan,
        count: usize,
        bout: impl Fn(usize) -> Bout<'a> + Sync,
    ) -> Result<Vec<Score>> {
        self.crew.play(plan, count, |index, batch| {
            let mut score = Score::default();
            score.is_exact = batch.play(bout(index), &mut score)?;
            Ok(score)
        })
    }
}
