//! `codemon sim`

use serde_json::json;

use super::*;

#[test]
fn match_up_without_dice_is_played_once_a_seat() {
    let odds = Scratch::new().measure("sim C scheme --battles 4_000_000_000");
    assert_eq!([&odds["battles"], &odds["wins"], &odds["exact"]], [&json!(2), &json!([2, 0]), &json!(true)]);
    assert_eq!([&odds["interval"], &odds["health_left"]], [&json!([1.0, 1.0]), &json!([4.0, null])]);
    assert_eq!(odds["skills"][0]["damage"], 80);
    assert_says(
        &Scratch::new().run("sim C Scheme").ok(),
        &["(exact)", "C wins in 28 turns with 4/40 HP left"],
    );
}

#[test]
fn strategy_that_rolls_dice_is_not_exact() {
    let odds = Scratch::new().measure("sim Scheme C --strategy random --battles 101");
    assert_eq!([&odds["battles"], &odds["exact"]], [&json!(101), &json!(false)]);
}

#[test]
fn dice_in_only_one_seat_order_are_noticed() {
    let scratch = pack(&[plodder("Ogre", 10, 99), flipper("Imp", 9.0, 0.5)]);
    for sides in ["Ogre Imp", "Imp Ogre"] {
        let odds = scratch.measure(&format!("sim {sides} --battles 1025"));
        assert_eq!([&odds["battles"], &odds["exact"]], [&json!(1025), &json!(false)]);
    }
    assert_eq!(scratch.measure("sim Ogre Imp --keep-seats")["battles"], 1);
}

#[test]
fn ties_in_speed_show_in_the_split_by_seat() {
    let scratch = pack(&[plodder("Twin", 10, 5)]);
    let odds = scratch.measure("sim Twin Twin");
    let rates = [&odds, &odds["seats"][0], &odds["seats"][1]].map(|part| number(&part["win_rate"]));
    assert_eq!(rates, [0.5, 1.0, 0.0]);
    assert_says(&scratch.run("sim Twin Twin").ok(), &["The first seat is worth 100.0 points"]);
}

#[test]
fn draws_count_half_and_spent_moves_waste_turns() {
    let odds = pack(&[plodder("Rock", 500, 1), plodder("Wall", 500, 2)]).measure("sim Rock Wall");
    assert_eq!([&odds["draws"], &odds["win_rate"]], [&json!(2), &json!(0.5)]);
    assert_eq!([&odds["skills"][1]["uses"], &odds["skills"][1]["damage"]], [2 * 99, 2 * 198]);
    assert!(number(&odds["skills"][1]["wasted_turns"]) > 0.0);
}

#[test]
fn naming_the_sides_the_other_way_plays_the_same_battles() {
    let scratch = pack(&brawlers());
    let [one, two] =
        ["Ann Bob", "Bob Ann"].map(|sides| scratch.measure(&format!("sim {sides} --battles 500")));
    assert_eq!([&one["wins"][0], &one["turns"]], [&two["wins"][1], &two["turns"]]);
    assert_ne!(one["turns"], scratch.measure("sim Ann Bob --battles 500 --seed 2")["turns"]);
}

#[test]
fn battle_replays_each_typical_win() {
    let scratch = Scratch::new();
    let odds =
        scratch.measure("sim Enterprise Systems --battles 200 --rules elemental --strategy cycle,random");
    assert_eq!([&odds["rules"], &odds["strategy"]], [&json!(["elemental"]), &json!(["cycle", "random"])]);
    for (win, name) in items(&odds["typical_wins"]).iter().zip(["Enterprise", "Systems"]) {
        let battle = scratch.repeat(&format!("{} --format json", win["command"].as_str().unwrap())).json();
        assert_eq!([&battle["winner"], &battle["turns"]], [&json!(name), &win["turns"]]);
    }
}

#[test]
fn threads_and_fresh_engines_change_no_result() {
    let scratch = Scratch::new();
    for command in [
        "sim Python Erlang --battles 1501",
        "tournament Rust Go Lua --battles 301 --skills",
        "tune monsters.Go.max_hp --against Lua --battles 300",
    ] {
        let alone = scratch.measure(&format!("{command} --threads 1"));
        assert_eq!(alone, scratch.measure(&format!("{command} --threads 3")), "{command}");
    }
    let sim = |most| {
        let odds = scratch.measure(&format!("sim Go Lua --battles 12 --limit remembered_requests={most}"));
        ["wins", "turns", "skills"].map(|key| odds[key].clone())
    };
    assert_eq!([sim(0), sim(10)], [sim(500_000), sim(500_000)]);
}

