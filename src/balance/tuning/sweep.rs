//! How a match-up changes as one number goes through a range.

use std::sync::Arc;

use super::Tunable;
use crate::balance::play::Contender;
use crate::balance::{Conditions, Lab, Performance, Plan, Version};
use crate::battle::Learnt;
use crate::diagnostic::{Diagnostics, Result};
use crate::limits::exceeded;

/// Some values of the numbers, and how their monster does with them.
#[derive(Clone)]
pub(crate) struct Point {
    pub values: Vec<f64>,
    pub result: Performance,
}

pub(crate) struct Sweep {
    pub number: Tunable,
    pub names: [String; 2],
    pub conditions: Conditions,
    /// The other entries that inherit the number.
    pub heirs: Vec<String>,
    /// All on the same seeds, so that it is as smooth as it can be.
    pub curve: Vec<Point>,
}

impl Tunable {
    /// Every whole number, for a range no longer than a game's levels; else a round step that cuts the
    /// range into 20 or fewer.
    pub fn step_for_sweep(&self) -> f64 {
        let ([low, high], is_whole) =
            (self.bounds(), self.step == 1.0 && self.bounds().iter().all(|end| end.fract() == 0.0));
        if high == low || (is_whole && high - low <= 100.0) {
            return 1.0;
        }
        Self::round_step((high - low) / 20.0)
    }

    /// The smallest step of at `least` so much that is 1, 2 or 5 times a power of ten.
    pub fn round_step(least: f64) -> f64 {
        let power = 10f64.powf(least.log10().floor());
        [1.0, 2.0, 5.0]
            .map(|digit| digit * power)
            .into_iter()
            .find(|&step| step >= least)
            .unwrap_or(10.0 * power)
    }
}

impl Lab {
    /// Plays both ends of the number's range, and each multiple of its step between them.
    pub(crate) fn sweep(&self, names: [&str; 2], number: Tunable) -> Result<Sweep, Diagnostics> {
        let (contenders, [low, high]) = (self.contenders(&names)?, number.bounds());
        let (steps, most) = (((high - low) / number.step).ceil(), self.version.packs.limits.candidates);
        if steps >= most as f64 {
            return Err(exceeded("this sweep has too many values", "candidates", most)
                .hint("raise --step")
                .into());
        }
        let multiples = (0..=steps as usize).map(|count| number.snap(low + count as f64 * number.step));
        let mut values: Vec<_> = [low].into_iter().chain(multiples).chain([high]).collect();
        values.dedup();
        self.workers.expect(&self.plan, values.len());
        let point = |value| {
            self.point(std::slice::from_ref(&number), vec![value], &contenders, &self.plan, Arc::default())
        };
        Ok(Sweep {
            curve: values.into_iter().map(point).collect::<Result<_, _>>()?,
            names: [0, 1].map(|side| contenders[side].name.clone()),
            conditions: self.conditions(&self.version, &contenders)?,
            heirs: number.heirs(&self.version),
            number,
        })
    }

    /// Plays the first of `contenders` against each of the others, with `numbers` at these values.
    pub(super) fn point(
        &self,
        numbers: &[Tunable],
        values: Vec<f64>,
        contenders: &[Contender],
        plan: &Plan,
        learnt: Arc<Learnt>,
    ) -> Result<Point> {
        let new_values: Vec<_> =
            numbers.iter().zip(&values).map(|(number, &value)| number.assign(value)).collect();
        let (version, sides) = (Version { learnt, ..self.version.with(&new_values) }, |foe: usize| {
            [&contenders[0], &contenders[foe + 1]]
        });
        Ok(Point {
            values,
            result: Performance::of(&self.scores(&version, plan, contenders.len() - 1, sides)?),
        })
    }
}
