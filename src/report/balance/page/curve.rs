//! The pictures of `tune` and `sim --sweep`.

use serde_json::{Value, json};

use super::render::render;
use crate::balance::{Conditions, Point, Sweep, Tunable, Tuning};
use crate::diagnostic::Result;
use crate::report::balance::curve::Curve;
use crate::report::balance::words::{self, percent};

/// A stretch of numbers that starts and ends on a round one.
struct Axis {
    title: String,
    ticks: Vec<f64>,
    label: fn(f64) -> String,
}

impl Axis {
    fn holding(title: impl ToString, numbers: impl Iterator<Item = f64> + Clone) -> Self {
        let (low, high) = (numbers.clone().fold(f64::MAX, f64::min), numbers.fold(f64::MIN, f64::max));
        let step = Tunable::round_step(if high > low { (high - low) / 5.0 } else { 1.0 });
        let (first, last) = ((low / step).floor() as i64, (high / step).ceil() as i64);
        let ticks = (first..=last.max(first + 1)).map(|count| count as f64 * step).collect();
        Self { title: title.to_string(), ticks, label: |tick| ((tick * 1e9).round() / 1e9).to_string() }
    }

    fn of_win_rates(name: &str) -> Self {
        Self {
            title: format!("Win rate of {name}"),
            ticks: vec![0.0, 0.25, 0.5, 0.75, 1.0],
            label: words::round_percent,
        }
    }

    /// Where a number lies, in hundredths of the length.
    fn place(&self, number: f64) -> f64 {
        let (low, high) = (self.ticks[0], self.ticks[self.ticks.len() - 1]);
        ((number - low) / (high - low) * 1e4).round() / 100.0
    }

    fn json(&self, target: Option<f64>) -> Value {
        let ticks: Vec<_> = self.ticks.iter().map(|&tick| (self.place(tick), (self.label)(tick))).collect();
        json!({ "title": self.title, "ticks": ticks, "target": target.map(|target| self.place(target)) })
    }
}

/// What a page of curves shows besides its points.
struct CurvePage<'a> {
    title: String,
    conditions: &'a Conditions,
    findings: Vec<String>,
    subject: &'a str,
    numbers: &'a [Tunable],
    /// The win rate and the length to mark.
    targets: [Option<f64>; 2],
}

impl CurvePage<'_> {
    /// One number gets its win rates and its lengths as lines. Several get each try as a dot between the two.
    fn page(&self, curve: &Curve) -> Result<String> {
        let ([rate_target, turns_target], points) = (self.targets, curve.points);
        let rates = Axis::of_win_rates(self.subject);
        let lengths = points.iter().map(|point| point.result.mean_turns).chain(turns_target);
        let turns = Axis::holding("Turns, on average", lengths.chain([0.0]));
        let values = Axis::holding(&self.numbers[0].path, points.iter().map(|point| point.values[0]));
        let dots = |place: &dyn Fn(&Point) -> (f64, [f64; 3])| -> Vec<_> {
            let dot = |(point, (x, [y, low, high])): (&Point, (f64, [f64; 3]))| json!({ "x": x, "y": y, "low": low, "high": high, "marks": curve.marks_of(point) });
            points.iter().zip(points.iter().map(place)).map(dot).collect()
        };
        let rate = |Point { result, .. }: &Point| {
            [result.win_rate.value, result.win_rate.interval[0], result.win_rate.interval[1]]
                .map(|rate| rates.place(rate))
        };
        let (value, length) = (
            |point: &Point| values.place(point.values[0]),
            |point: &Point| turns.place(point.result.mean_turns),
        );
        let chart = |x: Value, y: Value, dots: Vec<Value>| json!({ "x": x, "y": y, "dots": dots });
        let charts = if self.numbers.len() == 1 {
            vec![
                chart(values.json(None), rates.json(rate_target), dots(&|point| (value(point), rate(point)))),
                chart(
                    values.json(None),
                    turns.json(turns_target),
                    dots(&|point| (value(point), [length(point); 3])),
                ),
            ]
        } else {
            vec![chart(
                turns.json(turns_target),
                rates.json(rate_target),
                dots(&|point| (length(point), rate(point))),
            )]
        };
        let row = |point @ Point { values, result }: &Point| {
            let results = [
                percent(result.win_rate.value),
                words::interval(result.win_rate),
                format!("{:.1}", result.mean_turns),
            ];
            json!({ "figures": values.iter().map(f64::to_string).chain(results).collect::<Vec<_>>(), "note": curve.note(point) })
        };
        let context = json!({
            "title": self.title,
            "conditions": words::conditions(self.conditions),
            "findings": self.findings.iter().cloned().chain(words::weak_play(self.conditions)).collect::<Vec<_>>(),
            "paths": self.numbers.iter().map(|number| number.path.to_string()).collect::<Vec<_>>(),
            "charts": charts,
            "rows": points.iter().map(row).collect::<Vec<_>>(),
        });
        render("curve.html", context)
    }
}

impl Sweep {
    pub fn page(&self) -> Result<String> {
        let (title, conditions, findings) = (self.title(), &self.conditions, self.conclusion());
        let (subject, numbers) = (&self.names[0], std::slice::from_ref(&self.number));
        CurvePage { title, conditions, findings, subject, numbers, targets: [Some(0.5), None] }
            .page(&self.as_curve())
    }
}

impl Tuning {
    pub fn page(&self) -> Result<String> {
        let (title, conditions, findings, goal) =
            (self.title(), &self.conditions, self.conclusion(), &self.goal);
        let (subject, numbers, targets) = (&goal.subject, &goal.numbers, [goal.win_rate, goal.turns]);
        CurvePage { title, conditions, findings, subject, numbers, targets }.page(&self.as_curve())
    }
}
