//! The report of `compare`.

use serde::Serialize;

use super::Report;
use super::fields::{estimate_cells, figure};
use super::words::{self, Text, count, list, percent, points};
use crate::balance::{Comparison, Conditions, Difference};
use crate::report::{self, Cell, Table};

/// How many changed match-ups the text shows.
const MOST_SHOWN: usize = 20;

/// Adds those of `differences` that are more than luck, or says how small a change could hide.
fn show_changes(text: &mut Text, differences: &[Difference], noun: &str, most: usize) {
    let changes: Vec<_> = differences.iter().filter(|difference| difference.is_change()).collect();
    if changes.is_empty() {
        let ends = differences.iter().flat_map(|difference| difference.change.interval);
        let hidden = (ends.map(f64::abs).fold(0.0, f64::max) * 1000.0).ceil() / 10.0;
        let bound = format!(" by more than luck; a real change would be under {hidden:.1} points");
        return text.say([format!("No {noun} has changed{}.", if hidden > 0.0 { &bound } else { "" })]);
    }
    let mut table = Table::new(["", "Old", "New", "Change", "Interval"]);
    for Difference { name, foe, old, new, change } in changes.iter().take(most) {
        let label = foe.as_ref().map_or(name.clone(), |foe| format!("{name} against {foe}"));
        let figures = [percent(*old), percent(*new), points(change.value), words::points_interval(*change)];
        table.push([label.into()].into_iter().chain(figures.map(Cell::Number)));
    }
    let (verb, all) =
        (if changes.len() == 1 { "has" } else { "have" }, count(differences.len() as u64, noun));
    let end = if changes.len() > most { ". The largest:" } else { ":" };
    text.show_under(
        &format!("{} of {all} {verb} changed{end}", words::grouped(changes.len() as u64)),
        &table,
    );
}

impl Report for Comparison {
    fn text(&self) -> String {
        let mut text = Text::default();
        text.caveat = self.conditions.iter().find_map(words::weak_play);
        let mut heading = vec![format!(
            "Two tournaments of {} on the same dice: {}",
            self.standings.len(),
            count(self.battles, "battle")
        )];
        match self.conditions.each_ref().map(words::conditions) {
            [old, new] if old == new => heading.push(old),
            [old, new] => heading.extend([format!("Old. {old}"), format!("New. {new}")]),
        }
        text.say(heading);
        show_changes(&mut text, &self.standings, "standing", usize::MAX);
        show_changes(&mut text, &self.match_ups, "match-up", MOST_SHOWN);
        let absent =
            [("new", &self.added), ("old", &self.removed)].into_iter().filter(|(_, names)| !names.is_empty());
        text.say(
            absent.map(|(which, names)| {
                format!("Only in the {which} version, and so left out: {}.", list(names))
            }),
        );
        text.finish()
    }

    fn json(&self) -> String {
        #[derive(Serialize)]
        struct Json<'a> {
            old: &'a Conditions,
            new: &'a Conditions,
            battles: u64,
            changed: bool,
            standings: Vec<Row<'a>>,
            matchups: Vec<Row<'a>>,
            added: &'a [String],
            removed: &'a [String],
        }
        #[derive(Serialize)]
        struct Row<'a> {
            name: &'a str,
            #[serde(skip_serializing_if = "Option::is_none")]
            foe: Option<&'a str>,
            old: f64,
            new: f64,
            change: f64,
            interval: [f64; 2],
            exact: bool,
            changed: bool,
        }
        let [standings, matchups] = [&self.standings, &self.match_ups].map(|differences| {
            let rows =
                differences.iter().map(|difference @ Difference { name, foe, old, new, change }| Row {
                    name,
                    foe: foe.as_deref(),
                    old: *old,
                    new: *new,
                    change: change.value,
                    interval: change.interval,
                    exact: change.is_exact,
                    changed: difference.is_change(),
                });
            rows.collect::<Vec<_>>()
        });
        let Self { conditions: [old, new], battles, added, removed, .. } = self;
        let changed = standings.iter().chain(&matchups).any(|row| row.changed);
        report::json(&Json { old, new, battles: *battles, changed, standings, matchups, added, removed })
    }

    fn sheet(&self) -> Table {
        let mut table =
            Table::new(["name", "foe", "old", "new", "change", "low", "high", "exact", "changed"]);
        for difference @ Difference { name, foe, old, new, change } in
            self.standings.iter().chain(&self.match_ups)
        {
            let start = [name.into(), foe.as_deref().unwrap_or_default().into(), figure(*old), figure(*new)];
            table.push(
                start
                    .into_iter()
                    .chain(estimate_cells(*change))
                    .chain([difference.is_change().to_string().into()]),
            );
        }
        table
    }
}
