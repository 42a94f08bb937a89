//! The report of `tune`, for the numbers that paths name.

use serde_json::json;

use super::Report;
use super::curve::{Curve, point_json};
use super::fields::{document, merged};
use super::words::{self, Text, list, percent};
use crate::balance::{Finding, Goal, Point, Tuning};
use crate::pack::json_number;
use crate::report::{Cell, Table};

impl Tuning {
    /// "50%", "about 30 turns", or "70% in about 30 turns".
    fn aim(&self) -> String {
        let turns = self.goal.turns.map(|turns| format!("about {turns} turns"));
        self.goal.win_rate.map(words::round_percent).into_iter().chain(turns).collect::<Vec<_>>().join(" in ")
    }

    pub(super) fn title(&self) -> String {
        let Goal { numbers, subject, foes, win_rate, .. } = &self.goal;
        let foes = if foes.len() > 3 { format!("a field of {}", foes.len()) } else { list(foes) };
        let verb = if win_rate.is_some() { "wins" } else { "fights for" };
        format!(
            "Tuning {} until {subject} {verb} {} against {foes}",
            list(numbers.iter().map(|one| one.path.to_string())),
            self.aim()
        )
    }

    pub(super) fn as_curve(&self) -> Curve<'_> {
        let now = self.goal.numbers.iter().map(|number| number.value).collect();
        Curve {
            points: &self.curve,
            marks: vec![("now", now), ("best", self.best.values.clone())],
            shows_turns: self.goal.turns.is_some(),
        }
    }

    pub(super) fn conclusion(&self) -> Vec<String> {
        let (Goal { numbers, subject, turns, .. }, Point { values, result }, aim) =
            (&self.goal, &self.best, self.aim());
        let fresh = if result.win_rate.is_exact { "" } else { "on fresh seeds " };
        let length =
            turns.map(|_| format!(", in {:.1} turns on average", result.mean_turns)).unwrap_or_default();
        let measured = format!("{fresh}{subject} wins {}{length}", words::rate(result.win_rate));
        let is_kept = numbers.iter().zip(values).all(|(number, value)| number.value == *value);
        let (verb, link) = if is_kept { ("Keep", "at") } else { ("Set", "to") };
        let settings =
            numbers.iter().zip(values).map(|(number, value)| format!("{} {link} {value}", number.path));
        let advice = format!("{verb} {}", list(settings));
        let shown = |point: &Point| list(point.values.iter().map(f64::to_string));
        let mut lines = match &self.finding {
            Finding::Reached => vec![format!("{advice}: {measured}.")],
            Finding::TippingPoint(ends) => {
                let [from, to] = ends
                    .each_ref()
                    .map(|end| format!("{} at {}", percent(end.result.win_rate.value), shown(end)));
                vec![
                    format!(
                        "No value gives {aim}. The tipping point: the win rate jumps from {from} to {to}."
                    ),
                    format!("{advice} to come nearest: {measured}."),
                ]
            }
            Finding::OutOfReach => {
                let is_like_start = |Point { result, .. }: &Point| {
                    result.win_rate.value == self.start.result.win_rate.value
                        && (turns.is_none() || result.mean_turns == self.start.result.mean_turns)
                };
                let [low, high] =
                    [self.curve.first(), self.curve.last()].map(|end| shown(end.unwrap_or(&self.best)));
                let is_single = numbers.len() == 1;
                vec![
                    if is_single {
                        format!("No value from {low} to {high} gives {aim}.")
                    } else {
                        format!("No values that were tried give {aim}.")
                    },
                    if self.curve.iter().all(is_like_start) {
                        format!(
                            "Changing {} makes no difference to the win rate of {subject}: try another number.",
                            if is_single { "it" } else { "them" }
                        )
                    } else {
                        format!("The nearest is {}: {measured}.", shown(&self.best))
                    },
                ]
            }
            Finding::OnlyDraws(point) => vec![
                format!("No value gives {aim} in battles that someone wins."),
                format!(
                    "At {}, {} of the battles are draws, which count as half a win.",
                    shown(point),
                    percent(point.result.draw_rate)
                ),
            ],
            Finding::FoesChangeToo => {
                vec![format!("No value can be advised, since the foes of {subject} change with it.")]
            }
        };
        lines.extend(words::heirs(&self.heirs));
        lines
    }

    /// Each number's old and new value.
    fn changes_table(&self) -> Table {
        let mut table = Table::new(["", "Now", "Best"]);
        for (number, value) in self.goal.numbers.iter().zip(&self.best.values) {
            table.push([number.path.to_string().into(), Cell::number(number.value), Cell::number(value)]);
        }
        if self.goal.numbers.iter().zip(&self.start.values).all(|(number, start)| number.value == *start) {
            let results = [&self.start, &self.best].map(|point| point.result);
            table.push(
                ["Win rate".into()]
                    .into_iter()
                    .chain(results.map(|result| Cell::Number(percent(result.win_rate.value)))),
            );
            table.push(
                ["Turns".into()]
                    .into_iter()
                    .chain(results.map(|result| Cell::Number(format!("{:.1}", result.mean_turns)))),
            );
        }
        table
    }
}

impl Report for Tuning {
    fn text(&self) -> String {
        let mut text = Text::start(self.title(), &self.conditions);
        text.show(&if self.goal.numbers.len() == 1 { self.as_curve().table() } else { self.changes_table() });
        text.say(self.conclusion());
        text.finish()
    }

    fn json(&self) -> String {
        let Goal { numbers, subject, foes, win_rate, turns } = &self.goal;
        let (finding, tipping_point) = match &self.finding {
            Finding::Reached => ("reached", None),
            Finding::TippingPoint(ends) => ("tipping_point", Some(ends.each_ref().map(point_json))),
            Finding::OutOfReach => ("out_of_reach", None),
            Finding::OnlyDraws(_) => ("only_draws", None),
            Finding::FoesChangeToo => ("foes_change_too", None),
        };
        let goal = json!({
            "path": numbers[0].path.to_string(),
            "paths": numbers.iter().map(|one| one.path.to_string()).collect::<Vec<_>>(),
            "name": subject,
            "foes": foes,
            "target": win_rate,
            "target_turns": turns.map(json_number),
            "finding": finding,
            "old_value": json_number(numbers[0].value),
            "old_values": numbers.iter().map(|one| json_number(one.value)).collect::<Vec<_>>(),
        });
        let curve: Vec<_> = self.curve.iter().map(point_json).collect();
        let rest = json!({ "heirs": self.heirs, "tipping_point": tipping_point, "curve": curve });
        document(&self.conditions, merged(merged(goal, point_json(&self.best)), rest))
    }

    fn sheet(&self) -> Table {
        let paths = self.goal.numbers.iter().map(|number| number.path.to_string());
        self.as_curve().sheet(if paths.len() == 1 { vec!["value".to_owned()] } else { paths.collect() })
    }
}
