//! Where the time goes, by hook.

use std::cell::{Cell, RefCell};
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use crate::battle::{Hook, ScriptId};
use crate::diagnostic::Diagnostic;

/// What one hook of one class has cost.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct HookCost {
    /// The name of the class.
    pub class: String,
    /// The name of the hook.
    pub hook: &'static str,
    /// How often it was called.
    pub calls: u64,
    /// How many of those calls Luau ran, whole or in part.
    pub calls_in_luau: u64,
    /// Its time, without that of the hooks that it set off.
    pub time: Duration,
    /// Why Luau will go on running some of its calls, if it will.
    pub reason: Option<Diagnostic>,
}

impl HookCost {
    pub(crate) fn add(&mut self, other: HookCost) {
        self.calls += other.calls;
        self.calls_in_luau += other.calls_in_luau;
        self.time += other.time;
        self.reason = self.reason.take().or(other.reason);
    }
}

#[derive(Default)]
pub(super) struct Profile {
    pub costs: RefCell<FxHashMap<(ScriptId, Hook), HookCost>>,
    /// The time of the hooks that the running one has set off.
    inner_time: Cell<Duration>,
}

impl Profile {
    pub fn time<T>(&self, hook: (ScriptId, Hook), work: impl FnOnce() -> T) -> T {
        let (outer, started) = (self.inner_time.take(), Instant::now());
        let (result, time) = (work(), started.elapsed());
        let mut costs = self.costs.borrow_mut();
        let cost = costs.entry(hook).or_default();
        cost.calls += 1;
        cost.time += time.saturating_sub(self.inner_time.replace(outer + time));
        result
    }
}
