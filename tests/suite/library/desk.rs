//! `library borrow` and `library return`

use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::json;

use super::column;
use crate::support::{Ran, Scratch, command};

fn start(scratch: &Scratch, arguments: &str) -> Child {
    let mut command = command(scratch.path(""));
    command.args(arguments.split(' ')).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
}

fn many_loans(count: usize) -> String {
    (0..count).map(|number| format!("[[loans]]\ntitle = \"old{number}\"\nday_taken = 0\n\n")).collect()
}

#[test]
fn returned_loan_stays_on_record_with_the_fine_of_its_day() {
    let scratch = Scratch::new();
    let lent = scratch.run("library borrow loans.toml Dune --type audio --borrower Ada --today 2024-03-01");
    assert_eq!(lent.ok(), "Dune is due on 2024-03-15.\n");
    let returned = scratch.run("library return loans.toml DUNE --today 2024-03-17");
    assert_eq!(returned.ok(), "Dune is back, 2 days overdue. Fine: 0.40\n");
    assert_eq!(
        scratch.read("loans.toml"),
        "[[loans]]\ntitle = \"Dune\"\ntype = \"audio\"\nborrower = \"Ada\"\nday_taken = 2024-03-01\nday_due = 2024-03-15\n\
         day_returned = 2024-03-17\nfine_cents = 40\n"
    );
    scratch.write("dearer.toml", "[book_types.audio]\nfine_per_day = 99");
    let report = scratch.run("library report loans.toml --today 2025-01-01 --pack dearer.toml --format json");
    assert_eq!(report.json()["total_fine_cents"], 40);
}

#[test]
fn comments_and_layout_are_kept() {
    let cases = [
        (
            "# Room 4\r\n[[loans]] # first\r\ntitle='A'\r\nday_taken=0 # torn\r\n\r\n# the end",
            "# Room 4\r\n[[loans]] # first\r\ntitle='A'\r\nday_taken=0 # torn\r\nday_returned = 15\r\n\
             fine_cents = 10\r\n\r\n# the end\r\n\r\n[[loans]]\r\ntitle = \"B\"\r\nday_taken = 1\r\nday_due = 15\r\n",
        ),
        (
            "loans = [\n  { title = 'A', day_taken = 0 } # torn, a bit\n] # all\n",
            "loans = [\n  { title = 'A', day_taken = 0, day_returned = 15, fine_cents = 10 }, # torn, a bit\n  \
             { title = \"B\", day_taken = 1, day_due = 15 },\n] # all\n",
        ),
        (
            "loans=[{title='A',day_taken=0,},]",
            "loans=[{title='A',day_taken=0, day_returned = 15, fine_cents = 10,},\n  { title = \"B\", day_taken = 1, day_due = 15 },\n]",
        ),
    ];
    for (before, after) in cases {
        let scratch = Scratch::new().with("loans.toml", before);
        scratch.run("library borrow loans.toml B --today 1").ok();
        scratch.run("library return loans.toml A --today 15").ok();
        assert_eq!(scratch.read("loans.toml"), after);
    }
}

#[test]
fn any_title_can_be_lent_and_returned() {
    for (start, title) in
        [("", "\"Q\" \\ 'n'\n[[loans]]\u{1b}"), ("loans = []", "1984"), ("# none", "Émile, ou")]
    {
        let scratch = Scratch::new().with("loans.toml", start);
        for verb in ["borrow", "return"] {
            let arguments = ["library", verb, "loans.toml", title, "--format", "json"];
            assert_eq!(Ran::from(command(scratch.path("")).args(arguments)).json()["title"], title);
        }
    }
}

#[test]
fn refusals_name_the_cause_and_change_nothing() {
    let ledger = "loans = [
        { title = 'Dune', borrower = 'Ada', day_taken = 10 },
        { title = 'Dune', borrower = 'Bo', day_taken = 10 },
        { title = 'Emma', day_taken = 10, day_returned = 12 },
        { title = 'Heidi', day_taken = 10 },
    ]";
    let scratch = Scratch::new().with("loans.toml", ledger).with("loans.csv", "title,day_taken\n");
    let refusals: [(&str, &[&str]); 9] = [
        ("return loans.toml Dune", &["matches 2 loans", "loans.toml:2", "loans.toml:3", "--borrower"]),
        ("return loans.toml Dune --borrower Cy", &["not out on such a loan", "to Ada"]),
        ("return loans.toml Emma", &["was returned on 12", "loans.toml:4"]),
        ("return loans.toml Hiedi", &["is not out", "did you mean `Heidi`?"]),
        ("return loans.toml Heidi --today 9", &["before it was taken on 10", "loans.toml:5"]),
        ("return lonas.toml Heidi", &["cannot read `lonas.toml`"]),
        ("borrow loans.toml Kim --type audoi", &["did you mean `audio`?"]),
        ("borrow loans.toml Atlas --type reference --author Someone", &["has no author"]),
        ("borrow loans.csv Kim", &["only a TOML ledger"]),
    ];
    for (arguments, parts) in refusals {
        scratch.run(&format!("library {arguments}")).fails(parts);
        assert_eq!(scratch.read("loans.toml"), ledger);
    }
    let borrower =
        |choice| scratch.run(&format!("library return loans.toml Dune {choice} --format json")).json();
    assert_eq!(borrower("--loan 2")["borrower"], "Bo");
    assert_eq!(borrower("--borrower ada")["borrower"], "Ada");
}

