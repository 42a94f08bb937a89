//! Book types from a user's pack.

use serde_json::json;

use super::column;
use crate::support::{CHECKOUT, Ran, Scratch, command};

const LEDGER: &str =
    "[[loans]]\ntitle = 'Emma'\nday_taken = 0\n\n[[loans]]\ntitle = 'Dune'\ntype = 'odd'\nday_taken = 0\n";

fn with_method(method: &str) -> Scratch {
    let script = format!(
        "local Odd = Book:extend('odd', {{ params = {{ flat = 7 }} }})\nfunction Odd:{method} end\nreturn Odd"
    );
    Scratch::pack().with("scripts/odd.lua", script).with("loans.toml", LEDGER)
}

#[test]
fn shipped_book_types_pass_their_lua_tests() {
    let output = Ran::from(command(CHECKOUT).args(["test", "tests/library"])).ok();
    assert!(output.contains("passed") && !output.contains(" 0 passed"), "{output}");
}

#[test]
fn type_that_differs_in_numbers_needs_no_script() {
    let report = Scratch::new()
        .with("mine.toml", "[book_types.odd]\nextends = 'audio'\nloan_days = 1")
        .with("loans.toml", LEDGER)
        .run("library report loans.toml --today 15 --pack mine.toml --format json")
        .json();
    assert_eq!(column(&report, "fine_cents"), json!([10, 280]));
}

#[test]
fn entries_give_a_script_its_params() {
    let types = "[book_types.odd]\nflat = 9\n[book_types.regular]\nextends = 'odd'\nloan_days = 3";
    let scratch = with_method("compute_fine(today) return self.flat * self.loan_days");
    let fines =
        || column(&scratch.run("library report loans.toml --today 15 --format json").json(), "fine_cents");
    assert_eq!(fines(), json!([10, 98]));
    scratch.write("content/types.toml", types);
    assert_eq!(fines(), json!([27, 126]));
}

#[test]
fn faults_in_book_types_are_reported_together() {
    let types = "[book_types.a]\nfine_per_day = 0.1\n[book_types.b]\nloan_dyas = 1\n[book_types.c]\ntype = 'grace_perod'";
    Scratch::pack().with("content/types.toml", types).run("list").fails(&[
        "money is in whole cents",
        "did you mean `loan_days`?",
        "did you mean `grace_period`?",
    ]);
}

#[test]
fn faulty_script_names_the_loan_and_changes_nothing() {
    let cases = [
        ("compute_fine() return -5", "`compute_fine` returned -5"),
        ("compute_fine() return 2.5", "`compute_fine` returned 2.5"),
        ("compute_fine() return 1 / 0", "not a whole number of cents"),
        ("compute_fine()", "is a `return` missing?"),
        ("day_due() return 'soon'", "not the number of a day"),
        ("day_due() return self:days_overdue(0)", "call each other in a circle"),
        ("days_overdue() error('no calendar')", "no calendar"),
        ("compute_fine() while true do end", "ran too long"),
    ];
    for (method, cause) in cases {
        let scratch = with_method(method);
        for command in ["report loans.toml", "return loans.toml Dune"] {
            let ran = scratch.run(&format!("library {command} --today 20 --limit steps=100000"));
            ran.fails(&[cause, "loans.toml:6", "odd.lua"]);
        }
        scratch.run("library borrow loans.toml Heidi --type odd --limit steps=100000").fails(&[cause]);
        assert_eq!(scratch.read("loans.toml"), LEDGER);
    }
}

#[test]
fn one_loan_cannot_change_the_fine_of_another() {
    for (kept, change) in [
        ("local fine = 0", "fine = today"),
        ("local seen = {}", "seen.fine = today"),
        ("fine = 0", "fine = today"),
    ] {
        let script = format!(
            "local Odd = Book:extend('odd')\n{kept}\nfunction Odd:compute_fine(today) {change} return 0 end\nreturn Odd"
        );
        let pack = Scratch::pack().with("scripts/odd.lua", script).with("loans.toml", LEDGER);
        pack.run("library report loans.toml --today 20").fails(&["odd.lua:3", "`state`"]);
        pack.run("check").fails(&["odd.lua:3"]);
    }
}

#[test]
fn each_book_has_its_own_state() {
    let script = "local Odd = Book:extend('odd', { state = { asked = {} } })
        function Odd:compute_fine(today) table.insert(self.asked, today) return #self.asked end
        return Odd";
    let pack = Scratch::pack().with("scripts/odd.lua", script).with("loans.toml", LEDGER.repeat(2));
    let report = pack.run("library report loans.toml --today 1 --format json").json();
    assert_eq!(column(&report, "fine_cents"), json!([0, 1, 0, 1]));
}
