//! `expert`. A little practice is enough for these small battles.

use super::*;

const QUICK: &str = "[strategies.quick]\ntype = 'expert'\npractice = 0.04\n\n";

fn fighter(name: &str, max_hp: u32, speed_score: u32, moves: &[&str]) -> String {
    let moves: Vec<_> = moves.iter().map(|keys| format!("{{ usage_limit = 40, {keys} }}")).collect();
    format!(
        "[monsters.{name}]\nmax_hp = {max_hp}\nspeed_score = {speed_score}\nmoves = [{}]\n\n",
        moves.join(",")
    )
}

fn rivals() -> Scratch {
    let ann = [
        "strength = 1",
        "type = 'dice_roll', strength = 2, sides = 3",
        "type = 'accuracy', strength = 7, odds = 0.7",
    ];
    let bob =
        ["type = 'charge_up', strength = 9", "type = 'dice_roll', strength = 3, sides = 3", "strength = 2"];
    let teams =
        "[teams.Pair]\nmembers = ['Ann', 'Bob']\nactive = 2\n\n[teams.Queue]\nmembers = ['Bob', 'Ann']\n\n";
    pack(&[fighter("Ann", 12, 3, &ann), fighter("Bob", 13, 4, &bob), teams.into(), QUICK.into()])
}

#[test]
fn against_itself_it_comes_near_to_best_play() {
    for rules in ["classic", "rounds"] {
        let [best, learnt] = ["", "--strategy quick"].map(|strategy| {
            number(&rivals().measure(&format!("solve Ann Bob --rules {rules} {strategy}"))["win_rate"])
        });
        assert!((best - learnt).abs() < 0.05, "{rules}: {learnt} is not {best}");
    }
}

#[test]
fn it_opens_well_in_a_round_where_both_roll_dice() {
    let rivals = "
        [monsters.Ann]
        max_hp = 24
        speed_score = 4
        moves = [
          { type = 'dice_roll', strength = 3, usage_limit = 20 },
          { type = 'accuracy', strength = 10, odds = 0.6, usage_limit = 3 },
          { type = 'healing', strength = 6, usage_limit = 1 },
        ]
        [monsters.Bob]
        max_hp = 26
        speed_score = 3.7
        moves = [
          { type = 'dice_roll', strength = 3, usage_limit = 20 },
          { type = 'accuracy', strength = 9, odds = 0.7, usage_limit = 2 },
        ]";
    let folder = pack(&[rivals.into()]);
    let [best, learnt] = ["", "--strategy expert"].map(|strategy| {
        number(&folder.measure(&format!("solve Ann Bob --rules rounds {strategy}"))["win_rate"])
    });
    assert!((best - learnt).abs() < 0.015, "{learnt} is not {best}");
}

#[test]
fn it_judges_a_chance_that_comes_after_other_rolls() {
    for (before, hits) in [
        ("math.random(12); math.random(12)", "random.chance(self.odds)"),
        ("random.chance(0.9); random.chance(1 / 16); math.random(85, 100)", "random.chance(self.odds)"),
        ("local _ = math.random() < 0.9", "math.random() < self.odds"),
    ] {
        let script = format!(
            "local Shot = Skill:extend('shot', {{ params = {{ odds = 0, fuss = false }} }})
            function Shot:apply_changes(_, foe)
              if self.fuss then {before} end
              if {hits} then foe:adjust_health(-1) end
            end
            return Shot"
        );
        let shot = |keys: &str| format!("type = 'shot', strength = 1, {keys}");
        let ann = [shot("odds = 0.33, fuss = true"), shot("odds = 0.4"), shot("odds = 0.32, fuss = true")];
        let ann = fighter("Ann", 3, 3, &ann.each_ref().map(String::as_str));
        let folder = pack(&[ann, fighter("Bob", 3, 3, &[&shot("odds = 0.4")]), QUICK.into()]);
        let odds =
            folder.with("scripts/shot.lua", script).measure("sim Ann Bob --strategy quick --battles 10000");
        // Ann has Bob's move, so she wins half if she sees that it is her best.
        assert!(number(&odds["win_rate"]) > 0.488, "{before}: {}", odds["win_rate"]);
    }
}

