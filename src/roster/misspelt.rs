//! Finds the values that name nothing, among those of params that say what they name.

use std::collections::BTreeSet;

use strum::VariantArray;

use super::{ClassSpec, NameKind, Reader, Referent};
use crate::diagnostic::{Diagnostic, Diagnostics, Place, did_you_mean};
use crate::pack::keys::PackKeys;
use crate::pack::{Data, Key, Keys, Node, Section, Table, Takes, overlay};

/// All that the content says, as far as it can be read.
struct Survey<'a> {
    reader: Reader<'a>,
    tags: BTreeSet<String>,
    /// Each name, the kinds that it may be of, and whether scripts get it just as it is spelt.
    names: Vec<(String, Place, Vec<NameKind>, bool)>,
}

impl Reader<'_> {
    /// A warning for each such value in the user's own packs. It may be meant for a pack that is not loaded.
    pub fn misspelt_names(&self) -> Diagnostics {
        let mut survey = Survey { reader: *self, tags: BTreeSet::new(), names: Vec::new() };
        for class in self.scripts.classes(self.submission) {
            survey.class(&class, &Table::new(), 0);
        }
        for entry in Section::VARIANTS.iter().flat_map(|&section| self.packs.content.entries(section)) {
            match entry.section.has_classes().then(|| self.class_of(entry.section, entry.into())) {
                Some(class) => class.into_iter().for_each(|class| survey.class(&class, &entry.table, 0)),
                None => survey.keys(entry.section.keys(), &entry.table),
            }
        }
        for rules in self.packs.list.iter().filter_map(|pack| pack.manifest.rules.clone()) {
            survey.keys(PackKeys::ALL, &Table::from([("rules".to_owned(), rules)]));
        }
        let mut warnings = Diagnostics::default();
        warnings.check_each(survey.names.iter(), |(name, place, kinds, is_exact)| {
            survey.judge(name, place, kinds, *is_exact)
        });
        warnings.distinct()
    }
}

impl Survey<'_> {
    /// Notes the tags among the host's `keys`, and goes on to the entries that they hold.
    fn keys<'k>(&mut self, keys: impl IntoIterator<Item = &'k Key>, table: &Table) {
        for (key, node) in keys.into_iter().filter_map(|key| Some((key, table.get(key.name)?))) {
            match key.takes {
                _ if key.name == "tags" => {
                    self.tags.extend(node.one_or_many().iter().flat_map(Node::text).map(str::to_lowercase))
                }
                Takes::Entry(section) | Takes::Several(&Takes::Entry(section)) => {
                    let in_place = node.one_or_many().iter().filter(|item| item.table().is_ok());
                    for found in
                        in_place.flat_map(|item| self.reader.resolve(section, item)).collect::<Vec<_>>()
                    {
                        self.class(&found.class, &found.table, 0);
                    }
                }
                _ => {}
            }
        }
    }

    fn class(&mut self, class: &ClassSpec, written: &Table, depth: usize) {
        let params = overlay(class.params.clone(), written.clone());
        self.keys(class.keys.iter().copied(), &params);
        for (referent, node) in
            class.referents.iter().filter_map(|(param, referent)| Some((referent, params.get(param)?)))
        {
            match referent {
                // Reading has checked it.
                Referent::OneOf(_) => {}
                Referent::Named(kinds) => self.referent(node, kinds),
                Referent::DataBy(kind) => {
                    self.referent(node, &[NameKind::Entry(Section::Data)]);
                    let data =
                        node.text().ok().and_then(|name| self.reader.packs.content.get(Section::Data, name));
                    data.into_iter().for_each(|data| self.keys_of_data(&data.table, kind));
                }
                Referent::KeysOf(other) => {
                    let Some(Referent::Named(kinds)) = class.referent(other) else { continue };
                    let section =
                        if let [NameKind::Entry(section)] = kinds[..] { Some(section) } else { None };
                    let found = section
                        .zip(params.get(other))
                        .and_then(|(section, name)| self.reader.resolve(section, name).ok());
                    if let (Some(found), Ok(keys)) = (found, node.table())
                        && depth < 2
                    {
                        self.class(&found.class, &overlay(found.table.into_owned(), keys.clone()), depth + 1);
                    }
                }
            }
        }
    }

    /// A name, a list of them, or a table that has them as its keys.
    fn referent(&mut self, node: &Node, kinds: &[NameKind]) {
        match &node.data {
            Data::Text(name) if !name.is_empty() => {
                self.names.push((name.clone(), node.place.clone(), kinds.to_vec(), false))
            }
            Data::List(items) => items.iter().for_each(|item| self.referent(item, kinds)),
            Data::Table(table) => {
                self.names.extend(
                    table
                        .iter()
                        .map(|(key, node)| (key.clone(), node.key_place.clone(), kinds.to_vec(), true)),
                );
            }
            _ => {}
        }
    }

    fn keys_of_data(&mut self, table: &Table, kind: &NameKind) {
        for (key, node) in table.iter().filter(|(key, _)| *key != "description") {
            self.names.push((key.clone(), node.key_place.clone(), vec![kind.clone()], true));
            node.table().into_iter().for_each(|inner| self.keys_of_data(inner, kind));
        }
    }

    fn judge(&self, name: &str, place: &Place, kinds: &[NameKind], is_exact: bool) -> Result<(), Diagnostic> {
        let reader = &self.reader;
        let has_it = |kind: &NameKind| match kind {
            NameKind::Tag => self.tags.contains(&name.to_lowercase()),
            NameKind::ChoiceOf(_) if reader.names(kind).is_empty() => true,
            _ => reader.spelling(kind, name).is_some_and(|spelt| !is_exact || spelt == name),
        };
        if kinds.iter().any(has_it) || !reader.packs.own_packs().any(|pack| pack.folder.holds(&place.source))
        {
            return Ok(());
        }
        let tags = self.tags.iter().filter(|_| kinds.contains(&NameKind::Tag)).cloned();
        let known = kinds.iter().flat_map(|kind| reader.names(kind)).chain(tags);
        let what = kinds.iter().map(NameKind::word).collect::<Vec<_>>().join(" or ");
        Err(Diagnostic::warning(format!("{what} `{name}` does not exist"))
            .at(place)
            .maybe_hint(did_you_mean(name, known)))
    }
}
