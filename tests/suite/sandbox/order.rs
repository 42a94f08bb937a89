//! No address and no collection has a say in what a script sees.

use proptest::prelude::*;

use crate::support::{Scratch, seeded};

fn output(script: &str) -> String {
    Scratch::new().lua(script).ok()
}

#[test]
fn every_loop_keeps_one_order() {
    let table = "local a, b = GameObject.new({ name = 'a' }), GameObject.new({ name = 'b' })\n\
        local t = { [CodeMonster.named('C')] = 9, [b] = 8, [a] = 7, [true] = 6, z = 5, m = 4, [0] = 3, 1, 2 }\n\
        local function same(t) return t end local seen = ''\n";
    for subject in
        ["pairs(t)", "next, t", "next, t, nil", "t", "(t)", "same(t)", "t, nil", "nil or t -- do\n"]
    {
        let script =
            format!("{table}for k, v in {subject} do seen ..= v t[k] = nil end print(seen, next(t))");
        assert_eq!(output(&script), "123456789\tnil\n", "{subject}");
    }
    let disguised = format!("{table}local ipairs = same for _, v in ipairs(t)do seen ..= v end print(seen)");
    assert_eq!(output(&disguised), "123456789\n");
    let large = format!("local _ = {{ {} }} for _ in {{ [{{}}] = 1 }} do end", "1, ".repeat(12_000));
    Scratch::new().lua(&large).fails(&["as a key"]);
}

#[test]
fn a_bare_loop_keeps_what_luau_gives_it() {
    let script = "local seen, queue = '', { 1 }\n\
        for _, n in queue do seen ..= n if n < 3 then table.insert(queue, n + 1) end end\n\
        for _, n in { 4, nil, 5 } do seen ..= n end\n\
        for _, n in setmetatable({}, { __iter = function() return ipairs({ 6 }) end }) do seen ..= n end\n\
        for n in setmetatable({}, { __call = function(_, _, last) return not last and 7 or nil end }) do seen ..= n end\n\
        for n in ('89'):gmatch('.') do seen ..= n end print(seen)";
    assert_eq!(output(script), "123456789\n");
    Scratch::new()
        .lua("for _ in\n{} do end\nfor _ in nil do end")
        .fails(&["main.lua:3", "iterate over a nil"]);
}

#[test]
fn next_goes_on_from_a_key_that_was_removed() {
    let script = "local t, seen = { 'a', 'b', x = 'c', y = 'd', z = 'e' }, ''\n\
        for k, v in next, t, nil do\n\
        seen = seen .. v\n\
        if k == 2 or k == 'y' then t[k] = nil assert(next(t) == 1) end\n\
        end\nprint(seen, next({ z = 1, b = false, m = 3 }))";
    assert_eq!(output(script), "abcde\tb\tfalse\n");
}

#[test]
fn keys_that_have_no_order_are_refused() {
    for script in
        ["for _ in pairs({ [{}] = 1 }) do end", "for _ in { [{}] = 1 } do end", "next({ [print] = 1 })"]
    {
        Scratch::new().lua(script).fails(&["main.lua:1", "as a key"]);
    }
}

#[test]
fn any_table_can_be_asked_whether_it_is_empty() {
    let script = "local next, t = next, { [{}] = 1, [print] = 2 }\n\
        if next(t) then print(next(t) == nil, nil ~= next(t), not next(t), next(t) and 1 or 2, next({}) == nil) end";
    assert_eq!(output(script), "false\ttrue\tfalse\t1\ttrue\n");
    assert_eq!(output("local function next() return nil end print(next({ 1 }) == nil)"), "true\n");
}

#[test]
fn emptying_a_table_takes_steps_in_proportion() {
    for (key, drain) in [
        ("'k' .. i", "while next(t) do t[next(t)] = nil end"),
        ("i", "while next(t) ~= nil do local k = next(t) assert(k == next(t)) t[k] = nil end"),
        ("i", "local k = next(t) while k do t[k] = nil t[-k] = k > 0 or nil k = next(t) end"),
    ] {
        let script =
            format!("local t = {{}} for i = 1, 10000 do t[{key}] = i end {drain} assert(next(t) == nil)");
        Scratch::new().with("main.lua", script).run("run main.lua --limit steps=2000000").ok();
    }
}

#[test]
fn no_table_is_weak() {
    Scratch::new().lua("setmetatable({}, { __mode = 'k' })").fails(&["weak tables"]);
    for late in ["meta.__mode = 'v'", "rawset(meta, '__' .. ('MODE'):lower(), 'kv')", "meta['^_mode'] = 'v'"]
    {
        let script = format!(
            "local meta = {{}} local t = setmetatable({{}}, meta) {late}\n\
            for i = 1, 100 do t[i] = {{}} end for _ = 1, 2000 do table.create(1000, 0) end\n\
            local kept = 0 for _ in t do kept += 1 end print(kept)"
        );
        assert_eq!(output(&script), "100\n", "{late}");
    }
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn a_traversal_sees_each_key_once_whatever_went_before(size in 0..400u32, taken in 0..40u32, added in 0..40u32) {
        let script = format!(
            "local t, count = {{}}, 0 for i = 1, {size} do t['m' .. i] = true end\n\
            for _ = 1, math.min({taken}, {size}) do t[next(t)] = nil end\n\
            for i = 1, {added} do t[(i % 2 == 0 and 'a' or 'z') .. i] = true end\n\
            local key = next(t) while key do assert(t[key]) t[key] = false count += 1 key = next(t, key) end print(count)"
        );
        prop_assert_eq!(output(&script), format!("{}\n", size - taken.min(size) + added));
    }
}
