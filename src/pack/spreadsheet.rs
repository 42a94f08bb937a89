//! Reads a spreadsheet's CSV as people save it: finds its separator and headings, then its rows.

use std::cmp::Reverse;
use std::sync::Arc;

use csv::StringRecord;

use super::cell::{self, CellType};
use super::{Node, Table};
use crate::diagnostic::{Diagnostic, Diagnostics, Place, Result, Source};

const SEPARATORS: [u8; 4] = *b",;\t|";
/// How far down the headings may be.
const MOST_TITLE_ROWS: usize = 50;
/// No spreadsheet has more, so a wider row cannot be the headings.
const MOST_COLUMNS: usize = 16_384;

pub(crate) struct Spreadsheet {
    source: Arc<Source>,
    separator: u8,
    /// How many records the titles and the headings take.
    skipped: usize,
    headings: StringRecord,
    columns: Vec<Column>,
    /// The row of headings.
    pub place: Place,
}

struct Column {
    /// Empty if the column has no heading.
    key: String,
    place: Place,
    /// Whether it is for people alone, as one whose heading starts with `#` is.
    is_skipped: bool,
}

impl Spreadsheet {
    /// With this many faults it is the wrong file, and the rest is not worth reading.
    pub const MOST_FAULTS: usize = 1_000;

    /// The headings are the row that names the most `known` keys. They must name the `required` ones.
    pub fn open(source: &Arc<Source>, known: &[&str], required: &[&str]) -> Result<Self> {
        let candidates = SEPARATORS.into_iter().flat_map(|separator| {
            let rows = reader(source, separator).into_records().map_while(Result::ok).enumerate();
            let filled = rows.filter(|(_, record)| !is_blank(record)).take(MOST_TITLE_ROWS);
            let narrow = filled.filter(|(_, record)| record.len() <= MOST_COLUMNS);
            narrow.map(move |(index, record)| (separator, index + 1, record))
        });
        let best = candidates.min_by_key(|(_, skipped, record)| {
            let is_named = |key: &&&str| record.iter().any(|heading| cell::is_heading_of(heading, key));
            (Reverse(known.iter().filter(is_named).count()), *skipped, Reverse(record.len()))
        });
        let (separator, skipped, headings) = best.unwrap_or_default();
        let start = start_of(source, &headings);
        let place = source.line(source.place(start..start).line());
        let mut sheet =
            Self { source: source.clone(), separator, skipped, headings, columns: Vec::new(), place };
        sheet.columns = sheet.read_headings(known)?;
        match required.iter().find(|key| !sheet.has(key)) {
            Some(key) => Err(Diagnostic::new(format!("this sheet has no column `{key}`"))
                .at(&sheet.place)
                .hint(format!("it needs a row of headings, with `{}`", required.join("` and `")))),
            None => Ok(sheet),
        }
    }

    fn read_headings(&self, known: &[&str]) -> Result<Vec<Column>> {
        let mut seen = rustc_hash::FxHashMap::default();
        let columns = self.cells(&self.headings).map(|cell| {
            let (heading, place) = cell?;
            let (key, is_skipped) = (cell::read_heading(heading, known), heading.starts_with('#'));
            match seen.insert(key.clone(), place.clone()).filter(|_| !key.is_empty() && !is_skipped) {
                Some(first) => Err(Diagnostic::new(format!("there are two columns `{key}`"))
                    .at(&place)
                    .related(&first, "the first")),
                None => Ok(Column { key, place, is_skipped }),
            }
        });
        columns.collect()
    }

    pub fn has(&self, key: &str) -> bool {
        self.keys().any(|(found, _)| found == key)
    }

    /// The keys of its columns, and where their headings are.
    pub fn keys(&self) -> impl Iterator<Item = (&str, &Place)> {
        let read = self.columns.iter().filter(|column| !column.is_skipped && !column.key.is_empty());
        read.map(|column| (column.key.as_str(), &column.place))
    }

