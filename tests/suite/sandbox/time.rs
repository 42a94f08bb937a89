//! Nothing runs for ever, and whatever is stopped is stopped at its line.

use super::{capped, run_capped};
use crate::battles::{with_hook, with_skill};
use crate::support::Scratch;

const SHORT: &str = "--limit milliseconds=150";

#[track_caller]
fn is_stopped(script: &str) {
    run_capped(script, SHORT).fails(&["main.lua:2", "the limit `"]);
}

#[test]
fn the_default_limits_stop_an_endless_loop() {
    run_capped("while true do end", "").fails(&["main.lua:2", "ran too long"]);
}

#[test]
fn loops_cannot_hide_or_catch_their_end() {
    let forever = "function() while true do end end";
    is_stopped(&format!("while true do pcall({forever}) end"));
    is_stopped(&format!("while true do xpcall(error, {forever}) end"));
    is_stopped(&format!("while true do xpcall({forever}, {forever}) end"));
    is_stopped(&format!("while true do coroutine.resume(coroutine.create({forever})) end"));
    is_stopped(&format!("pcall(coroutine.wrap({forever})) print('went on')"));
    is_stopped(&format!("table.sort({{ 2, 1 }}, {forever})"));
    is_stopped(&format!("print(setmetatable({{}}, {{ __tostring = {forever} }}))"));
    is_stopped(&format!("return setmetatable({{}}, {{ __index = {forever} }}).x"));
    is_stopped(&format!("string.gsub('a', 'a', {forever})"));
    is_stopped("local function f() pcall(f) pcall(f) end f()");
}

#[test]
fn slow_patterns_are_stopped() {
    is_stopped("string.find(('a'):rep(200), ('a*'):rep(30) .. 'b')");
    is_stopped("string.gsub(('a'):rep(3e6), 'a-b', '')");
    is_stopped("string.match(('('):rep(3e6), '%b()')");
    for search in ["find", "match", "gmatch", "gsub"] {
        let script = format!("string.{search}(('a'):rep(5e6), '[' .. ('b'):rep(1e5) .. 'a]*x', nil)");
        run_capped(&script, "").fails(&["main.lua:2", "too long for a string"]);
    }
}

#[test]
fn a_plain_find_takes_linear_time() {
    let script = "local text, part = ('a'):rep(2e7), ('a'):rep(1e7) .. 'b'\nprint(text:find(part, 1, true), text:find(part), (text .. 'b'):find(part))";
    assert_eq!(run_capped(script, "--limit milliseconds=20000").ok(), "nil\tnil\t10000001\t20000001\n");
}

#[test]
fn loops_of_costly_built_ins_are_stopped() {
    let text = "local s = ('x'):rep(1e7) local t = s .. 'y'";
    is_stopped(&format!("{text} while true do s:upper() end"));
    is_stopped(&format!("{text} while s < t do end"));
    is_stopped(&format!(
        "{text} local list = {{}} for i = 1, 1e5 do list[i] = i % 3 == 0 and s or t end table.sort(list)"
    ));
    is_stopped(&format!("{text} while true do pcall(table.sort, table.create(1e5, s), string.upper) end"));
    is_stopped(
        "local list = table.create(2e6, 1) while true do table.insert(list, 1, 1) table.remove(list, 1) end",
    );
    is_stopped("local list = table.create(1e6, 1) while true do for _ in pairs(list) do break end end");
    is_stopped("while true do table.move({}, 1, 2e9, 2) string.rep('', 2e9) end");
    is_stopped(
        "table.find(table.create(1e6, setmetatable({}, { __eq = function() for _ = 1, 1e4 do end end })), {}) while true do end",
    );
}

#[test]
fn loops_of_host_calls_are_stopped() {
    is_stopped("while true do CodeMonster.named('C') end");
    is_stopped(
        "local c = CodeMonster.named('C') while true do pcall(function() return c.no_such_member end) end",
    );
    run_capped("while true do Battle.new('Scheme', 'C'):finish() end", "--limit turns=100000")
        .fails(&["main.lua:2", "too many turns"]);
}

