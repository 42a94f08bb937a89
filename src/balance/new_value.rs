//! A new value for a path of the content, as in `monsters.C.max_hp=50`.

use std::collections::BTreeMap;

use super::content_path::{ContentPath, parse};
use crate::diagnostic::{Result, Source, is_near_miss};
use crate::engine::Engine;
use crate::pack::cell::{self, CellType};
use crate::pack::edit::Change;
use crate::pack::{Data, Node, Section, Table, Takes, name_key};
use crate::roster::Written;

pub(crate) struct NewValue {
    path: ContentPath,
    /// Its place is in the text `PATH=VALUE`, where a fault in it is then shown.
    value: Node,
}

/// The path and the rest of `PATH=REST`.
pub(crate) fn split_path(text: &str) -> Option<(&str, &str)> {
    let mut signs = text.match_indices('=').map(|(at, _)| (text[..at].trim(), text[at + 1..].trim()));
    signs.find(|(path, _)| path.matches('"').count() % 2 == 0)
}

impl NewValue {
    pub(super) fn of(path: &ContentPath, number: f64) -> Self {
        let place = Source::new("--set", format!("{path}={number}")).line(1);
        Self { path: path.clone(), value: Node::new(Data::Number(number), &place) }
    }

    /// Reads `PATH=VALUE`, whose value is written as in a cell of a spreadsheet.
    pub fn read(engine: &Engine, text: &str) -> Result<Self> {
        let (path, typed) = split_path(text).unwrap_or((text, ""));
        let ((section, name, route), end) = (parse(path)?, text.trim_end().len());
        let place = Source::new("--set", text).place(end - typed.len()..end);
        let is_meant = |known: &String| name_key(known) == name_key(&name) || is_near_miss(&name, known);
        let path = if section == Section::Teams && !engine.packs().content.names(section).any(is_meant) {
            ContentPath::of_new_entry(
                engine,
                section,
                Written { name: &name, table: &Table::new(), place: &place },
                &route,
            )?
        } else {
            ContentPath::of(engine, section, &name, &route)?
        };
        if path.is_too_short() {
            return Err(path.expected(engine, "a value to set"));
        }
        let old = path.end();
        let cell_type = match (old.takes, &old.node.data) {
            (Some(Takes::Several(_)), _) | (None, Data::List(_)) => CellType::List,
            (_, Data::Text(_)) => CellType::Text,
            _ => CellType::Any,
        };
        let mut value = Node::new(cell::read(typed, cell_type, '.', &place)?, &place);
        if section == Section::Data {
            // No reader checks these.
            value.like(&old.node)?;
        }
        if let Data::List(items) = &mut value.data {
            // The name of a move or an effect that the list has already stands for that one, with its own keys.
            let listed = old.children(engine);
            for item in items {
                let own = listed
                    .iter()
                    .find(|own| item.text().is_ok_and(|name| name_key(name) == name_key(&own.name)));
                *item = own.and_then(|own| own.as_listed(&old.node)).unwrap_or(item).clone();
            }
        }
        Ok(Self { path, value })
    }

    /// As `PATH=VALUE`.
    pub fn text(&self) -> &str {
        &self.value.place.source.text
    }
}

/// The new values of the entries' keys that `new_values` lie within.
pub(super) fn changes(new_values: &[NewValue]) -> Vec<Change> {
    let mut entries = BTreeMap::<_, Table>::new();
    for NewValue { path, value } in new_values {
        path.put(value, entries.entry((path.section, path.name())).or_default());
    }
    let of_entry = |((section, name), keys): ((Section, &str), Table)| {
        let name = name.to_owned();
        keys.into_iter().map(move |(key, value)| Change { section, name: name.clone(), key, value })
    };
    entries.into_iter().flat_map(of_entry).collect()
}
