//! Entries of content as TOML or CSV that loads again as the same.

use indexmap::IndexSet;

use super::{Cell, Table};
use crate::pack::cell::{self, CellType};
use crate::pack::toml::{write_key, write_pair};
use crate::pack::{Data, Entry, Node, rows};

pub(crate) fn toml(entries: &[Entry]) -> String {
    let tables = entries.iter().map(|Entry { section, name, table, .. }| {
        let lines = table.iter().map(|(key, node)| write_pair(key, node) + "\n");
        format!("[{section}.{}]\n{}", write_key(name), lines.collect::<String>())
    });
    tables.collect::<Vec<_>>().join("\n")
}

/// A sheet that `is_mixed` has a column for the section.
pub(crate) fn csv(entries: &[Entry], is_mixed: bool) -> String {
    let keys: IndexSet<_> = entries.iter().flat_map(|entry| entry.table.keys()).collect();
    let first = is_mixed.then_some(rows::SECTION).into_iter().chain(["name"]);
    let mut table = Table::new(first.chain(keys.iter().map(|key| key.as_str())).map(rows::heading));
    for entry in entries {
        let section = is_mixed.then(|| entry.section.to_string().into());
        let values = keys.iter().map(|key| match entry.table.get(*key) {
            Some(node) if matches!(node.data, Data::Number(_)) => Cell::number(node),
            Some(node) => cell::write(node, rows::cell_type(Some(entry.section), key)).into(),
            None => "".into(),
        });
        let name = Node::of_text(&entry.name, &entry.place);
        table.push(section.into_iter().chain([cell::write(&name, CellType::Text).into()]).chain(values));
    }
    table.csv()
}
