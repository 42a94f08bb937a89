//! Learns a match-up by playing it: temporal differences, with a worth for each position and an
//! advantage for each choice.

use std::ops::Range;

use super::network::{Input, Network, squash};
use super::view::{Outputs, View, first_best, promise};
use crate::battle::{Battle, MonsterId, Side};
use crate::diagnostic::Result;
use crate::random::Dice;

/// A battle of practice is judged as it stands after so many decisions.
const LONGEST: usize = 1_000;
/// The share of choices that are made by chance, at first and at last.
const EXPLORING: [f32; 2] = [0.35, 0.1];
/// The size of the first steps of learning. They shrink to nearly nothing.
const RATE: f32 = 0.15;
/// How far a judgement follows what happened later, and not just the next judgement: the method's lambda.
const TRUST: f32 = 0.3;
const WOUNDED_STARTS: f64 = 0.3;

/// One decision of a battle of practice.
struct Step {
    inputs: Range<usize>,
    outputs: Outputs,
    /// If it explored, the rows of its choice and of the one that looked best.
    rows: Option<[u32; 2]>,
    sign: f32,
    /// Whether it saw the same position as the decision before it, in one round.
    is_in_same_round: bool,
}

pub(super) struct Practice<'a> {
    pub network: Network,
    /// For a challenger, the network that plays the other team, and whether that is the home team.
    pub foe: Option<(&'a Network, bool)>,
    dice: Dice,
    steps: Vec<Step>,
    inputs: Vec<Input>,
}

impl Practice<'_> {
    pub fn new(seed: u64) -> Self {
        let mut dice = Dice::new(seed);
        let network = Network::new(Dice::new(dice.next_seed()));
        Self { network, foe: None, dice, steps: Vec::new(), inputs: Vec::new() }
    }

    /// Plays `battles` by turns, which are the two seat orders, for about so many `decisions`.
    pub fn run(&mut self, battles: &mut [Battle; 2], decisions: usize) -> Result<()> {
        let (mut made, mut seat) = (0, Side::One);
        while made < decisions {
            let left = 1.0 - made as f32 / decisions as f32;
            let view = View::of(&battles[seat]);
            let result = battles[seat].as_job(|battle| {
                self.play(battle, view, EXPLORING[1] + (EXPLORING[0] - EXPLORING[1]) * left)
            })?;
            self.learn(result, RATE * (0.02 + left));
            // A battle costs something, even if nobody gets to choose in it.
            made += self.steps.len().max(battles[seat].turn() as usize) + 1;
            seat = seat.other();
        }
        Ok(())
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
            self.decide(battle, view, me, explores)?;
            battle.reach_decision()?;
        }
        Ok(view.result(battle))
    }

    #[inline]
    fn decide(&mut self, battle: &mut Battle, view: View, me: MonsterId, explores: f32) -> Result<()> {
        let (start, side) = (self.inputs.len(), battle[me].side);
        view.describe(battle, me, &mut self.network, &mut self.inputs);
        let (plan, rows) = match self.foe.filter(|&(_, is_home)| is_home == (side == view.home)) {
            Some((foe, _)) => (view.first_thought(battle, me, foe), None),
            None => {
                let candidates = view.candidates(battle, me, &mut self.network);
                let hidden = self.network.hidden(&self.inputs[start..]);
                let best = first_best(candidates.iter().map(|one| promise(&self.network, &hidden, one)));
                let is_exploring = self.dice.chance(explores.into());
                let chosen = if is_exploring {
                    self.dice.between(0, candidates.len() as i32 - 1) as usize
                } else {
                    best
                };
                let row = |index: usize| candidates.get(index)?.1;
                let rows = row(chosen).zip(row(best)).filter(|_| chosen != best).map(<[u32; 2]>::from);
                (candidates.get(chosen).map(|candidate| candidate.0), rows)
            }
        };
        self.steps.push(Step {
            inputs: start..self.inputs.len(),
            outputs: view.outputs(battle, me),
            rows,
            sign: view.sign(side),
            is_in_same_round: !battle.position.plans.is_empty(),
        });
        battle.decide(plan)
    }

    /// Goes back through the battle, and moves each judgement towards those that followed it.
    fn learn(&mut self, result: Option<[f32; 2]>, rate: f32) {
        let (network, mut targets) = (&mut self.network, result);
        for Step { inputs, outputs, rows, sign, is_in_same_round } in self.steps.iter().rev() {
            let inputs = &self.inputs[inputs.clone()];
            let hidden = network.hidden(inputs);
            let level = network.output(outputs.worth, &hidden);
            let [worth, win_rate] = [level, network.output(outputs.win_rate, &hidden)].map(squash);
            let [worth_target, win_target] = targets.unwrap_or([worth, win_rate]);
            let errors = match *rows {
                None => {
                    network.learn_output(outputs.win_rate, rate * (win_target - win_rate), &hidden);
                    network.learn(inputs, &hidden, &[(outputs.worth, rate * (worth_target - worth))]);
                    [worth_target - worth, win_target - win_rate]
                }
                Some([chosen, best]) => {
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
            };
            let (trust, patience) = if *is_in_same_round { (1.0, 1.0) } else { (TRUST, PATIENCE) };
            let worth = 0.5 + patience * (worth + trust * errors[0] - 0.5);
            targets = Some([worth.clamp(0.0, 1.0), (win_rate + trust * errors[1]).clamp(0.0, 1.0)]);
        }
    }
}

/// What is left of a win's worth for each turn that it is put off, so that a winner gets on with it.
pub(super) const PATIENCE: f32 = 0.999;
