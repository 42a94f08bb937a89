//! All of Luau's syntax loads, and other languages' is told what to write.

use codemon::{Engine, Limits, Options, Packs, Source};
use proptest::prelude::*;
use proptest::test_runner::TestRunner;

use super::{capped, run_capped};
use crate::battles::with_hook;
use crate::support::{Scratch, seeded};

#[test]
fn rewriting_keeps_luaus_syntax_and_its_lines() {
    let script = r#"type Pair<T = number> = { first: T, read second: T?, [string]: any }
export type Maker = <T...>(T...) -> (Pair<string> | nil, ...number)
local total: number, text = 0b1 + 0x_F + 1_0e-1, "é\z
   \u{e9}"
@native local function add<T>(items: { T }, ...: number): ()
  for _, item: T in--[[ do ]]items--[=[
  ]=]do total += item :: any; (print)(`{total} \{ {#text}`) continue end
  total //= 2 text ..= if total > 0 then "a" elseif not next(items) then "b" else "c"
end
add({ 1 })
error(text .. total)"#;
    for line_break in ["\n", "\r\n"] {
        let ran = Scratch::new().lua(&script.replace('\n', line_break));
        assert_eq!(ran.stdout, "18 { 4\n");
        ran.fails(&["main.lua:11", "ééa9"]);
    }
}

#[test]
fn no_string_or_comment_hides_a_loop_from_the_rewriting() {
    let engine = Engine::new(Packs::load(&[""; 0], Limits::default()).unwrap(), Options::default()).unwrap();
    let signs =
        ["]", "]", "=", "[", "--", "\\", "\\z", "\\u{41}", "\r", "\n", "\"", "'", "`", "{", "}", "1", " "];
    let openers = ["--", "--[[", "--[=[", "--[=", "_ = [[", "_ = [=[", "_ = \"", "_ = `"];
    let closers = ["\n", "]]", "]=]", "\"", "`"];
    let junk =
        || prop::collection::vec(prop::sample::select(signs.to_vec()), 0..4).prop_map(|signs| signs.concat());
    let parts = (prop::sample::select(openers.to_vec()), junk(), prop::sample::select(closers.to_vec()));
    let check = |(open, junk, close)| {
        let script = format!("{open}{junk} for _ in {{ [print] = 1 }} do error('unordered') end --{close}");
        let fault = engine.run(&Source::new("main.lua", &script), 1).0.err();
        prop_assert!(fault.is_none_or(|fault| fault.message() != "unordered"), "{script:?}");
        let script = format!("{open}{junk}{close}");
        let fault = engine.run(&Source::new("main.lua", &script), 1).0.err();
        prop_assert!(fault.is_none_or(|fault| !fault.message().contains("not supported")), "{script:?}");
        Ok(())
    };
    TestRunner::new(seeded(2_000)).run(&parts, check).unwrap();
}

#[test]
fn no_type_or_statement_hides_a_loop_from_the_rewriting() {
    let engine = Engine::new(Packs::load(&[""; 0], Limits::default()).unwrap(), Options::default()).unwrap();
    let types = "nil true T T.U typeof(x) T<U> T<(a)->b,...c> {T} {[T]:U,a:V?} 'a' [[a]] (T) () (T,...U) \
        <T>(T)->T... ()->() ...T T...";
    let joins = ["", "?", "|", "&", "->", "<", ">", "<<", ">>", "::", "..", "(x)", "{}", "=", "=x", ",", ";"];
    let places = [
        "local a: #",
        "const a: # = 1",
        "_ = x :: #",
        "_ = `{x :: #}`",
        "type A<T = #> = T",
        "export type A = #",
        "type function f() return x :: # end",
        "@[native] function f<T>(a: #, ...: any) end",
        "@native const function f(): # end",
        "x<<#>>(x)",
        "x:f<<#>>{}",
        "for i: # = 1, 0 do continue end",
        "type, continue, export = if x then x else x :: #",
    ];
    let types = || prop::sample::select(types.split(' ').chain([""]).collect::<Vec<_>>());
    let parts =
        (prop::sample::select(places.to_vec()), types(), prop::sample::select(joins.to_vec()), types());
    let sound = std::cell::Cell::new(0);
    let check = |(place, first, join, second): (&str, _, _, _)| {
        let statement = place.replace('#', &format!("{first} {join} {second}"));
        let script = format!("if false then {statement} end for _ in {{ [print] = 1 }} do end _ = 2 > 1");
        let fault = engine.run(&Source::new("main.lua", &script), 1).0.expect_err(&script);
        prop_assert!(!fault.message().contains("not supported"), "{script}");
        sound.update(|count| count + u32::from(fault.message().contains("cannot loop")));
        Ok(())
    };
    TestRunner::new(seeded(4_000)).run(&parts, check).unwrap();
    assert!(sound.get() > 200, "{}", sound.get());
}

