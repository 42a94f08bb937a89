//! What has been read of the packs' entries.

use std::cell::OnceCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::stats::Stat;
use crate::battle::{SkillSpec, Team, Terms};
use crate::diagnostic::Diagnostics;

/// The packs' stats, skills, monsters and teams. It is read once the scripts have loaded, and never changes.
/// An entry that is still empty is read when it is first asked for.
#[derive(Default)]
pub(crate) struct Roster {
    pub(super) stats: Vec<Stat>,
    /// By the keys of their names.
    pub(super) skills: FxHashMap<String, OnceCell<Rc<SkillSpec>>>,
    /// Monsters, each as a team of one, and teams.
    pub(super) teams: FxHashMap<String, OnceCell<Team>>,
    /// The packs' own rules and strategy.
    pub terms: Terms,
}

/// What is in an entry of a roster, or else what `read` gives, which the entry keeps.
pub(super) fn kept_or<T: Clone>(
    entry: Option<&OnceCell<T>>,
    read: impl FnOnce() -> Result<T, Diagnostics>,
) -> Result<T, Diagnostics> {
    match entry.and_then(OnceCell::get) {
        Some(kept) => Ok(kept.clone()),
        None => read().inspect(|spec| drop(entry.map(|entry| entry.set(spec.clone())))),
    }
}
