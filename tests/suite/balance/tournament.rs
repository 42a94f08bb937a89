//! `codemon tournament`

use serde_json::json;

use super::*;

fn names(standings: &Value) -> Vec<&str> {
    items(standings).iter().map(|standing| standing["name"].as_str().unwrap()).collect()
}

fn ladder() -> Scratch {
    pack(&[plodder("Weak", 10, 1), plodder("Top", 101, 10), plodder("Near", 100, 10)])
}

/// `.ci/balance` has the checks under `expert`, which need a release build.
#[test]
fn base_roster_is_even_enough_under_cycle() {
    Scratch::new().run("tournament --without Scheme,C --require 35..65 --battles 200").ok();
}

#[test]
fn own_monsters_play_if_there_are_any() {
    assert_eq!(names(&ladder().measure("tournament")["standings"]), ["Top", "Near", "Weak"]);
    assert_eq!(names(&ladder().measure("tournament --without top")["standings"]), ["Near", "Weak"]);
    assert_eq!(names(&ladder().measure("tournament Weak C c")["standings"]), ["C", "Weak"]);
    let patches = "[monsters.C]\nextends = 'C'\n[monsters.Go]\nextends = 'Go'";
    let patched = Scratch::pack().with("content/patches.toml", patches).measure("tournament --battles 2");
    assert!(names(&patched["standings"]).contains(&"Scheme"));
    assert!(names(&ladder().measure("tournament --teams --battles 2")["standings"]).contains(&"Systems"));
}

#[test]
fn standing_is_the_mean_of_match_ups_and_exact_ones_weigh_the_same() {
    let scratch = pack(&[flipper("Imp", 1.0, 0.3), plodder("Ogre", 99, 99), plodder("Post", 1, 1)]);
    let against_imp = number(&scratch.measure("sim Ogre Imp --battles 1000")["win_rate"]);
    let tournament = scratch.measure("tournament");
    assert_eq!(number(&named(&tournament["standings"], "Ogre")["win_rate"]), (against_imp + 1.0) / 2.0);
    assert_eq!(tournament["battles"], 2002);
}

#[test]
fn narrow_loss_is_not_hopeless() {
    let tournament = ladder().measure("tournament");
    let losers: Vec<_> = items(&tournament["matchups"]).iter().map(|pair| &pair["hopeless_for"]).collect();
    assert_eq!(losers, [&json!(null), &json!("Weak"), &json!("Weak")]);
    assert_eq!(tournament["matchups"][0]["win_rate"], 1.0);
    let parts = [
        "Too strong, above 55%: Top (100.0%).",
        "Too weak, below 45%: Weak",
        "2 of 3 match-ups are hopeless",
    ];
    assert_says(&ladder().run("tournament").ok(), &parts);
}

#[test]
fn few_battles_condemn_nobody() {
    let text = pack(&[flipper("Imp", 1.0, 0.5), plodder("Post", 9, 1)]).run("tournament --battles 3").ok();
    assert_says(&text, &["perhaps by luck", "too few battles to tell"]);
    assert!(!text.contains("Too strong") && !text.contains("is hopeless"));
}

#[test]
fn require_fails_after_the_report_and_names_who_is_outside() {
    let ran = ladder().run("tournament --require 40..60% --html page.html --format csv");
    assert_says(&ran.stdout, &["Near,0.500000,0.500000,0.500000,true,fair,0.000000,,1.000000"]);
    assert!(!ran.fails(&["40% to 60%", "Top (100.0%)", "Weak (0.0%)"]).contains("Near"));
    ladder().run("tournament --require 0..100").ok();
    for wrong in ["0.4..0.6", "60..40", "40-60", "40..160"] {
        assert_eq!(ladder().run(&format!("tournament --require {wrong}")).code, Some(2), "{wrong}");
    }
}

