//! Finds the value of one number at which a result meets its target.

use super::Tunable;
use crate::diagnostic::Result;

/// The values that have been tried.
pub(super) struct LineSearch {
    start: f64,
    /// In order of value: by how much each is past the target, unless it is of no use.
    misses: Vec<(f64, Option<f64>)>,
}

/// How closely to look.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    /// How many stretches the first range is cut into, to find where the result crosses the target.
    pub stretches: u32,
    /// A miss that is smaller than this ends the search.
    pub enough: f64,
}

impl LineSearch {
    /// Scans from half to twice `start`, widens until the target lies between two values, and closes in.
    pub fn run(
        number: &Tunable,
        start: f64,
        effort: Effort,
        mut miss: impl FnMut(f64) -> Result<Option<f64>>,
    ) -> Result<Self> {
        let mut line = Self { start, misses: Vec::new() };
        // Says whether the value was tried, which it is not a second time, nor once another will do.
        let mut try_value = |line: &mut Self, value: f64| -> Result<bool> {
            let is_done = line.useful().any(|(_, miss)| miss.abs() < effort.enough);
            match line.misses.binary_search_by(|(tried, _)| tried.total_cmp(&value)) {
                Err(index) if !is_done => line.misses.insert(index, (value, miss(value)?)),
                _ => return Ok(false),
            }
            Ok(true)
        };
        let around = |times: f64| {
            let reach = number.size_at(start) * times;
            [start - reach / 2.0, start + reach].map(|end| number.snap(end))
        };
        let [low, high] = number.range.unwrap_or(around(1.0));
        try_value(&mut line, start)?;
        for index in 0..=effort.stretches {
            try_value(
                &mut line,
                number.snap(low + (high - low) * f64::from(index) / f64::from(effort.stretches)),
            )?;
        }
        for end in [4.0, 16.0, 64.0].into_iter().flat_map(|times| around(times).into_iter().rev()) {
            if number.range.is_none() && line.crossing().is_none() {
                try_value(&mut line, end)?;
            }
        }
        while let Some([low, high]) = line.crossing()
            && try_value(&mut line, number.snap(low.midpoint(high)).clamp(low, high))?
        {}
        Ok(line)
    }

    fn useful(&self) -> impl Iterator<Item = (f64, f64)> + Clone {
        self.misses.iter().filter_map(|&(value, miss)| Some((value, miss?)))
    }

    /// Of the neighbours that lie either side of the target, those nearest to the start.
    pub fn crossing(&self) -> Option<[f64; 2]> {
        let distance = |[low, high]: &[f64; 2]| (self.start.clamp(*low, *high) - self.start).abs();
        let neighbours = self.useful().zip(self.useful().skip(1));
        let crossings = neighbours.filter(|(low, high)| (low.1 > 0.0) != (high.1 > 0.0));
        crossings
            .map(|(low, high)| [low.0, high.0])
            .min_by(|one, two| distance(one).total_cmp(&distance(two)))
    }

    /// The value that comes nearest to the target; of those that come as near, the smallest change.
    /// One that is far from the start and from the crossing may only have been lucky.
    pub fn best(&self, effort: Effort) -> f64 {
        let crossing = self.crossing();
        let is_candidate = |&(value, miss): &(f64, f64)| {
            miss.abs() < if value == self.start { 1.0 } else { effort.enough }
                || crossing.is_none_or(|ends| ends.contains(&value))
        };
        let distance = |(value, miss): (f64, f64)| (miss.abs(), (value - self.start).abs());
        let nearer = |best, next| if distance(next) < distance(best) { next } else { best };
        self.useful().filter(is_candidate).reduce(nearer).map_or(self.start, |(value, _)| value)
    }
}
