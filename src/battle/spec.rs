//! What monsters, skills and effects are before any battle. None of it ever changes.

use std::rc::Rc;

use super::{Hooks, Name, Symbol, Value};
use crate::diagnostic::{Diagnostic, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ScriptId(pub u32);

/// A class with one set of params. What its hooks do is remembered under its id.
#[derive(Clone, Debug)]
pub(crate) struct Script {
    pub id: ScriptId,
    /// The number by which the scripts' side knows the class.
    pub class: usize,
    pub type_name: Name,
    /// Those that the class defines itself.
    pub hooks: Hooks,
    /// Whether what its hooks do depends on nothing but their answers.
    pub is_pure: bool,
    /// A skill's first is its strength.
    pub params: Vec<(Name, Value)>,
    pub state: Vec<(Name, Value)>,
}

impl Script {
    #[inline]
    pub fn fresh_state(&self) -> Vec<Value> {
        if self.state.is_empty() { Vec::new() } else { self.state.iter().map(|(_, value)| *value).collect() }
    }

    pub fn reset_state(&self, state: &mut Vec<Value>) {
        state.clear();
        state.extend(self.state.iter().map(|(_, value)| *value));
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
}

/// What attaching an effect does when its holder has one of that name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub(crate) enum Stacking {
    /// The one that is there takes the new duration and params, and keeps its state.
    #[default]
    Refresh,
    /// Both are held, each with its own duration and state.
    Stack,
    Ignore,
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
}

#[derive(Clone, Debug)]
pub(crate) struct StrategySpec {
    pub sheet: Sheet,
    pub script: Rc<Script>,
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

/// Who takes one side: a team, or a monster on its own.
#[derive(Clone, Debug)]
pub struct Team {
    pub(crate) name: Name,
    /// Never empty.
    pub(crate) members: Vec<Rc<MonsterSpec>>,
    pub(crate) is_lone_monster: bool,
}

impl Team {
    pub(crate) fn lone(monster: Rc<MonsterSpec>) -> Self {
        Self { name: monster.sheet.name.clone(), members: vec![monster], is_lone_monster: true }
    }

    /// Its name, as its pack spells it.
    pub fn name(&self) -> &str {
        &self.name.text
    }
}

/// The rules and strategies under which battles are fought.
#[derive(Clone, Debug, Default)]
pub struct Terms {
    pub(crate) rules: Vec<Rc<EffectSpec>>,
    /// For a side's monsters, whatever strategies they have.
    pub(crate) forced: [Option<Rc<StrategySpec>>; 2],
    /// For monsters that have none.
    pub(crate) fallback: Option<Rc<StrategySpec>>,
}

impl Terms {
    const TURN_LIMIT: u32 = 10_000;

    /// The lowest limit that a rule sets.
    pub(super) fn turn_limit(&self) -> u32 {
        self.rules.iter().filter_map(|rule| rule.turn_limit).min().unwrap_or(Self::TURN_LIMIT)
    }

    /// Sets one strategy for both sides, or one for each. None changes nothing.
    pub(crate) fn force(&mut self, strategies: &[Rc<StrategySpec>]) -> Result<()> {
        self.forced = match strategies {
            [] => return Ok(()),
            [both] => [both, both],
            [one, two] => [one, two],
            _ => return Err(Diagnostic::new("a battle takes one strategy for both sides, or one for each")),
        }
        .map(|strategy| Some(strategy.clone()));
        Ok(())
    }

    /// The same terms for the two sides in each other's seats.
    pub fn swapped(&self) -> Self {
        let [one, two] = self.forced.clone();
        Self { forced: [two, one], ..self.clone() }
    }

    /// The names of the rules.
    pub fn rule_names(&self) -> Vec<&str> {
        self.rules.iter().map(|rule| &*rule.sheet.name.text).collect()
    }

    /// The name of the strategy that a side is told to use, or else that its monsters fall back on.
    pub fn strategy_name(&self, side: super::Side) -> &str {
        self.forced[side]
            .as_ref()
            .or(self.fallback.as_ref())
            .map_or("cycle", |strategy| &strategy.sheet.name.text)
    }
}
