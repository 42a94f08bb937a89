//! Where the time of a measurement went, by hook.

use std::time::Duration;

use crate::battle::HookCost;
use crate::report::{Cell, Table};

/// A table of the costliest hooks, and why Luau runs those that it does.
pub(crate) fn profile(mut costs: Vec<HookCost>) -> String {
    const MOST_ROWS: usize = 20;
    if costs.is_empty() {
        return "No hook of a script ran.".to_owned();
    }
    costs.sort_by_key(|cost| std::cmp::Reverse(cost.time));
    let total = costs.iter().map(|cost| cost.time).sum::<Duration>().as_secs_f64().max(f64::MIN_POSITIVE);
    let headings = ["Time", "Calls", "ns a call", "In Luau"].map(Cell::number);
    let mut table = Table::new(["Hook".into()].into_iter().chain(headings));
    let percent = |share: f64| Cell::number(format!("{:.1}%", 100.0 * share));
    for HookCost { class, hook, calls, calls_in_luau, time, .. } in costs.iter().take(MOST_ROWS) {
        table.push([
            format!("{class}:{hook}").into(),
            percent(time.as_secs_f64() / total),
            Cell::number(calls),
            Cell::number(time.as_nanos() / u128::from(*calls).max(1)),
            percent(*calls_in_luau as f64 / *calls as f64),
        ]);
    }
    let reasons = costs.iter().filter_map(|HookCost { class, hook, reason, .. }| {
        let reason = reason.as_ref()?;
        let place = reason.place().map(|place| format!(" ({place})")).unwrap_or_default();
        Some(format!("Luau runs {class}:{hook} where {}{place}.\n", reason.message()))
    });
    let reasons = crate::diagnostic::printable_lines(&reasons.collect::<String>()).into_owned();
    format!(
        "Hooks took {total:.3} s, with the clock's own cost in each call.\n\n{}\n{reasons}",
        table.text("")
    )
    .trim_end()
    .to_owned()
}
