//! What a battle is given, and never changes.

mod caps;
mod hook;
mod spec;
mod terms;

pub(crate) use caps::{Caps, Gain, Gained, PerGain};
pub(super) use hook::Mode;
pub(crate) use hook::{Hook, Hooks, Owner};
pub(crate) use spec::{EffectSpec, MonsterSpec, Script, ScriptId, Sheet, SkillSpec, StrategySpec};
pub(super) use terms::Setup;
pub use terms::{Team, Terms};
