//! `library report`

use serde_json::json;

use super::column;
use crate::support::Scratch;

const LEDGER: &str = r#"
[[loans]]
title = "Dune"
author = "Frank Herbert"
day_taken = 7778

[[loans]]
title = "Emma"
type = "audio"
borrower = "Ada"
day_taken = 2022-04-19

[[loans]]
title = "Atlas"
type = "reference"
day_taken = 7780
day_returned = 7785
fine_cents = 25

[[loans]]
title = "Heidi"
day_taken = 7790
"#;

fn ledger() -> Scratch {
    Scratch::new().with("loans.toml", LEDGER)
}

#[test]
fn each_type_has_its_own_loan_and_fine() {
    let cases = [
        ("regular", 7778, 7778, -14, 0),
        ("regular", 7778, 7794, 2, 20),
        ("audio", 7778, 7794, 2, 40),
        ("audio", 4300, 4314, 0, 0),
        ("reference", 7835, 7845, 8, 80),
    ];
    for (kind, taken, today, days, fine) in cases {
        let report = Scratch::new()
            .with("loans.toml", format!("[[loans]]\ntitle = 'A'\ntype = '{kind}'\nday_taken = {taken}"))
            .run(&format!("library report loans.toml --today {today} --format json"))
            .json();
        let found =
            ["day_due", "days_overdue", "is_overdue", "fine_cents"].map(|key| &report["loans"][0][key]);
        assert_eq!(json!(found), json!([today - days, days, days > 0, fine]));
        assert_eq!(report["total_fine_cents"], fine);
    }
}

#[test]
fn table_shows_each_day_as_it_was_written() {
    assert_eq!(
        ledger().run("library report loans.toml --today 2022-05-05").ok(),
        "\
Title  Type       Borrower       Taken         Due  Days overdue  Fine  Status
Dune   regular                    7778        7792             2  0.20  overdue
Emma   audio      Ada       2022-04-19  2022-05-03             2  0.40  overdue
Atlas  reference                  7780        7782             3  0.25  returned 7785
Heidi  regular                    7790        7804           -10  0.00  out

4 loans on 2022-05-05, 2 overdue. Total fines: 0.85
"
    );
}

#[test]
fn overdue_leaves_out_what_is_back_or_not_yet_due() {
    let report = ledger().run("library report loans.toml --today 7794 --overdue --format json").json();
    assert_eq!(column(&report, "title"), json!(["Dune", "Emma"]));
    assert_eq!(report["total_fine_cents"], 60);
}

#[test]
fn book_is_still_out_on_a_day_before_its_return() {
    let report = ledger().run("library report loans.toml --today 7783 --overdue --format json").json();
    assert_eq!([column(&report, "title"), column(&report, "fine_cents")], [json!(["Atlas"]), json!([10])]);
}

#[test]
fn today_is_the_real_date_by_default() {
    let now = || jiff::ZonedDateTime::now().date().to_string();
    let (before, report, after) =
        (now(), ledger().run("library report loans.toml --format json").json(), now());
    assert!(report["date_today"] == before || report["date_today"] == after, "{report}");
}

#[test]
fn titles_stay_text_in_every_form() {
    let scratch =
        Scratch::new().with("loans.toml", r#"loans = [{ title = "=1+1\u001b[2J", day_taken = 0 }]"#);
    let report = |format| scratch.run(&format!("library report loans.toml --today 0 --format {format}")).ok();
    assert_eq!(
        report("csv").lines().nth(1),
        Some(r"'=1+1\u{1b}[2J,,regular,,0,14,,-14,false,0,2001-01-01,2001-01-15,")
    );
    assert!(report("text").contains(r"=1+1\u{1b}[2J"));
    assert!(report("json").contains(r"=1+1\u001b[2J"));
}

#[test]
fn every_bad_row_is_named_with_its_cause() {
    let sheet = "title,type,day_taken,day_returned,author,fine_cents\n\
        A,audoi,1\nB,,10,9\nC,,03/04/2024\nD,,2023-02-29\nE,reference,1,,Someone\n,,1\nG,,1.5\nH,,1,,,20\n";
    let message = Scratch::new().with("loans.csv", sheet).run("library report loans.csv").fails(&[]);
    let causes = [
        "book type `audoi` does not exist",
        "`B` cannot be returned on 9, before it was taken on 10",
        "the date `03/04/2024` could be read two ways",
        "`2023-02-29` is not a day",
        "`reference` has no author",
        "needs the key `title`",
        "expected the number of a day",
        "no `day_returned`",
    ];
    let faults: Vec<_> = message.split("\n\n").collect();
    assert_eq!(faults.len(), causes.len(), "{message}");
    for ((fault, cause), line) in faults.into_iter().zip(causes).zip(2..) {
        assert!(fault.contains(cause) && fault.contains(&format!("loans.csv:{line}:")), "{fault}");
    }
}

#[test]
fn dates_are_read_as_people_write_them() {
    let spellings = [
        "2024-03-25",
        "2024/3/25",
        "25/03/2024",
        "3/25/2024",
        "3/25/24",
        "25.03.2024",
        "25.3.24",
        "25-Mar-24",
        "25 March 2024",
        "Mar 25, 2024",
        "Monday, March 25th, 2024",
        "2024-03-25T23:30:00Z",
        "3/25/2024 1:05 PM",
        "8484",
    ];
    let rows: String = spellings.iter().map(|day| format!("A;{day}\n")).collect();
    let scratch = Scratch::new().with("loans.csv", format!("title;day_taken\n{rows}"));
    let report = scratch.run("library report loans.csv --format json").json();
    assert_eq!(column(&report, "date_taken"), json!(vec!["2024-03-25"; spellings.len()]));
}

#[test]
fn date_order_settles_what_could_be_read_two_ways() {
    let scratch = Scratch::new().with("loans.csv", "title,day_taken\nA,03/04/05\nB,2024-01-02");
    for (order, date) in [("dmy", "2005-04-03"), ("mdy", "2005-03-04"), ("ymd", "2003-04-05")] {
        let report =
            scratch.run(&format!("library report loans.csv --date-order {order} --format json")).json();
        assert_eq!(column(&report, "date_taken"), json!([date, "2024-01-02"]));
    }
    assert_eq!(scratch.run("library report loans.csv --today 03/04/2024").code, Some(2));
}

#[test]
fn spreadsheets_own_date_numbers_are_not_taken_for_days() {
    let scratch = Scratch::new().with("loans.csv", "title,day_taken\nA,45376");
    scratch.run("library report loans.csv").fails(&["loans.csv:2", "format the column as dates"]);
}

#[test]
fn other_column_is_skipped_unless_it_could_change_a_fine() {
    let report = |heading| {
        let sheet = format!("Title,Day taken,{heading}\nA,0,3");
        Scratch::new().with("loans.csv", sheet).run("library report loans.csv --today 15")
    };
    for (heading, key) in
        [("Day retruned", "day_returned"), ("Returned?", "day_returned"), ("Kind of book", "type")]
    {
        report(heading).fails(&[&format!("call it `{key}`")]);
    }
    for (heading, aside) in [("Shelf mark", "Columns not used: shelf_mark\n"), ("# Kind", "")] {
        let ran = report(heading);
        assert_eq!(ran.stderr, aside);
        assert!(ran.ok().contains("Total fines: 0.10"));
    }
}
