//! What Lua holds in place of a battle's entities.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use mlua::{RegistryKey, Table};
use rustc_hash::FxHashMap;
use strum::EnumCount;

use super::held::{Held, HeldBattle};
use crate::battle::{Entity, Kind, Word};
use crate::diagnostic::Result;
use crate::sandbox::{Pinned, Sandbox, Slot, Stack, weak_table};

pub(super) enum Handle {
    /// The `self` of whichever frozen hook is running.
    This(Kind),
    /// What else a frozen hook gets: an entity of whichever battle is running it.
    InHook(Entity),
    /// What other scripts get, and may keep. It follows a monster from battle to battle.
    Held(Rc<Held>),
}

impl Handle {
    #[inline]
    pub fn kind(&self) -> Kind {
        match self {
            Handle::This(kind) => *kind,
            Handle::InHook(entity) => entity.into(),
            Handle::Held(held) => held.spot.borrow().1.into(),
        }
    }

    pub fn held(&self) -> Option<&Held> {
        if let Handle::Held(held) = self { Some(held) } else { None }
    }

    pub fn spot(&self) -> Option<(Rc<HeldBattle>, Entity)> {
        Some(self.held()?.spot.borrow().clone())
    }
}

/// Makes sure that each entity has one value in Lua.
pub(crate) struct Handles {
    pub(super) metatable: Table,
    metatable_key: RegistryKey,
    /// The values of the handles that Lua still has, by a number for each.
    values: RegistryKey,
    /// Those that hooks are given as arguments.
    pinned: RefCell<FxHashMap<Word, Pinned>>,
    last_serial: Cell<u64>,
}

impl Handles {
    pub(in crate::api) fn new(sandbox: &Sandbox) -> Result<Self> {
        let lua = sandbox.lua();
        let metatable = lua.create_table()?;
        Ok(Self {
            metatable_key: lua.create_registry_value(&metatable)?,
            metatable,
            values: lua.create_registry_value(weak_table(&lua, "v")?)?,
            pinned: RefCell::default(),
            last_serial: Cell::new(0),
        })
    }

    #[inline]
    pub(super) fn pinned(&self, sandbox: &Sandbox, word: Word) -> Result<Pinned> {
        if let Some(&pinned) = self.pinned.borrow().get(&word) {
            return Ok(pinned);
        }
        let value: mlua::Value = sandbox.with_stack((), |stack| {
            word.entity().into_iter().for_each(|entity| self.push_in_hook(stack, entity));
            Ok(())
        })?;
        let pinned = sandbox.pin(value)?;
        self.pinned.borrow_mut().insert(word, pinned);
        Ok(pinned)
    }

    /// Puts `params` in front of the handle to `self`, where Lua reads them without calling the host.
    pub(super) fn front(&self, sandbox: &Sandbox, params: &Table, kind: Kind) -> Result<()> {
        let this: mlua::Value = sandbox.with_stack((), |stack| {
            stack.push_object(Rc::new(Handle::This(kind)), &self.metatable_key);
            Ok(())
        })?;
        let metatable = sandbox.lua().create_table_from([("__index", &this), ("__newindex", &this)])?;
        for name in ["__concat", "__metatable", "__tostring"] {
            metatable.raw_set(name, self.metatable.raw_get::<mlua::Value>(name)?)?;
        }
        params.set_metatable(Some(metatable))?;
        params.set_readonly(true);
        sandbox.enrol(params)
    }

    pub(super) fn next_serial(&self) -> u64 {
        self.last_serial.update(|serial| serial + 1);
        self.last_serial.get()
    }

    pub(super) fn push_in_hook(&self, stack: &mut Stack, entity: Entity) {
        let number = u64::from(entity.number()) * Kind::COUNT as u64 + Kind::from(entity) as u64;
        self.push_cached(stack, -1.0 - number as f64, || Rc::new(Handle::InHook(entity)));
    }

    pub(super) fn push_held(&self, stack: &mut Stack, battle: &Rc<HeldBattle>, entity: Entity) {
        let held = battle.held(entity, || self.next_serial());
        self.push_cached(stack, held.serial as f64, || Rc::new(Handle::Held(held)));
    }

    /// Pushes the value that has this number, which is made from `handle` if there is none.
    fn push_cached(&self, stack: &mut Stack, number: f64, handle: impl FnOnce() -> Rc<Handle>) {
        stack.push_kept(&self.values);
        let table = stack.top();
        stack.push_number(number);
        stack.look_up(table);
        if stack.get(table + 1) == Slot::Nil {
            stack.truncate(table);
            stack.push_object(handle(), &self.metatable_key);
            stack.push_number(number);
            stack.push_copy(table + 1);
            stack.store(table);
        }
        stack.remove(table);
    }
}
