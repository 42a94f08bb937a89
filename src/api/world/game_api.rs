//! What the games of one VM share, and how their functions get into Lua.

use std::cell::{Cell, RefCell};
use std::ffi::c_void;
use std::path::PathBuf;
use std::rc::Rc;

use mlua::{FromLuaMulti, Function, IntoLuaMulti, MultiValue, RegistryKey, Table};
use rustc_hash::FxHashMap;
use strum::{IntoStaticStr, VariantArray};

use super::index::Index;
use super::settings::GameSettings;
use super::status::Devices;
use crate::api::Api;
use crate::diagnostic::{Diagnostic, Place, Result};
use crate::limits::MEGABYTE;
use crate::map::TileMap;
use crate::render::{Cache, Color, Frame, Renderer};
use crate::sandbox::Stack;
use crate::sound::Sound;

pub(super) struct GameApi {
    pub api: Rc<Api>,
    pub renderer: RefCell<Renderer>,
    pub colors: RefCell<FxHashMap<Box<[u8]>, Color>>,
    /// The name of each [`ObjectField`]. Lua keeps one copy of each string, so a key is known by its address.
    pub field_names: [*const c_void; ObjectField::VARIANTS.len()],
    _kept_names: MultiValue,
    /// What the canvas draws on, while a `draw` runs.
    pub drawing: RefCell<Option<Drawing>>,
    pub missing_glyphs: RefCell<Vec<(char, Place)>>,
    pub devices: RefCell<Devices>,
    /// The files that have been opened, by their paths, and the memory of the sounds.
    pub sound_files: RefCell<FxHashMap<String, Sound>>,
    pub sound_bytes: Cell<usize>,
    pub map_files: RefCell<Cache<String, Rc<TileMap>>>,
    pub index: Index,
    /// The game whose hooks are running.
    pub playing: RefCell<Option<Rc<GameSettings>>>,
    /// How many pictures the tests have asked to have stored, and those that are yet to be.
    pub picture_count: Cell<usize>,
    pub unstored_pictures: RefCell<Vec<(PathBuf, Vec<u8>)>>,
    /// The metatables of images, sounds, maps and canvases, and of the host's notes in a world.
    pub image_metatable: RegistryKey,
    pub sound_metatable: RegistryKey,
    pub map_metatable: RegistryKey,
    pub canvas_metatable: RegistryKey,
    pub no_metatable: RegistryKey,
    /// The host's own functions on the raw stack, by name.
    pub routines: Table,
}

/// What the host reads of an object in order to draw it.
#[derive(Clone, Copy, PartialEq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub(super) enum ObjectField {
    X,
    Y,
    Width,
    Height,
    Image,
    BorderColor,
    Opacity,
    Rotation,
    FlipX,
    FlipY,
    Draw,
}

pub(super) struct Drawing {
    /// With none, nobody will see it: everything is checked, and nothing is drawn.
    pub frame: Option<Frame>,
    pub camera: [f64; 2],
    /// How long the world has been played for.
    pub seconds: f64,
}

/// A function on the raw stack, which returns how many results it has pushed.
pub(super) type Native = fn(&GameApi, &mut Stack) -> Result<usize>;

impl GameApi {
    pub fn new(api: &Rc<Api>) -> Result<Rc<Self>> {
        let (lua, mut field_names) = (api.sandbox.lua(), [std::ptr::null(); ObjectField::VARIANTS.len()]);
        let _kept_names = api.sandbox.with_stack((), |stack| {
            for (field, address) in ObjectField::VARIANTS.iter().zip(&mut field_names) {
                stack.push_text(field.into());
                *address = stack.address(stack.top());
            }
            Ok(())
        })?;
        Ok(Rc::new(Self {
            api: api.clone(),
            renderer: RefCell::new(Renderer::new(api.sandbox.clone(), api.packs.clone())),
            colors: RefCell::default(),
            field_names,
            _kept_names,
            drawing: RefCell::default(),
            index: Index::new(api)?,
            playing: RefCell::default(),
            picture_count: Cell::new(0),
            unstored_pictures: RefCell::default(),
            image_metatable: lua.create_registry_value(lua.create_table()?)?,
            sound_metatable: lua.create_registry_value(lua.create_table()?)?,
            map_metatable: lua.create_registry_value(lua.create_table()?)?,
            canvas_metatable: lua.create_registry_value(lua.create_table()?)?,
            missing_glyphs: RefCell::default(),
            devices: RefCell::default(),
            sound_files: RefCell::default(),
            sound_bytes: Cell::new(0),
            map_files: RefCell::new(Cache::new(
                api.sandbox.limits.memory_megabytes.saturating_mul(MEGABYTE) / 4,
            )),
            no_metatable: lua.create_registry_value(false)?,
            routines: lua.create_table()?,
        }))
    }

