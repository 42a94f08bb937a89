//! Works a battle's odds out, by going through each roll and each choice, and merging equal positions.

mod bounds;
mod deadline;
mod distribution;
mod forward;
mod key;
mod line;
mod needs;
mod order;
mod round;
mod search;
mod situation;
mod span;
mod stage;
mod sweep;
mod table;

pub(crate) use bounds::Bounds;
pub(super) use key::Key;
pub(crate) use line::{Analysis, FirstChoice, LineStep, Players};
