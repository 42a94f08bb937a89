//! The book types of the packs.

use std::rc::Rc;

use super::{ClassSpec, NameKind, Reader, Values, Written};
use crate::diagnostic::{Diagnostic, Diagnostics, Place, Result};
use crate::library::BookType;
use crate::pack::{Entry, Section};

impl Reader<'_> {
    /// The entry of this name, or else the script with its defaults.
    pub fn book_type(&self, name: &str) -> Result<BookType, Diagnostics> {
        match self.entry(Section::BookTypes, name) {
            Some(entry) => self.listed_book_type(entry),
            None => Ok(self.book_type_of(&self.look_up(Section::BookTypes, name)?.class)?),
        }
    }

    /// The names that a loan can give as its `type`.
    pub fn book_type_names(&self) -> Vec<String> {
        self.names(&NameKind::Entry(Section::BookTypes))
    }

    pub fn book_type_of(&self, class: &ClassSpec) -> Result<BookType> {
        let place = class.place.clone().unwrap_or_else(Place::in_host);
        Ok(self.read_book_type(
            class,
            Written { name: &class.name, table: &Default::default(), place: &place },
        )?)
    }

    pub(super) fn listed_book_type(&self, entry: &Entry) -> Result<BookType, Diagnostics> {
        // A `type` that nobody wrote is the entry's name, which need not be a script's.
        let is_written = entry.table.get("type").is_some_and(|node| node.key_place.span != node.place.span);
        let class = match self.class_of(Section::BookTypes, entry.into()) {
            Err(_) if !is_written => self.plain_book()?,
            class => class?,
        };
        self.read_book_type(&class, entry.into())
    }

    fn plain_book(&self) -> Result<Rc<ClassSpec>> {
        let missing = || Diagnostic::new("the class `Book` is missing");
        self.scripts.base_class(Section::BookTypes).ok_or_else(missing)
    }

    fn read_book_type(&self, class: &ClassSpec, written: Written) -> Result<BookType, Diagnostics> {
        let Values { keys, params, faults, .. } = self.values(Section::BookTypes, Some(class), written);
        faults.or(BookType::new(written.name, keys, params, class.id))
    }
}
