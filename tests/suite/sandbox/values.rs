//! Strange values get an error or a sensible result, and never a crash.

use codemon::{Engine, Limits, Options, Packs, Source};

use crate::battles::with_hook;
use crate::support::Scratch;

#[test]
fn numbers_that_are_not_finite_are_refused() {
    for value in ["0 / 0", "math.huge", "-math.huge"] {
        for call in [
            "foe:adjust_health(N)",
            "me:delay(N)",
            "me.next_turn_time = N",
            "self.usage_left = N",
            "math.random(N)",
            "random.chance(N)",
            "me:attach('poisoned', { turns = N })",
        ] {
            with_hook(&call.replace('N', value)).run("battle Hero C").fails(&["mine.lua:3"]);
        }
    }
}

#[test]
fn huge_amounts_are_only_as_large_as_the_health_at_stake() {
    let script = "local c = CodeMonster.named('C') print(c:adjust_health(-1e300), c:adjust_health(2 ^ 31), c:adjust_health(-2 ^ 63))";
    assert_eq!(Scratch::new().lua(script).ok(), "-40\t40\t-40\n");
}

#[test]
fn cycles_are_compared_or_refused() {
    let cycle = "local function ring() local t = {} t.next = { t } return t end\n";
    Scratch::pack()
        .with("tests/a.lua", format!("{cycle}test('a', function(t) t:check_expect(ring(), ring()) end)"))
        .run("test")
        .ok();
    Scratch::new().lua(&format!("{cycle}CodeMonster.new(ring())")).fails(&["contains itself"]);
}

#[test]
fn bytes_that_are_not_text_are_shown_as_such_or_refused() {
    assert_eq!(Scratch::new().lua("print('a\\255b')").ok(), "a\u{fffd}b\n");
    with_hook("me:narrate('\\255')").run("battle Hero C").fails(&["not UTF-8"]);
    with_hook("error('\\255\\0')").run("battle Hero C").fails(&["mine.lua:3"]);
}

#[test]
fn a_handle_that_is_kept_too_long_says_so() {
    let keep = "local E, kept = Effect:extend('e', { turns = 1 }), {}\nfunction E:after_turn(_, _, event) kept = { self, event } end\n\
        local b = Battle.new('C', 'Scheme') b.one:attach(E) b:step() b.one:attach(E, { turns = 0 }) b.one:detach(E) b:finish()\n";
    Scratch::new().lua(&format!("{keep}print(kept[1].turns)")).fails(&["main.lua:4", "stale"]);
    Scratch::new().lua(&format!("{keep}print(kept[2].amount)")).fails(&["main.lua:4", "stale"]);
}

#[test]
fn a_product_that_is_mathematically_whole_or_a_half_snaps_to_it() {
    // Hundredths, against the same sum in whole numbers.
    let script = "for n = -300, 300, 7 do for share = 1, 250 do\n\
        local exact, snapped = n * share, math.snap(n * (share / 100))\n\
        assert(snapped == (exact % 50 == 0 and exact / 100 or n * (share / 100)))\n\
        end end print(math.snap(2.999999), math.snap(2 ^ 53 - 1), math.snap(-math.huge), math.snap(0.1 + 0.2 - 0.3))";
    assert_eq!(Scratch::new().lua(script).ok(), "2.999999\t9007199254740991\t-inf\t0\n");
}

#[test]
fn a_printer_that_panics_ends_only_its_script() {
    let printer = std::rc::Rc::new(|_, line: &str| assert_ne!(line, "boom"));
    let packs = Packs::load(&[""; 0], Limits::default()).unwrap();
    let engine = Engine::new(packs, Options { printer, ..Options::default() }).unwrap();
    let run = |script: &str| engine.run(&Source::new("main.lua", script), 1).0;
    assert!(run("pcall(print, 'boom')").unwrap_err().message().contains("panicked"));
    run("print('fine')").unwrap();
}
