//! Reads content against the classes that scripts have defined, with no Lua.

mod books;
mod build;
mod class;
mod mention;
mod misspelt;
mod reader;
mod specs;
mod stats;

use std::rc::Rc;

pub(crate) use class::{ClassSpec, Declared, LoadedScripts};
pub(crate) use mention::{Mention, NameKind};
pub(crate) use reader::{ATTACK, Reader, Values, Written};
use rustc_hash::FxHashMap;
pub(crate) use specs::check_has_moves;
pub(crate) use stats::Stat;

use crate::battle::{SkillSpec, Team, Terms};
use crate::diagnostic::{Diagnostic, Result};
use crate::pack::name_key;

/// The packs' stats, skills, monsters and teams. It is read once the scripts have loaded, and never changes.
#[derive(Default)]
pub(crate) struct Roster {
    stats: Vec<Stat>,
    skills: FxHashMap<String, Rc<SkillSpec>>,
    /// Monsters, each as a team of one, and teams.
    teams: FxHashMap<String, Team>,
    /// The packs' own rules and strategy.
    pub terms: Terms,
}

impl Roster {
    fn skill(&self, name: &str) -> Option<Rc<SkillSpec>> {
        self.skills.get(&name_key(name)).cloned()
    }

    fn team(&self, name: &str) -> Result<Team> {
        let unknown = || Diagnostic::unknown("monster or team", name, self.teams.values().map(Team::name));
        self.teams.get(&name_key(name)).cloned().ok_or_else(unknown)
    }
}
