//! `codemon library report`, `borrow` and `return`

use std::path::PathBuf;

use super::{Context, Failure, Format, Outcome, TableFormat, output};
use crate::diagnostic::{Diagnostic, printable};
use crate::engine::library::{Desk, LoanWithStatus};
use crate::library::{DateOrder, NewLoan, Wanted, WrittenDay};
use crate::pack::files::display_name;
use crate::report::library::{LoanJson, Statement, receipt};
use crate::{Engine, report};

/// Keep a ledger of library loans, and work out their fines
#[derive(clap::Subcommand)]
#[command(after_help = "Example:\n  codemon library borrow loans.toml Dune --borrower Ada")]
pub enum Command {
    Report(Report),
    Borrow(Borrow),
    Return(Return),
}

/// Show each loan's due date, days overdue and fine, and the total
#[derive(clap::Args)]
#[command(after_help = "Example:\n  codemon library report loans.csv --today 2024-03-25 --overdue")]
pub struct Report {
    #[command(flatten)]
    ledger: Ledger,
    /// Show only the books that are out and overdue
    #[arg(long)]
    overdue: bool,
    #[arg(long, value_enum, default_value_t, help = "The form of the result")]
    format: TableFormat,
}

/// Record a loan, and say when it is due
#[derive(clap::Args)]
#[command(after_help = "Example:\n  codemon library borrow loans.toml Dune --type audio --borrower Ada")]
pub struct Borrow {
    #[command(flatten)]
    ledger: Ledger,
    /// The book's title
    title: String,
    /// Who wrote it
    #[arg(long, value_name = "NAME")]
    author: Option<String>,
    /// One of `codemon list book_types` [default: regular]
    #[arg(long = "type", value_name = "TYPE")]
    book_type: Option<String>,
    /// Who takes it
    #[arg(long, value_name = "NAME")]
    borrower: Option<String>,
    /// Start a new ledger, though another has nearly its name
    #[arg(long)]
    new: bool,
    #[arg(long, value_enum, default_value_t, help = "The form of the result")]
    format: Format,
}

/// Record a return, and say what the fine is
#[derive(clap::Args)]
#[command(after_help = "Example:\n  codemon library return loans.toml Dune")]
pub struct Return {
    #[command(flatten)]
    ledger: Ledger,
    /// The book's title, in any letter case
    title: String,
    /// Who has it, if several copies are out
    #[arg(long, value_name = "NAME")]
    borrower: Option<String>,
    /// Which of the ledger's loans it is, counted from 1, if nothing else tells them apart
    #[arg(long, value_name = "N")]
    loan: Option<usize>,
    #[arg(long, value_enum, default_value_t, help = "The form of the result")]
    format: Format,
}

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
struct Ledger {
    /// The ledger: a TOML file or, for a report, a spreadsheet's CSV
    file: PathBuf,
    /// A date, or the number of days since 2001-01-01 [default: the real date]
    #[arg(long, value_name = "DAY", allow_negative_numbers = true)]
    today: Option<String>,
    /// How to read dates such as 03/04/2024: dmy, mdy or ymd
    #[arg(long, value_name = "ORDER", value_parser = parse_order)]
    date_order: Option<DateOrder>,
}

fn parse_order(text: &str) -> Result<DateOrder, &'static str> {
    text.parse().map_err(|_| "write dmy, mdy or ymd")
}

impl Ledger {
    fn today(&self) -> Result<WrittenDay, Failure> {
        let Some(text) = &self.today else { return Ok(jiff::ZonedDateTime::now().date().into()) };
        WrittenDay::parse(text, self.date_order).map_err(|fault| {
            Failure::Usage(format!("--today: {}; {}", fault.message(), fault.help().unwrap_or_default()))
        })
    }

    fn desk<'a>(&'a self, engine: &'a Engine) -> Desk<'a> {
        Desk { engine, path: &self.file, date_order: self.date_order }
    }
}

impl Command {
    pub fn run(self, context: &Context) -> Outcome {
        match self {
            Command::Report(command) => command.run(context),
            Command::Borrow(command) => command.run(context),
            Command::Return(Return { ledger, title, borrower, loan, format }) => {
                let (wanted, today) = (Wanted { title, borrower, number: loan }, ledger.today()?);
                confirm(&ledger.desk(&context.engine()?).take_back(&wanted, today)?, format)
            }
        }
    }
}

impl Borrow {
    fn run(self, context: &Context) -> Outcome {
        let Self { ledger, title, author, book_type, borrower, new, format } = self;
        let loan = NewLoan { title, author, book_type, borrower, taken: ledger.today()?, due: None };
        let (engine, name) = (context.engine()?, display_name(&ledger.file));
        let desk = ledger.desk(&engine);
        let other = desk.near_namesake().filter(|_| !new).map(|other| display_name(&other));
        // Rooms and years are numbered, so a name that differs only in its number is likely meant.
        let without_digits = |name: &str| name.replace(|c: char| c.is_ascii_digit(), "#");
        if let Some(other) = other.as_ref().filter(|other| without_digits(other) != without_digits(&name)) {
            let hint = format!("did you mean `{other}`? To start another, give --new");
            return Err(Diagnostic::new(format!("there is no ledger `{name}`")).hint(hint).into());
        }
        let line = desk.borrow(loan)?;
        if let Some(other) = other {
            output::aside(&printable(&format!("Started the new ledger `{name}`, beside `{other}`.")));
        }
        confirm(&line, format)
    }
}

impl Report {
    fn run(self, context: &Context) -> Outcome {
        let today = self.ledger.today()?;
        let (mut lines, skipped) = self.ledger.desk(&context.engine()?).report(today.day)?;
        if !skipped.is_empty() {
            output::aside(&format!("Columns not used: {}", printable(&skipped.join(", "))));
        }
        lines.retain(|(_, status)| status.is_overdue || !self.overdue);
        let statement = Statement { today, lines };
        match self.format {
            TableFormat::Text => output::result(&statement.text()),
            TableFormat::Json => output::result(&statement.json()),
            TableFormat::Csv => {
                output::result(&statement.csv());
                output::aside(&statement.summary());
            }
        }
        Ok(())
    }
}

fn confirm(line: &LoanWithStatus, format: Format) -> Outcome {
    match format {
        Format::Text => output::line(&receipt(line)),
        Format::Json => output::result(&report::json(&LoanJson::new(line))),
    }
    Ok(())
}
