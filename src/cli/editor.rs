//! `codemon editor`

use std::path::Path;

use super::{Context, Outcome, output};
use crate::diagnostic::{Diagnostic, printable};
use crate::engine::editor::{FOLDER, SETTINGS};
use crate::pack::files::display_name;
use crate::{Engine, Options, Packs};

/// Set up, or refresh, an editor's help with this pack's Lua and TOML
#[derive(clap::Args)]
#[command(after_help = "Example:\n  codemon editor")]
pub struct Editor {}

impl Editor {
    pub fn run(self, context: &Context) -> Outcome {
        let root = super::enclosing_pack().ok_or_else(|| {
            Diagnostic::new("this folder is not in a pack")
                .hint("go into one, or make one with `codemon new DIR`")
        })?;
        set_up(&root, &context.engine()?)?;
        output::line(&format!(
            "The stubs and schemas in {} are up to date",
            printable(&display_name(&root.join(FOLDER)))
        ));
        Ok(())
    }
}

/// Sets up the pack at `root` on its own, whichever pack the current folder lies in.
pub(super) fn set_up_alone(root: &Path, context: &Context) -> Outcome {
    set_up(root, &Engine::new(Packs::load(&[root], context.limits())?, Options::default())?)
}

fn set_up(root: &Path, engine: &Engine) -> Outcome {
    engine.write_editor_files(root)?;
    for (name, text) in SETTINGS {
        let path = root.join(name);
        if path.symlink_metadata().is_err() {
            crate::pack::files::write_atomically(&path, text.as_bytes())?;
        } else if !std::fs::read_to_string(&path).is_ok_and(|own| own.contains(FOLDER)) {
            let name = display_name(&path);
            output::aside(&format!("Kept your {}. Add these settings to it:\n{text}", printable(&name)));
        }
    }
    Ok(())
}