#[test]
fn earliest_error_stops_the_run_and_names_the_battle_that_repeats_it() {
    let scratch = pack(&[monster("Jinx", 9, 1.0, "type = \"flaky\", strength = 99"), plodder("Post", 9, 1)]);
    let fail =
        |threads| scratch.run(&format!("sim Post Jinx --threads {threads}")).fails(&["scripts/flaky.lua:5"]);
    let message = fail(1);
    assert_eq!([fail(2), fail(7)], [message.clone(), message.clone()]);
    scratch.repeat(&message).fails(&[message.lines().next().unwrap()]);
}

#[test]
fn command_that_is_offered_is_safe_to_paste() {
    let scratch = pack(&[brawler("$(ls);'", 30, 2.0), brawler("Bob", 30, 2.0)]);
    assert_says(&scratch.run("sim $(ls);' Bob --battles 50").ok(), &[r"'$(ls);'\'''"]);
}

#[test]
fn what_scripts_print_is_left_out_and_mentioned_once() {
    let script = COIN.replace("local roll", "print('flip') local roll");
    let scratch = pack(&[flipper("Imp", 1.0, 0.5)]).with("scripts/coin.lua", script);
    let ran = scratch.run("sim Imp C --battles 500");
    assert_eq!(ran.stderr.lines().count(), 1, "{}", ran.stderr);
    assert!(!ran.ok().contains("flip"));
}

#[test]
fn unknown_names_get_suggestions() {
    Scratch::new().run("sim Schem Pyton").fails(&["`Scheme`", "`Python`"]);
    Scratch::new().run("sim Scheme C --strategy gredy").fails(&["`greedy`"]);
    assert_eq!(Scratch::new().run("sim Scheme C --battles 0").code, Some(2));
}

#[test]
fn spreadsheet_gets_a_row_for_each_seat_order() {
    let sheet = Scratch::new().run("sim C Scheme --format csv").ok();
    assert_eq!(sheet.lines().nth(1), Some("C,Scheme,all,2,2,0,0,1.000000,1.000000,1.000000,true"));
    assert_eq!(sheet.lines().count(), 4);
}

#[test]
fn rows_are_the_battles_that_were_counted_and_each_can_be_repeated() {
    let scratch = pack(&brawlers());
    let odds = scratch.measure("sim Ann Bob --battles 301 --rows rows.csv --threads 3");
    let sheet = scratch.read("rows.csv");
    let rows: Vec<Vec<_>> = sheet.lines().skip(1).map(|line| line.split(',').collect()).collect();
    let turns: u64 = rows.iter().map(|row| row[2].parse::<u64>().unwrap()).sum();
    let wins = rows.iter().filter(|row| row[1] == "Ann").count();
    assert_eq!(json!([rows.len(), wins, turns]), json!([301, odds["wins"][0], odds["turns"]]));
    let [seed, winner, turns, first, second, ..] = rows[299][..] else { panic!() };
    let battle = scratch.measure(&format!("battle {first} {second} --seed {seed}"));
    assert_eq!((battle["winner"].as_str().unwrap(), &*battle["turns"].to_string()), (winner, turns));
    scratch.run("sim Ann Bob --battles 301 --rows rows.csv --threads 1").ok();
    assert_eq!(scratch.read("rows.csv"), sheet);
    scratch
        .with("notes.csv", "name,note")
        .run("sim Ann Bob --rows notes.csv")
        .fails(&["not a list of battles"]);
}

#[test]
fn all_damage_is_in_some_row() {
    let echo = "local Echo = Rules:extend('echo')\nfunction Echo:after_turn(me, foe) me:cast(me.moves[1], foe) end\nreturn Echo";
    let scratch =
        pack(&[monster("A", 40, 1.0, "strength = 10"), plodder("B", 40, 10)]).with("scripts/echo.lua", echo);
    let rows = |odds: Value, side: u32| -> Vec<_> {
        let own = items(&odds["skills"]).iter().filter(|row| row["side"] == side);
        own.map(|row| (row["skill"].as_str().unwrap().to_owned(), number(&row["damage"]))).collect()
    };
    let echoed = rows(scratch.measure("sim A B --rules echo --keep-seats"), 1);
    assert_eq!(echoed.iter().map(|row| row.1).sum::<f64>(), 40.0, "{echoed:?}");

    // Here both the thorns and the foe's own recoil hurt it.
    let sides = [
        plodder("Bush", 500, 0) + "effects = ['thorns']\n",
        monster("Ram", 30, 1.0, "type = 'recoil', strength = 20"),
    ];
    let scratch = pack(&sides);
    let others = rows(scratch.measure("sim Bush Ram"), 1);
    assert_eq!(others.iter().map(|row| row.1).sum::<f64>(), 2.0 * 30.0, "{others:?}");
    assert_says(&scratch.run("sim Bush Ram").ok(), &["(thorns)", "(the foe's own hit)"]);
}
