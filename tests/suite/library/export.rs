//! Monsters and skills from spreadsheets, and `export`.

use proptest::prelude::*;
use toml::{Table, Value};

use crate::support::{Scratch, seeded};

const ROSTER: &str = r#"
[skills.nibble]
strength = 3
usage_limit = 10
tags = ["bug", "contact"]

[monsters.Moth]
description = "12"
max_hp = 30
speed_score = 2.5
moves = ["nibble", { name = "sip", type = "vampiric", strength = 2, usage_limit = 4 }]

[monsters."=Big Moth"]
extends = "Moth"
max_hp = 45
moves = ["nibble", "nibble"]
"#;

/// What `export` makes of the packs, which does not depend on the order of keys.
fn exported(scratch: &Scratch, packs: &str) -> Table {
    scratch.run(&format!("export {packs}")).ok().parse().unwrap()
}

#[test]
fn sheets_give_the_same_content_as_toml() {
    let sheets = Scratch::pack()
        .with(
            "content/attacks.csv",
            "Name\tStrength\tusageLimit\tTags\t# Ideas\nnibble\t3\t10\tbug; contact\tmore?\n",
        )
        .with(
            "content/more/Our game - Monsters.CSV",
            "\u{feff}Spring roster;;\r\n\r\nName;Extends;Description;Max HP;Speed score;Moves\r\n\
             Moth;;12;30;2,5;'nibble', { name = 'sip', type = 'vampiric', strength = 2, usage_limit = 4 }\r\n\
             ;;;;;\r\n'=Big Moth;Moth;;45;;nibble, nibble\r\n",
        );
    assert_eq!(exported(&sheets, ""), exported(&Scratch::pack().with("content/all.toml", ROSTER), ""));
}

#[test]
fn faults_in_a_sheet_point_to_their_cells() {
    let sheet = "name,max_hp,speed_score,moves,imgae\nA,lots,1,nibble\nB,1,1,nibbel\na,1,1,nibble\nD,1,1,nibble,x.png";
    let scratch = Scratch::pack().with("content/all.toml", "[skills.nibble]\nstrength = 3\nusage_limit = 1");
    scratch.with("content/monsters.csv", sheet).run("list").fails(&[
        "monsters.csv:2:3",
        "monsters.csv:3:7",
        "did you mean `nibble`?",
        "monster `a` is defined twice",
        "did you mean `image`?",
    ]);
}

#[test]
fn sheet_that_makes_no_entry_says_why() {
    let cases = [
        ("name,description\nA,b", "whether this sheet holds monsters or skills"),
        ("name,max_hp\n,3", "this monster has no name"),
        ("section,name\nteams,A", "expected `monsters` or `skills`"),
        ("name,moves\nA,[nibble]", "each text in it needs quotes"),
    ];
    for (sheet, cause) in cases {
        Scratch::new().with("sheet.csv", sheet).run("list --pack sheet.csv").fails(&[cause, "sheet.csv:"]);
    }
}

#[test]
fn each_form_of_export_loads_as_the_same_content() {
    let scratch = Scratch::new().with("mine.toml", ROSTER);
    for arguments in ["-o all.toml", "-o all.csv", "monsters -o one.csv", "skills -o two.csv"] {
        assert_eq!(scratch.run(&format!("export --pack mine.toml {arguments}")).ok(), "");
    }
    let expected = exported(&scratch, "--pack mine.toml");
    assert_eq!(expected["monsters"]["=Big Moth"]["speed_score"], Value::Float(2.5));
    for packs in ["--pack all.toml", "--pack all.csv", "--pack one.csv --pack two.csv"] {
        assert_eq!(exported(&scratch, packs), expected);
    }
    assert!(scratch.read("one.csv").contains("\n'=Big Moth,"));
}

fn text() -> impl Strategy<Value = String> {
    r#"([ ,;"'=+@#\[\]{}\\\n\r\t\x00\x1b\x7f\u{a0}\u{202e}é-]|a|1|\.5|,000|true|inf|name){0,5}"#
}

fn value() -> impl Strategy<Value = Value> {
    let fraction = prop::num::f64::NORMAL.prop_filter("a fraction", |number| number.fract() != 0.0);
    let leaf = prop_oneof![
        text().prop_map(Value::from),
        any::<bool>().prop_map(Value::from),
        any::<i32>().prop_map(Value::from),
        fraction.prop_map(Value::from),
    ];
    leaf.prop_recursive(2, 8, 3, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..3).prop_map(Value::from),
            prop::collection::btree_map(text(), inner, 0..3).prop_map(Value::from),
        ]
    })
}

/// A param for each kind of value. Some need an exact heading, and one is a monster's key.
fn param_for(value: &Value) -> &'static str {
    match value {
        Value::String(_) => "moves",
        Value::Boolean(_) => "isOn",
        Value::Array(_) => "list",
        Value::Table(_) => "_table",
        _ => "amount",
    }
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn any_value_survives_the_round_trip(
        rows in prop::collection::vec((text(), text(), prop::collection::vec(text(), 0..3), value()), 100),
    ) {
        let mut skills = Table::new();
        for (number, (name, description, tags, value)) in rows.into_iter().enumerate() {
            let mut skill = toml::toml! { type = "holder" strength = 1 usage_limit = 1 };
            skill.extend([("description", description.into()), ("tags", tags.into()), (param_for(&value), value)]
                .map(|(key, value)| (key.to_owned(), value)));
            skills.insert(format!("{name}<{number}>{name}"), skill.into());
        }
        let script = "return Skill:extend('holder', { params = { moves = '', isOn = true, list = { 1 }, _table = {}, amount = 0 } })";
        let scratch = Scratch::pack()
            .with("scripts/holder.lua", script)
            .with("mine.toml", Table::from_iter([("skills".to_owned(), skills.clone().into())]).to_string());
        scratch.run("export --pack mine.toml --output all.csv").ok();
        let read_back = exported(&scratch, "--pack all.csv");
        for (name, skill) in &skills {
            prop_assert_eq!(read_back["skills"].get(name), Some(skill));
        }
    }
}
