//! The order in which choices are tried. Those that gain most health come first, since they end a proof soonest.

use crate::battle::position::Plan;
use crate::battle::{Battle, MonsterId, Side};

/// For each skill, the lead in health that it has gained, and over how many uses.
pub(super) struct Order(Vec<[f64; 2]>);

impl Order {
    pub fn new(battle: &Battle) -> Self {
        Self(battle.position.skills.iter().map(|skill| [skill.strength.into(), 1.0]).collect())
    }

    /// Notes that `plans` have added `gain` to the first side's lead in health.
    pub fn note(&mut self, battle: &Battle, plans: &[Plan], gain: f64) {
        for plan in plans {
            if let Plan::Use(skill, _) = *plan
                && let Some([total, count]) = self.0.get_mut(skill.0 as usize)
            {
                *total += if battle[battle[skill].owner].side == Side::One { gain } else { -gain };
                *count += 1.0;
            }
        }
    }

    /// The choices of `me`.
    pub fn plans(&self, battle: &Battle, me: MonsterId) -> Vec<Plan> {
        let promise = |plan: &Plan| match *plan {
            Plan::Use(skill, _) if battle[skill].usage_left == 0 => f64::NEG_INFINITY,
            Plan::Use(skill, _) => self.0.get(skill.0 as usize).map_or(0.0, |[total, count]| total / count),
            Plan::Switch(_) => f64::MIN,
        };
        let mut plans = battle.plans_of(me);
        plans.sort_by(|one, two| promise(two).total_cmp(&promise(one)));
        plans
    }
}
