//! All that a script can ask of a battle.

use std::ops::Deref;
use std::rc::Rc;

use strum::{Display, EnumString, IntoStaticStr};

use crate::battle::{EffectSpec, MonsterSpec, SkillSpec, StrategySpec, Symbol};

/// What a request asks. Its arguments are words: but for a roll, first the entity that it concerns,
/// and then those that are named here.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Action {
    Read(Property),
    /// The value.
    Write(Property),
    /// The index, from 0, in a list whose length `Read` gives.
    Item(Property),
    /// One of its `state`, or after those of the params that it was given, by position.
    State(u16),
    /// The value.
    SetState(u16),
    /// A stat, param or state, by name.
    Named(Symbol),
    /// The value.
    SetNamed(Symbol),
    /// The number of its class.
    Class,
    /// The tag.
    HasTag,
    IsAlive,
    IsUsable,
    /// The first of a holder's effects that has this name.
    Find(Symbol),

    Fraction,
    /// The lowest and the highest result.
    Between,
    /// The odds.
    Chance,

    /// The amount.
    AdjustHealth,
    /// The health.
    Revive,
    /// The health.
    SetHealth,
    /// The time.
    Delay,
    /// The turns or nil, and then each param that the effect's script is given.
    Attach(Shared<EffectSpec>),
    Detach,
    /// Detaches all of a holder's effects that have this name.
    DetachAll(Symbol),
    Cancel,
    /// The user and the target.
    UseSkill(Form),
    /// The user and the target.
    ApplyChanges(Form),
    Refresh(Form),
    /// The skill, which is nil if it is this one of the roster's; and the target or nil.
    Cast(Option<Shared<SkillSpec>>),
    TakeTurn,
    PrepForBattle,
    /// The member that comes in, or nil for the next.
    Switch,
    Summon(Shared<MonsterSpec>),
    /// The choice, the turns and the target. A copy stands in for the battle until `EndTry`.
    Try(Option<Shared<StrategySpec>>),
    EndTry,
}

impl Action {
    pub(super) fn only_looks(&self) -> bool {
        use Action::*;
        matches!(
            self,
            Read(_) | Item(_) | State(_) | Named(_) | Class | HasTag | IsAlive | IsUsable | Find(_)
        )
    }

    /// Whether only a hook that acts may ask it. Writes and rolls have rules of their own.
    pub(super) fn is_a_change(&self) -> bool {
        use Action::*;
        !self.only_looks()
            && !matches!(
                self,
                Write(_) | SetState(_) | SetNamed(_) | Fraction | Between | Chance | Try(_) | EndTry
            )
    }
}

/// Whose method to call: that of a skill's own class, or the base class's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Form {
    Own,
    Base,
}

/// A spec that is equal only to itself.
#[derive(Clone, Debug)]
pub(crate) struct Shared<T>(pub Rc<T>);

impl<T> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Deref for Shared<T> {
    type Target = Rc<T>;

    fn deref(&self) -> &Rc<T> {
        &self.0
    }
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
    IsSummoned,
    Side,
    Field,
    Strength,
    UsageLimit,
    UsageLeft,
    Aim,
    Priority,
    Targets,
    Turns,
    Holder,
    Source,
    IsAttached,
    Members,
    Active,
    Actives,
    Turn,
    Round,
    Rules,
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
        use Property::*;
        matches!(self, Moves | Effects | Members | Actives | Rules | Targets)
    }
}
