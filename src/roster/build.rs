//! Reads all the content of the packs, and checks it.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::stats::Stat;
use super::{Reader, Roster};
use crate::battle::Terms;
use crate::diagnostic::{Diagnostics, Place};
use crate::pack::{Entry, Node, Section, name_key};

impl Roster {
    /// All that is sound in the reader's packs, or in its submission. What is wrong with the rest is left in `faults`.
    pub fn read(reader: Reader, faults: &mut Diagnostics) -> Self {
        let (packs, is_member) = (reader.packs, |name: &str| reader.scripts.is_member(name));
        let mut roster = Self { stats: Stat::read_all(packs, &is_member, faults), ..Self::default() };
        let is_wanted = |entry: &&Entry| packs.list[entry.pack].is_submission == reader.submission.is_some();
        let entries = |section| packs.content.entries(section).filter(is_wanted);
        let name = |entry: &Entry| Node::of_text(&entry.name, &entry.place);
        check_classes_side_by_side(reader, faults);
        faults.check_each(entries(Section::Skills), |entry| {
            reader
                .with(&roster)
                .skill(&name(entry))
                .map(|skill| roster.skills.insert(name_key(&entry.name), skill.into()))
        });
        faults.check_each(entries(Section::Effects), |entry| reader.with(&roster).effect(&name(entry)));
        faults.check_each(entries(Section::Rules), |entry| reader.with(&roster).rule(&name(entry)));
        faults.check_each(entries(Section::Strategies), |entry| reader.with(&roster).strategy(&name(entry)));
        faults.check_each(entries(Section::Monsters).chain(entries(Section::Teams)), |entry| {
            reader
                .with(&roster)
                .side(entry)
                .map(|team| roster.teams.insert(name_key(&entry.name), team.into()))
        });
        if reader.submission.is_none() {
            roster.terms = reader.with(&roster).default_terms(faults);
        }
        faults.check_each(entries(Section::BookTypes), |entry| reader.with(&roster).listed_book_type(entry));
        roster
    }

    /// The same for packs that are known to be sound. A skill or a team is read only when it is asked for.
    pub fn list(reader: Reader, faults: &mut Diagnostics) -> Self {
        let entries = |section| reader.packs.content.entries(section);
        let mut roster = Self {
            stats: Stat::read_all(reader.packs, &|name: &str| reader.scripts.is_member(name), faults),
            skills: unread(entries(Section::Skills)),
            teams: unread(entries(Section::Monsters).chain(entries(Section::Teams))),
            terms: Terms::default(),
        };
        roster.terms = reader.with(&roster).default_terms(faults);
        roster
    }
}

fn unread<'a, T>(entries: impl Iterator<Item = &'a Entry>) -> FxHashMap<String, OnceCell<T>> {
    entries.map(|entry| (name_key(&entry.name), OnceCell::new())).collect()
}

impl<'a> Reader<'a> {
    fn with(self, roster: &'a Roster) -> Self {
        Self { roster: Some(roster), ..self }
    }

    /// The rules and the strategy of the last packs that name any.
    fn default_terms(&self, faults: &mut Diagnostics) -> Terms {
        let manifests = || self.packs.list.iter().rev().map(|pack| &pack.manifest);
        let rules = manifests().find_map(|manifest| manifest.rules.clone());
        let rules = rules.filter(|rules| !rules.one_or_many().is_empty());
        let rules = rules.or_else(|| self.replacement(Section::Rules, "classic"));
        let strategy = manifests().find_map(|manifest| manifest.strategy.clone());
        let strategy = strategy.or_else(|| self.replacement(Section::Strategies, "cycle"));
        Terms {
            rules: rules
                .and_then(|rules| faults.keep(self.each(&rules, |rule| self.rule(rule))))
                .unwrap_or_default(),
            fallback: strategy.and_then(|name| faults.keep(self.strategy(&name))),
            ..Terms::default()
        }
    }

    /// `name`, if a pack has given it a meaning. A battle needs no spec for the host's own.
    fn replacement(&self, section: Section, name: &str) -> Option<Node> {
        let entry = self.entry(section, name).map(|entry| entry.place.clone());
        let place = entry.or_else(|| self.class(section, name).ok()?.place.clone())?;
        Some(Node::of_text(name, &place))
    }
}

/// Finds a class whose name another pack has too, for a class or for an entry that would hide it.
fn check_classes_side_by_side(Reader { packs, scripts, .. }: Reader, faults: &mut Diagnostics) {
    let mut definitions: BTreeMap<_, BTreeMap<usize, (String, Place)>> = BTreeMap::new();
    for class in scripts.classes(None) {
        let (Some(section), Some(pack), Some(place)) = (class.section, class.pack, &class.place) else {
            continue;
        };
        let by_pack = definitions.entry((section, name_key(&class.name))).or_default();
        by_pack.insert(pack, (format!("the class `{}`", class.name), place.clone()));
        if let Some(entry) =
            packs.content.get(section, &class.name).filter(|_| section.shares_names_with_classes())
        {
            by_pack.entry(entry.pack).or_insert((entry.to_string(), entry.place.clone()));
        }
    }
    for by_pack in definitions.values() {
        faults.check_each(
            by_pack.iter().zip(by_pack.iter().skip(1)),
            |((&earlier, (_, first)), (&later, (what, place)))| {
                packs.list[later].may_replace(&packs.list[earlier], what, Some(place), Some(first))
            },
        );
    }
}
