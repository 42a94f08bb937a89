//! What Lua holds in place of a battle's entities.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use mlua::{RegistryKey, Table};
use strum::EnumCount;

use super::stage::Stage;
use crate::battle::{Entity, Kind, Role};
use crate::diagnostic::{Diagnostic, Result};
use crate::sandbox::{Pinned, Sandbox, Slot, Stack, weak_table};

pub(super) enum Handle {
    /// What a frozen hook gets. It means whichever entity has that role in the running hook, so the
    /// hook cannot tell one battle from another, and calling it makes nothing new.
    Role(Role),
    /// What other scripts get, and may keep. It follows a monster from battle to battle.
    Held { serial: u64, spot: RefCell<(Rc<Stage>, Entity)> },
}

impl Handle {
    #[inline(always)]
    pub fn kind(&self) -> Kind {
        match self {
            Handle::Role(role) => role.kind,
            Handle::Held { spot, .. } => spot.borrow().1.into(),
        }
    }

    pub fn spot(&self) -> Option<(Rc<Stage>, Entity)> {
        match self {
            Handle::Role(_) => None,
            Handle::Held { spot, .. } => Some(spot.borrow().clone()),
        }
    }
}

/// Makes sure that each entity has one value in Lua.
pub(crate) struct Handles {
    pub(super) metatable: Table,
    metatable_key: RegistryKey,
    /// The values of the roles, by a number for each.
    roles: RegistryKey,
    /// The values of the held handles that Lua still has, by their serial.
    held: RegistryKey,
    /// `me`, `foe` and `event`.
    given: OnceCell<[Pinned; 3]>,
    last_serial: Cell<u64>,
}

impl Handles {
    pub(in crate::api) fn new(sandbox: &Sandbox) -> Result<Self> {
        let lua = sandbox.lua();
        let metatable = lua.create_table()?;
        Ok(Self {
            metatable_key: lua.create_registry_value(&metatable)?,
            metatable,
            roles: lua.create_registry_value(lua.create_table()?)?,
            held: lua.create_registry_value(weak_table(&lua, "v")?)?,
            given: OnceCell::new(),
            last_serial: Cell::new(0),
        })
    }

    pub(super) fn make_given(&self, sandbox: &Sandbox) -> Result<()> {
        let [me, foe, event] =
            [Role::ME, Role::FOE, Role::EVENT].map(|role| sandbox.pin(self.role_value(sandbox, role)?));
        let given = [me?, foe?, event?];
        self.given.get_or_init(|| given);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn given(&self) -> Result<[Pinned; 3]> {
        self.given.get().copied().ok_or_else(|| Diagnostic::new("the battle API is not installed"))
    }

    fn role_value(&self, sandbox: &Sandbox, role: Role) -> Result<mlua::Value> {
        sandbox.with_stack((), |stack| {
            self.push_role(stack, role);
            Ok(())
        })
    }

    /// Puts `params` in front of the handle to `self`, where Lua reads them without calling the host.
    pub(super) fn front(&self, sandbox: &Sandbox, params: &Table, kind: Kind) -> Result<()> {
        let this = self.role_value(sandbox, Role { slot: Role::THIS, kind })?;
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

    pub(super) fn push_role(&self, stack: &mut Stack, role: Role) {
        let number = usize::from(role.slot) * Kind::COUNT + role.kind as usize + 1;
        self.push_cached(stack, &self.roles, number as f64, || Rc::new(Handle::Role(role)));
    }

    pub(super) fn push_held(&self, stack: &mut Stack, stage: &Rc<Stage>, entity: Entity) {
        let handle = stage.handle(entity, || Handle::Held {
            serial: self.next_serial(),
            spot: RefCell::new((stage.clone(), entity)),
        });
        if let Handle::Held { serial, .. } = *handle {
            self.push_cached(stack, &self.held, serial as f64, || handle);
        }
    }

    /// Pushes `cache[key]`, which is made from `handle` if it is not there.
    fn push_cached(
        &self,
        stack: &mut Stack,
        cache: &RegistryKey,
        key: f64,
        handle: impl FnOnce() -> Rc<Handle>,
    ) {
        stack.push_kept(cache);
        let table = stack.top();
        stack.push_number(key);
        stack.look_up(table);
        if stack.get(table + 1) == Slot::Nil {
            stack.truncate(table);
            stack.push_object(handle(), &self.metatable_key);
            stack.push_number(key);
            stack.push_copy(table + 1);
            stack.store(table);
        }
        stack.remove(table);
    }
}
