//! Who fights, and under which rules and strategies.

use std::rc::Rc;

use super::caps::Caps;
use super::spec::{EffectSpec, MonsterSpec, StrategySpec};
use crate::battle::{MonsterId, Name, Side};
use crate::diagnostic::{Diagnostic, Result};

/// Who takes one side: a team, or a monster on its own.
#[derive(Clone, Debug)]
pub struct Team {
    pub(crate) name: Name,
    /// Never empty.
    pub(crate) members: Vec<Rc<MonsterSpec>>,
    /// How many are in at once. Never 0.
    pub(crate) active: usize,
    pub(crate) is_lone_monster: bool,
}

impl Team {
    pub(crate) fn lone(monster: Rc<MonsterSpec>) -> Self {
        Self { name: monster.sheet.name.clone(), members: vec![monster], active: 1, is_lone_monster: true }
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
    /// Whether a monster fights though a rule would keep it out, as the sparring partners of `check` must.
    pub(crate) admits_all: bool,
}

impl Terms {
    pub(crate) const TURN_LIMIT: u32 = 10_000;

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
    pub fn strategy_name(&self, side: Side) -> &str {
        self.forced[side]
            .as_ref()
            .or(self.fallback.as_ref())
            .map_or("cycle", |strategy| &strategy.sheet.name.text)
    }

    /// The strategy that chooses for a monster on this side. None, for one that cycles.
    pub(crate) fn chooser(&self, monster: &MonsterSpec, side: Side) -> Option<Rc<StrategySpec>> {
        let strategy = self.forced[side].as_ref().or(monster.strategy.as_ref()).or(self.fallback.as_ref());
        strategy.filter(|strategy| strategy.chooses()).cloned()
    }
}

/// What all the plays and copies of one battle share.
#[derive(Clone)]
pub(in crate::battle) struct Setup {
    pub teams: [Team; 2],
    pub terms: Terms,
    /// The lowest that a rule sets.
    pub turn_limit: u32,
    pub is_in_rounds: bool,
    pub caps: Option<Caps>,
    /// Whether it never starts, and only lets monsters that are in no battle act on each other.
    pub is_loose: bool,
    /// The monsters that start as they stand, and not afresh.
    pub carried: Vec<MonsterId>,
}

impl Setup {
    pub fn new(teams: [Team; 2], terms: &Terms) -> Self {
        Self {
            teams,
            turn_limit: terms
                .rules
                .iter()
                .filter_map(|rule| rule.turn_limit)
                .min()
                .unwrap_or(Terms::TURN_LIMIT),
            is_in_rounds: terms.rules.iter().any(|rule| rule.is_in_rounds),
            caps: terms.rules.iter().filter_map(|rule| rule.caps.as_deref().cloned()).reduce(Caps::lowest),
            is_loose: false,
            carried: Vec::new(),
            terms: terms.clone(),
        }
    }

    /// Whether a side starts with several members in.
    pub fn has_parties(&self) -> bool {
        self.teams.iter().any(|team| team.active.min(team.members.len()) > 1)
    }
}
