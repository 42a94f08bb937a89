//! Shares match-ups out among threads, each of which keeps engines of its own.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::Plan;
use super::round::{Batch, Round, lock};
use crate::battle::Pace;
use crate::diagnostic::{Diagnostics, Result};
use crate::engine::{Engine, Options};
use crate::limits::MEGABYTE;
use crate::pack::Packs;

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
pub(super) struct Engines(RefCell<Vec<Rc<Engine>>>);

impl Engines {
    pub fn get(&self, packs: &Arc<Packs>, has_printed: &Arc<AtomicBool>) -> Result<Rc<Engine>, Diagnostics> {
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

    pub fn discard_last_used(&self) {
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
                match play(index, &batch) {
                    Ok(part) => match &mut *lock(&results[index]) {
                        Some(sum) => sum.join(part),
                        first => *first = Some(part),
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
        let fault = round.take_fault();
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
