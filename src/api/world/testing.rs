//! The methods with which a script or a test plays a world.

use std::rc::Rc;

use mlua::{Table, Value};

use super::arguments::{needs_colon, number, wrong};
use super::{Setup, Stage};
use crate::diagnostic::Result;
use crate::render::Image;
use crate::sandbox::Slot;
use crate::world::{Input, Key};

/// A method's name, and the input that it makes of its argument.
type Sender<T> = (&'static str, fn(T) -> Vec<Input>);

pub(super) fn install(stage: &Rc<Stage>, methods: &Table) -> Result<()> {
    stage.add_function(methods, "named", |stage, (name, fields): (String, Option<Table>)| {
        stage.api.sandbox.refuse_if_pure("`World.named`")?;
        stage.start_game(&Rc::new(Setup::find(&stage.api, &name)?), fields)
    })?;
    stage.add_function(methods, "send_start", |stage, world| stage.start(stage.world(world)?))?;
    stage.add_function(methods, "send_ticks", |stage, (world, count): (Value, Option<f64>)| {
        let (mut world, count) = (stage.world(world)?, count.unwrap_or(1.0));
        if count < 0.0 || count.fract() != 0.0 {
            return Err(wrong("count", "a whole number of 0 or more", Slot::Number(count)));
        }
        for _ in 0..count as u64 {
            stage.api.sandbox.spend(100)?;
            if stage.status(&world)?.ending.is_some() {
                break;
            }
            world = stage.tick(world)?;
        }
        Ok(world)
    })?;
    let keys: [Sender<Key>; 3] = [
        ("send_key", |key| Input::tap(key).into()),
        ("send_key_down", |key| vec![Input::KeyDown(key)]),
        ("send_key_up", |key| vec![Input::KeyUp(key)]),
    ];
    for (name, inputs) in keys {
        stage.add_function(methods, name, move |stage, (world, key): (Value, Option<String>)| {
            stage.send_all(stage.world(world)?, inputs(key.unwrap_or_default().parse()?))
        })?;
    }
    let mouse: [Sender<[f64; 2]>; 4] = [
        ("send_click", |point| Input::click(point).into()),
        ("send_mouse_down", |point| vec![Input::MouseDown(point)]),
        ("send_mouse_up", |point| vec![Input::MouseUp(point)]),
        ("send_mouse_move", |point| vec![Input::MouseMove(point)]),
    ];
    for (name, inputs) in mouse {
        stage.add_function(
            methods,
            name,
            move |stage, (world, x, y): (Value, Option<f64>, Option<f64>)| {
                let coordinate =
                    |value: Option<f64>, name| number(value.map_or(Slot::Nil, Slot::Number), name);
                stage.send_all(stage.world(world)?, inputs([coordinate(x, "x")?, coordinate(y, "y")?]))
            },
        )?;
    }
    stage.add_function(methods, "picture", |stage, world| {
        let image = Image::snapshot(stage.picture_of(&Value::Table(stage.world(world)?))?);
        stage.api.sandbox.with_stack::<Value>((), |stack| stage.push_image(stack, image).map(drop))
    })?;
    let shared = stage.clone();
    stage.api.add_check("check_picture", move |_, (subject, name): (Value, String)| {
        shared.check_picture(&subject, &name)
    })
}

impl Stage {
    fn world(&self, value: Value) -> Result<Table> {
        value.as_table().filter(|table| self.is_world(table)).cloned().ok_or_else(|| needs_colon("a world"))
    }

    fn send_all(&self, world: Table, inputs: Vec<Input>) -> Result<Table> {
        inputs.into_iter().try_fold(world, |world, input| self.send(world, input))
    }
}
