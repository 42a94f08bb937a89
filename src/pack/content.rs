//! The packs' entries, by section and name.

use std::collections::BTreeMap;
use std::fmt;

use indexmap::IndexMap;

use super::{Key, Node, Section, Table, name_key, overlay};
use crate::diagnostic::{Diagnostic, Place, Result};

/// A named table in a section. It displays as "monster `C`".
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub section: Section,
    pub name: String,
    pub place: Place,
    /// The index of the pack that wrote it last.
    pub pack: usize,
    /// Whether an earlier pack has one of its name.
    pub is_replacement: bool,
    pub table: Table,
}

impl Entry {
    pub fn description(&self) -> Option<&str> {
        self.table.get("description")?.text().ok()
    }

    /// Whether it is meant only as a member or a summon, so that no list of all monsters to fight has it.
    pub fn is_team_only(&self) -> bool {
        let is_it = |tag: &Node| tag.text().is_ok_and(|tag| tag.eq_ignore_ascii_case("team_only"));
        self.table.get("tags").is_some_and(|tags| tags.one_or_many().iter().any(is_it))
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} `{}`", self.section.noun(), self.name)
    }
}

/// The entries in force, with `extends` worked out.
#[derive(Clone, Default)]
pub(crate) struct Content(BTreeMap<Section, IndexMap<String, Entry>>);

impl Content {
    pub(super) fn insert(&mut self, entry: Entry) {
        self.0.entry(entry.section).or_default().insert(name_key(&entry.name), entry);
    }

    pub fn entries(&self, section: Section) -> impl Iterator<Item = &Entry> {
        self.0.get(&section).into_iter().flat_map(IndexMap::values)
    }

    pub fn get(&self, section: Section, name: &str) -> Option<&Entry> {
        self.0.get(&section)?.get(&name_key(name))
    }

    pub fn names(&self, section: Section) -> impl Iterator<Item = &String> {
        self.entries(section).map(|entry| &entry.name)
    }

    /// The entry, or an error with the nearest name.
    pub fn find(&self, section: Section, name: &str) -> Result<&Entry> {
        self.get(section, name).ok_or_else(|| Diagnostic::unknown(section.noun(), name, self.names(section)))
    }

    /// Works out the `extends` of keys that are written in place and not as an entry. Returns the parent.
    pub fn inherit(&self, section: Section, keys: &mut Table) -> Result<Option<&Entry>> {
        let Some(name) = keys.shift_remove("extends") else { return Ok(None) };
        let parent = self.find(section, name.text()?).map_err(|fault| fault.at(&name.place))?;
        *keys = overlay(parent.table.clone(), std::mem::take(keys));
        Ok(Some(parent))
    }

    /// The host's keys of `section`, but for those that have yielded their name to a declared stat.
    pub fn keys(&self, section: Section) -> impl Iterator<Item = &'static Key> {
        let has_yielded =
            move |key: &Key| key.yields && self.stats_of(section).any(|stat| stat.name == key.name);
        section.keys().iter().filter(move |key| !has_yielded(key))
    }

    /// The declared stats that the entries of `section` have.
    pub fn stats_of(&self, section: Section) -> impl Iterator<Item = &Entry> {
        self.entries(Section::Stats).filter(move |stat| {
            let names_it = |of: &Node| of.text().is_ok_and(|name| name.to_lowercase().parse() == Ok(section));
            Section::WITH_STATS.contains(&section)
                && stat.table.get("of").is_none_or(|of| of.one_or_many().iter().any(names_it))
        })
    }
}
