//! `solve`, against sums by hand, a plain recursion, and `sim`.

use std::collections::HashMap;

use codemon::{Battle, Choice, Engine, Lab, Limits, Options, Packs, Plan, Position, Side, Source};
use proptest::prelude::*;

use super::*;
use crate::support::seeded;

/// Among them are moves that read health, uses and last moves, cut uses, heal, and take no time.
const MOVES: [&str; 14] = [
    "type = 'execute', strength = 2, threshold = 0.5",
    "type = 'vampiric', strength = 2",
    "type = 'recoil', strength = 6, share = 0.5",
    "type = 'multi_hit', strength = 1, max_hits = 4",
    "strength = 4",
    "type = 'dice_roll', strength = 1, sides = 3",
    "type = 'accuracy', strength = 7, odds = 0.5",
    "type = 'healing', strength = 4",
    "type = 'charge_up', strength = 9",
    "type = 'sabotage', strength = 3, uses = 1",
    "type = 'copy'",
    "type = 'fast', strength = 2",
    "type = 'inflict', strength = 2, effect = 'stunned', odds = 0.5",
    "type = 'fading'",
];

const FADING: &str = r#"
local Fading = Skill:extend("fading", { strength = 0 })
function Fading:apply_changes(me, foe) foe:adjust_health(-self.usage_left - 1) end
return Fading"#;

const EFFECTS: [&str; 8] = [
    "",
    "",
    "{ type = 'berry', amount = 4 }",
    "{ type = 'revive' }",
    "{ type = 'shield', amount = 3 }",
    "{ type = 'thorns', damage = 1, least_hit = 3 }",
    "{ type = 'regeneration', amount = 1 }",
    "{ type = 'mana' }",
];

fn small_monster(name: &'static str) -> impl Strategy<Value = String> {
    let skill = (0..MOVES.len(), prop::sample::select(&[1, 2, 3, 5, 20][..]), -1..=1);
    (7..14, 2..5, [skill.clone(), skill], 0..EFFECTS.len()).prop_map(move |(max_hp, speed, moves, effect)| {
        let moves = moves.map(|(kind, uses, priority)| {
            format!("{{ {}, usage_limit = {uses}, priority = {priority} }}", MOVES[kind])
        });
        let (moves, effect) = (moves.join(","), EFFECTS[effect]);
        format!("[monsters.{name}]\nmax_hp = {max_hp}\nspeed_score = {speed}\nmoves = [{moves}]\neffects = [{effect}]\n")
    })
}

#[derive(Clone, Copy)]
struct Terms {
    turn_limit: u32,
    in_rounds: bool,
    /// None for best play.
    strategy: Option<&'static str>,
}

/// The first side's win rate, by trying all there is to try. In best play each monster has two moves.
fn plain(battle: &mut Battle, terms: Terms, known: &mut HashMap<Position, f64>) -> f64 {
    if let Some(outcome) = battle.outcome() {
        return outcome.winner().map_or(0.5, |side| f64::from(side == Side::One));
    } else if let Some(&rate) = known.get(battle.position()) {
        return rate;
    }
    let side = battle.next_to_act();
    let mut after = |moves: &[Option<usize>]| {
        let mut sum = 0.0;
        let play = |battle: &mut Battle| {
            moves.iter().try_for_each(|&index| battle.step(index.map(Choice::Move)))?;
            battle.decision().map(drop)
        };
        let add = |battle: &mut Battle, share: f64| {
            sum += share * plain(battle, terms, known);
            Ok(())
        };
        battle.each_outcome(play, add).unwrap();
        sum
    };
    let rate = if terms.strategy.is_some() {
        after(&[None])
    } else if terms.in_rounds {
        let [a, b, c, d] = [[0, 0], [0, 1], [1, 0], [1, 1]].map(|moves| after(&moves.map(Some)));
        let (low, high) = (a.min(b).max(c.min(d)), a.max(c).min(b.max(d)));
        if high - low < 1e-9 { low } else { (a * d - b * c) / (a + d - b - c) }
    } else if side == Side::One {
        after(&[Some(0)]).max(after(&[Some(1)]))
    } else {
        after(&[Some(0)]).min(after(&[Some(1)]))
    };
    known.insert(battle.position().clone(), rate);
    rate
}

/// Moves that never run out, and that move the clocks or look at them.
const LASTING_MOVES: [&str; 7] = [
    "type = 'dice_roll', strength = 1, sides = 4",
    "type = 'critical_hit', strength = 3",
    "type = 'fast', strength = 4",
    "type = 'inflict', strength = 2, effect = 'slow', odds = 0.5",
    "type = 'inflict', strength = 2, effect = 'haste', target = 'me'",
    "type = 'recoil', strength = 7",
    "type = 'timely'",
];

const TIMELY: &str = r#"
local Timely = Skill:extend("timely", { strength = 0 })
function Timely:apply_changes(me, foe)
  foe:adjust_health(-2 - (me.hp < 6 and me.field.turn % 3 or math.floor(me.next_turn_time) % 4))
