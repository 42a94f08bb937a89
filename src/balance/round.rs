//! Cuts match-ups into batches of battles, and plays a batch.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::Plan;
use super::bout::{Bout, Played, Record, reseat};
use super::crew::Engines;
use crate::battle::Side;
use crate::diagnostic::{Diagnostic, Result};
use crate::random::derive_seed;

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Match-ups cut into batches, which threads take in order.
pub(super) struct Round<'a> {
    plan: &'a Plan,
    has_printed: &'a Arc<AtomicBool>,
    pub threads: usize,
    batch_size: u64,
    batches_each: u64,
    batches: u64,
    next: AtomicU64,
    /// The number of the earliest batch that has failed, or else of the one after the last.
    end: AtomicU64,
    fault: Mutex<Option<Diagnostic>>,
}

impl<'a> Round<'a> {
    pub fn new(plan: &'a Plan, count: usize, has_printed: &'a Arc<AtomicBool>) -> Self {
        let (threads, battles) = (plan.thread_count(), u64::from(plan.battle_count()));
        // Small enough that the threads end together and progress shows. Even, to start in the first seat.
        let batch_size = (battles.saturating_mul(count as u64) / (128 * threads as u64)).clamp(2, 8_192) & !1;
        let batches_each = battles.div_ceil(batch_size);
        let batches = batches_each * count as u64;
        let (next, end, fault) = (0.into(), batches.into(), Mutex::new(None));
        Self { plan, has_printed, threads, batch_size, batches_each, batches, next, end, fault }
    }

    pub fn has_work(&self) -> bool {
        self.next.load(Relaxed) < self.end.load(Relaxed)
    }

    /// The next batch, and the number of its match-up.
    pub fn take(
        &'a self,
        engines: &'a Engines,
        on_progress: Option<&dyn Fn(f64)>,
    ) -> Option<(usize, Batch<'a>)> {
        let number = self.next.fetch_add(1, Relaxed);
        if number >= self.end.load(Relaxed) {
            return None;
        }
        on_progress.inspect(|report| report(number as f64 / self.batches as f64));
        let start = number % self.batches_each * self.batch_size;
        let end = (start + self.batch_size).min(self.plan.battle_count().into());
        let batch = Batch { round: self, engines, number, battles: start as u32..end as u32 };
        Some(((number / self.batches_each) as usize, batch))
    }

    /// The fault of the earliest batch that has failed.
    pub fn take_fault(&self) -> Option<Diagnostic> {
        lock(&self.fault).take()
    }

    pub fn fail(&self, number: u64, fault: Diagnostic) {
        let mut earliest = lock(&self.fault);
        if number < self.end.fetch_min(number, Relaxed) {
            *earliest = Some(fault);
        }
    }
}

/// Some of a match-up's battles, for one thread to play.
pub(super) struct Batch<'a> {
    round: &'a Round<'a>,
    engines: &'a Engines,
    pub number: u64,
    battles: Range<u32>,
}

impl Batch<'_> {
    /// Plays them, the seats changing with each. Says whether no seat order rolled dice, in which
    /// case each was played only once.
    pub fn play(&self, bout: Bout, record: &mut impl Record) -> Result<bool> {
        let Round { plan, has_printed, end, .. } = self.round;
        let seats = plan.seats();
        let streams = Side::BOTH.map(|first| bout.stream(plan, first));
        let (mut indexes, mut has_rolled) = (self.battles.clone(), false);
        while !indexes.is_empty() {
            let engine = self.engines.get(&bout.edition.packs, has_printed)?;
            let mut battles = [bout.seat(&engine, plan, Side::One)?, bout.seat(&engine, plan, Side::Two)?];
            // Packs that crowd an engine just by loading would crowd the next one too.
            let (was_crowded, mut is_exact) = (engine.is_crowded(), false);
            let has_filled_up = || engine.is_crowded() && !was_crowded;
            for index in indexes.by_ref() {
                let (first, number) = plan.place_of(index);
                let (battle, seed) = (&mut battles[first], derive_seed(streams[first], number.into()));
                let outcome = battle.play(seed).map_err(|fault| bout.explain(plan, first, seed, fault))?;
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
            if has_filled_up() {
                self.engines.discard_last_used();
            }
            if is_exact {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
