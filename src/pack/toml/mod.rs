//! TOML as nodes, and nodes as TOML.

mod mistakes;

use std::fmt::{self, Write};
use std::sync::Arc;

use ::toml::Spanned;
use ::toml::de::{DeTable, DeValue};

use super::node::{as_integer, exact};
use super::{Data, Node, Section, Table};
use crate::diagnostic::{Diagnostic, Diagnostics, Result, Source, is_obeyed};

/// The file's top-level table. A date becomes its text.
pub(crate) fn parse(source: &Arc<Source>) -> Result<Table, Diagnostics> {
    let document = DeTable::parse(&source.text).map_err(|error| syntax_error(source, &error))?;
    let mut reader = Reader { source, faults: Diagnostics::default() };
    let table = reader.table(document.into_inner());
    reader.faults.or(table)
}

/// The parts of a dotted key such as `monsters."Dr. No".max_hp`, if it is one.
pub(crate) fn key_parts(key: &str) -> Option<Vec<String>> {
    let document = parse(&Source::new("", format!("{key} = 0"))).ok()?;
    let parts = std::iter::successors(document.first(), |(_, node)| node.table().ok()?.first());
    Some(parts.map(|(part, _)| part.clone()).collect())
}

fn syntax_error(source: &Arc<Source>, error: &::toml::de::Error) -> Diagnostic {
    let place = source.place(error.span().unwrap_or_default());
    if error.message() != "duplicate key" {
        let fault = Diagnostic::new(format!("this is not valid TOML: {}", error.message()));
        let hint = || quoting_hint(source.line(place.line()).text());
        return mistakes::find(&place).unwrap_or_else(|| fault.at(&place).maybe_hint(hint()));
    }
    let fault = Diagnostic::new(format!("`{}` is defined twice", place.text())).at(&place);
    let line = source.line(place.line());
    let start_of = |line: &str| line.split(['=', '#']).next().unwrap_or_default().trim().to_owned();
    let mut earlier = (1..place.line()).rev().map(|number| source.line(number));
    match earlier.find(|other| start_of(other.text()) == start_of(line.text())) {
        Some(first) => fault.related(&first, "first defined here"),
        None => fault,
    }
}

/// For a heading such as `[monsters.Visual Basic]`.
fn quoting_hint(line: &str) -> Option<String> {
    let (section, name) = line.strip_prefix('[')?.split_once(']')?.0.split_once('.')?;
    let (section, name) = (section.trim().parse::<Section>().ok()?, name.trim());
    let needs_quotes = !name.is_empty() && !name.contains(['"', '\'']) && !name.split('.').all(is_bare);
    needs_quotes.then(|| {
        format!("a name with a space, an accent or a sign needs quotes: [{section}.{}]", write_quoted(name))
    })
}

struct Reader<'a> {
    source: &'a Arc<Source>,
    faults: Diagnostics,
}

impl Reader<'_> {
    fn table(&mut self, table: DeTable) -> Table {
        let entries = table.into_iter().map(|(key, value)| {
            let node = Node { key_place: self.source.place(key.span()), ..self.node(value) };
            (key.into_inner().into_owned(), node)
        });
        entries.collect()
    }

    fn node(&mut self, value: Spanned<DeValue>) -> Node {
        let place = self.source.place(value.span());
        let mut number = |value: Result<f64>| {
            Data::Number(self.faults.keep(value.map_err(|fault| fault.at(&place))).unwrap_or_default())
        };
        let endless = || Diagnostic::new(format!("`{}` is not a finite number", place.text()));
        let data = match value.into_inner() {
            DeValue::Boolean(value) => Data::Bool(value),
            DeValue::Integer(n) => {
                number(exact(i128::from_str_radix(n.as_str(), n.radix()).ok(), place.text()))
            }
            DeValue::Float(value) => number(
                value.as_str().parse().ok().filter(|value: &f64| value.is_finite()).ok_or_else(endless),
            ),
            DeValue::String(text) => Data::Text(text.into_owned()),
            DeValue::Datetime(date) => Data::Text(date.to_string()),
            DeValue::Array(items) => Data::List(items.into_iter().map(|item| self.node(item)).collect()),
            DeValue::Table(table) => Data::Table(self.table(table)),
        };
        let is_partial = matches!(data, Data::Table(_)) && !place.text().starts_with('{');
        Node { is_partial, ..Node::new(data, &place) }
    }
}

/// As TOML on one line, with nothing in it that a terminal would obey.
impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.data {
            Data::Bool(value) => write!(f, "{value}"),
            Data::Number(value) if let Some(whole) = as_integer(*value) => write!(f, "{whole}"),
            Data::Number(value) => write!(f, "{value}{}", if value.fract() == 0.0 { ".0" } else { "" }),
            Data::Text(text) => f.write_str(&write_quoted(text)),
            Data::List(items) => {
                write!(f, "[{}]", Vec::from_iter(items.iter().map(Node::to_string)).join(", "))
            }
            Data::Table(table) if table.is_empty() => f.write_str("{}"),
            Data::Table(table) => write!(f, "{{ {} }}", write_pairs(table).join(", ")),
        }
    }
}

fn write_pairs(table: &Table) -> Vec<String> {
    table.iter().flat_map(|(key, node)| write_dotted(key, node)).collect()
}

/// One pair; or for a partial table, one with a dotted key for each of its values.
pub(super) fn write_dotted(key: &str, node: &Node) -> Vec<String> {
    match &node.data {
        Data::Table(inner) if node.is_partial && !inner.is_empty() => {
            write_pairs(inner).iter().map(|pair| format!("{}.{pair}", write_key(key))).collect()
        }
        _ => vec![write_pair(key, node)],
    }
}

pub(crate) fn write_pair(key: &str, value: &Node) -> String {
    format!("{} = {value}", write_key(key))
}

pub(crate) fn write_key(key: &str) -> String {
    if is_bare(key) { key.to_owned() } else { write_quoted(key) }
}

pub(super) fn is_bare(key: &str) -> bool {
    !key.is_empty() && key.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-'))
}

pub(crate) fn write_quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' | '\n' | '\t' => quoted.extend(c.escape_default()),
            _ if is_obeyed(c) => {
                let _ = write!(quoted, "\\u{:04X}", u32::from(c));
            }
            _ => quoted.push(c),
        }
    }
    quoted + "\""
}