    pub fn of(api: &Api) -> Result<Rc<Self>> {
        let games = api.sandbox.lua().app_data_ref::<Rc<Self>>().map(|games| Rc::clone(&games));
        games.ok_or_else(|| Diagnostic::new("games have not been installed"))
    }

    pub fn native(
        self: &Rc<Self>,
        body: impl Fn(&GameApi, &mut Stack) -> Result<usize> + 'static,
    ) -> Result<Function> {
        let games = self.clone();
        self.api.sandbox.native(move |stack| body(&games, stack))
    }

    pub fn add_natives(self: &Rc<Self>, table: &Table, natives: &[(&str, Native)]) -> Result<()> {
        natives.iter().try_for_each(|&(name, body)| Ok(table.raw_set(name, self.native(body)?)?))
    }

    /// Adds a function whose arguments and results mlua converts.
    pub fn add_function<A: FromLuaMulti, R: IntoLuaMulti>(
        self: &Rc<Self>,
        table: &Table,
        name: &str,
        body: impl Fn(&GameApi, A) -> Result<R> + 'static,
    ) -> Result<()> {
        let games = self.clone();
        Ok(table.raw_set(name, self.api.sandbox.function(move |_, arguments| body(&games, arguments))?)?)
    }

    /// Makes `library` the global `name`, and the methods of the userdata that have `metatable`.
    /// `field` pushes the field that is named at position 2, if that is one. `advice` is for who sets one.
    pub fn define_type(
        self: &Rc<Self>,
        name: &'static str,
        library: Table,
        metatable: &RegistryKey,
        field: Native,
        advice: &'static str,
    ) -> Result<Table> {
        let (sandbox, lua) = (&self.api.sandbox, self.api.sandbox.lua());
        sandbox.make_strict(&library, name)?;
        sandbox.globals.raw_set(name, &library)?;
        let (metatable, library) =
            (lua.registry_value::<Table>(metatable)?, lua.create_registry_value(library)?);
        let member = self.native(move |games, stack| {
            if field(games, stack)? == 0 {
                stack.push_kept(&library);
                stack.push_copy(2);
                stack.look_up(stack.top() - 1);
            }
            Ok(1)
        })?;
        let refusal =
            move || Diagnostic::new(format!("the fields of this {name} cannot be changed")).hint(advice);
        metatable.raw_set("__index", member)?;
        metatable.raw_set("__newindex", self.native(move |_, _| Err(refusal()))?)?;
        metatable.raw_set("__metatable", name)?;
        Ok(metatable)
    }

    /// Makes the values that have `metatable` equal when their fingerprints are, for `==` and for tests.
    pub fn compare_by(
        self: &Rc<Self>,
        metatable: &Table,
        fingerprint: fn(&Stack, usize) -> Option<u64>,
    ) -> Result<()> {
        let is_same = self.native(move |_, stack| {
            stack.push_bool(fingerprint(stack, 1) == fingerprint(stack, 2));
            Ok(1)
        })?;
        let shape = self.native(move |games, stack| {
            let (value, sum) = (stack.value(1)?, fingerprint(stack, 1).unwrap_or(0));
            let contents = format!("{}, {sum:016x}", games.api.sandbox.text_of(&value)?);
            let shape = games.api.sandbox.lua().create_table_from([("contents", contents)])?;
            stack.push_value(&mlua::Value::Table(shape)).map(|()| 1)
        })?;
        Ok(metatable.raw_set("__eq", is_same).and(metatable.raw_set("__shape", shape))?)
    }

    pub fn run_routine<R: FromLuaMulti>(&self, name: &str, arguments: impl IntoLuaMulti) -> Result<R> {
        self.api.sandbox.call(&self.routines.raw_get(name)?, arguments)
    }
}
