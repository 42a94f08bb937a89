//! Loans and their fines, as a table, JSON or CSV.

use serde::Serialize;

use super::{Cell, Table, count};
use crate::diagnostic::printable;
use crate::engine::library::LoanWithStatus;
use crate::library::{Cents, Day, WrittenDay};

/// Some loans, as they stand on one day.
pub(crate) struct Statement {
    pub today: WrittenDay,
    pub lines: Vec<LoanWithStatus>,
}

/// A loan for programs to read. Each day is there as a number and as a date.
#[derive(Serialize)]
pub(crate) struct LoanJson<'a> {
    title: &'a str,
    author: Option<&'a str>,
    r#type: &'a str,
    borrower: Option<&'a str>,
    day_taken: Day,
    day_due: Day,
    day_returned: Option<Day>,
    days_overdue: i32,
    is_overdue: bool,
    fine_cents: Cents,
    date_taken: String,
    date_due: String,
    date_returned: Option<String>,
}

impl<'a> LoanJson<'a> {
    const COLUMNS: &'static str = "title author type borrower day_taken day_due day_returned days_overdue \
        is_overdue fine_cents date_taken date_due date_returned";

    pub fn new((loan, status): &'a LoanWithStatus) -> Self {
        let date = |day: Day| day.date().to_string();
        let day_returned = loan.returned.filter(|_| status.is_returned).map(|returned| returned.day);
        Self {
            title: &loan.title,
            author: loan.author.as_deref(),
            r#type: &loan.book_type.name,
            borrower: loan.borrower.as_deref(),
            day_taken: loan.taken.day,
            day_due: status.day_due,
            day_returned,
            days_overdue: status.days_overdue,
            is_overdue: status.is_overdue,
            fine_cents: status.fine,
            date_taken: date(loan.taken.day),
            date_due: date(status.day_due),
            date_returned: day_returned.map(date),
        }
    }

    fn cells(self) -> [Cell; 13] {
        [
            self.title.into(),
            self.author.unwrap_or_default().into(),
            self.r#type.into(),
            self.borrower.unwrap_or_default().into(),
            Cell::number(self.day_taken.number()),
            Cell::number(self.day_due.number()),
            self.day_returned.map_or("".into(), |day| Cell::number(day.number())),
            Cell::number(self.days_overdue),
            Cell::number(self.is_overdue),
            Cell::number(self.fine_cents.0),
            self.date_taken.into(),
            self.date_due.into(),
            self.date_returned.unwrap_or_default().into(),
        ]
    }
}

impl Statement {
    fn total(&self) -> Cents {
        Cents(self.lines.iter().map(|(_, status)| status.fine.0).sum())
    }

    /// The line that ends the table.
    pub fn summary(&self) -> String {
        let overdue = self.lines.iter().filter(|(_, status)| status.is_overdue).count();
        let loans = count(self.lines.len() as u64, "loan");
        format!("{loans} on {}, {overdue} overdue. Total fines: {}", spoken(self.today), self.total())
    }

    pub fn text(&self) -> String {
        let has_borrowers = self.lines.iter().any(|(loan, _)| loan.borrower.is_some());
        let shown = |cells: [Cell; 8]| {
            cells
                .into_iter()
                .enumerate()
                .filter(|(column, _)| has_borrowers || *column != 2)
                .map(|(_, cell)| cell)
        };
        let headings = ["Title", "Type", "Borrower", "Taken", "Due", "Days overdue", "Fine", "Status"];
        let mut table = Table::new(shown(headings.map(Cell::from)));
        for (loan, status) in &self.lines {
            let words = match loan.returned {
                Some(day) if status.is_returned => format!("returned {day}"),
                _ if status.is_overdue => "overdue".to_owned(),
                _ if loan.taken.day > self.today.day => "not taken yet".to_owned(),
                _ => "out".to_owned(),
            };
            table.push(shown([
                loan.title.as_str().into(),
                loan.book_type.name.as_str().into(),
                loan.borrower.as_deref().unwrap_or_default().into(),
                Cell::number(loan.taken),
                Cell::number(loan.taken.with(status.day_due)),
                Cell::number(status.days_overdue),
                Cell::number(status.fine),
                words.into(),
            ]));
        }
        let rows = if self.lines.is_empty() { String::new() } else { table.text("") + "\n" };
        rows + &self.summary() + "\n"
    }

    pub fn json(&self) -> String {
        #[derive(Serialize)]
        struct Document<'a> {
            today: Day,
            date_today: String,
            loans: Vec<LoanJson<'a>>,
            total_fine_cents: Cents,
        }
        super::json(&Document {
            today: self.today.day,
            date_today: self.today.day.date().to_string(),
            loans: self.lines.iter().map(LoanJson::new).collect(),
            total_fine_cents: self.total(),
        })
    }

    /// A row for each loan and no other, so that a spreadsheet can sort and sum them.
    pub fn csv(&self) -> String {
        let mut table = Table::new(LoanJson::COLUMNS.split_whitespace());
        self.lines.iter().for_each(|line| table.push(LoanJson::new(line).cells()));
        table.csv()
    }
}

/// What the person at the desk is told of a new loan or a return.
pub(crate) fn receipt((loan, status): &LoanWithStatus) -> String {
    let title = printable(&loan.title);
    if !status.is_returned {
        return format!("{title} is due on {}.", spoken(loan.taken.with(status.day_due)));
    }
    let when = match u64::try_from(status.days_overdue) {
        Ok(days @ 1..) => format!("{} overdue", count(days, "day")),
        _ => "on time".to_owned(),
    };
    format!("{title} is back, {when}. Fine: {}", status.fine)
}

fn spoken(day: WrittenDay) -> String {
    if day.is_date { day.to_string() } else { format!("day {day}") }
}
