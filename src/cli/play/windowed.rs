//! Plays in the window.

use std::cell::RefCell;

use super::PlayRun;
use crate::cli::{interrupt, output};
use crate::diagnostic::Diagnostics;
use crate::pack::watch::Watcher;
use crate::random::fresh_seed;
use crate::window::{Launcher, LiveGame, show};
use crate::world::Replay;
use crate::{Engine, Options};

impl PlayRun<'_> {
    pub(super) fn play_in_window(&self, engine: Engine, replay: Replay) -> Result<(), Diagnostics> {
        let (context, options) = (self.context, self.options);
        let watcher = Watcher::new(context.pack_paths(), &context.limits());
        let start = |engine: &Engine, replay: &Replay| {
            engine.resume_game(self.name, replay.seed, replay.save.clone().flatten())
        };
        let (first, latest) = (start(&engine, &replay)?, RefCell::new(engine));
        let launcher = Launcher {
            start: &|replay| {
                let engine = context.engine()?;
                start(&engine, replay).inspect(|_| drop(latest.replace(engine)))
            },
            report: &|faults| output::aside(&faults.render(true)),
            next_seed: &|seed| {
                if options.seed.is_some() || options.replay.is_some() { seed } else { fresh_seed() }
            },
            store: &|save| self.save_file.iter().try_for_each(|file| file.write(save)),
            is_interrupted: &interrupt::has_come,
        };
        show(LiveGame::new(launcher, first, replay, options.ticks), watcher, options.scale, |live| {
            let (replay, game, outputs) = (live.recording(), live.game(), &self.outputs);
            self.record(&replay, game, || latest.borrow().checksums())?;
            live.fault().cloned().or(live.save_fault().cloned().map(Into::into)).map_or(Ok(()), Err)?;
            if outputs.screenshot.is_some() || outputs.gif.is_some() || outputs.wav.is_some() {
                // Played again in silence, the pictures are the same whatever the window's size was.
                let engine = Engine::new(latest.borrow().packs().clone(), Options::default())?;
                self.film().play(&mut start(&engine, &replay)?, &replay, || false)?;
            }
            self.print(game, replay.seed);
            output::flush();
            Ok(())
        })
    }
}
