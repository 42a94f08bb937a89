//! All that the packs define, described for people.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde::{Serialize, Serializer};
use strum::{Display, EnumString, VariantNames};

use super::Engine;
use crate::api::class::{Class, summary};
use crate::diagnostic::Place;
use crate::pack::{self, Data, Entry, Node, Section, name_key};

/// A heading of the catalogue.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Display, EnumString, VariantNames, Serialize)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ItemKind {
    Monsters,
    Teams,
    Skills,
    SkillTypes,
    Effects,
    Rules,
    Strategies,
    Stats,
    Data,
    Scripts,
    Games,
    BookTypes,
}

/// Each kind of entry, and the section that has it.
const SECTIONS: [(ItemKind, Section); 10] = [
    (ItemKind::Monsters, Section::Monsters),
    (ItemKind::Teams, Section::Teams),
    (ItemKind::Skills, Section::Skills),
    (ItemKind::Effects, Section::Effects),
    (ItemKind::Rules, Section::Rules),
    (ItemKind::Strategies, Section::Strategies),
    (ItemKind::Stats, Section::Stats),
    (ItemKind::Data, Section::Data),
    (ItemKind::Games, Section::Games),
    (ItemKind::BookTypes, Section::BookTypes),
];

#[derive(Serialize)]
pub(crate) struct Item {
    pub kind: ItemKind,
    pub name: String,
    pub summary: String,
    /// Whether the summary is only its values, for want of a description.
    #[serde(skip)]
    pub is_outline: bool,
    pub from: String,
    /// Whether it is in one of the user's own packs.
    pub is_own: bool,
    pub values: Vec<Setting>,
    pub script: Option<Behaviour>,
}

/// The script that an item is, or that its `type` names.
#[derive(Serialize)]
pub(crate) struct Behaviour {
    pub summary: String,
    pub from: String,
    /// Those that it defines or inherits.
    pub hooks: Vec<&'static str>,
}

/// One key of an item.
#[derive(Serialize)]
pub(crate) struct Setting {
    pub key: String,
    #[serde(serialize_with = "as_json")]
    pub value: Node,
    pub from: String,
}

fn as_json<S: Serializer>(node: &Node, serializer: S) -> Result<S::Ok, S::Error> {
    serde_json::Value::from(node).serialize(serializer)
}

impl Engine {
    pub(crate) fn catalogue(&self) -> Vec<Item> {
        self.classes_of(Section::Games);
        self.brief_catalogue()
    }

    /// Without the defaults and the hooks of the built-in games, which take as long to load as all else.
    pub(crate) fn brief_catalogue(&self) -> Vec<Item> {
        let (content, mut items) = (&self.packs().content, Vec::new());
        for (kind, section) in SECTIONS {
            let classes = self.loaded_classes(section);
            let by_name: FxHashMap<_, _> =
                classes.iter().map(|class| (name_key(&class.name), &**class)).collect();
            for entry in content.entries(section) {
                let type_name = entry.table.get("type").and_then(|node| node.text().ok());
                let class = type_name.and_then(|name| by_name.get(&name_key(name)).copied());
                items.push(self.describe_entry(kind, entry, class));
            }
            // These classes can be used by their own name, with no entry.
            let kind = match kind {
                ItemKind::Skills => ItemKind::SkillTypes,
                ItemKind::Effects | ItemKind::Rules | ItemKind::Strategies | ItemKind::BookTypes => kind,
                _ => continue,
            };
            let is_hidden =
                |class: &Class| kind != ItemKind::SkillTypes && content.get(section, &class.name).is_some();
            items.extend(
                classes
                    .iter()
                    .filter(|class| !is_hidden(class))
                    .map(|class| describe_class(kind, class, self.is_own(class.pack))),
            );
        }
        for (index, pack) in self.packs().list.iter().enumerate() {
            items.extend(pack.folder.programs.iter().map(|(name, source)| Item {
                kind: ItemKind::Scripts,
                name: name.clone(),
                summary: summary(source.text.lines().next().unwrap_or_default()).to_owned(),
                is_outline: false,
                from: source.name.clone(),
                is_own: self.is_own(Some(index)),
                values: Vec::new(),
                script: None,
            }));
        }
        items.sort_by_key(|item| item.kind);
        items
    }

