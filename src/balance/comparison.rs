//! What an edit has changed.

use super::bout::Bout;
use super::estimate::{Confidence, Mean};
use super::shift::{Run, Shift, gain};
use super::tournament::{means_by_entrant, pairs};
use super::{Edition, Estimate, Lab, Setting};
use crate::diagnostic::Diagnostics;

/// The same tournament in two editions of the packs. All its intervals hold at once in 95% of runs.
pub(crate) struct Comparison {
    /// The old edition's and the new one's.
    pub settings: [Setting; 2],
    pub battles: u64,
    /// Each of these is in order of the size of the change.
    pub standings: Vec<Difference>,
    pub match_ups: Vec<Difference>,
    /// Those who are in only one edition, and so did not play.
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
    /// Plays a tournament in the lab's own edition and in `new`, on the same seeds.
    pub(crate) fn compare(&self, new: &Edition, names: &[String]) -> Result<Comparison, Diagnostics> {
        let engines = [self.engine()?, self.crew.engine(&new.packs)?];
        let (mut shared, mut added, mut removed) = (Vec::new(), Vec::new(), Vec::new());
        for name in names {
            match engines.each_ref().map(|engine| engine.team(name).is_ok()) {
                [false, true] => added.push(name.clone()),
                [true, false] => removed.push(name.clone()),
                _ => shared.push(name),
            }
        }
        drop(engines);
        let entrants = self.entrants(&shared)?;
        let settings = [self.setting(&self.edition, &entrants)?, self.setting(new, &entrants)?];
        let pairs = pairs(entrants.len());
        let (old, plan) = (&self.edition, &self.plan);
        let shifts = self.crew.play(plan, pairs.len(), |index, batch| {
            let play =
                |edition| Run::play(batch, Bout { edition, sides: pairs[index].map(|side| &entrants[side]) });
            Ok(Shift::between(&play(old)?, &play(new)?, plan))
        })?;

        // Half of the 5% goes to the standings and half to the match-ups, which are far more.
        let difference = |among: usize, name: usize, foe: Option<usize>, [old, new, shift]: [Mean; 3]| {
            let confidence = Confidence::joint(2 * among);
            Difference {
                name: entrants[name].name.clone(),
                foe: foe.map(|foe| entrants[foe].name.clone()),
                old: old.estimate(confidence).value,
                new: new.estimate(confidence).value,
                change: gain(shift, confidence),
            }
        };
        let means = |shift: Shift| [shift.before.mean(), shift.after.mean(), shift.mean()];
        let by_entrant = [0, 1, 2].map(|part| {
            let results =
                shifts.iter().map(|&shift| [shift, shift.reversed()].map(|shift| means(shift)[part]));
            means_by_entrant(entrants.len(), results)
        });
        let standings = (0..entrants.len()).map(|index| {
            difference(entrants.len(), index, None, by_entrant.each_ref().map(|means| means[index]))
        });
        let match_ups = pairs.iter().zip(&shifts).map(|(&[one, two], &shift)| {
            // Told from the side that gained.
            let has_lost = gain(shift.mean(), Confidence::SINGLE).value < 0.0;
            let (one, two, shift) = if has_lost { (two, one, shift.reversed()) } else { (one, two, shift) };
            difference(pairs.len(), one, Some(two), means(shift))
        });
        let battles = shifts
            .iter()
            .flat_map(|shift| [shift.before, shift.after])
            .map(|score| u64::from(score.battles()));
        let [standings, match_ups] =
            [standings.collect(), match_ups.collect()].map(|mut differences: Vec<Difference>| {
                differences.sort_by(|one, two| two.change.value.abs().total_cmp(&one.change.value.abs()));
                differences
            });
        Ok(Comparison { settings, battles: battles.sum(), standings, match_ups, added, removed })
    }
}
