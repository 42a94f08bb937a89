//! `codemon tune`: what it finds.

use serde_json::json;

use super::*;

fn imp() -> Scratch {
    pack(&[flipper("Imp", 1.0, 0.15), plodder("Post", 9, 1)])
}

#[test]
fn finds_the_odds_that_give_the_target_and_confirms_them_on_other_dice() {
    let tuning = imp().measure("tune monsters.imp.moves.HIT.odds --target 70 --battles 4000");
    assert_eq!([&tuning["path"], &tuning["finding"]], ["monsters.Imp.moves.hit.odds", "reached"]);
    assert!((number(&tuning["value"]) - 0.7).abs() <= 0.021, "{tuning}");
    let searched = items(&tuning["curve"]).iter().find(|point| point["value"] == tuning["value"]).unwrap();
    assert_ne!(searched["win_rate"], tuning["win_rate"]);
}

#[test]
fn jump_past_the_target_is_a_tipping_point() {
    // Scheme deals 36 before it falls.
    let tuning = Scratch::new().measure("tune monsters.C.max_hp --against Scheme");
    let ends = [0, 1].map(|end| ["value", "win_rate"].map(|key| tuning["tipping_point"][end][key].clone()));
    assert_eq!([json!(ends), tuning["value"].clone()], [json!([[36, 0.0], [37, 1.0]]), json!(37)]);
    let text = Scratch::new().run("tune skills.recursion.strength --against C").ok();
    assert_says(&text, &["until Scheme wins 50%", "jumps from 0.0% at 6 to 100.0% at 7"]);
}

#[test]
fn number_of_which_less_is_better_is_tuned_in_fractions() {
    let tuning = pack(&brawlers()).measure("tune monsters.Cy.speed_score --battles 600");
    assert_eq!([&tuning["foes"], &tuning["finding"]], [&json!(["Ann", "Bob"]), &json!("reached")]);
    assert!((1.2..1.9).contains(&number(&tuning["value"])), "{tuning}");
}

#[test]
fn search_widens_unless_it_is_given_a_range() {
    let scratch = pack(&[plodder("Flea", 2, 1), plodder("Post", 60, 1)]);
    assert_eq!(scratch.measure("tune monsters.Flea.max_hp")["value"], 60);
    assert_eq!(scratch.measure("tune monsters.Flea.max_hp --target 100 --step 25")["value"], 75);
    let ran = scratch.run("tune monsters.Flea.max_hp --range 5..50 --write");
    assert_says(&ran.stdout, &["No value from 5 to 50 gives 50%", "makes no difference"]);
    ran.fails(&["Nothing was written"]);
}

#[test]
fn wrong_paths_say_what_there_is() {
    for (path, parts) in [
        ("max_hp", &["monsters.C.max_hp"][..]),
        ("monster.C.max_hp", &["`monsters`"]),
        ("monsters.Schem.max_hp", &["`Scheme`"]),
        ("monsters.C.maxhp", &["`max_hp`"]),
        ("monsters.C", &[".max_hp, .speed_score, .moves"]),
        ("monsters.C.moves", &[".iteration"]),
        ("monsters.C.moves.iterate.strength", &["`iteration`"]),
        ("monsters.C.description", &["found text"]),
        ("monsters.C.max_hp.more", &["has no `more`"]),
        ("effects.thorn.turns", &["`thorns`"]),
        ("monsters.C.max_hp --against C", &["nobody"]),
        ("--all element", &["found text"]),
    ] {
        Scratch::new().run(&format!("tune {path}")).fails(parts);
    }
    pack(&["[monsters.D]\nextends = 'C'".to_owned()])
        .run("tune skills.iteration.strength")
        .fails(&["--for NAME"]);
}

#[test]
fn error_in_a_trial_can_be_repeated() {
    let scratch = pack(&[monster("Jinx", 9, 1.0, "type = 'flaky', strength = 99"), plodder("Post", 9, 1)]);
    let message =
        scratch.run("tune monsters.Post.max_hp").fails(&["bad luck", "--set monsters.Post.max_hp=9"]);
    scratch.repeat(&message).fails(&[message.lines().next().unwrap()]);
}

#[test]
fn all_evens_a_roster_by_either_stat() {
    for stat in ["max_hp", "speed_score"] {
        let scratch = pack(&brawlers());
        scratch.run("tournament --require 45..55").fails(&["Bob"]);
        assert_eq!(scratch.measure(&format!("tune --all {stat} --write --battles 1000"))["even"], true);
        scratch.run("tournament --require 45..55 --seed 7").ok();
    }
}

