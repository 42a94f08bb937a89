//! Many battles and their statistics. Every result is a sum of whole numbers over battles whose
//! seeds are fixed beforehand, so it is the same on any number of threads.

mod bout;
mod comparison;
mod crew;
mod edition;
mod estimate;
mod evening;
mod knob;
mod lab;
mod odds;
mod plan;
mod round;
mod score;
mod shift;
mod tournament;
mod tuning;
mod worth;

pub(crate) use comparison::{Comparison, Difference};
pub(crate) use edition::Edition;
pub use estimate::Estimate;
pub(crate) use evening::Evening;
pub(crate) use knob::Knob;
pub use lab::Lab;
pub(crate) use lab::Setting;
pub use odds::{Example, MoveUse, Odds};
pub use plan::Plan;
pub use score::Score;
pub use tournament::{MatchUp, Standing, Tournament, Verdict};
pub(crate) use tuning::{Finding, Goal, Point, Tuning};
pub(crate) use worth::Worth;