#[test]
fn skills_are_measured_against_a_pass() {
    let mixed = r#"[monsters.Mixed]
        max_hp = 50
        speed_score = 1
        moves = [{ name = "idle", strength = 0, usage_limit = 9 }, { name = "smash", strength = 99, usage_limit = 1 }]
        [monsters.Fool]
        extends = "Mixed"
        moves = [{ name = "flip", type = "coin", odds = 0.2, strength = 0, usage_limit = 1 }, "iteration"]
    "#;
    let scratch = pack(&[mixed.to_owned(), plodder("Post", 10, 1)]);
    let skills = &scratch.measure("tournament Mixed Post --skills")["skills"];
    let worths = [0, 1].map(|index| ["skill", "worth", "health"].map(|key| skills[index][key].clone()));
    assert_eq!(json!(worths), json!([["idle", 0.0, 0.0], ["smash", 1.0, 60.0]]));
    let flip = &scratch.measure("tournament Fool Post --skills")["skills"][1];
    assert_eq!([&flip["skill"], &flip["win_rate_without"]], [&json!("flip"), &json!(1.0)]);
    assert!((number(&flip["interval"][0])..number(&flip["interval"][1])).contains(&-0.8), "{flip}");
    assert_says(&scratch.run("tournament Fool Post --skills").ok(), &["Worse than passing: Fool's flip."]);
}

#[test]
fn picks_hopeless_match_ups_and_useless_skills_can_each_fail_it() {
    ladder().run("tournament --max-picks 60").fails(&["over 60% of the picks: Top (100.0%)"]);
    ladder().run("tournament --forbid hopeless").fails(&["hopeless: ", "Weak against Top"]);
    ladder().run("tournament Top Near --forbid hopeless --max-picks 100").ok();
    ladder().run("tournament --forbid useless").fails(&["in any match-up: Weak's hit"]);
    let even =
        pack(&[plodder("A", 50, 10), plodder("B", 50, 10)]).run("tournament --max-picks 50 --forbid useless");
    assert_says(&even.ok(), &["Every skill is worth using in some match-up."]);
}

#[test]
fn names_stay_text_in_the_page_the_sheet_and_the_terminal() {
    let scratch = pack(&[plodder("=<b>\\u001b[2J", 10, 1), plodder("</style>&", 30, 1)]);
    let text = scratch.run("tournament --skills --html page.html").ok();
    let (page, sheet) = (scratch.read("page.html"), scratch.run("tournament --format csv").ok());
    assert_says(&page, &["=&lt;b&gt;", "style&gt;&amp;", "id=\"entrant-1\""]);
    assert_says(&sheet, &["\n'=<b>"]);
    assert_eq!(page.matches("</style>").count(), 1);
    assert!([text, page, sheet].iter().all(|form| !form.contains('\u{1b}')));
}

#[test]
fn page_of_a_large_roster_maps_its_two_ends() {
    let scratch = pack(&(1..=130).map(|size| plodder(&format!("M{size}"), size, 50)).collect::<Vec<_>>());
    scratch.run("tournament --html page.html").ok();
    let page = scratch.read("page.html");
    assert_eq!([page.matches("<article").count(), page.matches("scope=\"col\"").count()], [130, 120]);
    assert_says(&page, &["Only the 60 strongest and the 60 weakest"]);
}

#[test]
fn what_cannot_be_a_tournament_is_refused() {
    ladder().run("tournament Top top").fails(&["needs two"]);
    ladder().run("tournament --without Tip").fails(&["`Top`"]);
    ladder().run("tournament --strategy greedy,random").fails(&["use `sim`"]);
    ladder().run("tournament --limit entrants=2").fails(&["too many entrants"]);
    ladder().run("tournament --html no/such/page.html").fails(&["cannot write"]);
}

#[test]
fn match_up_that_is_never_won_is_hopeless_or_too_short_to_tell() {
    let scratch = pack(&[brawler("God", 9_999, 1.0), plodder("Ant", 1, 1)]);
    let text = scratch.run("tournament --battles 72").ok();
    assert_says(&text, &["Perhaps hopeless, but there are too few battles to tell: Ant against God (0.0%)."]);
    assert!(!text.contains("No match-up"));
    assert_eq!(scratch.measure("tournament --battles 74")["matchups"][0]["hopeless_for"], "Ant");
}

