//! What a param's value names, as the option `names` of `extend` declares it.

use strum::VariantArray;

use crate::diagnostic::{Diagnostic, Result};
use crate::pack::{Content, Data, Node, Section, Table};

#[derive(Clone)]
pub(crate) enum Referent {
    /// A list: one of its items.
    OneOf(Vec<Node>),
    /// `"effect or tag"`: a name of one of these kinds.
    Named(Vec<NameKind>),
    /// `"data by element"`: a table of data, whose keys are names of this kind.
    DataBy(NameKind),
    /// `"keys of effect"`: keys for the entry that this other param names.
    KeysOf(String),
}

#[derive(Clone, PartialEq)]
pub(crate) enum NameKind {
    Entry(Section),
    /// What a `stat` hook can be asked about.
    Stat,
    Tag,
    Image,
    /// One of the choices of this declared stat.
    ChoiceOf(String),
}

impl Referent {
    /// One value of `names`, for a class with these `params`.
    pub fn read(node: &Node, params: &Table, content: &Content) -> Result<Self> {
        if let Data::List(choices) = &node.data {
            return Ok(Self::OneOf(choices.clone()));
        }
        let (text, kind) = (node.text()?, |word| NameKind::read(word, content));
        if let Some(word) = text.strip_prefix("data by ") {
            return kind(word).map(Self::DataBy);
        }
        match text.strip_prefix("keys of ") {
            Some(param) if params.contains_key(param) => Ok(Self::KeysOf(param.to_owned())),
            Some(param) => Err(Diagnostic::unknown("param", param, params.keys())),
            None => text.split(" or ").map(kind).collect::<Result<_>>().map(Self::Named),
        }
    }
}

impl NameKind {
    fn read(word: &str, content: &Content) -> Result<Self> {
        let entries = Section::VARIANTS.iter().filter(|section| **section != Section::Stats);
        let stats = content.names(Section::Stats).map(|stat| Self::ChoiceOf(stat.clone()));
        let kinds: Vec<_> = entries
            .copied()
            .map(Self::Entry)
            .chain([Self::Stat, Self::Tag, Self::Image])
            .chain(stats)
            .collect();
        let found = kinds.iter().find(|kind| kind.word().eq_ignore_ascii_case(word)).cloned();
        found.ok_or_else(|| Diagnostic::unknown("the kind of name", word, kinds.iter().map(Self::word)))
    }

    pub fn word(&self) -> &str {
        match self {
            Self::Entry(Section::Data) => "data",
            Self::Entry(section) => section.noun(),
            Self::Stat => "stat",
            Self::Tag => "tag",
            Self::Image => "image",
            Self::ChoiceOf(stat) => stat,
        }
    }
}
