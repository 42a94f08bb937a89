//! Whole `check` and `new` commands.

use divan::Bencher;

use crate::support::Scratch;

/// 500 skill types, each of which attaches one of 500 effects, and 2,000 monsters that use them
/// with numbers of their own.
fn large_pack() -> Scratch {
    let pack = Scratch::pack();
    for number in 0..500 {
        let skill = format!(
            "local C = Skill:extend('skill{number}', {{ params = {{ spread = 3 }}, state = {{ streak = 0 }} }})
            function C:apply_changes(me, foe)
              self.streak = self.streak + 1
              foe:adjust_health(-(self.strength + self.streak + math.random(0, self.spread)))
              if random.chance(0.3) then foe:attach('effect{number}') end
            end
            return C"
        );
        let effect = format!(
            "local C = Effect:extend('effect{number}', {{ turns = 3, params = {{ damage = 1 }} }})
            function C:after_turn(me) me:adjust_health(-self.damage) end
            function C:before_taking(me, foe, event) event.amount = event.amount * 1.1 end
            return C"
        );
        pack.write(&format!("scripts/skills/skill{number}.lua"), skill);
        pack.write(&format!("scripts/effects/effect{number}.lua"), effect);
    }
    let monster = |number: usize| {
        let (max_hp, speed_score, kind, strength) =
            (50 + number % 61, 2 + number % 5, number % 500, 2 + number % 7);
        format!(
            "[monsters.M{number}]\nmax_hp = {max_hp}\nspeed_score = {speed_score}\n\
            moves = ['recursion', {{ type = 'skill{kind}', strength = {strength}, usage_limit = 20 }}]\n\n"
        )
    };
    pack.with("content/monsters.toml", (0..2_000).map(monster).collect::<String>())
}

#[divan::bench(sample_count = 5)]
fn check_2000_monsters_and_1000_scripts(bencher: Bencher) {
    let pack = large_pack();
    // Then each check also works out the editor's files, as it does in a pack that `new` made.
    pack.run("editor").ok();
    bencher.bench(|| pack.run("check --strict").ok());
}

#[divan::bench(sample_count = 20)]
fn check_new_pack(bencher: Bencher) {
    let pack = Scratch::new();
    pack.run("new .").ok();
    bencher.bench(|| pack.run("check --strict").ok());
}

#[divan::bench(sample_count = 5)]
fn new_pack(bencher: Bencher) {
    bencher.with_inputs(Scratch::new).bench_refs(|scratch| scratch.run("new .").ok());
}