#[test]
fn loops_are_stopped_while_loading_and_in_every_kind_of_hook() {
    capped(&with_skill("\nwhile true do end"), &format!("list {SHORT}"))
        .fails(&["mine.lua:2", "ran too long"]);
    for (class, hook, option) in [
        ("Rules", "judge", "--rules"),
        ("Rules", "stat", "--rules"),
        ("Rules", "after_taking", "--rules"),
        ("Strategy", "choose", "--strategy"),
    ] {
        let pack = Scratch::pack().with(
            "scripts/x.lua",
            format!("local X = {class}:extend('x')\nfunction X:{hook}() while true do end end\nreturn X"),
        );
        capped(&pack, &format!("battle C C {option} x")).fails(&["x.lua:2", "ran too long"]);
    }
    let pack = Scratch::pack().with("tests/a.lua", "test('a', function(t) t:check_error(function() while true do end end) end)\ntest('b', function() end)");
    assert!(capped(&pack, &format!("test {SHORT}")).stdout.ends_with("1 passed, 1 failed\n"));
}

#[test]
fn a_battle_of_slow_hooks_is_stopped() {
    let pack = with_hook("math.random() self.usage_left = 9 for _ = 1, 4e6 do end");
    capped(&pack, &format!("battle Hero Hero {SHORT}")).fails(&["mine.lua:3", "`milliseconds`"]);
}

#[test]
fn remembered_hooks_cannot_go_on_for_ever() {
    let rules = "local X = Rules:extend('x', { turn_limit = 2e9 })\nfunction X:after_turn(me) me:adjust_health(9) me.moves[1]:refresh() end\nreturn X";
    capped(&Scratch::pack().with("scripts/x.lua", rules), "sim C C --rules x --limit turns=20000")
        .fails(&["too many turns"]);
    let tree = "local X = Rules:extend('x', { state = { depth = 0 } })\nfunction X:before_healing(me) if self.depth < 28 then self.depth = self.depth + 1 \
        me:adjust_health(1) me:adjust_health(1) self.depth = self.depth - 1 end end\nfunction X:after_turn(me) me:adjust_health(1) end\nreturn X";
    capped(&Scratch::pack().with("scripts/x.lua", tree), &format!("sim C C --rules x {SHORT}"))
        .fails(&["x.lua:2", "ran too long"]);
}

#[test]
fn a_pack_cannot_ask_for_any_number_of_slow_jobs() {
    let pack = Scratch::pack()
        .with("tests/a.lua", "for n = 1, 1e5 do test('t' .. n, function() for _ = 1, 1e6 do end end) end")
        .with("content/a.toml", (0..500).map(|n| format!("[games.g{n}]\ntype = 'g'\n")).collect::<String>())
        .with(
            "scripts/g.lua",
            "local G = World:extend('g')\nfunction G:on_tick() for _ = 1, 1e6 do end end\nreturn G",
        );
    for command in ["test", "check", "play g0 --headless"] {
        let ran = capped(&pack, &format!("{command} --limit total_seconds=1"));
        assert_eq!(ran.code, Some(1), "{command}");
        assert!(
            (1..=2).contains(&(ran.stdout + &ran.stderr).matches("`total_seconds`").count()),
            "{command}"
        );
    }
}

#[test]
fn honest_work_earns_its_time() {
    let script = "local wins = 0 for _ = 1, 3000 do wins = wins + Battle.new('Scheme', 'C'):finish().hp end print(wins)";
    assert_eq!(run_capped(script, "").ok(), "12000\n");
}

#[test]
fn practice_with_a_hook_just_inside_its_limit_is_stopped() {
    let pack = Scratch::pack()
        .with("content/a.toml", "[monsters.A]\nextends = 'C'\nmax_hp = 4\nmoves = [{ type = 'slow', strength = 1, usage_limit = 9 }, 'recursion']")
        .with(
            "scripts/slow.lua",
            "local S = Skill:extend('slow')\nfunction S:apply_changes() pcall(function() for _ = 1, 4e6 do end end) end\nreturn S",
        );
    pack.run("battle A C").ok();
    capped(&pack, "battle A C --strategy expert").fails(&["too slow to practise with", "`milliseconds`"]);
}
