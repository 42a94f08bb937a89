//! `codemon check`

use serde_json::Value;

use super::{class, new_pack};
use crate::support::Scratch;

/// What `check` finds, each as "severity file:line message".
fn findings(pack: &Scratch) -> Vec<String> {
    let ran = pack.run("check --format json");
    let report: Value = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!(ran.code, Some(i32::from(report["errors"] != 0)));
    let line = |found: &Value| {
        let [severity, file, message] =
            ["severity", "file", "message"].map(|key| found[key].as_str().unwrap_or("?"));
        format!("{severity} {}:{} {message}", file.replace('\\', "/"), found["line"])
    };
    report["diagnostics"].as_array().unwrap().iter().map(line).collect()
}

#[track_caller]
fn finds(pack: &Scratch, starts: &[&str]) {
    let found = findings(pack);
    let is_same =
        found.len() == starts.len() && found.iter().zip(starts).all(|(line, start)| line.starts_with(start));
    assert!(is_same, "{found:#?}");
}

fn with_class(pack: Scratch, family: &str, name: &str, methods: &str) -> Scratch {
    pack.with(&format!("scripts/{name}.lua"), class(family, name, methods))
}

#[test]
fn base_pack_has_no_faults() {
    // A debug build is many times slower than the one that the limit is set for.
    assert!(Scratch::new().run("check --strict --limit milliseconds=60000").ok().ends_with("no faults\n"));
}

#[test]
fn faults_of_parsing_loading_and_running_come_at_once() {
    let pack = new_pack()
        .with("content/a.toml", "[skills.lost]\nstrength = \n")
        .with(
            "content/b.toml",
            "[monsters.A]\nextends = 'C'\nmoves = ['lost']\n[monsters.B]\nextends = 'C'\nmax_hq = 1",
        )
        .with("scripts/c.lua", "local = 1")
        .with("tests/e.lua", "test('x', function(t)\nend");
    finds(
        &with_class(pack, "Skill", "d", "function C:apply_changes(me, foe) foe:adjust_helth(1) end"),
        &[
            "error content/a.toml:2 this is not valid TOML",
            "error content/b.toml:6 ",
            "error scripts/c.lua:1 ",
            "error scripts/d.lua:2 a monster has no member `adjust_helth`",
            "error tests/e.lua:2 ",
        ],
    );
}

#[test]
fn unused_classes_are_tried_in_every_hook() {
    let effect_hooks = "on_attach before_turn after_turn before_skill after_skill before_dealing after_dealing \
        before_taking after_taking before_healing after_healing before_effect on_faint on_switch_in stat";
    let others = [
        ("Skill", "apply_changes"),
        ("Skill", "refresh"),
        ("Skill", "tostring"),
        ("Skill", "use_skill"),
        ("Rules", "judge"),
        ("Strategy", "choose"),
        ("Book", "compute_fine"),
    ];
    let hooks: Vec<_> = effect_hooks.split_whitespace().map(|hook| ("Effect", hook)).chain(others).collect();
    let pack = hooks.iter().fold(Scratch::pack(), |pack, (family, hook)| {
        with_class(pack, family, hook, &format!("function C:{hook}() error('boom') end"))
    });
    let mut expected: Vec<_> =
        hooks.iter().map(|(_, hook)| format!("error scripts/{hook}.lua:2 boom")).collect();
    expected.sort();
    assert_eq!(findings(&pack), expected);
}

#[test]
fn rare_branches_are_reached() {
    let skill = |condition: &str| {
        format!(
            "function C:apply_changes(me, foe) if {condition} then error('boom') end foe:adjust_health(-1) end"
        )
    };
    let pack = with_class(Scratch::pack(), "Skill", "a_lucky", &skill("random.chance(0.02)"));
    let pack = with_class(pack, "Skill", "b_finisher", &skill("foe.hp < foe.max_hp / 3"));
    let pack = with_class(pack, "Skill", "c_desperate", &skill("me.hp < me.max_hp / 3"));
    let pack = with_class(
        pack,
        "Rules",
        "d_late",
        "function C:judge(_, _, reason) if reason then error('boom') end end",
    );
    finds(&pack, &["error scripts/a_", "error scripts/b_", "error scripts/c_", "error scripts/d_"]);
}

#[test]
fn one_move_s_fault_does_not_hide_the_next() {
    let moves =
        "[{ type = 'a', strength = 1, usage_limit = 1 }, { type = 'b', strength = 1, usage_limit = 1 }]";
    let pack =
        Scratch::pack().with("content/m.toml", format!("[monsters.M]\nextends = 'C'\nmoves = {moves}"));
    let pack = ["a", "b"].iter().fold(pack, |pack, name| {
        with_class(pack, "Skill", name, "function C:apply_changes() error('boom') end")
    });
    finds(&pack, &["error scripts/a.lua:2 boom", "error scripts/b.lua:2 boom"]);
}

#[test]
fn params_that_content_gives_are_tried() {
    let skill = "[skills.hex]\ntype = 'inflict'\nusage_limit = 1\neffect = 'poisond'";
    let pack = Scratch::pack().with("content/s.toml", skill);
    pack.run("check").fails(&["did you mean `poisoned`?", "s.toml:1", "as it is used here"]);
}

