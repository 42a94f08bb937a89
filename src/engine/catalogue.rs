//! All that the packs define, described for people.

use serde::Serialize;
use strum::{Display, EnumString, VariantNames};

use super::Engine;
use crate::api::class::{Class, summary};
use crate::diagnostic::{Place, did_you_mean};
use crate::pack::{self, Data, Entry, Node, Section, name_key};

/// A heading of the catalogue.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Display, EnumString, VariantNames, Serialize)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Kind {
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

impl Kind {
    pub fn parse(name: &str) -> Result<Self, String> {
        name.parse()
            .map_err(|_| did_you_mean(name, Self::VARIANTS).unwrap_or_else(|| Self::VARIANTS.join(", ")))
    }
}

/// Each kind of entry, and the family of classes that its `type` names.
const SECTIONS: [(Kind, Section, &str); 10] = [
    (Kind::Monsters, Section::Monsters, ""),
    (Kind::Teams, Section::Teams, ""),
    (Kind::Skills, Section::Skills, "Skill"),
    (Kind::Effects, Section::Effects, "Effect"),
    (Kind::Rules, Section::Rules, "Rules"),
    (Kind::Strategies, Section::Strategies, "Strategy"),
    (Kind::Stats, Section::Stats, ""),
    (Kind::Data, Section::Data, ""),
    (Kind::Games, Section::Games, "World"),
    (Kind::BookTypes, Section::BookTypes, "Book"),
];

#[derive(Serialize)]
pub(crate) struct Item {
    pub kind: Kind,
    pub name: String,
    pub summary: String,
    pub from: String,
    pub values: Vec<Setting>,
}

/// One key of an item, with its value as TOML writes it.
#[derive(Serialize)]
pub(crate) struct Setting {
    pub key: String,
    #[serde(rename = "value")]
    pub text: String,
    pub from: String,
}

impl Engine {
    pub(crate) fn catalogue(&self) -> Vec<Item> {
        let (content, mut items) = (&self.packs().content, Vec::new());
        for (kind, section, family) in SECTIONS {
            let classes = self.api.classes.named(family);
            for entry in content.entries(section) {
                let type_name = name_key(
                    entry.table.get("type").and_then(|node| node.text().ok()).unwrap_or(&entry.name),
                );
                let class = classes.iter().find(|class| name_key(&class.name) == type_name);
                items.push(describe_entry(kind, entry, class.map(AsRef::as_ref)));
            }
            // These classes can be used by their own name, with no entry.
            let kind = match kind {
                Kind::Skills => Kind::SkillTypes,
                Kind::Effects | Kind::Rules | Kind::Strategies | Kind::BookTypes => kind,
                _ => continue,
            };
            let is_hidden =
                |class: &Class| kind != Kind::SkillTypes && content.get(section, &class.name).is_some();
            items.extend(
                classes.iter().filter(|class| !is_hidden(class)).map(|class| describe_class(kind, class)),
            );
        }
        for (name, source) in self.packs().list.iter().flat_map(|pack| &pack.folder.programs) {
            let summary = summary(source.text.lines().next().unwrap_or_default()).to_owned();
            items.push(Item {
                kind: Kind::Scripts,
                name: name.clone(),
                summary,
                from: source.name.clone(),
                values: Vec::new(),
            });
        }
        items.sort_by_key(|item| item.kind);
        items
    }
}

fn describe_entry(kind: Kind, entry: &Entry, class: Option<&Class>) -> Item {
    let mut table = entry.table.clone();
    for (key, default) in class.iter().flat_map(|class| &class.params) {
        table.entry(key.clone()).or_insert_with(|| default.clone());
    }
    let description = table.shift_remove("description").and_then(|node| node.text().ok().map(str::to_owned));
    let of_class = class.map(Class::summary).filter(|summary| kind != Kind::Skills && !summary.is_empty());
    let summary = description.or(of_class.map(str::to_owned)).unwrap_or_else(|| outline(&entry.table));
    Item {
        kind,
        name: entry.name.clone(),
        summary,
        from: origin(Some(&entry.place)),
        values: settings(&table),
    }
}

fn describe_class(kind: Kind, class: &Class) -> Item {
    let (name, summary) = (class.name.clone(), class.summary().to_owned());
    Item { kind, name, summary, from: origin(class.place.as_ref()), values: settings(&class.params) }
}

/// An entry's values on one line, for one that has no description.
fn outline(table: &pack::Table) -> String {
    fn brief(node: &Node) -> String {
        match &node.data {
            Data::Text(text) => text.clone(),
            Data::List(items) => items.iter().map(brief).collect::<Vec<_>>().join(", "),
            Data::Table(table) => table.get("name").or(table.get("type")).map_or("...".to_owned(), brief),
            _ => node.to_string(),
        }
    }
    table.iter().map(|(key, node)| format!("{key} {}", brief(node))).collect::<Vec<_>>().join("; ")
}

/// A line for each value, and for each item of a list that holds tables.
fn settings(table: &pack::Table) -> Vec<Setting> {
    let setting =
        |key: String, node: &Node| Setting { key, text: node.to_string(), from: origin(Some(&node.place)) };
    let lines = table.iter().flat_map(|(key, node)| match &node.data {
        Data::List(items) if items.iter().any(|item| item.table().is_ok()) => {
            items.iter().zip(1..).map(|(item, number)| setting(format!("{key}[{number}]"), item)).collect()
        }
        _ => vec![setting(key.clone(), node)],
    });
    lines.collect()
}

fn origin(place: Option<&Place>) -> String {
    place.filter(|place| !place.source.name.ends_with('>')).map_or("the host".to_owned(), Place::to_string)
}
