//! Learns a match-up by playing it: temporal differences, with a worth for each position and an
//! advantage for each choice.

use std::ops::Range;

use fearless_simd::{Simd, dispatch};

use super::choosing::PATIENCE;
use super::luck::{Luck, Rolls, coming_rolls};
use super::network::{Input, Network, squash};
use super::row::Wide;
use super::view::{Candidate, Outputs, View, most_promising};
use crate::battle::position::Plan;
use crate::battle::{Battle, MonsterId, Side};
use crate::diagnostic::Result;
use crate::random::Dice;

/// A battle of practice is judged as it stands after so many decisions.
pub(super) const LONGEST: usize = 1_000;
/// The share of choices that explore, at first and at last.
const EXPLORING: [f32; 2] = [0.7, 0.3];
/// The share of those that take what looks second best. The rest take any choice.
const SECOND_BEST: f64 = 0.7;
/// The size of the first steps of learning. They shrink to nearly nothing.
const RATE: f32 = 0.18;
/// How far a judgement follows what happened later, and not just the next judgement: the method's lambda.
const TRUST: f32 = 0.35;
/// In battles of more steps than this, it follows that further in proportion. Else a result would not reach the start.
const SHORT_BATTLE: f32 = 30.0;
/// A step that explores teaches less about the position, and the rest about its choices.
const EXPLORING_SHARE: f32 = 0.7;
/// One that already knows something starts this far from the end of both those ranges.
const REVISING: f32 = 0.5;
const WOUNDED_STARTS: f64 = 0.2;

/// A turn of a battle of practice, or a whole round.
struct Step {
    inputs: Range<usize>,
    picks: Range<usize>,
    outputs: Outputs,
    rolls: Rolls,
}

/// A choice that was made in a step.
#[derive(Clone, Copy)]
struct Pick {
    row: u32,
    /// The row of the one that looked best.
    best: u32,
    /// That of the team that made it.
    sign: f32,
}

pub(super) struct Practice {
    network: Network,
    /// How boldly it starts, from 0 to 1.
    vigour: f32,
    dice: Dice,
    luck: Luck,
    steps: Vec<Step>,
    inputs: Vec<Input>,
    picks: Vec<Pick>,
    candidates: Vec<Candidate>,
    /// The outputs whose sum a step learns, each with its sign.
    terms: Vec<Input>,
}

impl Practice {
    /// It starts from what is `known`, or else from nothing.
    pub fn new(known: Option<&Network>, seed: u64) -> Self {
        let mut dice = Dice::new(seed);
        let network = known.cloned().unwrap_or_else(|| Network::new(Dice::new(dice.next_seed())));
        let vigour = if known.is_some() { REVISING } else { 1.0 };
        let (luck, steps, inputs, picks, candidates, terms) = Default::default();
        Self { network, vigour, dice, luck, steps, inputs, picks, candidates, terms }
    }

    /// Plays `battles` by turns, which are the two seat orders, for about so many `decisions`.
    pub fn run(mut self, battles: &mut [Battle; 2], decisions: usize) -> Result<Network> {
        let (mut made, mut played, mut seat, mut steps) = (0, 0, Side::One, 0);
        while made < decisions {
            let left = self.vigour * (1.0 - made as f32 / decisions as f32);
            let view = View::of(&battles[seat]);
            let (vectors, explores) =
                (self.network.vectors, EXPLORING[1] + (EXPLORING[0] - EXPLORING[1]) * left);
            let result = battles[seat]
                .as_job(|battle| dispatch!(vectors, simd => self.play(simd, battle, view, explores)))?;
            // A battle costs something, even if nobody gets to choose in it.
            made += self.picks.len().max(battles[seat].turn() as usize) + 1;
            (played, seat, steps) = (played + 1, seat.other(), steps + self.steps.len());
            self.network.usual_turns = made as f32 / played as f32;
            let shortness = (SHORT_BATTLE * played as f32 / steps as f32).min(1.0);
            let (rate, trust) = (RATE * (0.02 + left), 1.0 - (1.0 - TRUST) * shortness);
            dispatch!(vectors, simd => self.learn(simd, result, rate, trust));
        }
        Ok(self.network)
    }

