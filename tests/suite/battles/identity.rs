//! What counts as the same: positions, monsters, skills and numbers.

use std::collections::HashSet;

use codemon::{Engine, Limits, Options, Packs};

use super::with_hook;
use crate::support::Scratch;

const NONE: &[&str] = &[];
const PAIR: &str = "[monsters.Ant]\nmax_hp = 9\nspeed_score = 1\nmoves = [{ name = 'nip', strength = 1, usage_limit = 1 }]\n\
    [monsters.Bee]\nextends = 'Ant'\nmoves = [{ name = 'nip', strength = 1, usage_limit = 1 }, { type = 'mine', strength = 3, usage_limit = 0 }]";

fn pair(script: &str) -> Scratch {
    Scratch::pack().with("content/pair.toml", PAIR).with("scripts/mine.lua", script)
}

fn base() -> Engine {
    Engine::new(Packs::load(NONE, Limits::default()).unwrap(), Options::default()).unwrap()
}

#[test]
fn positions_are_equal_when_their_futures_are() {
    let engine = base();
    let teams = ["Python", "Erlang"].map(|name| engine.team(name).unwrap());
    let mut battle = engine.match_up(&teams[0], &teams[1], &engine.terms(NONE, NONE).unwrap());
    let mut seen = HashSet::new();
    let is_new = [1, 2, 1].map(|seed| {
        battle.play(seed).unwrap();
        seen.insert(battle.position().clone())
    });
    assert_eq!(is_new, [true, true, false]);
}

#[test]
fn team_of_another_engine_is_refused() {
    let (ours, theirs) = (base(), base());
    let (one, two) = (ours.team("Python").unwrap(), theirs.team("Erlang").unwrap());
    assert!(ours.match_up(&one, &two, &ours.terms(NONE, NONE).unwrap()).play(1).is_err());
}

#[test]
fn a_strategy_that_rolls_dice_is_in_no_stalemate() {
    let scratch = pair(
        "local Whim = Strategy:extend('whim')\nfunction Whim:choose(me) return random.pick(me.moves) end\n\
         local Mine = Skill:extend('mine')\nfunction Mine:use_skill(_, foe) foe:adjust_health(-3) end\nreturn Mine",
    );
    let report = scratch.run("sim Bee Ant --strategy whim --battles 300").ok();
    assert!(report.contains("The win rate of Bee is 100.0%"), "{report}");
}

#[test]
fn a_label_that_reads_the_turn_does_not_prolong_a_stalemate() {
    let scratch = pair(
        "local Mine = Skill:extend('mine')\nfunction Mine:tostring(me) return 'at ' .. me.field.turn end\nreturn Mine",
    );
    let transcript = scratch.run("battle Bee Ant").ok();
    assert!(transcript.ends_with("Draw: nothing can change any more\n") && transcript.lines().count() < 20);
}

#[test]
fn negative_zero_does_not_leak_into_other_battles() {
    let scratch = with_hook("me:attach('sign', { of = 0 * math.random(-1, 1) })").with(
        "scripts/sign.lua",
        "local Sign = Effect:extend('sign', { params = { of = 1 } })\n\
         function Sign:on_attach(me, foe) (1 / self.of < 0 and me or foe):adjust_health(-99) end\nreturn Sign",
    );
    for seed in 1..=3 {
        let report = scratch.run(&format!("sim Hero C --battles 300 --seed {seed}")).ok();
        assert!(report.contains("The win rate of Hero is 6"), "{report}");
    }
}

#[test]
fn a_monster_that_is_its_own_foe_equals_itself() {
    let scratch = with_hook("print(me == foe)\nif me ~= foe then self:apply_changes(me, me) end");
    let ran = scratch.run("battle Hero C");
    assert!((ran.stdout + &ran.stderr).contains("true\n"));
}

#[test]
fn an_effect_that_is_refreshed_takes_its_new_priority() {
    let scratch = with_hook("me:attach('first')\nme:attach('second')\nme:attach('second', { priority = 5 })")
        .with(
            "scripts/voices.lua",
            "local First = Effect:extend('first')\n\
             function First:before_turn(me) me:narrate('hears the ' .. self.name) end\n\
             return First:extend('second')",
        );
    let transcript = scratch.run("battle Hero C").ok();
    assert!(transcript.find("hears the second").unwrap() < transcript.find("hears the first").unwrap());
}

#[test]
fn a_member_that_falls_during_a_switch_does_not_come_in() {
    let scratch = with_hook("me:attach('sulk')\nme.side:switch()")
        .with("content/team.toml", "[teams.Two]\nmembers = ['Hero', 'Scheme']")
        .with(
            "scripts/sulk.lua",
            "local Sulk = Effect:extend('sulk')\n\
             function Sulk:on_switch_out(me) me.side.members[2]:adjust_health(-999) end\nreturn Sulk",
        );
    let transcript = scratch.run("battle Two C").ok();
    assert!(transcript.contains("Scheme faints") && !transcript.contains("sends in Scheme"), "{transcript}");
}

#[test]
fn a_monster_takes_over_a_free_skill_and_copies_an_owned_one() {
    let printed = Scratch::new().lua(
        "local nip = Skill.new({ name = 'nip', strength = 1, usage_limit = 3 })\n\
         local function owner() return CodeMonster.new({ name = 'Ant', max_hp = 9, speed_score = 1, moves = { nip } }) end\n\
         print(owner().moves[1] == nip, owner().moves[1] == nip)",
    );
    assert_eq!(printed.ok(), "true\tfalse\n");
}
