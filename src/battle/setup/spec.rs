//! What monsters, skills and effects are before any battle.

use std::rc::Rc;

use super::caps::Caps;
use super::hook::{Hook, Hooks};
use crate::battle::{Name, Symbol, Value, Word};
use crate::pack::{Aim, Stacking};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ScriptId(pub u32);

/// A class with one set of params. What its hooks do is traced under its id.
#[derive(Clone, Debug)]
pub(crate) struct Script {
    pub id: ScriptId,
    /// The number by which the scripts' side knows the class.
    pub class: usize,
    pub type_name: Name,
    /// The number of the submission that has written it or given it its params, if one has.
    pub author: Option<usize>,
    /// Those that the class defines itself.
    pub hooks: Hooks,
    /// Whether what its hooks do depends on nothing but their answers.
    pub is_pure: bool,
    pub params: Vec<(Name, Value)>,
    pub state: Vec<(Name, Word)>,
    /// The params whose numbers are given to `attach`. Each effect keeps its own, after its state,
    /// so that a number made in a battle makes no new script.
    pub given: Vec<Name>,
}

impl Script {
    /// The names of all that each of its skills, effects or strategies keeps for itself, in order.
    pub fn kept(&self) -> impl Iterator<Item = &Name> {
        self.state.iter().map(|state| &state.0).chain(&self.given)
    }

    pub fn state_index(&self, name: Symbol) -> Option<usize> {
        self.state.iter().position(|state| state.0.symbol == name)
    }
}

/// What every kind of thing has: a name, and the facts that a pack gives it.
#[derive(Clone, Debug)]
pub(crate) struct Sheet {
    pub name: Name,
    pub description: Symbol,
    pub tags: Vec<Symbol>,
    /// The stats that the packs declare.
    pub stats: Vec<(Symbol, Value)>,
}

#[derive(Clone, Debug)]
pub(crate) struct SkillSpec {
    pub sheet: Sheet,
    pub script: Rc<Script>,
    pub strength: i32,
    pub usage_limit: i32,
    pub aim: Aim,
    /// In a round, the higher acts first.
    pub priority: i32,
}

#[derive(Clone, Debug)]
pub(crate) struct EffectSpec {
    pub sheet: Sheet,
    pub script: Rc<Script>,
    /// The higher runs first.
    pub priority: i32,
    /// How many of its holder's turns it lasts; 0 for no end.
    pub turns: u32,
    pub stacking: Stacking,
    /// The stats that its params name. It neither refreshes nor yields to a namesake on other stats.
    pub affects: Vec<String>,
    pub is_rule: bool,
    /// Only a rule that sets one has it.
    pub turn_limit: Option<u32>,
    /// Whether it is a rule under which all choose at once.
    pub is_in_rounds: bool,
    /// Only a rule that sets some has them.
    pub caps: Option<Box<Caps>>,
}

#[derive(Clone, Debug)]
pub(crate) struct StrategySpec {
    pub sheet: Sheet,
    pub script: Rc<Script>,
    /// How much it plays a match-up beforehand, to learn the choices that `choose` leaves open.
    pub practice: f64,
}

impl StrategySpec {
    /// Whether it does anything but cycle.
    pub fn chooses(&self) -> bool {
        self.script.hooks.has(Hook::Choose) || self.practice > 0.0
    }
}

#[derive(Clone, Debug)]
pub(crate) struct MonsterSpec {
    pub sheet: Sheet,
    pub max_hp: i32,
    pub speed_score: f64,
    pub image: Option<Symbol>,
    pub moves: Vec<Rc<SkillSpec>>,
    pub effects: Vec<Rc<EffectSpec>>,
    pub strategy: Option<Rc<StrategySpec>>,
}
