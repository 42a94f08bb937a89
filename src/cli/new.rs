//! `codemon new`

use std::fs;
use std::path::{Path, PathBuf};

use super::{Context, Outcome, editor, output};
use crate::diagnostic::{Diagnostic, Result, printable};
use crate::engine::editor::FOLDER;
use crate::pack::files::{cannot, display_name, real_path, write_atomically};
use crate::pack::{BASE, MANIFEST, name_key};
use crate::shell::command_line;

macro_rules! template {
    ($($name:literal,)*) => { [$(($name, include_str!(concat!("template/", $name))),)*] };
}

/// The manifest is last, so that a folder is a pack only once it is whole.
const TEMPLATE: [(&str, &str); 7] = template![
    "README.md",
    "content/monsters.toml",
    "content/skills.toml",
    "scripts/effects/burning.lua",
    "scripts/skills/ignite.lua",
    "tests/ignite.lua",
    "content/pack.toml",
];

/// What the template calls the pack.
const PLACEHOLDER: &str = "my_pack";

/// Make a small working pack, with an editor set up for it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  codemon new my_pack")]
pub struct New {
    /// Its folder, which may exist already: no file is overwritten
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl New {
    pub fn run(self, context: &Context) -> Outcome {
        let is_there = |name: &str| self.folder.join(name).symlink_metadata().is_ok();
        if is_there(MANIFEST) {
            let fault = Diagnostic::new(format!("`{}` is a pack already", self.folder.display()));
            return Err(fault.hint("`codemon editor`, run inside it, sets up an editor for it").into());
        }
        // A new repository often has a README, and the pack works as well without its own.
        let files = || TEMPLATE.into_iter().filter(|&(name, _)| name != "README.md" || !is_there(name));
        if let Some(name) = files().map(|(name, _)| name).chain([FOLDER]).find(|name| is_there(name)) {
            let fault = Diagnostic::new(format!("`{}` exists already", self.folder.join(name).display()));
            return Err(fault.hint("nothing was written: move it, or choose another folder").into());
        }
        let make = |folder: &Path| fs::create_dir_all(folder).map_err(|error| cannot("make", folder, &error));
        make(&self.folder)?;
        let root = real_path(&self.folder).map_err(|error| cannot("open", &self.folder, &error))?;
        let name = pack_name(&root);
        files().try_for_each(|(file, text)| -> Result<()> {
            let path = root.join(file);
            make(path.parent().unwrap_or(&root))?;
            write_atomically(&path, text.replace(PLACEHOLDER, &name).as_bytes())
        })?;
        editor::set_up_alone(&root, context)?;

        output::line(&format!("Made the pack `{name}`. Try:\n"));
        if std::env::current_dir().is_ok_and(|here| here != root) {
            output::line(&format!("  {}", printable(&command_line(["cd", &display_name(&self.folder)]))));
        }
        output::line("  codemon battle Firefly Beetle\n  codemon test\n  codemon check --watch");
        Ok(())
    }
}

/// The folder's name as a plain word. A pack called `base` would replace the base pack.
fn pack_name(root: &Path) -> String {
    let folder = root.file_name().unwrap_or_default().to_string_lossy();
    let name = folder.replace(|c: char| !c.is_alphanumeric() && c != '-', "_");
    if name.is_empty() || name_key(&name) == BASE { PLACEHOLDER.to_owned() } else { name }
}
