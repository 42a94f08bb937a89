//! Many battles and their statistics. Every result is a sum of whole numbers over battles whose
//! seeds are fixed beforehand, so it is the same on any number of threads.

mod bout;
mod comparison;
mod crew;
mod estimate;
mod evening;
mod knob;
mod lab;
mod odds;
mod score;
mod shift;
mod tournament;
mod tuning;
mod worth;

pub(crate) use bout::Edition;
pub(crate) use comparison::{Comparison, Difference};
pub use estimate::Estimate;
pub(crate) use evening::Evening;
pub(crate) use knob::{Knob, changes_for};
pub(crate) use lab::Setting;
pub use lab::{Lab, Plan};
pub use odds::{Example, MoveUse, Odds};
pub use score::Score;
pub use tournament::{MatchUp, Standing, Tournament, Verdict};
pub(crate) use tuning::{Finding, Goal, Point, Tuning};
pub(crate) use worth::Worth;
