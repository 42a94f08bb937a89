//! Where measurements start: packs, a plan, and the threads that carry it out.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use serde::Serialize;

use super::bout::Contender;
use super::crew::Crew;
use super::{Edition, Plan};
use crate::battle::Side;
use crate::diagnostic::Diagnostics;
use crate::engine::Engine;
use crate::pack::Packs;

/// Plays many battles, on every core, and says what they show. Scripts' `print` goes nowhere.
pub struct Lab {
    pub(crate) edition: Edition,
    pub(crate) plan: Plan,
    pub(super) crew: Crew,
}

/// What every report names, so that it can be repeated.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Setting {
    pub rules: Vec<String>,
    /// Each side's.
    pub strategy: [String; 2],
    /// The monsters that follow a strategy of their own instead.
    pub own_strategies: BTreeMap<String, String>,
    pub seed: u64,
}

impl Lab {
    /// Loads the scripts of `packs`, and checks them and the names in `plan`.
    pub fn new(packs: impl Into<Arc<Packs>>, plan: Plan) -> Result<Self, Diagnostics> {
        Self::of(Edition { packs: packs.into(), arguments: Vec::new(), trial: None }, plan)
    }

    pub(crate) fn of(edition: Edition, plan: Plan) -> Result<Self, Diagnostics> {
        let lab = Self { edition, plan, crew: Crew::default() };
        lab.setting(&lab.edition, &[]).map(|_| lab)
    }

    /// Has `report` told, now and then, what share of the work is done.
    pub fn on_progress(&mut self, report: impl Fn(f64) + 'static) {
        self.crew.on_progress = Some(Box::new(report));
    }

    pub(crate) fn has_printed(&self) -> bool {
        self.crew.has_printed.load(Ordering::Relaxed)
    }

    pub(crate) fn engine(&self) -> Result<Rc<Engine>, Diagnostics> {
        self.crew.engine(&self.edition.packs)
    }

    pub(super) fn contenders(&self, names: &[impl AsRef<str>]) -> Result<Vec<Contender>, Diagnostics> {
        let (engine, mut faults) = (self.engine()?, Diagnostics::default());
        let teams = names.iter().filter_map(|name| faults.keep(engine.team(name.as_ref())));
        let contenders = teams.map(|team| Contender::new(&team)).collect();
        faults.or(contenders)
    }

    pub(super) fn setting(
        &self,
        edition: &Edition,
        contenders: &[Contender],
    ) -> Result<Setting, Diagnostics> {
        let engine = self.crew.engine(&edition.packs)?;
        let terms = engine.terms(&self.plan.rules, &self.plan.strategies)?;
        let mut setting = Setting {
            rules: terms.rule_names().into_iter().map(str::to_owned).collect(),
            strategy: Side::BOTH.map(|side| terms.strategy_name(side).to_owned()),
            own_strategies: Default::default(),
            seed: self.plan.seed,
        };
        if setting.rules.is_empty() {
            setting.rules.push("classic".to_owned());
        }
        for contender in contenders.iter().filter(|_| self.plan.strategies.is_empty()) {
            for member in engine.team(&contender.name)?.members {
                let own = member.strategy.as_ref().map(|strategy| strategy.sheet.name.text.to_string());
                let own = own.filter(|own| *own != setting.strategy[0]);
                setting.own_strategies.extend(own.map(|own| (member.sheet.name.text.to_string(), own)));
            }
        }
        Ok(setting)
    }
}
