//! Moves one stat of every monster until the roster is even.

use std::sync::Arc;

use super::Tunable;
use crate::balance::content_path::ContentPath;
use crate::balance::field::Field;
use crate::balance::statistics::Confidence;
use crate::balance::{Conditions, Estimate, Lab, Performance, Plan, Score, Version};
use crate::battle::Learnt;
use crate::diagnostic::{Diagnostics, Result};
use crate::pack::Section;

/// The most even roster that was found.
pub(crate) struct Rebalance {
    pub stat: String,
    pub conditions: Conditions,
    /// How many tournaments the search took.
    pub tournaments: usize,
    /// With the new values.
    pub draw_rate: f64,
    pub monsters: Vec<Adjustment>,
}

pub(crate) struct Adjustment {
    pub number: Tunable,
    pub value: f64,
    /// Its standing with the old values.
    pub before: Estimate,
    /// Its standing with the new ones, on seeds that the search never saw.
    pub after: Estimate,
}

const MOST_TOURNAMENTS: usize = 60;
/// The search ends after this many that find nothing better...
const PATIENCE: usize = 10;
/// ...or once every standing is this near to a half, or as near as its interval can tell.
const CLOSE_ENOUGH: f64 = 0.01;

/// One monster's stat, while it is being moved.
struct MovingStat<'a> {
    number: &'a Tunable,
    /// Not rounded, so that pushes too small for a step add up.
    position: f64,
    /// The share by which it moves for each unit of log-odds that its monster is off by.
    gain: f64,
    last_excess: f64,
}

impl MovingStat<'_> {
    fn value(&self) -> f64 {
        if self.position == self.number.value { self.position } else { self.number.snap(self.position) }
    }

    /// The share by which to weaken the monster. It is bolder while the error keeps its sign.
    fn correction(&mut self, win_rate: f64) -> f64 {
        let rate = win_rate.clamp(0.02, 0.98);
        let excess = (rate / (1.0 - rate)).ln();
        self.gain = (self.gain * if excess * self.last_excess < 0.0 { 0.5 } else { 1.2 }).min(2.0);
        self.last_excess = excess;
        (self.gain * excess).clamp(-0.3, 0.3)
    }

    fn moved(&self, share: f64) -> f64 {
        let [least, most] = self.number.bounds();
        (self.position + share * self.number.size_at(self.position)).clamp(least, most)
    }
}

/// Moves each stat by how far its monster's rate is from a half.
fn move_all(stats: &mut [MovingStat], rates: &[Estimate], is_less_better: bool) {
    let corrections: Vec<_> =
        stats.iter_mut().zip(rates).map(|(stat, rate)| stat.correction(rate.value)).collect();
    // Only differences matter, so the roster as a whole stays where its designer put it.
    let common = corrections.iter().sum::<f64>() / stats.len() as f64;
    for (stat, correction) in stats.iter_mut().zip(corrections) {
        stat.position = stat.moved(if is_less_better { correction - common } else { common - correction });
    }
}

/// Fourth powers, so that the worst standings count for most, but not for all.
fn unevenness(rates: &[Estimate]) -> f64 {
    rates.iter().map(|rate| (rate.value - 0.5).powi(4)).sum()
}

fn is_even(rate: &Estimate) -> bool {
    (rate.value - 0.5).abs() <= CLOSE_ENOUGH || !(rate.is_above(0.5) || rate.is_below(0.5))
}

/// Whether any standing differs between two tournaments by more than dice and learning could make it.
fn differ(field: &Field, scores: [&[Score]; 2]) -> bool {
    let [one, two] = scores.map(|scores| {
        field.means(
            scores.iter().map(|score| [*score, score.reversed()].map(|score| score.mean_of_any_learning())),
        )
    });
    let confidence = Confidence::joint(one.len());
    one.iter().zip(two).any(|(one, two)| one.estimate(confidence).differs_from(&two.estimate(confidence)))
}

