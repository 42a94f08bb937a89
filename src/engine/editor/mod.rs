//! The files with which an editor helps in a pack: stubs for its Lua, and schemas for its TOML.

mod schema;

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::sync::Arc;

use include_dir::{Dir, include_dir};
use rustc_hash::FxHashSet;
use walkdir::WalkDir;

use super::Engine;
use crate::diagnostic::{Diagnostic, Result, Source, printable};
use crate::pack::files::{cannot, display_name, write_atomically};
use crate::pack::{Data, Entry, Node, Section};

/// The folder in a pack that holds all that is generated, and nothing else.
pub(crate) const FOLDER: &str = ".codemon";

/// The settings that point the editor's tools at it. Once written, they are the user's.
pub(crate) const SETTINGS: [(&str, &str); 2] =
    [(".luarc.json", include_str!("luarc.json")), (".taplo.toml", include_str!("taplo.toml"))];

static STUBS: Dir = include_dir!("$CARGO_MANIFEST_DIR/scripts/types");

impl Engine {
    /// Brings the generated files of the pack at `root` up to date, if it has any.
    pub(crate) fn refresh_editor_files(&self, root: &Path) -> Result<()> {
        if root.join(FOLDER).is_dir() { self.write_editor_files(root) } else { Ok(()) }
    }

    /// Writes the generated files of the pack at `root`. It touches only those that differ.
    pub(crate) fn write_editor_files(&self, root: &Path) -> Result<()> {
        let (folder, files) = (root.join(FOLDER), self.editor_files());
        let present: Vec<_> = WalkDir::new(&folder).follow_root_links(false).into_iter().flatten().collect();
        // In a stranger's pack, a link or a device could lead a write anywhere.
        if let Some(odd) =
            present.iter().find(|entry| !entry.file_type().is_file() && !entry.file_type().is_dir())
        {
            let fault = Diagnostic::new(format!("`{}` is not an ordinary file", display_name(odd.path())));
            return Err(fault.hint(format!("delete it: all of {FOLDER} is generated")));
        }
        for (name, text) in &files {
            let path = folder.join(name);
            let is_as_long = path.metadata().is_ok_and(|old| old.len() == text.len() as u64);
            if !is_as_long || fs::read(&path).is_ok_and(|old| old != text.as_bytes()) {
                let parent = path.parent().unwrap_or(&folder);
                fs::create_dir_all(parent).map_err(|error| cannot("make", parent, &error))?;
                write_atomically(&path, text.as_bytes())?;
            }
        }
        let is_outdated = |path: &Path| {
            path.starts_with(folder.join("lua"))
                && path.is_file()
                && files.keys().all(|name| folder.join(name) != path)
        };
        let mut outdated = present.iter().map(|entry| entry.path()).filter(|path| is_outdated(path));
        outdated.try_for_each(|path| fs::remove_file(path).map_err(|error| cannot("remove", path, &error)))
    }

    /// Each generated file's path below [`FOLDER`], and its text.
    fn editor_files(&self) -> BTreeMap<String, String> {
        let mut files = BTreeMap::new();
        for stub in STUBS.files() {
            let text = stub.contents_utf8().unwrap_or_default();
            files.insert(format!("lua/types/{}", stub.path().display()), text.to_owned());
        }
        // This takes the place of the base pack's own.
        files.insert("lua/types/stats.lua".to_owned(), self.stats_stub());
        let base = &self.packs().list[0].folder;
        if base.root.is_none() {
            files.extend(as_library(&base.scripts));
        }
        files.insert("content.schema.json".to_owned(), format!("{:#}\n", schema::content(self)));
        files.insert("pack.schema.json".to_owned(), format!("{:#}\n", schema::manifest(self)));
        files.insert(".gitignore".to_owned(), "# `codemon editor` writes all of this.\n*\n".to_owned());
        files
    }

    /// The declared stats of one section.
    fn stats_of(&self, section: Section) -> impl Iterator<Item = &Entry> {
        self.packs().content.entries(Section::Stats).filter(move |stat| {
            let names_it = |of: &Node| of.text().is_ok_and(|name| name.parse() == Ok(section));
            stat.table.get("of").is_none_or(|of| of.one_or_many().iter().any(names_it))
        })
    }

    /// The fields that the packs add to the host's classes.
    fn stats_stub(&self) -> String {
        let mut classes: BTreeMap<&str, BTreeMap<String, String>> = BTreeMap::new();
        for (class, section) in [("CodeMonster", Section::Monsters), ("Skill", Section::Skills)] {
            for stat in self.stats_of(section) {
                let kind = stat.table.get("default").map_or("any", lua_type);
                let field = format!("{kind} {}", printable(description(stat).unwrap_or_default()));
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
fn as_library(scripts: &BTreeMap<String, Arc<Source>>) -> impl Iterator<Item = (String, String)> {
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

fn description(entry: &Entry) -> Option<&str> {
    entry.table.get("description")?.text().ok()
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}
