//! What one cell of a spreadsheet means, and how to write a value so that it means the same.

use super::node::exact;
use super::toml::{self, is_bare, write_quoted};
use super::{Data, Node};
use crate::diagnostic::{Diagnostic, Place, Result, Source, printable};

/// What a column holds. A cell of any type may also be written as TOML.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum CellType {
    /// Text, even if it looks like a number or starts with a bracket.
    Text,
    /// Names, between commas or semicolons.
    List,
    /// A number, true or false, or else text.
    Any,
}

/// What fractions usually have in a sheet with this separator.
pub(super) fn decimal_mark(separator: char) -> char {
    if separator == ';' { ',' } else { '.' }
}

/// The value of a cell that is not empty, in a sheet whose fractions usually have `decimal_mark`.
pub(crate) fn read(text: &str, cell_type: CellType, decimal_mark: char, place: &Place) -> Result<Data> {
    let text = unmarked(text);
    let plain = |text: &str| Data::Text(text.to_owned());
    Ok(match cell_type {
        CellType::Text => read_quoted(text).map_or_else(|| plain(text), Data::Text),
        CellType::List if text.starts_with('[') => read_toml(text, place)?,
        CellType::List if text.starts_with('"') || text.contains('{') => {
            read_toml(&format!("[{text}]"), place)?
        }
        CellType::List => {
            let names = text.split([',', ';', '\n']).map(str::trim).filter(|name| !name.is_empty());
            Data::List(names.map(|name| Node::new(plain(name), place)).collect())
        }
        CellType::Any if text.starts_with(['[', '{']) => read_toml(text, place)?,
        CellType::Any if text.eq_ignore_ascii_case("true") => Data::Bool(true),
        CellType::Any if text.eq_ignore_ascii_case("false") => Data::Bool(false),
        CellType::Any => match read_number(text, decimal_mark).map_err(|fault| fault.at(place))? {
            Some(number) => Data::Number(number),
            None => read_quoted(text).map_or_else(|| plain(text), Data::Text),
        },
    })
}

/// A value as people would type it, if that reads back the same; else as TOML.
pub(crate) fn write(node: &Node, cell_type: CellType) -> String {
    let typed = match &node.data {
        Data::Text(text) => text.clone(),
        Data::List(items) => items.iter().flat_map(Node::text).collect::<Vec<_>>().join(", "),
        _ => return node.to_string(),
    };
    let quoted = node.to_string();
    let reads_back = is_safe(&typed)
        && read(&typed, cell_type, '.', &node.place)
            .is_ok_and(|data| Node::new(data, &node.place).to_string() == quoted);
    if reads_back { typed } else { quoted }
}

/// Whether `heading` is `key` but for letter case and what parts its words.
pub(super) fn is_heading_of(heading: &str, key: &str) -> bool {
    fn letters(text: &str) -> impl Iterator<Item = char> {
        text.chars().filter(|&c| !parts_words(c) && c != '"').map(|c| c.to_ascii_lowercase())
    }
    letters(heading).eq(letters(key))
}

/// The key that a heading stands for: `Max HP` is `max_hp`. In quotes it is exact.
pub(super) fn read_heading(heading: &str, known: &[&str]) -> String {
    read_quoted(heading).unwrap_or_else(|| match known.iter().find(|key| is_heading_of(heading, key)) {
        Some(key) => (*key).to_owned(),
        None => {
            let words: Vec<_> = heading.split(parts_words).filter(|word| !word.is_empty()).collect();
            words.join("_").to_lowercase()
        }
    })
}

pub(super) fn write_heading(key: &str, known: &[&str]) -> String {
    if is_bare(key) && read_heading(key, known) == key { key.to_owned() } else { write_quoted(key) }
}

fn parts_words(c: char) -> bool {
    c.is_whitespace() || matches!(c, '_' | '-')
}

/// Takes off the apostrophe that keeps a spreadsheet from running text as a formula.
fn unmarked(text: &str) -> &str {
    let is_marked = |rest: &&str| rest.trim_start().starts_with(['=', '+', '-', '@', '\'']);
    text.strip_prefix('\'').filter(is_marked).unwrap_or(text)
}

/// Whether a cell keeps `text` as it is.
fn is_safe(text: &str) -> bool {
    !text.is_empty() && text.trim() == text && printable(text) == text
}

/// A number with a decimal point or a decimal comma.
fn read_number(text: &str, decimal_mark: char) -> Result<Option<f64>> {
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
    if !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return exact(text.parse().ok(), text).map(Some);
    }
    let Some(number) = text.replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite()) else {
        return Ok(None);
    };
    let (before, after) = text.trim_start_matches(['-', '+']).split_once(['.', ',']).unwrap_or_default();
    let is_grouped = matches!(before.len(), 1..=3) && !before.starts_with('0') && after.len() == 3;
    // Nobody writes 1 as `1.000`, whatever the mark.
    if is_grouped && (!text.contains(decimal_mark) || after == "000") {
        let (whole, fraction) =
            (text.replace(['.', ','], ""), number.to_string().replace('.', &decimal_mark.to_string()));
        return Err(Diagnostic::new(format!("the number `{text}` could be read two ways"))
            .hint(format!("write `{whole}` or `{fraction}`")));
    }
    Ok(Some(number))
}

/// The text of a cell that is one TOML string in double quotes.
fn read_quoted(text: &str) -> Option<String> {
    let node = text.starts_with('"').then(|| parse_value(text).ok())??;
    node.text().ok().map(str::to_owned)
}

fn read_toml(text: &str, place: &Place) -> Result<Data> {
    fn move_to(node: &mut Node, place: &Place) {
        (node.place, node.key_place) = (place.clone(), place.clone());
        match &mut node.data {
            Data::List(items) => items.iter_mut().for_each(|item| move_to(item, place)),
            Data::Table(table) => table.values_mut().for_each(|item| move_to(item, place)),
            _ => {}
        }
    }
    let mut node = parse_value(text).map_err(|fault| {
        Diagnostic::new(fault.message())
            .at(place)
            .hint("a cell with brackets or braces is TOML, so each text in it needs quotes")
    })?;
    move_to(&mut node, place);
    Ok(node.data)
}

fn parse_value(text: &str) -> Result<Node> {
    let source = Source::new("", format!("value = {text}"));
    let value = toml::parse(&source)?.swap_remove("value");
    let whole = value.filter(|node| node.place.span.end == source.text.len());
    whole.ok_or_else(|| Diagnostic::new("this is not one TOML value"))
}