impl Lab {
    pub(crate) fn rebalance(&self, names: &[String], stat: &str) -> Result<Rebalance, Diagnostics> {
        let (field, engine) = (self.field(names, &[])?, self.engine()?);
        let number = |name| {
            Tunable::at(&engine, ContentPath::of(&engine, Section::Monsters, name, &[stat.to_owned()])?)
        };
        let numbers =
            field.entrants().iter().map(|monster| number(&monster.name)).collect::<Result<Vec<_>>>()?;
        drop(engine);
        let conditions = self.conditions(&self.version, field.entrants())?;
        self.workers.expect(&self.plan, MOST_TOURNAMENTS / 3 * field.pairs().len());
        let play = |values: &[f64], plan: &Plan, learnt: &Arc<Learnt>| {
            let values: Vec<_> = numbers.iter().zip(values.iter().copied()).collect();
            let version = self.version.with(&self.version.new_values_for(&values));
            self.play_field(&Version { learnt: learnt.clone(), ..version }, plan, &field)
        };
        let start = |number| MovingStat { number, position: number.value, gain: 0.08, last_excess: 0.0 };
        let mut stats: Vec<_> = numbers.iter().map(start).collect();
        let values = |stats: &[MovingStat]| stats.iter().map(MovingStat::value).collect::<Vec<_>>();
        let mut learnt = Learnt::after(None);
        let (first_scores, before) = play(&values(&stats), &self.plan, &learnt)?;
        let at_first = Performance::of(&first_scores);

        // More is better for some stats and worse for others. Raising the weaker half's shows which.
        let is_weak = |index: &usize| before[*index].value < 0.5;
        let raise = |(index, stat): (usize, &MovingStat)| {
            if is_weak(&index) { stat.number.snap(stat.moved(1.0)) } else { stat.value() }
        };
        let raised: Vec<_> = stats.iter().enumerate().map(raise).collect();
        let (_, raised) = play(&raised, &self.plan, &Learnt::after(Some(&learnt)))?;
        let gained: f64 =
            (0..stats.len()).filter(is_weak).map(|index| raised[index].value - before[index].value).sum();
        let is_less_better = gained < 0.0 || (gained == 0.0 && stat == "speed_score");

        let (mut rates, mut tournaments) = (before.clone(), 1);
        let (mut best, mut best_values, mut best_at) = (unevenness(&rates), values(&stats), 1);
        while !rates.iter().all(is_even) && tournaments < MOST_TOURNAMENTS.min(best_at + PATIENCE) {
            move_all(&mut stats, &rates, is_less_better);
            learnt = Learnt::after(Some(&learnt));
            let (scores, next) = play(&values(&stats), &self.plan, &learnt)?;
            (rates, tournaments) = (next, tournaments + 1);
            if unevenness(&rates) < best && !Performance::of(&scores).rests_on_draws(&at_first) {
                (best, best_values, best_at) = (unevenness(&rates), values(&stats), tournaments);
            }
        }
        // They are learnt from nothing, as any other command will learn them.
        let confirm = |values: &[f64]| play(values, &self.plan.with_fresh_seed(), &Arc::default());
        let (mut scores, mut after) = confirm(&best_values)?;
        if at_first.is_learnt && best_at > 1 && !differ(&field, [&first_scores, &scores]) {
            best_values = numbers.iter().map(|number| number.value).collect();
            (scores, after) = confirm(&best_values)?;
        }
        let draw_rate = Performance::of(&scores).draw_rate;
        let monsters = numbers.into_iter().zip(best_values).zip(before.into_iter().zip(after));
        let monsters =
            monsters.map(|((number, value), (before, after))| Adjustment { number, value, before, after });
        Ok(Rebalance {
            stat: stat.to_owned(),
            conditions,
            tournaments,
            draw_rate,
            monsters: monsters.collect(),
        })
    }
}
