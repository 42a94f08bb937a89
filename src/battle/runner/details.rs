//! The parts of a position that seldom matter, and that the solver leaves out until a script looks at them.

use std::ops::{BitOr, BitOrAssign};

use crate::battle::{MonsterId, SkillId};

/// A set of details: the uses of each of the first skills, the time, and the last and next move of each of the
/// first monsters.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::battle) struct Details(pub u32);

impl Details {
    pub const SKILLS: usize = 11;
    /// The number of the turn and of the round, and the clocks.
    pub const TIME: Details = Details(1 << Self::SKILLS);
    pub const MONSTERS: usize = 8;
    pub const MOVES: Details = Details(((1 << Self::MONSTERS) - 1) << (Self::SKILLS + 1));
    pub const NONE: Details = Details(0);
    pub const ALL: Details = Details((1 << (Self::SKILLS + 1 + Self::MONSTERS)) - 1);

    #[inline(always)]
    pub fn uses(SkillId(id): SkillId) -> Self {
        Self(if id < Self::SKILLS as u32 { 1 << id } else { 0 })
    }

    #[inline(always)]
    pub fn moves(MonsterId(id): MonsterId) -> Self {
        Self(if id < Self::MONSTERS as u32 { 1 << (Self::SKILLS as u32 + 1 + id) } else { 0 })
    }

    #[inline(always)]
    pub fn has(self, others: Self) -> bool {
        self | others == self
    }
}

impl BitOr for Details {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Details {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}
