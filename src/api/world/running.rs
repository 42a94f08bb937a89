//! A running game's world, for code that does not know Lua.

use std::rc::Rc;

use mlua::{Lua, Table};

use super::game_api::GameApi;
use super::settings::GameSettings;
use super::status::{Devices, Ending};
use crate::api::Api;
use crate::diagnostic::{Diagnostic, Diagnostics, Result};
use crate::random::{Dice, named_seed};
use crate::render::Frame;
use crate::world::{Input, Save};

/// Each call is one job of the sandbox.
pub(crate) struct RunningWorld {
    games: Rc<GameApi>,
    pub settings: Rc<GameSettings>,
    pub(super) world: Table,
    pub devices: Devices,
    /// The game's, and those of `draw`, so that editing that cannot change what happens.
    dice: [Dice; 2],
    pub ticks: u64,
    pub ending: Option<Ending>,
    /// `draw` runs exactly once for each state, seen or not, in case it changes anything.
    pub is_drawn: bool,
    /// A game can outlive its engine.
    _lua: Lua,
}

impl RunningWorld {
    /// Starts the game `name`, whose `load` gives `save`.
    pub fn start(api: &Api, name: &str, seed: u64, save: Option<Save>) -> Result<Self, Diagnostics> {
        let (settings, lua) = (Rc::new(GameSettings::find(api, name)?), api.sandbox.lua());
        let mut running = Self {
            games: GameApi::of(api)?,
            settings: settings.clone(),
            world: lua.create_table().map_err(Diagnostic::from)?,
            devices: Devices { save: save.map(Rc::new), ..Devices::default() },
            dice: [seed, named_seed(seed, "draw")].map(Dice::new),
            ticks: 0,
            ending: None,
            is_drawn: false,
            _lua: lua,
        };
        running.change(|games, _| games.start_game(&settings, None))?;
        Ok(running)
    }

    /// Sends `input`; or with none, plays a tick. After the end, it does nothing.
    pub fn step(&mut self, input: Option<Input>) -> Result<()> {
        if self.ending.is_some() {
            return Ok(());
        } else if !self.is_drawn {
            self.draw(&mut None)?;
        }
        self.is_drawn = false;
        match input {
            Some(input) => self.change(|games, world| games.send(world, input)),
            None => self.change(GameApi::tick).map(|()| self.ticks += 1),
        }
    }

    pub fn draw(&mut self, frame: &mut Option<Frame>) -> Result<()> {
        let size = self.settings.size;
        self.is_drawn = true;
        self.run(true, |games, world| games.draw(&world, size, frame))
    }

    pub fn has_rolled_dice(&self) -> bool {
        self.dice.iter().any(|dice| dice.was_rolled)
    }

    #[cfg(feature = "window")]
    pub fn controls(&self) -> Result<crate::world::Controls> {
        Ok(self.games.status(&self.world)?.controls)
    }

    /// Whether it has an `on_text` of its own.
    #[cfg(feature = "window")]
    pub fn takes_text(&self) -> bool {
        let hook = |table: &Table| table.get::<mlua::Value>("on_text").ok();
        self.settings.class.lineage().last().is_some_and(|base| hook(&base.table) != hook(&self.world))
    }

    fn change(&mut self, hooks: impl FnOnce(&GameApi, Table) -> Result<Table>) -> Result<()> {
        self.world = self.run(false, hooks)?;
        self.ending = self.games.status(&self.world)?.ending;
        Ok(())
    }

    fn run<T>(&mut self, is_drawing: bool, work: impl FnOnce(&GameApi, Table) -> Result<T>) -> Result<T> {
        let (games, dice) = (&*self.games, &mut self.dice[usize::from(is_drawing)]);
        std::mem::swap(&mut self.devices, &mut games.devices.borrow_mut());
        let result = games
            .api
            .dice
            .with_dice(dice, || games.playing(&self.settings, || work(games, self.world.clone())));
        std::mem::swap(&mut self.devices, &mut games.devices.borrow_mut());
        result
    }
}
