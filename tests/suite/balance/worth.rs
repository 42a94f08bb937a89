//! `tournament --skills` under a strategy that learns: restricted play.

use serde_json::json;

use super::*;

const QUICK: &str = "--strategy quick --battles 200";

fn with_learner(content: &str) -> Scratch {
    pack(&[content.to_owned(), "\n[strategies.quick]\ntype = 'expert'\npractice = 0.03\n".to_owned()])
}

fn skill<'a>(report: &'a Value, name: &str) -> &'a Value {
    items(&report["skills"]).iter().find(|row| row["skill"] == name).unwrap()
}

#[test]
fn move_is_worth_only_what_no_other_can_make_up_for() {
    let folder = with_learner(
        "[monsters.Hero]\nmax_hp = 9\nspeed_score = 1\nmoves = [
          { name = 'left', strength = 9, usage_limit = 1 },
          { name = 'right', strength = 9, usage_limit = 1 },
          { name = 'curse', type = 'inflict', effect = 'bomb', with = { turns = 1 }, usage_limit = 1 },
        ]
        [monsters.Imp]\nmax_hp = 9\nspeed_score = 1.5\nmoves = [{ strength = 9, usage_limit = 9 }]
        [monsters.Ogre]\nmax_hp = 20\nspeed_score = 1.5\nmoves = [{ strength = 5, usage_limit = 9 }]",
    );
    let command = format!("tournament Hero --against Imp,Ogre --skills {QUICK}");
    let report = folder.measure(&command);
    let figures = |name| ["worth", "useful", "restricted"].map(|key| skill(&report, name)[key].clone());
    assert_eq!(json!([figures("left"), figures("curse")]), json!([[0.0, false, true], [0.5, true, true]]));
    let best = &skill(&report, "curse")["best_against"];
    assert_eq!(json!([best["name"], best["worth"]]), json!(["Ogre", 1.0]));
    assert_says(
        &folder.run(&command).ok(),
        &[
            "+100.0 against Ogre",
            "Never worth using, as far as these battles show: Hero's left and Hero's right.",
        ],
    );
}

#[test]
fn losing_a_move_gives_no_pass_that_its_monster_never_had() {
    // Hero would draw by passing, but any hit kills it.
    let folder = with_learner(
        "[monsters.Hero]\nmax_hp = 2\nspeed_score = 1\nmoves = ['recursion', 'immutable']
        [monsters.Cactus]\nmax_hp = 50\nspeed_score = 1\nmoves = [{ strength = 0, usage_limit = 1 }]\neffects = ['thorns']",
    );
    let report = folder.measure(&format!("tournament Hero --against Cactus --skills {QUICK}"));
    assert_eq!(skill(&report, "recursion")["win_rate_without"], 0.0);
}

#[test]
fn only_move_is_worth_all_that_its_monster_wins() {
    let folder = with_learner(&[plodder("Top", 20, 10), plodder("Post", 9, 1)].concat());
    let report = folder.measure(&format!("tournament Top --against Post --skills {QUICK}"));
    assert_eq!(skill(&report, "hit")["worth"], 1.0);
}
