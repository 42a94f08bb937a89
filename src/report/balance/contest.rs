//! The report of `contest`.

use serde_json::{Value, json};

use super::fields::{ESTIMATE_COLUMNS, estimate_cells, merged};
use super::words::{self, Text, count};
use super::{FAIR, Report, TournamentReport};
use crate::classroom::Contest;
use crate::report::marks::one_line;
use crate::report::{self, Cell, Table};

impl Contest {
    pub(super) fn title(&self) -> String {
        let battles = self.tournament.as_ref().map_or(0, |tournament| tournament.battles());
        format!("A contest of {}: {}", self.standings().len(), count(battles, "battle"))
    }

    /// Each entrant that has forfeited battles: its name, how many, and the first reason.
    pub(super) fn forfeits(&self) -> impl Iterator<Item = (&str, u64, String)> {
        self.standings().iter().filter_map(|standing| {
            let (_, forfeits) = self.entrant(standing.number);
            Some((standing.name.as_str(), forfeits.battles, one_line(forfeits.first.as_ref()?)))
        })
    }

    pub(super) fn exclusions(&self) -> impl Iterator<Item = (&str, String)> {
        self.excluded.iter().map(|(name, fault)| (name.as_str(), one_line(fault)))
    }
}

impl Report for Contest {
    fn text(&self) -> String {
        let mut text = Text::start(self.title(), &self.conditions);
        let mut standings = Table::new(["", "Name", "Champion", "Win rate", "95% interval", ""]);
        for (standing, rank) in self.standings().iter().zip(1..) {
            let start =
                [Cell::number(rank), standing.name.as_str().into(), self.entrant(standing.number).0.into()];
            standings.push(start.into_iter().chain(words::rate_cells(standing.win_rate)));
        }
        match self.standings() {
            [] => text.say(["A contest needs two submissions that can play."]),
            _ => text.show(&standings),
        }
        text.say(words::within_luck(self.standings().iter().map(|standing| standing.win_rate)));
        let forfeits = self
            .forfeits()
            .map(|(name, battles, why)| [name.into(), count(battles, "battle").into(), why.into()]);
        show_any(&mut text, "Forfeited, and why:", forfeits);
        show_any(
            &mut text,
            "Excluded, and why:",
            self.exclusions().map(|(name, why)| [name.into(), why.into()]),
        );
        text.finish()
    }

    fn json(&self) -> String {
        let of_tournament =
            self.tournament.clone().map(|tournament| TournamentReport::new(tournament, FAIR).json());
        let none =
            || merged(json!(self.conditions), json!({ "battles": 0, "standings": [], "matchups": [] }));
        let mut document: Value =
            of_tournament.and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_else(none);
        for (index, standing) in self.standings().iter().enumerate() {
            let ((champion, forfeits), fields) =
                (self.entrant(standing.number), &mut document["standings"][index]);
            (fields["champion"], fields["forfeits"]) = (champion.into(), forfeits.battles.into());
        }
        let excluded = self.exclusions().map(|(name, reason)| json!({ "name": name, "reason": reason }));
        let forfeits = self
            .forfeits()
            .map(|(name, battles, reason)| json!({ "name": name, "battles": battles, "reason": reason }));
        (document["excluded"], document["forfeits"]) = (excluded.collect(), forfeits.collect());
        report::json(&document)
    }

    /// A row for each submission, those that are excluded last.
    fn sheet(&self) -> Table {
        let mut table = Table::new(
            ["name", "rank", "champion"].into_iter().chain(ESTIMATE_COLUMNS).chain(["forfeits", "excluded"]),
        );
        for (standing, rank) in self.standings().iter().zip(1..) {
            let (champion, forfeits) = self.entrant(standing.number);
            let start = [standing.name.as_str().into(), Cell::number(rank), champion.into()];
            table.push(
                start
                    .into_iter()
                    .chain(estimate_cells(standing.win_rate))
                    .chain([Cell::number(forfeits.battles), "".into()]),
            );
        }
        for (name, why) in self.exclusions() {
            table.push([name].into_iter().chain([""; 7]).chain([&*why]).map(Cell::from));
        }
        table
    }
}

fn show_any<const N: usize>(text: &mut Text, heading: &str, rows: impl Iterator<Item = [Cell; N]>) {
    let (mut table, mut rows) = (Table::default(), rows.peekable());
    if rows.peek().is_some() {
        rows.for_each(|row| table.push(row));
        text.show_under(heading, &table);
    }
}