#[test]
fn file_that_is_not_a_ledger_is_left_alone() {
    let scratch = Scratch::new().with("other.toml", "[package]\nname = 'x'");
    scratch.run("library borrow other.toml Dune").fails(&["a ledger takes no key `package`"]);
    assert_eq!(scratch.read("other.toml"), "[package]\nname = 'x'");
}

#[test]
fn commands_that_run_at_once_lose_nothing() {
    let scratch = Scratch::new().with("loans.toml", many_loans(200));
    let commands =
        (0..8).flat_map(|n| [format!("borrow loans.toml new{n}"), format!("return loans.toml old{n}")]);
    let children: Vec<_> =
        commands.map(|command| start(&scratch, &format!("library {command} --today 5"))).collect();
    children.into_iter().for_each(|mut child| assert!(child.wait().unwrap().success()));
    let text = scratch.read("loans.toml");
    assert_eq!([text.matches("\"new").count(), text.matches("day_returned").count()], [8, 8]);
    let report = scratch.run("library report loans.toml --format json").json();
    assert_eq!(column(&report, "day_taken"), json!([vec![0; 200], vec![5; 8]].concat()));
}

#[test]
fn killed_command_leaves_the_old_ledger_or_the_new_and_no_lock() {
    const BORROW: &str = "library borrow loans.toml Dune --today 5";
    let old = many_loans(500);
    let scratch = Scratch::new().with("loans.toml", &old);
    let started = Instant::now();
    scratch.run(BORROW).ok();
    let (whole_run, new) = (started.elapsed().min(Duration::from_millis(500)), scratch.read("loans.toml"));
    for step in 1..=12 {
        scratch.write("loans.toml", &old);
        let mut child = start(&scratch, BORROW);
        std::thread::sleep(whole_run * step / 10);
        child.kill().and_then(|()| child.wait()).unwrap();
        assert!([&old, &new].contains(&&scratch.read("loans.toml")));
    }
    scratch.run(BORROW).ok();
}

/// A limit on the size of files stops the write part of the way through: by a signal that kills
/// the command or, with that ignored, by an error as on a full disk.
#[cfg(unix)]
#[test]
fn write_that_stops_halfway_leaves_the_ledger_whole() {
    let old = many_loans(500);
    let scratch = Scratch::new().with("loans.toml", &old);
    let run = |trap: &str| {
        let script = format!("{trap} ulimit -c 0; ulimit -f 8; exec \"$0\" library return loans.toml old0");
        let arguments = ["-c", &script, env!("CARGO_BIN_EXE_codemon")];
        let ran = Ran::from(Command::new("sh").current_dir(scratch.path("")).args(arguments));
        assert_eq!((scratch.read("loans.toml") == old, ran.stdout.as_str()), (true, ""));
        ran
    };
    assert_eq!(run("").code, None);
    run("trap '' XFSZ;").fails(&["cannot write `loans.toml`"]);
    scratch.run("library return loans.toml old0").ok();
}

#[test]
fn the_day_that_was_promised_outlasts_a_change_of_the_rules() {
    let holidays = "[book_types.regular]\nextends = 'closed_days'\nholidays = [2026-10-26, 2026-10-27]\n\
        [book_types.grace_period]\nloan_days = 30";
    let scratch = Scratch::new().with("school.toml", holidays);
    for (title, kind) in [("Heidi", "regular"), ("Emma", "grace_period")] {
        scratch
            .run(&format!(
                "library borrow l.toml {title} --type {kind} --today 2026-10-12 --pack school.toml"
            ))
            .ok();
    }
    let report = scratch.run("library report l.toml --today 2026-11-16 --format json").json();
    assert_eq!(column(&report, "date_due"), json!(["2026-10-28", "2026-11-11"]));
    assert_eq!(column(&report, "fine_cents"), json!([190, 20]));
    assert_eq!(
        scratch.run("library return l.toml Heidi --today 2026-10-28").ok(),
        "Heidi is back, on time. Fine: 0.00\n"
    );
}

#[test]
fn a_slip_in_the_name_starts_no_new_ledger() {
    let scratch =
        Scratch::new().with("desk/loans.toml", many_loans(1)).with("desk/room4.toml", many_loans(1));
    for slip in ["loan.toml", "lonas.toml", "loans", "loans.tmol", "loans2.toml"] {
        for verb in ["borrow", "return"] {
            scratch
                .run(&format!("library {verb} desk/{slip} Dune"))
                .fails(&["did you mean `desk/loans.toml`?"]);
        }
    }
    assert_eq!(std::fs::read_dir(scratch.path("desk")).unwrap().count(), 2);
    scratch.run("library borrow desk/loan.toml Dune --new").ok();
    assert!(scratch.run("library borrow desk/room5.toml Dune").stderr.contains("Started the new ledger"));
    assert_eq!(scratch.run("library borrow desk/staff.toml Dune").stderr, "");
}
