//! What Lua holds in place of a battle's entities.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use mlua::{RegistryKey, Table};
use strum::{EnumCount, VariantArray};

use super::stage::Stage;
use crate::battle::{Entity, Kind, Role};
use crate::diagnostic::{Diagnostic, Result};
use crate::sandbox::{Sandbox, Slot, Stack, weak_table};

pub(super) enum Handle {
    /// What a frozen hook gets. It means whichever entity has that role in the running hook, so the
    /// hook cannot tell one battle from another, and calling it makes nothing new.
    Role(Role),
    /// What other scripts get, and may keep. It follows a monster from battle to battle.
    Held { serial: u64, spot: RefCell<(Rc<Stage>, Entity)> },
}

impl Handle {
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
    /// `self` as each kind, then `me`, `foe` and `event`.
    given: OnceCell<Vec<RegistryKey>>,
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
        let selves = Kind::VARIANTS.iter().map(|&kind| Role { slot: Role::THIS, kind });
        let keys = selves.chain([Role::ME, Role::FOE, Role::EVENT]).map(|role| {
            let value: mlua::Value = sandbox.with_stack((), |stack| {
                self.push_role(stack, role);
                Ok(())
            })?;
            Ok(sandbox.lua().create_registry_value(value)?)
        });
        let keys = keys.collect::<Result<_>>()?;
        self.given.get_or_init(|| keys);
        Ok(())
    }

    /// The four arguments of a hook whose `self` is of this kind.
    #[inline]
    pub(super) fn given(&self, this: Kind) -> Result<[&RegistryKey; 4]> {
        let keys = self.given.get().ok_or_else(|| Diagnostic::new("the battle API is not installed"))?;
        Ok([this as usize, Kind::COUNT, Kind::COUNT + 1, Kind::COUNT + 2].map(|index| &keys[index]))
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
