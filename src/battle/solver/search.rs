//! The search for best play: depth first, with each position proved once, and no further than can change the result.
//!
//! A `window` holds the win rates that matter to the caller. Outside it, bounds will do.

use std::mem::replace;

use super::bounds::{Bounds, Prospects, ROUNDING, skill_bit};
use super::deadline::Deadline;
use super::key::Key;
use super::needs::{Levels, Margins, Needs};
use super::order::Order;
use super::sweep::{Failure, Sweep};
use super::table::{Entry, Table};
use crate::battle::position::Plan;
use crate::battle::runner::{Details, Grain};
use crate::battle::{Battle, MonsterId, Position, Side};
use crate::diagnostic::Result;
use crate::limits::MEGABYTE;

pub(super) struct Search<'a> {
    table: Table,
    /// The turns past `1 << horizon` are left unknown. A battle that could go on for ever seldom does.
    horizon: u8,
    /// Those of the proof under way.
    margins: Margins,
    pub order: Order,
    /// Whether positions are swept and not searched, and the last sweep.
    sweeps: bool,
    sweep: Option<Sweep>,
    pub positions: u64,
    /// Whether it is out of memory or of time.
    pub is_full: bool,
    pub deadline: &'a Deadline,
    /// Is told what share of its memory has been used.
    on_progress: &'a dyn Fn(f64),
}

impl<'a> Search<'a> {
    /// Roughly what a turn of the line under way takes of the stack.
    const FRAME_BYTES: usize = 4_096;
    /// How often a position is searched inside a window, before it is searched whole.
    const MOST_SEARCHES: u8 = 3;
    /// What is too large to sweep is searched only for a win that is forced, which takes few positions.
    const LAST_TRY_BYTES: usize = 32 * MEGABYTE;

    pub fn new(
        battle: &Battle,
        most_bytes: usize,
        deadline: &'a Deadline,
        on_progress: &'a dyn Fn(f64),
    ) -> Self {
        Self {
            table: Table::new(most_bytes),
            horizon: 7,
            margins: Margins::WIDE,
            order: Order::new(battle),
            sweeps: false,
            sweep: None,
            positions: 0,
            is_full: false,
            deadline,
            on_progress,
        }
    }

    /// Has it go on with more memory, and sweep for as long as that fits.
    pub fn go_on_by_sweeping(&mut self, most_bytes: usize, on_progress: &'a dyn Fn(f64)) {
        (self.table.most_bytes, self.on_progress, self.is_full, self.sweeps) =
            (most_bytes, on_progress, false, true);
    }

    /// If it sweeps, the prospects of a turn that has begun. The last sweep serves if it reaches `turns` further.
    pub fn look_up(&mut self, battle: &mut Battle, turns: u32) -> Option<Prospects> {
        if !self.sweeps || battle.outcome().is_some() {
            return None;
        }
        let last = self.sweep.as_ref().filter(|sweep| sweep.has_turn(battle.turn() + turns));
        let found = last.and_then(|sweep| sweep.find(battle)).filter(|found| found.bounds.is_exact());
        let found = found.or_else(|| {
            let (room, is_first) =
                (self.table.most_bytes.saturating_sub(self.table.size()), self.sweep.take().is_none());
            let swept = Sweep::new(battle, &self.order, room, self.deadline, self.on_progress);
            self.sweeps = swept.is_ok();
            if let Err(Failure::TooLarge) = swept {
                self.table.most_bytes = (self.table.most_bytes / 8).min(Self::LAST_TRY_BYTES);
            }
            let sweep = self.sweep.insert(swept.ok()?);
            // Later ones go over the same positions again.
            self.positions += if is_first { sweep.positions } else { 0 };
            sweep.find(battle)
        });
        // A sweep does not say which details it has needed.
        battle.runner.scope.seen = Details::ALL;
        found
    }

    /// Does `work` with ever further horizons, until what it finds `is_exact` or no more can be found.
    pub fn deepen<T>(
        &mut self,
        mut work: impl FnMut(&mut Self) -> Result<T>,
        is_exact: impl Fn(&T) -> bool,
    ) -> Result<T> {
        loop {
            let found = work(self)?;
            if is_exact(&found) || self.is_full || u32::from(self.horizon) > u32::BITS {
                return Ok(found);
            }
            self.horizon += 2;
        }
    }

