//! Plays the battles of many match-ups, on every core.

mod batch;
mod contender;
mod engines;
mod match_up_run;
mod plan;
mod record;
mod workers;

pub(super) use batch::Batch;
pub(super) use contender::{Contender, Lineup};
pub(super) use match_up_run::MatchUpRun;
pub(crate) use match_up_run::Rerun;
pub use plan::Plan;
pub(crate) use record::reseat;
pub(super) use record::{Merge, Played, Record};
pub(super) use workers::Workers;
