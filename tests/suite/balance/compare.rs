//! `codemon compare`

use serde_json::json;

use super::*;

#[test]
fn one_more_roll_is_no_change() {
    let monsters: Vec<_> =
        (0..6).map(|index| flipper(&format!("M{index}"), f64::from(index + 1), 0.5)).collect();
    let scratch = pack(&monsters).with("coin.lua", COIN.replace("local roll", "math.random() local roll"));
    let compare = |seed| scratch.measure(&format!("compare . coin.lua --battles 200 --seed {seed}"));
    let reports: Vec<_> = (1..=20).map(compare).collect();
    // The dice do fall differently, and tests made one at a time would cry wolf in most runs.
    assert!(reports.iter().all(|report| number(&report["matchups"][0]["change"]) > 0.03));
    let alarms = reports.iter().filter(|report| report["changed"] == true).count();
    assert!(alarms <= 2, "{alarms} false alarms in 20 runs");
    assert_says(
        &scratch.run("compare . coin.lua").ok(),
        &["No standing has changed", "No match-up has changed"],
    );
}

#[test]
fn shared_dice_find_a_change_that_is_smaller_than_the_noise() {
    let monsters = [flipper("Imp", 1.0, 0.5), flipper("Elf", 2.0, 0.5), plodder("Post", 9, 1)];
    let scratch = pack(&monsters).with("edit.toml", flipper("Elf", 2.0, 0.515));
    let report = scratch.measure("compare . edit.toml");
    let [changed, rest @ ..] = items(&report["matchups"]) else { panic!() };
    assert_eq!(
        [&changed["name"], &changed["foe"], &changed["changed"]],
        [&json!("Elf"), &json!("Post"), &json!(true)]
    );
    assert!((number(&changed["interval"][0])..number(&changed["interval"][1])).contains(&0.015), "{changed}");
    assert!(rest.iter().all(|pair| pair["change"] == 0.0 && pair["changed"] == false));
    assert_eq!(named(&report["standings"], "Imp")["changed"], false);
    assert_eq!(report, scratch.measure("compare . edit.toml --threads 1"));
}

#[test]
fn exact_match_up_can_change_and_can_begin_to_roll() {
    let scratch = Scratch::new().with("edit.toml", "[monsters.C]\nextends = 'C'\nmax_hp = 36");
    let sheet = scratch.run("compare base edit.toml Scheme C --format csv").ok();
    assert_says(&sheet, &["Scheme,C,0.000000,1.000000,1.000000,1.000000,1.000000,true,true"]);

    let scratch =
        pack(&[plodder("Imp", 1, 1), plodder("Ogre", 9, 9)]).with("edit.toml", flipper("Imp", 1.0, 0.25));
    let pair = &scratch.measure("compare . edit.toml --battles 1025")["matchups"][0];
    assert_eq!([&pair["name"], &pair["old"], &pair["exact"]], [&json!("Imp"), &json!(0.0), &json!(false)]);
    assert!((number(&pair["change"]) - number(&pair["new"])).abs() < 1e-9, "{pair}");
}

#[test]
fn pack_that_the_user_is_in_does_not_leak_into_the_old_one() {
    let [ann, bob, cy] = brawlers();
    let scratch = pack(&[ann.clone(), bob.clone(), cy])
        .with("content/pack.toml", "name = 'mine'\nrules = 'sudden_death'")
        .with("old/content/pack.toml", "name = 'older'")
        .with("old/content/monsters.toml", [ann, bob, plodder("Dodo", 1, 1)].concat());
    let parts =
        ["Old. Rules: classic", "New. Rules: sudden_death", "new version, and so left out: Cy", "out: Dodo"];
    assert_says(&scratch.run("compare old . --battles 50").ok(), &parts);
}

#[test]
fn error_names_the_version_that_has_it() {
    let scratch = pack(&brawlers()).with("edit.toml", monster("Cy", 9, 1.0, "type = 'flaky', strength = 9"));
    let message = scratch.run("compare . edit.toml").fails(&["bad luck", "--pack edit.toml"]);
    scratch.repeat(&message).fails(&["bad luck"]);
    scratch.run("compare . missing").fails(&["missing"]);
}
