//! `codemon play`

mod film;
mod save_file;
#[cfg(feature = "window")]
mod windowed;

use std::path::PathBuf;

use film::{Film, Outputs};
use save_file::SaveFile;
use serde::Serialize;

use super::{Context, Failure, FileKind, Format, Outcome, interrupt, output};
use crate::Engine;
use crate::diagnostic::{Diagnostic, Diagnostics, Result, printable};
use crate::engine::games::Game;
use crate::pack::files::read_source;
use crate::pack::keys::SCALES;
use crate::random::fresh_seed;
use crate::report::{count, json};
use crate::world::Replay;

pub(super) const KEYS: &str = "In the window, F5 restarts, F6 pauses and F11 fills the screen.";

/// Play a game, in a window or without one
#[derive(clap::Args)]
#[command(after_help = format!("{KEYS} Saving a file of the pack reloads the game.

Examples:
  codemon play bug_hunt --record best.toml
  codemon play bug_hunt --replay best.toml --headless --gif best.gif"))]
pub struct Play {
    /// The game; `codemon list games` names them
    game: String,
    #[command(flatten)]
    options: PlayOptions,
}

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub(super) struct PlayOptions {
    /// Open no window, and play as fast as possible
    #[arg(long)]
    headless: bool,
    /// Stop after this many ticks
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// Seed the dice, in place of a replay's seed
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..=Replay::LAST_SEED))]
    seed: Option<u64>,
    /// Save the seed and the input as a replay
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Take the seed and the input from a replay. In a window, you play on from its end
    #[arg(long, value_name = "FILE")]
    replay: Option<PathBuf>,
    /// Keep what the game saves in this file, and not in your data folder
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Make the window and the pictures this many times as large as the canvas
    #[arg(long, value_name = "N", value_parser = parse_scale)]
    scale: Option<f64>,
    /// Save the last picture as a PNG
    #[arg(long, value_name = "FILE")]
    screenshot: Option<PathBuf>,
    /// Save the whole game as an animated GIF
    #[arg(long, value_name = "FILE")]
    gif: Option<PathBuf>,
    /// Save the whole game's sound as a WAV
    #[arg(long, value_name = "FILE")]
    wav: Option<PathBuf>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

fn parse_scale(text: &str) -> Result<f64, String> {
    let wanted = || format!("give a number from {} to {}", SCALES.start(), SCALES.end());
    text.parse().ok().filter(|scale| SCALES.contains(scale)).ok_or_else(wanted)
}

#[derive(Serialize)]
struct Summary<'a> {
    ticks: u64,
    ended: bool,
    message: Option<&'a str>,
    seed: u64,
}

/// One run of the command, with its files checked.
struct PlayRun<'a> {
    name: &'a str,
    options: &'a PlayOptions,
    context: &'a Context,
    outputs: Outputs,
    save_file: Option<SaveFile>,
}

impl Play {
    pub fn run(self, context: &Context) -> Outcome {
        self.options.play(&self.game, context)
    }
}

impl PlayOptions {
    pub(super) fn play(&self, name: &str, context: &Context) -> Outcome {
        self.check_files()?;
        let outputs = Outputs {
            record: context.output_file(self.record.as_deref(), FileKind::REPLAY)?,
            screenshot: context.output_file(self.screenshot.as_deref(), FileKind::PNG)?,
            gif: context.output_file(self.gif.as_deref(), FileKind::GIF)?,
            wav: context.output_file(self.wav.as_deref(), FileKind::WAV)?,
        };
        let limits = context.limits();
        let mut replay = match &self.replay {
            Some(path) => Replay::parse(&read_source(path, &limits)?, &limits)?,
            None => Replay { seed: fresh_seed(), ..Replay::default() },
        };
        replay.seed = self.seed.unwrap_or(replay.seed);
        let engine = context.engine()?;
        let is_the_players = !self.headless && self.replay.is_none();
        let save_file =
            SaveFile::find(self.save.as_deref(), is_the_players, &engine.game_settings(name)?, context)?;
        let saved = save_file.as_ref().map(SaveFile::read).transpose()?.flatten();
        replay.save.get_or_insert(saved);
        let warnings = engine.game_lints().into_iter().chain(changed_content(&replay, &engine));
        warnings.for_each(|warning| output::aside(&warning.render(true)));
        interrupt::catch();
        let run = PlayRun { name, options: self, context, outputs, save_file };
        if self.headless { run.play_headless(&engine, replay) } else { run.play_in_window(engine, replay) }?;
        if interrupt::has_come() { Err(Failure::Interrupted) } else { Ok(()) }
    }

