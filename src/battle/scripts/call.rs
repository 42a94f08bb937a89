//! One call of a hook.

use super::Property;
use crate::battle::setup::Mode;
use crate::battle::{Entity, Hook, MonsterId, ScriptId};
use crate::diagnostic::{Diagnostic, Result};

#[derive(Clone, Copy)]
pub(crate) struct Call {
    /// None, for a script that makes requests from outside any hook.
    pub hook: Option<Hook>,
    pub script: ScriptId,
    /// The script's `self`, and its `strength` if it is a skill.
    pub this: Entity,
    pub strength: i32,
    pub me: MonsterId,
    pub foe: MonsterId,
}

impl Call {
    #[inline(always)]
    pub fn new(hook: Hook, script: ScriptId, this: Entity, me: MonsterId, foe: MonsterId) -> Self {
        Self { hook: Some(hook), script, this, strength: 0, me, foe }
    }

    #[inline(always)]
    pub(in crate::battle) fn mode(&self) -> Mode {
        self.hook.map_or(Mode::Acting, Hook::mode)
    }

    pub(super) fn may_act(&self) -> Result<()> {
        match self.mode() {
            Mode::Acting => Ok(()),
            Mode::Choosing => Err(Diagnostic::new("a strategy cannot change the battle")
                .hint("use `me:try` to see what a move would do")),
            Mode::Asking => Err(Diagnostic::new(
                "this hook only answers a question: it cannot roll dice or change the battle",
            )),
        }
    }

    /// Whether this is the name under which its hook may set its event's amount.
    pub(super) fn can_write_amount(&self, property: Property) -> bool {
        use Hook::*;
        matches!(
            (property, self.hook),
            (Property::Amount, Some(BeforeDealing | BeforeTaking | BeforeHealing))
                | (Property::Value, Some(Stat))
                | (Property::SpeedScore, Some(OrderAction))
        )
    }
}
