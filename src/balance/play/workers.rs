//! Shares match-ups out among threads, each of which keeps engines of its own.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::batch::{Queue, lock};
use super::engines::{Engines, Notes};
use super::{Batch, Merge, Plan, Rerun};
use crate::diagnostic::{Diagnostics, Result};
use crate::engine::Engine;
use crate::limits::MEGABYTE;
use crate::pack::Packs;

/// The calling thread, and others that join it when there is enough to do.
#[derive(Default)]
pub(crate) struct Workers {
    engines: Engines,
    pool: OnceCell<Option<ThreadPool>>,
    pub notes: Arc<Notes>,
    /// The battle that has the last fault, if a battle has it.
    pub failed_battle: Cell<Option<Rerun>>,
    /// Is told what share of the expected match-ups has been played.
    pub on_progress: Option<Box<dyn Fn(f64)>>,
    /// How many battles have been planned so far, and how many are expected in all.
    progress: Cell<[f64; 2]>,
}

impl Workers {
    /// Work that is over sooner than this is not worth another thread's engine.
    const HEAD_START: Duration = Duration::from_millis(2);

    pub fn new(plan: &Plan) -> Self {
        let notes = Notes { costs: plan.times_hooks.then(Mutex::default), ..Notes::default() };
        Self { notes: Arc::new(notes), ..Self::default() }
    }

    pub fn engine(&self, packs: &Arc<Packs>) -> Result<Rc<Engine>, Diagnostics> {
        self.engines.get(packs, &self.notes)
    }

    /// Starts progress afresh, to be measured over about so many match-ups like those of `plan`.
    pub fn expect(&self, plan: &Plan, match_ups: usize) {
        self.progress.set([0.0, f64::from(plan.battle_count()) * match_ups as f64]);
    }

    /// Plays `count` match-ups. `play` is given the number of one, and a batch of its battles.
    /// The error is that of the earliest battle that fails, whichever thread met which first.
    pub fn play<T: Merge>(
        &self,
        plan: &Plan,
        count: usize,
        play: impl Fn(usize, &Batch) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let queue = Queue::new(plan, count, &self.notes);
        let results: Vec<Mutex<Option<T>>> = (0..count).map(|_| Mutex::new(None)).collect();
        let work = |engines: &Engines, goes_on: &dyn Fn() -> bool| {
            while goes_on()
                && let Some((index, batch)) = queue.take(engines)
            {
                if lock(&results[index]).as_ref().is_some_and(T::is_exact) {
                    continue;
                }
                match play(index, &batch) {
                    Ok(part) => match &mut *lock(&results[index]) {
                        Some(sum) => sum.merge(part),
                        first => *first = Some(part),
                    },
                    Err(fault) => drop(batch.fail(fault, None)),
                }
            }
        };
        let ([done, expected], planned) =
            (self.progress.get(), f64::from(plan.battle_count()) * count as f64);
        self.progress.set([done + planned, expected]);
        let work_here = |goes_on: &dyn Fn() -> bool| {
            work(&self.engines, &|| {
                let share = (done + planned * queue.share_taken()) / expected.max(done + planned).max(1.0);
                self.on_progress.iter().for_each(|report| report(share));
                goes_on()
            });
        };
        let started = Instant::now();
        work_here(&|| queue.threads == 1 || started.elapsed() < Self::HEAD_START);
        match queue.has_work().then(|| self.pool(queue.threads)).flatten() {
            Some(pool) => pool.in_place_scope(|scope| {
                thread_local!(static ENGINES: Engines = Engines::default());
                scope.spawn_broadcast(|_, _| ENGINES.with(|engines| work(engines, &|| true)));
                work_here(&|| true);
            }),
            None => work_here(&|| true),
        }
        if let Some((fault, battle)) = lock(&queue.failure).take() {
            self.failed_battle.set(battle);
            return Err(fault);
        }
        Ok(results.into_iter().filter_map(|result| result.into_inner().ok().flatten()).collect())
    }

    /// If the system has no threads to give, the caller plays alone.
    fn pool(&self, threads: usize) -> Option<&ThreadPool> {
        let build =
            || ThreadPoolBuilder::new().num_threads(threads - 1).stack_size(16 * MEGABYTE).build().ok();
        self.pool.get_or_init(build).as_ref()
    }
}