    /// Plays a battle, in which a share of the choices `explores`. Gives its result, if it ends.
    #[inline(always)]
    fn play<S: Simd>(
        &mut self,
        simd: S,
        battle: &mut Battle,
        view: View,
        explores: f32,
    ) -> Result<Option<[f32; 2]>> {
        self.steps.clear();
        self.inputs.clear();
        self.picks.clear();
        battle.start(self.dice.next_seed())?;
        // Wounds bring up the positions that only a weaker or a luckier opponent would lead to.
        if self.dice.chance(WOUNDED_STARTS) {
            for monster in battle.position.monsters.iter_mut().filter(|monster| monster.is_alive()) {
                monster.hp = self.dice.between(1, monster.hp);
            }
        }
        battle.reach_decision()?;
        let mut decisions = 0;
        while let Some(first) = battle.position.chooser.filter(|_| decisions < LONGEST) {
            let (inputs, picks) = (self.inputs.len(), self.picks.len());
            let (outputs, rolls) = (view.outputs(battle, first), coming_rolls(battle));
            view.describe(battle, first, &mut self.network, &mut self.inputs);
            let hidden = self.network.hidden(simd, &self.inputs[inputs..]);
            // All who choose in one round see the same position.
            while let Some(me) = battle.position.chooser {
                let plan = self.choose(battle, view, me, hidden, explores);
                battle.decide(Some(plan))?;
                battle.reach_decision()?;
                decisions += 1;
                if battle.position.plans.is_empty() {
                    break;
                }
            }
            let (inputs, picks) = (inputs..self.inputs.len(), picks..self.picks.len());
            self.steps.push(Step { inputs, picks, outputs, rolls });
        }
        Ok(view.result(battle))
    }

    /// A plan for `me`, from the `hidden` units of its position. It is noted among the picks.
    #[inline(always)]
    fn choose<S: Simd>(
        &mut self,
        battle: &Battle,
        view: View,
        me: MonsterId,
        hidden: Wide<S>,
        explores: f32,
    ) -> Plan {
        view.list_candidates(battle, me, &mut self.network, &mut self.candidates);
        let candidates = &self.candidates[..];
        if candidates.is_empty() {
            return Plan::Use(battle[me].next_skill, None);
        }
        let [best, second] = most_promising(&self.network, hidden, candidates);
        let chosen = if !self.dice.chance(explores.into()) {
            best
        } else if self.dice.chance(SECOND_BEST) {
            second
        } else {
            self.dice.up_to(candidates.len() as u32 - 1) as usize
        };
        if let (Some(row), Some(best)) = (candidates[chosen].1, candidates[best].1) {
            self.picks.push(Pick { row, best, sign: view.sign(battle[me].side) });
        }
        candidates[chosen].0
    }

    /// Goes back through the battle, and moves each judgement towards those that followed it, less their luck.
    #[inline(always)]
    fn learn<S: Simd>(&mut self, simd: S, result: Option<[f32; 2]>, rate: f32, trust: f32) {
        let (network, mut targets) = (&mut self.network, result);
        network.set_paces();
        for Step { inputs, picks, outputs, rolls } in self.steps.iter().rev() {
            let (inputs, picks) = (&self.inputs[inputs.clone()], &self.picks[picks.clone()]);
            let (hidden, mut advantage, mut luck) = (network.hidden(simd, inputs), 0.0, 0.0);
            self.terms.clear();
            for &Pick { row, best, sign } in picks {
                luck += self.luck.of(row, *rolls);
                if row != best {
                    advantage += sign * (network.output(row, hidden) - network.output(best, hidden));
                    self.terms.extend([(row, sign), (best, -sign)]);
                }
            }
            self.terms.push((outputs.worth, if self.terms.is_empty() { 1.0 } else { EXPLORING_SHARE }));
            let levels = [network.output(outputs.worth, hidden), network.output(outputs.win_rate, hidden)];
            let [worth, win_rate] = [squash(levels[0]), squash(levels[1])];
            // Dice matter most where the battle is open.
            let openness = 4.0 * worth * (1.0 - worth);
            let error = |part: usize| {
                targets
                    .map_or(0.0, |targets| targets[part] - openness * luck - squash(levels[part] + advantage))
            };
            let errors = [error(0), error(1)];
            network.learn_output(outputs.win_rate, rate * errors[1], hidden);
            network.learn(inputs, hidden, &self.terms, rate * errors[0]);
            picks.iter().for_each(|pick| self.luck.learn(pick.row, *rolls, openness * errors[0]));
            targets =
                Some([0.5 + PATIENCE * (worth + trust * errors[0] - 0.5), win_rate + trust * errors[1]]);
        }
    }
}
