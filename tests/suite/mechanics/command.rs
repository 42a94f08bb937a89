//! The options of `codemon battle`, and what its transcript says.

use std::fs::File;

use crate::support::{Ran, Scratch, command};

const MONSTERS: &str = r#"
    [monsters.Ember]
    extends = "C"
    element = "fire"
    moves = [{ name = "spark", type = "critical_hit", strength = 4, usage_limit = 20, odds = 1 }]

    [monsters.Fern]
    extends = "Scheme"
    element = "grass"
    effects = ["thorns"]
    moves = ["immutable", "recursion"]

    [teams.Course]
    members = ["Scheme", "C"]"#;

fn pack() -> Scratch {
    Scratch::pack().with("content/monsters.toml", MONSTERS)
}

fn play(sides: &str, typed: &str) -> Ran {
    let scratch = pack().with("typed", typed);
    let input = File::open(scratch.path("typed")).unwrap();
    Ran::from(command(scratch.path("")).args(["battle", "--play"]).args(sides.split(' ')).stdin(input))
}

#[test]
fn hooks_that_set_each_other_off_stop_with_the_chain_shown() {
    let script = "local Spite = Effect:extend('spite')
        function Spite:after_taking(me) me:adjust_health(1) end
        function Spite:after_healing(me) me:adjust_health(-1) end
        return Spite";
    let scratch = Scratch::pack()
        .with("scripts/effects/spite.lua", script)
        .with("content/monsters.toml", "[monsters.Loop]\nextends = 'Scheme'\neffects = ['spite']");
    let chain = ["hook_depth", "`after_taking` of `spite`", "`after_healing` of `spite`", "spite.lua:"];
    let message = scratch.run("battle Loop C").fails(&chain);
    assert!(message.lines().count() < 30, "{message}");
}

#[test]
fn play_takes_numbers_and_names_and_asks_again_after_nonsense() {
    let ran = play("Scheme C", &format!("2\r\n0\nwhat\n RECURSION\n{}", "1\n".repeat(20)));
    assert!(ran.stderr.contains("█") && ran.stderr.contains("2. immutable 6/6"), "{}", ran.stderr);
    assert!(ran.stderr.contains("recursion 0/4 (would do nothing)"), "{}", ran.stderr);
    let transcript = ran.ok();
    let own = transcript.lines().skip(1).filter(|line| line.starts_with("Scheme"));
    let moves: Vec<_> = own.map(|line| line.split(' ').nth(3).unwrap()).take(3).collect();
    assert_eq!(moves, ["immutable", "recursion", "recursion"]);
    assert!(transcript.ends_with("C 13/40 wins!\n"), "{transcript}");
}

#[test]
fn play_can_switch_and_says_when_the_input_ends_early() {
    let ran = play("Course Scheme", "c\n");
    assert!(ran.stdout.contains("Course sends in C 40/40"), "{}", ran.stdout);
    ran.fails(&["3. switch to C 40/40", "the input ended before the battle did"]);
}

#[test]
fn explain_adds_rolls_and_changes_with_their_lines_and_alters_nothing() {
    let [plain, explained] =
        ["", "--explain"].map(|option| pack().run(&format!("battle Ember Fern --seed 3 {option}")).ok());
    let (notes, rest): (Vec<_>, Vec<_>) = explained.lines().partition(|line| line.starts_with("    | "));
    assert_eq!(rest, plain.lines().collect::<Vec<_>>());
    assert!(notes[0].contains("random.chance(1) gives true"), "{explained}");
    assert!(notes[0].contains("critical_hit.lua:9"), "{explained}");
    assert!(notes[2].contains("thorns:after_taking adjusts the health of Ember by -2"), "{explained}");
}

#[test]
fn transcript_names_what_changed_health_beside_the_skill() {
    let transcript = pack().run("battle Ember Fern --rules elemental --seed 1").ok();
    let turn = "Ember 40/40 uses spark 20/20 on Fern 40/40
  Ember lands a critical hit
  elemental changes the damage to Fern from 8 to 12
  Ember loses 2 HP to thorns
Ember 38/40 uses spark 19/20 on Fern 28/40";
    assert!(transcript.contains(turn), "{transcript}");
}

#[test]
fn rules_come_from_the_pack_unless_the_option_names_others() {
    let scratch = pack()
        .with("content/pack.toml", "name = 'mine'\nrules = 'elemental'")
        .with("content/rules.toml", "[rules.sudden_death]\nextends = 'sudden_death'\nfrom_turn = 1");
    let in_force = |option: &str| {
        let transcript = scratch.run(&format!("battle Ember Fern {option}")).ok();
        ["elemental", "sudden_death"].map(|rule| transcript.contains(rule))
    };
    assert_eq!(in_force(""), [true, false]);
    assert_eq!(in_force("--rules classic"), [false, false]);
    assert_eq!(in_force("--rules sudden_death,elemental"), [true, true]);
    scratch.run("battle Ember Fern --rules elementl").fails(&["did you mean `elemental`?"]);
}

#[test]
fn strategy_is_for_both_sides_or_one_for_each() {
    let openings = |strategy: &str| {
        let transcript = pack().run(&format!("battle Fern Fern --strategy {strategy}")).ok();
        let skills = transcript.lines().filter_map(|line| line.split_once(" uses ")?.1.split(' ').next());
        skills.take(2).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(openings("greedy"), "recursion recursion");
    assert_eq!(openings("cycle,greedy"), "immutable recursion");
    pack().run("battle C C --strategy gredy").fails(&["did you mean `greedy`?"]);
}

#[test]
fn team_fights_a_monster_and_its_next_member_enters_on_a_faint() {
    let transcript = pack().run("battle course C").ok();
    assert!(transcript.contains("  Scheme faints\nCourse sends in C 40/40\n"), "{transcript}");
    let report = pack().run("battle course C --format json").json();
    let names: Vec<_> =
        report["monsters"].as_array().unwrap().iter().map(|monster| &monster["name"]).collect();
    assert_eq!(names, ["Scheme", "C", "C"]);
    assert_eq!(report["winner"], "Course");
}
