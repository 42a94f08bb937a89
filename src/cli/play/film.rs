//! Plays a replay through, and saves its pictures and its sound.

use crate::Limits;
use crate::cli::output_file::OutputFile;
use crate::diagnostic::Result;
use crate::engine::games::Game;
use crate::render::{Gif, check_size};
use crate::sound::Wav;
use crate::world::Replay;

/// What the options ask to have written.
pub(super) struct Outputs {
    pub record: Option<OutputFile>,
    pub screenshot: Option<OutputFile>,
    pub gif: Option<OutputFile>,
    pub wav: Option<OutputFile>,
}

pub(super) struct Film<'a> {
    pub outputs: &'a Outputs,
    /// In place of the game's own.
    pub scale: Option<f64>,
    pub limits: Limits,
}

impl Film<'_> {
    /// Draws every tick, as the window would.
    pub fn play(&self, game: &mut Game, replay: &Replay, must_stop: fn() -> bool) -> Result<()> {
        let Outputs { screenshot, gif, wav, .. } = self.outputs;
        if let Some(scale) =
            self.scale.or(game.settings().scale).filter(|_| screenshot.is_some() || gif.is_some())
        {
            let [width, height] = game.settings().size;
            check_size("a picture", width * scale, height * scale, &self.limits)?;
            game.set_scale(scale);
        }
        let last_tick = replay.last_tick(&self.limits);
        let seconds = |game: &Game| game.ticks() as f64 * game.tick_seconds();
        let mut next = 0;
        game.send_due(replay, &mut next)?;
        let first = game.picture()?;
        let mut gif =
            gif.as_ref().map(|file| Gif::new(first, &self.limits).map(|gif| (gif, file))).transpose()?;
        let mut wav = wav.as_ref().map(|file| (Wav::new(&self.limits), file));
        while game.ticks() < last_tick && !game.has_ended() && !must_stop() {
            game.tick()?;
            let now = seconds(game);
            wav.iter_mut().try_for_each(|(wav, _)| wav.add(game.playlist(), now))?;
            game.send_due(replay, &mut next)?;
            let picture = game.picture()?;
            gif.iter_mut().try_for_each(|(gif, _)| gif.add(picture, now))?;
        }
        if let Some((mut wav, file)) = wav {
            game.has_ended().then(|| wav.ring_out(game.playlist())).transpose()?;
            file.write(wav.finish()?)?;
        }
        let (now, last) = (seconds(game), game.picture()?);
        screenshot.iter().try_for_each(|file| file.write(last.to_png()?))?;
        gif.map_or(Ok(()), |(gif, file)| file.write(gif.finish(last, now)?))
    }
}
