//! Each ending of each shipped game, reached by a replay.

use super::PATIENT;
use crate::support::{CHECKOUT, Scratch};

fn result(game: &str, replay: &str) -> serde_json::Value {
    let replay = std::fs::read(format!("{CHECKOUT}/tests/games/replays/{game}_{replay}.toml")).unwrap();
    let scratch = Scratch::new().with("replay.toml", replay);
    scratch.run(&format!("play {game} --headless --replay replay.toml --format json {PATIENT}")).json()
}

#[track_caller]
fn ends(game: &str, replay: &str, ticks: u64, message: &str) {
    let result = result(game, replay);
    assert_eq!(
        (&result["ended"], &result["ticks"], &result["message"]),
        (&true.into(), &ticks.into(), &message.into())
    );
}

/// Plays the replay that wins a game of battles. With `REFRESH` set, a script first plays for a new one.
#[track_caller]
pub(super) fn is_won(game: &str, message: &str) {
    if std::env::var_os("REFRESH").is_some() {
        let player = Scratch::new().with("win.lua", include_str!("../../games/win.luau"));
        let attempt = |seed| {
            format!(
                "seed = {seed}\n{}",
                player.run(&format!("run win.lua --seed {seed} {PATIENT} -- {game}")).ok()
            )
        };
        let replay = (1..100).map(attempt).find(|replay| replay.contains("events")).unwrap();
        std::fs::write(format!("{CHECKOUT}/tests/games/replays/{game}_win.toml"), replay).unwrap();
    }
    let advice = "if its monsters or the battle have changed, run `REFRESH=1 cargo test --test suite is_won`";
    assert_eq!(result(game, "win")["message"], message, "{advice}");
}

#[test]
fn quest_is_won() {
    is_won("quest", "Segfault is beaten, and the land runs again!");
}

#[test]
fn alarm_clock_is_won_and_lost() {
    ends("alarm_clock", "win", 33, "You win!");
    ends("alarm_clock", "lose", 101, "You lose!");
}

#[test]
fn apple_orchard_ends_at_ten_apples() {
    ends("apple_orchard", "win", 320, "10 apples in 16.0 seconds");
}

#[test]
fn blob_ends_in_three_ways() {
    ends("blob", "quit", 4, "Goodbye");
    ends("blob", "hole", 3, "The black hole ate the blob");
    ends("blob", "outside", 0, "The blob drifted away");
}

#[test]
fn bug_hunt_is_won() {
    ends("bug_hunt", "win", 2311, "Shipped! 800 points");
}

#[test]
fn bug_hunt_is_lost_to_the_bugs() {
    ends("bug_hunt", "bitten", 572, "The bugs got you at 5 points");
}

#[test]
fn bug_hunt_is_lost_to_the_clock() {
    ends("bug_hunt", "late", 3600, "Out of time at 455 points");
}
