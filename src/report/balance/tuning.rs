//! The reports of `tune`, for one number and for a whole roster.

use serde_json::{Value, json};

use super::words::{self, Text, count, list, percent};
use super::{FAIR, Rate, Report, estimate_cells, figure};
use crate::balance::{Evening, Finding, Goal, Point, Setting, Tuning, Verdict};
use crate::pack::as_integer;
use crate::report::{self, Cell, Table};

/// A number of content: one that is whole has no `.0`.
fn number(value: f64) -> Value {
    as_integer(value).map_or(value.into(), Value::from)
}

/// One object with the fields of both.
fn merged(mut object: Value, more: impl serde::Serialize) -> Value {
    if let (Value::Object(fields), Value::Object(more)) = (&mut object, json!(more)) {
        fields.extend(more);
    }
    object
}

fn point_json(point: &Point) -> Value {
    merged(json!({ "value": number(point.value) }), Rate::from(point.win_rate))
}

fn document(setting: &Setting, fields: Value) -> String {
    report::json(&merged(json!(setting), fields))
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

impl Evening {
    /// Those who are still outside the fair range.
    fn outliers(&self) -> Vec<String> {
        let outliers = self.monsters.iter().filter(|monster| monster.after.verdict(FAIR) != Verdict::Fair);
        outliers
            .map(|monster| format!("{} ({})", monster.knob.entry.name, percent(monster.after.value)))
            .collect()
    }
}

impl Report for Evening {
    fn text(&self) -> String {
        let (mut text, stat) = (Text::default(), &self.stat);
        let (monsters, rounds) = (self.monsters.len(), count(self.rounds as u64, "tournament"));
        text.say([
            format!("Tuning the {stat} of {monsters} monsters: {rounds}"),
            words::setting(&self.setting),
        ]);
        let mut table = Table::new(["Monster", "Old", "New", "Win rate before", "After", "95% interval"]);
        for monster in &self.monsters {
            let values = [monster.knob.value, monster.value].map(Cell::number);
            let rates =
                [percent(monster.before.value), percent(monster.after.value), words::interval(monster.after)];
            table.push(
                [monster.knob.entry.name.as_str().into()]
                    .into_iter()
                    .chain(values)
                    .chain(rates.map(Cell::Number)),
            );
        }
        text.show(&table);
        let (outliers, range) = (self.outliers(), words::range(FAIR));
        text.say(if outliers.is_empty() {
            vec![format!("On fresh seeds, everyone is within {range}.")]
        } else {
            vec![
                format!("On fresh seeds, these are still outside {range}: {}.", list(outliers)),
                format!("No {stat} that was tried did better. Try more --battles or another stat, or look at their moves."),
            ]
        });
        text.finish()
    }

    fn json(&self) -> String {
        let monsters = self.monsters.iter().map(|monster| {
            let fields = json!({
                "name": monster.knob.entry.name,
                "old_value": number(monster.knob.value),
                "value": number(monster.value),
                "old_win_rate": monster.before.value,
            });
            merged(fields, Rate::from(monster.after))
        });
        let (monsters, is_even) = (monsters.collect::<Vec<_>>(), self.outliers().is_empty());
        document(
            &self.setting,
            json!({ "stat": self.stat, "rounds": self.rounds, "even": is_even, "monsters": monsters }),
        )
    }

    fn sheet(&self) -> Table {
        let mut table =
            Table::new(["name", "old_value", "value", "old_win_rate", "win_rate", "low", "high", "exact"]);
        for monster in &self.monsters {
            let name = monster.knob.entry.name.as_str().into();
            let start = [
                name,
                Cell::number(monster.knob.value),
                Cell::number(monster.value),
                figure(monster.before.value),
            ];
            table.push(start.into_iter().chain(estimate_cells(monster.after)));
        }
        table
    }
}
