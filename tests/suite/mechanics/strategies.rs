//! How well `search` plays, and what it costs.

use codemon::{DrawReason, Outcome, Pace, Side};

use super::engine;
use crate::support::Scratch;

/// How many of `battles` it wins against itself with `cycle`, half of them in each seat.
fn search_wins(name: &str, battles: u64) -> usize {
    let engine = engine("", Pace::default());
    let team = engine.team(name).unwrap();
    let wins = |seed: &u64| {
        let (seat, strategies) =
            [(Side::One, ["search", "cycle"]), (Side::Two, ["cycle", "search"])][*seed as usize % 2];
        let terms = engine.terms(&["classic"], &strategies).unwrap();
        engine.match_up(&team, &team, &terms).play(*seed).unwrap() == Outcome::Win(seat)
    };
    (0..battles).filter(wins).count()
}

#[test]
fn search_beats_cycle_with_the_same_monster() {
    let monsters = Scratch::new().run("list monsters --format json").json();
    let names = monsters.as_array().unwrap().iter().map(|monster| monster["name"].as_str().unwrap());
    let (wins, battles) = (names.clone().map(|name| search_wins(name, 4)).sum::<usize>(), 4 * names.count());
    assert!(wins * 8 > battles * 5, "it won {wins} of {battles}");
}

#[test]
fn search_beats_cycle_with_the_same_team() {
    let wins = search_wins("Systems", 6);
    assert!(wins >= 5, "it won {wins} of 6");
}

#[test]
fn search_tries_few_turns_in_a_battle_that_runs_to_the_limit() {
    let content = r#"
        [monsters.Wall]
        max_hp = 9
        speed_score = 1
        moves = [{ strength = 0, usage_limit = 99999 }, { strength = 0, usage_limit = 99999 }]
        [teams.Walls]
        members = ["Wall", "Wall", "Wall"]"#;
    let a_tenth = codemon::Limits::default().turns / 10;
    let limits = format!("--limit turns={a_tenth} --limit milliseconds=120000");
    let scratch = Scratch::pack().with("content/walls.toml", content);
    let report = scratch.run(&format!("battle Walls Walls --strategy search --format json {limits}")).json();
    assert_eq!(report["reason"], serde_json::json!(DrawReason::TurnLimit));
}
