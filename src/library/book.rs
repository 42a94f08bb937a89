//! When a book is due, and what it costs to be late.

use std::fmt;

use serde::Serialize;

use super::Day;
use crate::diagnostic::{Diagnostic, Result};
use crate::pack::Table;
use crate::pack::keys::BookKeys;

/// An amount of money. It displays as `1.40`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Cents(pub u64);

impl Cents {
    /// A fine, if `number` is whole, not negative, and small enough for a ledger to hold.
    pub fn new(number: f64) -> Option<Self> {
        (number.fract() == 0.0 && (0.0..=i32::MAX.into()).contains(&number)).then_some(Self(number as u64))
    }
}

impl fmt::Display for Cents {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{:02}", self.0 / 100, self.0 % 100)
    }
}

/// The terms on which one kind of book is lent.
pub(crate) struct BookType {
    pub name: String,
    pub loan_days: i32,
    pub fine_per_day: Cents,
    pub has_author: bool,
    /// The three above, and those of its script.
    pub params: Table,
    /// The id of its class, which may override its methods.
    pub class: usize,
}

impl BookType {
    pub fn new(name: &str, keys: BookKeys, params: Table, class: usize) -> Self {
        let BookKeys { loan_days, fine_per_day, has_author } = keys;
        Self {
            name: name.to_owned(),
            loan_days,
            fine_per_day: Cents(fine_per_day.into()),
            has_author,
            params,
            class,
        }
    }
}

/// A book that is out. A script may override any of the last four methods.
pub(crate) trait Book: Sized {
    fn day_taken(&mut self) -> Result<Day>;
    fn loan_days(&mut self) -> Result<i32>;
    fn fine_per_day(&mut self) -> Result<Cents>;

    fn day_due(&mut self) -> Result<Day> {
        day_due(self)
    }

    fn days_overdue(&mut self, today: Day) -> Result<i32> {
        days_overdue(self, today)
    }

    fn is_overdue(&mut self, today: Day) -> Result<bool> {
        is_overdue(self, today)
    }

    fn compute_fine(&mut self, today: Day) -> Result<Cents> {
        compute_fine(self, today)
    }
}

// The base methods. Each asks the book for what it builds on, and so honours an override.

pub(crate) fn day_due(book: &mut impl Book) -> Result<Day> {
    let due = f64::from(book.day_taken()?.number()) + f64::from(book.loan_days()?);
    Day::new(due).ok_or_else(|| Diagnostic::new("this book would be due after the year 9999"))
}

/// Negative while the book may still be out.
pub(crate) fn days_overdue(book: &mut impl Book, today: Day) -> Result<i32> {
    Ok(today.number() - book.day_due()?.number())
}

pub(crate) fn is_overdue(book: &mut impl Book, today: Day) -> Result<bool> {
    Ok(book.days_overdue(today)? > 0)
}

pub(crate) fn compute_fine(book: &mut impl Book, today: Day) -> Result<Cents> {
    let days = if book.is_overdue(today)? { book.days_overdue(today)?.max(0) } else { 0 };
    Cents::new(f64::from(days) * book.fine_per_day()?.0 as f64)
        .ok_or_else(|| Diagnostic::new(format!("the fine would be more than {} cents", i32::MAX)))
}

/// How a loan stands on one day.
#[derive(Clone, Copy)]
pub(crate) struct LoanStatus {
    pub day_due: Day,
    /// Of a book that is back, when it came back.
    pub days_overdue: i32,
    pub is_overdue: bool,
    pub is_returned: bool,
    pub fine: Cents,
}
