//! Battles in plain Rust. A battle is a set-up that never changes, a position that holds all that
//! decides its future, and a runner with the dice, the log, the tallies and the budget.
//! `rules` moves the position on, and `scripts` lets hooks have their say.

mod entity;
mod expert;
mod likelihood;
mod position;
mod rules;
mod runner;
mod scripts;
mod setup;
mod solver;
mod value;

use std::ops::{Index, IndexMut};
use std::rc::Rc;

pub(crate) use crate::pack::{Aim, Stacking};
pub use entity::Side;
use entity::{EffectId, Holder, Numbered};
pub(crate) use entity::{Entity, Kind, MonsterId, SkillId};
pub(crate) use expert::{Gain, Learnt};
pub use position::{DrawReason, Outcome, Position};
pub use rules::{Choice, Decision};
use runner::Runner;
pub use runner::{Event, Fighter, Moment, SkillStatus, Status, Tally};
pub(crate) use scripts::{
    Action, Dialogue, Form, Host, Operand, Operator, Property, Request, Scripts, Shared, Step, Test, Trace,
    Worth,
};
use scripts::{Code, Memos};
pub use scripts::{HookCost, Pace};
use setup::Setup;
pub(crate) use setup::{
    Caps, EffectSpec, Hook, Hooks, MonsterSpec, Owner, PerGain, Script, ScriptId, Sheet, SkillSpec,
    StrategySpec,
};
pub use setup::{Team, Terms};
pub(crate) use solver::{Analysis, Bounds, FirstChoice, LineStep, Players};
pub(crate) use value::{Name, Symbol, Value, Word};

/// A battle between two sides, which can be stepped, copied, and played again on other dice.
#[derive(Clone)]
pub struct Battle {
    host: Rc<Host>,
    setup: Rc<Setup>,
    position: Position,
    runner: Runner,
    /// Its hooks as they have been folded for it, and what `stat` hooks have said. Only its speed shows these.
    code: Code,
    memos: Memos,
}

impl Battle {
    /// A battle that is ready to `start`.
    pub(crate) fn new(host: Rc<Host>, teams: [Team; 2], terms: &Terms, keeps_events: bool) -> Self {
        let setup = Setup::new(teams, terms);
        let position = Position::new(&setup);
        let runner = Runner::new(position.skills.len(), keeps_events);
        Self { host, setup: Rc::new(setup), position, runner, code: Code::default(), memos: Memos::default() }
    }

    /// Who takes a side.
    pub fn team(&self, side: Side) -> &Team {
        &self.setup.teams[side]
    }

    /// All that decides its future but the dice.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// How it ended, if it has.
    #[inline(always)]
    pub fn outcome(&self) -> Option<Outcome> {
        self.position.outcome
    }

    /// How many turns have been played.
    #[inline(always)]
    pub fn turn(&self) -> u32 {
        self.position.turn
    }

    /// Roughly the bytes that it takes.
    pub(crate) fn size(&self) -> usize {
        size_of::<Self>() + self.position.size() + self.runner.size() + self.code.size() + self.memos.size()
    }
}

impl<T> Index<T> for Battle
where
    Position: Index<T>,
{
    type Output = <Position as Index<T>>::Output;

    #[inline(always)]
    fn index(&self, id: T) -> &Self::Output {
        &self.position[id]
    }
}

impl<T> IndexMut<T> for Battle
where
    Position: IndexMut<T>,
{
    #[inline(always)]
    fn index_mut(&mut self, id: T) -> &mut Self::Output {
        &mut self.position[id]
    }
}
