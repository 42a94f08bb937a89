//! The keys whose value is one of a few words.

/// Whom a skill is used on.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantNames,
)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub(crate) enum Aim {
    #[default]
    Foe,
    Ally,
    FallenAlly,
    AllFoes,
    AllAllies,
    #[strum(serialize = "self")]
    User,
}

impl Aim {
    pub fn is_at_foes(self) -> bool {
        matches!(self, Aim::Foe | Aim::AllFoes)
    }

    #[inline(always)]
    pub fn is_at_all(self) -> bool {
        matches!(self, Aim::AllFoes | Aim::AllAllies)
    }
}

/// What attaching an effect does when its holder has one of that name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub(crate) enum Stacking {
    /// The one that is there takes the new duration and params, and keeps its state.
    #[default]
    Refresh,
    /// Both are held, each with its own duration and state.
    Stack,
    Ignore,
}
