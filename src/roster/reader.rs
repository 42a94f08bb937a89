//! Reads the keys of an entry of any section, from content and from Lua alike.

use std::borrow::Cow;
use std::rc::Rc;

use super::class::{ClassSpec, LoadedScripts};
use super::mention::{Mention, NameKind};
use super::{Roster, Stat};
use crate::diagnostic::{Diagnostic, Diagnostics, Place, Result};
use crate::limits::exceeded;
use crate::pack::{Data, Entry, Fields, Key, Keys, Node, Packs, Section, Table, name_key, overlay};

/// The type of a skill that names none.
pub(crate) const ATTACK: &str = "attack";
/// What a `stat` hook can be asked about, besides the declared stats.
pub(super) const HOSTS_STATS: [&str; 3] = ["strength", "speed_score", "max_hp"];

#[derive(Clone, Copy)]
pub(crate) struct Reader<'a> {
    pub packs: &'a Packs,
    pub scripts: &'a dyn LoadedScripts,
    /// None, while the scripts load.
    pub roster: Option<&'a Roster>,
}

/// Keys to read, for the thing of this name that is written at this place.
#[derive(Clone, Copy)]
pub(crate) struct Written<'a> {
    pub name: &'a str,
    pub table: &'a Table,
    pub place: &'a Place,
}

impl<'a> From<&'a Entry> for Written<'a> {
    fn from(entry: &'a Entry) -> Self {
        Self { name: &entry.name, table: &entry.table, place: &entry.place }
    }
}

/// What a name, or keys that are written in place, stand for.
pub(crate) struct Resolved<'a> {
    pub class: Rc<ClassSpec>,
    pub name: String,
    pub table: Cow<'a, Table>,
}

