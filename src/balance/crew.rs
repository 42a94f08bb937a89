//! Shares match-ups out among threads, each of which keeps engines of its own.

use std::cell::{Cell, OnceCell, RefCell};
use std::ops::Range;
use std::rc::Rc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::Plan;
use super::bout::{Bout, Played, Record, reseat};
use crate::battle::{Pace, Side};
use crate::diagnostic::{Diagnostic, Diagnostics, Result};
use crate::engine::{Engine, Options};
use crate::limits::MEGABYTE;
use crate::pack::Packs;
use crate::random::derive_seed;

/// The result of some of a match-up's battles. The order in which parts are joined must not matter.
pub(super) trait Part: Send + Sized {
    /// Whether it rolled no dice, and so is the whole result.
    fn is_exact(&self) -> bool;

    /// Adds a part when neither is exact.
    fn absorb(&mut self, other: Self);

    fn join(&mut self, other: Self) {
        match (self.is_exact(), other.is_exact()) {
            (true, _) => {}
            (false, true) => *self = other,
            (false, false) => self.absorb(other),
        }
    }
}

impl<T: Part> Part for Vec<T> {
    fn is_exact(&self) -> bool {
        self.iter().all(T::is_exact)
    }

    fn absorb(&mut self, other: Self) {
        self.iter_mut().zip(other).for_each(|(sum, part)| sum.join(part));
    }
}

/// One thread's engines, the last used first. A comparison needs two.
#[derive(Default)]
struct Engines(RefCell<Vec<Rc<Engine>>>);

impl Engines {
    fn get(&self, packs: &Arc<Packs>, has_printed: &Arc<AtomicBool>) -> Result<Rc<Engine>, Diagnostics> {
        let mut engines = self.0.borrow_mut();
        let engine = match engines.iter().position(|engine| Arc::ptr_eq(engine.packs(), packs)) {
            Some(index) => engines.remove(index),
            None => {
                engines.truncate(1);
                let has_printed = has_printed.clone();
                let printer = Rc::new(move |_, _: &str| has_printed.store(true, Relaxed));
                let pace = if packs.limits.remembered_requests == 0 { Pace::Plain } else { Pace::Remember };
                Rc::new(Engine::new(packs.clone(), Options { printer, pace })?)
            }
        };
        engines.insert(0, engine.clone());
        Ok(engine)
    }

    fn discard_last_used(&self) {
        self.0.borrow_mut().remove(0);
    }
}

/// The calling thread, and others that join it when there is enough to do.
#[derive(Default)]
pub(super) struct Crew {
    engines: Engines,
    pool: OnceCell<Option<ThreadPool>>,
    pub has_printed: Arc<AtomicBool>,
    /// Is told what share of the expected rounds has been played.
    pub on_progress: Option<Box<dyn Fn(f64)>>,
    /// How many rounds have been played, and how many are expected.
    rounds: Cell<[usize; 2]>,
}

impl Crew {
    /// Work that is over sooner than this is not worth another thread's engine.
    const HEAD_START: Duration = Duration::from_millis(2);

    pub fn engine(&self, packs: &Arc<Packs>) -> Result<Rc<Engine>, Diagnostics> {
        self.engines.get(packs, &self.has_printed)
    }

    /// Says that progress is to be measured over about so many rounds, and not over each.
    pub fn expect_rounds(&self, count: usize) {
        self.rounds.set([0, count]);
    }

    /// Plays a round of `count` match-ups. `play` is given the number of one, and a batch of its battles.
    /// The error is that of the earliest battle that fails, whichever thread met which first.
    pub fn play<T: Part>(
        &self,
        plan: &Plan,
        count: usize,
        play: impl Fn(usize, &Batch) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let round = Round::new(plan, count, &self.has_printed);
        let results: Vec<Mutex<Option<T>>> = (0..count).map(|_| Mutex::new(None)).collect();
        let work = |engines: &Engines, on_progress: Option<&dyn Fn(f64)>, goes_on: &dyn Fn() -> bool| {
            while goes_on()
                && let Some((index, batch)) = round.take(engines, on_progress)
            {
                if lock(&results[index]).as_ref().is_some_and(T::is_exact) {
                    continue;
                }
                match play(index, &batch).map(|part| (part, lock(&results[index]))) {
                    Ok((part, mut result)) => match &mut *result {
                        Some(sum) => sum.join(part),
                        result => *result = Some(part),
                    },
                    Err(fault) => round.fail(batch.number, fault),
                }
            }
        };
        let [done, expected] = self.rounds.get();
        self.rounds.set([done + usize::from(done + 1 < expected), expected]);
        let report = |share| {
            self.on_progress.iter().for_each(|report| report((done as f64 + share) / expected.max(1) as f64));
        };
        let (started, on_progress) = (Instant::now(), Some(&report as &dyn Fn(f64)));
        work(&self.engines, on_progress, &|| round.threads == 1 || started.elapsed() < Self::HEAD_START);
        let finish = || work(&self.engines, on_progress, &|| true);
        match round.has_work().then(|| self.pool(round.threads)).flatten() {
            Some(pool) => pool.in_place_scope(|scope| {
                thread_local!(static ENGINES: Engines = Engines::default());
                scope.spawn_broadcast(|_, _| ENGINES.with(|engines| work(engines, None, &|| true)));
                finish();
            }),
            None => finish(),
        }
        let fault = lock(&round.fault).take();
        let results = results.into_iter().filter_map(|result| result.into_inner().ok().flatten());
        fault.map_or_else(|| Ok(results.collect()), Err)
    }

    /// If the system has no threads to give, the caller plays alone.
    fn pool(&self, threads: usize) -> Option<&ThreadPool> {
        let build =
            || ThreadPoolBuilder::new().num_threads(threads - 1).stack_size(16 * MEGABYTE).build().ok();
        self.pool.get_or_init(build).as_ref()
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Match-ups cut into batches, which threads take in order.
struct Round<'a> {
    plan: &'a Plan,
    has_printed: &'a Arc<AtomicBool>,
    threads: usize,
    batch_size: u64,
    batches_each: u64,
    batches: u64,
    next: AtomicU64,
    /// The number of the earliest batch that has failed, or else of the one after the last.
    end: AtomicU64,
    fault: Mutex<Option<Diagnostic>>,
}

impl<'a> Round<'a> {
    fn new(plan: &'a Plan, count: usize, has_printed: &'a Arc<AtomicBool>) -> Self {
        let (threads, battles) = (plan.thread_count(), u64::from(plan.battle_count()));
        // Small enough that the threads end together and progress shows. Even, to start in the first seat.
        let batch_size = (battles.saturating_mul(count as u64) / (128 * threads as u64)).clamp(2, 8_192) & !1;
        let batches_each = battles.div_ceil(batch_size);
        let batches = batches_each * count as u64;
        let (next, end, fault) = (0.into(), batches.into(), Mutex::new(None));
        Self { plan, has_printed, threads, batch_size, batches_each, batches, next, end, fault }
    }

    fn has_work(&self) -> bool {
        self.next.load(Relaxed) < self.end.load(Relaxed)
    }

    /// The next batch, and the number of its match-up.
    fn take(&'a self, engines: &'a Engines, on_progress: Option<&dyn Fn(f64)>) -> Option<(usize, Batch<'a>)> {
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

    fn fail(&self, number: u64, fault: Diagnostic) {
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
    number: u64,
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
