//! Lets a script or a test play a world, and compare its picture with a stored one.

use std::path::Path;
use std::rc::Rc;

use mlua::{Table, Value};

use super::arguments::{needs_colon, number, wrong};
use super::{Setup, Stage};
use crate::diagnostic::{Diagnostic, Result};
use crate::pack::extension;
use crate::pack::files::{cannot, display_name, read_bytes, write_atomically};
use crate::render::{Color, Frame, Image, Picture, check_size};
use crate::sandbox::Slot;
use crate::world::{Input, Key};

/// The pictures that one run of the tests may write.
const MOST_STORED: usize = 200;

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

    /// A world as it would be shown, or an image on white.
    fn picture_of(&self, subject: &Value) -> Result<Picture> {
        let frame = |size: [f64; 2]| {
            check_size("a canvas", size[0], size[1], &self.api.sandbox.limits)
                .and_then(|()| Frame::new(size, 1.0))
        };
        if let Some(image) = self.as_image(subject)? {
            let (mut frame, mut renderer) =
                (frame([image.width().ceil(), image.height().ceil()])?, self.renderer.borrow_mut());
            renderer.clear(&mut frame, Color::WHITE)?;
            renderer.draw(&mut frame, &image, &image.at(image.width() / 2.0, image.height() / 2.0), 1.0)?;
            return Ok(frame.picture().clone());
        }
        let neither = || Diagnostic::new("only a world or an image has a picture");
        let world = subject.as_table().filter(|table| self.is_world(table)).ok_or_else(neither)?;
        let size = self.size_of(world)?;
        let mut frame = Some(frame(size)?);
        self.draw(world, size, &mut frame)?;
        frame.map(|mut frame| frame.picture().clone()).ok_or_else(neither)
    }

    fn check_picture(&self, subject: &Value, name: &str) -> Result<()> {
        let (api, relative) = (&self.api, Path::new("tests").join(name));
        if extension(name) != "png" {
            return Err(Diagnostic::new(format!(
                "a stored picture's name ends in .png, and `{name}` does not"
            )));
        }
        let pack = api.tested_pack.get().and_then(|index| api.packs.list.get(index));
        let folder = &pack.ok_or_else(|| Diagnostic::new("only a pack's test can store pictures"))?.folder;
        let (path, actual) = (folder.path_inside(&relative)?, self.picture_of(subject)?);
        if !path.exists() {
            self.store(&actual, &path)?;
            let fault = Diagnostic::new(format!(
                "there was no stored picture, so this one is now `{}`",
                display_name(&path)
            ));
            return Err(fault.hint("look at it; if it is right, keep it and test again"));
        }
        let limits = &api.sandbox.limits;
        let stored = Picture::decode(&display_name(&path), &read_bytes(&path, limits)?, limits)?;
        let Some(difference) = actual.difference(&stored) else { return Ok(()) };
        let beside = folder.path_inside(&relative.with_extension("actual.png"))?;
        self.store(&actual, &beside)?;
        Err(Diagnostic::new(format!("the picture is not like `{}`", display_name(&path)))
            .note(difference)
            .note(format!(
                "it is saved as `{}`; if that is right, put it in the other's place",
                display_name(&beside)
            )))
    }

    fn store(&self, picture: &Picture, path: &Path) -> Result<()> {
        if self.stored_pictures.replace(self.stored_pictures.get() + 1) >= MOST_STORED {
            return Err(Diagnostic::new(format!(
                "one run of the tests stores at most {MOST_STORED} pictures"
            )));
        }
        path.parent()
            .map_or(Ok(()), std::fs::create_dir_all)
            .map_err(|error| cannot("write", path, &error))?;
        write_atomically(path, &picture.to_png()?)
    }
}
