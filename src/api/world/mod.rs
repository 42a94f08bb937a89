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
mod instances;
mod looks;
mod objects;
mod pictures;
mod script;
mod setup;
mod style;
mod testing;
mod worlds;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use mlua::{FromLuaMulti, Function, IntoLuaMulti, RegistryKey, Table};
use rustc_hash::FxHashMap;

pub(crate) use hooks::Ending;
pub(crate) use script::Script;
pub(crate) use setup::{Setup, check_content};

use super::Api;
use crate::diagnostic::{Diagnostic, Result};
use crate::render::{Color, Renderer};
use crate::sandbox::Stack;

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
}
