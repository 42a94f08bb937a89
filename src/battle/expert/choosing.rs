//! Judges each choice by the positions that follow it.

use fearless_simd::dispatch;

use super::network::{Input, Network, squash};
use super::practice::LONGEST;
use super::view::{Candidate, View, promise};
use crate::battle::position::Plan;
use crate::battle::runner::Grain;
use crate::battle::setup::Mode;
use crate::battle::{Battle, MonsterId};
use crate::diagnostic::Result;
use crate::matrix_game::MatrixGame;
use crate::random::Roll;

/// The choices of one monster that are looked into, at most.
const MOST_CHOICES: usize = 8;
/// The ways that the rolls of numbers after a choice can fall, at most.
const NUMBER_WAYS: u64 = 12;
/// On the clock, a choice that looks worse than the best by more than this, in log-odds, is not looked into.
const MARGIN: f32 = 0.7;
/// A challenger leaves the learnt choice only for one that is worth this much more. Less is mostly its own noise.
const CLEAR_GAIN: f32 = 0.01;
/// What is left of a win's worth for each turn that it is put off, so that a winner gets on with it.
pub(super) const PATIENCE: f32 = 0.999;
/// A battle drags once it has taken twice the usual turns. Each time that it takes those again, the lead in health
/// counts this much more, up to the second. Else a sure winner, to whom all looks much alike, may wait for ever.
const HASTE: [f32; 2] = [0.05, 0.5];
/// In a match-up that usually takes more turns than the first, the lead counts the second for each turn more.
/// One choice matters less there than the network's own error, and a best move would be saved until it is too late.
const LONG_BATTLE: [f32; 2] = [100.0, 0.003];

/// One or more choices, and how often to make each.
pub(super) type Mix = Vec<(Plan, f64)>;

impl Battle {
    /// One of the choices of a mix, by the strategies' dice.
    pub(super) fn draw_from(&mut self, mix: &[(Plan, f64)]) -> Result<Plan> {
        let mut rest = 1.0;
        for &(plan, share) in mix {
            if share >= rest - 1e-9 || self.roll(Roll::Chance(share / rest), Mode::Choosing)? != 0.0 {
                return Ok(plan);
            }
            rest -= share;
        }
        Ok(mix[0].0)
    }
}

/// What a choice leads to, for the side that makes it.
#[derive(Clone, Copy)]
pub(super) struct Judgement {
    pub plan: Plan,
    worth: f32,
    pub win_rate: f32,
    /// How often to make it.
    pub share: f64,
}

pub(super) struct Judge<'a> {
    network: &'a Network,
    view: View,
    inputs: Vec<Input>,
    candidates: Vec<Candidate>,
}

impl<'a> Judge<'a> {
    pub fn new(view: View, network: &'a Network) -> Self {
        Self { network, view, inputs: Vec::with_capacity(32), candidates: Vec::with_capacity(8) }
    }

    fn describe(&mut self, battle: &Battle, me: MonsterId) {
        self.inputs.clear();
        self.view.describe(battle, me, &mut self.network, &mut self.inputs);
    }

    /// Those that look within `margin` of the best, which is first. There is at least one.
    fn shortlist(&mut self, battle: &Battle, me: MonsterId, margin: f32) -> Vec<Plan> {
        self.view.list_candidates(battle, me, &mut self.network, &mut self.candidates);
        self.describe(battle, me);
        let mut rated = Vec::with_capacity(self.candidates.len());
        dispatch!(self.network.vectors, simd => {
            let hidden = self.network.hidden(simd, &self.inputs);
            for candidate in &self.candidates {
                rated.push((promise(self.network, hidden, candidate), candidate.0));
            }
        });
        rated.sort_by(|one, two| two.0.total_cmp(&one.0));
        let Some(&(most, _)) = rated.first() else { return vec![Plan::Use(battle[me].next_skill, None)] };
        let close =
            rated.iter().take_while(|one| one.0 >= most - margin || battle.setup.is_in_rounds).count();
        // Among many choices, each has had little practice.
        rated.iter().take(close.max(rated.len() / 3).clamp(1, MOST_CHOICES)).map(|one| one.1).collect()
    }

    /// How much the lead in health counts beside what was learnt.
    fn lead_weight(&self, battle: &Battle) -> f32 {
        let usual = self.network.usual_turns;
        let haste = (HASTE[0] * (battle.turn() as f32 / usual - 2.0)).clamp(0.0, HASTE[1]);
        haste + LONG_BATTLE[1] * (usual.min(LONGEST as f32) - LONG_BATTLE[0]).max(0.0)
    }

