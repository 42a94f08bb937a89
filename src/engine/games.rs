//! Starts a game, plays it tick by tick, and takes its picture.

use std::rc::Rc;

use super::Engine;
use crate::api::world::{GameSettings, RunningWorld, take_pictures};
use crate::diagnostic::{Diagnostic, Diagnostics, Result};
use crate::pack::files::{cannot, folder_of, write_atomically};
use crate::render::{Frame, Picture};
use crate::sound::Playlist;
use crate::world::{Input, Key, Replay, Save};

/// A game being played. The same seed and input always give the same pictures.
///
/// ```
/// use codemon::{Engine, Input, Limits, Options, Packs};
///
/// let engine = Engine::new(Packs::load(&[] as &[&str], Limits::default())?, Options::default())?;
/// let mut game = engine.start_game("blob", 7)?;
/// game.tick()?;
/// game.send(Input::KeyDown("x".parse()?))?;
/// assert!(game.has_ended());
/// assert_eq!(game.picture()?.width(), 200);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Game {
    world: RunningWorld,
    scale: f64,
    frame: Option<Frame>,
}

impl Engine {
    /// Starts the game that has the entry `[games.NAME]`, with nothing saved.
    pub fn start_game(&self, name: &str, seed: u64) -> Result<Game, Diagnostics> {
        self.resume_game(name, seed, None)
    }

    pub(crate) fn game_settings(&self, name: &str) -> Result<GameSettings, Diagnostics> {
        GameSettings::find(&self.api, name)
    }

    /// The name and the checksum of each pack, as a replay notes them.
    pub(crate) fn checksums(&self) -> Vec<(String, String)> {
        let sums = self
            .packs()
            .list
            .iter()
            .map(|pack| (pack.short_name().to_owned(), pack.checksum(&self.packs().limits)));
        sums.collect::<indexmap::IndexMap<_, _>>().into_iter().collect()
    }

    /// Starts a game whose `load` gives `save`.
    pub(crate) fn resume_game(&self, name: &str, seed: u64, save: Option<Save>) -> Result<Game, Diagnostics> {
        Ok(Game { world: RunningWorld::start(&self.api, name, seed, save)?, scale: 1.0, frame: None })
    }

    /// Writes the pictures that the last test asked to have stored.
    pub(super) fn store_pictures(&self) -> Result<()> {
        take_pictures(&self.api).into_iter().try_for_each(|(path, png)| {
            std::fs::create_dir_all(folder_of(&path)).map_err(|error| cannot("write", &path, &error))?;
            write_atomically(&path, &png)
        })
    }

    /// Plays a game for a moment with a click and the usual keys, to find the faults that come up at once.
    pub(crate) fn try_game(&self, name: &str) -> Result<(), Diagnostics> {
        const KEYS: [&str; 6] = ["right", "down", "left", "up", "space", "enter"];
        let mut game = self.start_game(name, 0)?;
        game.picture()?;
        let click = Input::click(game.size().map(|side| f64::from(side / 2)));
        let keys: Result<Vec<Key>> = KEYS.iter().map(|key| key.parse()).collect();
        for input in click.into_iter().chain(keys?.into_iter().flat_map(Input::tap)) {
            game.send(input)?;
            (0..3).try_for_each(|_| game.tick())?;
        }
        Ok(game.picture().map(drop)?)
    }
}

impl Game {
    /// Tells the game what the player has done. After the end, it does nothing.
    pub fn send(&mut self, input: Input) -> Result<()> {
        self.world.step(Some(input)).map_err(|fault| self.dated(fault))
    }

    /// Plays one tick. After the end, it does nothing.
    pub fn tick(&mut self) -> Result<()> {
        self.world.step(None).map_err(|fault| self.dated(fault))
    }

    /// How the game looks now.
    pub fn picture(&mut self) -> Result<&Picture> {
        // The last picture can be drawn again at a new scale, since nothing follows from it.
        let is_outgrown = self.frame.as_ref().is_none_or(|frame| frame.scale != self.scale);
        if !self.world.is_drawn || (is_outgrown && self.has_ended()) {
            if is_outgrown {
                self.frame =
                    Some(Frame::new(self.world.settings.size, self.scale, self.world.settings.is_pixel_art)?);
            }
            self.world.draw(&mut self.frame).map_err(|fault| self.dated(fault))?;
        }
        self.frame.as_mut().map(Frame::picture).ok_or_else(|| Diagnostic::new("the game has no picture"))
    }

    fn dated(&self, fault: Diagnostic) -> Diagnostic {
        fault.note(format!("at tick {}", self.world.ticks))
    }

    /// How many ticks have been played.
    pub fn ticks(&self) -> u64 {
        self.world.ticks
    }

    /// Whether `stop_when` has ended it.
    pub fn has_ended(&self) -> bool {
        self.world.ending.is_some()
    }

    /// The message that it ended with.
    pub fn message(&self) -> Option<&str> {
        self.world.ending.as_ref()?.message.as_deref()
    }

    /// What its window is called.
    pub fn title(&self) -> &str {
        &self.world.settings.title
    }

    /// The canvas's width and height.
    pub fn size(&self) -> [u32; 2] {
        self.world.settings.size.map(|side| side as u32)
    }

    /// How long a tick lasts for a player.
    pub fn tick_seconds(&self) -> f64 {
        self.world.settings.tick_seconds
    }

    /// Draws later pictures with `scale` pixels to each of the canvas's along a side, from 1/16 to 16.
    pub fn set_scale(&mut self, scale: f64) {
        self.scale = if scale.is_nan() { 1.0 } else { scale.clamp(1.0 / 16.0, 16.0) };
    }

    pub(crate) fn settings(&self) -> &GameSettings {
        &self.world.settings
    }

    /// What it has asked to be heard. Its music stops at its end.
    pub(crate) fn playlist(&mut self) -> &mut Playlist {
        self.world.devices.playlist.music.take_if(|_| self.world.ending.is_some());
        &mut self.world.devices.playlist
    }

    /// What its `load` would give now.
    pub(crate) fn save(&self) -> Option<&Rc<Save>> {
        self.world.devices.save.as_ref()
    }

    pub(crate) fn has_loaded(&self) -> bool {
        self.world.devices.has_loaded
    }

    #[cfg(feature = "window")]
    pub(crate) fn takes_text(&self) -> bool {
        self.world.takes_text()
    }

    pub(crate) fn has_rolled_dice(&self) -> bool {
        self.world.has_rolled_dice()
    }

    #[cfg(feature = "window")]
    pub(crate) fn controls(&self) -> Result<crate::world::Controls> {
        self.world.controls()
    }

    /// Sends what `replay` has for the present tick, from its event `next` on.
    pub(crate) fn send_due(&mut self, replay: &Replay, next: &mut usize) -> Result<()> {
        while let Some(&(_, input)) =
            replay.events.get(*next).filter(|(tick, _)| *tick <= self.world.ticks && !self.has_ended())
        {
            *next += 1;
            self.send(input)?;
        }
        Ok(())
    }
}
