//! The Lua face of the library: `Book`.

mod assessor;
mod methods;

use std::collections::BTreeSet;
use std::rc::Rc;

use mlua::{Table, Value};

pub(crate) use self::assessor::Assessor;
use super::Api;
use super::class::{Class, Family, Params};
use super::convert::{to_node, to_table};
use crate::diagnostic::{Diagnostic, Result, is_near_miss};
use crate::library::{BookType, DEFAULT_TYPE, Loan, WrittenDay};
use crate::pack::{Fields, Node, Section};
use crate::sandbox::weak_table;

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
    params: Params::Keys(Section::BookTypes),
    is_pure: true,
};

pub(super) fn install(api: &Rc<Api>) -> Result<()> {
    let (sandbox, lua) = (&api.sandbox, api.sandbox.lua());
    let base = methods::table(sandbox)?;
    base.raw_set("day", api.function(|api, date: Value| day(api, &date))?)?;
    let known = weak_table(&lua, "k")?;
    base.raw_set("days", api.function(move |api, dates: Table| days(api, &dates, &known))?)?;
    base.set_metatable(Some(lua.create_table_from([(
        "__index",
        sandbox.function(|_, (_, key): (Value, Value)| refuse_slip(&key))?,
    )])?))?;
    api.define_family(&BOOK, base, |api, class, keys| new_book(api, class, &keys).map(Value::Table)).map(drop)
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

/// `Class.new(keys)`: a loan's keys, and any of its type's params.
fn new_book(api: &Api, class: &Class, keys: &Table) -> Result<Table> {
    let (reader, place) = (api.reader(), api.sandbox.running_line()?);
    let keys = to_table(&api.sandbox, keys, &place)?;
    let usual = match keys.get("type") {
        Some(name) => reader.book_type(name.text()?)?,
        None if class.parent.is_none() => reader.book_type(DEFAULT_TYPE)?,
        None => reader.book_type_of(class)?,
    };
    let own =
        api.classes.get(usual.class).filter(|own| own.lineage().any(|ancestor| ancestor.id == class.id));
    let own = own.ok_or_else(|| {
        Diagnostic::new(format!("the book type `{}` is not a `{}`", usual.name, class.name))
            .hint("make it with `Book.new`")
    })?;
    let mut fields = Fields::new(&"a book", &keys, &place);
    fields.optional("type", Node::text);
    let params = reader.params(&own, &usual.params, &mut fields);
    let book_type = BookType::new(&usual.name, own.keys_in(&params), params, own.id);
    let loan = Loan::read(&mut fields, Rc::new(book_type), None, &place);
    fields.finish()?;
    Assessor::new(api).book_of(&loan, &own)
}

/// `Book.days(dates)`. A list that cannot change, such as a param, is read once for all of a ledger's loans.
fn days(api: &Api, dates: &Table, known: &Table) -> Result<Table> {
    if let Some(days) = known.raw_get(dates)? {
        return Ok(days);
    }
    api.sandbox.spend(50 * dates.raw_len())?;
    let days: BTreeSet<_> = dates.sequence_values().map(|date| day(api, &date?)).collect::<Result<_>>()?;
    let days = api.sandbox.lua().create_sequence_from(days)?;
    days.set_readonly(true);
    if dates.is_readonly() {
        known.raw_set(dates, &days)?;
    }
    Ok(days)
}

fn day(api: &Api, day: &Value) -> Result<i32> {
    let day = match day.as_string() {
        Some(text) => WrittenDay::parse(&text.to_str()?, None)?,
        None => WrittenDay::read(&to_node(&api.sandbox, day, &api.sandbox.running_line()?)?, None)?,
    };
    Ok(day.day.number())
}
