//! Whose names a pack may take.

use crate::support::{Ran, Scratch, command, zip};

const BURN: &str = "return Effect:extend('burn')";

fn fighter(name: &str, strength: u32) -> String {
    format!(
        "[skills.zap]\nstrength = {strength}\nusage_limit = 9\n\
         [monsters.{name}]\nmax_hp = 40\nspeed_score = 4\nmoves = ['zap']"
    )
}

fn two_packs() -> Scratch {
    Scratch::new().with("a/content/pack.toml", "name = 'a'").with("b/content/pack.toml", "name = 'b'")
}

fn strength(ran: Ran) -> serde_json::Value {
    ran.json()[0]["values"][0]["value"].clone()
}

#[test]
fn strangers_cannot_share_a_name() {
    let (svg, entry) = ("content/images/x.svg", "[effects.burn]\ntype = 'poisoned'");
    let cases = [
        (("content/m.toml", &*fighter("A", 9)), ("content/m.toml", &*fighter("B", 1))),
        (("content/m.toml", &*fighter("A", 9)), ("content/m.toml", "[skills.ZAP]\nextends = 'zap'")),
        (("scripts/one.lua", BURN), ("scripts/two.lua", BURN)),
        (("scripts/one.lua", BURN), ("content/m.toml", entry)),
        (("content/m.toml", entry), ("scripts/two.lua", BURN)),
        (("content/pack.toml", "name = 'same'"), ("content/pack.toml", "name = 'Same'")),
        ((svg, "<svg/>"), (svg, "<svg></svg>")),
    ];
    for ((one, first), (two, second)) in cases {
        let (one, two) = (format!("a/{one}"), format!("b/{two}"));
        let scratch = two_packs().with(&one, first).with(&two, second);
        scratch.run("list --pack a --pack b").fails(&[&one, &two, "builds_on", "contest"]);
        scratch.run("list --pack a --pack a/../a").ok();
    }
}

#[test]
fn a_pack_replaces_what_it_builds_on_in_whichever_order_they_are_given() {
    let scratch = two_packs()
        .with("a/content/m.toml", fighter("A", 9))
        .with("b/content/m.toml", fighter("B", 1))
        .with("b/content/pack.toml", "name = 'b'\nbuilds_on = ['a']");
    for (folder, packs) in [("", "--pack a --pack b"), ("", "--pack b --pack a"), ("b", "--pack ../a")] {
        let arguments = format!("show zap --format json {packs}");
        assert_eq!(strength(Ran::from(command(scratch.path(folder)).args(arguments.split(' ')))), 1);
    }
}

#[test]
fn the_current_pack_is_open_and_a_single_file_replaces_anything() {
    let other = zip(&[("content/pack.toml", "name = 'other'"), ("content/m.toml", &fighter("B", 1))]);
    let pack = Scratch::pack()
        .with("content/m.toml", fighter("A", 9))
        .with("b.zip", other)
        .with("c.toml", fighter("D", 2));
    assert_eq!(strength(pack.run("show zap --format json --pack b.zip")), 1);
    assert_eq!(strength(pack.run("show zap --format json --pack b.zip --pack c.toml")), 2);
    pack.run("list --pack c.toml --pack b.zip").fails(&["c.toml:1", "b.zip/content/m.toml:1"]);
}

#[test]
fn a_replaced_default_applies_without_being_named() {
    let judge = "local R = Rules:extend('classic')\nfunction R:judge(one) return one end\nreturn R";
    let last =
        "local S = Strategy:extend('cycle')\nfunction S:choose(me) return me.moves[#me.moves] end\nreturn S";
    let cases = [
        ("a.lua", judge, "--rules classic"),
        ("a.toml", "[rules.classic]\nturn_limit = 3", "--rules classic"),
        ("a.lua", last, "--strategy cycle"),
    ];
    for (file, text, option) in cases {
        let scratch = Scratch::new().with(file, text);
        let battle = scratch.run(&format!("battle Scheme C --pack {file}")).ok();
        assert_eq!(battle, scratch.run(&format!("battle Scheme C --pack {file} {option}")).ok());
        assert_ne!(battle, scratch.run("battle Scheme C").ok());
    }
}
