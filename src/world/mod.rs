//! What games are made of, apart from their scripts and pictures: boxes, input, replays and saves.

mod bounds;
mod grid;
mod input;
mod replay;
mod save;

pub(crate) use bounds::Bounds;
pub(crate) use grid::Grid;
pub(crate) use input::Controls;
pub use input::{Input, Key};
pub(crate) use replay::Replay;
pub(crate) use save::Save;
