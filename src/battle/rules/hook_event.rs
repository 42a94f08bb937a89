//! What an effect's hook is told of what set it off.

use crate::battle::{DrawReason, EffectId, MonsterId, SkillId, Symbol};

/// Who or what is behind an event.
#[derive(Clone, Copy, Default)]
pub(crate) struct Cause {
    pub source: Option<MonsterId>,
    pub skill: Option<SkillId>,
    pub effect: Option<EffectId>,
}

/// What set a hook off: the script's `event`.
#[derive(Clone, Copy, Default)]
pub(crate) struct HookEvent {
    /// The health at stake, the value of a stat, or the speed score that orders an action.
    pub amount: f64,
    pub priority: f64,
    pub cause: Cause,
    pub target: Option<MonsterId>,
    pub stat: Option<Symbol>,
    /// The draw that a judge can still avert.
    pub reason: Option<DrawReason>,
    /// The effect whose hook is running. The effects of one script share a routine, which looks here.
    pub hearer: EffectId,
    pub is_reaction: bool,
    /// No more hooks are to hear of it: one has cancelled it, or returned a value.
    pub is_cancelled: bool,
}

impl HookEvent {
    #[inline(always)]
    pub fn about(target: MonsterId, cause: Cause) -> Self {
        Self { cause, target: Some(target), ..Self::default() }
    }
}
