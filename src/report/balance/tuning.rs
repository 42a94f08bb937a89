//! The report of `tune`, for one number.

use serde_json::{Value, json};

use super::words::{self, Text, list, percent};
use super::{Rate, Report, document, estimate_cells, merged, number};
use crate::balance::{Finding, Goal, Point, Tuning};
use crate::report::{Cell, Table};

fn point_json(point: &Point) -> Value {
    merged(json!({ "value": number(point.value) }), Rate::from(point.win_rate))
}

impl Tuning {
    fn conclusion(&self) -> Vec<String> {
        let Goal { knob, subject, target, .. } = &self.goal;
        let (path, target, Point { value, win_rate }) =
            (knob.path(), words::round_percent(*target), self.best);
        let measured = format!(
            "{}{subject} wins {}",
            if win_rate.is_exact { "" } else { "on fresh seeds " },
            words::rate(win_rate)
        );
        let advice = if value == knob.value {
            format!("Keep {path} at {value}")
        } else {
            format!("Set {path} to {value}")
        };
        match self.finding {
            Finding::Reached => vec![format!("{advice}: {measured}.")],
            Finding::TippingPoint([low, high]) => {
                let [from, to] =
                    [low, high].map(|point| format!("{} at {}", percent(point.win_rate.value), point.value));
                vec![
                    format!(
                        "No value gives {target}. The tipping point: the win rate jumps from {from} to {to}."
                    ),
                    format!("{advice} to come nearest: {measured}."),
                ]
            }
            Finding::OutOfReach => {
                let [low, high] =
                    [self.curve.first(), self.curve.last()].map(|end| end.map_or(value, |end| end.value));
                let is_flat =
                    self.curve.iter().all(|point| point.win_rate.value == self.curve[0].win_rate.value);
                vec![
                    format!("No value from {low} to {high} gives {target}."),
                    if is_flat {
                        format!("This number makes no difference to the win rate of {subject}: try another.")
                    } else {
                        format!("The nearest is {value}: {measured}.")
                    },
                ]
            }
        }
    }
}

impl Report for Tuning {
    fn text(&self) -> String {
        let (mut text, Goal { knob, subject, foes, target, .. }) = (Text::default(), &self.goal);
        let foes = if foes.len() > 3 { format!("a field of {}", foes.len()) } else { list(foes) };
        let aim = format!(
            "Tuning {} until {subject} wins {} against {foes}",
            knob.path(),
            words::round_percent(*target)
        );
        text.say([aim, words::setting(&self.setting)]);
        let mut table = Table::new(["Value", "Win rate", "95% interval", "", ""]);
        for &Point { value, win_rate } in &self.curve {
            let marks =
                [(knob.value, "now"), (self.best.value, "best")].into_iter().filter(|mark| mark.0 == value);
            let figures =
                [value.to_string(), percent(win_rate.value), words::interval(win_rate)].map(Cell::Number);
            let notes = [words::bar(win_rate.value), marks.map(|mark| mark.1).collect::<Vec<_>>().join(", ")];
            table.push(figures.into_iter().chain(notes.map(Cell::Text)));
        }
        text.show(&table);
        text.say(self.conclusion());
        text.finish()
    }

    fn json(&self) -> String {
        let Goal { knob, subject, foes, target, .. } = &self.goal;
        let (finding, tipping_point) = match &self.finding {
            Finding::Reached => ("reached", None),
            Finding::TippingPoint(ends) => ("tipping_point", Some(ends.each_ref().map(point_json))),
            Finding::OutOfReach => ("out_of_reach", None),
        };
        let goal = json!({
            "path": knob.path(),
            "name": subject,
            "foes": foes,
            "target": target,
            "finding": finding,
            "old_value": number(knob.value),
        });
        let curve: Vec<_> = self.curve.iter().map(point_json).collect();
        let rest = json!({ "tipping_point": tipping_point, "curve": curve });
        document(&self.setting, merged(merged(goal, point_json(&self.best)), rest))
    }

    fn sheet(&self) -> Table {
        let mut table = Table::new(["value", "win_rate", "low", "high", "exact", "best"]);
        for &Point { value, win_rate } in &self.curve {
            let is_best = (value == self.best.value).to_string().into();
            table.push([Cell::number(value)].into_iter().chain(estimate_cells(win_rate)).chain([is_best]));
        }
        table
    }
}
