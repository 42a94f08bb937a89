//! A battle or a bench that scripts hold handles into, and moving monsters between them.

use std::cell::{Ref, RefCell};
use std::rc::{Rc, Weak};

use mlua::Value;
use rustc_hash::FxHashMap;

use super::handle::Handle;
use crate::api::Api;
use crate::battle::{Battle, Entity, MonsterId, MonsterSpec, Relocation, Side};
use crate::diagnostic::{Diagnostic, Result};
use crate::sandbox::Account;

pub(crate) struct Stage {
    battle: RefCell<Battle>,
    pub(super) serial: u64,
    /// For each monster, a number that it keeps in every battle and copy, and that `==` compares.
    origins: RefCell<FxHashMap<MonsterId, u64>>,
    handles: RefCell<FxHashMap<Entity, Weak<Handle>>>,
    /// Whether its seed came from the script's own dice.
    has_drawn_seed: bool,
    memory: Account,
}

fn busy() -> Diagnostic {
    Diagnostic::new("this battle is in the middle of a turn")
}

impl Stage {
    pub(super) fn new(api: &Api, battle: Battle, has_drawn_seed: bool) -> Rc<Self> {
        Rc::new(Self {
            battle: RefCell::new(battle),
            serial: api.door.handles.next_serial(),
            origins: RefCell::default(),
            handles: RefCell::default(),
            has_drawn_seed,
            memory: api.sandbox.account(),
        })
    }

    pub(super) fn bench(api: &Api, pair: [Rc<MonsterSpec>; 2]) -> Rc<Self> {
        let seed = api.dice.borrow(|dice| dice.next_seed()).unwrap_or(0);
        Self::new(api, Battle::bench(api.door.host.clone(), pair, seed), true)
    }

    pub(super) fn copy(self: &Rc<Self>, api: &Api) -> Result<Rc<Self>> {
        let battle = self.read()?.clone();
        let members = Side::BOTH.into_iter().flat_map(|side| battle.members(side));
        let origins = members.map(|member| (member, self.origin(member))).collect();
        let copy = Self::new(api, battle, self.has_drawn_seed);
        copy.origins.replace(origins);
        copy.change(api, |_| Ok(()))?;
        Ok(copy)
    }

    pub(super) fn read(&self) -> Result<Ref<'_, Battle>> {
        self.battle.try_borrow().map_err(|_| busy())
    }

    /// Lets `work` at the battle, whose hooks may run meanwhile.
    pub(super) fn enter<T>(
        self: &Rc<Self>,
        api: &Api,
        work: impl FnOnce(&mut Battle) -> Result<T>,
    ) -> Result<T> {
        let mut battle = self.battle.try_borrow_mut().map_err(|_| busy())?;
        let outer = api.door.stage.replace(Some(self.clone()));
        let result = work(&mut battle);
        api.door.stage.replace(outer);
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
        let size = self.read()?.size() + 128 * (4 + self.handles.borrow().len());
        api.sandbox.hold(&self.memory, size).map(|()| result)
    }

    pub(super) fn origin(&self, monster: MonsterId) -> u64 {
        self.origins.borrow().get(&monster).copied().unwrap_or(self.serial << 16 | u64::from(monster.0))
    }

    /// The one handle to `entity`.
    pub(super) fn handle(&self, entity: Entity, make: impl FnOnce() -> Handle) -> Rc<Handle> {
        let mut handles = self.handles.borrow_mut();
        handles.get(&entity).and_then(Weak::upgrade).unwrap_or_else(|| {
            if handles.len() == handles.capacity() {
                handles.retain(|_, handle| handle.strong_count() > 0);
            }
            let handle = Rc::new(make());
            handles.insert(entity, Rc::downgrade(&handle));
            handle
        })
    }

    /// Takes over the handles to a monster of `source`, which keeps a copy that none of them reach.
    pub(super) fn take_handles(self: &Rc<Self>, source: &Stage, relocation: &Relocation) {
        self.origins.borrow_mut().insert(relocation.to, source.origin(relocation.from));
        source.handles.borrow_mut().retain(|&entity, weak| {
            let Some((entity, handle)) = relocation.apply(entity).zip(weak.upgrade()) else { return true };
            if let Handle::Held { spot, .. } = &*handle {
                spot.replace((self.clone(), entity));
            }
            self.handles.borrow_mut().insert(entity, weak.clone());
            false
        });
    }

    /// Makes `to`, or a new guest, stand as the monster `from` of another stage does, and takes its handles.
    fn adopt(self: &Rc<Self>, api: &Api, (source, from): &Seat, to: Option<MonsterId>) -> Result<()> {
        let relocation = self.change(api, |battle| {
            let old = source.read()?;
            let to = to.map_or_else(|| battle.add_guest(old[*from].spec.clone()), Ok)?;
            battle.adopt(&old, *from, to)
        })?;
        self.take_handles(source, &relocation);
        Ok(())
    }
}

impl Api {
    /// The handle that a Lua value is, if it is one.
    pub(super) fn handle_of(&self, value: &Value) -> Result<Option<Rc<Handle>>> {
        let mut handle = None;
        if value.is_userdata() {
            self.sandbox.with_stack::<()>(value, |stack| {
                handle = stack.object(1);
                Ok(())
            })?;
        }
        Ok(handle)
    }

    /// The Lua value that stands for an entity of `stage`.
    pub(super) fn held(&self, stage: &Rc<Stage>, entity: Entity) -> Result<Value> {
        self.sandbox.with_stack((), |stack| {
            self.door.handles.push_held(stack, stage, entity);
            Ok(())
        })
    }
}

/// A monster of a stage.
pub(super) type Seat = (Rc<Stage>, MonsterId);

/// The monster that a handle stands for, or whose skill it does.
pub(super) fn seat(handle: &Handle) -> Option<Seat> {
    match handle.spot()? {
        (stage, Entity::Monster(monster)) => Some((stage, monster)),
        (stage, Entity::Skill(skill)) => Some((stage, skill.monster())),
        _ => None,
    }
}

pub(super) fn spec_at((stage, monster): &Seat) -> Result<Rc<MonsterSpec>> {
    Ok(stage.read()?[*monster].spec.clone())
}

/// Sets two monsters on a new bench, as they stand.
pub(super) fn face_off(api: &Api, pair: [&Seat; 2]) -> Result<Rc<Stage>> {
    let stage = Stage::bench(api, [spec_at(pair[0])?, spec_at(pair[1])?]);
    (0..).zip(pair).try_for_each(|(index, seat)| stage.adopt(api, seat, Some(MonsterId(index))))?;
    Ok(stage)
}

/// Brings a skill and the two monsters that it is to be used between onto one stage.
pub(super) fn gather(api: &Api, skill: Option<&Handle>, me: &Handle, foe: &Handle) -> Result<()> {
    let (Some(first), Some(second)) = (seat(me), seat(foe)) else { return Ok(()) };
    let stranger = |stage: &Rc<Stage>| skill.and_then(seat).filter(|owner| !Rc::ptr_eq(&owner.0, stage));
    // A bench is cheap, and a new one keeps guests from piling up.
    let is_crowded = |stage: &Rc<Stage>| {
        stranger(stage).is_some() && stage.read().is_ok_and(|battle| battle.is_bench() && battle.has_guests())
    };
    let is_apart = !Rc::ptr_eq(&first.0, &second.0) || (first.1 != second.1 && is_crowded(&first.0));
    let stage = if is_apart { face_off(api, [&first, &second])? } else { first.0 };
    stranger(&stage).map_or(Ok(()), |owner| stage.adopt(api, &owner, None))
}
