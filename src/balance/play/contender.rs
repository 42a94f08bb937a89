//! One side of a match-up.

use std::rc::Rc;

use super::plan::key_of;
use crate::battle::Team;
use crate::diagnostic::Result;
use crate::engine::Engine;

/// A monster or a team, as any thread can ask its own engine for it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Contender {
    pub name: String,
    pub lineup: Lineup,
    /// What its name adds to a seed.
    pub(super) key: u64,
}

/// How a contender differs from the entry of its name.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Lineup {
    AsWritten,
    /// One member passes in place of using one move.
    Passing {
        member: usize,
        skill: String,
    },
    /// One member lacks one move, and has others.
    Without {
        member: usize,
        skill: String,
    },
    /// A monster has these moves: each is one of its own, or else a skill.
    Moves(Vec<String>),
    /// It is a team of these monsters, with so many in at once, and has no entry.
    Members {
        names: Vec<String>,
        active: usize,
    },
}

/// A move with no uses. It costs its turn in a cycle, and a strategy that can choose goes without it.
pub(super) const PASS: &str = "{ name = 'pass', strength = 0, usage_limit = 0 }";

impl Contender {
    /// Those of one name meet a foe on the same dice, whatever their lineups.
    pub fn new(name: &str, lineup: Lineup) -> Self {
        Self { name: name.to_owned(), lineup, key: key_of(name) }
    }

    pub fn team(&self, engine: &Engine) -> Result<Team> {
        match &self.lineup {
            Lineup::AsWritten => engine.team(&self.name),
            Lineup::Passing { member, skill } => {
                let (mut team, pass) = (engine.team(&self.name)?, engine.inline_skill("--skills", PASS)?);
                let moves = Rc::make_mut(&mut team.members[*member]).moves.iter_mut();
                moves.filter(|own| *own.sheet.name.text == **skill).for_each(|own| *own = pass.clone());
                Ok(team)
            }
            Lineup::Without { member, skill } => {
                let mut team = engine.team(&self.name)?;
                Rc::make_mut(&mut team.members[*member]).moves.retain(|own| *own.sheet.name.text != **skill);
                Ok(team)
            }
            Lineup::Moves(names) => {
                let mut team = engine.team(&self.name)?;
                let moves = names.iter().map(|name| engine.move_for(&team.members[0], name));
                Rc::make_mut(&mut team.members[0]).moves = moves.collect::<Result<_>>()?;
                Ok(team)
            }
            Lineup::Members { names, active } => engine.team_of(&self.name, names, *active),
        }
    }
}
