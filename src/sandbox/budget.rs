//! Counts what a job uses: steps, turns, time and memory.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Once;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use cpu_time::ThreadTime;

use super::Sandbox;
use crate::diagnostic::{Diagnostic, Result};
use crate::limits::{MEGABYTE, exceeded};

/// Steps alone miss a loop whose every step is costly, and reading a clock at each step is slow.
/// So one thread beats, and a script reads the clock when it sees a new beat.
static BEAT: AtomicU32 = AtomicU32::new(0);

/// What a job may use of its thread's stack, the same on any thread that has room. Unoptimised frames are larger.
const MOST_STACK: usize = if cfg!(debug_assertions) { 4 } else { 1 } * MEGABYTE;

fn start_beating() {
    static STARTED: Once = Once::new();
    STARTED.call_once(|| {
        // Without the thread, which only a starved system refuses, steps still end a loop.
        let _ = std::thread::Builder::new().spawn(|| {
            loop {
                std::thread::sleep(Duration::from_millis(50));
                BEAT.fetch_add(1, Ordering::Relaxed);
            }
        });
    });
}

pub(super) struct Budget {
    is_in_job: Cell<bool>,
    steps_left: Cell<i64>,
    is_in_hook: Cell<bool>,
    turns: Cell<usize>,
    /// How far down the thread's stack may grow in this job; 0 between jobs.
    stack_floor: Cell<usize>,
    beat: Cell<u32>,
    started: Cell<Option<ThreadTime>>,
    /// What other threads have used for the job, for its loading, and for the series.
    elsewhere: Cell<Duration>,
    loading: Cell<Duration>,
    series_elsewhere: Cell<Duration>,
    /// When a series of jobs began, whose number is up to a pack.
    series_started: Cell<Option<ThreadTime>>,
    is_series_over: Cell<bool>,
    /// While a job is paused for others: since when, and how many turns they have played.
    pause: Cell<Option<(ThreadTime, u32)>>,
    /// The limit that ended the job. It is raised again at each step, so `pcall` cannot hold it.
    overrun: RefCell<Option<Diagnostic>>,
    held: Rc<Cell<usize>>,
    collect_at: Cell<usize>,
}

impl Budget {
    pub fn new() -> Self {
        start_beating();
        Self {
            is_in_job: Cell::new(false),
            steps_left: Cell::new(i64::MAX),
            is_in_hook: Cell::new(false),
            turns: Cell::new(0),
            stack_floor: Cell::new(0),
            beat: Cell::new(0),
            started: Cell::new(None),
            elsewhere: Cell::default(),
            loading: Cell::default(),
            series_elsewhere: Cell::default(),
            series_started: Cell::new(None),
            is_series_over: Cell::new(false),
            pause: Cell::new(None),
            overrun: RefCell::new(None),
            held: Rc::default(),
            collect_at: Cell::new(0),
        }
    }
}

#[inline(always)]
fn stack_position() -> usize {
    let marker = 0u8;
    std::ptr::from_ref(&marker).addr()
}

fn allowance(limit: usize) -> i64 {
    limit.try_into().unwrap_or(i64::MAX)
}

impl Sandbox {
    /// Runs `work` on a fresh budget; inside another job, on that job's.
    #[inline]
    pub fn job<T>(&self, work: impl FnOnce() -> T) -> T {
        let began = self.begin_job();
        let result = work();
        self.end_job(began);
        result
    }

    /// From now on all jobs together are bounded too, for a command in which a pack decides how many there are.
    pub fn begin_series(&self) {
        self.budget.series_started.set(ThreadTime::try_now().ok());
        self.budget.series_elsewhere.take();
        self.budget.is_series_over.set(false);
    }

    /// Whether the series has had its time, so that every job now fails at once.
    pub fn is_series_over(&self) -> bool {
        self.budget.is_series_over.get()
    }

    /// Whether a new job began, which is for `end_job` to know.
    pub fn begin_job(&self) -> bool {
        let budget = &self.budget;
        let is_new = !budget.is_in_job.replace(true);
        if is_new {
            budget.steps_left.set(allowance(self.limits.steps));
            budget.turns.set(0);
            let room = stacker::remaining_stack().map_or(MEGABYTE / 2, |left| MOST_STACK.min(left / 4 * 3));
            budget.stack_floor.set(stack_position().saturating_sub(room));
            if budget.is_series_over.get() {
                budget.steps_left.set(-1);
            }
            budget.started.set(None);
            budget.elsewhere.take();
            budget.loading.take();
            if budget.overrun.take().is_some() {
                self.clear_up();
            }
        }
        is_new
    }

