//! Monsters outside a battle. Each stands in a battle of its own that never starts, which goes when Lua has
//! no handle into it, and two are brought together when one acts on the other.

use std::rc::Rc;

use super::handle::Handle;
use super::held::{HeldBattle, Seat};
use crate::api::Api;
use crate::battle::{Battle, Entity, MonsterId, MonsterSpec};
use crate::diagnostic::Result;

/// The monster that a handle stands for, or whose skill it does.
pub(super) fn seat(handle: &Handle) -> Option<Seat> {
    match handle.spot()? {
        (battle, Entity::Monster(monster)) => Some((battle, monster)),
        (battle, Entity::Skill(skill)) => {
            let owner = battle.read().ok()?[skill].owner;
            Some((battle, owner))
        }
        _ => None,
    }
}

pub(super) fn spec_at((battle, monster): &Seat) -> Result<Rc<MonsterSpec>> {
    Ok(battle.read()?.position().monster_spec(*monster).clone())
}

impl Api {
    pub(super) fn loose_battle(&self, pair: [Rc<MonsterSpec>; 2]) -> Rc<HeldBattle> {
        let seed = self.dice.borrow(|dice| dice.next_seed()).unwrap_or(0);
        HeldBattle::new(self, Battle::loose(self.bridge.host.clone(), pair, seed), true)
    }

    /// Lets two monsters face each other, as they stand.
    pub(super) fn face_off(&self, pair: [&Seat; 2]) -> Result<Rc<HeldBattle>> {
        let battle = self.loose_battle([spec_at(pair[0])?, spec_at(pair[1])?]);
        (0..).zip(pair).try_for_each(|(index, seat)| self.move_in(seat, &battle, |_| MonsterId(index)))?;
        Ok(battle)
    }

    /// Brings together a skill and the two monsters that it is to be used between.
    pub(super) fn gather(&self, skill: Option<&Handle>, me: &Handle, foe: &Handle) -> Result<()> {
        let (Some(first), Some(second)) = (seat(me), seat(foe)) else { return Ok(()) };
        let stranger =
            |battle: &Rc<HeldBattle>| skill.and_then(seat).filter(|owner| !Rc::ptr_eq(&owner.0, battle));
        // A fresh start is cheap, and keeps the owners of skills from piling up.
        let is_crowded = |held: &Rc<HeldBattle>| {
            stranger(held).is_some()
                && held.read().is_ok_and(|battle| battle.is_loose() && battle.has_outsiders())
        };
        let is_apart = !Rc::ptr_eq(&first.0, &second.0) || (first.1 != second.1 && is_crowded(&first.0));
        let battle = if is_apart { self.face_off([&first, &second])? } else { first.0 };
        let Some(owner) = stranger(&battle) else { return Ok(()) };
        let spec = spec_at(&owner)?;
        self.move_in(&owner, &battle, |battle| battle.add_outsider(&spec))
    }

    /// Makes the monster that `place` gives in `target` stand as that of another battle does, and take its handles.
    fn move_in(
        &self,
        (source, from): &Seat,
        target: &Rc<HeldBattle>,
        place: impl FnOnce(&mut Battle) -> MonsterId,
    ) -> Result<()> {
        let pairs = target.change(self, |battle| {
            let to = place(battle);
            battle.copy_monster(&*source.read()?, *from, to)
        })?;
        target.take_handles(source, &pairs);
        Ok(())
    }
}
