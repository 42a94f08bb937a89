//! Many battles and their statistics. Every result is a sum of whole numbers over battles whose
//! seeds are fixed beforehand, so it is the same on any number of threads.

mod bout;
mod crew;
mod estimate;
mod lab;
pub(crate) mod odds;
mod score;
pub(crate) mod tournament;

pub(crate) use bout::Edition;
pub use estimate::Estimate;
pub(crate) use lab::Setting;
pub use lab::{Lab, Plan};
pub use odds::{Example, MoveUse, Odds};
pub use score::Score;
pub use tournament::{MatchUp, Standing, Tournament, Verdict};
