//! A match-up's battles one by one: how each ended, or how one went.

use super::play::{MatchUpRun, Merge, Played, Record, reseat};
use super::{Lab, Rerun};
use crate::battle::{Battle, Moment, Side};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::limits::exceeded;

/// How one battle ended. Its sides are the contenders, whichever seats they had.
#[derive(Clone, Copy)]
pub(crate) struct BattleRow {
    /// Its number in its match-up.
    pub index: u32,
    pub first: Side,
    pub winner: Option<Side>,
    pub seed: u64,
    pub turns: u32,
    /// Each one's `hp` and `max_hp`.
    pub health: [[i64; 2]; 2],
}

impl BattleRow {
    pub(super) fn of(played: &Played) -> Self {
        let &Played { battle, index, first, winner } = played;
        let health = Side::BOTH.map(|side| played.health(side));
        Self { index, first, winner, seed: battle.seed(), turns: battle.turn(), health }
    }
}

#[derive(Default)]
struct Rows {
    rows: Vec<BattleRow>,
    is_exact: bool,
}

impl Record for Rows {
    fn add_battle(&mut self, played: &Played) {
        self.rows.push(BattleRow::of(played));
    }

    fn mark_exact(&mut self) {
        self.is_exact = true;
        // Any batch may have been the one to find that, and every seed gives the same.
        self.rows.iter_mut().for_each(|row| row.seed = 0);
    }
}

impl Merge for Rows {
    fn is_exact(&self) -> bool {
        self.is_exact
    }

    fn add(&mut self, other: Self) {
        self.rows.extend(other.rows);
    }
}

/// What happened in one turn, or before the first.
pub(crate) struct ShownTurn {
    pub events: Vec<Moment>,
    /// Each contender's `hp` and `max_hp` after it.
    pub health: [[i64; 2]; 2],
}

/// One battle turn by turn, for a page to show.
pub(crate) struct Showing {
    /// The contender that has the first seat.
    pub first: Side,
    pub turns: Vec<ShownTurn>,
    /// The fault that ended it, if one did.
    pub fault: Option<Diagnostic>,
}

impl Showing {
    /// Plays a battle that keeps its events.
    pub fn of(mut battle: Battle, first: Side, seed: u64) -> Self {
        let (mut turns, mut outcome) = (Vec::new(), battle.start(seed));
        loop {
            let health =
                Side::BOTH.map(|side| battle.status(reseat(side, first))).map(|now| [now.hp, now.max_hp]);
            let events = battle.events().to_vec();
            battle.forget_events();
            turns.extend((!events.is_empty()).then_some(ShownTurn { events, health }));
            if outcome.is_err() || battle.outcome().is_some() {
                return Self { first, turns, fault: outcome.err() };
            }
            outcome = battle.step(None);
        }
    }

    /// Keeps so many turns from its start and from its end. It says where it has left any out.
    pub fn shorten(&mut self, [from_start, from_end]: [usize; 2]) -> Option<usize> {
        let gap = from_start..self.turns.len().saturating_sub(from_end);
        (!gap.is_empty()).then(|| drop(self.turns.drain(gap))).map(|()| from_start)
    }
}

impl Lab {
    /// Each of the battles that [`odds`](Self::odds) sums up, in order.
    pub(crate) fn rows(&self, names: [&str; 2]) -> Result<Vec<BattleRow>, Diagnostics> {
        let (contenders, most) = (self.contenders(&names)?, self.version.packs.limits.battle_rows);
        if self.plan.battles as usize > most {
            return Err(exceeded("these are too many battles to list", "battle_rows", most).into());
        }
        let run = MatchUpRun { version: &self.version, sides: [&contenders[0], &contenders[1]] };
        self.workers.expect(&self.plan, 1);
        let mut rows = self.workers.play(&self.plan, 1, |_, batch| batch.play::<Rows>(run))?.remove(0).rows;
        rows.sort_unstable_by_key(|row| row.index);
        Ok(rows)
    }

    /// Plays a battle again turn by turn. In it, the contender `first` has the first seat.
    pub(crate) fn show(&self, rerun: &Rerun, first: Side) -> Result<Showing, Diagnostics> {
        let seated = self.contenders(&rerun.names)?;
        let sides = Side::BOTH.map(|side| &seated[reseat(side, first) as usize]);
        let run = MatchUpRun { version: &self.version, sides };
        let engine = self.engine()?;
        let mut showing =
            Showing::of(run.battle(&engine, &self.plan, first, true)?, first, rerun.seed.unwrap_or(0));
        showing.fault.take().map_or(Ok(showing), |fault| Err(fault.into()))
    }
}
