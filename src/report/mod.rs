//! Results as text, JSON, CSV and HTML.

pub(crate) mod balance;
pub(crate) mod battle;
pub(crate) mod catalogue;
pub(crate) mod check;
pub(crate) mod export;
pub(crate) mod library;
pub(crate) mod marks;
pub(crate) mod offer;
mod table;

pub(crate) use table::{Cell, Table, csv};

/// A result as one JSON document.
pub(crate) fn json(value: &impl serde::Serialize) -> String {
    // Only a map whose keys are not strings could fail, and no report has one.
    escape_controls(serde_json::to_string_pretty(value).unwrap_or_default()) + "\n"
}

/// A value as JSON with no line break, in it or after it.
pub(crate) fn compact_json(value: &impl serde::Serialize) -> String {
    // That is room for most of what `serve` writes, which would otherwise grow five times.
    let mut json = Vec::with_capacity(4096);
    serde_json::to_writer(&mut json, value).ok();
    escape_controls(String::from_utf8(json).unwrap_or_default())
}

/// JSON lets characters through that a terminal could obey, or a reader take for the end of a line.
fn escape_controls(text: String) -> String {
    if memchr::memchr3(0x7f, 0xc2, 0xe2, text.as_bytes()).is_none() {
        return text;
    }
    let mut safe = String::with_capacity(text.len() + 1);
    for c in text.chars() {
        if crate::diagnostic::is_obeyed(c) && c != '\n' || matches!(c, '\u{2028}' | '\u{2029}') {
            safe += &format!("\\u{:04x}", u32::from(c))
        } else {
            safe.push(c)
        }
    }
    safe
}

/// "1 turn", "2 turns".
pub(crate) fn count(number: impl Into<u64>, noun: &str) -> String {
    let number = number.into();
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

const BAR_WIDTH: usize = 20;

/// A bar for a terminal, with this many of its [`BAR_WIDTH`] cells filled.
fn bar(full: usize) -> String {
    "█".repeat(full) + &"░".repeat(BAR_WIDTH.saturating_sub(full))
}
