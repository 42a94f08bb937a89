//! `--set` and `sim --sweep`

use serde_json::json;

use super::*;

#[test]
fn set_gives_what_the_edited_file_would() {
    let heir = "[monsters.Heir]\nextends = 'Ann'\n".to_owned();
    let edited = pack(&[brawler("Ann", 47, 2.0).replace("12", "7"), brawler("Bob", 50, 2.1), heir.clone()]);
    let set = "--set monsters.ann.max_hp=47 --set monsters.Ann.moves.hit.sides=7";
    let tried = pack(&[brawler("Ann", 40, 2.0), brawler("Bob", 50, 2.1), heir])
        .measure(&format!("tournament --battles 99 {set}"));
    assert_eq!(tried["standings"], edited.measure("tournament --battles 99")["standings"]);
    assert_eq!(tried["set"], json!(["monsters.ann.max_hp=47", "monsters.Ann.moves.hit.sides=7"]));
}

#[test]
fn set_works_on_every_command_and_leaves_own_packs_as_they_are() {
    let scratch = Scratch::new();
    for (command, part) in [
        ("battle Scheme C --set monsters.C.max_hp=7", "C 7/7"),
        ("battle Scheme C --set monsters.Scheme.moves=immutable,iteration", "uses iteration 200/200 on C"),
        ("--set skills.recursion.strength=77 show recursion", "77"),
        ("export monsters --set monsters.C.element=water", "element = \"water\""),
        ("show C --set monsters.C.strategy=greedy", "greedy"),
        ("battle Python C --set skills.venom.with.turns=9", "poisoned for 9 turns"),
        ("battle C C --set monsters.C.effects=haste --set monsters.C.effects.haste.turns=2", "haste ends"),
        ("show thorns --set effects.thorns.priority=77", "77"),
        ("show blob --set games.blob.width=777", "777"),
        ("list monsters --own --set monsters.C.max_hp=7", "Scheme"),
        ("compare base base Scheme C --set monsters.C.max_hp=7", "2 of 2 standings have changed"),
    ] {
        assert_says(&scratch.run(command).ok(), &[part]);
    }
    scratch.run("check --set monsters.C.max_hp=0").fails(&["--set", "1 or more"]);
}

#[test]
fn command_that_is_offered_has_the_values_that_were_set() {
    let scratch = pack(&brawlers());
    let win = &scratch.measure("sim Ann Bob --battles 50 --set monsters.Ann.max_hp=61")["typical_wins"][0];
    assert_says(&scratch.repeat(win["command"].as_str().unwrap()).ok(), &["/61 wins!"]);
}

#[test]
fn wrong_values_and_paths_say_what_there_is() {
    for (assignment, part) in [
        ("monsters.C.maxhp=5", "`max_hp`"),
        ("monsters.C.max_hp=lots", "a whole number"),
        ("monsters.C=5", ".max_hp"),
        ("monsters.C.moves.iteration=5", ".strength"),
        ("monsters.C.moves=iteraton", "`iteration`"),
        ("monsters.Schem.max_hp=5", "`Scheme`"),
        ("teams.Sytems.members=C", "`Systems`"),
        ("data.element_chart.fire.grass=high", "a number"),
    ] {
        Scratch::new().run(&format!("battle Scheme C --set {assignment}")).fails(&[part]);
    }
    for command in ["battle Scheme C --set monsters.C.max_hp", "tune --all --write --set monsters.C.max_hp=5"]
    {
        assert_eq!(Scratch::new().run(command).code, Some(2));
    }
}

#[test]
fn sweep_agrees_with_sim_at_each_value() {
    let scratch = pack(&brawlers());
    let curve =
        &scratch.measure("sim Ann Bob --battles 60 --sweep monsters.Ann.max_hp=43..60 --step 5")["curve"];
    assert_eq!(
        json!(items(curve).iter().map(|point| &point["value"]).collect::<Vec<_>>()),
        json!([43, 45, 50, 55, 60])
    );
    let odds = scratch.measure("sim Ann Bob --battles 60 --set monsters.Ann.max_hp=55");
    assert_eq!([&curve[3]["win_rate"], &curve[3]["interval"]], [&odds["win_rate"], &odds["interval"]]);
}

#[test]
fn sweep_takes_each_level_or_round_steps() {
    let scratch = Scratch::new();
    let count =
        |sweep| items(&scratch.measure(&format!("sim C Scheme --sweep monsters.C.{sweep}"))["curve"]).len();
    assert_eq!(
        ["max_hp=1..30", "max_hp=100..1000", "speed_score=1..3", "max_hp=5..5"].map(count),
        [30, 19, 21, 1]
    );
    let text = scratch.run("sim C Scheme --sweep monsters.C.max_hp=35..40 --html page.html").ok();
    assert_says(&text, &["The favourite is Scheme from 35 to 36 and C from 37 to 40."]);
    assert_says(&scratch.read("page.html"), &["<polyline points=\"0.0,0.0 20.0,0.0 40.0,100.0 "]);
}
