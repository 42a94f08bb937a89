//! Strange values get an error or a sensible result, and never a crash.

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
