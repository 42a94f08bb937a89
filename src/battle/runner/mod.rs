//! All that it takes to play a position on, and that has no part in it.

mod budget;
mod chance;
mod details;
mod enumeration;
mod event;
mod leeway;
mod log;
mod tally;

use std::rc::Rc;

use budget::Budget;
pub(super) use chance::Chance;
pub(super) use details::Details;
pub(super) use enumeration::{Grain, too_many_outcomes};
pub use event::{Event, Moment, SkillStatus, Status};
use leeway::Leeway;
pub use log::Fighter;
pub(super) use tally::Tallies;
pub use tally::Tally;

use super::expert::Experts;
use super::position::{Credit, Plan};
use super::{MonsterId, Position, Word};

#[derive(Clone)]
pub(super) struct Runner {
    pub chance: Chance,
    /// Even if it keeps events, it has no log while a copy stands in for it.
    pub keeps_events: bool,
    pub log: Option<Vec<Moment>>,
    pub tallies: Tallies,
    pub budget: Budget,
    pub scope: Scope,
    pub experts: Experts,
    /// Whether a choice has come from outside.
    pub is_steered: bool,
    /// Where each play starts, and whether the steps before the first turn are already taken there.
    pub opening: Option<(Rc<Position>, bool)>,
    /// The positions that copies stand in for, the real one first; and some to make the next copies in.
    pub asides: Vec<Aside>,
    pub spares: Vec<Position>,
}

/// What is under way in the hooks that are running.
#[derive(Clone)]
pub(super) struct Scope {
    pub credit: Credit,
    /// The monster that can be healed although it is down.
    pub rising: Option<MonsterId>,
    pub is_casting: bool,
    /// How many hooks are running, and how many of those answer damage.
    pub depth: u32,
    pub reactions: usize,
    /// What the last hook with a result returned.
    pub returned: [Word; 2],
    /// The list whose items a script is reading.
    pub listed: Vec<Word>,
    /// The details that scripts have read or set, for the solver.
    pub seen: Details,
    /// The same for health.
    pub leeway: Leeway,
    /// Room to order a round in.
    pub ranks: Vec<([f64; 2], MonsterId, Plan)>,
}

/// What a copy has taken the place of.
#[derive(Clone)]
pub(super) struct Aside {
    pub position: Position,
    pub chance: Chance,
    pub log: Option<Vec<Moment>>,
    pub tallies: Tallies,
    pub turns_charged: u32,
    pub next_review: u32,
    pub credit: Credit,
    /// How many hooks were running.
    pub depth: u32,
}

impl Runner {
    pub fn new(skills: usize, keeps_events: bool) -> Self {
        Self {
            chance: Chance::new(0),
            keeps_events,
            log: keeps_events.then(Vec::new),
            tallies: Tallies::new(skills),
            budget: Budget::default(),
            scope: Scope {
                credit: Credit::NONE,
                rising: None,
                is_casting: false,
                depth: 0,
                reactions: 0,
                returned: [Word::NIL; 2],
                listed: Vec::new(),
                seen: Details::NONE,
                leeway: Leeway::default(),
                ranks: Vec::new(),
            },
            experts: Experts::default(),
            is_steered: false,
            opening: None,
            asides: Vec::new(),
            spares: Vec::new(),
        }
    }

    /// Roughly the bytes that it holds.
    pub fn size(&self) -> usize {
        self.log_size() + self.opening.as_ref().map_or(0, |(position, _)| position.size())
    }

    fn log_size(&self) -> usize {
        self.log.as_ref().map_or(0, |log| log.capacity() * size_of::<Moment>())
    }
}
