//! The points at which a battle calls a script.

use std::ops::BitOr;

use strum::{Display, EnumCount, IntoStaticStr, VariantArray};

use super::{EffectId, Entity, MonsterId, ScriptId, SkillId, Symbol, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumCount, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case", const_into_str)]
pub(crate) enum Hook {
    ApplyChanges,
    UseSkill,
    Refresh,
    Tostring,
    Choose,
    OnAttach,
    OnDetach,
    BeforeTurn,
    AfterTurn,
    BeforeSkill,
    AfterSkill,
    BeforeDealing,
    AfterDealing,
    BeforeTaking,
    AfterTaking,
    BeforeHealing,
    AfterHealing,
    BeforeEffect,
    OnFaint,
    OnSwitchIn,
    OnSwitchOut,
    Stat,
    Judge,
    /// No script's: it marks the effects whose turns are counted down.
    Countdown,
}

impl Hook {
    pub fn answers_damage(self) -> bool {
        matches!(self, Hook::BeforeDealing | Hook::AfterDealing | Hook::BeforeTaking | Hook::AfterTaking)
    }

    pub fn can_cancel(self) -> bool {
        use Hook::*;
        matches!(self, BeforeTurn | BeforeSkill | BeforeDealing | BeforeTaking | BeforeHealing | BeforeEffect)
    }

    /// Whether it is given an `event` after `me` and `foe`.
    pub fn has_event(self) -> bool {
        !matches!(
            self,
            Hook::ApplyChanges | Hook::UseSkill | Hook::Refresh | Hook::Tostring | Hook::Choose | Hook::Judge
        )
    }

    /// Whether what it returns is used.
    pub fn has_result(self) -> bool {
        matches!(self, Hook::Tostring | Hook::Choose | Hook::Judge)
    }
}

/// A set of hooks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Hooks(pub u32);

impl Hooks {
    #[inline(always)]
    pub const fn of(mut hooks: &[Hook]) -> Hooks {
        let mut bits = 0;
        while let [first, rest @ ..] = hooks {
            bits |= 1 << *first as u32;
            hooks = rest;
        }
        Hooks(bits)
    }

    #[inline]
    pub fn has(self, hook: Hook) -> bool {
        self.0 & 1 << hook as u32 != 0
    }

    #[inline]
    pub fn overlaps(self, other: Hooks) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitOr for Hooks {
    type Output = Hooks;

    fn bitor(self, other: Hooks) -> Hooks {
        Hooks(self.0 | other.0)
    }
}

/// Who or what changed a monster's health.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cause {
    pub source: Option<MonsterId>,
    pub skill: Option<SkillId>,
    pub effect: Option<EffectId>,
}

/// What set a hook off: the script's `event`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Trigger {
    /// The health at stake, or the value of a stat.
    pub amount: f64,
    pub cause: Cause,
    pub target: Option<MonsterId>,
    /// The stat that is asked for, or the reason that a judge is given.
    pub word: Option<Symbol>,
    pub is_reaction: bool,
    /// No more hooks are to hear of it: one has cancelled it, or returned a value.
    pub is_cancelled: bool,
    pub returned: Value,
}

/// One call of a hook.
#[derive(Clone, Copy)]
pub(crate) struct Call {
    pub hook: Hook,
    pub script: ScriptId,
    /// The script's `self`.
    pub this: Entity,
    pub me: MonsterId,
    pub foe: MonsterId,
    /// Where the entities that it learns of start in the battle's list of them.
    pub(super) first_role: u32,
}
