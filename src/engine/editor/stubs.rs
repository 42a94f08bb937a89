//! The Lua that tells an editor of the packs' stats and of the base pack's scripts.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::diagnostic::{Source, printable};
use crate::engine::Engine;
use crate::pack::{Data, Node, Section};

impl Engine {
    /// The fields that the packs add to the host's classes.
    pub(super) fn stats_stub(&self) -> String {
        let mut classes: BTreeMap<&str, BTreeMap<String, String>> = BTreeMap::new();
        for (class, section) in [("CodeMonster", Section::Monsters), ("Skill", Section::Skills)] {
            for stat in self.reader().stats().iter().filter(|stat| stat.is_for(section)) {
                let description = printable(stat.description.as_deref().unwrap_or_default());
                let field = format!("{} {description}", lua_type(&stat.default));
                classes.entry(class).or_default().insert(stat.name.clone(), field);
            }
        }
        // To the editor, a class with no annotation is its base class, which must then have its fields.
        for class in self.api.classes.all().iter().filter(|class| self.is_own(class.pack)) {
            let Some((place, parent)) = class.place.as_ref().zip(class.parent.as_ref()) else { continue };
            if !place.source.text.contains("---@class") {
                let added = class.params.keys().filter(|key| !parent.params.contains_key(*key));
                for key in added.chain(class.state.keys()) {
                    let field = format!("any Of `{}`.", printable(&class.name));
                    classes.entry(class.family.name).or_default().entry(key.clone()).or_insert(field);
                }
            }
        }
        let mut stub = "---@meta\n--- The stats that the packs declare, and the fields of classes with no annotations.\n".to_owned();
        for (class, fields) in classes {
            let _ = writeln!(stub, "\n---@class {class}");
            for (name, field) in fields.iter().filter(|(name, _)| is_identifier(name)) {
                let _ = writeln!(stub, "---@field {name} {field}");
            }
        }
        stub
    }
}

fn lua_type(value: &Node) -> &'static str {
    match value.data {
        Data::Bool(_) => "boolean",
        Data::Number(_) => "number",
        Data::Text(_) => "string",
        Data::List(_) | Data::Table(_) => "table",
    }
}

/// The base pack's scripts, so that the editor follows `require` into them and a person can read them.
/// Their types are renamed, `Shield` to `base.Shield`, or they would merge with a pack's own.
pub(super) fn as_library(scripts: &BTreeMap<String, Arc<Source>>) -> impl Iterator<Item = (String, String)> {
    let is_gap = |c: char| !c.is_alphanumeric() && c != '_';
    let lines = scripts.values().flat_map(|script| script.text.lines());
    let declarations =
        lines.filter_map(|line| line.strip_prefix("---@class ").or(line.strip_prefix("---@alias ")));
    let types: FxHashSet<_> = declarations.filter_map(|rest| rest.split(is_gap).next()).collect();
    scripts.iter().map(move |(name, script)| {
        let mut text = "---@meta\n".to_owned();
        for line in script.text.split_inclusive('\n') {
            let (code, annotation) =
                line.split_at(line.find("-@").or(line.find("[[@")).unwrap_or(line.len()));
            text += code;
            for word in annotation.split_inclusive(is_gap) {
                text.extend([if types.contains(word.trim_end_matches(is_gap)) { "base." } else { "" }, word]);
            }
        }
        (format!("lua/{name}.lua"), text)
    })
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}
