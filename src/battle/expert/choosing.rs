//! Judges each choice by the positions that follow it.

use super::network::{Input, Network, squash};
use super::practice::PATIENCE;
use super::view::{View, first_best, promise};
use crate::battle::position::Plan;
use crate::battle::runner::Grain;
use crate::battle::{Battle, MonsterId};
use crate::diagnostic::Result;
use crate::matrix_game::MatrixGame;

/// The choices of one monster that are looked into, at most.
const MOST_CHOICES: usize = 8;
/// The ways that the rolls after a choice can fall, at most.
const MOST_WAYS: u64 = 12;

/// What a choice leads to, for the side that makes it.
#[derive(Clone, Copy)]
pub(super) struct Judgement {
    pub plan: Plan,
    pub win_rate: f32,
    /// How often to make it.
    pub share: f64,
}

impl View {
    /// The choices of `me` that look best before any is tried, the best first.
    pub(super) fn shortlist(self, battle: &Battle, me: MonsterId, mut network: &Network) -> Vec<Plan> {
        let mut inputs = Vec::with_capacity(32);
        self.describe(battle, me, &mut network, &mut inputs);
        let (hidden, candidates) = (network.hidden(&inputs), self.candidates(battle, me, &mut network));
        let mut rated: Vec<_> =
            candidates.iter().map(|one| (promise(network, &hidden, one), one.0)).collect();
        rated.sort_by(|one, two| two.0.total_cmp(&one.0));
        rated.iter().take(MOST_CHOICES).map(|one| one.1).collect()
    }

    pub(super) fn first_thought(self, battle: &Battle, me: MonsterId, network: &Network) -> Option<Plan> {
        self.shortlist(battle, me, network).first().copied()
    }
}

pub(super) struct Judge<'a> {
    pub network: &'a Network,
    pub view: View,
    pub inputs: Vec<Input>,
}

impl Judge<'_> {
    /// Judges these `plans` of `me`, on a copy that knows neither the dice nor the others' plans.
    pub fn judge(&mut self, battle: &mut Battle, me: MonsterId, plans: &[Plan]) -> Result<Vec<Judgement>> {
        let health = battle.position.monsters.iter().fold(0, |sum, monster| sum ^ monster.hp as u64);
        battle.step_aside(u64::from(battle.turn()) << 32 | health);
        let judged = if battle.setup.is_in_rounds {
            self.judge_round(battle, me, plans)
        } else {
            battle.position.chooser = Some(me);
            self.judge_turn(battle, me, plans)
        };
        battle.step_back();
        judged
    }

    fn judge_turn(&mut self, battle: &mut Battle, me: MonsterId, plans: &[Plan]) -> Result<Vec<Judgement>> {
        let sign = self.view.sign(battle[me].side);
        let after = plans.iter().map(|&plan| self.after(battle, &[plan]).map(|found| turned(found, sign)));
        let after: Vec<[f32; 2]> = after.collect::<Result<_>>()?;
        let best = first_best(after.iter().map(|[worth, _]| *worth));
        let judgement = |index: usize| Judgement {
            plan: plans[index],
            win_rate: after[index][1],
            share: f64::from(index == best),
        };
        Ok((0..plans.len()).map(judgement).collect())
    }

    /// A matrix game against the first opponent. Any others are taken to do what first comes to mind.
    fn judge_round(&mut self, battle: &mut Battle, me: MonsterId, plans: &[Plan]) -> Result<Vec<Judgement>> {
        let (foe, sign, view) = (battle.position.foe_of(me), self.view.sign(battle[me].side), self.view);
        let choosers: Vec<_> =
            battle.position.lineup.iter().copied().filter(|&id| battle[id].is_alive()).collect();
        battle.position.plans.clear();
        battle.position.chooser = choosers.first().copied();
        let usual = |&id: &MonsterId| {
            view.first_thought(battle, id, self.network).unwrap_or(Plan::Use(battle[id].next_skill, None))
        };
        let mut all: Vec<_> = choosers.iter().map(usual).collect();
        let mut replies = view.shortlist(battle, foe, self.network);
        replies.truncate(if choosers.len() > 2 { 2 } else { MOST_CHOICES });
        if replies.is_empty() {
            replies.push(Plan::Use(battle[foe].next_skill, None));
        }
        let mut cells = Vec::new();
        for (&own, &reply) in plans.iter().flat_map(|own| replies.iter().map(move |reply| (own, reply))) {
            for (plan, &id) in all.iter_mut().zip(&choosers) {
                *plan = if id == me {
                    own
                } else if id == foe {
                    reply
                } else {
                    *plan
                };
            }
            cells.push(turned(self.after(battle, &all)?, sign));
        }
        let (rows, columns) = (plans.len(), replies.len());
        let payoff = |row: usize, column: usize| f64::from(cells[row * columns + column][0]);
        let mixes = MatrixGame { rows, columns, payoff }.solve()?;
        let judgement = |row: usize| {
            let against = cells[row * columns..].iter().zip(&mixes.columns);
            let win_rate = against.map(|([_, win_rate], &share)| win_rate * share as f32).sum();
            Judgement { plan: plans[row], win_rate, share: mixes.rows[row] }
        };
        Ok((0..rows).map(judgement).collect())
    }

    /// The home team's worth and win rate once those who have to choose have made these plans.
    fn after(&mut self, battle: &mut Battle, plans: &[Plan]) -> Result<[f32; 2]> {
        let mut sums = [0.0; 2];
        let play = |battle: &mut Battle| {
            plans.iter().try_for_each(|&plan| battle.decide(Some(plan)))?;
            battle.reach_decision()?;
            battle.charge()
        };
        battle.visit_outcomes(Grain::Rough(MOST_WAYS), play, |battle, share| {
            let found = self.prospects(battle);
            sums = [0, 1].map(|index| sums[index] + share as f32 * found[index]);
            Ok(true)
        })?;
        Ok(sums)
    }

    /// The same at a decision, or at the end.
    #[inline]
    fn prospects(&mut self, battle: &Battle) -> [f32; 2] {
        let Some(me) = battle.position.chooser else { return self.view.result(battle).unwrap_or([0.5; 2]) };
        self.inputs.clear();
        self.view.describe(battle, me, &mut self.network, &mut self.inputs);
        let (hidden, outputs) = (self.network.hidden(&self.inputs), self.view.outputs(battle, me));
        let [worth, win_rate] =
            [outputs.worth, outputs.win_rate].map(|row| squash(self.network.output(row, &hidden)));
        [0.5 + PATIENCE * (worth - 0.5), win_rate]
    }
}

/// Turns the home team's prospects into those of the team with this sign, or back.
fn turned(prospects: [f32; 2], sign: f32) -> [f32; 2] {
    prospects.map(|share| 0.5 + sign * (share - 0.5))
}