    /// Frees what a stopped job left behind: Luau does not collect when it runs out of memory.
    #[cold]
    fn clear_up(&self) {
        if let Ok(lua) = self.living() {
            let _ = lua.gc_collect();
        }
    }

    pub fn end_job(&self, began: bool) {
        if began {
            self.budget.is_in_job.set(false);
            self.budget.stack_floor.set(0);
        }
    }

    /// Lets `work` run jobs of its own, which cost this one nothing. If one is stopped, so is this.
    /// Together they have one job's time, and a millisecond for each turn that they play.
    pub fn pause_job(&self, work: impl FnOnce()) {
        let budget = &self.budget;
        if self.overrun().is_some() {
            return work();
        }
        let used = budget.started.get().and_then(|started| started.try_elapsed().ok()).unwrap_or_default();
        let (used, loading) = (used + budget.elsewhere.get(), budget.loading.get());
        let (steps, turns, floor) = (budget.steps_left.get(), budget.turns.get(), budget.stack_floor.get());
        let (was_in_job, was_in_hook) = (budget.is_in_job.replace(false), budget.is_in_hook.replace(false));
        let outer = budget.pause.replace(ThreadTime::try_now().ok().map(|now| (now, 0)));
        work();
        budget.pause.set(outer);
        budget.is_in_job.set(was_in_job);
        budget.is_in_hook.set(was_in_hook);
        budget.steps_left.set(if self.overrun().is_some() { -1 } else { steps });
        budget.turns.set(turns);
        budget.stack_floor.set(floor);
        budget.started.set(None);
        budget.elsewhere.set(used);
        budget.loading.set(loading);
    }

    /// Runs a battle hook on steps of its own, so that a remembered one costs its caller the same.
    #[inline(always)]
    pub fn with_hook_steps<T>(&self, hook: impl FnOnce() -> T) -> T {
        let budget = &self.budget;
        let outer = budget.steps_left.replace(allowance(self.limits.hook_steps));
        let was_in_hook = budget.is_in_hook.replace(true);
        let result = hook();
        budget.is_in_hook.set(was_in_hook);
        // A hook that was stopped stops its caller too.
        budget.steps_left.update(|left| if left < 0 { left } else { outer });
        result
    }

    /// Counts work that the host does for a script, and stops a job that has had its share.
    #[inline]
    pub fn spend(&self, steps: usize) -> Result<()> {
        let budget = &self.budget;
        let left = budget.steps_left.get().saturating_sub(allowance(steps)).max(-1);
        budget.steps_left.set(left);
        if left < 0 || budget.beat.get() != BEAT.load(Ordering::Relaxed) { self.audit() } else { Ok(()) }
    }

    /// Counts one step of a script, and says whether the budget needs a look.
    #[inline(always)]
    pub(super) fn count_step(&self) -> bool {
        let left = self.budget.steps_left.get().wrapping_sub(1);
        self.budget.steps_left.set(left);
        left < 0 || self.budget.beat.get() != BEAT.load(Ordering::Relaxed) || self.is_too_deep()
    }

    #[inline(always)]
    fn is_too_deep(&self) -> bool {
        stack_position() < self.budget.stack_floor.get()
    }

    /// Luau bounds how its calls nest, but knows nothing of the host's, nor of the size of the thread's stack.
    #[inline(always)]
    pub(super) fn check_native_stack(&self) -> Result<()> {
        if self.is_too_deep() {
            Err(self.stop(Diagnostic::new("stack overflow: calls are nested too deeply")))
        } else {
            Ok(())
        }
    }

    /// Counts turns of battle, which need not run any script.
    pub fn spend_turns(&self, turns: usize) -> Result<()> {
        self.budget.turns.update(|played| played + turns);
        if let Some((since, played)) = self.budget.pause.get() {
            self.budget.pause.set(Some((since, played.saturating_add(turns as u32))));
        }
        if self.budget.turns.get() > self.limits.turns {
            return Err(self.stop(exceeded("too many turns were played", "turns", self.limits.turns)));
        }
        self.spend(0)
    }

    /// Counts processor time that another thread has used for the job.
    pub(super) fn spend_time(&self, used: Duration) -> Result<()> {
        self.budget.elsewhere.update(|before| before + used);
        self.budget.series_elsewhere.update(|before| before + used);
        self.spend(0)
    }

    pub(super) fn spend_loading_time(&self, used: Duration) -> Result<()> {
        let most = self.limits.load_milliseconds;
        self.budget.loading.update(|before| before + used);
        if self.budget.loading.get() > Duration::from_millis(most as u64) {
            return Err(self.stop(exceeded("reading these files takes too long", "load_milliseconds", most)));
        }
        Ok(())
    }

