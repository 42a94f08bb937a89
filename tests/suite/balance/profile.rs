//! `--profile`, and which hooks are traced.

use crate::battles::with_hook;
use crate::support::Scratch;

/// The share of the calls of a hook that Luau ran, in percent.
fn share_in_luau(profile: &str, hook: &str) -> f64 {
    let row = profile.lines().find(|line| line.starts_with(hook)).unwrap_or_else(|| panic!("{profile}"));
    row.split_whitespace().last().unwrap().trim_end_matches('%').parse().unwrap()
}

#[test]
fn formula_of_health_and_fractions_is_traced() {
    let scratch = with_hook("foe:adjust_health(-math.floor(me.hp / 9 * (1 + math.random()) + self.spread))");
    let profile = scratch.run("sim Hero C --battles 200 --threads 1 --profile").stderr;
    assert!(share_in_luau(&profile, "mine:apply_changes") < 1.0, "{profile}");
    assert!(!profile.contains("Luau runs"), "{profile}");
}

#[test]
fn common_uses_of_the_library_are_traced() {
    for line in [
        "me:narrate(`{me} hits {foe.name:upper()} with {me.hp} left, {math.random()}`)",
        "me:narrate(string.format('%-9s %5.1f%%', 'hp ' .. me.hp, math.random()) .. tostring(foe))",
        "local rolls = { math.random(99), math.random(99), 3 } table.sort(rolls) me:narrate(table.concat(rolls, '+'))",
        "local list = table.clone(me.moves) table.insert(list, 1, 0) random.shuffle(list)",
        "local size = setmetatable({ size = me.hp }, Skill).size",
        "local _, size = pcall(math.modf, math.lerp(1, 9, math.random()))",
        "local size = math.cos(math.random()) + math.log(math.random(999), 2)",
        "local size = bit32.rshift(bit32.band(math.random(9999), 0xfff0), 4)",
        "for move, score in pairs({ [foe.moves[1]] = me.hp, [foe] = 2 }) do end",
        "if bit32.btest(math.random(999), 4) then table.unpack({ tonumber(math.random()) }, 1, 2) end",
        "if type(foe.moves[1]) == 'userdata' then table.remove({}) math.atan(math.random()) end",
        "if next({ me.hp }) ~= nil then for _ in next, ('a,b'):split() do end end",
    ] {
        let scratch = with_hook(&format!("{line}\nfoe:adjust_health(-math.random(5))"));
        let profile = scratch.run("sim Hero C --battles 200 --threads 1 --profile").stderr;
        assert!(share_in_luau(&profile, "mine:apply_changes") < 5.0, "{line}\n{profile}");
    }
}

#[test]
fn branches_in_a_row_share_their_traces() {
    let flips = "if math.random(2) == 1 then damage += me.hp / 99 end\n".repeat(14);
    let scratch =
        with_hook(&format!("local damage = me.hp % 2\n{flips}foe:adjust_health(-math.ceil(damage))"));
    let profile = scratch.run("sim Hero C --battles 1000 --threads 1 --profile").stderr;
    assert!(
        share_in_luau(&profile, "mine:apply_changes") < 5.0 && !profile.contains("Luau runs"),
        "{profile}"
    );
}

#[test]
fn look_up_of_too_many_values_is_named_with_its_line() {
    let scratch = with_hook("foe:adjust_health(-2)\nlocal seen = {}\nseen[math.random()] = true");
    let profile = scratch.run("sim Hero C --battles 50 --threads 1 --profile").stderr;
    assert!(profile.contains("too many different values") && profile.contains("mine.lua:5"), "{profile}");
}

#[test]
fn hook_that_stays_in_luau_is_named_with_its_line() {
    let scratch = with_hook("local roll = math.random(3)\ntable.create(roll)\nfoe:adjust_health(-roll)");
    let profile = scratch.run("sim Hero C --battles 20 --profile").stderr;
    assert_eq!(share_in_luau(&profile, "mine:apply_changes"), 100.0);
    assert!(
        profile.contains("Luau runs mine:apply_changes where it makes a call of `table.create`")
            && profile.contains("mine.lua:4"),
        "{profile}"
    );
}

#[test]
fn every_skill_and_effect_of_the_base_roster_is_traced() {
    let ran =
        Scratch::new().run("tournament --battles 4 --threads 1 --rules elemental,sudden_death --profile");
    assert!(
        ran.stderr.contains("elemental:before_dealing") && !ran.stderr.contains("Luau runs"),
        "{}",
        ran.stderr
    );
}

#[test]
fn numbers_that_a_battle_makes_up_do_not_fill_the_memory() {
    let scratch =
        with_hook("me:attach('buff', { multiplier = 1 + math.random() })\nfoe:adjust_health(-self.strength)");
    let run = |limit: &str| {
        let command = format!("sim Hero C --battles 1500 --threads 1 --format json --limit {limit}");
        // The report's commands repeat the limit.
        scratch.run(&command).json().to_string().replace(limit, "")
    };
    assert_eq!(run("memory_megabytes=4"), run("remembered_requests=0"));
}

/// Runs 12 monsters with a strategy that branches on each of 8 `bit`s, with room for few of its paths.
fn profile_of_branching_strategy(bit: &str) -> String {
    let script = format!(
        "local Fussy = Strategy:extend('fussy')
         function Fussy:choose(me, foe)
           local sum = 0
           for place = 0, 7 do if {bit} == 1 then sum += 2 ^ place end end
           return 1 + sum % 2
         end
         return Fussy"
    );
    let names: Vec<_> = (0..12).map(|number| format!("M{number}")).collect();
    let monsters = names.iter().zip(32..).map(|(name, max_hp)| {
        let moves = "{ type = 'attack', strength = 3, usage_limit = 99 }, { type = 'mine', strength = 1, usage_limit = 99 }";
        format!("[monsters.{name}]\nmax_hp = {max_hp}\nspeed_score = 1\nmoves = [{moves}]\n")
    });
    let scratch = with_hook("foe:adjust_health(-math.random(5))")
        .with("scripts/fussy.lua", script)
        .with("content/many.toml", monsters.collect::<String>());
    let options = "--strategy fussy --battles 20 --threads 1 --profile --limit remembered_requests=24000";
    scratch.run(&format!("tournament {} {options}", names.join(" "))).stderr
}

#[test]
fn strategy_that_takes_new_paths_for_each_match_up_stays_traced() {
    let profile = profile_of_branching_strategy("(me.max_hp + 16 * foe.max_hp) // 2 ^ place % 2");
    assert!(share_in_luau(&profile, "fussy:choose") < 5.0 && !profile.contains("Luau runs"), "{profile}");
}

#[test]
fn strategy_that_takes_new_paths_all_the_time_is_left_to_luau() {
    let profile =
        profile_of_branching_strategy("math.random(2) == 1 and math.random(2) == 1 or math.random(2)");
    assert!(profile.contains("too many different paths"), "{profile}");
}
