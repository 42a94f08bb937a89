//! Shows loans to the scripts of their types, and asks how they stand.

use mlua::{Function, Table};
use rustc_hash::FxHashMap;

use super::methods::Scripted;
use crate::api::Api;
use crate::api::class::Class;
use crate::api::convert::to_lua;
use crate::diagnostic::Result;
use crate::library::{BookType, Day, Loan, LoanStatus};

pub(crate) struct Assessor<'a> {
    api: &'a Api,
    /// What all the books of a type start with, by its name. To copy that is cheaper than to build it.
    blanks: FxHashMap<String, (Function, Table)>,
    promises: FxHashMap<i32, Function>,
}

impl<'a> Assessor<'a> {
    pub fn new(api: &'a Api) -> Self {
        Self { api, blanks: FxHashMap::default(), promises: FxHashMap::default() }
    }

    /// How `loan` stands on `today`, by its script if it has one.
    pub fn status(&mut self, loan: &Loan, today: Day) -> Result<LoanStatus> {
        let Some(script) = self.api.classes.get(loan.book_type.class).filter(|class| class.parent.is_some())
        else {
            return loan.status(&mut &*loan, today).map_err(|fault| fault.at(&loan.place));
        };
        let sandbox = &*self.api.sandbox;
        let ask = || Scripted::with(sandbox, &self.book_of(loan, &script)?, |book| loan.status(book, today));
        sandbox.job(ask).map_err(|fault| match (fault.place(), &script.place) {
            (None, Some(script)) => fault.at(&loan.place).related(script, "the script of its type"),
            _ => fault.related(&loan.place, "for this loan"),
        })
    }

    /// The loan as scripts see it: a plain table of its class.
    pub(super) fn book_of(&mut self, loan: &Loan, class: &Class) -> Result<Table> {
        let sandbox = &self.api.sandbox;
        let book = self.blank(&loan.book_type)?;
        for (key, node) in &class.state {
            sandbox.spend(node.size() / 16)?;
            book.raw_set(key.as_str(), to_lua(sandbox, node, false)?)?;
        }
        let names = [
            ("title", Some(&loan.title)),
            ("author", loan.author.as_ref()),
            ("borrower", loan.borrower.as_ref()),
        ];
        for (key, name) in names.into_iter().filter_map(|(key, name)| Some((key, name?))) {
            book.raw_set(key, name.as_str())?;
        }
        book.raw_set("day_taken", loan.taken.day.number())?;
        if let Some(due) = loan.due {
            // The book's own method comes before its class's, for all the others to build on.
            book.raw_set("day_due", self.promise(due)?)?;
        }
        book.set_metatable(Some(class.instances.clone()))?;
        sandbox.enrol(&book)?;
        Ok(book)
    }

    /// A `day_due` that returns `due`.
    fn promise(&mut self, due: Day) -> Result<Function> {
        if let Some(known) = self.promises.get(&due.number()) {
            return Ok(known.clone());
        }
        // mlua can hold only so many values at once.
        if self.promises.len() >= 4_096 {
            self.promises.clear();
        }
        let method = self.api.sandbox.native(move |stack| {
            stack.push_number(due.number().into());
            Ok(1)
        })?;
        Ok(self.promises.entry(due.number()).or_insert(method).clone())
    }

    /// A new table with the name and the params of a book type.
    fn blank(&mut self, BookType { name, params, .. }: &BookType) -> Result<Table> {
        let sandbox = &self.api.sandbox;
        if !self.blanks.contains_key(name) {
            let blank = sandbox.lua().create_table_with_capacity(0, params.len() + 6)?;
            blank.raw_set("type", name.as_str())?;
            for (key, node) in params {
                sandbox.spend(node.size() / 16)?;
                blank.raw_set(key.as_str(), to_lua(sandbox, node, true)?)?;
            }
            let clone: Function = sandbox.globals.raw_get::<Table>("table")?.raw_get("clone")?;
            self.blanks.insert(name.clone(), (clone, blank));
        }
        let (clone, blank) = &self.blanks[name];
        Ok(clone.call(blank)?)
    }
}
