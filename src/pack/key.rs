//! What a key of content takes, and how its value is read. The keys themselves are in `keys.rs`.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::{Data, Fields, Node, Section, toml};
use crate::diagnostic::{Place, Result, Source};

/// A key that the host reads.
#[derive(PartialEq)]
pub(crate) struct Key {
    pub name: &'static str,
    pub meaning: &'static str,
    pub takes: Takes,
    /// Its value where none is given, as TOML.
    default: Option<&'static str>,
    pub is_needed: bool,
    /// Whether a pack's own param, state or stat of this name takes its place. Every key that is
    /// added after a release must, since a pack may be using the name.
    pub yields: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Takes {
    Anything,
    Bool,
    /// A whole number, of this or more.
    Whole(i32),
    Cents,
    Positive,
    Between(f64, f64),
    Text,
    /// One of these, in any letter case.
    Choice(&'static [&'static str]),
    /// The name of a file in `content/images`.
    Image,
    /// The name of an entry of this section.
    Name(Section),
    /// The name of an entry of this section, or the keys of one that is written in place.
    Entry(Section),
    /// A list of these, or one alone.
    Several(&'static Takes),
    List,
    /// A table of these keys.
    Table(&'static [Key]),
}

impl Key {
    pub(super) const fn optional(takes: Takes) -> Self {
        Self { name: "", meaning: "", takes, default: None, is_needed: false, yields: false }
    }

    pub(super) const fn needed(takes: Takes) -> Self {
        Self { is_needed: true, ..Self::optional(takes) }
    }

    pub(super) const fn usually(default: &'static str, takes: Takes) -> Self {
        Self { default: Some(default), ..Self::optional(takes) }
    }

    pub(super) const fn yielding(self) -> Self {
        Self { yields: true, ..self }
    }

    pub(super) const fn called(self, name: &'static str, meaning: &'static str) -> Self {
        Self { name, meaning: meaning.trim_ascii(), ..self }
    }

    /// The host's own value for it. For a number that is needed, that only shows its type.
    pub fn default(&self) -> Option<Node> {
        thread_local!(static PARSED: RefCell<FxHashMap<&'static str, Option<Node>>> = RefCell::default());
        match (self.default, self.takes) {
            (Some(text), _) => PARSED.with_borrow_mut(|parsed| {
                let parse =
                    || toml::parse(&Source::of_host(format!("value = {text}"))).ok()?.swap_remove("value");
                parsed.entry(text).or_insert_with(parse).clone()
            }),
            (None, Takes::Whole(least)) if self.is_needed => {
                Some(Node::new(Data::Number(least.into()), &Place::in_host()))
            }
            (None, _) => None,
        }
    }

    /// The value that `fields` gives, or else `default`. What is wrong is left in `fields`.
    pub fn read<'a>(&'a self, fields: &mut Fields<'a>, default: Option<&Node>) -> Option<Node> {
        let check = |node: &Node| self.takes.check(node, self.name).map(|()| node.clone());
        if self.is_needed && default.is_none_or(|default| default.place.is_in_host()) {
            return fields.required(self.name, |node| check(node).map(Some));
        }
        let given = fields.optional(self.name, Result::<_>::Ok).map(|given| given.clone().over(default));
        fields.faults.keep(check(given.as_ref().or(default)?))
    }
}

impl Takes {
    /// What it names is not looked up here.
    fn check(self, node: &Node, key: &str) -> Result<()> {
        match self {
            Takes::Anything | Takes::Entry(_) => Ok(()),
            Takes::Bool => node.bool().map(drop),
            Takes::Whole(least) => node.whole(least).map(drop),
            Takes::Cents => node.whole(0).map(drop).map_err(|fault| fault.hint("money is in whole cents")),
            Takes::Positive => node.positive().map(drop),
            Takes::Between(low, high) if (low..=high).contains(&node.number()?) => Ok(()),
            Takes::Between(low, high) => Err(node.expected(&format!("a number from {low} to {high}"))),
            Takes::Text | Takes::Image | Takes::Name(_) => node.text().map(drop),
            Takes::Choice(words) => {
                let choices: Vec<_> = words.iter().map(|word| Node::of_text(*word, &node.place)).collect();
                node.text().and_then(|_| node.one_of(&choices, key)).map(drop)
            }
            Takes::Several(each) => node.one_or_many().iter().try_for_each(|item| each.check(item, key)),
            Takes::List => node.list().map(drop),
            Takes::Table(keys) => {
                let what = format!("`{key}`");
                let mut fields = Fields::new(&what, node.table()?, &node.place);
                keys.iter().for_each(|key| drop(key.read(&mut fields, None)));
                Ok(fields.finish()?)
            }
        }
    }
}

/// The values of one table of keys. Take it apart without `..`, so that a new key cannot be overlooked.
pub(crate) trait Keys: Sized {
    const ALL: &'static [Key];

    /// From values that have been checked. Where one is missing there is a placeholder.
    fn of(value: impl FnMut(&'static Key) -> Option<Node>) -> Self;
}

/// A type in which a key's value is kept.
pub(super) trait Value {
    fn of(node: Option<Node>) -> Self;
}

macro_rules! value {
    ($($type:ty = $read:expr;)*) => {$(
        impl Value for $type {
            fn of(node: Option<Node>) -> Self {
                node.as_ref().and_then(|node| $read(node).ok()).unwrap_or_default()
            }
        }
    )*};
}

value! {
    bool = Node::bool;
    f64 = Node::number;
    i32 = |node: &Node| node.whole(i32::MIN);
    u32 = |node: &Node| node.whole(0).map(i32::unsigned_abs);
    String = |node: &Node| node.text().map(str::to_owned);
}

impl Value for Node {
    fn of(node: Option<Node>) -> Self {
        node.unwrap_or_else(|| Node::new(Data::List(Vec::new()), &Place::in_host()))
    }
}

/// Nothing, unless content or a script gives it.
impl<T: Value> Value for Option<T> {
    fn of(node: Option<Node>) -> Self {
        node.filter(|node| !node.place.is_in_host()).map(|node| T::of(Some(node)))
    }
}