    /// Finds before the game, and not after it, that what it leaves could not be saved.
    fn check_files(&self) -> Outcome {
        let outputs: Vec<_> = [&self.record, &self.save, &self.screenshot, &self.gif, &self.wav]
            .into_iter()
            .flatten()
            .collect();
        for (index, path) in outputs.iter().enumerate() {
            let overwrites_replay = self.replay.as_ref() == Some(path) && self.record.as_ref() != Some(path);
            if outputs[..index].contains(path) || overwrites_replay {
                return Err(Failure::Usage(format!("`{}` is given for two different files", path.display())));
            }
        }
        Ok(())
    }
}

/// A warning, if the packs are not those that `replay` was recorded with.
fn changed_content(replay: &Replay, engine: &Engine) -> Option<Diagnostic> {
    let warning =
        Diagnostic::warning("this replay was recorded with other content, so it may go another way");
    if replay.is_from_first_release {
        return Some(warning.note("the pack `base` has changed since codemon 0.1, which recorded it"));
    }
    let (then, now) = (replay.content.as_ref()?, engine.checksums());
    let has = |packs: &[(String, String)], name: &str| packs.iter().any(|(pack, _)| pack == name);
    let different = now.iter().filter(|pack| !then.contains(pack));
    let different = different.map(|(name, _)| {
        format!("the pack `{name}` {}", if has(then, name) { "has changed" } else { "was not loaded then" })
    });
    let gone = then
        .iter()
        .filter(|(name, _)| !has(&now, name))
        .map(|(name, _)| format!("the pack `{name}` is not loaded"));
    let mut changes = different.chain(gone).take(10).peekable();
    changes.peek().is_some().then(|| changes.fold(warning, Diagnostic::note))
}

impl PlayRun<'_> {
    fn play_headless(&self, engine: &Engine, mut replay: Replay) -> Result<(), Diagnostics> {
        replay.ticks = self.options.ticks.or(replay.ticks);
        if self.options.ticks.is_none() {
            engine.begin_series();
        }
        let mut game = engine.resume_game(self.name, replay.seed, replay.save.clone().flatten())?;
        let outcome = self.film().play(&mut game, &replay, interrupt::has_come);
        if replay.ticks.is_none() && outcome.is_ok() && !game.has_ended() && !interrupt::has_come() {
            let idle = count(self.context.limits().idle_ticks as u64, "tick");
            output::aside(&format!(
                "The game has had no input for {idle}: give --ticks to play it for longer"
            ));
        }
        // A fault's own tick is recorded too, so that the replay brings it back.
        replay.ticks = Some(game.ticks() + u64::from(outcome.is_err()));
        let has_saved = |save: &&_| Some(*save) != replay.save.as_ref().and_then(Option::as_ref);
        let stored = self
            .save_file
            .as_ref()
            .zip(game.save().map(|save| &**save).filter(has_saved))
            .map(|(file, save)| file.write(save));
        self.record(&replay, &game, || engine.checksums())?;
        outcome.and(stored.unwrap_or(Ok(())))?;
        self.print(&game, replay.seed);
        Ok(())
    }

    #[cfg(not(feature = "window"))]
    fn play_in_window(&self, _: Engine, _: Replay) -> Result<(), Diagnostics> {
        let fault = Diagnostic::new("this build of codemon has no window");
        Err(fault.hint("use --headless, or build it with the feature `window`").into())
    }

    fn film(&self) -> Film<'_> {
        Film { outputs: &self.outputs, scale: self.options.scale, limits: self.context.limits() }
    }

    /// Writes the replay, if one is wanted, and says which seed repeats the game.
    fn record(
        &self,
        replay: &Replay,
        game: &Game,
        checksums: impl FnOnce() -> Vec<(String, String)>,
    ) -> Result<()> {
        if let Some(file) = &self.outputs.record {
            let save = replay.save.clone().filter(|_| game.has_loaded());
            file.write(Replay { content: Some(checksums()), save, ..replay.clone() }.to_string())?;
        }
        if self.options.seed.is_none() && self.options.replay.is_none() && game.has_rolled_dice() {
            output::name_seed(replay.seed);
        }
        Ok(())
    }

    fn print(&self, game: &Game, seed: u64) {
        let summary = Summary { ticks: game.ticks(), ended: game.has_ended(), message: game.message(), seed };
        if self.options.format == Format::Json {
            return output::result(&json(&summary));
        }
        let message = summary.message.map(|message| format!(": {}", printable(&message.replace('\n', " "))));
        let verb = if summary.ended { "Ended" } else { "Stopped" };
        output::line(&format!(
            "{verb} after {}{}",
            count(summary.ticks, "tick"),
            message.unwrap_or_default()
        ));
    }
}