    /// Leaves every column but the `wanted` ones out of the rows.
    pub fn keep_only(&mut self, wanted: &[&str]) {
        self.columns
            .iter_mut()
            .for_each(|column| column.is_skipped |= !wanted.contains(&column.key.as_str()));
    }

    /// Each row that has anything in it, as a table without its empty cells. `cell_type` says what a
    /// key's cells hold, given those to their left.
    pub fn rows(
        &self,
        cell_type: impl Fn(&str, &Table) -> CellType,
    ) -> impl Iterator<Item = Result<(Table, Place), Diagnostics>> {
        // The text is UTF-8 and in memory, so reading it cannot fail.
        let records = reader(&self.source, self.separator).into_records().map_while(Result::ok);
        let filled = records.skip(self.skipped).filter(|row| !is_blank(row) && *row != self.headings);
        filled
            .map(move |record| self.row(&record, &cell_type))
            .filter(|row| !row.as_ref().is_ok_and(|(table, _)| table.is_empty()))
    }

    fn row(
        &self,
        record: &StringRecord,
        cell_type: impl Fn(&str, &Table) -> CellType,
    ) -> Result<(Table, Place), Diagnostics> {
        let (mut table, mut faults) = (Table::new(), Diagnostics::default());
        let start = start_of(&self.source, record);
        let mut end = start;
        for (index, cell) in self.cells(record).enumerate() {
            let (text, place) = cell?;
            end = place.span.end;
            let column = self.columns.get(index).filter(|column| !column.key.is_empty());
            if text.is_empty() || column.is_some_and(|column| column.is_skipped) {
                continue;
            }
            let Some(Column { key, place: key_place, .. }) = column else {
                let hint = format!(
                    "give its column a heading, or put a cell that has `{}` in it in double quotes",
                    char::from(self.separator)
                );
                return Err(Diagnostic::new("this cell is under no heading").at(&place).hint(hint).into());
            };
            let decimal_mark = cell::decimal_mark(self.separator.into());
            let data = faults.keep(cell::read(text, cell_type(key, &table), decimal_mark, &place));
            table.extend(data.map(|data| {
                (key.clone(), Node { data, place, key_place: key_place.clone(), is_partial: false })
            }));
        }
        faults.or((table, self.source.place(start..end)))
    }

    /// A record's cells without their padding, each with its place, which the reader does not give.
    fn cells<'a>(&'a self, record: &'a StringRecord) -> impl Iterator<Item = Result<(&'a str, Place)>> {
        let (bytes, mut start) = (self.source.text.as_bytes(), start_of(&self.source, record));
        record.iter().map(move |text| {
            let is_quoted = bytes.get(start) == Some(&b'"');
            let mut end = start + text.len();
            if is_quoted {
                // Spaces after the closing quote are part of the text.
                end += 2 + text.matches('"').count();
                if !bytes.get(start + 1..end).is_some_and(|inside| inside.trim_ascii_end().ends_with(b"\"")) {
                    return Err(Diagnostic::new("this cell starts with a quote, but does not end with one")
                        .at(&self.source.place(start..start + 1))
                        .hint("put the whole cell in quotes, and double each quote inside it"));
                }
            }
            let place = self.source.place(start..end);
            start = end + 1;
            Ok((text.trim(), place))
        })
    }
}

fn reader(source: &Source, separator: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(source.text.as_bytes())
}

/// The reader counts the line breaks before a record as part of it.
fn start_of(source: &Source, record: &StringRecord) -> usize {
    let start = record.position().map_or(0, |position| position.byte() as usize);
    start + source.text.bytes().skip(start).take_while(|byte| matches!(byte, b'\r' | b'\n')).count()
}

fn is_blank(record: &StringRecord) -> bool {
    record.as_slice().chars().all(|c| c.is_whitespace() || SEPARATORS.map(char::from).contains(&c))
}