#[test]
fn outliers_are_named_first_and_the_rest_are_judged_among_themselves() {
    let sound = ["A", "B", "D", "E"].map(|name| plodder(name, 50, 10));
    let scratch = pack(&[&sound[..], &[plodder("Flea", 1, 1)]].concat());
    assert_says(
        &scratch.run("tournament").ok(),
        &["Far too weak: Flea (0.0%).\nThat shifts", "They are all within"],
    );
    let standing = named(&scratch.measure("tournament")["standings"], "A").clone();
    let judged = [&standing["win_rate"], &standing["among_the_rest"]["win_rate"], &standing["verdict"]];
    assert_eq!(json!(judged), json!([0.625, 0.5, "fair"]));
    assert!(!scratch.run("tournament --require 45..55").fails(&["Flea"]).contains("A ("));
}

#[test]
fn even_standings_that_come_of_draws_or_of_few_battles_say_so() {
    assert_says(
        &pack(&[plodder("Rock", 500, 1), plodder("Wall", 500, 2)]).run("tournament").ok(),
        &["100.0% of the battles are draws"],
    );
    let text = pack(&[flipper("Imp", 1.0, 0.5), plodder("Post", 9, 1)]).run("tournament --battles 300").ok();
    assert_says(&text, &["perhaps by luck", "First place is within luck of the second."]);
}

#[test]
fn pick_rates_are_the_nash_mix() {
    let hand = |name: &str, element: &str| {
        monster(name, 30, 2.0, "strength = 10").replace("moves", &format!("element = '{element}'\nmoves"))
    };
    let hands = [
        hand("Rock", "fire"),
        hand("Paper", "water"),
        hand("S1", "grass"),
        hand("S2", "grass"),
        plodder("Post", 9, 1),
    ];
    let standings = &pack(&hands).measure("tournament --rules elemental")["standings"];
    let sixths = ["Rock", "Paper", "S1", "S2", "Post"]
        .map(|name| (number(&named(standings, name)["pick_rate"]) * 6e3).round() / 1e3);
    assert_eq!(sixths, [2.0, 2.0, 1.0, 1.0, 0.0]);
}

#[test]
fn each_strategy_gets_its_own_tournament_in_the_order_given() {
    let scratch = Scratch::new();
    let play = |options: &str| {
        scratch.measure(&format!("tournament Go Lua Zig --battles 60 {options}"))["standings"].clone()
    };
    let alone = ["greedy", "cycle", "random"]
        .map(|strategy| named(&play(&format!("--strategy {strategy}")), "Go")["win_rate"].clone());
    let go = named(&play("--strategies greedy,cycle,random"), "Go").clone();
    assert_eq!([&go["win_rates"], &go["win_rate"]], [&json!(alone), &alone[2]]);
    scratch
        .run("tournament Go Zig --battles 60 --strategies greedy,cycle --require 30..70")
        .fails(&["under greedy"]);
    scratch.run("tournament --strategies search,gredy").fails(&["`greedy`"]);
}

#[test]
fn some_meet_only_the_foes_that_are_named() {
    let scratch = pack(&[&brawlers()[..], &[plodder("Post", 9, 1)]].concat());
    let tournament = scratch.measure("tournament --against Cy,Post --battles 200 --skills --html page.html");
    assert_eq!(
        [names(&tournament["standings"]), names(&tournament["foes"])],
        [["Bob", "Ann"], ["Cy", "Post"]]
    );
    let against_cy = number(&scratch.measure("sim Ann Cy --battles 200")["win_rate"]);
    assert_eq!(number(&tournament["standings"][1]["win_rate"]), (against_cy + 1.0) / 2.0);
    assert_eq!([items(&tournament["matchups"]).len(), items(&tournament["skills"]).len()], [4, 2]);
    assert_says(
        &scratch.run("tournament Ann --against Cy --format csv").ok(),
        &["verdict,vs Cy,pick_rate\nAnn,"],
    );
}
