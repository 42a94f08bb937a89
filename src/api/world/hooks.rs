//! Takes a world through its life by calling its hooks. Each step returns the world that is current
//! after it, since a hook may change its world or return a new one.

use std::rc::Rc;

use mlua::{FromLuaMulti, IntoLuaMulti, MultiValue, Table, Value};

use super::arguments::field;
use super::camera;
use super::families::{STATUS, WORLD};
use super::game_api::{Drawing, GameApi};
use super::status::{Ending, WorldStatus};
use crate::diagnostic::{Diagnostic, Result};
use crate::render::{Color, Figure, Frame, Image, Ink, Lettering, Shape, Text, Typeface, View};
use crate::world::Input;

impl GameApi {
    pub fn start(&self, world: Table) -> Result<Table> {
        self.judge(self.hook(world, "on_start", ())?)
    }

    pub fn send(&self, world: Table, input: Input) -> Result<Table> {
        let mut status = self.status(&world)?;
        if status.ending.is_some() {
            return Ok(world);
        }
        status.controls.apply(input);
        self.set_status(&world, status)?;
        let [left, top] = self.api.sandbox.run_on_stack(&world, |stack| camera::position(stack, 1))?;
        let seen = |[x, y]: [f64; 2]| (x + left, y + top);
        self.judge(match input {
            Input::KeyDown(key) => self.hook(world, "on_key_event", key.to_string()),
            Input::KeyUp(key) => self.hook(world, "on_key_released", key.to_string()),
            Input::MouseDown(at) => self.hook(world, "on_mouse_pressed", seen(at)),
            Input::MouseUp(at) => {
                self.hook(self.hook(world, "on_mouse_released", seen(at))?, "on_mouse_clicked", seen(at))
            }
            Input::MouseMove(at) => self.hook(world, "on_mouse_moved", seen(at)),
            Input::RightDown(at) => self.hook(world, "on_right_pressed", seen(at)),
            Input::RightUp(at) => self.hook(world, "on_right_released", seen(at)),
            Input::Wheel(notches) => self.hook(world, "on_wheel", notches),
            Input::Text(character) => self.hook(world, "on_text", character.to_string()),
        }?)
    }

    pub fn tick(&self, mut world: Table) -> Result<Table> {
        let WorldStatus { mut controls, ending: None, is_pixel_art } = self.status(&world)? else {
            return Ok(world);
        };
        if world.get("key_repeat")? {
            world = controls
                .repeating()
                .try_fold(world, |world, key| self.hook(world, "on_key_event", key.to_string()))?;
        }
        self.update_objects(&world)?;
        world = self.hook(world, "on_tick", ())?;
        let played = world
            .raw_get::<f64>("tick")
            .map_err(|_| Diagnostic::new("a world's `tick` must stay a number"))?;
        world.raw_set("tick", played + 1.0)?;
        controls.end_tick();
        self.set_status(&world, WorldStatus { controls, ending: None, is_pixel_art })?;
        self.judge(world)
    }

    /// Draws the world, or its end, on a canvas of `size`. With no frame, it only runs the hooks.
    pub fn draw(&self, world: &Table, size: [f64; 2], frame: &mut Option<Frame>) -> Result<()> {
        let Ending { message, image } = self.status(world)?.ending.unwrap_or_default();
        let (background, camera) = self.api.sandbox.run_on_stack(world, |stack| {
            Ok((
                field(stack, 1, c"background", |slot| self.color(slot, "background"))?,
                camera::position(stack, 1)?,
            ))
        })?;
        let number = |key| world.raw_get::<f64>(key).unwrap_or_default();
        let drawing =
            Drawing { frame: frame.take(), camera, seconds: number("tick") * number("tick_seconds") };
        let centred = |image: &Image| {
            self.set_view(View::PLAIN, false);
            self.stamp(image, &image.at(size[0] / 2.0, size[1] / 2.0), 1.0)
        };
        let outcome;
        (*frame, outcome) = self.with_canvas(drawing, size, |canvas| {
            self.on_frame(|renderer, frame| renderer.clear(frame, background))?;
            if let Some(last) = &image {
                return centred(last);
            }
            let scene: Value = self.call(world, "draw", canvas)?;
            self.as_image(&scene)?
                .iter()
                .chain(&message.map(|message| banner(&message, size[0])))
                .try_for_each(centred)
                .map_err(|fault| self.at_hook(world, "draw", fault))
        });
        outcome
    }

