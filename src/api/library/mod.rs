//! The Lua face of the library: `Book`, and the book types of the packs.

mod assessor;
mod methods;

use std::rc::Rc;

use mlua::{Table, Value};

pub(crate) use self::assessor::Assessor;
use super::Api;
use super::class::{Class, Family};
use super::convert::{to_node, to_table};
use crate::diagnostic::{Diagnostic, Diagnostics, Result, is_near_miss};
use crate::library::{BookType, DEFAULT_TYPE, Loan, WrittenDay, book};
use crate::pack::{Entry, Fields, Node, Section};

const HOOKS: [&str; 4] = ["day_due", "days_overdue", "is_overdue", "compute_fine"];
const FIELDS: [&str; 8] =
    ["title", "author", "borrower", "type", "day_taken", "loan_days", "fine_per_day", "has_author"];

static BOOK: Family = Family {
    name: "Book",
    noun: "book script",
    base_type: None,
    summary: "Is due after `loan_days`, and then costs `fine_per_day`.",
    hooks: &HOOKS,
    is_reserved: |name| {
        FIELDS.contains(&name)
            || HOOKS.contains(&name)
            || matches!(name, "new" | "extend" | "extends" | "description")
    },
    params: book::PARAMS,
    required: &[],
    is_pure: false,
};

pub(super) fn install(api: &Rc<Api>) -> Result<()> {
    let (sandbox, lua) = (&api.sandbox, api.sandbox.lua());
    let base = methods::table(sandbox)?;
    let day = api.function(|api, day: Value| {
        let day = match day.as_string() {
            Some(text) => WrittenDay::parse(&text.to_str()?, None)?,
            None => WrittenDay::read(&to_node(&api.sandbox, &day, &api.sandbox.running_line()?)?, None)?,
        };
        Ok(day.day.number())
    })?;
    base.raw_set("day", day)?;
    base.set_metatable(Some(lua.create_table_from([(
        "__index",
        sandbox.function(|_, (_, key): (Value, Value)| refuse_slip(&key))?,
    )])?))?;
    api.define_family(&BOOK, base, |api, class, keys| api.new_book(class, &keys).map(Value::Table)).map(drop)
}

/// A book may lack an author, and a script's own fields start as nil: only a near miss is an error.
fn refuse_slip(key: &Value) -> Result<()> {
    let Some(key) = key.as_string().map(|key| key.to_string_lossy()) else { return Ok(()) };
    match HOOKS.iter().chain(&FIELDS).find(|name| !FIELDS.contains(&&*key) && is_near_miss(&key, name)) {
        Some(name) => {
            Err(Diagnostic::new(format!("a book has no member `{key}`"))
                .hint(format!("did you mean `{name}`?")))
        }
        None => Ok(()),
    }
}

pub(crate) fn check_content(api: &Rc<Api>) -> Result<(), Diagnostics> {
    let mut faults = Diagnostics::default();
    faults.check_each(api.packs.content.entries(Section::BookTypes), |entry| api.read_book_type(entry));
    faults.or(())
}

impl Api {
    /// The names that a loan can give as its `type`: the entries, then the scripts that have none.
    pub fn book_type_names(&self) -> Vec<String> {
        let content = &self.packs.content;
        let scripts = self.classes.named(BOOK.name).into_iter().map(|class| class.name.clone());
        let entries = content.names(Section::BookTypes).cloned();
        entries.chain(scripts.filter(|name| content.get(Section::BookTypes, name).is_none())).collect()
    }

    pub fn book_type(&self, name: &str) -> Result<BookType> {
        if let Some(entry) = self.packs.content.get(Section::BookTypes, name) {
            return Ok(self.read_book_type(entry)?);
        }
        let unknown = |_| Diagnostic::unknown("book type", name, self.book_type_names());
        type_of_class(&*self.classes.find(&BOOK, name, true).map_err(unknown)?)
    }

    fn read_book_type(&self, entry: &Entry) -> Result<BookType, Diagnostics> {
        let script = entry.table.get("type").map(|node| match node.text()? {
            // A `type` that nobody wrote is the entry's name, which need not be a script's.
            name if node.key_place.span == node.place.span => Ok(self.classes.find(&BOOK, name, false).ok()),
            name => self.class(&BOOK, name).map(Some).map_err(|fault| fault.at(&node.place)),
        });
        let script = script.transpose()?.flatten();
        let class = self.book_class(script.as_ref().map(|class| class.id))?;
        let mut fields = entry.fields();
        fields.optional("type", Node::text);
        fields.optional("description", Node::text);
        let params = class.read_params(&mut fields);
        let book_type = fields.faults.keep(BookType::new(&entry.name, params, script.map(|class| class.id)));
        fields.finish()?;
        book_type.ok_or_else(Diagnostics::default)
    }

    /// The class of a script, or else `Book`.
    fn book_class(&self, script: Option<usize>) -> Result<Rc<Class>> {
        let class = match script {
            Some(id) => self.classes.get(id),
            None => self.classes.of(&self.sandbox.globals.raw_get(BOOK.name)?),
        };
        class.ok_or_else(|| Diagnostic::new("the class `Book` is missing"))
    }

    /// `Class.new(keys)`: a loan's keys, and any of its type's params.
    fn new_book(&self, class: &Class, keys: &Table) -> Result<Table> {
        let place = self.sandbox.running_line()?;
        let keys = to_table(&self.sandbox, keys, &place)?;
        let usual = match keys.get("type") {
            Some(name) => self.book_type(name.text()?)?,
            None if class.parent.is_none() => self.book_type(DEFAULT_TYPE)?,
            None => type_of_class(class)?,
        };
        if !self.book_class(usual.script)?.lineage().any(|ancestor| ancestor.id == class.id) {
            return Err(Diagnostic::new(format!("the book type `{}` is not a `{}`", usual.name, class.name))
                .hint("make it with `Book.new`"));
        }
        let mut fields = Fields::new(&"a book", &keys, &place);
        fields.optional("type", Node::text);
        let params = usual.params.iter().map(|(key, default)| {
            (key.clone(), fields.optional(key, |node| node.like(default)).unwrap_or(default).clone())
        });
        let book_type = BookType::new(&usual.name, params.collect(), usual.script)?;
        let loan = Loan::read(&mut fields, Rc::new(book_type), None, &place);
        fields.finish()?;
        Assessor::new(self).book_of(&loan)
    }
}

/// A script as a book type of its own, with its defaults.
fn type_of_class(class: &Class) -> Result<BookType> {
    Ok(BookType::new(&class.name, class.params.clone(), Some(class.id))?)
}
