//! `codemon best`

use serde_json::json;

use super::*;

/// Hero wins with the odds of the first of its moves that is a coin, and has no other way to.
fn armoury() -> Scratch {
    let coins = (1..=6).map(|tenth| {
        format!("[skills.c{tenth}]\ntype = 'coin'\nstrength = 0\nusage_limit = 9\nodds = 0.{tenth}\n")
    });
    let idlers = (1..=4).map(|number| format!("[skills.idle{number}]\nstrength = 0\nusage_limit = 9\n"));
    let monsters = [flipper("Hero", 1.0, 0.35), plodder("Post", 9, 1), plodder("Pole", 9, 2)];
    pack(&coins.chain(idlers).chain(monsters).collect::<Vec<_>>())
}

#[test]
fn best_moves_are_found_among_many_and_measured_on_fresh_seeds() {
    let (scratch, from) =
        (armoury(), "--from idle1,idle2,c1,c2,c3,c4,c5,C6,idle3,idle4 --choose 5 --battles 600");
    let best = scratch.measure(&format!("best moves hero {from}"));
    assert_eq!([&best["tried"], &best["foes"]], [&json!(252), &json!(["Post", "Pole"])]);
    assert_eq!(best["candidates"][0]["names"], json!(["idle1", "idle2", "c6", "idle3", "idle4"]));
    for (candidate, truth) in
        [(&best["candidates"][0], 0.6), (&best["candidates"][1], 0.5), (&best["present"], 0.35)]
    {
        assert!((number(&candidate["win_rate"]) - truth).abs() < 0.04, "{candidate}");
    }
    assert_eq!(best, scratch.measure(&format!("best moves hero {from} --threads 1")));
}

#[test]
fn own_moves_can_be_chosen_beside_skills() {
    let sheet = armoury().run("best moves Hero --from c1,hit --against Post --format csv").ok();
    assert!(sheet.lines().nth(1).unwrap().starts_with("hit,0.3"), "{sheet}");
}

#[test]
fn best_team_has_the_best_mean_against_all_others_and_a_counter() {
    // Rock is the best of three who beat each other in a ring, since it alone beats the twins of Scissors.
    let hand = |name: &str, element: &str| {
        monster(name, 30, 2.0, "strength = 10").replace("moves", &format!("element = '{element}'\nmoves"))
    };
    let scratch = pack(&[
        hand("Rock", "fire"),
        hand("Paper", "water"),
        hand("S1", "grass"),
        hand("S2", "grass"),
        hand("S3", "grass"),
    ]);
    let scratch = scratch.with("content/pack.toml", "name = 'mine'\nrules = 'elemental'");
    let best = scratch.measure("best team --choose 1 --set data.element_chart.grass.fire=0.5");
    let [first, counter] =
        [&best["candidates"][0], &best["counter"]].map(|team| [&team["names"], &team["win_rate"]]);
    assert_eq!(json!([first, counter]), json!([[["Rock"], 0.75], [["Paper"], 1.0]]));
    assert_says(&scratch.run("best team --choose 1").ok(), &["Its counter is"]);
}

#[test]
fn team_is_chosen_against_named_foes_in_the_order_given() {
    let scratch = pack(&(1..=7).map(|size| plodder(&format!("M{size}"), 10 * size, 5)).collect::<Vec<_>>())
        .with("content/boss.toml", plodder("Boss", 165, 5));
    let best = scratch.measure("best team --from M7,M1,M2,M3,M4,M5,M6 --against Boss");
    let first = &best["candidates"][0];
    let odds = scratch.measure("sim Mine Boss --set teams.Mine.members=M7,M5,M6");
    assert_eq!([&best["tried"], &first["win_rate"]], [&json!(35), &odds["win_rate"]]);
    assert!(number(&first["win_rate"]) > number(&best["candidates"][9]["win_rate"]));
}

#[test]
fn error_of_a_candidate_can_be_repeated() {
    let flaky = "[skills.trip]\ntype = 'flaky'\nstrength = 99\nusage_limit = 9\n".to_owned();
    let scratch = pack(&[
        flaky,
        plodder("Hero", 9, 1),
        plodder("Post", 9, 1),
        monster("Jinx", 9, 1.0, "extends = 'trip'"),
    ]);
    for command in ["best moves Hero --from hit,trip --against Post", "best team --choose 2"] {
        let message = scratch.run(command).fails(&["bad luck", "--set"]);
        scratch.repeat(&message.replace('\'', "")).fails(&[message.lines().next().unwrap()]);
    }
}

#[test]
fn what_cannot_be_chosen_is_refused() {
    for (command, part) in [
        ("moves Hiro", "`Hero`"),
        ("moves Hero --from c1,idel1", "`idle1`"),
        ("moves Hero --from c1,c1 --choose 2", "cannot choose 2 of 1"),
        ("moves Hero --from c1,c2,c3 --limit candidates=2", "too many ways"),
        ("team --from Hero,Systems", "monster `Systems` does not exist"),
        ("team", "nobody to play against"),
    ] {
        armoury().run(&format!("best {command}")).fails(&[part]);
    }
}

#[test]
fn party_has_several_in_at_once() {
    let scratch = pack(&[plodder("Ant", 10, 5), plodder("Bee", 10, 5), plodder("Boss", 12, 10)]);
    let rate = |active| {
        let best =
            scratch.measure(&format!("best team --from Ant,Bee --choose 2 --against Boss --active {active}"));
        let party = format!("--set teams.Party.members=Ant,Bee --set teams.Party.active={active}");
        assert_eq!(
            best["candidates"][0]["win_rate"],
            scratch.measure(&format!("sim Party Boss {party}"))["win_rate"]
        );
        number(&best["candidates"][0]["win_rate"])
    };
    assert!(rate(1) < rate(2));
}