#[test]
fn all_says_when_a_stat_cannot_do_it_and_changes_nothing() {
    let scratch = imp();
    let before = scratch.read("content/monsters.toml");
    assert_says(&scratch.run("tune --all --write --battles 100").ok(), &["still outside 45% to 55%: Imp"]);
    assert_eq!(scratch.read("content/monsters.toml"), before);
}

#[test]
fn ends_of_a_tipping_point_lie_either_side_of_the_target_however_the_dice_fall() {
    // On the search's first seeds 1.875 seems to give 50%, and on the next ones 61%.
    let zap = "type = 'dice_roll', strength = 1, sides = 6";
    let scratch = pack(&[monster("Moth", 30, 2.0, zap), monster("Gnat", 40, 2.5, zap)]);
    let tuning = scratch.measure("tune monsters.Moth.speed_score --step 0.125 --battles 500");
    let ends = [0, 1].map(|end| &tuning["tipping_point"][end]);
    assert_eq!(
        ends.map(|end| (number(&end["value"]), number(&end["win_rate"]) > 0.5)),
        [(1.875, true), (2.0, false)]
    );
}

#[test]
fn target_that_only_draws_reach_is_not_written() {
    // With enough health it outlasts the foe's 99 hits, and can never win.
    let scratch = pack(&[plodder("Wall", 30, 0), plodder("Post", 9, 1)]);
    let before = scratch.read("content/monsters.toml");
    let ran = scratch.run("tune monsters.Wall.max_hp --write");
    assert_says(&ran.stdout, &["100.0% of the battles are draws"]);
    ran.fails(&["Nothing was written"]);
    scratch.run("tune --all --write").ok();
    assert_eq!(scratch.read("content/monsters.toml"), before);
}

#[test]
fn foe_that_inherits_the_number_is_no_yardstick() {
    let heir = "[monsters.Heir]\nextends = 'Ann'\nspeed_score = 1.5\n".to_owned();
    let scratch = pack(&[&brawlers()[..], &[heir]].concat());
    let ran = scratch.run("tune monsters.Ann.max_hp --against Heir --target 15 --battles 200 --write");
    assert_says(&ran.stdout, &["foes of Ann change with it", "also changes for Heir"]);
    ran.fails(&["Nothing was written"]);
    assert_eq!(scratch.measure("tune monsters.Ann.max_hp --battles 100")["heirs"], json!(["Heir"]));
}

#[test]
fn two_numbers_reach_a_win_rate_and_a_length() {
    let scratch = pack(&[brawler("Hero", 200, 2.0), brawler("Boss", 60, 2.0)]);
    let paths = "monsters.Boss.moves.hit.strength monsters.Boss.max_hp";
    let tuning = scratch.measure(&format!(
        "tune {paths} --for Hero --target 70 --turns 24 --keep-seats --battles 600 --write"
    ));
    assert_says(&scratch.read("content/monsters.toml"), &[&format!("max_hp = {}", tuning["values"][1])]);
    let odds = scratch.measure("sim Hero Boss --keep-seats --battles 2000 --seed 5");
    assert!((number(&odds["win_rate"]) - 0.7).abs() < 0.06, "{tuning}");
    assert!((number(&odds["length"]["mean"]) - 24.0).abs() < 1.5, "{tuning}");
}

#[test]
fn one_number_can_be_tuned_to_a_length_alone() {
    let scratch = pack(&[plodder("Ogre", 900, 2), plodder("Post", 10, 1)]);
    let tuning = scratch.measure("tune monsters.Post.max_hp --turns 41 --keep-seats --for Ogre");
    assert_eq!(
        [&tuning["value"], &tuning["mean_turns"], &tuning["target"]],
        [&json!(42), &json!(41.0), &json!(null)]
    );
}

#[test]
fn numbers_keep_to_their_own_ranges_and_help_each_other_out() {
    let scratch = pack(&[brawler("Ann", 20, 2.0), brawler("Bob", 50, 2.0)]);
    let tuning = scratch.measure("tune monsters.Ann.max_hp=20..36 monsters.Bob.max_hp=32..50 --battles 800");
    let [ann, bob] = [0, 1].map(|index| number(&tuning["values"][index]));
    assert!(ann <= 36.0 && bob >= 32.0 && (ann - bob).abs() <= 2.0, "{tuning}");
}
