//! The desktop window, and its sound.

mod app;
mod display;
mod keyboard;
mod live;
mod screen;
mod speaker;

pub(crate) use app::show;
pub(crate) use live::{Launcher, LiveGame};
