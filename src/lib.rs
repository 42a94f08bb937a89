//! A scripting sandbox for monster battles, small games and lending libraries: rules in Lua,
//! numbers in TOML.
//!
//! [`Packs`] are the files, read and layered. An [`Engine`] loads their scripts into a sandbox, and
//! makes a [`Battle`] or a [`Game`] from them. A [`Lab`] plays many battles on all cores. Every
//! fault is a [`Diagnostic`] that points into a file.
//!
//! ```
//! use codemon::{Engine, Limits, Options, Outcome, Packs, Side, Source};
//!
//! let skill = r#"
//!     local Crush = Skill:extend("crush")
//!     function Crush:apply_changes(me, foe)
//!       foe:adjust_health(-math.ceil(foe.hp / 2) - self.strength)
//!     end
//!     return Crush"#;
//! let roster = r#"
//!     [monsters.Forth]
//!     max_hp = 30
//!     speed_score = 3
//!     moves = [{ type = "crush", strength = 1, usage_limit = 9 }]"#;
//!
//! // The base pack, any folders given here, and two files that need not be on disk.
//! let packs = Packs::load(&[""; 0], Limits::default())?
//!     .with(Source::new("crush.lua", skill))?
//!     .with(Source::new("roster.toml", roster))?;
//! let engine = Engine::new(packs, Options::default())?;
//!
//! let terms = engine.terms(&["classic"], &["cycle"])?;
//! let mut battle = engine.battle(&engine.team("Forth")?, &engine.team("C")?, &terms, 7)?;
//! assert_eq!(battle.finish()?, Outcome::Win(Side::One));
//! let transcript: Vec<String> = battle.events().iter().filter_map(|moment| moment.line()).collect();
//! assert_eq!(transcript[0], "Forth 30/30 vs. C 40/40");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! To make a side's choices yourself, ask which [`Decision`] is pending and `step` with one of its
//! [`Choice`]s. It is the same for one monster or a party, on the clock or in rounds.
//!
//! ```
//! use codemon::{Engine, Limits, Options, Packs, Side};
//!
//! let engine = Engine::new(Packs::load(&[""; 0], Limits::default())?, Options::default())?;
//! let terms = engine.terms(&["rounds"], &["greedy"])?;
//! let mut battle = engine.battle(&engine.team("Toolchain")?, &engine.team("Codebase")?, &terms, 7)?;
//! while let Some(decision) = battle.decision()? {
//!     // With `None`, the monster's own strategy chooses.
//!     let choice = (decision.side == Side::One).then(|| battle.choices()[0]);
//!     battle.step(choice)?;
//! }
//! assert!(battle.outcome().is_some());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![warn(missing_docs)]

mod api;
mod balance;
mod battle;
mod classroom;
#[doc(hidden)]
pub mod cli;
mod diagnostic;
mod engine;
mod library;
mod limits;
mod map;
mod matrix_game;
mod pack;
mod random;
mod render;
mod report;
mod roster;
mod rounding;
mod sandbox;
mod server;
mod shell;
mod sound;
#[cfg(feature = "window")]
mod window;
mod world;

pub use api::testing::TestResult;
pub use api::{Printer, Stream};
pub use balance::{
    Estimate, Example, Lab, MatchUp, MoveUse, Odds, Plan, Score, Solution, Standing, Tournament, Verdict,
};
pub use battle::{
    Battle, Choice, Decision, DrawReason, Event, Fighter, HookCost, Moment, Outcome, Pace, Position, Side,
    SkillStatus, Status, Tally, Team, Terms,
};
pub use diagnostic::{Diagnostic, Diagnostics, Place, Source};
pub use engine::games::Game;
pub use engine::{Engine, Options};
pub use limits::Limits;
pub use pack::Packs;
pub use render::Picture;
pub use world::{Input, Key};
