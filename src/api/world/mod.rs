//! The Lua face of games: `GameObject`, `World`, `Image` and the canvas.
//!
//! Objects and worlds are plain tables, which scripts read and write at full speed. The host's
//! methods work on the raw stack, where a call's arguments are at positions 1, 2 and so on.

mod arguments;
mod canvas;
mod crowd;
mod figures;
mod hooks;
mod images;
mod looks;
mod objects;
mod script;
mod style;
mod testing;
mod worlds;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use mlua::{FromLuaMulti, Function, IntoLuaMulti, RegistryKey, Table, Value};
use rustc_hash::FxHashMap;

pub(crate) use hooks::Ending;
pub(crate) use script::Script;
pub(crate) use worlds::Setup;

use super::Api;
use super::class::Class;
use super::convert::to_lua;
use crate::diagnostic::{Diagnostic, Diagnostics, Result};
use crate::pack::{self, Data, Section};
use crate::render::{Color, Renderer};
use crate::sandbox::{Slot, Stack};

/// What the games of one VM share.
struct Stage {
    api: Rc<Api>,
    renderer: RefCell<Renderer>,
    colors: RefCell<FxHashMap<Box<[u8]>, Color>>,
    names: looks::Names,
    easel: RefCell<canvas::Easel>,
    lookout: RefCell<Option<crowd::Lookout>>,
    /// The game whose hooks are running.
    playing: RefCell<Option<Rc<Setup>>>,
    stored_pictures: Cell<usize>,
    /// The metatables of images, of canvases, and of the host's notes in a world.
    image_metatable: RegistryKey,
    canvas_metatable: Table,
    no_metatable: RegistryKey,
    /// The host's own functions on the raw stack, by name.
    routines: Table,
}

/// A function on the raw stack, which returns how many results it has pushed.
type Native = fn(&Stage, &mut Stack) -> Result<usize>;

pub(super) fn install(api: &Rc<Api>) -> Result<()> {
    let lua = api.sandbox.lua();
    let stage = Rc::new(Stage {
        api: api.clone(),
        renderer: RefCell::new(Renderer::new(api.sandbox.clone(), api.packs.clone())),
        colors: RefCell::default(),
        names: looks::Names::new(&api.sandbox)?,
        easel: RefCell::default(),
        lookout: RefCell::default(),
        playing: RefCell::default(),
        stored_pictures: Cell::new(0),
        image_metatable: lua.create_registry_value(lua.create_table()?)?,
        canvas_metatable: lua.create_table()?,
        no_metatable: lua.create_registry_value(false)?,
        routines: lua.create_table()?,
    });
    images::install(&stage)?;
    canvas::install(&stage)?;
    objects::install(&stage)?;
    worlds::install(&stage)?;
    lua.set_app_data(stage);
    Ok(())
}

pub(crate) fn check_content(api: &Rc<Api>) -> Result<(), Diagnostics> {
    let mut faults = Diagnostics::default();
    for entry in api.packs.content.entries(Section::Games).filter(|entry| !api.is_built_in(entry.pack)) {
        faults.keep(Setup::read(api, entry));
    }
    faults.or(())
}

impl Stage {
    fn of(api: &Api) -> Result<Rc<Self>> {
        let stage = api.sandbox.lua().app_data_ref::<Rc<Self>>().map(|stage| Rc::clone(&stage));
        stage.ok_or_else(|| Diagnostic::new("games have not been installed"))
    }

    fn native(
        self: &Rc<Self>,
        body: impl Fn(&Stage, &mut Stack) -> Result<usize> + 'static,
    ) -> Result<Function> {
        let stage = self.clone();
        self.api.sandbox.native(move |stack| body(&stage, stack))
    }

    fn add_natives(self: &Rc<Self>, table: &Table, natives: &[(&str, Native)]) -> Result<()> {
        natives.iter().try_for_each(|&(name, body)| Ok(table.raw_set(name, self.native(body)?)?))
    }

    /// Adds a function whose arguments and results mlua converts.
    fn add_function<A: FromLuaMulti, R: IntoLuaMulti>(
        self: &Rc<Self>,
        table: &Table,
        name: &str,
        body: impl Fn(&Stage, A) -> Result<R> + 'static,
    ) -> Result<()> {
        let stage = self.clone();
        Ok(table.raw_set(name, self.api.sandbox.function(move |_, arguments| body(&stage, arguments))?)?)
    }

    fn run_routine<R: FromLuaMulti>(&self, name: &str, arguments: impl IntoLuaMulti) -> Result<R> {
        self.api.sandbox.call(&self.routines.raw_get(name)?, arguments)
    }

    /// A shallow copy, with the same metatable.
    fn copy_of(&self, table: &Table) -> Result<Table> {
        self.api.sandbox.with_stack(table, |stack| {
            stack.push_clone(1);
            stack.remove(1);
            Ok(())
        })
    }

    /// An instance with `fields`, over `params` and the class's state, if `check` accepts it at position 1.
    fn instance(&self, class: &Class, params: &pack::Table, fields: &Table, check: Native) -> Result<Table> {
        const CLASS: usize = 2;
        const INSTANCE: usize = 4;
        let sandbox = &self.api.sandbox;
        let instance = sandbox.with_stack((fields, &class.table, &class.instances), |stack| {
            stack.push_clone(1);
            stack.set_metatable(INSTANCE, None);
            for (key, default) in params.iter().chain(&class.state) {
                stack.truncate(INSTANCE);
                stack.push_text(key);
                if look_up(stack, INSTANCE) {
                    continue;
                }
                // `Ball.width = 20` stands in for the base class's default, and it need have no image or border.
                let is_of_base = default.place.source.name == "<GameObject>";
                if !(is_of_base && (look_up(stack, CLASS) || matches!(default.data, Data::Text(_)))) {
                    stack.truncate(INSTANCE + 1);
                    match default.data {
                        Data::Number(value) => stack.push_number(value),
                        _ => stack.push_value(&to_lua(sandbox, default, false)?)?,
                    }
                }
                stack.store(INSTANCE);
            }
            stack.truncate(INSTANCE);
            stack.set_metatable(INSTANCE, Some(3));
            stack.move_last_to(1);
            check(self, stack).map(|_| stack.truncate(1))
        })?;
        sandbox.enrol(&instance).map(|()| instance)
    }

    /// What `with` gives: a copy of an instance, in which some fields differ.
    fn changed_copy(&self, original: &Value, changes: Option<Table>) -> Result<Table> {
        let original = original.as_table().filter(|table| self.api.classes.of(table).is_some());
        let usage =
            || Diagnostic::new("`with` is a method").hint("write `thing:with({ x = 10 })`, with a colon");
        let copy = self.copy_of(original.ok_or_else(usage)?)?;
        if let Some(changes) = changes {
            changes.for_each(|key: Value, value: Value| copy.raw_set(key, value))?;
        }
        self.api.sandbox.enrol(&copy)?;
        Ok(copy)
    }
}

/// Pushes what the table at `position` has under the key on top of the stack, if that is anything.
fn look_up(stack: &mut Stack, position: usize) -> bool {
    let key = stack.top();
    stack.push_copy(key);
    stack.look_up(position);
    let is_there = stack.get(key + 1) != Slot::Nil;
    stack.truncate(key + usize::from(is_there));
    is_there
}
