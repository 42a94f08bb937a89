//! What the packs define, as `list` and `show` give it.

use anstyle::Style;

use super::Table;
use crate::diagnostic::printable;
use crate::engine::catalogue::Item;

/// A line for each item, under a heading for each kind.
pub(crate) fn listing(items: &[Item]) -> String {
    items.chunk_by(|one, next| one.kind == next.kind).map(group).collect::<Vec<_>>().join("\n")
}

fn group(items: &[Item]) -> String {
    let mut table = Table::default();
    items.iter().for_each(|item| table.push([item.name.as_str().into(), item.summary.as_str().into()]));
    let bold = Style::new().bold();
    format!("{bold}{}{bold:#}\n{}", items[0].kind, table.text("  "))
}

/// All of an item's values, each with the file that it came from.
pub(crate) fn describe(item: &Item) -> String {
    let mut table = Table::default();
    for value in &item.values {
        table.push([format!("{} = {}", value.key, value.value).into(), value.from.as_str().into()]);
    }
    if let Some(script) = &item.script {
        let hooks = if script.hooks.is_empty() { "none".to_owned() } else { script.hooks.join(", ") };
        table.push([format!("hooks: {hooks}").into(), script.from.as_str().into()]);
    }
    let of_script = item.script.as_ref().map(|script| script.summary.as_str());
    let summary = if item.is_outline { of_script.unwrap_or_default() } else { &item.summary };
    let summary = if summary.is_empty() { String::new() } else { format!("  {}\n", printable(summary)) };
    let (bold, name, from) = (Style::new().bold(), printable(&item.name), printable(&item.from));
    format!("{bold}{name}{bold:#} in {}, from {from}\n{summary}{}", item.kind, table.text("  "))
}
