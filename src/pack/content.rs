//! Layers the packs' entries: replacing and `extends`.

use std::collections::BTreeMap;
use std::fmt;

use indexmap::IndexMap;
use strum::{Display, EnumString, VariantNames};

use super::{Data, Fields, Node, Table};
use crate::diagnostic::{Diagnostic, Diagnostics, Place, Result};
use crate::limits::{Limits, MEGABYTE, exceeded};

/// A top-level table of content.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display, EnumString, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Section {
    Monsters,
    Teams,
    Skills,
    Effects,
    Rules,
    Strategies,
    Stats,
    Data,
    Games,
    BookTypes,
}

impl Section {
    /// What one of its entries is called.
    pub fn noun(self) -> &'static str {
        match self {
            Section::Monsters => "monster",
            Section::Teams => "team",
            Section::Skills => "skill",
            Section::Effects => "effect",
            Section::Rules => "rule",
            Section::Strategies => "strategy",
            Section::Stats => "stat",
            Section::Data => "table of data",
            Section::Games => "game",
            Section::BookTypes => "book type",
        }
    }
}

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
    pub fn fields(&self) -> Fields<'_> {
        Fields::new(self, &self.table, &self.place)
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} `{}`", self.section.noun(), self.name)
    }
}

/// Names match in any letter case.
pub(crate) fn name_key(name: &str) -> String {
    name.to_lowercase()
}

/// The entries in force, with `extends` worked out.
#[derive(Clone, Default)]
pub(crate) struct Content(BTreeMap<Section, IndexMap<String, Entry>>);

impl Content {
    pub fn entries(&self, section: Section) -> impl Iterator<Item = &Entry> {
        self.0.get(&section).into_iter().flat_map(IndexMap::values)
    }

    pub fn get(&self, section: Section, name: &str) -> Option<&Entry> {
        self.0.get(&section)?.get(&name_key(name))
    }

    /// The entry, or an error with the nearest name.
    pub fn find(&self, section: Section, name: &str) -> Result<&Entry> {
        let names = || self.entries(section).map(|entry| &entry.name);
        self.get(section, name).ok_or_else(|| Diagnostic::unknown(section.noun(), name, names()))
    }
}

/// Every version of every entry, earliest first.
#[derive(Default)]
pub(super) struct Layers(BTreeMap<Section, IndexMap<String, Vec<Entry>>>);

impl Layers {
    /// Adds the entries of one file of the pack at index `pack`.
    pub fn add(&mut self, document: &Table, pack: usize, faults: &mut Diagnostics) {
        for (heading, entries) in document {
            let unknown =
                |_| Diagnostic::unknown("section", heading, Section::VARIANTS).at(&entries.key_place);
            let Some(section) = faults.keep(heading.parse().map_err(unknown)) else { continue };
            for (name, node) in faults.keep(entries.table()).into_iter().flatten() {
                let place = node.key_place.clone();
                let table =
                    node.table().map_err(|fault| fault.hint(format!("start it with [{section}.NAME]")));
                let entry = table.map(|table| Entry {
                    section,
                    name: name.clone(),
                    place,
                    pack,
                    is_replacement: false,
                    table: table.clone(),
                });
                faults.keep(entry.and_then(|entry| self.push(entry)));
            }
        }
    }

    fn push(&mut self, entry: Entry) -> Result<()> {
        let versions = self.0.entry(entry.section).or_default().entry(name_key(&entry.name)).or_default();
        if let Some(first) = versions.last().filter(|first| first.pack == entry.pack) {
            let fault = Diagnostic::new(format!("{entry} is defined twice in one pack")).at(&entry.place);
            return Err(fault.related(&first.place, "first defined here"));
        }
        versions.push(Entry { is_replacement: !versions.is_empty(), ..entry });
        Ok(())
    }

    pub fn resolve(&self, limits: &Limits, faults: &mut Diagnostics) -> Content {
        let (mut content, mut room) = (Content::default(), limits.memory_megabytes.saturating_mul(MEGABYTE));
        for (&section, entries) in &self.0 {
            for (key, versions) in entries {
                let Some(entry) = faults.keep(inherit(entries, versions, limits)) else { continue };
                let Some(left) = room.checked_sub(entry.table.values().map(Node::size).sum()) else {
                    let fault = exceeded(
                        "with all that it extends, the content is too large",
                        "memory_megabytes",
                        limits.memory_megabytes,
                    );
                    faults.push(fault.at(&entry.place));
                    return Content::default();
                };
                room = left;
                content.0.entry(section).or_default().insert(key.clone(), entry);
            }
        }
        content
    }
}

/// The last of `versions`, over the keys of all that it extends.
fn inherit<'a>(
    entries: &'a IndexMap<String, Vec<Entry>>,
    mut versions: &'a [Entry],
    limits: &Limits,
) -> Result<Entry> {
    let mut chain: Vec<&Entry> = Vec::new();
    while let Some((entry, earlier)) = versions.split_last() {
        let is_cycle = chain.iter().any(|&seen| std::ptr::eq(seen, entry));
        chain.push(entry);
        let Some(parent) = entry.table.get("extends") else { break };
        if is_cycle {
            let names: Vec<_> = chain.iter().map(|entry| entry.name.as_str()).collect();
            return Err(Diagnostic::new(format!("`extends` goes in a circle: {}", names.join(" -> ")))
                .at(&parent.place));
        }
        if chain.len() > limits.nesting {
            return Err(exceeded("`extends` goes too deep", "nesting", limits.nesting).at(&parent.place));
        }
        let name = parent.text()?;
        versions = if name_key(name) != name_key(&entry.name) {
            let names = || entries.values().flatten().map(|entry| &entry.name);
            let unknown = || Diagnostic::unknown(entry.section.noun(), name, names()).at(&parent.place);
            entries.get(&name_key(name)).ok_or_else(unknown)?
        } else if earlier.is_empty() {
            return Err(Diagnostic::new(format!("{entry} extends itself, but no earlier pack has it"))
                .at(&parent.place));
        } else {
            earlier
        };
    }
    let mut table: Table = chain.iter().rev().flat_map(|entry| entry.table.clone()).collect();
    table.shift_remove("extends");
    let &Entry { section, ref name, ref place, pack, is_replacement, .. } = chain[0];
    let mut entry = Entry { section, name: name.clone(), place: place.clone(), pack, is_replacement, table };
    // In these sections the type defaults to the name, and a copy keeps its original's.
    let is_typed_by_name = matches!(
        section,
        Section::Effects | Section::Rules | Section::Strategies | Section::Games | Section::BookTypes
    );
    if let Some(original) = chain.last().filter(|_| is_typed_by_name) {
        let default = || Node::new(Data::Text(original.name.clone()), &original.place);
        entry.table.entry("type".to_owned()).or_insert_with(default);
    }
    Ok(entry)
}
