//! `World`: its class, and what a script can ask it.

use std::rc::Rc;

use mlua::{Table, Value};

use super::arguments::{needs_colon, take, wrong};
use super::hooks::{STATUS, Status};
use super::{Native, Setup, Stage, crowd, testing};
use crate::api::class::{Class, Family, Params};
use crate::diagnostic::Result;
use crate::pack::{self, Section};
use crate::sandbox::{Slot, Stack};
use crate::world::Key;

pub(super) static WORLD: Family = Family {
    name: "World",
    noun: "game script",
    base_type: None,
    summary: "A game.",
    hooks: &[
        "on_start",
        "on_tick",
        "on_key_event",
        "on_key_released",
        "on_mouse_pressed",
        "on_mouse_released",
        "on_mouse_clicked",
        "on_mouse_moved",
        "draw",
        "stop_when",
    ],
    is_reserved: |name| matches!(name, "new" | "extend" | "tick" | STATUS) || crowd::TABLES.contains(&name),
    params: Params::Keys(Section::Games),
    is_pure: false,
};

const POLLS: [(&str, Native); 5] = [
    ("is_key_down", is_key_down),
    ("is_mouse_down", |_, stack| {
        status(stack).map(|status| stack.push_bool(status.controls.is_mouse_down())).map(|()| 1)
    }),
    ("mouse_position", mouse_position),
    ("has_ended", |_, stack| {
        status(stack).map(|status| stack.push_bool(status.ending.is_some())).map(|()| 1)
    }),
    ("end_message", end_message),
];

pub(super) fn install(stage: &Rc<Stage>) -> Result<()> {
    let methods = stage.api.sandbox.lua().create_table()?;
    stage.add_natives(&methods, &POLLS)?;
    // So that a script can call up to any hook, as it can to `draw`.
    let nothing = stage.native(|_, _| Ok(0))?;
    WORLD.hooks.iter().try_for_each(|hook| methods.raw_set(*hook, &nothing))?;
    crowd::install(stage, &methods)?;
    testing::install(stage, &methods)?;
    stage.add_function(&methods, "with", |stage, (world, changes)| {
        let copy = stage.changed_copy(&world, changes)?;
        for name in crowd::TABLES {
            let table: Table = copy.raw_get(name).map_err(|_| needs_colon("a world"))?;
            stage.api.sandbox.spend(table.raw_len())?;
            copy.raw_set(name, stage.copy_of(&table)?)?;
        }
        Ok(copy)
    })?;
    let (shared, list_objects) = (stage.clone(), methods.raw_get("objects")?);
    let base = stage.api.define_family(&WORLD, methods, move |_, class, fields| {
        let setup = shared.setup_of(class);
        shared
            .new_world(class, setup.as_ref().map_or(&class.params, |setup| &setup.params), &fields)
            .map(Value::Table)
    })?;
    stage.add_function(&base.instances, "__shape", move |stage, world: Table| {
        let (shape, objects) =
            (stage.copy_of(&world)?, stage.api.sandbox.call::<Table>(&list_objects, &world)?);
        shape.set_metatable(None)?;
        ["tick", STATUS]
            .iter()
            .chain(&crowd::TABLES)
            .try_for_each(|name| shape.raw_set(*name, Value::Nil))?;
        shape.raw_set("objects()", (objects.raw_len() > 0).then_some(objects))?;
        Ok(shape)
    })
}

impl Stage {
    /// The entry that gives a class's `new` its defaults: the game being played, or the one of the class's name.
    fn setup_of(&self, class: &Class) -> Option<Rc<Setup>> {
        let is_its_own = |setup: &Rc<Setup>| setup.class.id == class.id;
        let named = || Setup::read(&self.api, self.api.packs.content.get(Section::Games, &class.name)?).ok();
        self.playing.borrow().clone().filter(is_its_own).or_else(|| named().map(Rc::new).filter(is_its_own))
    }

    fn new_world(&self, class: &Class, params: &pack::Table, fields: &Table) -> Result<Table> {
        let world = self.instance(class, params, fields, |_, _| Ok(0))?;
        world.raw_set("tick", fields.raw_get::<Option<f64>>("tick")?.unwrap_or(0.0))?;
        crowd::TABLES
            .iter()
            .try_for_each(|name| world.raw_set(*name, self.api.sandbox.lua().create_table()?))?;
        Ok(world)
    }

    /// A game's world, after its `on_start`.
    pub fn start_game(&self, setup: &Rc<Setup>, fields: Option<Table>) -> Result<Table> {
        let fields = fields.map_or_else(|| self.api.sandbox.lua().create_table(), Ok)?;
        self.playing(setup, || self.start(self.new_world(&setup.class, &setup.params, &fields)?))
    }

    /// Runs `work` as part of a game. A fault with no line of its own points to the game's script.
    pub fn playing<T>(&self, setup: &Rc<Setup>, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let outer = self.playing.replace(Some(setup.clone()));
        let result = self.api.sandbox.job(work);
        self.playing.replace(outer);
        result.map_err(|fault| fault.maybe_at(setup.class.place.as_ref()))
    }
}

fn status(stack: &mut Stack) -> Result<Rc<Status>> {
    take(stack, 2);
    if stack.get(1) != Slot::Table {
        return Err(needs_colon("a world"));
    }
    stack.push_field(1, c"_status");
    Ok(stack.object(3).unwrap_or_default())
}

fn is_key_down(_: &Stage, stack: &mut Stack) -> Result<usize> {
    let status = status(stack)?;
    let Slot::Text(name) = stack.get(2) else {
        return Err(wrong("key", "a name such as \"left\"", stack.get(2)));
    };
    stack.push_bool(status.controls.is_key_down(String::from_utf8_lossy(name).parse::<Key>()?));
    Ok(1)
}

fn mouse_position(_: &Stage, stack: &mut Stack) -> Result<usize> {
    status(stack)?.controls.mouse.into_iter().for_each(|coordinate| stack.push_number(coordinate));
    Ok(2)
}

fn end_message(_: &Stage, stack: &mut Stack) -> Result<usize> {
    match status(stack)?.ending.as_ref().and_then(|ending| ending.message.as_ref()) {
        Some(message) => stack.push_text(message),
        None => stack.push_nil(),
    }
    Ok(1)
}