    #[cold]
    fn audit(&self) -> Result<()> {
        let (budget, limits) = (&self.budget, &self.limits);
        if let Some(overrun) = self.overrun() {
            return Err(overrun);
        }
        let endless = |name, value| {
            self.stop(exceeded("the script ran too long", name, value).hint("is this an endless loop?"))
        };
        let too_long_in_all =
            || self.stop(exceeded("the scripts ran too long in all", "total_seconds", limits.total_seconds));
        if budget.is_series_over.get() {
            return Err(too_long_in_all());
        } else if budget.steps_left.get() < 0 {
            let in_hook = budget.is_in_hook.get();
            return Err(if in_hook {
                endless("hook_steps", limits.hook_steps)
            } else {
                endless("steps", limits.steps)
            });
        }
        budget.beat.set(BEAT.load(Ordering::Relaxed));
        // The processor's time, not the wall's: a busy machine or a slow pipe is not the script's fault.
        let Ok(now) = ThreadTime::try_now() else { return Ok(()) };
        if budget.series_started.get().is_some_and(|started| {
            (now.duration_since(started) + budget.series_elsewhere.get()).as_secs()
                >= limits.total_seconds as u64
        }) {
            budget.is_series_over.set(true);
            return Err(too_long_in_all());
        }
        let for_one_job = Duration::from_millis(limits.milliseconds as u64);
        if let Some((since, turns)) = budget.pause.get()
            && now.duration_since(since) > for_one_job + Duration::from_millis(turns.into())
        {
            let what = "the scripts take over a millisecond a turn, which is too slow to practise with";
            return Err(self.stop(exceeded(what, "milliseconds", limits.milliseconds)));
        }
        let started = budget.started.get().unwrap_or(now);
        budget.started.set(Some(started));
        let allowed = for_one_job + Duration::from_micros(budget.turns.get() as u64);
        if now.duration_since(started) + budget.elsewhere.get() > allowed {
            Err(endless("milliseconds", limits.milliseconds))
        } else {
            Ok(())
        }
    }

    /// Ends the job with `fault`, which no script can catch.
    pub fn stop(&self, fault: Diagnostic) -> Diagnostic {
        self.budget.steps_left.set(-1);
        self.budget.overrun.borrow_mut().get_or_insert(fault).clone()
    }

    /// The limit that ended the current or the last job.
    pub fn overrun(&self) -> Option<Diagnostic> {
        self.budget.overrun.borrow().clone()
    }

    /// Remembers where the script was when it was first stopped.
    pub(super) fn place_overrun(&self, placed: &Diagnostic) {
        if let Some(overrun) =
            self.budget.overrun.borrow_mut().as_mut().filter(|overrun| overrun.place().is_none())
        {
            *overrun = placed.clone();
        }
    }

    pub fn out_of_memory(&self) -> Diagnostic {
        self.stop(exceeded(
            "the script used too much memory",
            "memory_megabytes",
            self.limits.memory_megabytes,
        ))
    }

    /// The bytes that scripts keep, once their garbage has been collected.
    pub fn memory_kept(&self) -> usize {
        self.clear_up();
        self.lua().used_memory() + self.budget.held.get()
    }

    /// The steps that the hook that is running has taken, without the hooks that it has set off.
    pub fn hook_steps_taken(&self) -> usize {
        self.limits.hook_steps.saturating_sub(self.budget.steps_left.get().max(0) as usize)
    }

    /// An empty account for memory that Rust holds on a script's behalf.
    pub fn account(&self) -> Account {
        Account { bytes: Cell::new(0), total: self.budget.held.clone() }
    }

    /// Sets what `account` holds. Lua cannot see this memory, so it also decides when to collect.
    pub fn hold(&self, account: &Account, bytes: usize) -> Result<()> {
        let Budget { held, collect_at, .. } = &self.budget;
        held.set((held.get() - account.bytes.replace(bytes)).saturating_add(bytes));
        if held.get() <= collect_at.get() {
            return Ok(());
        }
        let lua = self.lua();
        if held.get() > 4 * MEGABYTE {
            lua.gc_collect()?;
        }
        let room = self.limits.memory_megabytes.saturating_mul(MEGABYTE).saturating_sub(lua.used_memory());
        collect_at
            .set(room.min(held.get().saturating_mul(2).saturating_add(lua.used_memory()).max(4 * MEGABYTE)));
        if held.get() > room { Err(self.out_of_memory()) } else { Ok(()) }
    }
}

/// Memory that counts against the scripts' limit until this is dropped.
pub(crate) struct Account {
    bytes: Cell<usize>,
    total: Rc<Cell<usize>>,
}

impl Drop for Account {
    fn drop(&mut self) {
        self.total.update(|total| total.saturating_sub(self.bytes.get()));
    }
}
