//! `codemon test`: that each check can fail, and says why.

use crate::support::Scratch;

#[track_caller]
fn failure(body: &str, parts: &[&str]) {
    let ran =
        Scratch::pack().with("tests/a.lua", format!("test('it', function(t)\n{body}\nend)")).run("test");
    assert_eq!(ran.code, Some(1), "{ran:?}");
    for part in parts.iter().chain(&["tests/a.lua:2", "0 passed, 1 failed"]) {
        assert!(ran.stdout.contains(part), "{part:?} is not in:\n{}", ran.stdout);
    }
}

#[test]
fn a_failure_shows_its_line_and_both_values() {
    failure("t:check_expect(1 + 1, 3)", &["actual: 2", "expected: 3"]);
    failure("t:check_expect({ a = { 1, 'x' } }, { a = { 1, 'y' } })", &["`.a[2]` is \"x\", not \"y\""]);
    failure("t:check_expect({ a = 1, b = 2 }, { a = 1 })", &["`.b` is 2, not nil"]);
    failure("t:check_expect(CodeMonster.named('C'), CodeMonster.named('Scheme'))", &["actual: C 40/40"]);
    failure("t:check_inexact(1.2, 1, 0.1)", &["actual: 1.2"]);
    failure("t:check_range(5, 0, 5)", &["at least 0 and less than 5"]);
    failure("t:check_one_of('c', 'a', 'b')", &["one of \"a\", \"b\""]);
    failure("t:check_error(function() end)", &["no error"]);
    failure("t:check_error(function() error('this') end, 'that')", &["the error \"this\""]);
    failure("t.check_expect(1, 1)", &["with a colon"]);
}

#[test]
fn fixed_dice_must_fit_the_rolls() {
    failure("t:fix_dice({ 7 }) math.random(6)", &["`math.random(1, 6)` cannot give"]);
    failure("t:fix_dice({}) random.chance(0.5)", &["have run out"]);
}

#[test]
fn the_filter_matches_names_and_files() {
    let pack = Scratch::pack().with("tests/fire.lua", "test('burns', function() end)").with(
        "tests/deep/ice.lua",
        "test('freezes', function() end) test('melts', function() error('no') end)",
    );
    assert!(pack.run("test FIRE").ok().ends_with("1 passed, 0 failed\n"));
    assert!(pack.run("test freez").ok().ends_with("1 passed, 0 failed\n"));
    assert!(pack.run("test").stdout.ends_with("2 passed, 1 failed\n"));
}

#[test]
fn finding_no_tests_is_a_failure() {
    Scratch::new().run("test").fails(&["found no tests"]);
    Scratch::pack()
        .with("tests/a.lua", "test('a', function() end)")
        .run("test zzz")
        .fails(&["found no tests"]);
}
