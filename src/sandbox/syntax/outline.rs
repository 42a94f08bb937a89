//! The names that a script mentions, and what it does with each: what hints and lints go by.

use std::ops::Range;

use crate::diagnostic::Place;

#[derive(Default)]
pub(crate) struct Outline {
    /// In the order in which they are written.
    pub mentions: Vec<Mention>,
    /// Whether the script ends with a `return`.
    pub returns: bool,
}

pub(crate) struct Mention {
    pub place: Place,
    /// The name before its dot or colon, if one is there.
    pub(super) owner: Option<Range<usize>>,
    pub usage: Usage,
}

#[derive(PartialEq)]
pub(crate) enum Usage {
    /// Declared as a local, a parameter or a loop's variable.
    Local,
    /// Given a function. The parameters include the `self` that a colon stands for.
    Defined { parameters: Vec<String>, has_colon: bool },
    /// Given any other value. `target` is the left side up to any square bracket, such as `self.count`.
    Assigned { target: String, is_indexed: bool },
    /// Written as a key in a table's braces.
    Key,
    /// `text` is the first argument, if that is a string.
    Called { text: Option<String> },
    /// Read as a field.
    Read,
}

impl Mention {
    pub fn name(&self) -> &str {
        self.place.text()
    }

    pub fn owner(&self) -> Option<&str> {
        self.owner.clone().map(|span| &self.place.source.text[span])
    }

    pub fn is_call(&self) -> bool {
        matches!(self.usage, Usage::Called { .. })
    }

    /// Whether it gives the name a value.
    pub fn is_binding(&self) -> bool {
        !self.is_call() && self.usage != Usage::Read
    }
}

impl Outline {
    pub fn named<'a>(&'a self, name: &str) -> impl DoubleEndedIterator<Item = &'a Mention> {
        self.mentions.iter().filter(move |mention| mention.name() == name)
    }

    pub fn within(&self, place: &Place) -> &[Mention] {
        let before = |at| self.mentions.partition_point(|mention| mention.place.span.start < at);
        &self.mentions[before(place.span.start)..before(place.span.end)]
    }
}
