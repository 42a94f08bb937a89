//! Reads the loans of a ledger, in TOML or a spreadsheet's CSV.

use std::ops::RangeInclusive;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{BookType, Cents, DEFAULT_TYPE, DateOrder, Ledger, Loan, WrittenDay};
use crate::diagnostic::{Diagnostic, Diagnostics, Place, Result, Source, is_near_miss};
use crate::pack::cell::CellType;
use crate::pack::{Data, Fields, Node, Spreadsheet, Table, extension, toml};

const KEYS: [&str; 9] =
    ["title", "author", "type", "borrower", "day_taken", "day_due", "day_returned", "fine_cents", "notes"];
/// The optional keys that decide a fine, each with words that its column's heading might have.
const TELLTALES: [(&str, &[&str]); 3] = [
    ("type", &["type", "kind", "format", "category", "medium", "media"]),
    ("day_returned", &["return", "returned", "back", "in", "checkin", "status"]),
    ("fine_cents", &["fine", "fines", "fee", "cents"]),
];
/// The numbers that spreadsheets give the dates from 2001 to 2060, as they count from 1900.
const SPREADSHEET_DAYS: RangeInclusive<i32> = 36_892..=58_806;

/// Looks up a book type by its name.
type FindType<'a> = &'a dyn Fn(&str) -> Result<BookType>;

pub(crate) fn is_sheet(file: impl AsRef<std::path::Path>) -> bool {
    matches!(extension(file).as_str(), "csv" | "tsv" | "txt")
}

impl Ledger {
    pub fn read(
        source: Arc<Source>,
        find_type: FindType,
        order: Option<DateOrder>,
    ) -> Result<Self, Diagnostics> {
        let mut reader = Reader {
            find_type,
            order,
            types: FxHashMap::default(),
            loans: Vec::new(),
            skipped: Vec::new(),
            faults: Diagnostics::default(),
        };
        let list =
            if is_sheet(&source.name) { reader.sheet(&source).map(|()| None) } else { reader.toml(&source) }?;
        reader.faults.or(Self { source, loans: reader.loans, skipped: reader.skipped, list })
    }
}

/// The sheet's own columns, such as a shelf mark. One that looks meant for a key that the sheet
/// lacks is an error, since to skip it could change a fine.
fn other_columns(sheet: &Spreadsheet) -> Result<Vec<String>, Diagnostics> {
    let (mut others, mut faults) = (Vec::new(), Diagnostics::default());
    let lacking: Vec<_> = TELLTALES.into_iter().filter(|(key, _)| !sheet.has(key)).collect();
    for (column, place) in sheet.keys().filter(|(column, _)| !KEYS.contains(column)) {
        let is_meant = |(key, telltales): &&(&str, &[&str])| {
            let mut words = column.split(|c: char| !c.is_alphabetic());
            let tells =
                |word| telltales.iter().any(|telltale| word == *telltale || is_near_miss(word, telltale));
            is_near_miss(column, key) || words.any(tells)
        };
        match lacking.iter().find(is_meant) {
            Some((key, _)) => faults.push(
                Diagnostic::new(format!("it is not clear whether the column `{column}` is `{key}`"))
                    .at(place)
                    .hint(format!("call it `{key}`, or start its heading with `#` to have it skipped")),
            ),
            None => others.push(column.to_owned()),
        }
    }
    faults.or(others)
}

struct Reader<'a> {
    find_type: FindType<'a>,
    order: Option<DateOrder>,
    types: FxHashMap<String, Result<Rc<BookType>>>,
    loans: Vec<Loan>,
    skipped: Vec<String>,
    faults: Diagnostics,
}

impl Reader<'_> {
    fn toml(&mut self, source: &Arc<Source>) -> Result<Option<Node>, Diagnostics> {
        let (mut document, top) = (toml::parse(source)?, source.line(1));
        let mut fields = Fields::new(&"a ledger", &document, &top);
        let list = |node| Node::list(node).map_err(|fault| fault.hint("start each loan with [[loans]]"));
        for node in fields.optional("loans", list).unwrap_or_default() {
            if let Some(table) = self.faults.keep(node.table()) {
                self.add(table, &table.get("title").unwrap_or(node).place);
            }
        }
        self.faults.keep(fields.finish());
        Ok(document.swap_remove("loans"))
    }

    fn sheet(&mut self, source: &Arc<Source>) -> Result<(), Diagnostics> {
        let mut sheet = Spreadsheet::open(source, &KEYS, &["title", "day_taken"])?;
        self.skipped = other_columns(&sheet)?;
        sheet.keep_only(&KEYS);
        let cell_type = |key: &str, _: &Table| match key {
            "day_taken" | "day_due" | "day_returned" | "fine_cents" => CellType::Any,
            _ => CellType::Text,
        };
        for row in sheet.rows(cell_type) {
            if let Some((table, place)) = self.faults.keep(row) {
                self.add(&table, &place);
            }
            if self.faults.len() >= Spreadsheet::MOST_FAULTS {
                break;
            }
        }
        let numbered = self.loans.iter().filter(|loan| !loan.taken.is_date);
        match numbered.min_by_key(|loan| loan.taken.day) {
            Some(Loan { taken, place, .. }) if SPREADSHEET_DAYS.contains(&taken.day.number()) => {
                let year = taken.day.date().year();
                Err(Diagnostic::new(format!(
                    "day {taken} is in {year}, or is a spreadsheet's number for a date"
                ))
                .at(place)
                .hint("format the column as dates, and save it again")
                .into())
            }
            _ => Ok(()),
        }
    }

    fn add(&mut self, table: &Table, place: &Place) {
        let loan = self.loan(table, place);
        self.loans.extend(self.faults.keep(loan));
    }

    fn loan(&mut self, table: &Table, place: &Place) -> Result<Loan, Diagnostics> {
        let mut fields = Fields::new(&"a loan", table, place);
        let named = fields
            .optional("type", |node| self.book_type(node.text()?).map_err(|fault| fault.at(&node.place)));
        let book_type = named.map_or_else(|| self.book_type(DEFAULT_TYPE), Ok)?;
        let mut loan = Loan::read(&mut fields, book_type, self.order, place);
        let is_sound = fields.faults.is_empty() && table.contains_key("day_taken");
        loan.due = fields.optional("day_due", |node| WrittenDay::read(node, self.order)).map(|due| due.day);
        loan.returned = fields.optional("day_returned", |node| match WrittenDay::read(node, self.order)? {
            day if is_sound => loan.check_return(day).map_err(|fault| fault.at(&node.place)),
            day => Ok(day),
        });
        loan.fine = fields.optional("fine_cents", |node| match node.data {
            Data::Number(_) if !table.contains_key("day_returned") => {
                Err(Diagnostic::new("this loan has a fine on record, but no `day_returned`").at(&node.place))
            }
            _ => node.whole(0).map(|cents| Cents(cents as u64)),
        });
        fields.optional("notes", Node::text);
        fields.finish().map(|()| loan)
    }

    fn book_type(&mut self, name: &str) -> Result<Rc<BookType>> {
        let find = || (self.find_type)(name.trim()).map(Rc::new);
        self.types.entry(name.to_owned()).or_insert_with(find).clone()
    }
}
