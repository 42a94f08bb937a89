//! `World`: its class, and what a script can ask it.

use std::rc::Rc;

use mlua::{Table, Value};

use super::arguments::{needs_colon, take, wrong};
use super::families::{OBJECT_TABLES, STATUS, WORLD};
use super::game_api::{GameApi, Native};
use super::settings::GameSettings;
use super::status::WorldStatus;
use super::{camera, object_list, saves, sounds, testing, touching};
use crate::api::class::Class;
use crate::diagnostic::Result;
use crate::pack::Section;
use crate::sandbox::{Slot, Stack};
use crate::world::{Controls, Key};

const POLLS: [(&str, Native); 7] = [
    ("is_key_down", |_, stack| poll_key(stack, Controls::is_key_down)),
    ("is_key_down_at", |_, stack| poll_key(stack, Controls::is_key_down_at)),
    ("key_position", |_, stack| {
        let (status, key) = (status(stack)?, key(stack)?);
        stack.push_text(&status.controls.position_of(key).to_string());
        Ok(1)
    }),
    ("is_mouse_down", is_mouse_down),
    ("mouse_position", mouse_position),
    ("has_ended", |_, stack| {
        status(stack).map(|status| stack.push_bool(status.ending.is_some())).map(|()| 1)
    }),
    ("end_message", end_message),
];

pub(super) fn install(games: &Rc<GameApi>) -> Result<()> {
    let methods = games.api.sandbox.lua().create_table()?;
    games.add_natives(&methods, &[&POLLS[..], &camera::METHODS, &sounds::WORLD_METHODS].concat())?;
    saves::install(games, &methods)?;
    // So that a script can call up to any hook, as it can to `draw`.
    let nothing = games.native(|_, _| Ok(0))?;
    WORLD.hooks.iter().try_for_each(|hook| methods.raw_set(*hook, &nothing))?;
    object_list::install(games, &methods)?;
    touching::install(games, &methods)?;
    testing::install(games, &methods)?;
    games.add_function(&methods, "with", |games, (world, changes)| {
        let copy = games.changed_copy(&world, changes)?;
        for name in OBJECT_TABLES {
            let table: Table = copy.raw_get(name).map_err(|_| needs_colon("a world"))?;
            games.api.sandbox.spend(table.raw_len())?;
            copy.raw_set(name, games.copy_of(&table)?)?;
        }
        Ok(copy)
    })?;
    let list_objects = methods.raw_get("objects")?;
    let base = games.api.define_family(&WORLD, methods, |api, class, fields| {
        let games = GameApi::of(api)?;
        games.new_world(class, games.settings_of(class).as_deref(), &fields).map(Value::Table)
    })?;
    games.add_function(&base.instances, "__shape", move |games, world: Table| {
        let (shape, objects) =
            (games.copy_of(&world)?, games.api.sandbox.call::<Table>(&list_objects, &world)?);
        shape.set_metatable(None)?;
        ["tick", STATUS]
            .iter()
            .chain(&OBJECT_TABLES)
            .try_for_each(|name| shape.raw_set(*name, Value::Nil))?;
        shape.raw_set("objects()", (objects.raw_len() > 0).then_some(objects))?;
        Ok(shape)
    })
}

impl GameApi {
    /// The entry that gives a class's `new` its defaults: the game being played, or the one of the class's name.
    fn settings_of(&self, class: &Class) -> Option<Rc<GameSettings>> {
        let is_its_own = |settings: &Rc<GameSettings>| settings.class.id == class.id;
        let named =
            || GameSettings::read(&self.api, self.api.packs.content.get(Section::Games, &class.name)?).ok();
        self.playing.borrow().clone().filter(is_its_own).or_else(|| named().map(Rc::new).filter(is_its_own))
    }

    fn new_world(&self, class: &Class, settings: Option<&GameSettings>, fields: &Table) -> Result<Table> {
        let world = self.instance(
            class,
            settings.map_or(&class.params, |settings| &settings.params),
            fields,
            |_, _| Ok(0),
        )?;
        if settings.is_some_and(|settings| settings.is_pixel_art) {
            self.set_status(&world, WorldStatus { is_pixel_art: true, ..WorldStatus::default() })?;
        }
        world.raw_set("tick", fields.raw_get::<Option<f64>>("tick")?.unwrap_or(0.0))?;
        OBJECT_TABLES
            .iter()
            .try_for_each(|name| world.raw_set(*name, self.api.sandbox.lua().create_table()?))?;
        Ok(world)
    }

    /// A game's world, after its `on_start`.
    pub fn start_game(&self, settings: &Rc<GameSettings>, fields: Option<Table>) -> Result<Table> {
        let fields = fields.map_or_else(|| self.api.sandbox.lua().create_table(), Ok)?;
        self.playing(settings, || self.start(self.new_world(&settings.class, Some(settings), &fields)?))
    }

    /// Runs `work` as part of a game. A fault with no line of its own points to the game's script.
    pub fn playing<T>(&self, settings: &Rc<GameSettings>, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let outer = self.playing.replace(Some(settings.clone()));
        let result = self.api.sandbox.job(work);
        self.playing.replace(outer);
        result.map_err(|fault| fault.maybe_at(settings.class.place.as_ref()))
    }
}

fn status(stack: &mut Stack) -> Result<Rc<WorldStatus>> {
    take(stack, 2);
    if stack.get(1) != Slot::Table {
        return Err(needs_colon("a world"));
    }
    stack.push_field(1, c"_status");
    Ok(stack.object(3).unwrap_or_default())
}

fn key(stack: &Stack) -> Result<Key> {
    match stack.get(2) {
        Slot::Text(name) => String::from_utf8_lossy(name).parse(),
        other => Err(wrong("key", "a name such as \"left\"", other)),
    }
}

fn poll_key(stack: &mut Stack, is_down: fn(&Controls, Key) -> bool) -> Result<usize> {
    let (status, key) = (status(stack)?, key(stack)?);
    stack.push_bool(is_down(&status.controls, key));
    Ok(1)
}

fn is_mouse_down(_: &GameApi, stack: &mut Stack) -> Result<usize> {
    let status = status(stack)?;
    let is_right = match stack.get(2) {
        Slot::Nil | Slot::Text(b"left") => false,
        Slot::Text(b"right") => true,
        other => return Err(wrong("button", "\"left\" or \"right\"", other)),
    };
    stack.push_bool(status.controls.is_mouse_down(is_right));
    Ok(1)
}

fn mouse_position(_: &GameApi, stack: &mut Stack) -> Result<usize> {
    let ([x, y], [left, top]) = (status(stack)?.controls.mouse, camera::position(stack, 1)?);
    Ok(camera::push_point(stack, [x + left, y + top]))
}

fn end_message(_: &GameApi, stack: &mut Stack) -> Result<usize> {
    match status(stack)?.ending.as_ref().and_then(|ending| ending.message.as_ref()) {
        Some(message) => stack.push_text(message),
        None => stack.push_nil(),
    }
    Ok(1)
}
