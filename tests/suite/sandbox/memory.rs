//! What a script keeps, in Lua or in Rust, is bounded.

use codemon::{Engine, Limits, Options, Packs, Source};

use super::{capped, run_capped};
use crate::battles::with_hook;
use crate::support::Scratch;

const SMALL: &str = "--limit memory_megabytes=24 --limit milliseconds=25000 --limit hook_steps=1000000000";

#[track_caller]
fn runs_out(script: &str) {
    run_capped(script, SMALL).fails(&["main.lua:2", "`memory_megabytes`"]);
}

#[test]
fn luas_memory_is_bounded_and_running_out_cannot_be_caught() {
    run_capped("local s = 'x' while true do s = s .. s end", "").fails(&["main.lua:2", "too much memory"]);
    runs_out("local t = {} while true do t = { t } end");
    runs_out("pcall(string.rep, 'x', 1e9) print('went on')");
    runs_out("coroutine.resume(coroutine.create(function() return table.create(6e7) end)) print('went on')");
}

#[test]
fn what_rust_holds_for_a_script_counts() {
    runs_out("local kept = {} while true do kept[#kept + 1] = CodeMonster.named('C') end");
    runs_out(
        "local b, kept = Battle.new('Scheme', 'C'), {} b:finish() while true do kept[#kept + 1] = b:copy() end",
    );
    runs_out("local c = CodeMonster.named('C') for i = 1, math.huge do c:narrate(('x'):rep(1e4) .. i) end");
    runs_out("local c = CodeMonster.named('C') while true do c:narrate('x') end");
    runs_out("for i = 1, math.huge do Skill:extend('s' .. i) end");
    runs_out(
        "local moves, kept = table.create(200, { strength = 1, usage_limit = 1 }), {} while true do kept[#kept + 1] = CodeMonster.new({ max_hp = 1, speed_score = 1, moves = moves }) end",
    );
}

#[test]
fn what_a_script_lets_go_is_freed() {
    assert_eq!(
        run_capped("for _ = 1, 8000 do Battle.new('Scheme', 'C'):finish() end print('done')", SMALL).ok(),
        "done\n"
    );
}

#[test]
fn a_hook_cannot_fill_the_log_or_the_field() {
    capped(&with_hook("while true do me:narrate('x') end"), &format!("battle Hero C --format json {SMALL}"))
        .fails(&["mine.lua:3", "too many events"]);
    let stack = "local E = Effect:extend('e', { stacking = 'stack' }) local c = CodeMonster.named('C') while true do c:attach(E) end";
    run_capped(stack, "--limit effects=200").fails(&["main.lua:2", "too many effects"]);
}

#[test]
fn text_that_never_repeats_does_not_pile_up_over_many_battles() {
    let pack = with_hook("me:narrate(('x'):rep(2000) .. math.random(1e9)) foe:adjust_health(-4)");
    let json = capped(&pack, &format!("sim Hero C --battles 4000 --format json {SMALL}")).json();
    assert_eq!(json["wins"][0], 4000);
}

#[test]
fn deep_nesting_is_refused() {
    let deep = |open: &str, close: &str| format!("{}1{}", open.repeat(50_000), close.repeat(50_000));
    for toml in [
        format!("[data.a]\nb = {}", deep("[", "]")),
        format!("[data.a]\nb = {}", deep("{ c = ", " }")),
        format!("[data{}]", ".a".repeat(50_000)),
    ] {
        capped(&Scratch::pack().with("content/a.toml", toml), "list").fails(&["a.toml"]);
    }
    run_capped(&format!("return {}", deep("{", "}")), "").fails(&["main.lua:2"]);
    run_capped(&format!("return 1{}", " + 1".repeat(200_000)), "").fails(&["main.lua:2"]);
    run_capped("local t = {} for _ = 1, 1e5 do t = { t } end Skill:extend('s', { params = { t = t } })", "")
        .fails(&["nested too deeply"]);
    run_capped(
        "local t = { 1 } for _ = 1, 60 do t = { t, t } end Skill:extend('s', { params = { t = t } })",
        "",
    )
    .fails(&["holds too much"]);
}

