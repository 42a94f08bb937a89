//! The one door between a script and a battle: all that a script can ask.

use strum::{Display, EnumString, IntoStaticStr};

use super::{Answer, Role, SpecId, Symbol};
use crate::random::Roll;

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(u8)]
pub(crate) enum Request {
    Read(Role, Property),
    Write(Role, Property, Answer),
    /// One of a list whose length `Read` gives, counted from 0.
    Item(Role, Property, u16),
    /// One of the script's own `state`, by position.
    State(u16),
    SetState(u16, Answer),
    /// A stat, param or state of anything, by name.
    Named(Role, Symbol),
    SetNamed(Role, Symbol, Answer),
    /// The number of its class.
    Class(Role),
    /// What its class's `tostring` gives, or with `true` the base class's.
    Describe(Role, bool),
    HasTag(Role, Symbol),
    IsAlive(Role),
    IsUsable(Role),
    /// The first of a holder's effects that has this name.
    Effect(Role, Symbol),
    Roll(Roll),
    AdjustHealth(Role, i32),
    Delay(Role, f64),
    Attach(Role, SpecId),
    Detach(Role),
    /// Detaches all of a holder's effects that have this name.
    DetachAll(Role, Symbol),
    Cancel,
    Use {
        skill: Role,
        me: Role,
        foe: Role,
        how: SkillMethod,
    },
    Cast {
        skill: Castable,
        me: Role,
        foe: Option<Role>,
    },
    /// The class's own `refresh`, or with `true` the base class's.
    Refresh(Role, bool),
    TakeTurn(Role),
    PrepForBattle(Role),
    /// A side brings in this member, or its next.
    Switch(Role, Option<Role>),
    Narrate(Role, Symbol),
    Print(Symbol),
    /// Plays a choice and more turns on a copy, which stands in for the battle until `EndTry`.
    Try {
        choice: Answer,
        turns: u32,
    },
    EndTry,
}

/// Which of a skill's methods to call: its class's own, or the base class's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum SkillMethod {
    UseSkill,
    BaseUseSkill,
    ApplyChanges,
    BaseApplyChanges,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Castable {
    Held(Role),
    Listed(SpecId),
}

/// A field of one of the host's objects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Property {
    Name,
    Description,
    Type,
    Hp,
    MaxHp,
    SpeedScore,
    NextTurnTime,
    Image,
    Moves,
    Effects,
    LastSkill,
    Side,
    Field,
    Strength,
    UsageLimit,
    UsageLeft,
    Turns,
    Holder,
    Source,
    IsAttached,
    Members,
    Active,
    Turn,
    Outcome,
    Winner,
    Amount,
    Target,
    Skill,
    Effect,
    IsReaction,
    Stat,
    Value,
}

impl Property {
    pub fn is_list(self) -> bool {
        matches!(self, Property::Moves | Property::Effects | Property::Members)
    }
}
