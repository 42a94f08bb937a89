//! Best play in a round, where the two sides choose at once: a matrix game.

use super::bounds::{Bounds, Prospects, ROUNDING};
use super::search::Search;
use crate::battle::position::Plan;
use crate::battle::{Battle, Side};
use crate::diagnostic::{Diagnostic, Result};
use crate::matrix_game::MatrixGame;

/// A side with more ways to choose in one round could not be searched past its first.
const MOST_CHOICES: usize = 500;

pub(super) struct Round {
    /// Each side's choices: a plan for each of its monsters that is in.
    pub choices: [Vec<Vec<Plan>>; 2],
    /// What comes of each pair, once it has been asked for.
    cells: Vec<Option<Prospects>>,
}

impl Round {
    /// What comes of the choice `own` of `side` against the choice `other`.
    pub fn cell(&self, side: Side, own: usize, other: usize) -> Prospects {
        self.cells[self.index(side, own, other)].unwrap_or(Prospects::UNKNOWN)
    }

    fn index(&self, side: Side, own: usize, other: usize) -> usize {
        let [row, column] = if side == Side::One { [own, other] } else { [other, own] };
        row * self.choices[1].len() + column
    }
}

impl Search<'_> {
    pub fn round(&self, battle: &Battle) -> Result<Round> {
        let mut choices = [vec![Vec::new()], vec![Vec::new()]];
        for side in Side::BOTH {
            for me in battle.position.actives(side) {
                let plans = self.order.plans(battle, me);
                if choices[side].len() * plans.len() > MOST_CHOICES {
                    let name = battle.team(side).name();
                    let fault = format!("{name} has over {MOST_CHOICES} ways to choose in one round");
                    return Err(Diagnostic::new(fault));
                }
                let longer = choices[side].iter().flat_map(|earlier: &Vec<Plan>| {
                    plans.iter().map(move |plan| [earlier, std::slice::from_ref(plan)].concat())
                });
                choices[side] = longer.collect();
            }
        }
        Ok(Round { cells: vec![None; choices[0].len() * choices[1].len()], choices })
    }

    pub fn round_prospects(&mut self, battle: &mut Battle) -> Result<Prospects> {
        let mut round = self.round(battle)?;
        match self.saddle(battle, &mut round)? {
            Some((prospects, _)) => Ok(prospects),
            None => self.mix(battle, &mut round).map(|(prospects, _)| prospects),
        }
    }

    fn fill(&mut self, battle: &mut Battle, round: &mut Round, side: Side, at: [usize; 2]) -> Result<Bounds> {
        let index = round.index(side, at[0], at[1]);
        if round.cells[index].is_none() {
            let [rows, columns] = &round.choices;
            let plans = [&rows[index / columns.len()][..], &columns[index % columns.len()]].concat();
            round.cells[index] = Some(self.after(battle, &plans, Bounds::UNKNOWN)?);
        }
        Ok(round.cell(side, at[0], at[1]).bounds.seen_by(side))
    }

    /// The best reply of `side` to a choice, and the most that any reply can give it.
    fn reply(
        &mut self,
        battle: &mut Battle,
        round: &mut Round,
        side: Side,
        to: usize,
    ) -> Result<(usize, f64)> {
        let (mut reply, mut most) = (0, 0.0_f64);
        for own in 0..round.choices[side].len() {
            if most >= 1.0 - ROUNDING {
                return Ok((reply, 1.0));
            }
            let Bounds { high, .. } = self.fill(battle, round, side, [own, to])?;
            reply = if high > most + ROUNDING { own } else { reply };
            most = most.max(high);
        }
        Ok((reply, most))
    }

    /// Two choices that are each the best reply to the other. Most rounds have them, and need few cells.
    pub fn saddle(
        &mut self,
        battle: &mut Battle,
        round: &mut Round,
    ) -> Result<Option<(Prospects, [usize; 2])>> {
        let mut row = 0;
        for _ in 0..round.choices[0].len() {
            let (column, most_lost) = self.reply(battle, round, Side::Two, row)?;
            let (next_row, high) = self.reply(battle, round, Side::One, column)?;
            let bounds = Bounds { low: 1.0 - most_lost, high };
            if bounds.high - bounds.low <= 4.0 * ROUNDING {
                return Ok(Some((Prospects { bounds, ..round.cell(Side::One, row, column) }, [row, column])));
            }
            row = next_row;
        }
        Ok(None)
    }

    /// Fills every cell, and finds how often each side makes each choice.
    pub fn mix(&mut self, battle: &mut Battle, round: &mut Round) -> Result<(Prospects, [Vec<f64>; 2])> {
        let [rows, columns] = round.choices.each_ref().map(Vec::len);
        let mut widest = 0.0_f64;
        for index in 0..rows * columns {
            let Bounds { low, high } =
                self.fill(battle, round, Side::One, [index / columns, index % columns])?;
            widest = widest.max(high - low);
        }
        let solve = |end: fn(Bounds) -> f64| {
            let payoff = |row, column| end(round.cell(Side::One, row, column).bounds);
            MatrixGame { rows, columns, payoff }.solve()
        };
        let low = solve(|bounds| bounds.low)?;
        let is_open = !Bounds { low: 0.0, high: widest }.is_exact();
        let high = if is_open { solve(|bounds| bounds.high)?.value } else { low.value + widest };
        let played = (0..rows * columns).map(|index| [index / columns, index % columns]);
        let played = played.filter(|&[row, column]| low.rows[row] > 0.0 && low.columns[column] > 0.0);
        let used = played.fold(0, |used, [row, column]| used | round.cell(Side::One, row, column).used);
        let bounds = Bounds { low: low.value, high: high.max(low.value) }.within(Bounds::UNKNOWN);
        Ok((Prospects { bounds, used }, [low.rows, low.columns]))
    }
}
