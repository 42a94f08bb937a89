//! A battle that scripts hold handles into, and how those follow a monster to another.

use std::cell::{Cell, Ref, RefCell};
use std::rc::{Rc, Weak};

use mlua::Value;
use rustc_hash::FxHashMap;

use crate::api::Api;
use crate::battle::{Battle, Entity, Kind, MonsterId};
use crate::diagnostic::{Diagnostic, Result};
use crate::sandbox::Account;

pub(crate) struct HeldBattle {
    battle: RefCell<Battle>,
    pub(super) serial: u64,
    /// The identities of the monsters and skills that began in another battle.
    origins: RefCell<FxHashMap<Entity, (u64, u64)>>,
    handles: RefCell<FxHashMap<Entity, Weak<Held>>>,
    /// Whether its seed came from the script's own dice.
    has_drawn_seed: bool,
    memory: Account,
}

/// An entity of a held battle that a script has a handle to.
pub(super) struct Held {
    pub serial: u64,
    pub spot: RefCell<(Rc<HeldBattle>, Entity)>,
    /// Whether it is a skill that no monster has taken over yet.
    pub is_unowned: Cell<bool>,
}

/// A monster of a held battle.
pub(super) type Seat = (Rc<HeldBattle>, MonsterId);

fn busy() -> Diagnostic {
    Diagnostic::new("this battle is in the middle of a turn")
}

impl HeldBattle {
    pub(super) fn new(api: &Api, battle: Battle, has_drawn_seed: bool) -> Rc<Self> {
        Rc::new(Self {
            battle: RefCell::new(battle),
            serial: api.bridge.handles.next_serial(),
            origins: RefCell::default(),
            handles: RefCell::default(),
            has_drawn_seed,
            memory: api.sandbox.account(),
        })
    }

    pub(super) fn copy(&self, api: &Api) -> Result<Rc<Self>> {
        let battle = self.read()?.clone();
        let origins =
            battle.position().monsters_and_skills().map(|entity| (entity, self.identity(entity))).collect();
        let copy = Self::new(api, battle, self.has_drawn_seed);
        copy.origins.replace(origins);
        copy.change(api, |_| Ok(()))?;
        Ok(copy)
    }

    pub(super) fn read(&self) -> Result<Ref<'_, Battle>> {
        self.battle.try_borrow().map_err(|_| busy())
    }

    /// Whether it is the battle whose hooks are running.
    pub(super) fn is_lent(self: &Rc<Self>, api: &Api) -> bool {
        api.bridge.held.borrow().as_ref().is_some_and(|lent| Rc::ptr_eq(lent, self))
    }

    /// Lets `work` at the battle, whose hooks may run meanwhile.
    pub(super) fn enter<T>(
        self: &Rc<Self>,
        api: &Api,
        work: impl FnOnce(&mut Battle) -> Result<T>,
    ) -> Result<T> {
        let mut battle = self.battle.try_borrow_mut().map_err(|_| busy())?;
        let outer = api.bridge.held.replace(Some(self.clone()));
        let result = work(&mut battle);
        api.bridge.held.replace(outer);
        if self.has_drawn_seed && battle.rolled_dice() {
            let _ = api.dice.borrow(|dice| dice.was_rolled = true);
        }
        result
    }

    /// Like `enter`, for work that can make the battle larger.
    pub(super) fn change<T>(
        self: &Rc<Self>,
        api: &Api,
        work: impl FnOnce(&mut Battle) -> Result<T>,
    ) -> Result<T> {
        let result = self.enter(api, work)?;
        let size =
            self.read()?.size() + 128 * (4 + self.handles.borrow().len()) + 32 * self.origins.borrow().len();
        api.sandbox.hold(&self.memory, size).map(|()| result)
    }

    /// Two numbers that are the same for a monster or a skill in every battle and copy, and for nothing else.
    pub(super) fn identity(&self, entity: Entity) -> (u64, u64) {
        let own = (self.serial, (Kind::from(entity) as u64) << 32 | u64::from(entity.number()));
        self.origins.borrow().get(&entity).copied().unwrap_or(own)
    }

    /// What the one handle to `entity` holds.
    pub(super) fn held(self: &Rc<Self>, entity: Entity, serial: impl FnOnce() -> u64) -> Rc<Held> {
        let mut handles = self.handles.borrow_mut();
        handles.get(&entity).and_then(Weak::upgrade).unwrap_or_else(|| {
            if handles.len() == handles.capacity() {
                handles.retain(|_, handle| handle.strong_count() > 0);
            }
            let spot = RefCell::new((self.clone(), entity));
            let handle = Rc::new(Held { serial: serial(), spot, is_unowned: Cell::new(false) });
            handles.insert(entity, Rc::downgrade(&handle));
            handle
        })
    }

    /// The Lua value that stands for one of its entities.
    pub(super) fn value(self: &Rc<Self>, api: &Api, entity: Entity) -> Result<Value> {
        api.sandbox.with_stack((), |stack| {
            api.bridge.handles.push_held(stack, self, entity);
            Ok(())
        })
    }

    /// Takes over the handles to the first of each pair from `source`, which keeps a copy that none of them reach.
    pub(super) fn take_handles(self: &Rc<Self>, source: &HeldBattle, pairs: &[(Entity, Entity)]) {
        for &(old, new) in pairs {
            self.origins.borrow_mut().insert(new, source.identity(old));
            let Some(handle) = source.handles.borrow_mut().remove(&old).and_then(|weak| weak.upgrade())
            else {
                continue;
            };
            handle.spot.replace((self.clone(), new));
            self.handles.borrow_mut().insert(new, Rc::downgrade(&handle));
        }
    }
}
