//! The names by which a battle knows its parts.

use std::ops::{Index, IndexMut};

use serde::Serialize;

/// A seat in a battle. A tie goes to the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct MonsterId(pub u32);

/// A monster's id as a type. Instructions are compiled once for each of the first two monsters, so
/// that the processor knows early where they will write, and need not hold back what it reads.
#[derive(Clone, Copy)]
pub(super) struct Numbered<const ID: u32>;

impl<const ID: u32> From<Numbered<ID>> for MonsterId {
    #[inline(always)]
    fn from(_: Numbered<ID>) -> Self {
        Self(ID)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SkillId(pub u32);

/// A slot is used again once its effect has ended; the generation tells the two apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct EffectId(pub u32);

impl EffectId {
    pub fn new(slot: u16, generation: u16) -> Self {
        Self(u32::from(generation) << 16 | u32::from(slot))
    }

    #[inline(always)]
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

impl Holder {
    #[inline(always)]
    pub fn of(monster: impl Into<MonsterId>) -> Self {
        Self::Monster(monster.into())
    }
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
    #[inline(always)]
    pub fn new(kind: Kind, number: u32) -> Self {
        match kind {
            Kind::Monster => Entity::Monster(MonsterId(number)),
            Kind::Skill => Entity::Skill(SkillId(number)),
            Kind::Effect => Entity::Effect(EffectId(number)),
            Kind::Strategy => Entity::Strategy(MonsterId(number)),
            Kind::Side => Entity::Side(if number == 0 { Side::One } else { Side::Two }),
            Kind::Field => Entity::Field,
            Kind::Event => Entity::Event,
        }
    }

    /// What tells it from the others of its kind.
    #[inline(always)]
    pub fn number(self) -> u32 {
        match self {
            Entity::Monster(MonsterId(number))
            | Entity::Skill(SkillId(number))
            | Entity::Effect(EffectId(number))
            | Entity::Strategy(MonsterId(number)) => number,
            Entity::Side(side) => side as u32,
            Entity::Field | Entity::Event => 0,
        }
    }

    #[inline(always)]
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

impl Kind {
    /// What a message calls a handle of this kind.
    pub fn noun(self) -> &'static str {
        match self {
            Kind::Monster => "a monster",
            Kind::Skill => "a skill",
            Kind::Effect => "an effect",
            Kind::Strategy => "a strategy",
            Kind::Side => "a side",
            Kind::Field => "the field",
            Kind::Event => "an event",
        }
    }
}
