//! Cuts match-ups into batches of battles, and plays a batch.

use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::engines::{Engines, Notes};
use super::{MatchUpRun, Plan, Played, Record, Rerun, reseat};
use crate::battle::Side;
use crate::diagnostic::{Diagnostic, Result};
use crate::random::derive_seed;

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Match-ups cut into batches, which threads take in order.
pub(super) struct Queue<'a> {
    plan: &'a Plan,
    notes: &'a Arc<Notes>,
    pub threads: usize,
    batch_size: u64,
    batches_each: u64,
    batches: u64,
    next: AtomicU64,
    /// The number of the earliest batch that has failed, or else of the one after the last.
    end: AtomicU64,
    /// That batch's fault, and the battle that has it.
    pub failure: Mutex<Option<(Diagnostic, Option<Rerun>)>>,
}

impl<'a> Queue<'a> {
    pub fn new(plan: &'a Plan, count: usize, notes: &'a Arc<Notes>) -> Self {
        let (threads, battles) = (plan.thread_count(), u64::from(plan.battle_count()));
        // Small enough that the threads end together and progress shows. Even, to start in the first seat.
        let batch_size = (battles.saturating_mul(count as u64) / (128 * threads as u64)).clamp(2, 8_192) & !1;
        // Each thread that plays some of a match-up may have to learn all of it.
        let is_whole = plan.strategies.iter().any(|name| name != "cycle") && count >= 2 * threads;
        let batch_size = if is_whole { battles.next_multiple_of(2).min(65_536) } else { batch_size };
        let batches_each = battles.div_ceil(batch_size);
        let batches = batches_each * count as u64;
        let (next, end, failure) = (0.into(), batches.into(), Mutex::new(None));
        Self { plan, notes, threads, batch_size, batches_each, batches, next, end, failure }
    }

    pub fn has_work(&self) -> bool {
        self.next.load(Relaxed) < self.end.load(Relaxed)
    }

    pub fn share_taken(&self) -> f64 {
        self.next.load(Relaxed).min(self.batches) as f64 / self.batches.max(1) as f64
    }

    /// The next batch, and the number of its match-up.
    pub fn take(&'a self, engines: &'a Engines) -> Option<(usize, Batch<'a>)> {
        let number = self.next.fetch_add(1, Relaxed);
        if number >= self.end.load(Relaxed) {
            return None;
        }
        let start = number % self.batches_each * self.batch_size;
        let end = (start + self.batch_size).min(self.plan.battle_count().into());
        let batch = Batch { queue: self, engines, number, battles: start as u32..end as u32 };
        Some(((number / self.batches_each) as usize, batch))
    }
}

/// Some of a match-up's battles, for one thread to play.
pub(crate) struct Batch<'a> {
    queue: &'a Queue<'a>,
    engines: &'a Engines,
    number: u64,
    battles: Range<u32>,
}

impl Batch<'_> {
    /// Plays them, the seats changing with each. If no seat order rolls dice, each is played only once.
    pub fn play<R: Record>(&self, run: MatchUpRun) -> Result<R> {
        let Queue { plan, notes, end, .. } = self.queue;
        let (seats, streams) =
            (plan.seats(), Side::BOTH.map(|first| plan.stream(run.sides.map(|side| side.key), first)));
        let (mut record, mut indexes) = (R::default(), self.battles.clone());
        let (mut has_rolled, mut is_exact) = (false, false);
        while !indexes.is_empty() && !is_exact {
            let engine = self.engines.get(&run.version.packs, notes)?;
            let battle = |first| run.battle(&engine, plan, first, false);
            let mut battles = [battle(Side::One)?, battle(Side::Two)?];
            // Packs that crowd an engine just by loading would crowd the next one too.
            let was_crowded = engine.is_crowded();
            let has_filled_up = || engine.is_crowded() && !was_crowded;
            for index in indexes.by_ref() {
                let (first, number) = plan.place_of(index);
                let (battle, seed) = (&mut battles[first], derive_seed(streams[first], number.into()));
                let outcome = battle.play(seed).map_err(|fault| {
                    self.fail(run.explain(plan, first, seed, fault), Some(run.rerun(plan, first, Some(seed))))
                })?;
                let winner = outcome.winner().map(|seat| reseat(seat, first));
                record.add_battle(&Played { battle, index, first, winner });
                has_rolled |= battle.rolled_dice();
                is_exact = !has_rolled && index + 1 - self.battles.start == seats;
                if end.load(Relaxed) < self.number {
                    return Err(Diagnostic::new("an earlier battle has failed"));
                } else if is_exact || has_filled_up() {
                    break;
                }
            }
            Side::BOTH.into_iter().for_each(|first| record.add_tallies(&battles[first], first));
            notes.take_from(&engine);
            if has_filled_up() {
                self.engines.discard_last_used();
            }
        }
        if is_exact {
            record.mark_exact();
        }
        Ok(record)
    }

    /// Ends the queue here, unless this batch or an earlier one has already done so.
    pub(super) fn fail(&self, fault: Diagnostic, battle: Option<Rerun>) -> Diagnostic {
        let mut earliest = lock(&self.queue.failure);
        if self.number < self.queue.end.fetch_min(self.number, Relaxed) {
            *earliest = Some((fault.clone(), battle));
        }
        fault
    }
}
