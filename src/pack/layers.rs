//! Layers the packs' entries: replacing and `extends`.

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexMap;
use strum::VariantArray;

use super::{Content, Entry, Node, Pack, Section, Table, name_key, overlay};
use crate::diagnostic::{Diagnostic, Diagnostics, Result};
use crate::limits::{Limits, MEGABYTE, exceeded};

/// The entries that `packs` leave in force.
pub(super) fn layer(packs: &[Arc<Pack>], limits: &Limits, faults: &mut Diagnostics) -> Content {
    let mut layers = Layers { packs, versions: BTreeMap::new() };
    for (index, pack) in packs.iter().enumerate() {
        pack.documents.iter().for_each(|document| layers.add(document, index, faults));
    }
    check_assets(packs, limits, faults);
    layers.resolve(limits, faults)
}

/// An image or a sound is found by its name alone, so another of that name replaces it as an entry would.
fn check_assets(packs: &[Arc<Pack>], limits: &Limits, faults: &mut Diagnostics) {
    let mut latest = BTreeMap::new();
    for pack in packs.iter().filter(|pack| !pack.is_open) {
        for (name, file) in &pack.folder.assets {
            if let Some((earlier, old)) = latest.insert(name_key(name), (pack, file))
                && !Arc::ptr_eq(earlier, pack)
                && let Err(clash) =
                    pack.may_replace(earlier, format_args!("the file `content/{name}`"), None, None)
                && file.bytes(limits).ok() != old.bytes(limits).ok()
            {
                faults.push(clash.note(format!("they are `{}` and `{}`", old.name(), file.name())));
            }
        }
    }
}

struct Layers<'a> {
    packs: &'a [Arc<Pack>],
    /// Every version of every entry, earliest first.
    versions: BTreeMap<Section, IndexMap<String, Vec<Entry>>>,
}

impl Layers<'_> {
    /// Adds the entries of one file of the pack at index `pack`.
    fn add(&mut self, document: &Table, pack: usize, faults: &mut Diagnostics) {
        for (heading, entries) in document {
            let known = Section::VARIANTS.iter().map(Section::to_string);
            let unknown = |_| Diagnostic::unknown("section", heading, known).at(&entries.key_place);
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
        let versions =
            self.versions.entry(entry.section).or_default().entry(name_key(&entry.name)).or_default();
        if let Some(first) = versions.last().filter(|first| first.pack == entry.pack) {
            let fault = Diagnostic::new(format!("{entry} is defined twice in one pack")).at(&entry.place);
            return Err(fault.related(&first.place, "first defined here"));
        }
        if entry.section == Section::Stats && self.packs[entry.pack].is_submission && !versions.is_empty() {
            // The teacher's rules rely on their stats.
            return Ok(());
        }
        let allowed = versions.last().map_or(Ok(()), |first| {
            self.packs[entry.pack].may_replace(
                &self.packs[first.pack],
                &entry,
                Some(&entry.place),
                Some(&first.place),
            )
        });
        versions.push(Entry { is_replacement: !versions.is_empty(), ..entry });
        allowed
    }

    /// Monsters and teams share their names, so one of the base's gives way to a pack's of the other
    /// kind. A team of the base's goes with its member.
    fn gives_way(&self, entry: &Entry) -> bool {
        let is_taken = |section, name: &str| {
            let latest = self.versions.get(&section).and_then(|entries| entries.get(&name_key(name))?.last());
            latest.is_some_and(|other| other.pack > 0 && !self.packs[other.pack].is_submission)
        };
        let mut members =
            entry.table.get("members").into_iter().flat_map(Node::one_or_many).flat_map(Node::text);
        match (entry.pack, entry.section) {
            (0, Section::Monsters) => is_taken(Section::Teams, &entry.name),
            (0, Section::Teams) => {
                is_taken(Section::Monsters, &entry.name) || members.any(|name| is_taken(Section::Teams, name))
            }
            _ => false,
        }
    }

    fn resolve(&self, limits: &Limits, faults: &mut Diagnostics) -> Content {
        let (mut content, mut room) = (Content::default(), limits.memory_megabytes.saturating_mul(MEGABYTE));
        for entries in self.versions.values() {
            for versions in entries.values() {
                let inherited = inherit(entries, versions, limits, !faults.is_full());
                let Some(entry) = faults.keep(inherited).filter(|entry| !self.gives_way(entry)) else {
                    continue;
                };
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
                content.insert(entry);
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
    suggests_names: bool,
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
            let names = || entries.values().flatten().map(|entry| &entry.name).take_while(|_| suggests_names);
            let unknown = || Diagnostic::unknown(entry.section.noun(), name, names()).at(&parent.place);
            entries.get(&name_key(name)).ok_or_else(unknown)?
        } else if earlier.is_empty() {
            return Err(Diagnostic::new(format!("{entry} extends itself, but no earlier pack has it"))
                .at(&parent.place));
        } else {
            earlier
        };
    }
    let mut table = chain.iter().rev().map(|entry| entry.table.clone()).reduce(overlay).unwrap_or_default();
    table.shift_remove("extends");
    let &Entry { section, ref name, ref place, pack, is_replacement, .. } = chain[0];
    let mut entry = Entry { section, name: name.clone(), place: place.clone(), pack, is_replacement, table };
    // A copy keeps the type that its original has by its name.
    if let Some(original) = chain.last().filter(|_| section.shares_names_with_classes()) {
        let default = || Node::of_text(&original.name, &original.place);
        entry.table.entry("type".to_owned()).or_insert_with(default);
    }
    Ok(entry)
}
