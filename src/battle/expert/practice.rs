//! Learns a match-up by playing it: temporal differences, with a worth for each position and an
//! advantage for each choice.

use std::ops::Range;

use super::choosing::PATIENCE;
use super::luck::{Luck, Rolls, coming_rolls};
use super::network::{Input, Network, squash};
use super::view::{Candidate, Outputs, View, most_promising};
use crate::battle::position::Plan;
use crate::battle::{Battle, MonsterId, Side};
use crate::diagnostic::Result;
use crate::random::Dice;

/// A battle of practice is judged as it stands after so many decisions.
pub(super) const LONGEST: usize = 1_000;
/// The share of choices that explore, at first and at last.
const EXPLORING: [f32; 2] = [0.7, 0.2];
/// The share of those that take what looks second best. The rest take any choice.
const SECOND_BEST: f64 = 0.7;
/// The size of the first steps of learning. They shrink to nearly nothing.
const RATE: f32 = 0.15;
/// How far a judgement follows what happened later, and not just the next judgement: the method's lambda.
const TRUST: f32 = 0.35;
/// One that already knows something starts this far from the end of both those ranges.
const REVISING: f32 = 0.5;
const WOUNDED_STARTS: f64 = 0.1;

/// One decision of a battle of practice.
struct Step {
    inputs: Range<usize>,
    outputs: Outputs,
    /// The rows of its choice, and of the one that looked best.
    rows: [Option<u32>; 2],
    rolls: Rolls,
    sign: f32,
    /// Whether it saw the same position as the decision before it, in one round.
    is_in_same_round: bool,
}

pub(super) struct Practice {
    network: Network,
    /// How boldly it starts, from 0 to 1.
    vigour: f32,
    dice: Dice,
    /// By the rows of the choices.
    lucks: Vec<Luck>,
    steps: Vec<Step>,
    inputs: Vec<Input>,
    candidates: Vec<Candidate>,
}

impl Practice {
    /// It starts from what is `known`, or else from nothing.
    pub fn new(known: Option<&Network>, seed: u64) -> Self {
        let mut dice = Dice::new(seed);
        let network = known.cloned().unwrap_or_else(|| Network::new(Dice::new(dice.next_seed())));
        let vigour = if known.is_some() { REVISING } else { 1.0 };
        let (lucks, steps, inputs, candidates) = Default::default();
        Self { network, vigour, dice, lucks, steps, inputs, candidates }
    }

    /// Plays `battles` by turns, which are the two seat orders, for about so many `decisions`.
    pub fn run(mut self, battles: &mut [Battle; 2], decisions: usize) -> Result<Network> {
        let (mut made, mut played, mut seat) = (0, 0, Side::One);
        while made < decisions {
            let left = self.vigour * (1.0 - made as f32 / decisions as f32);
            let view = View::of(&battles[seat]);
            let result = battles[seat].as_job(|battle| {
                self.play(battle, view, EXPLORING[1] + (EXPLORING[0] - EXPLORING[1]) * left)
            })?;
            self.learn(result, RATE * (0.02 + left));
            // A battle costs something, even if nobody gets to choose in it.
            made += self.steps.len().max(battles[seat].turn() as usize) + 1;
            (played, seat) = (played + 1, seat.other());
            self.network.usual_turns = made as f32 / played as f32;
        }
        Ok(self.network)
    }

