//! What the balance commands found, for a terminal, a program, a spreadsheet or a browser.

mod comparison;
mod evening;
mod odds;
mod page;
mod tournament;
mod tuning;
mod words;

use serde::Serialize;
use serde_json::{Value, json};
pub(crate) use tournament::Standings;

use super::{Cell, Table};
use crate::balance::{Estimate, Score, Setting};
use crate::pack::as_integer;

/// The win rates that count as fair, unless the user says otherwise.
pub(crate) const FAIR: [f64; 2] = [0.45, 0.55];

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

/// The fields that a score has in JSON.
#[derive(Serialize)]
struct Totals {
    battles: u32,
    wins: [u32; 2],
    draws: u32,
    #[serde(flatten)]
    rate: Rate,
}

impl From<Score> for Totals {
    fn from(score: Score) -> Self {
        Self {
            battles: score.battles(),
            wins: score.wins(),
            draws: score.draws(),
            rate: score.win_rate().into(),
        }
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

/// A number of content: one that is whole has no `.0`.
fn number(value: f64) -> Value {
    as_integer(value).map_or(value.into(), Value::from)
}

/// One object with the fields of both.
fn merged(mut object: Value, more: impl Serialize) -> Value {
    if let (Value::Object(fields), Value::Object(more)) = (&mut object, json!(more)) {
        fields.extend(more);
    }
    object
}

/// A report in JSON that starts with its setting.
fn document(setting: &Setting, fields: Value) -> String {
    super::json(&merged(json!(setting), fields))
}