#[test]
fn it_beats_chance_with_a_bench_and_in_a_party() {
    for terms in ["Queue Queue", "Pair Pair", "Pair Pair --rules rounds"] {
        let odds = rivals().measure(&format!(
            "sim {terms} --strategy quick,random --set strategies.quick.practice=0.15 --battles 100"
        ));
        assert!(number(&odds["interval"][0]) > 0.6, "{terms}: {}", odds["win_rate"]);
    }
}

#[test]
fn it_beats_greedy_in_a_party_that_plays_in_rounds() {
    let terms = "--rules rounds --strategy expert,greedy --set strategies.expert.practice=0.1 --battles 30";
    let odds = Scratch::new().measure(&format!("sim Toolchain Toolchain {terms}"));
    assert!(number(&odds["win_rate"]) > 0.85, "{}", odds["win_rate"]);
}

#[test]
fn it_does_not_throw_away_a_battle_of_hundreds_of_turns() {
    let healer = |name: &str, [max_hp, speed_score, strength, cure, cures]: [u32; 5]| {
        format!(
            "[monsters.{name}]\nmax_hp = {max_hp}\nspeed_score = {speed_score}\nmoves = [
              {{ type = 'dice_roll', strength = {strength}, sides = 12, usage_limit = 900 }},
              {{ type = 'healing', strength = {cure}, usage_limit = {cures} }},
              {{ type = 'inflict', effect = 'debuff', strength = 3, usage_limit = 300 }},
              {{ type = 'accuracy', strength = 25, odds = 0.5, usage_limit = 5 }},
            ]\n"
        )
    };
    let folder = pack(&[healer("Ann", [500, 3, 3, 12, 200]), healer("Bob", [900, 4, 4, 9, 10])]);
    let odds = folder.measure("sim Ann Bob --strategy expert,greedy --battles 20");
    assert!(number(&odds["turns"]) > 20.0 * 200.0 && number(&odds["win_rate"]) > 0.85, "{odds}");
}

#[test]
fn in_a_long_battle_it_does_not_save_its_best_move_for_ever() {
    let healers = "
        [monsters.Ann]
        max_hp = 350
        speed_score = 3.8
        moves = [
          { type = 'dice_roll', strength = 3, usage_limit = 500 },
          { type = 'accuracy', strength = 10, odds = 0.7, usage_limit = 38 },
          { type = 'healing', strength = 6, usage_limit = 184 },
        ]
        [monsters.Bob]
        max_hp = 317
        speed_score = 4
        moves = [
          { type = 'dice_roll', strength = 2, usage_limit = 500 },
          { type = 'accuracy', strength = 10, odds = 0.7, usage_limit = 44 },
          { type = 'healing', strength = 12, usage_limit = 167 },
        ]";
    let odds = pack(&[healers.into()]).measure("sim Bob Ann --strategy expert,greedy --battles 20");
    assert!(number(&odds["win_rate"]) > 0.7, "{}", odds["win_rate"]);
}

#[test]
fn a_sure_winner_does_not_wait_for_ever() {
    // JavaScript runs out of moves, and COBOL mends and has a spent move to pass with.
    let moves = "[monsters.JavaScript]\nextends = 'JavaScript'\nmoves = ['type_coercion', 'left_pad']\n";
    let odds = pack(&[moves.into()]).measure("sim JavaScript COBOL --strategy expert --battles 100");
    assert!(number(&odds["turns"]) < 100.0 * 100.0 && number(&odds["win_rate"]) < 0.3, "{odds}");
}

#[test]
fn threads_change_nothing_and_the_lab_s_battle_can_be_played_again() {
    let folder = rivals();
    let [one, three] = [1, 3].map(|threads| {
        folder.measure(&format!("sim Bob Ann --strategy quick --battles 60 --threads {threads}"))
    });
    assert_eq!(one, three);
    assert!(items(&one["challengers"]).iter().all(|challenger| number(&challenger["gain"]) < 0.2));
    let win = &one["typical_wins"][0];
    for option in ["", "--explain"] {
        let transcript = folder.repeat(&format!("{} {option}", win["command"].as_str().unwrap())).ok();
        assert_says(&transcript, &[&format!("Bob {}/13 wins!", win["hp"])]);
    }
}

