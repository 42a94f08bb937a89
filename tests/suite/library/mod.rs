//! The library's commands, and spreadsheets.

mod book_types;
mod desk;
mod export;
mod report;
mod sheets;

use serde_json::Value;

/// One key of each loan in a report.
fn column(report: &Value, key: &str) -> Value {
    report["loans"].as_array().unwrap().iter().map(|loan| loan[key].clone()).collect()
}
