//! The fields of JSON and the cells of a spreadsheet that all the balance reports share.

use serde::Serialize;
use serde_json::{Value, json};

use crate::balance::{Conditions, Estimate, Score};
use crate::report::{self, Cell};

/// The fields that a win rate has in JSON.
#[derive(Serialize)]
pub struct Rate {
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
pub struct Totals {
    battles: u32,
    wins: [u32; 2],
    draws: u32,
    #[serde(flatten)]
    rate: Rate,
    #[serde(skip_serializing_if = "Option::is_none")]
    challengers: Option<[Value; 2]>,
}

impl From<Score> for Totals {
    fn from(score: Score) -> Self {
        Self {
            battles: score.battles(),
            wins: score.wins(),
            draws: score.draws(),
            rate: score.win_rate().into(),
            challengers: score
                .challengers()
                .map(|gains| gains.map(|gain| json!({ "gain": gain.value, "interval": gain.interval }))),
        }
    }
}

pub fn figure(value: f64) -> Cell {
    Cell::number(format!("{value:.6}"))
}

/// The headings of [`estimate_cells`] for a win rate.
pub const ESTIMATE_COLUMNS: [&str; 4] = ["win_rate", "low", "high", "exact"];

/// A spreadsheet's cells for an estimate: its value, the ends of its interval, and whether it is exact.
pub fn estimate_cells(estimate: Estimate) -> [Cell; 4] {
    let [low, high] = estimate.interval;
    [figure(estimate.value), figure(low), figure(high), estimate.is_exact.to_string().into()]
}

/// One object with the fields of both.
pub fn merged(mut object: Value, more: impl Serialize) -> Value {
    if let (Value::Object(fields), Value::Object(more)) = (&mut object, json!(more)) {
        fields.extend(more);
    }
    object
}

/// A report in JSON that starts with its conditions.
pub fn document(conditions: &Conditions, fields: Value) -> String {
    report::json(&merged(json!(conditions), fields))
}
