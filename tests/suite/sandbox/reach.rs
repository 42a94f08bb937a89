//! What a script can get to, and that it cannot change it.

use crate::support::Scratch;

/// Names that Luau, Lua or mlua have, and that could reach the machine or break a promise.
const WITHHELD: &str = "_G _VERSION buffer.create collectgarbage debug dofile gcinfo getfenv io load loadfile loadstring newproxy os \
    package setfenv vector.create math.randomseed math.noise coroutine.close string.pack string.dump table.foreach";

#[test]
fn withheld_names_are_out_of_reach_however_they_are_written() {
    let tries = WITHHELD.split_whitespace().map(|name| {
        format!("assert(not pcall(function() return {name} end), '{name}')\nassert(not pcall(function() return {name}(1, 2, 3) end), '{name}')\n")
    });
    assert_eq!(Scratch::new().lua(&(tries.collect::<String>() + "print('none')")).ok(), "none\n");
}

#[test]
fn bytecode_is_not_run() {
    Scratch::new().with("main.lua", b"\x06\x03\x00\x00\x01\x00").run("run main.lua").fails(&["main.lua"]);
}

#[test]
fn the_libraries_and_base_classes_cannot_be_changed() {
    for change in [
        "string.upper = print",
        "math.random = print",
        "rawset(math, 'pi', 3)",
        "table.clear(table)",
        "getmetatable('').__index = {}",
        "getmetatable('').__index.len = print",
        "Skill.apply_changes = print",
        "Effect.after_turn = print",
        "Battle.new = print",
        "CodeMonster.named = print",
        "World.on_tick = print",
        "Book.day_due = print",
        "random.chance = print",
        "setmetatable(Skill, {})",
        "setmetatable(string, {})",
        "require('skills/fast').apply_changes = print",
        "getmetatable(CodeMonster.named('C')).__index = print",
        "getmetatable(Battle.new('C', 'C')).__index = print",
        "getmetatable(GameObject.new({})).update = print",
        "rawset(data, 'x', 1)",
    ] {
        Scratch::new().lua(change).fails(&["main.lua:1"]);
    }
}

#[test]
fn a_scripts_globals_are_its_own() {
    let pack = Scratch::pack().with("scripts/a.lua", "secret, print = 1, nil return {}");
    pack.lua("print('fine') print(secret)").fails(&["`secret` is not defined"]);
}

#[test]
fn require_stays_inside_the_packs() {
    let scratch = Scratch::new()
        .with("pack/content/pack.toml", "name = 'p'")
        .with("secret.lua", "return 1")
        .with("pack/secret.lua", "return 1");
    for name in ["../../secret", "../secret", "./secret", "secret", scratch.path("secret").to_str().unwrap()]
    {
        scratch.write("pack/scripts/a.lua", format!("return require([[{name}]])"));
        scratch.run("list --pack pack").fails(&["does not exist"]);
    }
}

#[cfg(unix)]
#[test]
fn symbolic_links_stay_inside_the_pack() {
    for (link, target) in [
        ("content/a.toml", "../../out/a.toml"),
        ("scripts", "../out"),
        ("content/images", "../../out"),
        ("content/zero.toml", "/dev/zero"),
    ] {
        let scratch =
            Scratch::new().with("pack/content/pack.toml", "name = 'p'").with("out/a.toml", "private words");
        std::os::unix::fs::symlink(target, scratch.path("pack").join(link)).unwrap();
        assert!(!scratch.run("list --pack pack").fails(&["leads outside its pack"]).contains("private"));
    }
    let pack = Scratch::pack().with("notes/a.toml", "[monsters.A]\nextends = 'C'");
    std::os::unix::fs::symlink("../notes/a.toml", pack.path("content/a.toml")).unwrap();
    pack.run("battle A C").ok();
    std::os::unix::fs::symlink(".", pack.path("content/again")).unwrap();
    pack.run("list").fails(&["error"]);
}

#[test]
fn a_pack_cannot_raise_a_limit() {
    Scratch::new()
        .with("content/pack.toml", "name = 'p'\n[limits]\nsteps = 1")
        .run("list")
        .fails(&["takes no key `limits`"]);
}
