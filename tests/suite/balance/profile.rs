//! `--profile`, and which hooks are traced.

use crate::battles::with_hook;
use crate::support::Scratch;

/// The share of the calls of a hook that Luau ran, in percent.
fn share_in_luau(profile: &str, hook: &str) -> f64 {
    let row = profile.lines().find(|line| line.starts_with(hook)).unwrap_or_else(|| panic!("{profile}"));
    row.split_whitespace().last().unwrap().trim_end_matches('%').parse().unwrap()
}

#[test]
fn formula_of_health_and_fractions_is_traced() {
    let scratch = with_hook("foe:adjust_health(-math.floor(me.hp / 9 * (1 + math.random()) + self.spread))");
    let profile = scratch.run("sim Hero C --battles 200 --threads 1 --profile").stderr;
    assert!(share_in_luau(&profile, "mine:apply_changes") < 1.0, "{profile}");
    assert!(!profile.contains("Luau runs"), "{profile}");
}

#[test]
fn hook_that_stays_in_luau_is_named_with_its_line() {
    let scratch = with_hook("local roll = math.random(3)\npcall(error)\nfoe:adjust_health(-roll)");
    let profile = scratch.run("sim Hero C --battles 20 --profile").stderr;
    assert_eq!(share_in_luau(&profile, "mine:apply_changes"), 100.0);
    assert!(
        profile.contains("Luau runs mine:apply_changes where it") && profile.contains("mine.lua:4"),
        "{profile}"
    );
}

#[test]
fn every_skill_and_effect_of_the_base_roster_is_traced() {
    let ran =
        Scratch::new().run("tournament --battles 4 --threads 1 --rules elemental,sudden_death --profile");
    assert!(
        ran.stderr.contains("elemental:before_dealing") && !ran.stderr.contains("Luau runs"),
        "{}",
        ran.stderr
    );
}

#[test]
fn numbers_that_a_battle_makes_up_do_not_fill_the_memory() {
    let scratch =
        with_hook("me:attach('buff', { multiplier = 1 + math.random() })\nfoe:adjust_health(-self.strength)");
    let run = |limit: &str| {
        let command = format!("sim Hero C --battles 1500 --threads 1 --format json --limit {limit}");
        // The report's commands repeat the limit.
        scratch.run(&command).json().to_string().replace(limit, "")
    };
    assert_eq!(run("memory_megabytes=4"), run("remembered_requests=0"));
}
