//! `codemon new`

use std::fs;
use std::path::{Path, PathBuf};

use super::{Context, Outcome, editor, output};
use crate::diagnostic::{Diagnostic, Result, printable};
use crate::engine::editor::FOLDER;
use crate::pack::files::{cannot, display_name, real_path, write_atomically};
use crate::pack::toml::write_key;
use crate::pack::{BASE, MANIFEST, name_key};
use crate::shell::command_line;

macro_rules! template {
    ($folder:literal: $($name:literal,)*) => {
        &[$(($name, include_bytes!(concat!($folder, "/", $name))),)* (MANIFEST, include_bytes!("template/content/pack.toml"))]
    };
}

/// Each file's path and contents. The manifest is last, so that a folder is a pack only once it is whole.
type Template = &'static [(&'static str, &'static [u8])];

const MONSTERS: Template = template![
    "template":
    "README.md",
    "content/monsters.toml",
    "content/skills.toml",
    "scripts/effects/burning.lua",
    "scripts/skills/ignite.lua",
    "tests/ignite.lua",
];

const GAME: Template = template![
    "game_template":
    "README.md",
    "content/games.toml",
    "content/images/tiles.png",
    "scripts/games/platformer.lua",
    "tests/platformer.lua",
];

/// What the template calls the pack.
const PLACEHOLDER: &str = "my_pack";

/// Make a small working pack, with an editor set up for it
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  codemon new my_pack\n  codemon new my_game --game")]
pub struct New {
    /// Its folder, which may exist already: no file is overwritten
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Start with a small platformer, and not with monsters
    #[arg(long)]
    game: bool,
}

impl New {
    pub fn run(self, context: &Context) -> Outcome {
        let is_there = |name: &str| self.folder.join(name).symlink_metadata().is_ok();
        if is_there(MANIFEST) {
            let fault = Diagnostic::new(format!("`{}` is a pack already", self.folder.display()));
            return Err(fault.hint("`codemon editor`, run inside it, sets up an editor for it").into());
        }
        // A new repository often has a README, and the pack works as well without its own.
        let files = || {
            (if self.game { GAME } else { MONSTERS })
                .iter()
                .copied()
                .filter(|&(name, _)| name != "README.md" || !is_there(name))
        };
        if let Some(name) = files().map(|(name, _)| name).chain([FOLDER]).find(|name| is_there(name)) {
            let fault = Diagnostic::new(format!("`{}` exists already", self.folder.join(name).display()));
            return Err(fault.hint("nothing was written: move it, or choose another folder").into());
        }
        let make = |folder: &Path| fs::create_dir_all(folder).map_err(|error| cannot("make", folder, &error));
        make(&self.folder)?;
        let root = real_path(&self.folder).map_err(|error| cannot("open", &self.folder, &error))?;
        let name = pack_name(&root);
        files().try_for_each(|(file, bytes)| -> Result<()> {
            let path = root.join(file);
            make(path.parent().unwrap_or(&root))?;
            let heading = format!("games.{}", write_key(&name));
            let text = str::from_utf8(bytes).map(|text| {
                text.split(&format!("games.{PLACEHOLDER}"))
                    .map(|part| part.replace(PLACEHOLDER, &name))
                    .collect::<Vec<_>>()
                    .join(&heading)
            });
            write_atomically(&path, text.as_deref().map_or(bytes, str::as_bytes))
        })?;
        editor::set_up_alone(&root, context)?;

        output::line(&format!("Made the pack `{name}`. Try:\n"));
        if std::env::current_dir().is_ok_and(|here| here != root) {
            output::line(&format!("  {}", printable(&command_line(["cd", &display_name(&self.folder)]))));
        }
        let first = if self.game { format!("play {name}") } else { "battle Firefly Beetle".to_owned() };
        output::line(&format!("  codemon {first}\n  codemon test\n  codemon check --watch"));
        Ok(())
    }
}

/// The folder's name as a plain word. A pack called `base` would replace the base pack.
fn pack_name(root: &Path) -> String {
    let folder = root.file_name().unwrap_or_default().to_string_lossy();
    let name = folder.replace(|c: char| !c.is_alphanumeric() && c != '-', "_");
    if name.is_empty() || name_key(&name) == BASE { PLACEHOLDER.to_owned() } else { name }
}
