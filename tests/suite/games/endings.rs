//! Each ending of each shipped game, reached by a replay.

use super::PATIENT;
use crate::support::{CHECKOUT, Scratch};

#[track_caller]
pub(super) fn ends(game: &str, replay: &str, ticks: u64, message: &str) {
    let replay = std::fs::read(format!("{CHECKOUT}/tests/games/replays/{game}_{replay}.toml")).unwrap();
    let scratch = Scratch::new().with("replay.toml", replay);
    let result =
        scratch.run(&format!("play {game} --headless --replay replay.toml --format json {PATIENT}")).json();
    assert_eq!(
        (&result["ended"], &result["ticks"], &result["message"]),
        (&true.into(), &ticks.into(), &message.into())
    );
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