    /// The classes that the `type` of an entry of `section` can name.
    pub(crate) fn classes_of(&self, section: Section) -> Vec<Rc<Class>> {
        if section == Section::Games {
            // Only a lowered limit can stop them, and then they are described without their scripts.
            self.api.load_built_in_games().ok();
        }
        self.loaded_classes(section)
    }

    fn loaded_classes(&self, section: Section) -> Vec<Rc<Class>> {
        self.api
            .classes
            .base(section)
            .map(|base| self.api.classes.named(base.family.name))
            .unwrap_or_default()
    }

    /// The keys that `entry` gives, with each table that gives only some of its keys made whole.
    pub(crate) fn completed(&self, entry: &Entry) -> pack::Table {
        let is_partial = entry.table.values().any(|node| node.is_partial);
        let defaults =
            if is_partial { self.reader().defaults(entry.section, entry.into()) } else { pack::Table::new() };
        entry.table.iter().map(|(key, node)| (key.clone(), node.clone().over(defaults.get(key)))).collect()
    }

    /// Whether the pack at this index is one of the user's own.
    pub(super) fn is_own(&self, pack: Option<usize>) -> bool {
        pack.is_some_and(|pack| self.packs().own().contains(&pack))
    }

    fn describe_entry(&self, kind: ItemKind, entry: &Entry, class: Option<&Class>) -> Item {
        let mut table = self.completed(entry);
        for (key, default) in class.iter().flat_map(|class| &class.params) {
            table.entry(key.clone()).or_insert_with(|| default.clone());
        }
        table.shift_remove("description");
        let of_unloaded_game = || {
            let name = name_key(entry.table.get("type").filter(|_| kind == ItemKind::Games)?.text().ok()?);
            Some(summary(
                self.packs().list[0].folder.scripts.get(&format!("games/{name}"))?.text.lines().next()?,
            ))
        };
        let of_class = class.map(|class| &*class.summary).or_else(of_unloaded_game);
        let summary = entry
            .description()
            .or(of_class.filter(|summary| kind != ItemKind::Skills && !summary.is_empty()));
        Item {
            kind,
            name: entry.name.clone(),
            is_outline: summary.is_none(),
            summary: summary.map_or_else(|| outline(&entry.table), str::to_owned),
            from: origin(Some(&entry.place)),
            is_own: self.is_own(Some(entry.pack)),
            values: settings(&table),
            script: class.and_then(behaviour),
        }
    }
}

fn describe_class(kind: ItemKind, class: &Class, is_own: bool) -> Item {
    let (name, summary) = (class.name.clone(), class.summary.clone());
    Item {
        kind,
        name,
        summary,
        is_outline: false,
        from: origin(class.place.as_ref()),
        is_own,
        values: settings(&class.params),
        script: behaviour(class),
    }
}

fn behaviour(class: &Class) -> Option<Behaviour> {
    let hooks = class.family.hooks.iter().copied().filter(|hook| class.overrides(hook).is_some()).collect();
    Some(Behaviour { summary: class.summary.clone(), from: class.place.as_ref()?.to_string(), hooks })
}

/// An entry's values on one line, for one that has no description.
fn outline(table: &pack::Table) -> String {
    fn brief(node: &Node) -> String {
        match &node.data {
            Data::Text(text) => text.clone(),
            Data::List(items) => items.iter().map(brief).collect::<Vec<_>>().join(", "),
            Data::Table(table) if let Some(name) = table.get("name").or(table.get("type")) => brief(name),
            _ => node.to_string(),
        }
    }
    table.iter().map(|(key, node)| format!("{key} {}", brief(node))).collect::<Vec<_>>().join("; ")
}

/// A line for each value, and for each item of a list that holds tables.
fn settings(table: &pack::Table) -> Vec<Setting> {
    let setting =
        |key: String, node: &Node| Setting { key, value: node.clone(), from: origin(Some(&node.place)) };
    let lines = table.iter().flat_map(|(key, node)| match &node.data {
        Data::List(items) if items.iter().any(|item| item.table().is_ok()) => {
            items.iter().zip(1..).map(|(item, number)| setting(format!("{key}[{number}]"), item)).collect()
        }
        _ => vec![setting(key.clone(), node)],
    });
    lines.collect()
}

fn origin(place: Option<&Place>) -> String {
    place.filter(|place| !place.is_in_host()).map_or("the host".to_owned(), Place::to_string)
}
