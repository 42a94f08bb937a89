//! A lending library: books, the days on which they are due, and a ledger of loans.

pub(crate) mod book;
mod day;
mod ledger;
mod loan;
mod reader;
mod record;

pub(crate) use book::{Book, BookType, Cents, LoanStatus};
pub(crate) use day::{DateOrder, Day, WrittenDay};
pub(crate) use ledger::{Ledger, Wanted};
pub(crate) use loan::{DEFAULT_TYPE, Loan};
pub(crate) use reader::is_sheet;
pub(crate) use record::NewLoan;
