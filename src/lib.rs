//! A scripting sandbox for monster battles, small games and lending libraries.

#![warn(missing_docs)]

mod api;
mod balance;
mod battle;
#[doc(hidden)]
pub mod cli;
mod diagnostic;
mod engine;
mod library;
mod limits;
mod pack;
mod random;
mod render;
mod report;
mod sandbox;
#[cfg(feature = "window")]
mod window;
mod world;

pub use api::testing::TestResult;
pub use api::{Printer, Stream};
pub use balance::{
    Estimate, Example, Lab, MatchUp, MoveUse, Odds, Plan, Score, Standing, Tournament, Verdict,
};
pub use battle::{
    Battle, Choice, DrawReason, Event, Fighter, Moment, Outcome, Pace, Side, SkillStatus, Status, Tally,
    Team, Terms,
};
pub use diagnostic::{Diagnostic, Diagnostics, Place, Source};
pub use engine::games::Game;
pub use engine::{Engine, Options};
pub use limits::Limits;
pub use pack::Packs;
pub use render::Picture;
pub use world::{Input, Key};
