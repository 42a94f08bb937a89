//! What the values of content mean: tables within entries, numbers, and names.

use serde_json::{Value, json};

use crate::support::Scratch;

const MIX: &str = "local Mix = Skill:extend('mix', { strength = 0, usage_limit = 1, params = { parts = { a = 1, b = { c = 2 } } } })
    function Mix:apply_changes() print(self.parts.a, self.parts.b.c, self.parts.b.d) end
    return Mix";

fn value_of(scratch: &Scratch, name: &str, key: &str) -> Value {
    let shown = scratch.run(&format!("show {name} --format json")).json();
    shown[0]["values"].as_array().unwrap().iter().find(|value| value["key"] == key).unwrap()["value"].clone()
}

#[test]
fn a_dotted_key_or_a_heading_changes_only_what_it_names() {
    let cases = [
        ("with.turns = 5", json!({ "amount": 11, "turns": 5 })),
        ("[skills.fuse.with]\nturns = 5", json!({ "amount": 11, "turns": 5 })),
        ("with = { turns = 5 }", json!({ "turns": 5 })),
    ];
    for (change, with) in cases {
        let pack =
            Scratch::pack().with("content/a.toml", format!("[skills.fuse]\nextends = 'commit'\n{change}"));
        assert_eq!(value_of(&pack, "fuse", "with"), with);
    }
    let chart = "[data.element_chart]\nextends = 'element_chart'\nfire.grass = 3";
    let pack = Scratch::pack().with("content/a.toml", chart);
    assert_eq!(value_of(&pack, "element_chart", "fire"), json!({ "grass": 3, "water": 0.75 }));
}

#[test]
fn a_dotted_key_builds_on_a_default_and_survives_an_export() {
    let content = "[skills.s]\ntype = 'mix'\nparts.b.d = 3\n\
        [monsters.A]\nextends = 'C'\nmoves = ['s', { extends = 's', parts.a = 7 }, { type = 'mix', parts.b.c = 8 }]";
    let scratch = Scratch::new().with("mix.lua", MIX).with("a.toml", content);
    scratch.run("export --pack mix.lua --pack a.toml --output b.toml").ok();
    scratch.run("export --pack mix.lua --pack a.toml --output b.csv").ok();
    for file in ["a.toml", "b.toml", "b.csv"] {
        let ran = scratch.run(&format!("battle A C --pack mix.lua --pack {file}"));
        assert_eq!(ran.stderr, "1\t2\t3\n7\t2\t3\n1\t8\tnil\n", "{file}");
    }
}

#[test]
fn a_whole_number_is_kept_exactly_or_refused() {
    for number in ["9007199254740993", "-9_007_199_254_740_993", "0x7FFFFFFFFFFFFFFF"] {
        let pack = Scratch::pack().with("content/a.toml", format!("[data.x]\nid = {number}"));
        pack.run("list").fails(&["a.toml:2", "too many digits"]);
    }
    let pack =
        Scratch::pack().with("content/a.toml", "[data.x]\nid = 9007199254740992\n[stats.code]\ndefault = 0");
    assert_eq!(pack.lua("print(string.format('%.0f', data.x.id))").ok(), "9007199254740992\n");
    pack.write("content/monsters.csv", "name,extends,code\nA,C,9007199254740993");
    pack.run("list").fails(&["monsters.csv:2", "too many digits"]);
}

fn hints(pack: &Scratch) -> Vec<String> {
    let found = pack.run("check --format json").json();
    let hint = |fault: &Value| fault["help"].as_str().unwrap().split('`').nth(1).unwrap().to_owned();
    found["diagnostics"].as_array().unwrap().iter().map(hint).collect()
}

#[test]
fn check_finds_a_value_that_names_nothing() {
    let content = "[monsters.A]\nextends = 'C'
        moves = [
            { type = 'cleanse', strength = 0, usage_limit = 2, removes = 'ailmnet' },
            { type = 'inflict', usage_limit = 2, effect = 'buff', with = { affects = 'speed_scor' } },
            { type = 'inflict', usage_limit = 2, effect = 'Stunned', with = { tags = ['nap'] } },
            { type = 'cleanse', strength = 0, usage_limit = 2, removes = 'Nap' },
        ]
        effects = [
            { type = 'buff', affects = 'strenght' },
            { type = 'immunity', against = 'poison' },
            { type = 'weather', spares = 'watr' },
        ]
        [data.element_chart]\nfire = { gras = 2 }";
    let pack = Scratch::pack().with("content/a.toml", content);
    assert_eq!(hints(&pack), ["ailment", "speed_score", "strength", "poisoned", "water", "grass"]);
}

#[test]
fn anyones_param_can_say_what_it_names() {
    let script = "return Skill:extend('own', {
        strength = 0, usage_limit = 1,
        params = { allies = { 'Schema' }, mode = 'low' },
        names = { allies = 'monster', mode = { 'low', 'high' } },
    })";
    let pack = Scratch::pack().with("scripts/own.lua", script);
    pack.write("content/a.toml", "[skills.s]\ntype = 'own'\nallies = ['haskell', 'Erlnag']\nmode = 'HIGH'");
    assert_eq!(hints(&pack), ["Erlang", "Scheme"]);
    assert_eq!(
        pack.lua("local s = Skill.new({ extends = 's' }) print(s.allies[1], s.mode)").ok(),
        "Haskell\thigh\n"
    );
    pack.write("content/a.toml", "[skills.s]\ntype = 'own'\nmode = 'hihg'");
    pack.run("list").fails(&["a.toml:3", "did you mean `high`?"]);
    pack.write("scripts/own.lua", script.replace("'monster'", "'monstr'"));
    pack.run("list").fails(&["own.lua:", "did you mean `monster`?"]);
}
