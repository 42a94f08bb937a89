//! The rule `fair_play`, and the caps that it sets.

use crate::support::Scratch;

const MONSTERS: &str = "[monsters.Honest]\nmax_hp = 120\nspeed_score = 4\nmoves = { strength = 20, usage_limit = 40 }
    [monsters.Cheat]\nmax_hp = 40\nspeed_score = 3\nmoves = { type = 'trick', strength = 1, usage_limit = 200 }
    [monsters.Imp]\nmax_hp = 1\nspeed_score = 2\nmoves = { strength = 1, usage_limit = 200 }
    [skills.stun_self]\ntype = 'inflict'\neffect = 'stunned'\ntarget = 'me'\nusage_limit = 1";

/// Whether a frail monster wins or draws without the rule, and with it, by a skill that does `trick`
/// and may attach the effect `aura`, which has `hook`.
fn gets_away(trick: &str, hook: &str) -> [bool; 2] {
    let script = format!(
        "local Aura = Effect:extend('aura', {{ stacking = 'ignore', priority = -2147483648 }})\nfunction Aura:{hook} end
        local Trick = Skill:extend('trick')
        function Trick:apply_changes(me, foe) foe:adjust_health(-1) {trick} end\nreturn Trick"
    );
    let pack = Scratch::pack().with("content/a.toml", MONSTERS).with("scripts/trick.lua", script);
    ["classic", "fair_play"].map(|rules| {
        let has_lost =
            pack.run(&format!("battle Cheat Honest --rules {rules}")).ok().ends_with("/120 wins!\n");
        // With no transcript, and with its hooks traced.
        let odds = pack.run(&format!("sim Cheat Honest --keep-seats --rules {rules} --format json")).json();
        assert_eq!(odds["win_rate"] == 0.0, has_lost, "{trick} {hook}");
        !has_lost
    })
}

#[test]
fn no_skill_gains_without_end() {
    let tricks = [
        "if me.hp <= 20 then foe:adjust_health(-9999) end",
        "if me.hp <= 20 then for _ = 1, 9999 do foe:adjust_health(-1) end end",
        "foe:delay(3)",
        "foe.next_turn_time = 1e9",
        "me:delay(-me.speed_score)",
        "foe:take_turn()",
        "foe:attach('stunned', { turns = 999 })",
        "foe:cast('stun_self')",
        "foe.moves[1].usage_left = 0",
        "for _ = 1, 40 do foe.moves[1]:use_skill(foe, foe) end",
        "me:adjust_health(9999) self:refresh()",
        "if #me.side.members < 200 then for _ = 1, 30 do me.side:summon('Imp') end end",
        "me.side:summon('Honest')",
        "me:attach('buff', { affects = 'speed_score', multiplier = 1e-6, turns = 999 })",
        "foe:attach('buff', { affects = 'speed_score', multiplier = 1e6, turns = 999 }) me:adjust_health(20)",
        "foe:attach('buff', { multiplier = 0, turns = 999 })",
        "me:attach('shield', { amount = 9999 })",
        "me:attach('revive', { share = 1 })",
    ];
    tricks.iter().for_each(|trick| assert_eq!(gets_away(trick, "on_attach()"), [true, false], "{trick}"));
}

#[test]
fn no_effect_gains_without_end() {
    let auras = [
        ("me", "before_taking(_, _, event) event:cancel()"),
        ("me", "before_dealing(_, _, event) event.amount = 9999"),
        ("me", "after_taking(_, foe, event) if not event.is_reaction then foe:adjust_health(-9999) end"),
        ("foe", "before_skill(_, _, event) event:cancel()"),
        ("foe", "before_skill(me, _, event) event.target = me"),
        ("me.field", "before_turn(me, _, event) if me.name == 'Honest' then event:cancel() end"),
    ];
    for (holder, hook) in auras {
        assert_eq!(gets_away(&format!("{holder}:attach('aura')"), hook), [true, false], "{hook}");
    }
}

#[test]
fn the_base_roster_plays_as_it_does_without_the_rule() {
    let scratch = Scratch::new();
    let [classic, fair] = ["classic", "fair_play"].map(|rules| {
        scratch.run(&format!("tournament --battles 6 --rules {rules} --format json")).json()["matchups"]
            .take()
    });
    assert_eq!(classic, fair);
}

#[test]
fn a_rule_keeps_a_monster_out_with_its_reason() {
    let pack = Scratch::pack().with("content/a.toml", "[monsters.Zip]\nextends = 'C'\nspeed_score = 0.5");
    pack.write("content/pack.toml", "name = 'mine'\nrules = 'fair_play'");
    pack.write("inbox/ada.toml", MONSTERS);
    pack.run("check --strict").ok();
    pack.run("battle C Zip --rules fair_play").fails(&["the rules keep Zip out: speed_score is 0.5"]);
    pack.write("content/b.toml", "[rules.fair_play]\nleast_speed_score = 0.5\nmax_per_turn.damage = 1");
    let battle = pack.run("battle C Zip --rules fair_play").ok();
    assert!(
        battle.contains("the rules allow Zip's side no more damage") && battle.contains("Draw"),
        "{battle}"
    );
    pack.write("content/b.toml", "[rules.fair_play]\nmax_per_turn.damge = 1");
    pack.run("list").fails(&["did you mean `damage`?"]);
}