    fn call<R: FromLuaMulti>(&self, world: &Table, name: &str, arguments: impl IntoLuaMulti) -> Result<R> {
        let Value::Function(hook) = world.get(name)? else {
            return Err(Diagnostic::new(format!("the world's `{name}` must be a function")));
        };
        self.then_drop_index(self.api.sandbox.call(&hook, (world, arguments)))
    }

    fn hook(&self, world: Table, name: &str, arguments: impl IntoLuaMulti) -> Result<Table> {
        match self.call(&world, name, arguments)? {
            Value::Table(next) if self.is_world(&next) => {
                for carried in ["tick", STATUS] {
                    next.raw_set(carried, world.raw_get::<Value>(carried)?)?;
                }
                Ok(next)
            }
            Value::Table(_) | Value::UserData(_) => {
                let fault = Diagnostic::new(format!("`{name}` must return a world, or nothing"));
                Err(self.at_hook(&world, name, fault.hint("write `return self:with({ ... })`")))
            }
            _ => Ok(world),
        }
    }

    fn at_hook(&self, world: &Table, name: &str, fault: Diagnostic) -> Diagnostic {
        let place = world.get(name).ok().and_then(|hook| self.api.sandbox.definition(&hook));
        fault.maybe_at(place.as_ref())
    }

    /// Asks `stop_when`, and notes the end if it has come.
    fn judge(&self, world: Table) -> Result<Table> {
        const MOST_CHARACTERS: usize = 1_000;
        let verdict: MultiValue = self.call(&world, "stop_when", ())?;
        if matches!(verdict.front(), None | Some(Value::Nil | Value::Boolean(false))) {
            return Ok(world);
        }
        let mut ending = Ending::default();
        for part in &verdict {
            match (part, self.as_image(part)?) {
                (_, Some(image)) => ending.image = Some(image),
                (Value::String(text), _) => {
                    ending.message = Some(format!("{:.MOST_CHARACTERS$}", text.to_string_lossy()).into())
                }
                (Value::Nil | Value::Boolean(_), _) => {}
                _ => {
                    let fault = Diagnostic::new(
                        "`stop_when` must return nothing, true or false, a message or an image",
                    );
                    return Err(self.at_hook(&world, "stop_when", fault));
                }
            }
        }
        self.set_status(&world, WorldStatus { ending: Some(ending), ..self.status(&world)? })?;
        Ok(world)
    }

    pub fn is_world(&self, table: &Table) -> bool {
        self.api
            .classes
            .of(table)
            .is_some_and(|class| class.family.name == WORLD.name && class.table != *table)
    }

    pub fn status(&self, world: &Table) -> Result<WorldStatus> {
        let status =
            self.api.sandbox.run_on_stack(world.raw_get::<Value>(STATUS)?, |stack| Ok(stack.object(1)))?;
        Ok(status.map(Rc::unwrap_or_clone).unwrap_or_default())
    }

    pub fn set_status(&self, world: &Table, status: WorldStatus) -> Result<()> {
        let status: Value = self.api.sandbox.with_stack((), |stack| {
            stack.push_object(Rc::new(status), &self.no_metatable);
            Ok(())
        })?;
        Ok(world.raw_set(STATUS, status)?)
    }

    pub fn as_image(&self, value: &Value) -> Result<Option<Image>> {
        self.api.sandbox.run_on_stack(value, |stack| Ok(stack.object(1).map(Rc::unwrap_or_clone)))
    }
}

/// A game's last message on a dark plate.
fn banner(message: &str, canvas_width: f64) -> Image {
    let size = (canvas_width / 16.0).clamp(14.0, 32.0).round();
    let lettering = Lettering {
        size,
        face: Typeface { own: None, is_bold: true },
        color: Color::WHITE,
        wrap: Some(canvas_width - 3.0 * size),
        ..Lettering::default()
    };
    let text = Image::text(Text::new(message, lettering));
    let figure = Figure::Rectangle {
        width: text.width() + 2.0 * size,
        height: text.height() + size,
        radius: size / 2.0,
    };
    let plate = Image::shape(Shape {
        figure,
        ink: Ink { fill: Some(Color([24, 26, 40, 225])), border: None, thickness: 0.0 },
    });
    Image::collage([plate, text].map(|part| (part.clone(), part.at(0.0, 0.0))).into())
}
