//! Keeping a transcript changes nothing, although a battle without one skips all that it can.

use codemon::{Battle, Engine, Limits, Options, Packs, Side, Source};
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::seeded;

/// With only these, and no rule, every turn is a plain one.
const PLAIN: &[&str] = &[
    "'attack'",
    "'healing'",
    "'vampiric'",
    "'fast'",
    "'dice_roll'",
    "'critical_hit'",
    "'execute'",
    "'recoil'",
    "'multi_hit'",
    "'accuracy'",
];

/// These make a battle leave the plain turns, and come back to them.
const WITH_EFFECTS: &[&str] = &[
    "'inflict'",
    "'inflict', effect = 'stunned', odds = 0.5",
    "'inflict', effect = 'haste', target = 'me'",
    "'inflict', effect = 'shield', target = 'me'",
    "'inflict', effect = 'weather', target = 'field'",
    "'charge_up'",
    "'cooldown'",
    "'copy'",
    "'sabotage'",
    "'hit_and_run'",
];

fn roster(types: Vec<&'static str>) -> impl Strategy<Value = String> {
    let skill = (select(types), 0..9, 0..12).prop_map(|(class, strength, uses)| {
        format!("{{ type = {class}, strength = {strength}, usage_limit = {uses} }}")
    });
    let monster = (5..60, 10..40, prop::collection::vec(skill, 1..5));
    prop::collection::vec(monster, 3).prop_map(|monsters| {
        let entries = monsters.iter().zip(["A", "B", "D"]).map(|((hp, speed, moves), name)| {
            let (speed, moves) = (f64::from(*speed) / 10.0, moves.join(", "));
            format!("[monsters.{name}]\nmax_hp = {hp}\nspeed_score = {speed}\nmoves = [{moves}]\n")
        });
        entries.collect::<String>() + "[teams.Pair]\nmembers = ['B', 'D']"
    })
}

fn standing(battle: &Battle) -> String {
    let fighters = Side::BOTH.into_iter().flat_map(|side| battle.fighters(side));
    let health: Vec<_> = fighters.map(|fighter| fighter.status.hp).collect();
    format!("{:?} in turn {} with {health:?}", battle.outcome(), battle.turn())
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn every_monster_ends_with_the_same_health_told_or_untold(
        roster in prop_oneof![roster(PLAIN.to_vec()), roster([PLAIN, WITH_EFFECTS].concat())],
        foe in select(&["B", "Pair"][..]),
    ) {
        let packs = Packs::load(&[""; 0], Limits::default()).unwrap();
        let engine = Engine::new(packs.with(Source::new("random.toml", roster)).unwrap(), Options::default()).unwrap();
        let (one, two) = (engine.team("A").unwrap(), engine.team(foe).unwrap());
        let terms = engine.terms(&[""; 0], &[""; 0]).unwrap();
        let mut untold = engine.match_up(&one, &two, &terms);
        for seed in 0..12 {
            let mut told = engine.battle(&one, &two, &terms, seed).unwrap();
            told.finish().unwrap();
            untold.play(seed).unwrap();
            prop_assert_eq!(standing(&told), standing(&untold));
        }
    }
}
