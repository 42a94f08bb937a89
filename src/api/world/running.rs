//! A running game's world, for code that does not know Lua.

use std::rc::Rc;

use mlua::{Lua, Table};

use super::game_api::GameApi;
use super::settings::GameSettings;
use super::status::{Devices, Ending};
use crate::api::Api;
use crate::diagnostic::Result;
use crate::random::Dice;
use crate::render::Frame;
use crate::world::Input;

/// Each call is one job of the sandbox, and rolls the dice that it is given.
pub(crate) struct RunningWorld {
    games: Rc<GameApi>,
    settings: Rc<GameSettings>,
    world: Table,
    pub devices: Devices,
    /// A game can outlive its engine.
    _lua: Lua,
}

impl RunningWorld {
    pub fn start(api: &Api, settings: Rc<GameSettings>, devices: Devices, dice: &mut Dice) -> Result<Self> {
        let (games, lua) = (GameApi::of(api)?, api.sandbox.lua());
        let mut running =
            Self { games, settings: settings.clone(), world: lua.create_table()?, devices, _lua: lua };
        running.world = running.run(dice, |games, _| games.start_game(&settings, None))?;
        Ok(running)
    }

    pub fn send(&mut self, input: Input, dice: &mut Dice) -> Result<()> {
        self.run(dice, |games, world| games.send(world, input)).map(|world| self.world = world)
    }

    pub fn tick(&mut self, dice: &mut Dice) -> Result<()> {
        self.run(dice, GameApi::tick).map(|world| self.world = world)
    }

    pub fn draw(&mut self, frame: &mut Option<Frame>, dice: &mut Dice) -> Result<()> {
        let size = self.settings.size;
        self.run(dice, |games, world| games.draw(&world, size, frame))
    }

    pub(super) fn into_table(self) -> Table {
        self.world
    }

    pub fn ending(&self) -> Result<Option<Ending>> {
        Ok(self.games.status(&self.world)?.ending)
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

    fn run<T>(&mut self, dice: &mut Dice, work: impl FnOnce(&GameApi, Table) -> Result<T>) -> Result<T> {
        let games = &*self.games;
        std::mem::swap(&mut self.devices, &mut games.devices.borrow_mut());
        let result = games
            .api
            .dice
            .with_dice(dice, || games.playing(&self.settings, || work(games, self.world.clone())));
        std::mem::swap(&mut self.devices, &mut games.devices.borrow_mut());
        result
    }
}
