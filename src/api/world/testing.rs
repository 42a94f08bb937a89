//! The methods with which a script or a test plays a world.

use std::rc::Rc;

use mlua::{Table, Value};

use super::arguments::{needs_colon, number, wrong};
use super::game_api::GameApi;
use super::running::RunningWorld;
use super::settings::GameSettings;
use crate::api::Api;
use crate::diagnostic::{Diagnostic, Result};
use crate::render::Image;
use crate::sandbox::Slot;
use crate::world::{Input, Key, Replay};

/// A method's name, and the input that it makes of its argument.
type Sender<T> = (&'static str, fn(T) -> Vec<Input>);

pub(super) fn install(games: &Rc<GameApi>, methods: &Table) -> Result<()> {
    games.add_function(methods, "named", |games, (name, fields): (String, Option<Table>)| {
        games.api.sandbox.refuse_if_pure("`World.named`")?;
        games.start_game(&Rc::new(GameSettings::find(&games.api, &name)?), fields)
    })?;
    games.add_function(methods, "send_start", |games, world| games.start(games.world(world)?))?;
    games.add_function(methods, "send_ticks", |games, (world, count): (Value, Option<f64>)| {
        let (mut world, count) = (games.world(world)?, count.unwrap_or(1.0));
        if count < 0.0 || count.fract() != 0.0 {
            return Err(wrong("count", "a whole number of 0 or more", Slot::Number(count)));
        }
        for _ in 0..count as u64 {
            games.api.sandbox.spend(100)?;
            if games.status(&world)?.ending.is_some() {
                break;
            }
            world = games.tick(world)?;
        }
        Ok(world)
    })?;
    let keys: [Sender<Key>; 3] = [
        ("send_key", |key| Input::tap(key).into()),
        ("send_key_down", |key| vec![Input::KeyDown(key)]),
        ("send_key_up", |key| vec![Input::KeyUp(key)]),
    ];
    for (name, inputs) in keys {
        games.add_function(
            methods,
            name,
            move |games, (world, key, at): (Value, Option<String>, Option<String>)| {
                let (world, key): (_, Key) = (games.world(world)?, key.unwrap_or_default().parse()?);
                games.send_all(
                    world,
                    inputs(at.map(|at| at.parse()).transpose()?.map_or(key, |at| key.at(at))),
                )
            },
        )?;
    }
    games.add_function(methods, "send_text", |games, (world, text): (Value, Option<String>)| {
        let (world, text) = (games.world(world)?, text.ok_or_else(|| wrong("text", "a string", Slot::Nil))?);
        games.send_all(world, text.chars().map(Input::Text).collect())
    })?;
    games.add_function(methods, "send_wheel", |games, (world, notches): (Value, Option<f64>)| {
        games.send(
            games.world(world)?,
            Input::Wheel(number(notches.map_or(Slot::Nil, Slot::Number), "notches")?),
        )
    })?;
    let mouse: [Sender<[f64; 2]>; 5] = [
        ("send_right_click", |point| Input::right_click(point).into()),
        ("send_click", |point| Input::click(point).into()),
        ("send_mouse_down", |point| vec![Input::MouseDown(point)]),
        ("send_mouse_up", |point| vec![Input::MouseUp(point)]),
        ("send_mouse_move", |point| vec![Input::MouseMove(point)]),
    ];
    for (name, inputs) in mouse {
        games.add_function(
            methods,
            name,
            move |games, (world, x, y): (Value, Option<f64>, Option<f64>)| {
                let coordinate =
                    |value: Option<f64>, name| number(value.map_or(Slot::Nil, Slot::Number), name);
                games.send_all(games.world(world)?, inputs([coordinate(x, "x")?, coordinate(y, "y")?]))
            },
        )?;
    }
    games.add_function(methods, "picture", |games, world| {
        games.image_value(Image::snapshot(games.picture_of(&Value::Table(games.world(world)?))?))
    })?;
    games.api.add_check("play", |api, (game, replay): (String, String)| play(api, &game, &replay))?;
    let shared = games.clone();
    games.api.add_check("check_picture", move |_, (subject, name): (Value, String)| {
        shared.check_picture(&subject, &name)
    })
}

/// The world of `game` after the replay in the file `name`, as in `play --headless`.
fn play(api: &Api, game: &str, name: &str) -> Result<Table> {
    let (limits, pack) =
        (&api.sandbox.limits, api.tested_pack.get().and_then(|index| api.packs.list.get(index)));
    let missing = || Diagnostic::new(format!("the pack's `tests` folder has no replay `{name}`"));
    let file = pack.and_then(|pack| pack.folder.test_file(name)).ok_or_else(missing)?;
    let replay = Replay::parse(&file.source(limits)?, limits)?;
    let mut running = RunningWorld::start(api, game, replay.seed, replay.save.clone().flatten())?;
    let mut events = replay.events.iter().peekable();
    while running.ending.is_none() {
        let input = events.next_if(|(due, _)| *due <= running.ticks).map(|&(_, input)| input);
        if input.is_none() && running.ticks >= replay.last_tick(limits) {
            break;
        }
        api.sandbox.spend(100)?;
        running.step(input).map_err(|fault| fault.note(format!("at tick {} of `{name}`", running.ticks)))?;
    }
    Ok(running.world)
}

impl GameApi {
    fn world(&self, value: Value) -> Result<Table> {
        value.as_table().filter(|table| self.is_world(table)).cloned().ok_or_else(|| needs_colon("a world"))
    }

    fn send_all(&self, world: Table, inputs: Vec<Input>) -> Result<Table> {
        inputs.into_iter().try_fold(world, |world, input| self.send(world, input))
    }
}
