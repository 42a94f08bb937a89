//! The methods of `Book` for scripts to call, and a script's own for the host to call.

use std::ffi::CStr;
use std::rc::Rc;

use mlua::Table;

use crate::diagnostic::{Diagnostic, Result};
use crate::library::{Book, Cents, Day, book};
use crate::limits::exceeded;
use crate::sandbox::{Sandbox, Slot, Stack};

/// Where a method finds its `self`.
const SELF: usize = 1;

/// The base class's functions.
pub(super) fn table(sandbox: &Rc<Sandbox>) -> Result<Table> {
    let table = sandbox.lua().create_table()?;
    let method = |name: &'static str, body: fn(&mut Scripted) -> Result<()>| -> Result<()> {
        // Each call in progress holds a clone, which even an error that unwinds gives back.
        let calls = Rc::new(());
        let function = sandbox.native(move |stack| {
            if stack.get(SELF) != Slot::Table {
                return Err(Diagnostic::new(format!("`{name}` is a method of a book"))
                    .hint(format!("write `book:{name}(...)`, with a colon")));
            }
            let (_call, deepest) = (calls.clone(), stack.sandbox.limits.hook_depth);
            if Rc::strong_count(&calls) > deepest.saturating_add(1) {
                return Err(exceeded("a book's methods call each other in a circle", "hook_depth", deepest)
                    .hint("`Book.day_due(self)` calls the base method, and not your own"));
            }
            body(&mut Scripted(stack)).map(|()| 1)
        });
        Ok(table.raw_set(name, function?)?)
    };
    method("day_due", |this| book::day_due(this).map(|day| this.0.push_number(day.number().into())))?;
    method("days_overdue", |this| {
        book::days_overdue(this, this.today()?).map(|days| this.0.push_number(days.into()))
    })?;
    method("is_overdue", |this| book::is_overdue(this, this.today()?).map(|is| this.0.push_bool(is)))?;
    method("compute_fine", |this| {
        book::compute_fine(this, this.today()?).map(|fine| this.0.push_number(fine.0 as f64))
    })?;
    let date = |stack: &mut Stack| day_at(stack, 1).map(|day| stack.push_text(&day.date().to_string()));
    table.raw_set("date", sandbox.native(move |stack| date(stack).map(|()| 1))?)?;
    let weekday = |stack: &mut Stack| day_at(stack, 1).map(|day| stack.push_text(day.weekday()));
    table.raw_set("weekday", sandbox.native(move |stack| weekday(stack).map(|()| 1))?)?;
    Ok(table)
}

fn day_at(stack: &Stack, position: usize) -> Result<Day> {
    let found = stack.get(position);
    (DAY.read)(found).ok_or_else(|| {
        let hint =
            matches!(found, Slot::Text(_)).then(|| "`Book.day(date)` gives a date's number".to_owned());
        Diagnostic::new(format!("expected {}, found {}", DAY.what, found.describe())).maybe_hint(hint)
    })
}

/// A type of value that a field holds or a method returns.
struct Kind<T> {
    what: &'static str,
    read: fn(Slot) -> Option<T>,
}

const DAY: Kind<Day> = Kind { what: "the number of a day", read: |slot| Day::new(number(slot)?) };
const DAYS: Kind<i32> = Kind {
    what: "a whole number of days",
    read: |slot| number(slot).filter(|&days| f64::from(days as i32) == days).map(|days| days as i32),
};
const CENTS: Kind<Cents> =
    Kind { what: "a whole number of cents from 0 to 2147483647", read: |slot| Cents::new(number(slot)?) };
const TRUTH: Kind<bool> = Kind {
    what: "true or false",
    read: |slot| if let Slot::Bool(value) = slot { Some(value) } else { None },
};

fn number(slot: Slot) -> Option<f64> {
    if let Slot::Number(number) = slot { Some(number) } else { None }
}

/// A book that is a Lua table, at the bottom of a stack.
pub(super) struct Scripted<'a, 'b>(&'a mut Stack<'b>);

impl Scripted<'_, '_> {
    pub fn with<T>(
        sandbox: &Sandbox,
        book: &Table,
        work: impl FnOnce(&mut Scripted) -> Result<T>,
    ) -> Result<T> {
        sandbox.with_purity(true, || sandbox.run_on_stack(book, |stack| work(&mut Scripted(stack))))
    }

    fn today(&self) -> Result<Day> {
        day_at(self.0, SELF + 1)
    }

    fn field<T>(&mut self, name: &CStr, kind: Kind<T>) -> Result<T> {
        let position = self.0.top() + 1;
        self.0.push_field(SELF, name);
        self.take(position, name, "is", kind)
    }

    fn call<T>(&mut self, name: &CStr, today: Option<Day>, kind: Kind<T>) -> Result<T> {
        let position = self.0.top() + 1;
        self.0.push_field(SELF, name);
        self.0.push_copy(SELF);
        today.inspect(|today| self.0.push_number(today.number().into()));
        self.0.call(position)?;
        self.take(position, name, "returned", kind)
    }

    /// Pops the value at `position`, which must be of `kind`.
    fn take<T>(&mut self, position: usize, name: &CStr, verb: &str, kind: Kind<T>) -> Result<T> {
        let found = self.0.get(position);
        let value = (kind.read)(found).ok_or_else(|| {
            let hint = match found {
                Slot::Number(number) if number.fract().abs() > 0.0 => {
                    Some("round it with `math.floor` or `math.round`")
                }
                Slot::Nil if verb == "returned" => Some("is a `return` missing?"),
                _ => None,
            };
            let (name, found) = (name.to_string_lossy(), found.describe());
            Diagnostic::new(format!("a book's `{name}` {verb} {found}, which is not {}", kind.what))
                .maybe_hint(hint.map(str::to_owned))
        });
        self.0.truncate(position - 1);
        value
    }
}

impl Book for Scripted<'_, '_> {
    fn day_taken(&mut self) -> Result<Day> {
        self.field(c"day_taken", DAY)
    }

    fn loan_days(&mut self) -> Result<i32> {
        self.field(c"loan_days", DAYS)
    }

    fn fine_per_day(&mut self) -> Result<Cents> {
        self.field(c"fine_per_day", CENTS)
    }

    fn day_due(&mut self) -> Result<Day> {
        self.call(c"day_due", None, DAY)
    }

    fn days_overdue(&mut self, today: Day) -> Result<i32> {
        self.call(c"days_overdue", Some(today), DAYS)
    }

    fn is_overdue(&mut self, today: Day) -> Result<bool> {
        self.call(c"is_overdue", Some(today), TRUTH)
    }

    fn compute_fine(&mut self, today: Day) -> Result<Cents> {
        self.call(c"compute_fine", Some(today), CENTS)
    }
}
