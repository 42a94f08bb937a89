//! The kinds of entry that content has.

use strum::{Display, EnumString, VariantArray};

/// A top-level table of content.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display, EnumString, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Section {
    Monsters,
    Teams,
    Skills,
    Effects,
    Rules,
    Strategies,
    Stats,
    Data,
    Games,
    BookTypes,
}

impl Section {
    /// Those whose entries can have the stats that packs declare.
    pub const WITH_STATS: [Section; 2] = [Section::Monsters, Section::Skills];

    /// Whether an entry's `type` names a class, whose params it takes.
    pub fn has_classes(self) -> bool {
        !matches!(self, Section::Monsters | Section::Teams | Section::Stats | Section::Data)
    }

    /// Whether an entry's `type` defaults to its name, and a class can be used with no entry.
    pub fn shares_names_with_classes(self) -> bool {
        self.has_classes() && self != Section::Skills
    }

    /// What one of its entries is called.
    pub fn noun(self) -> &'static str {
        match self {
            Section::Monsters => "monster",
            Section::Teams => "team",
            Section::Skills => "skill",
            Section::Effects => "effect",
            Section::Rules => "rule",
            Section::Strategies => "strategy",
            Section::Stats => "stat",
            Section::Data => "table of data",
            Section::Games => "game",
            Section::BookTypes => "book type",
        }
    }
}
