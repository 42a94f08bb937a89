//! `battle`, `run`, `list` and `show`.

use std::process::Stdio;

use super::with_hook;
use crate::support::{Ran, Scratch, command};

#[test]
fn piped_battle_is_exactly_the_courses_transcript() {
    let ran = Scratch::new().run("battle Scheme C");
    assert_eq!(ran.stderr, "");
    assert_eq!(ran.ok(), include_str!("scheme_vs_c.txt"));
}

#[test]
fn names_match_in_any_letter_case() {
    assert_eq!(Scratch::new().run("battle sCHEME c").ok(), include_str!("scheme_vs_c.txt"));
}

#[test]
fn json_tells_the_same_battle() {
    let json = Scratch::new().run("battle Scheme C --format json --seed 5").json();
    assert_eq!(
        (&json["outcome"], &json["winner"], &json["turns"], &json["seed"]),
        (&"win".into(), &"C".into(), &28.into(), &5.into())
    );
    assert_eq!(
        (&json["monsters"][0]["hp"], &json["monsters"][1]["hp"], &json["monsters"][1]["max_hp"]),
        (&0.into(), &4.into(), &40.into())
    );
    let lines = json["events"].as_array().unwrap().iter().filter_map(|event| event["text"].as_str());
    assert!(lines.eq(include_str!("scheme_vs_c.txt").lines()));
}

#[test]
fn a_monster_can_fight_itself() {
    assert!(
        Scratch::new()
            .run("battle C C")
            .ok()
            .ends_with("C 2/40 uses iteration 181/200 on C 2/40\nC 2/40 wins!\n")
    );
}

#[test]
fn rolled_dice_name_the_seed_that_repeats_them() {
    let pack = with_hook("foe:adjust_health(-math.random(1, 9))");
    let first = pack.run("battle Hero C");
    let seed = first.stderr.trim().rsplit(' ').next().unwrap().to_owned();
    let again = pack.run(&format!("battle Hero C --seed {seed}"));
    assert_eq!(again.stderr, "");
    assert_eq!(first.ok(), again.ok());
    assert_ne!(pack.run("battle Hero C --seed 1").ok(), pack.run("battle Hero C --seed 2").ok());
}

/// Stored seeds and replays depend on these very numbers.
#[test]
fn the_dice_never_change() {
    let rolls = Scratch::new().lua("print(math.random(1000), math.random(-5, 5), math.random(), random.chance(0.5), random.pick({ 'a', 'b', 'c' }))");
    assert_eq!(rolls.ok(), "812\t3\t0.10015090353378375\tfalse\ta\n");
}

#[test]
fn colour_is_only_for_those_who_ask() {
    let scratch = Scratch::new();
    let run = |variable| {
        Ran::from(command(scratch.path("")).args(["battle", "Scheme", "C"]).env(variable, "1")).ok()
    };
    assert!(run("CLICOLOR_FORCE").contains("\u{1b}["));
    assert!(!run("NO_COLOR").contains('\u{1b}'));
}

#[test]
fn print_in_a_hook_goes_to_standard_error() {
    let ran = with_hook("print('hp', foe.hp, foe) foe:adjust_health(-40)").run("battle Hero C");
    assert_eq!(ran.stderr, "hp\t40\tC 40/40\n");
    assert_eq!(ran.ok().lines().count(), 3);
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let scratch = Scratch::new().with("talk.lua", "for i = 1, 1e6 do print(i) end");
    let mut child = command(scratch.path(""))
        .args(["run", "talk.lua"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn wrong_usage_exits_with_2_and_a_wrong_name_with_1() {
    let scratch = Scratch::new();
    assert_eq!(scratch.run("battle Scheme").code, Some(2));
    assert_eq!(scratch.run("battle Scheme C --limit stepz=1").code, Some(2));
    scratch
        .run("battle Schem C --rules classik")
        .fails(&["did you mean `Scheme`?", "did you mean `classic`?"]);
    scratch.run("run knockout_cap").fails(&["did you mean `knockout_cup`?"]);
}

#[test]
fn the_example_scripts_run_by_name() {
    let scratch = Scratch::new();
    assert!(scratch.run("run step_by_step").ok().ends_with("Forth wins.\n"));
    let cup = scratch.run("run knockout_cup --seed 3").ok();
    let listed = scratch.run("list monsters --format json").json();
    let monsters =
        listed.as_array().unwrap().iter().filter(|one| !one.to_string().contains("team_only")).count();
    assert_eq!(cup.matches(" beats ").count(), monsters - 1);
    assert!(cup.ends_with(" takes the cup!\n"));
}

#[test]
fn list_shows_a_scripts_first_line() {
    assert!(
        Scratch::new()
            .run("list skill_types")
            .ok()
            .contains("Hurts the foe and heals its user, each by its strength.")
    );
}

#[test]
fn the_lowest_turn_limit_that_a_rule_sets_holds() {
    let content = "[monsters.A]\nmax_hp = 99999\nspeed_score = 1\nmoves = [{ strength = 1, usage_limit = 99999 }]\n\
        [rules.long]\ntype = 'classic'\nturn_limit = 10200\n[rules.usual]\ntype = 'classic'\nturn_limit = 10000";
    let pack = Scratch::pack().with("content/a.toml", content);
    let turns = |rules: &str| pack.run(&format!("battle A A {rules}")).ok().matches(" uses ").count();
    assert_eq!(turns("--rules long --rules classic"), 10_200);
    assert_eq!(turns("--rules long --rules usual"), 10_000);
}
