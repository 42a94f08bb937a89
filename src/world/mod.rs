//! What games are made of, apart from their scripts and pictures: boxes, input and replays.

mod bounds;
mod grid;
mod input;
mod replay;

pub(crate) use bounds::Bounds;
pub(crate) use grid::Grid;
pub(crate) use input::Controls;
pub use input::{Input, Key};
pub(crate) use replay::Replay;
