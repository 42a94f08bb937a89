//! Counts what each submission's scripts use in a contest's battle, and says whose a fault is.

use std::cell::RefCell;
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use crate::api::Api;
use crate::battle::{Entity, Hook, Script, ScriptId, Word};
use crate::diagnostic::{Diagnostic, Place, Result};
use crate::limits::exceeded;

/// Once one script has set another off so often in one call, it pays for it. So nobody can run up the opponent's bill.
const MOST_PROVOCATIONS: u32 = 20;

/// It counts nothing until it is started.
#[derive(Default)]
pub(crate) struct Meter(RefCell<Option<Readings>>);

struct Readings {
    bills: Vec<Bill>,
    /// Who pays for each hook that is running.
    payers: Vec<Option<usize>>,
    /// How often each script's `self` has been set off within the outermost.
    provocations: FxHashMap<u64, u32>,
    since: Instant,
    last_author: Option<usize>,
    /// Who is to blame for a fault, and whether that holds wherever the fault points.
    culprit: Option<(usize, bool)>,
}

struct Bill {
    author: usize,
    steps: usize,
    time: Duration,
    last_hook: (ScriptId, Hook),
    time_by_hook: FxHashMap<(ScriptId, Hook), Duration>,
}

impl Meter {
    /// Starts a battle.
    pub fn start(&self) {
        let mut readings = self.0.borrow_mut();
        let readings = readings.get_or_insert_with(|| Readings {
            bills: Vec::new(),
            payers: Vec::new(),
            provocations: FxHashMap::default(),
            since: Instant::now(),
            last_author: None,
            culprit: None,
        });
        readings.bills.iter_mut().for_each(|bill| bill.steps = 0);
        (readings.last_author, readings.culprit) = (None, None);
    }

    pub fn forget_times(&self) {
        self.0.borrow_mut().iter_mut().for_each(|readings| readings.bills.clear());
    }
}

impl Readings {
    /// Charges the time since the last call to the hook that is running, and returns its bill.
    fn charge_time(&mut self) -> Option<&mut Bill> {
        let now = Instant::now();
        let elapsed = now - std::mem::replace(&mut self.since, now);
        let payer = (*self.payers.last()?)?;
        let bill = self.bills.iter_mut().find(|bill| bill.author == payer)?;
        bill.time += elapsed;
        *bill.time_by_hook.entry(bill.last_hook).or_default() += elapsed;
        Some(bill)
    }

    fn enter(&mut self, script: &Script, hook: Hook, this: Entity) {
        self.charge_time();
        let mut payer = script.author;
        if let Some(&caller) = self.payers.last() {
            let count = self.provocations.entry(Word::from(this).0).or_default();
            *count += 1;
            payer = if *count > MOST_PROVOCATIONS || payer.is_none() { caller } else { payer };
        } else if !self.provocations.is_empty() {
            self.provocations.clear();
        }
        if let Some(author) = script.author {
            let last_hook = (script.id, hook);
            match self.bills.iter_mut().find(|bill| bill.author == author) {
                Some(bill) => bill.last_hook = last_hook,
                None => self.bills.push(Bill {
                    author,
                    steps: 0,
                    time: Duration::ZERO,
                    last_hook,
                    time_by_hook: FxHashMap::default(),
                }),
            }
        }
        self.payers.push(payer);
    }

    /// The one who pays for most of the hooks that are running.
    fn deepest(&self) -> Option<usize> {
        let count = |payer: &&usize| self.payers.iter().filter(|other| **other == Some(**payer)).count();
        self.payers.iter().flatten().max_by_key(count).copied()
    }
}

impl Api {
    /// Runs a hook that has steps of its own, with its author's names and on its author's account.
    pub(super) fn run_for_author<T>(
        &self,
        (script, hook, this): (&Script, Hook, Entity),
        run: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        self.meter.0.borrow_mut().iter_mut().for_each(|readings| readings.enter(script, hook, this));
        let result = self.as_author(script.author, run);
        let (mut readings, limits) = (self.meter.0.borrow_mut(), &self.sandbox.limits);
        let Some(readings) = readings.as_mut() else { return result };
        let overdrawn = readings.charge_time().and_then(|bill| {
            bill.steps += self.sandbox.hook_steps_taken() + 1;
            (bill.steps > limits.contest_steps).then_some((bill.author, bill.last_hook))
        });
        let result = result.and_then(|value| {
            let Some((author, last_hook)) = overdrawn else { return Ok(value) };
            readings.culprit = Some((author, true));
            let fault =
                exceeded("its scripts ran too long in one battle", "contest_steps", limits.contest_steps);
            Err(self.sandbox.stop(fault.maybe_at(self.place_of(last_hook).as_ref())))
        });
        if result.is_err() && readings.culprit.is_none() {
            let is_too_deep = readings.payers.len() + 1 >= limits.hook_depth;
            let culprit = if is_too_deep { readings.deepest() } else { script.author };
            readings.culprit = culprit.map(|culprit| (culprit, is_too_deep));
        }
        readings.last_author = script.author;
        readings.payers.pop();
        result
    }

    fn place_of(&self, (script, hook): (ScriptId, Hook)) -> Option<Place> {
        self.sandbox.definition(&self.hook_function(&self.bridge.host.script(script), hook).ok()?)
    }

    /// The submission whose scripts have taken longest, how long, and the hook that took most of that.
    pub fn slowest_author(&self) -> Option<(usize, Duration, Option<Place>)> {
        let readings = self.meter.0.borrow();
        let slowest = readings.as_ref()?.bills.iter().max_by_key(|bill| bill.time)?;
        let hook = slowest.time_by_hook.iter().max_by_key(|(_, time)| **time);
        Some((slowest.author, slowest.time, hook.and_then(|(&hook, _)| self.place_of(hook))))
    }

    /// The submission that `fault` points into; or else the one whose hook was running, or had just returned.
    pub fn author_of(&self, fault: &Diagnostic) -> Option<usize> {
        let readings = self.meter.0.borrow();
        let Readings { bills, culprit, last_author, .. } = readings.as_ref()?;
        let holds_it = |&author: &usize| {
            let pack = self.packs.submissions[author].list.last();
            pack.zip(fault.place()).is_some_and(|(pack, place)| pack.folder.holds(&place.source))
        };
        match *culprit {
            Some((culprit, true)) => Some(culprit),
            _ => bills
                .iter()
                .map(|bill| bill.author)
                .find(holds_it)
                .or(culprit.map(|(culprit, _)| culprit))
                .or(*last_author),
        }
    }
}
