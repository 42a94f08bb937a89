//! Rows and columns for a terminal or a spreadsheet, in which users' text stays text.

use std::borrow::Cow;
use std::fmt::Write;

use unicode_width::UnicodeWidthStr;

use crate::diagnostic::printable;

#[derive(Clone, Debug)]
pub(crate) enum Cell {
    Text(String),
    /// A figure of our own making: it is aligned right, and a spreadsheet may read it as a number.
    Number(String),
}

impl Cell {
    pub fn number(value: impl ToString) -> Self {
        Cell::Number(value.to_string())
    }

    fn text(&self) -> &str {
        let (Cell::Text(text) | Cell::Number(text)) = self;
        text
    }
}

impl<T: Into<String>> From<T> for Cell {
    fn from(text: T) -> Self {
        Cell::Text(text.into())
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Table {
    header: Vec<Cell>,
    rows: Vec<Vec<Cell>>,
}

impl Table {
    /// One long cell should not push every row's other cells off the screen.
    const WIDEST: usize = 60;

    /// A table with these headings, which may be none.
    pub fn new(header: impl IntoIterator<Item: Into<Cell>>) -> Self {
        Self { header: header.into_iter().map(Into::into).collect(), rows: Vec::new() }
    }

    pub fn push(&mut self, row: impl IntoIterator<Item = Cell>) {
        self.rows.push(row.into_iter().collect());
    }

    fn lines(&self) -> impl Iterator<Item = &Vec<Cell>> {
        std::iter::once(&self.header).filter(|header| !header.is_empty()).chain(&self.rows)
    }

    /// Aligned columns, with each line after `indent`.
    pub fn text(&self, indent: &str) -> String {
        let mut columns: Vec<(usize, bool)> = Vec::new();
        for row in self.lines() {
            columns.resize(columns.len().max(row.len()), (0, false));
            for (cell, (width, is_numeric)) in row.iter().zip(&mut columns) {
                *width = printable(cell.text()).width().clamp(*width, Self::WIDEST);
                *is_numeric |= matches!(cell, Cell::Number(_));
            }
        }
        let mut text = String::new();
        for row in self.lines() {
            text += indent;
            for (cell, &(width, is_numeric)) in row.iter().zip(&columns) {
                let shown = printable(cell.text());
                let gap = width.saturating_sub(shown.width());
                let (before, after) = if is_numeric { (gap, 2) } else { (0, gap + 2) };
                let _ = write!(text, "{:before$}{shown}{:after$}", "", "");
            }
            text.truncate(text.trim_end_matches(' ').len());
            text.push('\n');
        }
        text
    }

    pub fn csv(&self) -> String {
        csv(self.lines())
    }
}

pub(crate) fn csv(rows: impl Iterator<Item: AsRef<[Cell]>>) -> String {
    let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
    for row in rows {
        let cells: Vec<_> = row.as_ref().iter().map(spreadsheet_text).collect();
        // Writing to memory cannot fail, and the cells are UTF-8.
        let _ = writer.write_record(cells.iter().map(|cell| cell.as_bytes()));
    }
    String::from_utf8(writer.into_inner().unwrap_or_default()).unwrap_or_default()
}

/// A spreadsheet runs a cell that starts like a formula, unless an apostrophe marks it as text.
fn spreadsheet_text(cell: &Cell) -> Cow<'_, str> {
    match cell {
        Cell::Text(text) if text.trim_start().starts_with(['=', '+', '-', '@', '\'']) => {
            format!("'{}", printable(text)).into()
        }
        _ => printable(cell.text()),
    }
}