#[test]
fn games_are_played_with_or_without_an_entry() {
    let pack = Scratch::pack().with("content/games.toml", "[games.listed]");
    let pack = with_class(pack, "World", "listed", "function C:on_key_event() error('boom') end");
    finds(
        &with_class(pack, "World", "unlisted", "function C:draw(canvas) canvas:circel(1, 1, 1) end"),
        &[
            "warning scripts/unlisted.lua:1 the game `unlisted` has no entry",
            "error scripts/listed.lua:2 boom",
            "error scripts/unlisted.lua:2 `canvas` has no member `circel`",
        ],
    );
}

#[test]
fn endless_loop_is_one_fault_among_the_others() {
    let pack = with_class(Scratch::pack(), "Skill", "a", "function C:apply_changes() while true do end end");
    finds(
        &with_class(pack, "Skill", "b", "function C:apply_changes() error('boom') end"),
        &["error scripts/a.lua:2 ", "error scripts/b.lua:2 boom"],
    );
}

#[test]
fn trials_end_when_many_run_into_a_limit() {
    let endless = "function C:apply_changes() while true do end end";
    let pack = (0..30)
        .fold(Scratch::pack(), |pack, number| with_class(pack, "Skill", &format!("s{number}"), endless));
    pack.run("check --limit hook_steps=1000")
        .fails(&["the rest of their kind were left out", "10 errors, 1 warning"]);
}

#[test]
fn likely_slips_are_warnings() {
    let pack = Scratch::pack()
        .with("monsters.toml", "[monsters.M]")
        .with("content/more.toml.txt", "# more\n[skills.s]")
        .with("sheets/roster.csv", "Name;Max HP\nM;1")
        .with("content/bite.lua", class("Skill", "bite", ""));
    let pack = with_class(
        pack,
        "Skill",
        "kind",
        "function C:apply_changes(_, foe)\nfoe:adjust_health(self.strength) end",
    );
    let pack = with_class(pack, "Effect", "mute", "function C:each_round() end");
    finds(
        &pack,
        &[
            "warning content/bite.lua:1 the pack does not load",
            "warning content/more.toml.txt:2 the pack does not load",
            "warning monsters.toml:1 the pack does not load",
            "warning scripts/kind.lua:3 skill `kind` only heals its foe",
            "warning scripts/mute.lua:2 effect `mute` has no hook",
            "warning sheets/roster.csv:1 the pack does not load",
        ],
    );
    pack.run("check --strict").fails(&["0 errors, 6 warnings"]);
}

#[test]
fn sound_but_unusual_packs_raise_no_alarm() {
    let content = "[monsters.Mage]\nextends = 'C'\neffects = ['mana']\nmoves = [{ type = 'drain', strength = 1, usage_limit = 9 }]";
    let pack = Scratch::pack()
        .with("content/m.toml", content)
        .with("stylua.toml", "indent_width = 2")
        .with("loans.csv", "Title,Day taken\nDune,1")
        .with("buff.toml", "[monsters.C]\nextends = 'C'")
        .with("demo.lua", "local C = Skill:extend('demo')\nprint(C)")
        .with(
            "scripts/child.lua",
            "local C = require('parent'):extend('child')\nfunction C:power() return 1 end\nreturn C",
        )
        .with("scripts/game.lua", "local Menu = require('menu')\nreturn World:extend('game')")
        .with("content/games.toml", "[games.game]");
    let classes = [
        (
            "Skill",
            "drain",
            "function C:apply_changes(me, foe) foe:adjust_health(-me:effect('mana').capacity) end",
        ),
        ("Skill", "parent", "function C:apply_changes(_, foe) foe:adjust_health(-self:power()) end"),
        ("Skill", "truce", "function C:apply_changes(me, foe) foe:adjust_health(1) me:adjust_health(9) end"),
        ("Effect", "banner", "function C:after_turn(me) me:adjust_health(#self.holder.members) end"),
        ("Effect", "marker", ""),
        ("World", "menu", ""),
    ];
    let pack =
        classes.iter().fold(pack, |pack, (family, name, methods)| with_class(pack, family, name, methods));
    pack.run("check --strict --pack buff.toml").ok();
}

#[test]
fn fault_with_blank_default_params_is_only_a_warning() {
    let script = "local C = Skill:extend('hex', { params = { effect = '' } })
        function C:apply_changes(_, foe) foe:attach(self.effect) end
        return C";
    finds(&Scratch::pack().with("scripts/hex.lua", script), &["warning scripts/hex.lua:2 "]);
}

#[test]
fn pack_that_cannot_be_opened_is_a_finding_too() {
    let ran = Scratch::new().run("check --pack nowhere --format json");
    assert_eq!(ran.code, Some(1));
    assert!(ran.stdout.contains("cannot open the pack"));
}

#[test]
fn world_with_a_method_but_no_hook_gets_a_warning() {
    let pack = with_class(Scratch::pack(), "World", "idle", "function C:update() end");
    finds(
        &pack.with("content/g.toml", "[games.idle]"),
        &["warning scripts/idle.lua:2 `update` is not a hook of World"],
    );
}
