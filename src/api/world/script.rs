//! A running game's world, for code that does not know Lua.

use std::rc::Rc;

use mlua::{Lua, Table};

use super::{Ending, Setup, Stage};
use crate::api::Api;
use crate::diagnostic::Result;
use crate::random::Dice;
use crate::render::Frame;
use crate::world::Input;

/// Each call is one job of the sandbox, and rolls the dice that it is given.
pub(crate) struct Script {
    stage: Rc<Stage>,
    setup: Rc<Setup>,
    world: Table,
    /// A game can outlive its engine.
    _lua: Lua,
}

impl Script {
    pub fn start(api: &Api, setup: Rc<Setup>, dice: &mut Dice) -> Result<Self> {
        let stage = Stage::of(api)?;
        let world = api.dice.with_dice(dice, || stage.start_game(&setup, None))?;
        Ok(Self { stage, setup, world, _lua: api.sandbox.lua() })
    }

    pub fn send(&mut self, input: Input, dice: &mut Dice) -> Result<()> {
        self.run(dice, || self.stage.send(self.world.clone(), input)).map(|world| self.world = world)
    }

    pub fn tick(&mut self, dice: &mut Dice) -> Result<()> {
        self.run(dice, || self.stage.tick(self.world.clone())).map(|world| self.world = world)
    }

    pub fn draw(&self, frame: &mut Option<Frame>, dice: &mut Dice) -> Result<()> {
        self.run(dice, || self.stage.draw(&self.world, self.setup.size, frame))
    }

    pub fn ending(&self) -> Result<Option<Ending>> {
        Ok(self.stage.status(&self.world)?.ending)
    }

    #[cfg(feature = "window")]
    pub fn controls(&self) -> Result<crate::world::Controls> {
        Ok(self.stage.status(&self.world)?.controls)
    }

    fn run<T>(&self, dice: &mut Dice, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.stage.api.dice.with_dice(dice, || self.stage.playing(&self.setup, work))
    }
}