    /// The choices that `me` makes, and how often it makes each.
    pub fn mix(&mut self, battle: &mut Battle, me: MonsterId) -> Result<Mix> {
        let margin = if self.lead_weight(battle) > 0.0 { f32::INFINITY } else { MARGIN };
        let plans = self.shortlist(battle, me, margin);
        if let [only] = plans[..] {
            return Ok(vec![(only, 1.0)]);
        }
        let judged = self.judge(battle, me, &plans)?;
        Ok(judged.iter().filter(|one| one.share > 0.0).map(|one| (one.plan, one.share)).collect())
    }

    /// The same for a challenger of `learnt`. On the clock it also looks into the choices that seem poor.
    pub fn challenge(&mut self, learnt: &mut Judge, battle: &mut Battle, me: MonsterId) -> Result<Mix> {
        if battle.setup.is_in_rounds {
            return self.mix(battle, me);
        }
        let (usual, mut plans) = (learnt.mix(battle, me)?, self.shortlist(battle, me, f32::INFINITY));
        plans.retain(|&plan| plan != usual[0].0);
        plans.insert(0, usual[0].0);
        let judged = self.judge(battle, me, &plans)?;
        let better = judged.iter().find(|one| one.share > 0.0 && one.worth > judged[0].worth + CLEAR_GAIN);
        Ok(better.map_or(usual, |better| vec![(better.plan, 1.0)]))
    }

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
        let best = (0..after.len()).min_by(|&one, &two| after[two][0].total_cmp(&after[one][0]));
        let judgement = |index: usize| Judgement {
            plan: plans[index],
            worth: after[index][0],
            win_rate: after[index][1],
            share: f64::from(Some(index) == best),
        };
        Ok((0..plans.len()).map(judgement).collect())
    }

    /// A matrix game against the first opponent. Any others are taken to do what first comes to mind.
    fn judge_round(&mut self, battle: &mut Battle, me: MonsterId, plans: &[Plan]) -> Result<Vec<Judgement>> {
        let (foe, sign) = (battle.position.foe_of(me), self.view.sign(battle[me].side));
        let choosers: Vec<_> =
            battle.position.lineup.iter().copied().filter(|&id| battle[id].is_alive()).collect();
        battle.position.plans.clear();
        battle.position.chooser = choosers.first().copied();
        let mut all: Vec<_> = choosers.iter().map(|&id| self.shortlist(battle, id, 0.0)[0]).collect();
        let mut replies = self.shortlist(battle, foe, MARGIN);
        replies.truncate(if choosers.len() > 2 { 2 } else { MOST_CHOICES });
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
            let [worth, win_rate] = [0, 1].map(|part| {
                let against = cells[row * columns..].iter().zip(&mixes.columns);
                against.map(|(cell, &share)| cell[part] * share as f32).sum()
            });
            Judgement { plan: plans[row], worth, win_rate, share: mixes.rows[row] }
        };
        Ok((0..rows).map(judgement).collect())
    }

    /// The home team's worth and win rate once those who have to choose have made these plans.
    pub fn after(&mut self, battle: &mut Battle, plans: &[Plan]) -> Result<[f32; 2]> {
        let (mut sums, lead_weight) = ([0.0; 2], self.lead_weight(battle));
        let play = |battle: &mut Battle| {
            plans.iter().try_for_each(|&plan| battle.decide(Some(plan)))?;
            battle.reach_decision()?;
            battle.charge()
        };
        // Every battle repeats an error in its first round, so there each of two who choose gets those ways.
        let number_ways =
            if battle.turn() == 0 && plans.len() == 2 { NUMBER_WAYS.pow(2) } else { NUMBER_WAYS };
        // Each choice gets the same seed, so that luck favours none.
        battle.visit_outcomes(Grain::Rough { seed: battle.seed(), number_ways }, play, |battle, share| {
            let mut found = self.prospects(battle);
            if lead_weight > 0.0 {
                found[0] += lead_weight * self.view.lead(battle);
            }
            sums = [sums[0] + share as f32 * found[0], sums[1] + share as f32 * found[1]];
            Ok(true)
        })?;
        Ok(sums)
    }

    /// The same at a decision, or at the end.
    #[inline]
    pub fn prospects(&mut self, battle: &Battle) -> [f32; 2] {
        let Some(me) = battle.position.chooser else { return self.view.result(battle).unwrap_or([0.5; 2]) };
        let (network, outputs) = (self.network, self.view.outputs(battle, me));
        self.describe(battle, me);
        let [worth, win_rate] = dispatch!(network.vectors, simd => {
            let hidden = network.hidden(simd, &self.inputs);
            [squash(network.output(outputs.worth, hidden)), squash(network.output(outputs.win_rate, hidden))]
        });
        [0.5 + PATIENCE * (worth - 0.5), win_rate]
    }
}

/// Turns the home team's prospects into those of the team with this sign, or back.
fn turned(prospects: [f32; 2], sign: f32) -> [f32; 2] {
    prospects.map(|share| 0.5 + sign * (share - 0.5))
}