    /// The prospects of a position between two turns.
    pub fn prospects(&mut self, battle: &mut Battle, window: Bounds) -> Result<Prospects> {
        let levels = Levels::of(battle);
        if let Some(outcome) = battle.outcome() {
            self.margins.narrow(&Margins::at(&levels));
            return Ok(Prospects { bounds: Bounds::of(outcome), used: 0 });
        }
        let mut key = Key::without_details(&mut battle.position);
        key.add(levels.is_blurred().into());
        let known = self.table.find(key, &battle.position, &levels).copied();
        let (mut margins, mut seen) = match &known {
            Some(entry) => (entry.needs.margins(&levels), entry.needs.exact),
            None => (Margins::at(&levels), Details::NONE),
        };
        let is_enough = known
            .is_some_and(|entry| entry.prospects.bounds.settles(window) || entry.horizon == self.horizon);
        if is_enough || self.is_full || u64::from(battle.turn()) >> self.horizon > 0 {
            self.margins.narrow(&margins);
            // What is left unknown here might be known at an earlier turn.
            battle.runner.scope.seen |= if is_enough { seen } else { seen | Details::TIME };
            return Ok(known.map_or(Prospects::UNKNOWN, |entry| entry.prospects));
        }

        margins.narrow(&Margins::of_turn(&levels));
        if battle.position.monsters.len() > 2 && !battle.setup.is_in_rounds {
            seen |= Details::TIME;
        }
        let outer = (replace(&mut self.margins, margins), replace(&mut battle.runner.scope.seen, seen));
        let searches = known.map_or(1, |entry| entry.searches.saturating_add(1));
        let window = if searches > Self::MOST_SEARCHES { Bounds::UNKNOWN } else { window };
        self.count(battle, known.is_none());
        let mut prospects = stacker::maybe_grow(2 * MEGABYTE, 16 * MEGABYTE, || self.expand(battle, window))?;
        prospects.bounds =
            known.map_or(prospects.bounds, |old| prospects.bounds.within(old.prospects.bounds));
        let needs = Needs::new(&levels, &self.margins, battle.runner.scope.seen);
        let is_whole = window.low <= ROUNDING && window.high >= 1.0 - ROUNDING;
        if !self.is_full {
            let entry =
                Entry { prospects, needs, searches, horizon: if is_whole { self.horizon } else { 0 } };
            self.is_full = !self.table.store(key, &battle.position, &levels, entry);
        }
        self.margins = outer.0;
        self.margins.narrow(&needs.margins(&levels));
        battle.runner.scope.seen = outer.1 | needs.exact;
        Ok(prospects)
    }

    fn count(&mut self, battle: &Battle, is_new: bool) {
        self.positions += u64::from(is_new);
        let line = battle.turn() as usize * (Self::FRAME_BYTES + 256 * battle.position.skills.len());
        self.is_full |= self.table.size() + self.sweep.as_ref().map_or(0, |sweep| sweep.bytes) + line
            > self.table.most_bytes
            || self.deadline.has_passed();
        if self.positions.is_multiple_of(4_096) {
            (self.on_progress)(self.table.size() as f64 / self.table.most_bytes as f64);
        }
    }

    fn expand(&mut self, battle: &mut Battle, window: Bounds) -> Result<Prospects> {
        self.average(battle, window, Battle::approach_decision, |search, battle, window| {
            if let Some(found) = search.look_up(battle, 0) {
                return Ok(found);
            }
            match battle.position.chooser {
                None => search.prospects(battle, window),
                Some(_) if battle.setup.is_in_rounds => search.round_prospects(battle),
                Some(me) => search.choose(battle, me, window).map(|(prospects, _)| prospects),
            }
        })
    }

    /// The mean of `next` over the ways that `play` can go. It stops once the rest cannot matter.
    pub fn average(
        &mut self,
        battle: &mut Battle,
        window: Bounds,
        play: impl Fn(&mut Battle) -> Result<()>,
        mut next: impl FnMut(&mut Self, &mut Battle, Bounds) -> Result<Prospects>,
    ) -> Result<Prospects> {
        let (mut sum, mut rest) = (Prospects::ZERO, 1.0);
        let play = |battle: &mut Battle| battle.as_job(&play);
        battle.visit_outcomes(Grain::Exact, play, |battle, share| {
            rest = if rest - share < ROUNDING / 10.0 { 0.0 } else { rest - share };
            let low = (window.low - sum.bounds.high - rest) / share;
            let inner = Bounds { low, high: (window.high - sum.bounds.low) / share }.within(Bounds::UNKNOWN);
            sum = sum.plus(share, next(self, battle, inner)?);
            Ok(!sum.bounds.plus(rest, Bounds::UNKNOWN).settles(window))
        })?;
        Ok(sum.plus(rest, Prospects::UNKNOWN))
    }

    /// On the clock, the best choice of `me`.
    pub fn choose(
        &mut self,
        battle: &mut Battle,
        me: MonsterId,
        window: Bounds,
    ) -> Result<(Prospects, Option<Plan>)> {
        let side = battle[me].side;
        let (window, mut best, mut chosen) = (window.seen_by(side), Prospects::ZERO, None);
        for plan in self.order.plans(battle, me) {
            if chosen.is_some() && best.bounds.low >= window.high - ROUNDING {
                best.bounds.high = 1.0;
                break;
            }
            let inner = Bounds { low: window.low.max(best.bounds.low), ..window };
            let found = self.after(battle, &[plan], inner.seen_by(side))?;
            let Bounds { low, high } = found.bounds.seen_by(side);
            if chosen.is_none() || low > best.bounds.low + ROUNDING {
                (best.used, chosen) = (found.used, Some(plan));
            }
            best.bounds = best.bounds.raised_to(Bounds { low, high });
        }
        Ok((Prospects { bounds: best.bounds.seen_by(side), ..best }, chosen))
    }

    /// The prospects once the monsters that have to choose have made these plans.
    pub fn after(&mut self, battle: &mut Battle, plans: &[Plan], window: Bounds) -> Result<Prospects> {
        let before = health_lead(&battle.position);
        let mut prospects = self.average(battle, window, follow(plans), |search, battle, window| {
            search.order.note(battle, plans, health_lead(&battle.position) - before);
            search.prospects(battle, window)
        })?;
        prospects.used |= plans.iter().fold(0, |used, &plan| used | skill_bit(plan));
        Ok(prospects)
    }
}

pub(super) fn follow(plans: &[Plan]) -> impl Fn(&mut Battle) -> Result<()> {
    move |battle| plans.iter().try_for_each(|&plan| battle.decide(Some(plan)))
}

/// The first side's health, less the second's.
fn health_lead(position: &Position) -> f64 {
    let monsters = position.monsters.iter();
    monsters.map(|monster| f64::from(if monster.side == Side::One { monster.hp } else { -monster.hp })).sum()
}
