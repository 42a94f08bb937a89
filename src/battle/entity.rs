//! The names by which a battle knows its parts.

use std::ops::{Index, IndexMut};

use serde::Serialize;

/// A seat in a battle. A tie goes to the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u32)]
pub enum Side {
    /// The side that is named first.
    One,
    /// The side that is named second.
    Two,
}

impl Side {
    /// Both, in order.
    pub const BOTH: [Side; 2] = [Side::One, Side::Two];

    /// The side across from this one.
    pub fn other(self) -> Side {
        if self == Side::One { Side::Two } else { Side::One }
    }
}

/// As 1 or 2, the way Lua counts.
impl Serialize for Side {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u8(*self as u8 + 1)
    }
}

impl<T> Index<Side> for [T; 2] {
    type Output = T;

    fn index(&self, side: Side) -> &T {
        &self[side as usize]
    }
}

impl<T> IndexMut<Side> for [T; 2] {
    fn index_mut(&mut self, side: Side) -> &mut T {
        &mut self[side as usize]
    }
}

// Each id is one word: a processor stalls on reading whole what was just written in parts.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct MonsterId(pub u32);

/// A move: whose it is, and its index among all the battle's moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SkillId(u32);

impl SkillId {
    pub const MOST_MONSTERS: usize = 1 << 11;
    pub const MOST_MOVES: usize = 1 << 21;

    #[inline]
    pub fn new(monster: MonsterId, index: u32) -> Self {
        Self(index << 11 | monster.0)
    }

    #[inline]
    pub fn monster(self) -> MonsterId {
        MonsterId(self.0 % Self::MOST_MONSTERS as u32)
    }

    #[inline]
    pub fn index(self) -> u32 {
        self.0 >> 11
    }
}

/// A slot is used again once its effect has ended; the generation tells the two apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct EffectId(pub u32);

impl EffectId {
    pub fn new(slot: u16, generation: u16) -> Self {
        Self(u32::from(generation) << 16 | u32::from(slot))
    }

    #[inline]
    pub fn slot(self) -> u16 {
        self.0 as u16
    }

    pub fn generation(self) -> u16 {
        (self.0 >> 16) as u16
    }
}

/// What an effect is attached to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Holder {
    Field,
    Side(Side),
    Monster(MonsterId),
}

/// Anything that a script can have a handle to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::EnumDiscriminants)]
#[strum_discriminants(name(Kind), vis(pub(crate)), derive(strum::VariantArray, strum::EnumCount))]
pub(crate) enum Entity {
    Monster(MonsterId),
    Skill(SkillId),
    Effect(EffectId),
    /// A monster's own copy of its strategy.
    Strategy(MonsterId),
    Side(Side),
    Field,
    /// The `event` of the hook that is running.
    Event,
}

impl Entity {
    pub fn holder(self) -> Option<Holder> {
        match self {
            Entity::Monster(monster) => Some(Holder::Monster(monster)),
            Entity::Side(side) => Some(Holder::Side(side)),
            Entity::Field => Some(Holder::Field),
            _ => None,
        }
    }
}

impl From<Holder> for Entity {
    fn from(holder: Holder) -> Self {
        match holder {
            Holder::Monster(monster) => Entity::Monster(monster),
            Holder::Side(side) => Entity::Side(side),
            Holder::Field => Entity::Field,
        }
    }
}

/// An entity as one call of a hook knows it: by its part in that call, the same in every battle.
/// After the four that a hook is given come those that it learns of, in that order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Role {
    pub slot: u16,
    pub kind: Kind,
}

impl Role {
    pub const THIS: u16 = 0;
    pub const ME_SLOT: u16 = 1;
    pub const FOE_SLOT: u16 = 2;
    pub const EVENT_SLOT: u16 = 3;
    pub const GIVEN: u16 = 4;
    pub const ME: Role = Role { slot: Self::ME_SLOT, kind: Kind::Monster };
    pub const FOE: Role = Role { slot: Self::FOE_SLOT, kind: Kind::Monster };
    pub const EVENT: Role = Role { slot: Self::EVENT_SLOT, kind: Kind::Event };
}
