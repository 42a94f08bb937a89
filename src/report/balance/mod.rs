//! What the balance commands found, for a terminal, a program, a spreadsheet or a browser.

mod odds;
mod words;

use serde::Serialize;

use super::{Cell, Table};
use crate::balance::Estimate;

/// A result in each of its forms.
pub(crate) trait Report {
    fn text(&self) -> String;

    fn json(&self) -> String;

    /// Its main table, for a spreadsheet.
    fn sheet(&self) -> Table;
}

/// The fields that a win rate has in JSON.
#[derive(Serialize)]
struct Rate {
    win_rate: f64,
    interval: [f64; 2],
    exact: bool,
}

impl From<Estimate> for Rate {
    fn from(rate: Estimate) -> Self {
        Self { win_rate: rate.value, interval: rate.interval, exact: rate.is_exact }
    }
}

fn figure(value: f64) -> Cell {
    Cell::number(format!("{value:.6}"))
}

/// A spreadsheet's cells for an estimate: its value, the ends of its interval, and whether it is exact.
fn estimate_cells(estimate: Estimate) -> [Cell; 4] {
    let [low, high] = estimate.interval;
    [figure(estimate.value), figure(low), figure(high), estimate.is_exact.to_string().into()]
}
