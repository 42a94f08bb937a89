//! The files with which an editor helps in a pack: stubs for its Lua, and schemas for its TOML.

mod schema;
mod stubs;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use include_dir::{Dir, include_dir};
use walkdir::WalkDir;

use super::Engine;
use crate::diagnostic::{Diagnostic, Result};
use crate::pack::Storage;
use crate::pack::files::{cannot, display_name, write_atomically};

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
        files.insert("lua/types/standard.lua".to_owned(), include_str!("standard.lua").to_owned());
        // This takes the place of the base pack's own.
        files.insert("lua/types/stats.lua".to_owned(), self.stats_stub());
        let base = &self.packs().list[0].folder;
        if base.storage == Storage::BuiltIn {
            files.extend(stubs::as_library(&base.scripts));
        }
        files.insert("content.schema.json".to_owned(), format!("{:#}\n", schema::content(self)));
        files.insert("pack.schema.json".to_owned(), format!("{:#}\n", schema::manifest(self)));
        files.insert(".gitignore".to_owned(), "# `codemon editor` writes all of this.\n*\n".to_owned());
        files
    }
}
