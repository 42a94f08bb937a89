//! What the balance commands found, for a terminal, a program, a spreadsheet or a browser.

mod best;
mod command;
mod comparison;
mod contest;
mod curve;
mod fields;
mod findings;
mod odds;
mod page;
mod profile;
mod rebalance;
mod requirements;
mod rows;
mod solution;
mod sweep;
mod tournament;
mod tuning;
mod words;
mod worth;

pub(crate) use findings::TournamentReport;
pub(crate) use profile::profile;
pub(crate) use requirements::Requirements;
pub(crate) use rows::{ROWS_START, rows_csv};

use super::Table;

/// The win rates that count as fair, unless the user says otherwise.
pub(crate) const FAIR: [f64; 2] = [0.45, 0.55];

/// A result in each of its forms.
pub(crate) trait Report {
    fn text(&self) -> String;

    fn json(&self) -> String;

    /// Its main table, for a spreadsheet.
    fn sheet(&self) -> Table;
}
