//! The fields and methods that each kind of handle has.

use strum::{EnumString, IntoStaticStr, VariantArray};

use crate::battle::{Action, Form, Kind, Property, Script, Symbol, Value};
use crate::diagnostic::Result;

#[derive(Clone, Copy, PartialEq, Eq, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub(super) enum Method {
    AdjustHealth,
    Revive,
    SetHealth,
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
    Summon,
    UseSkill,
    ApplyChanges,
    Refresh,
    IsUsable,
    Cancel,
    Tostring,
}

impl Method {
    /// The request that it makes, and how many arguments it passes on as they are. The other
    /// methods name content, or take more than words can hold.
    pub fn plain_request(self, form: Form) -> Option<(Action, usize)> {
        Some(match self {
            Method::AdjustHealth => (Action::AdjustHealth, 1),
            Method::Revive => (Action::Revive, 1),
            Method::SetHealth => (Action::SetHealth, 1),
            Method::Delay => (Action::Delay, 1),
            Method::IsAlive => (Action::IsAlive, 0),
            Method::TakeTurn => (Action::TakeTurn, 0),
            Method::PrepForBattle => (Action::PrepForBattle, 0),
            Method::HasTag => (Action::HasTag, 1),
            Method::Switch => (Action::Switch, 1),
            Method::UseSkill => (Action::UseSkill(form), 2),
            Method::ApplyChanges => (Action::ApplyChanges(form), 2),
            Method::Refresh => (Action::Refresh(form), 0),
            Method::IsUsable => (Action::IsUsable, 0),
            Method::Cancel => (Action::Cancel, 0),
            Method::Cast
            | Method::Try
            | Method::Attach
            | Method::Detach
            | Method::Effect
            | Method::Narrate
            | Method::Summon
            | Method::Tostring => return None,
        })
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
            IsSummoned,
            Side,
            Field,
        ],
        Kind::Skill => &[Strength, UsageLeft, UsageLimit, Name, Description, Type, Targets],
        Kind::Effect => &[Turns, Source, Holder, IsAttached, Name, Description, Type, Field],
        Kind::Strategy => &[Name, Type],
        Kind::Side => &[Hp, MaxHp, Active, Actives, Members, Effects, Name, Field],
        Kind::Field => &[Turn, Round, Outcome, Winner, Effects, Rules],
        Kind::Event => {
            &[Amount, Source, Target, Skill, Effect, IsReaction, Stat, Value, Priority, SpeedScore]
        }
    }
}

pub(super) fn methods(kind: Kind) -> &'static [Method] {
    use Method::*;
    match kind {
        Kind::Monster => &[
            AdjustHealth,
            Revive,
            SetHealth,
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
        Kind::Side => &[IsAlive, Attach, Detach, Effect, Narrate, Switch, Summon, Tostring],
        Kind::Field => &[Attach, Detach, Effect, Narrate],
        Kind::Event => &[Cancel],
    }
}

/// What a name means on a handle.
#[derive(Clone, Copy)]
pub(super) enum Member {
    /// Of the running hook's own script: a param, a param that `attach` gave it, and a state.
    Param(Value),
    Given(usize),
    State(u16),
    Property(Property),
    Method(Method),
}

impl Member {
    /// One of the running hook's own script.
    pub fn own(script: &Script, name: &[u8]) -> Option<Self> {
        let state = script.state.iter().position(|(known, _)| known.text.as_bytes() == name);
        let param = || script.params.iter().find(|(known, _)| known.text.as_bytes() == name);
        let given = || script.given.iter().position(|known| known.text.as_bytes() == name);
        (state.map(|index| Member::State(index as u16)))
            .or_else(|| param().map(|&(_, value)| Member::Param(value)))
            .or_else(|| given().map(Member::Given))
    }

    /// One that the host gives this kind of handle, by the number that `atom_of` gives its name.
    #[inline]
    pub fn of_host(kind: Kind, atom: u16) -> Option<Self> {
        let property = properties(kind).iter().find(|&&property| property as u16 + 1 == atom >> 8);
        let method = || methods(kind).iter().find(|&&method| method as u16 + 1 == atom & 0xff);
        property.copied().map(Member::Property).or_else(|| method().copied().map(Member::Method))
    }

    /// The request that assigning to it makes. With no member, that goes by the `name`.
    pub fn assignment(member: Option<Self>, name: impl FnOnce() -> Result<Symbol>) -> Result<Action> {
        Ok(match member.filter(|member| !member.yields()) {
            Some(Member::State(index)) => Action::SetState(index),
            Some(Member::Property(property)) => Action::Write(property),
            _ => Action::SetNamed(name()?),
        })
    }

    /// Whether a pack's own stat, param, state or method of this name takes its place. Every name
    /// that a monster, a skill or an effect gains after a release must, since a pack may be using it.
    pub fn yields(self) -> bool {
        matches!(
            self,
            Member::Property(Property::Targets | Property::IsSummoned)
                | Member::Method(Method::Revive | Method::SetHealth)
        )
    }
}

/// One number for the method and the property that have this name, each from 1; 0 for neither.
pub(crate) fn atom_of(name: &str) -> u16 {
    name.parse().map_or(0, |method: Method| method as u16 + 1)
        | name.parse().map_or(0, |property: Property| property as u16 + 1) << 8
}

pub(crate) fn member_names(kind: Kind) -> impl Iterator<Item = &'static str> {
    properties(kind).iter().map(Into::into).chain(methods(kind).iter().map(Into::into))
}

/// Whether a pack must not give this name to a param, a state, a stat or a method.
pub(super) fn is_reserved(kind: Kind, name: &str) -> bool {
    ["description", "extend", "extends", "new", "section", "tags"].contains(&name)
        || Member::of_host(kind, atom_of(name)).is_some_and(|member| !member.yields())
}
