//! Takes a world through its life by calling its hooks. Each step returns the world that is current
//! after it, since a hook may change its world or return a new one.

use std::rc::Rc;

use mlua::{FromLuaMulti, IntoLuaMulti, MultiValue, Table, Value};

use super::Stage;
use super::arguments::{field, length};
use super::worlds::WORLD;
use crate::diagnostic::{Diagnostic, Result};
use crate::render::{Color, Figure, Frame, Image, Ink, Lettering, Shape, Text};
use crate::sandbox::Stack;
use crate::world::{Controls, Input};

/// The key of a world's [`Status`].
pub(super) const STATUS: &str = "_status";

/// What the host knows of a world. It is replaced and never changed, so that copies of a world can share it.
#[derive(Clone, Default)]
pub(super) struct Status {
    pub controls: Controls,
    pub ending: Option<Ending>,
}

/// What `stop_when` returned.
#[derive(Clone, Default)]
pub(crate) struct Ending {
    pub message: Option<Rc<str>>,
    image: Option<Image>,
}

impl Stage {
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
        self.judge(match input {
            Input::KeyDown(key) => self.hook(world, "on_key_event", key.to_string()),
            Input::KeyUp(key) => self.hook(world, "on_key_released", key.to_string()),
            Input::MouseDown([x, y]) => self.hook(world, "on_mouse_pressed", (x, y)),
            Input::MouseUp([x, y]) => {
                self.hook(self.hook(world, "on_mouse_released", (x, y))?, "on_mouse_clicked", (x, y))
            }
            Input::MouseMove([x, y]) => self.hook(world, "on_mouse_moved", (x, y)),
        }?)
    }

    pub fn tick(&self, mut world: Table) -> Result<Table> {
        let Status { mut controls, ending: None } = self.status(&world)? else { return Ok(world) };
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
        self.set_status(&world, Status { controls, ending: None })?;
        self.judge(world)
    }

    /// Draws the world, or its end, on a canvas of `size`. With no frame, it only runs the hooks.
    pub fn draw(&self, world: &Table, size: [f64; 2], frame: &mut Option<Frame>) -> Result<()> {
        let Ending { message, image } = self.status(world)?.ending.unwrap_or_default();
        let background =
            self.read(world, |stack| field(stack, 1, c"background", |slot| self.color(slot, "background")))?;
        let centred = |image: &Image| self.stamp(image, &image.at(size[0] / 2.0, size[1] / 2.0), 1.0);
        self.with_canvas(frame, size, |canvas| {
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
        })
    }

    /// A world's own `width` and `height`.
    pub fn size_of(&self, world: &Table) -> Result<[f64; 2]> {
        self.read(world, |stack| {
            Ok([
                field(stack, 1, c"width", |slot| length(slot, "width"))?,
                field(stack, 1, c"height", |slot| length(slot, "height"))?,
            ])
        })
    }

    fn call<R: FromLuaMulti>(&self, world: &Table, name: &str, arguments: impl IntoLuaMulti) -> Result<R> {
        let Value::Function(hook) = world.get(name)? else {
            return Err(Diagnostic::new(format!("the world's `{name}` must be a function")));
        };
        self.with_lookout(world, || self.api.sandbox.call(&hook, (world, arguments)))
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
        self.set_status(&world, Status { ending: Some(ending), ..self.status(&world)? })?;
        Ok(world)
    }

    pub fn is_world(&self, table: &Table) -> bool {
        self.api
            .classes
            .of(table)
            .is_some_and(|class| class.family.name == WORLD.name && class.table != *table)
    }

    pub fn status(&self, world: &Table) -> Result<Status> {
        let status = self.read(world.raw_get::<Value>(STATUS)?, |stack| Ok(stack.object(1)))?;
        Ok(status.map(Rc::unwrap_or_clone).unwrap_or_default())
    }

    fn set_status(&self, world: &Table, status: Status) -> Result<()> {
        let status: Value = self.api.sandbox.with_stack((), |stack| {
            stack.push_object(Rc::new(status), &self.no_metatable);
            Ok(())
        })?;
        Ok(world.raw_set(STATUS, status)?)
    }

    pub fn as_image(&self, value: &Value) -> Result<Option<Image>> {
        self.read(value, |stack| Ok(stack.object(1).map(Rc::unwrap_or_clone)))
    }

    /// What `read` makes of `value`, which it finds at position 1.
    fn read<T>(&self, value: impl IntoLuaMulti, read: impl FnOnce(&mut Stack) -> Result<T>) -> Result<T> {
        self.api.sandbox.run_on_stack(value, read)
    }
}

/// A game's last message on a dark plate.
fn banner(message: &str, canvas_width: f64) -> Image {
    let size = (canvas_width / 16.0).clamp(14.0, 32.0).round();
    let lettering = Lettering {
        size,
        is_bold: true,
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
