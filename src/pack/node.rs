//! A value of content, which remembers where it was written.

use indexmap::IndexMap;

use super::name::name_key;
use crate::diagnostic::{Diagnostic, Place, Result};

/// A value from TOML, CSV or a Lua table.
#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub data: Data,
    pub place: Place,
    /// Where its key is written; for an item of a list, its own place.
    pub key_place: Place,
    /// Whether it is a table of dotted keys or under a heading, which changes only the keys that it has.
    pub is_partial: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Data {
    Bool(bool),
    /// Always finite.
    Number(f64),
    Text(String),
    List(Vec<Node>),
    Table(Table),
}

pub(crate) type Table = IndexMap<String, Node>;

/// `table`, with each of `changes` written over it.
pub(crate) fn overlay(mut table: Table, changes: Table) -> Table {
    for (key, node) in changes {
        let node = node.over(table.get(&key));
        table.insert(key, node);
    }
    table
}

impl Node {
    pub fn new(data: Data, place: &Place) -> Self {
        Self { data, place: place.clone(), key_place: place.clone(), is_partial: false }
    }

    pub fn of_text(text: impl Into<String>, place: &Place) -> Self {
        Self::new(Data::Text(text.into()), place)
    }

    /// What a key holds when this is written for it, and `old` is what it would have had.
    pub fn over(self, old: Option<&Node>) -> Self {
        match (self.data, old) {
            (Data::Table(changes), Some(Node { data: Data::Table(table), is_partial, .. }))
                if self.is_partial =>
            {
                Self { data: Data::Table(overlay(table.clone(), changes)), is_partial: *is_partial, ..self }
            }
            (data, _) => Self { data, ..self },
        }
    }

    /// The one of `choices` that this is, in any letter case. `what` names it in the error.
    pub fn one_of<'a>(&self, choices: &'a [Node], what: &str) -> Result<&'a Node> {
        let text = |node: &Node| node.text().map_or_else(|_| node.to_string(), str::to_owned);
        let found = choices.iter().find(|choice| name_key(&text(choice)) == name_key(&text(self)));
        found.ok_or_else(|| Diagnostic::unknown(what, &text(self), choices.iter().map(text)).at(&self.place))
    }

    /// The error for a value that is not what its key takes.
    pub fn expected(&self, what: &str) -> Diagnostic {
        let found = match &self.data {
            Data::List(_) | Data::Table(_) => self.data.kind().to_owned(),
            Data::Text(_) => format!("the text {self}"),
            _ => format!("`{self}`"),
        };
        let fault = Diagnostic::new(format!("expected {what}, found {found}")).at(&self.place);
        let is_quoted_number =
            matches!(&self.data, Data::Text(text) if text.parse().is_ok_and(f64::is_finite));
        fault.maybe_hint(is_quoted_number.then(|| "a number has no quotes".to_owned()))
    }

    pub fn bool(&self) -> Result<bool> {
        if let Data::Bool(value) = self.data { Ok(value) } else { Err(self.expected("true or false")) }
    }

    pub fn number(&self) -> Result<f64> {
        if let Data::Number(value) = self.data { Ok(value) } else { Err(self.expected("a number")) }
    }

    pub fn positive(&self) -> Result<f64> {
        self.number().ok().filter(|&value| value > 0.0).ok_or_else(|| self.expected("a number above 0"))
    }

    /// A whole number from `least` up to what 32 bits hold.
    pub fn whole(&self, least: i32) -> Result<i32> {
        match self.data {
            Data::Number(value) if value > f64::from(i32::MAX) => {
                Err(self.expected(&format!("at most {}", i32::MAX)))
            }
            Data::Number(value) if value.fract() == 0.0 && value >= f64::from(least) => Ok(value as i32),
            _ if least == i32::MIN => Err(self.expected("a whole number")),
            _ => Err(self.expected(&format!("a whole number of {least} or more"))),
        }
    }

    pub fn text(&self) -> Result<&str> {
        if let Data::Text(text) = &self.data { Ok(text) } else { Err(self.expected("text in quotes")) }
    }

    pub fn list(&self) -> Result<&[Node]> {
        match &self.data {
            Data::List(items) => Ok(items),
            // Lua writes both as `{}`.
            Data::Table(table) if table.is_empty() => Ok(&[]),
            _ => Err(self.expected("a list")),
        }
    }

    /// The items of a list, or a lone value as a list of one.
    pub fn one_or_many(&self) -> &[Node] {
        self.list().unwrap_or(std::slice::from_ref(self))
    }

    pub fn table(&self) -> Result<&Table> {
        if let Data::Table(table) = &self.data { Ok(table) } else { Err(self.expected("a table")) }
    }

    /// Roughly the bytes that it takes.
    pub fn size(&self) -> usize {
        size_of::<Self>()
            + match &self.data {
                Data::Bool(_) | Data::Number(_) => 0,
                Data::Text(text) => text.len(),
                Data::List(items) => items.iter().map(Self::size).sum(),
                Data::Table(table) => table.iter().map(|(key, node)| key.len() + node.size()).sum(),
            }
    }

    /// Checks that this is of the same type as the default of its key.
    pub fn like(&self, default: &Node) -> Result<&Self> {
        match (&default.data, &self.data) {
            (Data::Table(empty), Data::List(_)) if empty.is_empty() => Ok(self),
            (Data::List(_), Data::Table(empty)) if empty.is_empty() => Ok(self),
            (wanted, found) if wanted.kind() == found.kind() => Ok(self),
            (wanted, _) => Err(self.expected(wanted.kind())),
        }
    }
}

impl Data {
    pub fn kind(&self) -> &'static str {
        match self {
            Data::Bool(_) => "true or false",
            Data::Number(_) => "a number",
            Data::Text(_) => "text",
            Data::List(_) => "a list",
            Data::Table(_) => "a table",
        }
    }
}

/// The number that is written `text`, unless it is a whole one with more digits than a number keeps.
pub(super) fn exact(whole: Option<i128>, text: &str) -> Result<f64> {
    whole.filter(|&whole| whole as f64 as i128 == whole).map(|whole| whole as f64).ok_or_else(|| {
        Diagnostic::new(format!("`{text}` has too many digits to be kept exactly")).hint(
            "whole numbers are exact up to 9007199254740992; if it is a code, write it as text, in quotes",
        )
    })
}

/// A number that is written with no `.0`.
pub(super) fn as_integer(value: f64) -> Option<i64> {
    (value.fract() == 0.0 && value.abs() < 1e15).then_some(value as i64)
}

pub(crate) fn json_number(value: f64) -> serde_json::Value {
    as_integer(value).map_or(value.into(), Into::into)
}

impl From<&Node> for serde_json::Value {
    fn from(node: &Node) -> Self {
        match &node.data {
            Data::Bool(value) => (*value).into(),
            Data::Number(value) => json_number(*value),
            Data::Text(text) => text.as_str().into(),
            Data::List(items) => items.iter().collect(),
            Data::Table(table) => table.iter().map(|(key, node)| (key.as_str(), node)).collect(),
        }
    }
}
