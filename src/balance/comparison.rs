//! What an edit has changed.

use super::play::MatchUpRun;
use super::statistics::{Confidence, Mean, PairedScore, gain};
use super::{Conditions, Estimate, Lab, Version};
use crate::diagnostic::Diagnostics;

/// The same tournament in two versions of the packs. All its intervals hold at once in 95% of runs.
pub(crate) struct Comparison {
    /// The old version's and the new one's.
    pub conditions: [Conditions; 2],
    pub battles: u64,
    /// Each of these is in order of the size of the change.
    pub standings: Vec<Difference>,
    pub match_ups: Vec<Difference>,
    /// Those who are in only one version, and so did not play.
    pub added: Vec<String>,
    pub removed: Vec<String>,
}

/// A win rate before and after.
pub(crate) struct Difference {
    pub name: String,
    /// None for a standing.
    pub foe: Option<String>,
    pub old: f64,
    pub new: f64,
    pub change: Estimate,
}

impl Difference {
    /// Whether it is more than luck.
    pub fn is_change(&self) -> bool {
        self.change.is_above(0.0) || self.change.is_below(0.0)
    }
}

impl Lab {
    /// Plays a tournament in the lab's own version and in `new`, on the same seeds.
    pub(crate) fn compare(&self, new: &Version, names: &[String]) -> Result<Comparison, Diagnostics> {
        let engines = [self.engine()?, self.workers.engine(&new.packs)?];
        let (mut shared, mut added, mut removed) = (Vec::new(), Vec::new(), Vec::new());
        for name in names {
            match engines.each_ref().map(|engine| engine.team(name).is_ok()) {
                [false, true] => added.push(name.clone()),
                [true, false] => removed.push(name.clone()),
                _ => shared.push(name),
            }
        }
        drop(engines);
        let field = self.field(&shared, &[])?;
        let (old, plan, entrants, pairs) = (&self.version, &self.plan, field.entrants(), field.pairs());
        let conditions = [self.conditions(old, entrants)?, self.conditions(new, entrants)?];
        let scores = self.workers.play(plan, pairs.len(), |index, batch| {
            let play =
                |version| batch.play(MatchUpRun { version, sides: pairs[index].map(|side| &entrants[side]) });
            Ok(PairedScore::between(&play(old)?, &play(new)?, plan))
        })?;

        // Half of the 5% goes to the standings and half to the match-ups, which are far more.
        let difference = |among: usize, name: usize, foe: Option<usize>, [old, new, change]: [Mean; 3]| {
            let confidence = Confidence::joint(2 * among);
            Difference {
                name: entrants[name].name.clone(),
                foe: foe.map(|foe| entrants[foe].name.clone()),
                old: old.estimate(confidence).value,
                new: new.estimate(confidence).value,
                change: gain(change, confidence),
            }
        };
        let means = |score: PairedScore| [score.before.mean(), score.after.mean(), score.mean()];
        let by_entrant = [0, 1, 2].map(|part| {
            field.means(scores.iter().map(|&score| [score, score.reversed()].map(|score| means(score)[part])))
        });
        let standings = (0..entrants.len()).map(|index| {
            difference(entrants.len(), index, None, by_entrant.each_ref().map(|means| means[index]))
        });
        let match_ups = pairs.iter().zip(&scores).map(|(&[one, two], &score)| {
            // Told from the side that gained.
            let has_lost = gain(score.mean(), Confidence::SINGLE).value < 0.0;
            let (one, two, score) = if has_lost { (two, one, score.reversed()) } else { (one, two, score) };
            difference(pairs.len(), one, Some(two), means(score))
        });
        let battles = scores
            .iter()
            .flat_map(|score| [score.before, score.after])
            .map(|score| u64::from(score.battles()));
        let [standings, match_ups] =
            [standings.collect(), match_ups.collect()].map(|mut differences: Vec<Difference>| {
                differences.sort_by(|one, two| two.change.value.abs().total_cmp(&one.change.value.abs()));
                differences
            });
        Ok(Comparison { conditions, battles: battles.sum(), standings, match_ups, added, removed })
    }
}
