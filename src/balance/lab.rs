//! Where measurements start: packs, a plan, and the threads that carry it out.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use serde::Serialize;

use super::play::{Contender, Lineup, MatchUpRun, Workers};
use super::{Origin, Plan, Rerun, Score, Version};
use crate::battle::{HookCost, Side, Team, Terms};
use crate::diagnostic::{Diagnostics, Result};
use crate::engine::Engine;
use crate::pack::Packs;

/// Plays many battles, on every core, and says what they show. Scripts' `print` goes nowhere.
pub struct Lab {
    pub(crate) version: Version,
    pub(crate) plan: Plan,
    pub(super) workers: Workers,
    has_told_of_printing: bool,
}

/// What every report names, so that it can be repeated.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Conditions {
    pub rules: Vec<String>,
    /// Each side's.
    pub strategy: [String; 2],
    /// The monsters that follow a strategy of their own instead.
    pub own_strategies: BTreeMap<String, String>,
    pub seed: u64,
    /// The values that no file holds, each as `PATH=VALUE`.
    pub set: Vec<String>,
    /// Whether there were choices to make, and a strategy that does not learn made them.
    pub weak_play: bool,
}

impl Conditions {
    pub fn of(terms: &Terms, seed: u64) -> Self {
        let rules = Some(terms.rule_names()).filter(|names| !names.is_empty()).unwrap_or(vec!["classic"]);
        Self {
            rules: rules.into_iter().map(str::to_owned).collect(),
            strategy: Side::BOTH.map(|side| terms.strategy_name(side).to_owned()),
            own_strategies: BTreeMap::new(),
            seed,
            set: Vec::new(),
            weak_play: false,
        }
    }
}

/// Whoever has named a learner for either side has asked about good play.
pub(crate) fn is_played_weakly(team: &Team, terms: &Terms) -> bool {
    team.members.iter().any(|member| {
        let learns = |side| terms.chooser(member, side).is_some_and(|strategy| strategy.practice > 0.0);
        (member.moves.len() > 1 || team.members.len() > 1) && !Side::BOTH.into_iter().any(learns)
    })
}

impl Lab {
    /// Loads the scripts of `packs`, and checks them and the names in `plan`.
    pub fn new(packs: impl Into<Arc<Packs>>, plan: Plan) -> Result<Self, Diagnostics> {
        Self::of(Version::new(packs, Origin::default()), plan)
    }

    pub(crate) fn of(version: Version, plan: Plan) -> Result<Self, Diagnostics> {
        let lab = Self { version, workers: Workers::new(&plan), plan, has_told_of_printing: false };
        lab.conditions(&lab.version, &[]).map(|_| lab)
    }

    /// Has `report` told, now and then, what share of the work is done.
    pub fn on_progress(&mut self, report: impl Fn(f64) + 'static) {
        self.workers.on_progress = Some(Box::new(report));
    }

    /// Whether a script has printed anything. It says so only once.
    pub(crate) fn has_news_of_printing(&mut self) -> bool {
        self.workers.notes.has_printed.load(Ordering::Relaxed)
            && !std::mem::replace(&mut self.has_told_of_printing, true)
    }

    /// What each hook has cost since this was last asked, if the plan times hooks.
    pub fn take_costs(&self) -> Option<Vec<HookCost>> {
        Some(std::mem::take(&mut *self.workers.notes.costs.as_ref()?.lock().ok()?))
    }

    /// The battle that has the fault that was just returned, if a battle has it.
    pub(crate) fn failed_battle(&self) -> Option<Rerun> {
        self.workers.failed_battle.take()
    }

    pub(crate) fn engine(&self) -> Result<Rc<Engine>, Diagnostics> {
        self.workers.engine(&self.version.packs)
    }

    pub(super) fn contenders(&self, names: &[impl AsRef<str>]) -> Result<Vec<Contender>, Diagnostics> {
        let (engine, mut faults) = (self.engine()?, Diagnostics::default());
        let teams = names.iter().filter_map(|name| faults.keep(engine.team(name.as_ref())));
        let contenders = teams.map(|team| Contender::new(team.name(), Lineup::AsWritten)).collect();
        faults.or(contenders)
    }

    /// The scores of `count` match-ups, each between the `sides` of its number.
    pub(super) fn scores<'a>(
        &self,
        version: &Version,
        plan: &Plan,
        count: usize,
        sides: impl Fn(usize) -> [&'a Contender; 2] + Sync,
    ) -> Result<Vec<Score>> {
        self.workers.play(plan, count, |index, batch| batch.play(MatchUpRun { version, sides: sides(index) }))
    }

    pub(super) fn conditions(
        &self,
        version: &Version,
        contenders: &[Contender],
    ) -> Result<Conditions, Diagnostics> {
        let engine = self.workers.engine(&version.packs)?;
        let terms = engine.terms(&self.plan.rules, &self.plan.strategies)?;
        let mut conditions =
            Conditions { set: version.origin.new_values.clone(), ..Conditions::of(&terms, self.plan.seed) };
        let teams = contenders.iter().map(|contender| contender.team(&engine)).collect::<Result<Vec<_>>>()?;
        conditions.weak_play = teams.iter().any(|team| is_played_weakly(team, &terms));
        for team in teams.iter().filter(|_| self.plan.strategies.is_empty()) {
            for member in &team.members {
                let own = member.strategy.as_ref().map(|strategy| strategy.sheet.name.text.to_string());
                let own = own.filter(|own| *own != conditions.strategy[0]);
                conditions.own_strategies.extend(own.map(|own| (member.sheet.name.text.to_string(), own)));
            }
        }
        Ok(conditions)
    }
}