#[test]
fn the_deepest_syntax_loads_and_deeper_is_refused() {
    for (start, open, middle, close) in [
        ("local _ = ", "(", "1", ")"),
        ("local _ = ", "{", "1", "}"),
        ("local _ = ", "tostring(", "1", ")"),
        ("local _ = ", "1 + ", "1", ""),
        ("local _ = ", "not ", "1", ""),
        ("local _ = ", "if 1 then 1 else ", "1", ""),
        ("local _ = ", "`{", "1", "}`"),
        ("local _: ", "{", "any", "}"),
        ("local _: ", "() -> ", "any", ""),
        ("", "do ", "", " end"),
        ("", "if 1 then ", "", " end"),
        ("", "local function f() ", "", " end"),
    ] {
        let nested =
            |depth| run_capped(&format!("{start}{}{middle}{}", open.repeat(depth), close.repeat(depth)), "");
        nested(60).ok();
        for depth in [330, 495, 995] {
            assert!(matches!(nested(depth).code, Some(0 | 1)), "{open} {depth}");
        }
        nested(20_000).fails(&["main.lua:2"]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn calls_that_nest_too_deeply_are_stopped_on_a_small_stack() {
    for script in [
        "local function f() return coroutine.wrap(function() print(setmetatable({}, { __tostring = f })) end)() end f()",
        "local function f() ('a'):gsub('.', f) end f()",
        "local function f(n) if n > 0 then ('a'):gsub('.', function() f(n - 1) end) else print(setmetatable({}, { __tostring = function() f(90) end })) end end f(90)",
    ] {
        let scratch = Scratch::new().with("main.lua", script);
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", "ulimit -s 1024 && exec \"$0\" run main.lua", env!("CARGO_BIN_EXE_codemon")]);
        crate::support::Ran::from(shell.current_dir(scratch.path(""))).fails(&["stack overflow"]);
    }
}

#[test]
fn habits_of_other_languages_are_named_on_their_own_line() {
    for (body, message, hint) in [
        ("if me.hp > 0 && foe.hp > 0 && true then end", "no `&&`", "write `and`"),
        ("if me.hp > 0 || foe.hp > 0 then end", "no `||`", "write `or`"),
        ("if me.hp != 0 then end", "no `!=`", "`~=`"),
        ("if !me:is_alive() then end", "no `!`", "write `not`"),
        ("if me.hp === 0 then end", "no `===`", "write `==`"),
        ("if me.hp = 0 then end", "not with `=`", "write `==`"),
        ("while (me.hp = 0) do end", "not with `=`", "write `==`"),
        ("if (me.hp > 0) { foe:adjust_health(-5) }", "no braces", "`if ... then ... end`"),
        ("while me.hp > 0 {\nlocal x = 1\n}", "no braces", "`while ... do ... end`"),
        ("local function f(x) {\nreturn x\n}", "no braces", "`function ... end`"),
        ("if me.hp > 0\nfoe:adjust_health(-5)\nend", "has no `then`", "`if ... then`"),
        ("if me.hp > 0:\nfoe:adjust_health(-5)", "has no `then`", "`if ... then`"),
        ("for (i = 0; i < 3; i += 1) do end", "no brackets", "`for i = 1, 10 do`"),
        ("if me then else if foe then\nend", "`else if`", "write `elseif`"),
        ("if me then elif foe then end", "no `elif`", "write `elseif`"),
        ("me:narrate(“zap”)", "curly quotes", "straight quotes"),
        ("me:narrate(‘zap’)", "curly quotes", "straight quotes"),
        ("// it's a hit\nfoe:adjust_health(-5)", "`//` does not", "`--`"),
        ("foe:adjust_health(-5) // a hit", "`//` does not", "`--`"),
        ("# a hit", "`#` does not", "`--`"),
        ("/* a hit */", "`/*` does not", "`--[["),
        ("local n = 0 n++", "no `++`", "`+= 1`"),
        ("let n = 0", "no `let`", "write `local`"),
        ("local list = [1, 2]", "square brackets", "`{ 1, 2, 3 }`"),
        ("if foe:is_alive then end", "not called", "brackets"),
        ("-- \0 \nlocal x: ( = ", "null character", "UTF-8"),
        ("goto done", "no `goto`", "`continue`"),
        ("local x <const> = 1", "`<const>`", "leave it out"),
        ("local x = 1 & 2 & 3", "bit operators", "bit32.band"),
        ("me:narrate('hits for ' + self.strength)", "not text", "`..`"),
        ("me:narrate(1 + me.name)", "not text", "`..`"),
        ("local is_critical = True", "`True` is not defined", "write `true`"),
        ("local nothing = None", "`None` is not defined", "write `nil`"),
        ("print(this.strength)", "`this` is not defined", "write `self`"),
    ] {
        let ran = with_hook(body).run("check");
        let said = ran.stdout + &ran.stderr;
        assert!(
            ran.code == Some(1) && [message, hint, "mine.lua:3:"].iter().all(|part| said.contains(part)),
            "{said}"
        );
    }
}

#[test]
fn sound_syntax_near_a_fault_is_not_blamed() {
    for sound in [
        "local text = 'a && b' -- c != d",
        "local half: number? = #me.moves // 2",
        "local t: { a: number } | nil = if me then { a = 1 } else nil",
        "if me then else if foe then end end",
        "if table.find({ a = 1 }, function() local x = 1 end) then end",
    ] {
        let message = capped(&with_hook(&format!("{sound}\nlocal x = )")), "list").fails(&["mine.lua:4"]);
        assert!(message.contains("Expected identifier"), "{message}");
    }
}

#[test]
fn a_question_that_is_not_called_is_warned_of() {
    let ran = with_hook("if foe.is_alive then foe:adjust_health(-5) end").run("check --strict");
    let said = ran.stdout + &ran.stderr;
    assert!(
        ran.code == Some(1) && said.contains("mine.lua:3:") && said.contains("`foe:is_alive()`"),
        "{said}"
    );
    for sound in
        ["if foe:is_alive() then end -- foe.is_alive", "local t = { is_alive = true } assert(t.is_alive)"]
    {
        with_hook(sound).run("check --strict").ok();
    }
}
