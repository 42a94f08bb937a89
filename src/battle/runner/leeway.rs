//! How much the course of a turn has depended on health, so that the solver can play it once for many healths.

use std::cell::Cell;

use crate::battle::Side;
use crate::battle::position::Monster;

/// For each side, how much less and how much more health its lead could have had, with nothing else different.
///
/// Damage that fells nobody leaves no note, since it is so common. Health is at its lowest just before a
/// healing or at the end, and is noted then.
#[derive(Clone, Default)]
pub(in crate::battle) struct Leeway {
    /// Only the solver has it kept.
    pub is_kept: bool,
    sides: [Cell<[i32; 2]>; 2],
}

impl Leeway {
    /// Gives what has been noted, and starts afresh.
    pub fn take(&self) -> [[i32; 2]; 2] {
        self.sides.each_ref().map(|side| side.replace([i32::MAX; 2]))
    }

    /// The very health of a monster of this side has mattered.
    #[inline(always)]
    pub fn pin(&self, side: Side) {
        self.sides[side].set([0; 2]);
    }

    /// A monster's health, for a script or a rule that goes by it.
    #[inline(always)]
    pub fn tell(&self, monster: &Monster) -> i32 {
        self.pin(monster.side);
        monster.hp
    }

    /// It has mattered that a monster is alive, and has room to be healed by `amount`.
    #[inline(never)]
    pub fn note_room(&self, monster: &Monster, amount: i32) {
        let ([less, more], room) = (self.sides[monster.side].get(), monster.max_hp - monster.hp - amount);
        let fits = monster.is_alive() && room >= 0;
        self.sides[monster.side].set(if fits { [less.min(monster.hp - 1), more.min(room)] } else { [0; 2] });
    }
}
