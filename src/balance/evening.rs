//! Moves one stat of every monster until the roster is even.

use super::bout::Contender;
use super::{Estimate, Knob, Lab, Plan, Setting};
use crate::diagnostic::{Diagnostics, Result};
use crate::pack::Section;

/// The most even roster that was found.
pub(crate) struct Evening {
    pub stat: String,
    pub setting: Setting,
    /// How many tournaments the search took.
    pub rounds: usize,
    pub monsters: Vec<Adjustment>,
}

pub(crate) struct Adjustment {
    pub knob: Knob,
    pub value: f64,
    /// Its standing with the old values.
    pub before: Estimate,
    /// Its standing with the new ones, on seeds that the search never saw.
    pub after: Estimate,
}

const MOST_ROUNDS: usize = 60;
/// The search ends after this many rounds that find nothing better...
const PATIENCE: usize = 10;
/// ...or once every standing is this near to a half, or as near as its interval can tell.
const CLOSE_ENOUGH: f64 = 0.01;

/// One monster's stat, while it is being moved.
struct Dial<'a> {
    knob: &'a Knob,
    /// Not rounded, so that pushes too small for a step add up.
    position: f64,
    /// The share by which it moves for each unit of log-odds that its monster is off by.
    gain: f64,
    last_excess: f64,
}

impl Dial<'_> {
    fn value(&self) -> f64 {
        if self.position == self.knob.value {
            self.position
        } else {
            self.knob.snap(self.position, self.knob.bounds)
        }
    }

    /// The share by which to weaken the monster. It is bolder while the error keeps its sign.
    fn correction(&mut self, win_rate: f64) -> f64 {
        let rate = win_rate.clamp(0.02, 0.98);
        let excess = (rate / (1.0 - rate)).ln();
        self.gain = (self.gain * if excess * self.last_excess < 0.0 { 0.5 } else { 1.2 }).min(2.0);
        self.last_excess = excess;
        (self.gain * excess).clamp(-0.3, 0.3)
    }

    fn turned(&self, share: f64) -> f64 {
        let [least, most] = self.knob.bounds;
        (self.position + share * self.position.abs().max(4.0 * self.knob.step)).clamp(least, most)
    }
}

/// Moves each dial by how far its monster's rate is from a half.
fn turn_all(dials: &mut [Dial], rates: &[Estimate], is_less_better: bool) {
    let corrections: Vec<_> =
        dials.iter_mut().zip(rates).map(|(dial, rate)| dial.correction(rate.value)).collect();
    // Only differences matter, so the roster as a whole stays where its designer put it.
    let common = corrections.iter().sum::<f64>() / dials.len() as f64;
    for (dial, correction) in dials.iter_mut().zip(corrections) {
        dial.position = dial.turned(if is_less_better { correction - common } else { common - correction });
    }
}

/// Fourth powers, so that the worst standings count for most, but not for all.
fn unevenness(rates: &[Estimate]) -> f64 {
    rates.iter().map(|rate| (rate.value - 0.5).powi(4)).sum()
}

fn is_even(rate: &Estimate) -> bool {
    (rate.value - 0.5).abs() <= CLOSE_ENOUGH || !(rate.is_above(0.5) || rate.is_below(0.5))
}

impl Lab {
    pub(crate) fn even_out(&self, names: &[String], stat: &str) -> Result<Evening, Diagnostics> {
        let entrants = self.entrants(names)?;
        let knobs = self.stat_knobs(&entrants, stat)?;
        let setting = self.setting(&self.edition, &entrants)?;
        self.crew.expect_rounds(MOST_ROUNDS / 3);
        let standings = |values: &[f64], plan: &Plan| -> Result<Vec<Estimate>, Diagnostics> {
            let settings: Vec<_> = knobs.iter().zip(values.iter().copied()).collect();
            let edition = self.edition.with(&self.edition.changes_for(&settings)?)?;
            Ok(self.tournament_in(&edition, plan, &entrants)?.rates_by_entrant())
        };
        let mut dials: Vec<_> = knobs
            .iter()
            .map(|knob| Dial { knob, position: knob.value, gain: 0.08, last_excess: 0.0 })
            .collect();
        let values = |dials: &[Dial]| dials.iter().map(Dial::value).collect::<Vec<_>>();
        let before = standings(&values(&dials), &self.plan)?;

        // More is better for some stats and worse for others. Raising the weaker half's shows which.
        let is_weak = |index: &usize| before[*index].value < 0.5;
        let raise = |(index, dial): (usize, &Dial)| {
            if is_weak(&index) { dial.knob.snap(dial.turned(1.0), dial.knob.bounds) } else { dial.value() }
        };
        let raised = standings(&dials.iter().enumerate().map(raise).collect::<Vec<_>>(), &self.plan)?;
        let gained: f64 =
            (0..dials.len()).filter(is_weak).map(|index| raised[index].value - before[index].value).sum();
        let is_less_better = gained < 0.0 || (gained == 0.0 && stat == "speed_score");

        let (mut rates, mut rounds) = (before.clone(), 1);
        let (mut best, mut best_values, mut best_round) = (unevenness(&rates), values(&dials), 1);
        while !rates.iter().all(is_even) && rounds < MOST_ROUNDS.min(best_round + PATIENCE) {
            turn_all(&mut dials, &rates, is_less_better);
            (rates, rounds) = (standings(&values(&dials), &self.plan)?, rounds + 1);
            if unevenness(&rates) < best {
                (best, best_values, best_round) = (unevenness(&rates), values(&dials), rounds);
            }
        }
        let after = standings(&best_values, &self.plan.with_fresh_seed())?;
        let monsters = knobs.into_iter().zip(best_values).zip(before.into_iter().zip(after));
        let monsters =
            monsters.map(|((knob, value), (before, after))| Adjustment { knob, value, before, after });
        Ok(Evening { stat: stat.to_owned(), setting, rounds, monsters: monsters.collect() })
    }

    fn stat_knobs(&self, monsters: &[Contender], stat: &str) -> Result<Vec<Knob>> {
        let engine = self.engine()?;
        let knob = |monster: &Contender| {
            Knob::of(
                &engine,
                engine.packs().content.find(Section::Monsters, &monster.name)?,
                &[stat.to_owned()],
            )
        };
        monsters.iter().map(knob).collect()
    }
}
