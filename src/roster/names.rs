//! What a name in content stands for.

use std::borrow::Cow;
use std::rc::Rc;

use super::{ClassSpec, NameKind, Reader, Written};
use crate::diagnostic::{Diagnostic, Place, Result};
use crate::pack::{Data, Entry, Node, Section, Table, name_key, overlay};

/// The type of a skill that names none.
pub(crate) const ATTACK: &str = "attack";
/// What a `stat` hook can be asked about, besides the declared stats.
const HOSTS_STATS: [&str; 3] = ["strength", "speed_score", "max_hp"];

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

impl<'a> Reader<'a> {
    /// The entry of this name, unless it is a submission's and would hide a class of the teacher's.
    pub(super) fn entry(&self, section: Section, name: &str) -> Option<&'a Entry> {
        let is_teachers = || self.class(section, name).is_ok_and(|class| class.submission.is_none());
        self.packs.content.get(section, name).filter(|entry| {
            let is_guest = self.submission.is_none() && self.packs.list[entry.pack].is_submission;
            !(is_guest && section.shares_names_with_classes() && is_teachers())
        })
    }

    pub(super) fn class(&self, section: Section, name: &str) -> Result<Rc<ClassSpec>> {
        self.scripts.class(section, name, self.submission)
    }

    /// How the packs spell `name`, if they have one of this kind. Tags are not listed anywhere.
    pub(super) fn spelling(&self, kind: &NameKind, name: &str) -> Option<String> {
        match kind {
            NameKind::Entry(section) => match self.packs.content.get(*section, name) {
                Some(entry) => Some(entry.name.clone()),
                None if section.shares_names_with_classes() => {
                    Some(self.class(*section, name).ok()?.name.clone())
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
                let classes = self
                    .scripts
                    .classes(self.submission)
                    .into_iter()
                    .filter(is_usable)
                    .map(|class| class.name.clone());
                self.packs.content.names(*section).cloned().chain(classes).collect()
            }
            NameKind::Stat => HOSTS_STATS
                .map(str::to_owned)
                .into_iter()
                .chain(stats.map(|stat| stat.name.clone()))
                .collect(),
            NameKind::Image => self
                .packs
                .list
                .iter()
                .flat_map(|pack| pack.asset_names(crate::pack::Asset::Image).map(str::to_owned))
                .collect(),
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
            return self.class(section, ATTACK).map_err(|fault| fault.at(written.place));
        };
        let name = node.text()?;
        self.for_place(&node.place).class(section, name).map_err(|fault| {
            let is_effect = section == Section::Skills
                && self.spelling(&NameKind::Entry(Section::Effects), name).is_some();
            let hint =
                format!("`{name}` is an effect: attach it with `type = \"inflict\", effect = \"{name}\"`");
            fault.at(&node.place).maybe_hint(is_effect.then_some(hint))
        })
    }

    /// What a name stands for: the entry of that name, or else the class.
    pub fn look_up(&self, section: Section, name: &str) -> Result<Resolved<'a>> {
        if let Some(entry) = self.entry(section, name) {
            let class = self.class_of(section, entry.into())?;
            return Ok(Resolved { class, name: entry.name.clone(), table: Cow::Borrowed(&entry.table) });
        }
        match section.shares_names_with_classes().then(|| self.class(section, name)) {
            Some(Ok(class)) => Ok(Resolved { name: class.name.clone(), class, table: Cow::default() }),
            // Its script failed to load.
            Some(Err(fault)) if fault.place().is_some() => Err(fault),
            _ => {
                let is_type = section == Section::Skills && self.class(section, name).is_ok();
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
}
