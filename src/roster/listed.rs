//! What has been read of the packs' entries.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::stats::Stat;
use crate::battle::{SkillSpec, Team, Terms};

/// The packs' stats, skills, monsters and teams. It is read once the scripts have loaded, and never changes.
#[derive(Default)]
pub(crate) struct Roster {
    pub(super) stats: Vec<Stat>,
    /// By the keys of their names.
    pub(super) skills: FxHashMap<String, Rc<SkillSpec>>,
    /// Monsters, each as a team of one, and teams.
    pub(super) teams: FxHashMap<String, Team>,
    /// The packs' own rules and strategy.
    pub terms: Terms,
}