#[test]
fn in_a_round_it_mixes_and_cannot_see_the_other_s_choice() {
    let hand = r#"
        local Hand = Skill:extend("hand", { strength = 0, params = { beats = "" } })
        function Hand:apply_changes(me, foe)
          if me.speed_score < foe.speed_score or foe.last_skill.name == self.name then return end
          local loser = foe.last_skill.name == self.beats and foe or me
          loser:adjust_health(-1)
        end
        return Hand"#;
    let moves = [("rock", "scissors"), ("paper", "rock"), ("scissors", "paper")]
        .map(|(name, beats)| format!("type = 'hand', name = '{name}', beats = '{beats}'"));
    let moves = moves.each_ref().map(String::as_str);
    let folder = pack(&[fighter("Ann", 1, 1, &moves), fighter("Bob", 1, 2, &moves), QUICK.into()]);
    folder.write("scripts/hand.lua", hand);
    let odds = folder.measure("sim Ann Bob --rules rounds --strategy cycle,quick --battles 400");
    assert!((0.3..0.7).contains(&number(&odds["win_rate"])), "{}", odds["win_rate"]);
    let solved = folder.measure("solve Ann Bob --rules rounds --set rules.rounds.turn_limit=2");
    assert_eq!(items(&solved["choices"]).len(), 3);
    assert!(
        items(&solved["choices"]).iter().all(|choice| (number(&choice["share"]) - 1.0 / 3.0).abs() < 1e-6)
    );
}

#[test]
fn a_harmless_edit_is_no_change() {
    let (folder, written) = (rivals(), rivals().read("content/monsters.toml"));
    let old = written.replace("speed_score = 3", "speed_score = 3.01");
    folder.write("old.toml", &old);
    folder.write("renamed.toml", old.replace("usage_limit = 40", "usage_limit = 41, description = 'New.'"));
    // The order of turns stays the same, but the learner sees other numbers.
    folder.write("nudged.toml", old.replace("3.01", "3.03"));
    for new in ["renamed", "nudged"] {
        let arguments = format!(
            "compare {0}/old.toml {0}/{new}.toml --strategy quick --battles 300",
            folder.path("").display()
        );
        assert_eq!(Scratch::new().measure(&arguments)["changed"], false, "{new}");
    }
}

/// Moves that pay off later, and so take some learning.
fn planners() -> Scratch {
    let cy = [
        "type = 'dice_roll', strength = 2",
        "type = 'inflict', effect = 'bomb', with = { damage = 8 }",
        "type = 'accuracy', strength = 8, odds = 0.7",
    ];
    let di = [
        "type = 'charge_up', strength = 14",
        "type = 'dice_roll', strength = 2",
        "type = 'inflict', strength = 1",
    ];
    pack(&[fighter("Cy", 45, 3, &cy), fighter("Di", 50, 3, &di), QUICK.into()])
}

#[test]
fn tune_takes_the_learner_s_noise_for_no_change() {
    // All these speeds give one order of turns, but the learner sees other numbers.
    let nudge = "monsters.Cy.speed_score --set monsters.Cy.speed_score=3.04 --range 3.01..3.07 --step 0.01";
    let terms =
        "--set monsters.Cy.max_hp=50 --strategy quick --set strategies.quick.practice=0.05 --battles 200";
    let arguments = format!("tune {nudge} --against Di --target 9 {terms} --format json");
    let tuning: Value = serde_json::from_str(&planners().run(&arguments).stdout).unwrap();
    let curve = items(&tuning["curve"]);
    assert!(curve.iter().any(|point| point["win_rate"] != curve[0]["win_rate"]), "there is no noise to test");
    assert_eq!(tuning["value"], 3.04);
}

#[test]
fn tune_finds_under_it_what_best_play_confirms() {
    let folder = rivals();
    let found =
        folder.measure("tune monsters.Ann.max_hp --against Bob --target 90 --strategy quick --battles 800");
    let best = folder.measure(&format!("solve Ann Bob --set monsters.Ann.max_hp={}", found["value"]));
    assert!(found["value"] != 12 && (number(&best["win_rate"]) - 0.9).abs() < 0.07, "{found}");
}

