//! What students are asked to write.

use rustc_hash::FxHashSet;

use super::{Section, name_key};

/// The names that the teacher's tests take from a submission, though the teacher or the base has them.
pub(crate) struct Assignment {
    /// Those that `pack.toml` lists. They come from the submission or from nowhere.
    pub(super) listed: FxHashSet<String>,
    /// If it lists none, the words that the tests have in quotes.
    pub(super) quoted: FxHashSet<String>,
}

impl Assignment {
    pub fn lists(&self, name: &str) -> bool {
        self.listed.contains(&name_key(name))
    }

    /// Whether a submission's class of this name comes first. Rules and strategies say how it is marked.
    pub fn asks_for(&self, section: Option<Section>, class: &str) -> bool {
        let is_work =
            !matches!(section, Some(Section::Rules | Section::Strategies)) && name_key(class) != "attack";
        self.lists(class) || (is_work && self.quoted.contains(&name_key(class)))
    }
}

/// A script's name without its folders, which students arrange as they like.
pub(crate) fn last_part(script: &str) -> &str {
    script.trim_end_matches(".lua").rsplit(['/', '.']).next().unwrap_or(script)
}
