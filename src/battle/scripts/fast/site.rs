//! What tells the calls that share their routine from all others.

use crate::battle::rules::HookEvent;
use crate::battle::scripts::Call;
use crate::battle::{Entity, Hook};

/// No two calls that are running have one site, since their depths differ. So each slot of a site's
/// routine belongs to one call at a time.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Site(u64, u64, Option<u64>);

fn pair(high: u32, low: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

impl Site {
    pub const AT_HAND: usize = 512;
    /// No call has it, since each counts itself in the depth.
    pub const NONE: Site = Site(0, 0, None);

    /// `depth` counts the call itself.
    #[inline(always)]
    pub fn new(call: &Call, event: &HookEvent, depth: u32) -> Self {
        let detail = match (call.this, call.hook) {
            (Entity::Skill(skill), _) => Some(pair(skill.0, call.strength as u32)),
            (_, Some(Hook::Stat)) => Some(event.stat.map_or(0, |stat| stat.0.into())),
            (_, Some(Hook::Judge)) => Some(event.reason.map_or(0, |reason| reason as u64 + 1)),
            _ => None,
        };
        let hook = call.hook.map_or(0, |hook| hook as u32);
        Self(pair(depth << 8 | hook, call.script.0), pair(call.me.0, call.foe.0), detail)
    }

    /// Like `==`. The hook tells whether there is a detail, so most calls need not look.
    #[inline(always)]
    pub fn is(self, other: &Site) -> bool {
        self.0 == other.0 && self.1 == other.1 && (self.2.is_none() || self.2 == other.2)
    }

    /// Its place among those that are kept at hand.
    #[inline(always)]
    pub fn index(self) -> usize {
        let mixed = self.0.wrapping_add(self.1.wrapping_mul(9)) ^ self.2.unwrap_or(0).rotate_left(21);
        (mixed.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - Self::AT_HAND.ilog2())) as usize
    }
}
