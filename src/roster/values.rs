//! Reads the keys of an entry of any section, from content and from Lua alike.

use super::stats::Stat;
use super::{ClassSpec, NameKind, Reader, Referent, Written};
use crate::diagnostic::{Diagnostics, Result};
use crate::pack::{Data, Fields, Key, Keys, Node, Section, Table};

/// All the values of an entry, given or not. If there are `faults`, some are placeholders.
pub(crate) struct Values<'a, K> {
    pub keys: K,
    /// Those of its class, the host's keys among them.
    pub params: Table,
    pub stats: Vec<(&'a Stat, Node)>,
    pub description: String,
    pub faults: Diagnostics,
}

impl<'a> Reader<'a> {
    pub fn values<K: Keys>(
        &self,
        section: Section,
        class: Option<&ClassSpec>,
        written: Written,
    ) -> Values<'a, K> {
        let what = format!("{} `{}`", section.noun(), written.name);
        let mut fields = Fields::new(&what, written.table, written.place);
        for (key, _) in written.table.iter().filter(|(key, node)| self.is_outdated(key, node, section, class))
        {
            fields.pass_over(key);
        }
        let summary = class.map_or("", |class| &class.summary);
        let description = fields.optional("description", Node::text).unwrap_or(summary).to_owned();
        let (keys, params) = match class {
            Some(class) => {
                fields.optional("type", Node::text);
                let params = self.params(class, &class.params, &mut fields);
                (class.keys_in(&params), params)
            }
            None => {
                let is_in_force = |name| self.packs.content.keys(section).any(|key| key.name == name);
                let value = |key: &'static Key| match key.default() {
                    default if is_in_force(key.name) => key.read(&mut fields, default.as_ref()),
                    default => default,
                };
                (K::of(value), Table::new())
            }
        };
        let stats = self.stats().iter().filter(|stat| stat.is_for(section)).map(|stat| {
            let given = fields.optional(&stat.name, |node| stat.check(node));
            (stat, given.unwrap_or(&stat.default).clone().over(Some(&stat.default)))
        });
        let stats = stats.collect();
        Values { keys, params, stats, description, faults: fields.finish().err().unwrap_or_default() }
    }

    /// The params of `class` that `fields` gives, over `defaults`. A host's key that is wrong is left out.
    pub fn params<'f>(&self, class: &ClassSpec, defaults: &'f Table, fields: &mut Fields<'f>) -> Table {
        let params = defaults.iter().filter_map(|(name, default)| {
            if let Some(key) = class.key(name) {
                return key.read(fields, Some(default)).map(|value| (name.clone(), value));
            }
            let given = fields.optional(name, |node| node.like(default));
            let mut value = given.unwrap_or(default).clone().over(Some(default));
            fields.faults.keep(
                class.referent(name).map_or(Ok(()), |referent| self.respell(name, &mut value, referent)),
            );
            Some((name.clone(), value))
        });
        params.collect()
    }

    /// Whether an earlier pack wrote this key for a class or a stat that has since been replaced, and
    /// it no longer fits: a user's own `shield` must not break the base pack's monsters.
    fn is_outdated(&self, key: &String, node: &Node, section: Section, class: Option<&ClassSpec>) -> bool {
        let fits =
            |class: &ClassSpec| class.params.get(key).is_some_and(|default| node.like(default).is_ok());
        let class = class.filter(|class| !fits(class) && class.replaced.borrow().contains(key));
        let stat = self.stats().iter().find(|stat| stat.name == *key);
        let is_misfit = |stat: &&Stat| match stat.is_for(section) {
            true => stat.check(node).is_err(),
            false => section.key(key).is_none(),
        };
        let replacer =
            class.and_then(|class| class.pack).or(stat.filter(is_misfit).and_then(|stat| stat.redeclared_by));
        replacer.is_some_and(|pack| self.packs.is_from_before(node, pack))
    }

    /// Spells the names in a param's value as their definitions do, since scripts compare them exactly.
    fn respell(&self, param: &str, node: &mut Node, referent: &Referent) -> Result<()> {
        match (&mut node.data, referent) {
            (Data::List(items), _) => {
                items.iter_mut().try_for_each(|item| self.respell(param, item, referent))?
            }
            (Data::Table(_), _) | (_, Referent::KeysOf(_)) => {}
            (_, Referent::OneOf(choices)) => node.data = node.one_of(choices, param)?.data.clone(),
            (Data::Text(text), Referent::Named(kinds)) => {
                kinds
                    .iter()
                    .find_map(|kind| self.spelling(kind, text))
                    .into_iter()
                    .for_each(|name| *text = name);
            }
            (Data::Text(text), Referent::DataBy(_)) => {
                self.spelling(&NameKind::Entry(Section::Data), text)
                    .into_iter()
                    .for_each(|name| *text = name);
            }
            _ => {}
        }
        Ok(())
    }

    /// What an entry has for the keys that it leaves out: the host's defaults, its class's and the stats'.
    pub fn defaults(&self, section: Section, written: Written) -> Table {
        let class = section.has_classes().then(|| self.class_of(section, written).ok()).flatten();
        let own = || {
            let keys = self.packs.content.keys(section).filter(|key| !key.is_needed);
            keys.filter_map(|key| Some((key.name.to_owned(), key.default()?))).collect()
        };
        let stats = self.stats().iter().filter(|stat| stat.is_for(section));
        let stats = stats.map(|stat| (stat.name.clone(), stat.default.clone()));
        stats.chain(class.map_or_else(own, |class| class.params.clone())).collect()
    }
}
