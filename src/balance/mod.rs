//! Many battles and their statistics. Every result is a sum of whole numbers over battles whose
//! seeds are fixed beforehand, so it is the same on any number of threads.
//!
//! `play/` runs battles, `statistics/` sums them up, and a [`Lab`] holds the two together. Each other
//! file adds one question to the lab.

mod best;
mod comparison;
mod content_path;
mod field;
mod lab;
mod new_value;
mod odds;
mod play;
mod single_battles;
mod solution;
mod statistics;
mod tournament;
mod tuning;
mod verdict;
mod version;
mod worth;

pub(crate) use best::{Best, Candidate, Selection};
pub(crate) use comparison::{Comparison, Difference};
pub use lab::Lab;
pub(crate) use lab::{Conditions, is_played_weakly};
pub(crate) use new_value::{NewValue, split_path};
pub use odds::{Example, MoveUse, Odds};
pub use play::Plan;
pub(crate) use play::{Rerun, reseat};
pub(crate) use single_battles::{BattleRow, Showing, ShownTurn};
pub use solution::Solution;
pub(crate) use statistics::Performance;
pub use statistics::{Estimate, Score};
pub use tournament::{MatchUp, Standing, Tournament};
pub(crate) use tuning::{Finding, Goal, Point, Rebalance, Sweep, Tunable, Tuning};
pub use verdict::Verdict;
pub(crate) use verdict::{Judgement, Prospect};
pub(crate) use version::{Origin, Version};
pub(crate) use worth::MoveWorth;
