//! `codemon bundle`, and what the program that it makes does.

use std::path::{Path, PathBuf};

use clap::{CommandFactory, FromArgMatches};

use super::play::{KEYS, PlayOptions};
use super::{Context, Failure, FileKind, Outcome, output};
use crate::diagnostic::{Diagnostic, Result, printable};
use crate::pack::bundle::Bundle;
use crate::pack::files::display_name;
use crate::{Engine, Options, Packs};

/// Make one program that plays a game, to give to someone who has no codemon
#[derive(clap::Args)]
#[command(after_help = "Examples:
  codemon bundle quest --output quest
  codemon bundle quest --output quest.exe --runtime codemon.exe")]
pub struct MakeBundle {
    /// The game; `codemon list games` names them
    game: String,
    /// The program to make
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// The codemon to make it from, such as that of another system
    #[arg(long, value_name = "PATH")]
    runtime: Option<PathBuf>,
}

impl MakeBundle {
    pub fn run(self, context: &Context) -> Outcome {
        if !context.new_values.is_empty() {
            return Err(Failure::Usage("a bundle holds files, so write what `--set` gives in one".into()));
        }
        let (file, limits) = (context.output_file(Some(&self.output), FileKind::BUNDLE)?, context.limits());
        context.engine()?.try_game(&self.game)?;
        let bundle = Bundle::new(&self.game, &context.pack_paths(), &limits)?;
        // What a friend gets must start too, without anything that was left out.
        Engine::new(bundle.packs(Packs::load(&[""; 0], limits)?)?, Options::default())?
            .try_game(&self.game)?;
        let program = bundle.program(&self.runtime.map_or_else(own_program, Ok)?)?;
        file.iter().try_for_each(|file| file.write(&program))?;
        make_executable(&self.output)?;
        let (name, megabytes) = (display_name(&self.output), program.len() as f64 / 1e6);
        output::line(&printable(&format!("Made `{name}` ({megabytes:.0} MB), which plays `{}`", self.game)));
        Ok(())
    }
}

fn own_program() -> Result<PathBuf> {
    std::env::current_exe()
        .map_err(|error| Diagnostic::new(format!("cannot find this program's own file: {error}")))
}

/// Lets whoever may read it run it.
#[cfg(unix)]
fn make_executable(path: &Path) -> Result<()> {
    use std::os::unix::fs::PermissionsExt;

    use crate::pack::files::cannot;
    if !path.is_file() {
        return Ok(());
    }
    let mut permissions = path.metadata().map_err(|error| cannot("open", path, &error))?.permissions();
    permissions.set_mode(permissions.mode() | (permissions.mode() & 0o444) >> 2);
    std::fs::set_permissions(path, permissions).map_err(|error| cannot("change", path, &error))
}

#[cfg(not(unix))]
fn make_executable(_: &Path) -> Result<()> {
    Ok(())
}

#[derive(clap::Parser)]
#[command(version, after_help = KEYS)]
struct Bundled {
    #[command(flatten)]
    options: PlayOptions,
    #[command(flatten)]
    context: Context,
}

/// Plays the game behind this program, if it is a bundle.
pub(super) fn play_own() -> Option<Outcome> {
    Bundle::behind(&own_program().ok()?).transpose().map(|bundle| {
        let bundle = bundle?;
        let command = Bundled::command().about(format!("Plays {}", printable(&bundle.game)));
        let matches = command.mut_arg("packs", |packs| packs.hide(true)).get_matches();
        let Bundled { options, mut context } =
            Bundled::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
        if !context.packs.is_empty() {
            return Err(Failure::Usage("a bundled game takes no `--pack`".into()));
        }
        context.bundle = Some(bundle.clone());
        options.play(&bundle.game, &context)
    })
}
