//! What holds for any roster that is built from the shipped mechanics.

use codemon::{Engine, Event, Moment, Pace, Side};
use proptest::prelude::*;
use proptest::sample::{select, subsequence};

use super::engine;
use crate::support::{CHECKOUT, seeded};

const AIMS: [&str; 6] = ["foe", "ally", "fallen_ally", "all_foes", "all_allies", "self"];

/// The names of the scripts in a folder, so that a new mechanic is tested without being listed.
fn shipped(folder: &str) -> Vec<String> {
    let files = std::fs::read_dir(format!("{CHECKOUT}/scripts/{folder}")).unwrap();
    let mut names: Vec<_> =
        files.map(|file| file.unwrap().path().file_stem().unwrap().to_str().unwrap().to_owned()).collect();
    names.sort();
    names
}

fn effect() -> impl Strategy<Value = String> {
    select([shipped("effects"), ["debuff", "haste", "slow"].map(String::from).into()].concat())
}

fn skill() -> impl Strategy<Value = String> {
    let target = select(&["foe", "me", "foe_side", "my_side", "field"][..]);
    let kind = prop_oneof![
        2 => select(shipped("skills")).prop_map(|name| format!("type = {name:?}")),
        1 => (effect(), target)
            .prop_map(|(effect, target)| format!("type = 'inflict', effect = {effect:?}, target = {target:?}")),
    ];
    let aim = prop::option::weighted(0.25, select(&AIMS[..]));
    (kind, aim, 0..15, 0..12, 0..6).prop_map(|(kind, aim, strength, uses, cost)| {
        let aim = aim.map(|aim| format!(", aim = {aim:?}")).unwrap_or_default();
        format!("{{ {kind}{aim}, strength = {strength}, usage_limit = {uses}, mana_cost = {cost} }}")
    })
}

fn monster() -> impl Strategy<Value = String> {
    let lists = (prop::collection::vec(skill(), 1..4), prop::collection::vec(effect(), 0..3));
    let element = select(&["none", "fire", "water", "grass"][..]);
    (1..80, 1..7, element, lists).prop_map(|(hp, speed, element, (moves, effects))| {
        let moves = moves.join(", ");
        format!("max_hp = {hp}\nspeed_score = {speed}\nelement = {element:?}\nmoves = [{moves}]\neffects = {effects:?}")
    })
}

/// Monsters with names of their own, in the teams `One` and `Two`.
fn roster() -> impl Strategy<Value = String> {
    let team = |team: &'static str| {
        (prop::collection::vec(monster(), 1..5), 1..4).prop_map(move |(monsters, active)| {
            let names: Vec<_> = (0..monsters.len()).map(|index| format!("{team}{index}")).collect();
            let entries =
                names.iter().zip(monsters).map(|(name, keys)| format!("[monsters.{name}]\n{keys}\n"));
            format!("{}[teams.{team}]\nmembers = {names:?}\nactive = {active}\n", entries.collect::<String>())
        })
    };
    (team("One"), team("Two")).prop_map(|(one, two)| one + &two)
}

/// Follows each monster's health through the events: it stays in bounds, and every change has a cause
/// that is in a line of its own or in the line of the skill that is being used.
fn audit(engine: &Engine, rules: &[&str], strategy: &str, seed: u64) -> Vec<Moment> {
    let [one, two] = ["One", "Two"].map(|name| engine.team(name).unwrap());
    let mut battle = engine.battle(&one, &two, &engine.terms(rules, &[strategy]).unwrap(), seed).unwrap();
    battle.finish().unwrap();
    let fighters: Vec<_> =
        [Side::One, Side::Two].into_iter().flat_map(|side| battle.fighters(side)).collect();
    for status in fighters.iter().map(|fighter| &fighter.status) {
        let (mut hp, mut shown) = (status.max_hp, None);
        for moment in battle.events() {
            match &moment.event {
                Event::Use { skill, .. } => shown = Some((moment.turn, &skill.name)),
                Event::Cast { skill, .. } => shown = Some((moment.turn, skill)),
                Event::Health { monster, change, skill, effect, .. }
                    if (monster.side, monster.member) == (status.side, status.member) =>
                {
                    hp += i64::from(*change);
                    assert!(hp == monster.hp && (0..=status.max_hp).contains(&hp), "{moment:?}");
                    let cause = effect.as_ref().or(skill.as_ref()).expect("a change has a cause");
                    match moment.line() {
                        Some(line) => assert!(line.ends_with(&**cause), "{line}"),
                        None => assert_eq!(shown, Some((moment.turn, cause))),
                    }
                }
                _ => {}
            }
        }
        assert_eq!(hp, status.hp);
    }
    assert!(matches!(battle.events().last().unwrap().event, Event::Win { .. } | Event::Draw { .. }));
    let mut unrecorded = engine.match_up(&one, &two, &engine.terms(rules, &[strategy]).unwrap());
    assert_eq!((unrecorded.play(seed).ok(), unrecorded.turn()), (battle.outcome(), battle.turn()));
    let is_told = |moment: &&Moment| !matches!(moment.event, Event::Explanation { .. });
    battle.events().iter().filter(is_told).cloned().collect()
}

#[test]
fn every_shipped_skill_and_effect_works_in_a_party_under_both_orders() {
    let skills = shipped("skills").into_iter().map(|name| (name.clone(), format!("type = {name:?}")));
    let effects = shipped("effects").into_iter().flat_map(|name| {
        ["foe", "me", "my_side", "field"]
            .map(|target| (name.clone(), format!("type = 'inflict', effect = {name:?}, target = {target:?}")))
    });
    for (name, keys) in skills.chain(effects) {
        let roster = format!(
            "[monsters.User]\nextends = 'Scheme'\nmax_hp = 60\n\
            moves = [{{ name = 'tried', {keys}, strength = 4, usage_limit = 9 }}, 'eval']\n\
            [teams.One]\nmembers = ['Scheme', 'User', 'C', 'User']\nactive = 3\n\
            [teams.Two]\nmembers = ['C', 'Scheme', 'User']\nactive = 2"
        );
        let engine = engine(&roster, Pace::Remember);
        for rules in ["classic", "rounds"] {
            let events =
                [audit(&engine, &[rules], "cycle", 1), audit(&engine, &[rules], "random", 2)].concat();
            let is_use = |moment: &Moment| matches!(&moment.event, Event::Use { skill, .. } if &*skill.name == "tried");
            assert!(events.iter().any(is_use), "{name} under {rules}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn any_battle_ends_accounts_for_all_health_and_repeats_from_its_seed(
        roster in roster(),
        rules in subsequence(&["sudden_death", "elemental", "rounds"][..], 0..=3),
        strategy in select(&["cycle", "random", "greedy"][..]),
        seed in any::<u64>(),
    ) {
        let remembering = engine(&roster, Pace::Remember);
        let first = audit(&remembering, &rules, strategy, seed);
        audit(&remembering, &rules, strategy, seed ^ 1);
        prop_assert!(first == audit(&remembering, &rules, strategy, seed));
        for pace in [Pace::Plain, Pace::Explain] {
            prop_assert!(first == audit(&engine(&roster, pace), &rules, strategy, seed), "{pace:?}");
        }
    }
}
