//! One loan: which book, who has it, and since when.

use std::rc::Rc;

use super::{Book, BookType, Cents, DateOrder, Day, LoanStatus, WrittenDay, book};
use crate::diagnostic::{Diagnostic, Place, Result};
use crate::pack::{Fields, Node};

/// The book type of a loan that names none.
pub(crate) const DEFAULT_TYPE: &str = "regular";

pub(crate) struct Loan {
    pub title: String,
    pub author: Option<String>,
    pub borrower: Option<String>,
    pub book_type: Rc<BookType>,
    pub taken: WrittenDay,
    /// The day that the borrower was told. A later change of the rules does not change it.
    pub due: Option<Day>,
    pub returned: Option<WrittenDay>,
    /// What was charged at its return. A later change of the rules does not change it.
    pub fine: Option<Cents>,
    /// Its row in a sheet, or its title in TOML.
    pub place: Place,
}

impl Loan {
    /// A loan that is out. What is wrong with it is left in `fields`.
    pub fn read(
        fields: &mut Fields,
        book_type: Rc<BookType>,
        order: Option<DateOrder>,
        place: &Place,
    ) -> Self {
        let text = |node: &Node| node.text().map(|text| text.trim().to_owned());
        let title = fields.required("title", |node| match text(node)? {
            title if title.is_empty() => Err(node.expected("a title")),
            title => Ok(title),
        });
        let author = fields.optional("author", |node| match text(node)? {
            author if author.is_empty() || book_type.has_author => Ok(author),
            _ => Err(Diagnostic::new(format!("a book of the type `{}` has no author", book_type.name))
                .at(&node.place)
                .hint("leave the author out")),
        });
        Self {
            title,
            author: author.filter(|name| !name.is_empty()),
            borrower: fields.optional("borrower", text).filter(|name| !name.is_empty()),
            taken: fields.required("day_taken", |node| WrittenDay::read(node, order)),
            book_type,
            due: None,
            returned: None,
            fine: None,
            place: place.clone(),
        }
    }

    /// A loan on which to try a book type.
    pub fn sample(book_type: Rc<BookType>, day: Day, place: &Place) -> Self {
        Self {
            title: "A Title".to_owned(),
            author: book_type.has_author.then(|| "An Author".to_owned()),
            borrower: Some("A Borrower".to_owned()),
            book_type,
            taken: WrittenDay { day, is_date: false },
            due: None,
            returned: None,
            fine: None,
            place: place.clone(),
        }
    }

    /// `day`, if the book can come back on it.
    pub fn check_return(&self, day: WrittenDay) -> Result<WrittenDay> {
        if day.day >= self.taken.day {
            return Ok(day);
        }
        let Self { title, taken, .. } = self;
        let day = taken.with(day.day);
        Err(Diagnostic::new(format!("`{title}` cannot be returned on {day}, before it was taken on {taken}")))
    }

    /// How it stands on `today`, by the methods of `book`.
    pub fn status(&self, book: &mut impl Book, today: Day) -> Result<LoanStatus> {
        let returned = self.returned.map(|returned| returned.day).filter(|&returned| returned <= today);
        let day = returned.unwrap_or(today);
        Ok(LoanStatus {
            day_due: book.day_due()?,
            days_overdue: book.days_overdue(day)?,
            is_overdue: returned.is_none() && book.is_overdue(day)?,
            is_returned: returned.is_some(),
            fine: returned.and(self.fine).map_or_else(|| book.compute_fine(day), Ok)?,
        })
    }
}

/// A loan whose type has no script is its own book.
impl Book for &Loan {
    fn day_taken(&mut self) -> Result<Day> {
        Ok(self.taken.day)
    }

    fn loan_days(&mut self) -> Result<i32> {
        Ok(self.book_type.loan_days)
    }

    fn fine_per_day(&mut self) -> Result<Cents> {
        Ok(self.book_type.fine_per_day)
    }

    fn day_due(&mut self) -> Result<Day> {
        self.due.map_or_else(|| book::day_due(self), Ok)
    }
}