impl Resolved<'_> {
    pub fn at<'a>(&'a self, place: &'a Place) -> Written<'a> {
        Written { name: &self.name, table: &self.table, place }
    }
}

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
    /// Content names classes, so it is read only when all the scripts have loaded.
    pub fn roster(&self) -> Result<&'a Roster> {
        self.roster.ok_or_else(|| {
            Diagnostic::new("monsters and skills cannot be made while scripts load")
                .hint("do this in a hook, such as `on_start`")
        })
    }

    pub fn stats(&self) -> &'a [Stat] {
        self.roster.map_or(&[], |roster| &roster.stats)
    }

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
                return Some((name.clone(), key.read(fields, Some(default))?));
            }
            let given = fields.optional(name, |node| node.like(default));
            let mut value = given.unwrap_or(default).clone().over(Some(default));
            fields
                .faults
                .keep(class.mention(name).map_or(Ok(()), |mention| self.respell(name, &mut value, mention)));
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
    fn respell(&self, param: &str, node: &mut Node, mention: &Mention) -> Result<()> {
        match (&mut node.data, mention) {
            (Data::List(items), _) => {
                items.iter_mut().try_for_each(|item| self.respell(param, item, mention))?
            }
            (Data::Table(_), _) | (_, Mention::KeysOf(_)) => {}
            (_, Mention::OneOf(choices)) => node.data = node.one_of(choices, param)?.data.clone(),
            (Data::Text(text), Mention::Named(kinds)) => {
                kinds
                    .iter()
                    .find_map(|kind| self.spelling(kind, text))
                    .into_iter()
                    .for_each(|name| *text = name);
            }
            (Data::Text(text), Mention::DataBy(_)) => {
                self.spelling(&NameKind::Entry(Section::Data), text)
                    .into_iter()
                    .for_each(|name| *text = name);
            }
            _ => {}
        }
        Ok(())
    }

    /// How the packs spell `name`, if they have one of this kind. Tags are not listed anywhere.
    pub(super) fn spelling(&self, kind: &NameKind, name: &str) -> Option<String> {
        match kind {
            NameKind::Entry(section) => match self.packs.content.get(*section, name) {
                Some(entry) => Some(entry.name.clone()),
                None if section.shares_names_with_classes() => {
                    Some(self.scripts.class(*section, name).ok()?.name.clone())
                }
                None => None,
            },
            _ => self.names(kind).into_iter().find(|known| name_key(known) == name_key(name)),
        }
    }

    /// All the names of a kind.
    pub fn names(&self, kind: &NameKind) -> Vec<String> {
        let stats = self.stats().iter();
        let names: indexmap::IndexSet<_> = match kind {
            NameKind::Entry(section) => {
                let is_usable = |class: &Rc<ClassSpec>| {
                    class.section == Some(*section) && section.shares_names_with_classes()
                };
                let classes =
                    self.scripts.classes().into_iter().filter(is_usable).map(|class| class.name.clone());
                self.packs.content.names(*section).cloned().chain(classes).collect()
            }
            NameKind::Stat => HOSTS_STATS
                .map(str::to_owned)
                .into_iter()
                .chain(stats.map(|stat| stat.name.clone()))
                .collect(),
            NameKind::Image => {
                self.packs.list.iter().flat_map(|pack| pack.folder.images.keys().cloned()).collect()
            }
            NameKind::ChoiceOf(name) => {
                let choices = stats.filter(|stat| stat.name == *name).flat_map(|stat| &stat.choices);
                choices.flat_map(Node::text).map(str::to_owned).collect()
            }
            NameKind::Tag => return Vec::new(),
        };
        names.into_iter().collect()
    }

    /// The class that the key `type` names, or that a skill has without one.
    pub fn class_of(&self, section: Section, written: Written) -> Result<Rc<ClassSpec>> {
        let Some(node) = written.table.get("type") else {
            return self.scripts.class(section, ATTACK).map_err(|fault| fault.at(written.place));
        };
        let name = node.text()?;
        self.scripts.class(section, name).map_err(|fault| {
            let is_effect = section == Section::Skills
                && self.spelling(&NameKind::Entry(Section::Effects), name).is_some();
            let hint =
                format!("`{name}` is an effect: attach it with `type = \"inflict\", effect = \"{name}\"`");
            fault.at(&node.place).maybe_hint(is_effect.then_some(hint))
        })
    }

    /// What a name stands for: the entry of that name, or else the class.
    pub fn look_up(&self, section: Section, name: &str) -> Result<Resolved<'a>> {
        if let Some(entry) = self.packs.content.get(section, name) {
            let class = self.class_of(section, entry.into())?;
            return Ok(Resolved { class, name: entry.name.clone(), table: Cow::Borrowed(&entry.table) });
        }
        match section.shares_names_with_classes().then(|| self.scripts.class(section, name)) {
            Some(Ok(class)) => Ok(Resolved { name: class.name.clone(), class, table: Cow::default() }),
            // Its script failed to load.
            Some(Err(fault)) if fault.place().is_some() => Err(fault),
            _ => {
                let is_type = section == Section::Skills && self.scripts.class(section, name).is_ok();
                let keys = format!("{{ type = \"{name}\", strength = 5, usage_limit = 10 }}");
                let hint = format!("`{name}` is a skill type, and a move needs numbers too: write `{keys}`");
                let fault = Diagnostic::unknown(section.noun(), name, self.names(&NameKind::Entry(section)));
                Err(fault.maybe_hint(is_type.then_some(hint)))
            }
        }
    }

    /// A name, or keys that are written in place. Those of a skill may extend one and have a `name`;
    /// for the others, `type` is the name and the other keys change it.
    pub fn resolve(&self, section: Section, node: &Node) -> Result<Resolved<'a>> {
        let look_up =
            |name: &Node| self.look_up(section, name.text()?).map_err(|fault| fault.at(&name.place));
        let mut keys = match &node.data {
            Data::Table(keys) => keys.clone(),
            Data::Text(_) => return look_up(node),
            _ => return Err(node.expected(&format!("a {}'s name, or its keys", section.noun()))),
        };
        if section != Section::Skills {
            let needs_type =
                || Diagnostic::new(format!("this {} needs the key `type`", section.noun())).at(&node.place);
            let found = look_up(keys.get("type").ok_or_else(needs_type)?)?;
            return Ok(Resolved { table: Cow::Owned(overlay(found.table.into_owned(), keys)), ..found });
        }
        let own_name = keys.shift_remove("name");
        let name = match (&own_name, self.packs.content.inherit(section, &mut keys)?) {
            (Some(name), _) => name.text()?,
            (None, Some(parent)) => &parent.name,
            (None, None) => keys.get("type").map_or(Ok(ATTACK), Node::text)?,
        };
        let class = self.class_of(section, Written { name, table: &keys, place: &node.place })?;
        Ok(Resolved { class, name: name.to_owned(), table: Cow::Owned(keys) })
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

    /// Reads each item of a list, and reports all that are wrong.
    pub fn each<T>(
        &self,
        list: &Node,
        read: impl Fn(&Node) -> Result<T, Diagnostics>,
    ) -> Result<Vec<T>, Diagnostics> {
        self.check_size(list.one_or_many().len()).map_err(|fault| fault.at(&list.key_place))?;
        let mut faults = Diagnostics::default();
        let items = list.one_or_many().iter().filter_map(|item| faults.keep(read(item))).collect();
        faults.or(items)
    }

    pub fn check_size(&self, items: usize) -> Result<()> {
        // Two teams of this size, each member with this many moves, is what a `SkillId` can number.
        let most = self.packs.limits.team_size.min(700);
        if items > most { Err(exceeded("this list is too long", "team_size", most)) } else { Ok(()) }
    }
}
