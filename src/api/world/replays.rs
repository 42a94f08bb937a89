//! `t:play`, with which a test plays a replay through.

use std::rc::Rc;

use mlua::Table;

use super::running::RunningWorld;
use super::settings::GameSettings;
use super::status::Devices;
use crate::api::Api;
use crate::diagnostic::{Diagnostic, Result};
use crate::random::{Dice, named_seed};
use crate::world::Replay;

/// The world of `game` after the replay in the file `name`, on the same dice as in `play --headless`.
pub(super) fn play(api: &Api, game: &str, name: &str) -> Result<Table> {
    let (limits, pack) =
        (&api.sandbox.limits, api.tested_pack.get().and_then(|index| api.packs.list.get(index)));
    let missing = || Diagnostic::new(format!("the pack's `tests` folder has no replay `{name}`"));
    let file = pack.and_then(|pack| pack.folder.test_file(name)).ok_or_else(missing)?;
    let replay = Replay::parse(&file.source(limits)?, limits)?;
    let (mut dice, mut drawing_dice) = (Dice::new(replay.seed), Dice::new(named_seed(replay.seed, "draw")));
    let devices = Devices { save: replay.save.clone().flatten().map(Rc::new), ..Devices::default() };
    let mut world = RunningWorld::start(api, Rc::new(GameSettings::find(api, game)?), devices, &mut dice)?;
    let (mut events, mut tick) = (replay.events.iter().peekable(), 0);
    while world.ending()?.is_none() {
        let input = events.next_if(|(due, _)| *due <= tick);
        if input.is_none() && tick >= replay.last_tick(limits) {
            break;
        }
        api.sandbox.spend(100)?;
        // `draw` may change the world too.
        let played = world.draw(&mut None, &mut drawing_dice).and_then(|()| match input {
            Some(&(_, input)) => world.send(input, &mut dice),
            None => world.tick(&mut dice),
        });
        played.map_err(|fault| fault.note(format!("at tick {tick} of `{name}`")))?;
        tick += u64::from(input.is_none());
    }
    Ok(world.into_table())
}
