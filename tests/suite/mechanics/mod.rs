//! Effects, rules, strategies and teams, through the command and the library.

mod command;
mod parties;
mod rosters;
mod strategies;

use codemon::{Engine, Limits, Options, Pace, Packs};

use crate::support::Scratch;

/// An engine with the base pack and these entries.
fn engine(content: &str, pace: Pace) -> Engine {
    let scratch = Scratch::pack().with("content/entries.toml", content);
    let mut limits = Limits::default();
    // A debug build is many times slower than the one that the limit is set for.
    limits.milliseconds = 120_000;
    let packs = Packs::load(&[scratch.path("")], limits).unwrap();
    Engine::new(packs, Options { pace, ..Options::default() }).unwrap()
}
