//! What users stored with an earlier release gives the same results.
//!
//! `0.1/` is a pack that began as 0.1.0's `new`, with a replay and a ledger that 0.1.0 wrote, and what
//! it printed for them. Never edit it. Its scripts end in `.luau`, or they would be this pack's tests.

use std::path::Path;

use serde_json::Value;
use walkdir::WalkDir;

use crate::support::{CHECKOUT, Scratch};

fn stored() -> Scratch {
    let (scratch, folder) = (Scratch::new(), Path::new(CHECKOUT).join("tests/suite/stored/0.1"));
    for file in WalkDir::new(&folder).into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
        let name = file.path().strip_prefix(&folder).unwrap().to_str().unwrap();
        scratch.write(&name.replace(".luau", ".lua"), std::fs::read(file.path()).unwrap());
    }
    scratch
}

/// Whether `now` has all that `then` had. A later release may add fields.
fn keeps(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => {
            then.iter().all(|(key, then)| now.get(key).is_some_and(|now| keeps(now, then)))
        }
        (Value::Array(now), Value::Array(then)) => {
            now.len() == then.len() && now.iter().zip(then).all(|(now, then)| keeps(now, then))
        }
        _ => now == then,
    }
}

#[track_caller]
fn gives(pack: &Scratch, command: &str, result: &str) {
    let now = pack.run(&format!("{command} --format json")).json();
    assert!(keeps(&now, &serde_json::from_str(&pack.read(result)).unwrap()), "{now:#}");
}

#[test]
fn a_pack_is_still_sound_and_plays_the_same_battles() {
    let pack = stored();
    pack.run("check --strict").ok();
    pack.run("test").ok();
    assert_eq!(pack.run("battle Firefly Beetle --seed 3").ok(), pack.read("results/battle.txt"));
    assert_eq!(pack.run("battle Mixed Moth --seed 8 --rules elemental").ok(), pack.read("results/team.txt"));
}

#[test]
fn a_replay_ends_the_same() {
    gives(&stored(), "play chase --headless --replay replay.toml", "results/replay.json");
}

#[test]
fn a_replay_says_that_the_base_has_changed_until_it_is_recorded_again() {
    let pack = stored();
    let play = |options: &str| pack.run(&format!("play chase --headless {options}")).stderr;
    assert!(play("--replay replay.toml --record again.toml").contains("the pack `base` has changed"));
    assert_eq!(play("--replay again.toml"), "");
    pack.write("typed.toml", "seed = 1\nticks = 9\nevents = [{ tick = 2, key = 'right' }]");
    assert_eq!(play("--replay typed.toml"), "");
}

#[test]
fn a_ledger_has_the_same_fines_and_takes_a_return() {
    let pack = stored();
    gives(&pack, "library report ledger.toml --today 2024-03-21", "results/ledger.json");
    let returned = pack.run("library return ledger.toml Folio --today 2024-03-21 --format json").json();
    assert_eq!(returned["fine_cents"], 16 * 25 * 2);
}
