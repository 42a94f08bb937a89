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
    hiding("local count = 0", "count = count + 1").run("battle Hero C").fails(&["mine.lua:4", "`count`"]);
    hiding("local sign = 0", "sign = -sign").run("battle Hero C").fails(&["`sign`"]);
    hiding("local n = 0 local function bump() n = n + 1 end", "pcall(bump)")
        .run("battle Hero C")
        .fails(&["`n`"]);
    hiding("local later later = 40", "foe:adjust_health(-later)").run("battle Hero C").ok();
}

#[test]
fn a_frozen_local_is_refused_however_it_is_assigned() {
    for (setup, body) in [
        ("local n = 0", "n += 1"),
        ("local n = 0", "local t = {} t.x, n = 1, 2"),
        ("local n = 0", "(function() n = 1 end)()"),
        ("local n = 0", "do local n = 1 n = 2 end n = 3"),
        ("local n = 0", "for n = 1, 2 do end n = 3"),
        ("local n = 0", "local text = `{(function() n = 1 end)()}`"),
        ("local n = 0", "local kept = if me then function() n = 1 end else nil kept()"),
        ("local n", "function n() end"),
        ("local n = 0", "coroutine.resume(coroutine.create(function() n = 1 end))"),
        ("local function new() local n = 0 return function() n += 1 end end local count = new()", "count()"),
    ] {
        hiding(setup, body).run("battle Hero C").fails(&["cannot change its file's local `n`"]);
    }
    hiding("local __assign = print", "").run("list").fails(&["mine.lua:2", "belongs to the sandbox"]);
}

#[test]
fn locals_that_a_hook_makes_can_change() {
    let counter =
        "local function new() local n = 0 return function() n += 1 return n end end local unused = new()";
    for (setup, body) in [
        (counter, "local count = new() count() foe:adjust_health(-20 * count()) assert(unused)"),
        (
            "local n = 40",
            "local hit = n local n = 0 local function add() n = n + hit end add() foe:adjust_health(-n)",
        ),
        ("local hit function hit(foe) foe:adjust_health(-40) end", "hit(foe)"),
    ] {
        let transcript = hiding(setup, body).run("battle Hero C").ok();
        assert!(transcript.contains("Hero 30/30 wins"), "{transcript}");
    }
}

#[test]
fn a_local_that_a_hook_reads_cannot_be_changed_from_outside() {
    let module = "local n = 0 return { get = function() return n end }";
    let pack = hiding("local get = require('module').get", "print(get())");
    let pack = pack.with("scripts/module.lua", module.replace(" }", ", set = function() n = 1 end }"));
    pack.lua("require('module').set()").fails(&["module.lua:1", "local `n`"]);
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
        ("local keys = { a = {} }", "for _, inner in keys do inner.count = 1 end"),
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
