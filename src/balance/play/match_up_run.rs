//! The battles of one match-up: who plays, in which seats, and on which seeds.

use super::Plan;
use super::contender::{Contender, Lineup, PASS};
use crate::balance::{Origin, Version};
use crate::battle::{Battle, Pace, Side};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::{Engine, Options};
use crate::pack::toml::{write_key, write_quoted};

/// Two contenders, in one version of the packs.
#[derive(Clone, Copy)]
pub(crate) struct MatchUpRun<'a> {
    pub version: &'a Version,
    pub sides: [&'a Contender; 2],
}

/// All that it takes to play one of the lab's battles again.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rerun {
    /// In the order of their seats, as the strategies are.
    pub names: [String; 2],
    /// An exact battle needs none.
    pub seed: Option<u64>,
    pub rules: Vec<String>,
    pub strategies: Vec<String>,
    pub origin: Origin,
}

impl MatchUpRun<'_> {
    /// Its battle with `first` in the first seat, ready to be played on any seed. Every battle of the
    /// lab is made here.
    pub fn battle(&self, engine: &Engine, plan: &Plan, first: Side, keeps_events: bool) -> Result<Battle> {
        let terms = engine.terms(&plan.rules, &plan.strategies)?;
        let terms = if first == Side::One { terms } else { terms.swapped() };
        let (one, two) = (self.sides[first].team(engine)?, self.sides[first.other()].team(engine)?);
        let make = if keeps_events { Engine::recorded_match_up } else { Engine::match_up };
        let mut battle = make(engine, &one, &two, &terms);
        battle.learn_in(&self.version.learnt);
        Ok(battle)
    }

    pub fn rerun(&self, plan: &Plan, first: Side, seed: Option<u64>) -> Rerun {
        let (mut strategies, mut origin) = (plan.strategies.clone(), self.version.origin.clone());
        if first == Side::Two {
            strategies.reverse();
        }
        for Contender { name, lineup, .. } in self.sides {
            let (section, key, names) = match lineup {
                Lineup::AsWritten | Lineup::Passing { .. } | Lineup::Without { .. } => continue,
                Lineup::Moves(names) => ("monsters", "moves", names),
                Lineup::Members { names, .. } => ("teams", "members", names),
            };
            let list = names.iter().map(|name| write_quoted(name)).collect::<Vec<_>>().join(",");
            origin.new_values.push(format!("{section}.{}.{key}=[{list}]", write_key(name)));
            if let Lineup::Members { active: active @ 2.., .. } = lineup {
                origin.new_values.push(format!("teams.{}.active={active}", write_key(name)));
            }
        }
        let names = [first, first.other()].map(|side| self.sides[side].name.clone());
        Rerun { names, seed, rules: plan.rules.clone(), strategies, origin }
    }

    /// The report of a battle that failed. It is played again by a fresh engine that remembers
    /// nothing, so that the report does not depend on what the thread had played before.
    #[cold]
    pub(super) fn explain(&self, plan: &Plan, first: Side, seed: u64, fault: Diagnostic) -> Diagnostic {
        let engine =
            Engine::new(self.version.packs.clone(), Options { pace: Pace::Plain, ..Options::default() });
        let replay = |engine| self.battle(&engine, plan, first, false).ok()?.play(seed).err();
        let mut fault =
            engine.ok().and_then(replay).unwrap_or(fault).note(format!("the battle's seed is {seed}"));
        for Contender { name, lineup, .. } in self.sides {
            if let Lineup::Passing { skill, .. } = lineup {
                fault =
                    fault.note(format!("it happens when {name} has the move {PASS} in place of `{skill}`"));
            } else if let Lineup::Without { skill, .. } = lineup {
                fault = fault.note(format!("it happens when {name} lacks the move `{skill}`"));
            }
        }
        fault
    }
}
