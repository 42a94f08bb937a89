//! How a position moves on: `docs/turn.md` as code.

mod caps;
mod clock;
mod decision;
mod effects;
mod fire;
mod health;
mod hook_event;
mod loose;
mod rounds;
mod skill;
mod stalemate;
mod start;
mod stats;
mod switching;
mod targets;
mod trial;
mod turn;
mod verdict;

pub use decision::{Choice, Decision};
pub(super) use effects::Attachment;
pub(super) use health::{Dealer, Telling};
pub(super) use hook_event::{Cause, HookEvent};
