//! Works a battle's odds out, by going through each roll and each choice, and merging equal positions.

mod bounds;
mod line;
mod needs;
mod round;
mod search;
mod table;

pub(crate) use bounds::Bounds;
pub(crate) use line::{Analysis, FirstChoice, LineStep};
pub(crate) use needs::Players;
pub(super) use table::Key;
