//! `codemon play`

use std::path::PathBuf;

use serde::Serialize;

use super::output_file::OutputFile;
use super::{Context, FileKind, Format, Outcome, output};
use crate::diagnostic::{Diagnostics, Result, printable};
use crate::engine::games::Game;
use crate::pack::files::read_source;
use crate::random::fresh_seed;
use crate::render::Gif;
use crate::report::{count, json};
use crate::world::Replay;
use crate::{Engine, Limits};

/// Play a game, in a window or without one
#[derive(clap::Args)]
#[command(
    after_help = "In the window, F5 restarts and F6 pauses. Saving a file of the pack reloads the game.

Examples:
  codemon play bug_hunt --record best.toml
  codemon play bug_hunt --replay best.toml --headless --gif best.gif"
)]
pub struct Play {
    /// The game; `codemon list games` names them
    game: String,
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
    /// Save the last picture as a PNG
    #[arg(long, value_name = "FILE")]
    screenshot: Option<PathBuf>,
    /// Save the whole game as an animated GIF
    #[arg(long, value_name = "FILE")]
    gif: Option<PathBuf>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[arg(skip)]
    files: Files,
}

/// What the options ask to have written.
#[derive(Default)]
struct Files {
    record: Option<OutputFile>,
    screenshot: Option<OutputFile>,
    gif: Option<OutputFile>,
}

#[derive(Serialize)]
struct Summary<'a> {
    ticks: u64,
    ended: bool,
    message: Option<&'a str>,
    seed: u64,
}

impl Play {
    pub fn run(mut self, context: &Context) -> Outcome {
        let limits = context.limits();
        self.check_files()?;
        self.files = Files {
            record: context.output_file(self.record.as_deref(), FileKind::REPLAY)?,
            screenshot: context.output_file(self.screenshot.as_deref(), FileKind::PNG)?,
            gif: context.output_file(self.gif.as_deref(), FileKind::GIF)?,
        };
        let mut replay = match &self.replay {
            Some(path) => Replay::parse(&read_source(path, &limits)?, &limits)?,
            None => Replay { seed: fresh_seed(), ..Replay::default() },
        };
        replay.seed = self.seed.unwrap_or(replay.seed);
        let game = if self.headless {
            replay.ticks = self.ticks.or(replay.ticks);
            self.play_headless(&context.engine()?, &mut replay, &limits)
        } else {
            self.play_in_window(context, &mut replay)
        };
        self.print(&game?, replay.seed);
        Ok(())
    }

    /// Finds before the game, and not after it, that what it leaves could not be saved.
    fn check_files(&self) -> Outcome {
        let outputs: Vec<_> = [&self.record, &self.screenshot, &self.gif].into_iter().flatten().collect();
        for (index, path) in outputs.iter().enumerate() {
            let overwrites_replay = self.replay.as_ref() == Some(path) && self.record.as_ref() != Some(path);
            if outputs[..index].contains(path) || overwrites_replay {
                return Err(super::Failure::Usage(format!(
                    "`{}` is given for two different files",
                    path.display()
                )));
            }
        }
        Ok(())
    }

    fn play_headless(
        &self,
        engine: &Engine,
        replay: &mut Replay,
        limits: &Limits,
    ) -> Result<Game, Diagnostics> {
        if self.ticks.is_none() {
            engine.begin_series();
        }
        let mut game = engine.start_game(&self.game, replay.seed)?;
        let outcome = self.film(&mut game, replay, limits);
        if replay.ticks.is_none() && outcome.is_ok() && !game.has_ended() {
            let idle = count(limits.idle_ticks as u64, "tick");
            output::aside(&format!(
                "The game has had no input for {idle}: give --ticks to play it for longer"
            ));
        }
        // A fault's own tick is recorded too, so that the replay brings it back.
        replay.ticks = Some(game.ticks() + u64::from(outcome.is_err()));
        self.record(replay)?;
        self.name_seed(&game, replay);
        Ok(outcome.map(|()| game)?)
    }

    /// Plays `replay` through, drawing every tick as the window would, and saves the pictures asked for.
    fn film(&self, game: &mut Game, replay: &Replay, limits: &Limits) -> Result<()> {
        let last_input = replay.events.last().map_or(0, |(tick, _)| *tick);
        let last_tick = replay.ticks.unwrap_or(last_input.saturating_add(limits.idle_ticks as u64));
        let seconds = |game: &Game| game.ticks() as f64 * game.tick_seconds();
        let mut next = 0;
        game.send_due(replay, &mut next)?;
        let first = game.picture()?;
        let mut gif = self.gif.as_ref().map(|_| Gif::new(first, limits)).transpose()?;
        while game.ticks() < last_tick && !game.has_ended() {
            game.tick()?;
            game.send_due(replay, &mut next)?;
            let (now, picture) = (seconds(game), game.picture()?);
            gif.iter_mut().try_for_each(|gif| gif.add(picture, now))?;
        }
        let (now, last) = (seconds(game), game.picture()?);
        if let Some(file) = &self.files.screenshot {
            file.write(last.to_png()?)?;
        }
        gif.zip(self.files.gif.as_ref()).map_or(Ok(()), |(gif, file)| file.write(gif.finish(last, now)?))
    }

    #[cfg(feature = "window")]
    fn play_in_window(&self, context: &Context, replay: &mut Replay) -> Result<Game, Diagnostics> {
        use crate::pack::watch::Watcher;
        use crate::window::{Host, Session};

        let watcher = Watcher::new(context.pack_paths(), &context.limits());
        let host = Host {
            start: &|seed| context.engine()?.start_game(&self.game, seed),
            report: &|faults| output::aside(&faults.render(true)),
            next_seed: &|seed| if self.seed.is_some() || self.replay.is_some() { seed } else { fresh_seed() },
        };
        let mut session = Session::new(host, replay.clone(), self.ticks)?;
        crate::window::show(&mut session, watcher)?;
        let (game, fault);
        (*replay, game, fault) = session.finish();
        self.record(replay)?;
        self.name_seed(&game, replay);
        fault.map_or(Ok(()), Err)?;
        if self.screenshot.is_some() || self.gif.is_some() {
            // Played again in silence, the pictures are the same whatever the window's size was.
            let engine = Engine::new(context.packs()?, crate::Options::default())?;
            self.film(&mut engine.start_game(&self.game, replay.seed)?, replay, &context.limits())?;
        }
        Ok(game)
    }

    #[cfg(not(feature = "window"))]
    fn play_in_window(&self, _: &Context, _: &mut Replay) -> Result<Game, Diagnostics> {
        let fault = crate::Diagnostic::new("this build of codemon has no window");
        Err(fault.hint("use --headless, or build it with the feature `window`").into())
    }

    fn name_seed(&self, game: &Game, replay: &Replay) {
        if self.seed.is_none() && self.replay.is_none() && game.has_rolled_dice() {
            output::name_seed(replay.seed);
        }
    }

    fn record(&self, replay: &Replay) -> Result<()> {
        self.files.record.iter().try_for_each(|file| file.write(replay.to_string()))
    }

    fn print(&self, game: &Game, seed: u64) {
        let summary = Summary { ticks: game.ticks(), ended: game.has_ended(), message: game.message(), seed };
        if self.format == Format::Json {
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
