//! One match-up, worked out and not sampled.

use super::play::MatchUpRun;
use super::{Conditions, Lab, Rerun};
use crate::battle::{Analysis, Bounds, Players, Side};
use crate::diagnostic::Diagnostics;
use crate::limits::Limits;

/// The odds of two monsters or teams, as far as they have been proved.
pub struct Solution {
    /// The two, as their packs spell them.
    pub names: [String; 2],
    pub(crate) players: Players,
    /// For each of the two that has had the first seat, in order, what came of it. Its sides are seats.
    pub(crate) seats: Vec<(Side, Analysis)>,
    pub(crate) conditions: Conditions,
    /// What it takes to play such battles.
    pub(crate) rerun: Rerun,
    pub(crate) limits: Limits,
}

impl Solution {
    pub(crate) fn win_rate(&self) -> Bounds {
        let share = 1.0 / self.seats.len() as f64;
        self.seats
            .iter()
            .fold(Bounds::ZERO, |sum, (first, seat)| sum.plus(share, seat.win_rate.seen_by(*first)))
    }

    /// The least and the most that the win rate of the first can be. A draw is half a win.
    pub fn bounds(&self) -> [f64; 2] {
        [self.win_rate().low, self.win_rate().high]
    }

    /// Whether the bounds meet.
    pub fn is_exact(&self) -> bool {
        self.seats.iter().all(|(_, seat)| seat.win_rate.is_exact())
    }

    /// How many positions were gone through.
    pub fn positions(&self) -> u64 {
        self.seats.iter().map(|(_, seat)| seat.positions).sum()
    }
}

impl Lab {
    /// Works out the odds of one monster or team against another: under the plan's strategies, or
    /// if it names none, when both play their best.
    pub fn solve(&self, one: &str, two: &str) -> Result<Solution, Diagnostics> {
        let (engine, contenders, plan) = (self.engine()?, self.contenders(&[one, two])?, &self.plan);
        let run = MatchUpRun { version: &self.version, sides: [&contenders[0], &contenders[1]] };
        let players = if plan.strategies.is_empty() { Players::Best } else { Players::Fixed };
        let (firsts, mut seats) = (&Side::BOTH[..plan.seats() as usize], Vec::new());
        let limits = self.version.packs.limits;
        let seconds = limits.solve_seconds as f64 / firsts.len() as f64;
        for &first in firsts {
            let done = seats.len() as f64;
            let on_progress = |share: f64| {
                self.workers
                    .on_progress
                    .iter()
                    .for_each(|report| report((done + share) / firsts.len() as f64));
            };
            seats.push((
                first,
                run.battle(&engine, plan, first, false)?.solve(players, seconds, &on_progress)?,
            ));
        }
        let mut rerun = run.rerun(plan, Side::One, None);
        if players == Players::Best {
            // With no strategy, `sim` would measure players who never choose.
            rerun.strategies = vec!["expert".to_owned()];
        }
        Ok(Solution {
            names: run.sides.map(|side| side.name.clone()),
            players,
            seats,
            conditions: self.conditions(&self.version, &contenders)?,
            rerun,
            limits,
        })
    }
}
