//! How results change with the content's numbers, and which numbers give the results that are wanted.

mod line;
mod rebalance;
mod search;
mod sweep;
mod tunable;

pub(crate) use rebalance::Rebalance;
pub(crate) use search::{Finding, Goal, Tuning};
pub(crate) use sweep::{Point, Sweep};
pub(crate) use tunable::Tunable;