    /// Plays a battle, in which a share of the choices `explores`. Gives its result, if it ends.
    fn play(&mut self, battle: &mut Battle, view: View, explores: f32) -> Result<Option<[f32; 2]>> {
        self.steps.clear();
        self.inputs.clear();
        battle.start(self.dice.next_seed())?;
        // Wounds bring up the positions that only a weaker or a luckier opponent would lead to.
        if self.dice.chance(WOUNDED_STARTS) {
            for monster in battle.position.monsters.iter_mut().filter(|monster| monster.is_alive()) {
                monster.hp = self.dice.between(1, monster.hp);
            }
        }
        battle.reach_decision()?;
        while let Some(me) = battle.position.chooser.filter(|_| self.steps.len() < LONGEST) {
            let (start, side) = (self.inputs.len(), battle[me].side);
            view.describe(battle, me, &mut self.network, &mut self.inputs);
            let (plan, rows) = self.choose(battle, view, me, start, explores);
            self.steps.push(Step {
                inputs: start..self.inputs.len(),
                outputs: view.outputs(battle, me),
                rows,
                rolls: coming_rolls(battle),
                sign: view.sign(side),
                is_in_same_round: !battle.position.plans.is_empty(),
            });
            battle.decide(Some(plan))?;
            battle.reach_decision()?;
        }
        Ok(view.result(battle))
    }

    /// A plan for `me`, whose inputs are those from `start`; and the `rows` of its step.
    #[inline]
    fn choose(
        &mut self,
        battle: &Battle,
        view: View,
        me: MonsterId,
        start: usize,
        explores: f32,
    ) -> (Plan, [Option<u32>; 2]) {
        view.list_candidates(battle, me, &mut self.network, &mut self.candidates);
        let candidates = &self.candidates[..];
        if candidates.len() < 2 {
            let (plan, row) =
                candidates.first().copied().unwrap_or((Plan::Use(battle[me].next_skill, None), None));
            return (plan, [row; 2]);
        }
        let [best, second] =
            most_promising(&self.network, &self.network.hidden(&self.inputs[start..]), candidates);
        let chosen = if !self.dice.chance(explores.into()) {
            best
        } else if self.dice.chance(SECOND_BEST) {
            second
        } else {
            self.dice.up_to(candidates.len() as u32 - 1) as usize
        };
        (candidates[chosen].0, [candidates[chosen].1, candidates[best].1])
    }

    /// Goes back through the battle, and moves each judgement towards those that followed it, less their luck.
    fn learn(&mut self, result: Option<[f32; 2]>, rate: f32) {
        let (network, mut targets) = (&mut self.network, result);
        for Step { inputs, outputs, rows, rolls, sign, is_in_same_round } in self.steps.iter().rev() {
            let inputs = &self.inputs[inputs.clone()];
            let hidden = network.hidden(inputs);
            let level = network.output(outputs.worth, &hidden);
            let (worth, win_rate) = (squash(level), squash(network.output(outputs.win_rate, &hidden)));
            // Dice matter most where the battle is open.
            let (row, openness) = (rows[0].unwrap_or(0) as usize, 4.0 * worth * (1.0 - worth));
            if row >= self.lucks.len() {
                self.lucks.resize(row + 1, Luck::default());
            }
            let luck = openness * self.lucks[row].of(*rolls);
            let [worth_target, win_target] =
                targets.map_or([worth, win_rate], |both| both.map(|one| one - luck));
            let errors = match *rows {
                [Some(chosen), Some(best)] if chosen != best => {
                    let advantage = network.output(chosen, &hidden) - network.output(best, &hidden);
                    let error = worth_target - squash(level + sign * advantage);
                    let step = rate * error * sign;
                    network.learn(
                        inputs,
                        &hidden,
                        &[(chosen, step), (best, -step), (outputs.worth, rate * error * 0.7)],
                    );
                    [error, 0.0]
                }
                _ => {
                    network.learn_output(outputs.win_rate, rate * (win_target - win_rate), &hidden);
                    network.learn(inputs, &hidden, &[(outputs.worth, rate * (worth_target - worth))]);
                    [worth_target - worth, win_target - win_rate]
                }
            };
            self.lucks[row].learn(*rolls, openness * errors[0]);
            let (trust, patience) = if *is_in_same_round { (1.0, 1.0) } else { (TRUST, PATIENCE) };
            let worth = 0.5 + patience * (worth + trust * errors[0] - 0.5);
            targets = Some([worth, win_rate + trust * errors[1]]);
        }
    }
}
