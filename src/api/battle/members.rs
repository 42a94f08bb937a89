//! The fields and methods that each kind of handle has.

use strum::{EnumString, IntoStaticStr, VariantArray};

use crate::battle::{Kind, Property};

#[derive(Clone, Copy, PartialEq, Eq, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub(super) enum Method {
    AdjustHealth,
    Delay,
    IsAlive,
    TakeTurn,
    PrepForBattle,
    Cast,
    Try,
    Attach,
    Detach,
    Effect,
    Narrate,
    HasTag,
    Switch,
    UseSkill,
    ApplyChanges,
    Refresh,
    IsUsable,
    Cancel,
    Tostring,
}

impl Method {
    pub fn atom(self) -> u16 {
        self as u16 + 1
    }
}

pub(super) fn properties(kind: Kind) -> &'static [Property] {
    use Property::*;
    match kind {
        Kind::Monster => &[
            Hp,
            MaxHp,
            SpeedScore,
            NextTurnTime,
            Name,
            Description,
            Image,
            Moves,
            Effects,
            LastSkill,
            Side,
            Field,
        ],
        Kind::Skill => &[Strength, UsageLeft, UsageLimit, Name, Description, Type],
        Kind::Effect => &[Turns, Source, Holder, IsAttached, Name, Description, Type, Field],
        Kind::Strategy => &[Name, Type],
        Kind::Side => &[Hp, MaxHp, Active, Members, Effects, Name, Field],
        Kind::Field => &[Turn, Outcome, Winner, Effects],
        Kind::Event => &[Amount, Source, Target, Skill, Effect, IsReaction, Stat, Value],
    }
}

pub(super) fn methods(kind: Kind) -> &'static [Method] {
    use Method::*;
    match kind {
        Kind::Monster => &[
            AdjustHealth,
            Delay,
            IsAlive,
            Attach,
            Detach,
            Effect,
            Narrate,
            HasTag,
            Cast,
            Try,
            TakeTurn,
            PrepForBattle,
            Tostring,
        ],
        Kind::Skill => &[UseSkill, ApplyChanges, Refresh, IsUsable, HasTag, Tostring],
        Kind::Effect => &[Detach, HasTag],
        Kind::Strategy => &[],
        Kind::Side => &[IsAlive, Attach, Detach, Effect, Narrate, Switch, Tostring],
        Kind::Field => &[Attach, Detach, Effect, Narrate],
        Kind::Event => &[Cancel],
    }
}

/// One number for the method and the property that have this name, each from 1; 0 for neither.
pub(crate) fn atom_of(name: &str) -> u16 {
    name.parse().map_or(0, Method::atom)
        | name.parse().map_or(0, |property: Property| property as u16 + 1) << 8
}

#[inline(always)]
pub(super) fn property(kind: Kind, atom: u16) -> Option<Property> {
    properties(kind).iter().copied().find(|&property| property as u16 + 1 == atom >> 8)
}

#[inline(always)]
pub(super) fn method(kind: Kind, atom: u16) -> Option<Method> {
    methods(kind).iter().copied().find(|method| method.atom() == atom & 0xff)
}

pub(crate) fn member_names(kind: Kind) -> impl Iterator<Item = &'static str> {
    properties(kind).iter().map(Into::into).chain(methods(kind).iter().map(Into::into))
}

/// Whether a pack must not give this name to a param, a state, a stat or a method.
pub(super) fn is_reserved(kind: Kind, name: &str) -> bool {
    ["description", "extend", "extends", "new", "section", "tags"].contains(&name)
        || member_names(kind).any(|member| member == name)
}

/// What a message calls a handle of this kind.
pub(super) fn noun(kind: Kind) -> &'static str {
    match kind {
        Kind::Monster => "a monster",
        Kind::Skill => "a skill",
        Kind::Effect => "an effect",
        Kind::Strategy => "a strategy",
        Kind::Side => "a side",
        Kind::Field => "the field",
        Kind::Event => "an event",
    }
}
