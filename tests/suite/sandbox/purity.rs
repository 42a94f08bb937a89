//! Nothing passes from one battle to another, and nothing varies between runs.

use crate::battles::{with_hook, with_skill};
use crate::support::Scratch;

/// A skill that runs `setup` as its file loads, and has `body` on line 4.
fn hiding(setup: &str, body: &str) -> Scratch {
    with_skill(&format!(
        "local Mine = Skill:extend('mine')\n{setup}\nfunction Mine:apply_changes(me, foe)\n{body}\nend\nreturn Mine"
    ))
}

#[test]
fn a_files_locals_cannot_change() {
    hiding("local count = 0", "count = count + 1 foe:adjust_health(-count)").run("battle Hero C").fails(&[
        "mine.lua:4",
        "`count`",
        "`state`",
    ]);
    hiding("local count = 0", "count = count + 1").run("battle Hero C").fails(&["mine.lua:3", "`count`"]);
    hiding("local sign = 0", "sign = -sign").run("battle Hero C").fails(&["`sign`"]);
    hiding("local n = 0 local function bump() n = n + 1 end", "pcall(bump)")
        .run("battle Hero C")
        .fails(&["`n`"]);
    hiding("local later later = 40", "foe:adjust_health(-later)").run("battle Hero C").ok();
}

#[test]
fn what_a_class_can_reach_is_frozen() {
    for (setup, body) in [
        ("local seen = {}", "seen[1] = true"),
        ("local seen = { inner = {} }", "table.insert(seen.inner, 1)"),
        ("local seen = {}", "rawset(seen, 1, true)"),
        ("local seen = {}", "setmetatable(seen, {})"),
        ("local seen = { 2, 1 }", "table.sort(seen)"),
        ("local box = setmetatable({}, { count = 0 })", "getmetatable(box).count = 1"),
        ("local keys = { [{}] = true }", "for key in keys do key.count = 1 end"),
        ("total = 0", "total = total + 1"),
        ("", "Mine.count = 1"),
        ("local module = require('module')", "module.count = 1"),
    ] {
        let pack = hiding(setup, body).with("scripts/module.lua", "return { count = 0 }");
        let message = pack.run("battle Hero C").fails(&["mine.lua:4"]);
        assert!(message.contains("read-only") || message.contains("frozen"), "{message}");
    }
}

#[test]
fn a_modules_locals_cannot_change_either() {
    let pack = hiding("local module = require('module')", "module.bump()");
    pack.with("scripts/module.lua", "local n = 0 return { bump = function() n = n + 1 end }")
        .run("battle Hero C")
        .fails(&["`n`"]);
    hiding("", "require('skills/fast')").run("battle Hero C").fails(&["top of the file"]);
}

#[test]
fn things_that_have_a_state_of_their_own_cannot_be_captured() {
    for thing in [
        "coroutine.create(print)",
        "coroutine.wrap(print)",
        "('abc'):gmatch('.')",
        "pairs({ 1, 2 })",
        "Effect.new({})",
    ] {
        hiding(&format!("local thing = {thing}"), "print(thing)")
            .run("list")
            .fails(&["mine.lua:1", "between calls"]);
    }
    hiding("local luck = math.random(6)", "").run("list").fails(&["mine.lua:2", "dice"]);
}

#[test]
fn a_hook_cannot_make_things_or_catch_the_hosts_errors() {
    for body in [
        "CodeMonster.named('C')",
        "Battle.new('C', 'C')",
        "Skill:extend('x')",
        "GameObject.new({})",
        "Book.new({})",
    ] {
        with_hook(body).run("battle Hero C").fails(&["mine.lua:3", "a battle's hook cannot call"]);
    }
    with_hook("pcall(foe.adjust_health, foe, 0.5)").run("battle Hero C").fails(&["whole numbers"]);
    with_hook("assert(not pcall(error, 'its own')) foe:adjust_health(-40)").run("battle Hero C").ok();
}

#[test]
fn a_failed_hook_leaves_nothing_for_the_next_battle() {
    let pack = hiding("local n = 0", "print(n) n = 1 error('stop')");
    let ran = pack.lua("for _ = 1, 2 do pcall(Battle.battle, 'Hero', 'C') end");
    assert_eq!(ran.stderr, "0\n0\n");
}

#[test]
fn no_address_shows() {
    let script = "local f, t = function() end, {}\nprint(t, f, coroutine.create(f), tostring(t), ('%s %*'):format(f, t), `{t}`, Skill, Effect.new({}), pcall(error, t))";
    let output = Scratch::new().lua(script).ok();
    assert!(
        output.starts_with("table\tfunction\tthread\ttable\tfunction table\ttable\t")
            && !output.contains("0x"),
        "{output}"
    );
}

#[test]
fn pairs_and_next_keep_one_order() {
    let script = "local a, b = GameObject.new({ name = 'a' }), GameObject.new({ name = 'b' })\n\
        local t = { [CodeMonster.named('C')] = 9, [b] = 8, [a] = 7, [true] = 6, z = 5, m = 4, [0] = 3, 1, 2 }\n\
        local by_pairs, by_next = '', ''\n\
        for _, v in pairs(t) do by_pairs = by_pairs .. v end\n\
        for k, v in next, t do by_next = by_next .. v t[k] = nil end\nprint(by_pairs, by_next, next(t))";
    assert_eq!(Scratch::new().lua(script).ok(), "123456789\t123456789\tnil\n");
}

#[test]
fn next_goes_on_from_a_key_that_was_removed() {
    let script = "local t, seen = { 'a', 'b', x = 'c', y = 'd', z = 'e' }, ''\n\
        for k, v in next, t do\n\
        seen = seen .. v\n\
        if k == 2 or k == 'y' then t[k] = nil assert(next(t) == 1) end\n\
        end\nprint(seen, next({ z = 1, b = false, m = 3 }))";
    assert_eq!(Scratch::new().lua(script).ok(), "abcde\tb\tfalse\n");
}

#[test]
fn keys_that_have_no_order_are_refused() {
    for script in ["for _ in pairs({ [{}] = 1 }) do end", "next({ [print] = 1 })"] {
        Scratch::new().lua(script).fails(&["main.lua:1", "as a key"]);
    }
    Scratch::new().lua("setmetatable({}, { __mode = 'k' })").fails(&["weak tables"]);
}
