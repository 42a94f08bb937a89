//! Charges a battle's turns to the job that plays it.

use crate::battle::position::Credit;
use crate::battle::{Battle, Side};
use crate::diagnostic::{Diagnostic, Result};
use crate::limits::{MEGABYTE, exceeded};

#[derive(Clone, Default)]
pub(in crate::battle) struct Budget {
    /// Hooks and events to go before the job is next charged.
    pub work_left: i32,
    pub turns_charged: u32,
    /// The turn that must end with a review. It is 0 once something has happened that needs one.
    pub next_review: u32,
}

impl Budget {
    /// Work, and turns, between two looks at the job's budget.
    pub const STRETCH: u16 = 256;
}

impl Battle {
    /// Does `work` as a job, and says in which turn of which battle it failed.
    #[inline]
    pub(in crate::battle) fn as_job<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        // A hook in a `run` script can play battles of its own.
        let outer = self.host.battles_running.get();
        self.check_depth(outer)?;
        let began = self.host.scripts.begin_job();
        self.host.battles_running.set(outer + 1);
        self.runner.chance.follow_test(self.host.has_fixed_dice.get());
        let result = work(self).and_then(|value| self.charge().map(|()| value));
        self.host.battles_running.set(outer);
        self.runner.scope.credit = Credit::NONE;
        self.host.scripts.end_job(began);
        result.map_err(|fault| self.say_when(fault))
    }

    #[cold]
    fn say_when(&self, fault: Diagnostic) -> Diagnostic {
        let [one, two] = Side::BOTH.map(|side| self.team(side).name());
        match self.turn() {
            0 => fault.note(format!("at the start of {one} vs. {two}")),
            turn => fault.note(format!("in turn {turn} of {one} vs. {two}")),
        }
    }

    #[inline(always)]
    pub(in crate::battle) fn check_depth(&self, depth: u32) -> Result<()> {
        let most = self.host.limits.hook_depth;
        if (depth as usize) < most {
            return Ok(());
        }
        Err(exceeded("these hooks set each other off without end", "hook_depth", most)
            .hint("let a hook that answers damage ignore `event.is_reaction`"))
    }

    /// Charges the job for the turns since the last time. A traced hook never passes Lua's own
    /// counter, so this is what stops a battle that goes on too long.
    pub(in crate::battle) fn charge(&mut self) -> Result<()> {
        let budget = &mut self.runner.budget;
        let turns = self.position.turn.saturating_sub(budget.turns_charged);
        (budget.turns_charged, budget.work_left) = (self.position.turn, Budget::STRETCH.into());
        let megabytes = self.host.limits.memory_megabytes;
        if self.runner.log_size() / MEGABYTE > megabytes / 2 {
            return Err(exceeded("this battle has too many events", "memory_megabytes", megabytes));
        }
        self.host.scripts.spend_turns(turns as usize)
    }

    /// Charges the job if it is time to.
    #[inline(always)]
    pub(in crate::battle) fn charge_when_due(&mut self) -> Result<()> {
        let Budget { work_left, turns_charged, .. } = self.runner.budget;
        let is_due =
            work_left < 0 || self.position.turn.wrapping_sub(turns_charged) >= Budget::STRETCH.into();
        if is_due { self.charge() } else { Ok(()) }
    }

    #[inline(always)]
    pub(in crate::battle) fn call_for_review(&mut self) {
        self.runner.budget.next_review = 0;
    }

    /// Puts off the next review for as long as nothing calls for one.
    #[inline(always)]
    pub(in crate::battle) fn put_off_review(&mut self) {
        let budget = &mut self.runner.budget;
        budget.next_review =
            budget.turns_charged.saturating_add(Budget::STRETCH.into()).min(self.setup.turn_limit);
    }
}
