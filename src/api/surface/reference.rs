//! Writes `docs/api.md` from the stubs.

use std::fs;
use std::path::Path;

use super::stubs::{Function, Item, Slot, Stubs, Topic};

const HOW: &str = "REFRESH=1 cargo test --lib reference";

/// The files that a reader wants first. Any others follow by name.
const FIRST: [&str; 5] = ["basics", "monsters", "stats", "effects", "battles"];

#[test]
fn reference_is_up_to_date() {
    let (path, page) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/api.md"), page(Stubs::read().topics));
    if std::env::var_os("REFRESH").is_some() {
        fs::write(&path, &page).unwrap();
    }
    let written = fs::read_to_string(path).unwrap_or_default().replace("\r\n", "\n");
    assert!(written == page, "docs/api.md is not what scripts/types gives: run `{HOW}`");
}

fn page(mut topics: Vec<Topic>) -> String {
    topics.sort_by_key(|topic| FIRST.iter().position(|name| *name == topic.file).unwrap_or(FIRST.len()));
    let title = |topic: &Topic| topic.file[..1].to_uppercase() + &topic.file[1..];
    let mut page = format!(
        "# The Lua API\n\n<!-- Generated from scripts/types/*.lua by `{HOW}`. -->\n\n\
        All that the host gives a script. An editor shows the same text as you type: see [tools](tools.md). \
        A name that ends in `?` may be nil or left out. A hook is a method that you write and the host calls.\n\n"
    );
    let contents = topics.iter().map(|topic| {
        let names: Vec<_> = topic.items.iter().map(|item| format!("`{}`", item.name)).collect();
        vec![format!("[{}](#{})", title(topic), topic.file), names.join(", ")]
    });
    page += &table(&["Topic", "Has"], contents);
    for topic in &topics {
        page += &format!("## {}\n\n{}\n\n", title(topic), topic.text);
        page.extend(topic.items.iter().map(section));
    }
    page.trim_end().to_owned() + "\n"
}

fn section(item: &Item) -> String {
    let parent = item.parent.as_ref().map(|parent| format!(" It has all that `{parent}` has."));
    let text = item.text.clone() + &parent.unwrap_or_default();
    let text = if text.is_empty() { text } else { format!("{}\n\n", text.trim()) };
    let fields = item.fields.iter().filter(|field| !field.name.starts_with('['));
    let fields =
        fields.map(|Slot { name, kind, text }| vec![format!("`{name}`"), format!("`{kind}`"), text.clone()]);
    let (hooks, others): (Vec<_>, Vec<_>) = item.functions.iter().partition(|function| function.is_hook());
    format!(
        "### {}\n\n{text}{}{}{}",
        item.name,
        table(&["Field", "Type", "Meaning"], fields),
        table(&["Function", "Returns", "What it does"], others.into_iter().map(row)),
        table(&["Hook", "Returns", "When it runs, or what it does"], hooks.into_iter().map(row)),
    )
}

fn row(function: &Function) -> Vec<String> {
    let parameters: Vec<_> =
        function.parameters.iter().map(|slot| format!("{}: {}", slot.name, slot.kind)).collect();
    let results: Vec<_> = function
        .results
        .iter()
        .map(|slot| format!("`{}` {}", slot.kind, slot.text).trim().to_owned())
        .collect();
    let mut text = function.text.trim_start_matches("Hook: ").to_owned();
    if let Some(first) = text.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    let described = function.parameters.iter().filter(|slot| !slot.text.is_empty());
    text.extend(described.map(|slot| format!(" `{}`: {}", slot.name.trim_end_matches('?'), slot.text)));
    vec![format!("`{}({})`", function.path, parameters.join(", ")), results.join(", "), text]
}

/// Nothing, if it has no rows.
fn table(header: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let line = |row: Vec<String>| {
        let cells: Vec<_> = row.iter().map(|cell| cell.replace('|', "\\|")).collect();
        format!("| {} |\n", cells.join(" | "))
    };
    let rows: String = rows.map(line).collect();
    if rows.is_empty() {
        return rows;
    }
    format!("| {} |\n|{}\n{rows}\n", header.join(" | "), "---|".repeat(header.len()))
}
