//! Whole `library` commands on a ledger of 100,000 loans.

use divan::Bencher;

use crate::support::Scratch;

const PLAIN: [&str; 3] = ["regular", "audio", "reference"];
const SCRIPTED: [&str; 2] = ["grace_period", "closed_days"];

/// The same loans as `loans.toml` and `loans.csv`.
fn ledgers(types: &[&str]) -> Scratch {
    let (mut toml, mut csv) = (String::new(), String::from("Title,Type,Borrower,Day taken\n"));
    for (number, kind) in (0..100_000).zip(types.iter().cycle()) {
        let (title, borrower) = (format!("The Book of {number}"), format!("Reader {}", number % 700));
        let day = format!("2024-{:02}-{:02}", number % 12 + 1, number % 28 + 1);
        toml += &format!(
            "[[loans]]\ntitle = \"{title}\"\ntype = \"{kind}\"\nborrower = \"{borrower}\"\nday_taken = {day}\n\n"
        );
        csv += &format!("{title},{kind},{borrower},{day}\n");
    }
    Scratch::new().with("loans.toml", toml).with("loans.csv", csv)
}

const REPORTS: [&str; 3] = ["loans.toml", "loans.toml --format json", "loans.csv --format csv"];

#[divan::bench(args = REPORTS, sample_count = 3)]
fn report(bencher: Bencher, arguments: &str) {
    let scratch = ledgers(&PLAIN);
    bencher.bench(|| scratch.run(&format!("library report {arguments} --today 2025-01-01")).ok());
}

#[divan::bench(args = REPORTS, sample_count = 3)]
fn report_by_scripts(bencher: Bencher, arguments: &str) {
    let scratch = ledgers(&SCRIPTED);
    bencher.bench(|| scratch.run(&format!("library report {arguments} --today 2025-01-01")).ok());
}

#[divan::bench(sample_count = 3)]
fn borrow(bencher: Bencher) {
    let scratch = ledgers(&PLAIN);
    bencher.bench(|| scratch.run("library borrow loans.toml Dune").ok());
}