#[test]
fn recursion_through_the_host_ends_in_an_error() {
    let battles = "local S = Skill:extend('s') function S:apply_changes() Battle.new(CodeMonster.new({ max_hp = 1, speed_score = 1, \
        moves = { S.new({ strength = 1, usage_limit = 1 }) } }), 'C'):step() end S.apply_changes()";
    run_capped(battles, "").fails(&["main.lua:2"]);
    run_capped("local function f() print(setmetatable({}, { __tostring = f })) end f()", "")
        .fails(&["stack overflow"]);
    let dive = "local function dive(n) if n == 0 then self:apply_changes(me, foe) else string.gsub('a', 'a', function() dive(n - 1) end) end end coroutine.wrap(dive)(80)";
    capped(&with_hook(dive), "sim Hero C").fails(&["mine.lua:3"]);
}

#[test]
fn large_files_and_packs_are_refused_unread() {
    let pack = Scratch::pack().with("content/a.toml", vec![b'#'; 3 << 20]);
    capped(&pack, "list --limit file_megabytes=2").fails(&["a.toml", "`file_megabytes`"]);
    capped(&pack, "list --limit pack_megabytes=2").fails(&["`pack_megabytes`"]);
    capped(&pack, "list --limit pack_files=2").fails(&["`pack_files`"]);
    capped(&Scratch::pack().with("scripts/a.lua", vec![b' '; 2 << 20]), "list")
        .fails(&["a.lua", "`script_kilobytes`"]);
}

#[test]
fn an_svg_cannot_ask_for_millions_of_dashes() {
    let svg = |pattern| {
        format!(
            "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 99 99'><path d='M0 0 H900' stroke='red' stroke-dasharray='{pattern}'/></svg>"
        )
    };
    let game = "local G = World:extend('g')\nfunction G:on_start() self:add(GameObject.new({ image = 'a.svg' })) end\nreturn G";
    let pack = Scratch::pack()
        .with("content/a.toml", "[games.g]")
        .with("scripts/g.lua", game)
        .with("content/images/a.svg", svg("3 2"));
    capped(&pack, "play g --headless --ticks 1").ok();
    pack.write("content/images/a.svg", svg("0.001 0.001"));
    capped(&pack, "play g --headless --ticks 1").fails(&["a.svg", "`svg_dashes`"]);
}

#[test]
fn content_cannot_multiply_itself() {
    let copies: String = (0..3000).map(|n| format!("[data.d{n}]\nextends = 'big'\n")).collect();
    let pack = Scratch::pack()
        .with("content/a.toml", format!("[data.big]\nlist = [{}]\n{copies}", "1,".repeat(50_000)));
    capped(&pack, "list").fails(&["a.toml", "the limit `"]);
    let dense =
        Scratch::pack().with("content/a.toml", format!("[data.big]\nlist = [{}]", "1,".repeat(15_000_000)));
    capped(&dense, "list").fails(&["the limit `"]);
}

#[test]
fn limits_on_tables_and_figures_name_themselves_and_can_be_raised() {
    let points = "local t = {} for n = 1, 1001 do t[n] = { n, n % 2 } end Image.polygon(t)";
    for (script, limit) in [
        ("Skill:extend('s', { params = { t = table.create(100001, 0) } })", "table_values"),
        (points, "polygon_corners"),
        ("Image.text(string.rep('a ', 60000), { width = 50, height = 20 })", "text_kilobytes"),
    ] {
        let patient = "--limit milliseconds=60000";
        run_capped(script, patient).fails(&[&format!("the limit `{limit}`")]);
        run_capped(script, &format!("{patient} --limit {limit}=200000")).ok();
    }
}

#[test]
fn an_engine_that_is_dropped_keeps_nothing() {
    let packs = std::sync::Arc::new(Packs::load(&[""; 0], Limits::default()).unwrap());
    let engine = Engine::new(packs.clone(), Options::default()).unwrap();
    let script = "Battle.new('Toolchain', 'Codebase', { strategy = 'greedy' }):finish()
        Battle.new(CodeMonster.named('Python'), 'Erlang'):copy():step()
        Book.new({ title = 'Dune', type = 'closed_days', day_taken = 1 }):day_due()
        local world = World.named('quest'):send_ticks(2)
        for x = 1, 40 do world:touching(world:add(GameObject.new({ x = x }))) end";
    engine.run(&Source::new("main.lua", script), 1).0.unwrap();
    engine.start_game("bug_hunt", 1).unwrap().picture().unwrap();
    drop(engine);
    assert_eq!(std::sync::Arc::strong_count(&packs), 1);
}