end
return Timely"#;

/// Two of these come to the same health at many times, with ties that are exact and ties that rounding settles.
fn lasting_monster(name: &'static str) -> impl Strategy<Value = String> {
    let speed = prop::sample::select(&[2.0, 3.0, 1.5, 2.1, 2.8, 4.2, 2.9][..]);
    (9..14, speed, 0..2_usize, 0..LASTING_MOVES.len()).prop_map(move |(max_hp, speed, one, two)| {
        let moves = [one, two].map(|kind| format!("{{ {}, usage_limit = 50 }}", LASTING_MOVES[kind]));
        format!(
            "[monsters.{name}]\nmax_hp = {max_hp}\nspeed_score = {speed}\nmoves = [{}]\n",
            moves.join(",")
        )
    })
}

fn assert_solved_as_plainly(monsters: &str, terms: Terms) {
    let Terms { turn_limit, in_rounds, strategy } = terms;
    let content = format!(
        "{monsters}[rules.short]\ntype = 'classic'\nturn_limit = {turn_limit}\nin_rounds = {in_rounds}"
    );
    let load = |solve_megabytes| {
        let mut limits = Limits::default();
        limits.solve_megabytes = solve_megabytes;
        let mut packs = Packs::load(&[""; 0], limits).unwrap();
        for (name, text) in [("fading.lua", FADING), ("timely.lua", TIMELY), ("small.toml", &content)] {
            packs = packs.with(Source::new(name, text)).unwrap();
        }
        std::sync::Arc::new(packs)
    };
    let engine = Engine::new(load(1), Options::default()).unwrap();
    let [a, b] = ["A", "B"].map(|name| engine.team(name).unwrap());
    let mut battle =
        engine.match_up(&a, &b, &engine.terms(&["short"], &[strategy.unwrap_or("cycle")]).unwrap());
    battle.start(0).unwrap();
    battle.decision().unwrap();
    let truth = plain(&mut battle, terms, &mut HashMap::new());

    // With little memory, even a small duel is swept and not searched.
    for megabytes in [1_024].into_iter().chain((strategy.is_none() && !in_rounds).then_some(6)) {
        let strategies = strategy.into_iter().map(String::from).collect();
        let plan = Plan { rules: vec!["short".into()], strategies, keeps_seats: true, ..Plan::default() };
        let solution = Lab::new(load(megabytes), plan).unwrap().solve("A", "B").unwrap();
        assert!(solution.is_exact());
        assert!((solution.bounds()[0] - truth).abs() < 1e-7, "{:?} is not {truth}", solution.bounds());
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn best_play_is_that_of_a_plain_recursion(a in small_monster("A"), b in small_monster("B"), in_rounds: bool) {
        assert_solved_as_plainly(&(a + &b), Terms { turn_limit: 12, in_rounds, strategy: None });
    }

    #[test]
    fn fixed_play_is_that_of_a_plain_recursion(
        a in small_monster("A"),
        b in small_monster("B"),
        in_rounds: bool,
        strategy in prop::sample::select(&["cycle", "random"][..]),
    ) {
        assert_solved_as_plainly(&(a + &b), Terms { turn_limit: 20, in_rounds, strategy: Some(strategy) });
    }

    #[test]
    fn fixed_play_of_teams_is_that_of_a_plain_recursion(
        monsters in ["C1", "C2", "C3"].map(small_monster),
        active in 1..=2,
        in_rounds: bool,
    ) {
        let teams = format!("[teams.A]\nmembers = ['C1', 'C2']\nactive = {active}\n[teams.B]\nmembers = ['C3', 'C1']\n");
        let terms = Terms { turn_limit: 16, in_rounds, strategy: Some("cycle") };
        assert_solved_as_plainly(&(monsters.concat() + &teams), terms);
    }

    #[test]
    fn merging_positions_of_different_times_changes_no_odds(
        a in lasting_monster("A"),
        b in lasting_monster("B"),
        turn_limit in prop::sample::select(&[7, 100, 100][..]),
        in_rounds in prop::bool::weighted(0.2),
    ) {
        assert_solved_as_plainly(&(a + &b), Terms { turn_limit, in_rounds, strategy: None });
    }
}

#[test]
fn many_uses_can_still_run_out() {
    let moves = [0.1, 0.05]
        .map(|odds| format!("{{ type = 'accuracy', strength = 1, odds = {odds}, usage_limit = 16 }}"));
    let monsters = format!("[monsters.A]\nmax_hp = 2\nspeed_score = 1\nmoves = [{}]\n", moves.join(","))
        + "[monsters.B]\nmax_hp = 3\nspeed_score = 9\n\
           moves = [{ strength = 0, usage_limit = 1 }, { type = 'accuracy', strength = 1, odds = 0.5, usage_limit = 4 }]\n";
    for strategy in [None, Some("random")] {
        assert_solved_as_plainly(&monsters, Terms { turn_limit: 60, in_rounds: false, strategy });
    }
}

#[test]
fn a_sweep_tells_what_the_search_does() {
    let arguments =
        "solve Ruby COBOL --set monsters.Ruby.max_hp=30 --set monsters.COBOL.max_hp=28 --keep-seats";
    let [searched, swept] = [4_096, 4].map(|megabytes| {
        Scratch::new().run(&format!("{arguments} --limit solve_megabytes={megabytes}")).ok()
    });
    let [searched, swept] = [&searched, &swept].map(|report| report.split_once('\n').unwrap());
    assert_ne!(searched.0, swept.0, "the two count their positions differently");
    assert_eq!(searched.1, swept.1);
}

#[test]
fn millions_of_positions_fit_in_little_memory() {
    let solved = Scratch::new().measure("solve Rust Haskell --keep-seats --limit solve_megabytes=32");
    assert!(solved["exact"] == true && number(&solved["positions"]) > 1e6, "{solved}");
    assert_eq!(items(&solved["seats"][0]["main_line"]).last().unwrap()["exact"], true);
}

#[test]
fn fixed_strategies_give_what_sim_measures() {
    let small = "--set monsters.Go.max_hp=14 --set monsters.Ruby.max_hp=12 --set rules.rounds.turn_limit=8";
    for terms in ["cycle", "random", "greedy,cycle", "random --rules rounds"] {
        let arguments = format!("Go Ruby {small} --strategy {terms}");
        let solved = Scratch::new().measure(&format!("solve {arguments}"));
        let rate = number(&Scratch::new().measure(&format!("sim {arguments} --battles 3000"))["win_rate"]);
        assert_eq!(solved["exact"], true);
        assert!((number(&solved["win_rate"]) - rate).abs() < 0.03, "{terms}: {solved} against {rate}");
    }
}

#[test]
fn a_fraction_that_is_only_compared_is_a_chance() {
    let tosser = monster("Ann", 10, 1.0, "type = 'coin', strength = 0, odds = 0.3, draws = 0.25");
    let solved = pack(&[tosser, plodder("Bob", 10, 1)]).measure("solve Ann Bob");
    assert_eq!((number(&solved["win_rate"]), &solved["choices"][0]["name"]), (0.425, &"hit".into()));
}

#[test]
fn a_fraction_that_cannot_be_gone_through_is_named_by_its_line() {
    let script = FADING.replace("self.usage_left", "math.floor(math.random() * 9)");
    let folder = pack(&[monster("Ann", 10, 1.0, "type = 'fading'")]).with("scripts/fading.lua", script);
    folder.run("solve Ann C").fails(&["too many outcomes", "fading.lua:3"]);
}

#[test]
fn positions_that_recur_are_solved() {
    let duellist = |name, speed| monster(name, 1, speed, "type = 'accuracy', strength = 1, odds = 0.02");
    let folder = pack(&[duellist("Ann", 1.0), duellist("Bob", 1.0)].map(|text| text.replace("99", "99999")));
    let solved = folder.measure("solve Ann Bob --keep-seats");
    assert!((number(&solved["win_rate"]) - 1.0 / 1.98).abs() < 1e-9, "{solved}");
}

#[test]
fn it_names_the_best_choice_and_the_move_that_is_never_needed() {
    let moves =
        "[{ name = 'tap', strength = 1, usage_limit = 9 }, { name = 'slam', strength = 5, usage_limit = 9 }]";
    let ann = format!("[monsters.Ann]\nmax_hp = 10\nspeed_score = 8\nmoves = {moves}\n");
    let folder = pack(&[ann, plodder("Bob", 10, 5)]);
    let solved = folder.measure("solve Ann Bob");
    assert_eq!(["tap", "slam"].map(|name| number(&named(&solved["choices"], name)["win_rate"])), [0.0, 1.0]);
    assert_eq!(items(&solved["seats"][0]["main_line"]).len(), 3);
    assert_says(&folder.run("solve Ann Bob").ok(), &["100.00% (exact)", "never needs Ann's tap."]);
}

#[test]
fn past_its_time_it_gives_bounds_and_the_sim_to_run() {
    for (players, terms) in [
        ("--strategy greedy", "--strategy greedy"),
        ("--rules rounds", "--rules rounds --strategy expert"),
        ("", "--strategy expert"),
    ] {
        let report = Scratch::new().run(&format!("solve Go Lua {players} --limit solve_seconds=0")).ok();
        assert_says(
            &report,
            &["(not settled)", "--limit solve_seconds=N", &format!("codemon sim Go Lua {terms}")],
        );
    }
}

#[test]
fn past_its_memory_it_gives_bounds_and_the_sim_to_run() {
    let folder = Scratch::new();
    let solved = folder.measure("solve Go Zig --limit solve_megabytes=1");
    assert_eq!((&solved["exact"], &solved["win_rate"]), (&false.into(), &Value::Null));
    assert!(number(&solved["bounds"][0]) < number(&solved["bounds"][1]));
    assert_says(solved["sim"].as_str().unwrap(), &["codemon sim Go Zig --strategy expert"]);
}
