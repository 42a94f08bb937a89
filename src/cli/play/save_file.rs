//! Where a game's saved data is kept.

use std::path::{Path, PathBuf};

use crate::Limits;
use crate::api::world::GameSettings;
use crate::cli::{Context, FileKind};
use crate::diagnostic::{Diagnostic, Diagnostics, Result};
use crate::pack::files::{cannot, display_name, folder_of, read_source, write_atomically};
use crate::random::named_seed;
use crate::world::Save;

pub(super) struct SaveFile {
    path: PathBuf,
    game: String,
    limits: Limits,
}

impl SaveFile {
    /// The file that is `given`; or else, for a game that is the player's own, one in their data folder.
    pub fn find(
        given: Option<&Path>,
        is_the_players: bool,
        settings: &GameSettings,
        context: &Context,
    ) -> Result<Option<Self>> {
        context.output_file(given, FileKind::SAVE)?;
        let [pack, game] = &settings.owner;
        let usual = || {
            Some(
                dirs::data_dir()?.join("codemon/saves").join(file_name(pack)).join(file_name(game) + ".toml"),
            )
        };
        let path = match given {
            Some(path) => path.to_owned(),
            None if is_the_players => usual().ok_or_else(|| {
                Diagnostic::new("there is no data folder to save games in").hint("give `--save FILE`")
            })?,
            None => return Ok(None),
        };
        Ok(Some(Self { path, game: game.clone(), limits: context.limits() }))
    }

    pub fn read(&self) -> Result<Option<Save>, Diagnostics> {
        if !self.path.metadata().is_ok_and(|file| file.len() > 0) {
            return Ok(None);
        }
        let source = read_source(&self.path, &self.limits).map_err(Diagnostics::from);
        source.and_then(|source| Save::from_file(&source, &self.game, &self.limits)).map(Some).map_err(
            |faults| {
                let advice = format!("to start afresh, move or delete `{}`", display_name(&self.path));
                faults.into_iter().map(|fault| fault.note(&advice)).collect()
            },
        )
    }

    pub fn write(&self, save: &Save) -> Result<()> {
        std::fs::create_dir_all(folder_of(&self.path))
            .map_err(|error| cannot("write", &self.path, &error))?;
        write_atomically(&self.path, save.to_file(&self.game).as_bytes())
    }
}

/// A name that any system takes, and that no other pack's or game's becomes.
fn file_name(name: &str) -> String {
    const LONGEST: usize = 60;
    // Windows keeps some short names, such as `con` and `com1`, for devices.
    const DEVICES: [&str; 6] = ["aux", "com", "con", "lpt", "nul", "prn"];
    let plain: String = name
        .chars()
        .take(LONGEST)
        .map(|c| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' })
        .collect();
    let is_usable =
        plain == name && !name.is_empty() && !DEVICES.contains(&name.trim_end_matches(char::is_numeric));
    if is_usable { plain } else { format!("{plain}+{:016x}", named_seed(0, name)) }
}