#[test]
fn every_report_gives_each_side_its_own_challenger() {
    let (folder, terms) = (planners(), "--strategy quick --battles 4");
    let gains = |report: &Value| [0, 1].map(|side| number(&report["challengers"][side]["gain"]));
    let [cy, di] = gains(&folder.measure(&format!("sim Cy Di {terms}")));
    assert_ne!(cy, di);
    assert_eq!(gains(&folder.measure(&format!("sim Di Cy {terms}"))), [di, cy]);
    let match_up = &folder.measure(&format!("tournament Cy Di {terms}"))["matchups"][0];
    assert_eq!(gains(match_up), if match_up["names"][0] == "Cy" { [cy, di] } else { [di, cy] });
    let says = |strategy| rivals().run(&format!("tournament Ann Bob --strategy {strategy} --battles 4")).ok();
    assert_says(&says("quick"), &["The intervals cover the dice only. A fresh challenger gains"]);
    assert!(!says("greedy").contains("challenger"));
}

#[test]
fn a_challenger_gains_much_against_one_that_has_hardly_practised() {
    let gain = |practice: f64| {
        let terms = format!("--strategy quick --set strategies.quick.practice={practice} --battles 2");
        let odds = pack(&[QUICK.into()]).measure(&format!("sim Python SQL {terms}"));
        items(&odds["challengers"]).iter().map(|one| number(&one["gain"])).fold(f64::MIN, f64::max)
    };
    let [little, much] = [0.001, 0.5].map(gain);
    assert!(little > 0.1 && much < 0.03, "{little} and {much}");
}

#[test]
fn a_pack_keeps_its_own_expert() {
    let own = "local Own = Strategy:extend('expert')\nfunction Own:choose() return 1 end\nreturn Own";
    let transcript =
        rivals().with("scripts/expert.lua", own).run("battle Ann Ann --strategy expert --seed 1").ok();
    assert!(!transcript.contains("dice_roll") && !transcript.contains("accuracy"), "{transcript}");
}

#[test]
fn odds_tell_a_sure_win_from_a_sure_loss() {
    use codemon::{Engine, Limits, Options, Packs, Source};
    let content =
        fighter("Ann", 5, 1, &["strength = 0", "strength = 9"]) + &fighter("Bob", 5, 1, &["strength = 9"]);
    let packs =
        Packs::load(&[""; 0], Limits::default()).unwrap().with(Source::new("two.toml", content)).unwrap();
    let engine = Engine::new(packs, Options::default()).unwrap();
    let [ann, bob] = ["Ann", "Bob"].map(|name| engine.team(name).unwrap());
    let mut battle = engine.battle(&ann, &bob, &engine.terms(&["classic"], &["cycle"]).unwrap(), 1).unwrap();
    let odds = battle.expert_odds().unwrap();
    assert!(odds.len() == 2 && odds[0] < 0.05 && odds[1] == 1.0, "{odds:?}");
    assert_eq!(battle.turn(), 1);
}

#[test]
fn its_odds_are_the_hint_of_play_and_serve() {
    let folder = pack(&[
        fighter("Ann", 5, 1, &["name = 'wait', strength = 0", "name = 'smite', strength = 9"]),
        fighter("Bob", 5, 1, &["strength = 9"]),
    ]);
    let answer = |arguments: &str, input: &str| {
        folder.write("input", input);
        let input = std::fs::File::open(folder.path("input")).unwrap();
        crate::support::Ran::from(
            crate::support::command(folder.path("")).args(arguments.split(' ')).stdin(input),
        )
    };
    assert_says(&answer("battle Ann Bob --play", "?\n2\n").stderr, &["2. smite wins about 100%"]);
    let requests = r#"{"jsonrpc":"2.0","id":1,"method":"start","params":["Ann","Bob"]}
        {"jsonrpc":"2.0","id":2,"method":"hint","params":[1]}
"#;
    let reply: Value = serde_json::from_str(answer("serve", requests).ok().lines().nth(1).unwrap()).unwrap();
    let odds = &reply["result"]["odds"];
    assert!(number(&odds[0]) < 0.05 && number(&odds[1]) == 1.0, "{reply}");
}
