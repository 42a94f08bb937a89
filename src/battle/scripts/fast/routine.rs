//! The form in which a battle runs a hook: a tree of small instructions, each of which jumps to the next.

use std::cell::Cell;

use super::arena::Arena;
use super::site::Site;
use crate::battle::rules::HookEvent;
use crate::battle::scripts::Call;
use crate::battle::{Battle, Entity, Hook, Word};
use crate::diagnostic::Result;

pub(super) trait Instruction {
    /// Runs it, and all that follow it. `last` is what the one before has given, which is much sooner
    /// at hand this way than from its slot.
    fn run(&self, battle: &mut Battle, event: &mut HookEvent, last: f64) -> Result<()>;
}

impl<F: Fn(&mut Battle, &mut HookEvent) -> Result<()>> Instruction for F {
    fn run(&self, battle: &mut Battle, event: &mut HookEvent, _: f64) -> Result<()> {
        self(battle, event)
    }
}

/// What an instruction does.
pub(super) trait Work<'a, T>: Fn(&mut Battle, &mut HookEvent) -> T + Copy + 'a {}

impl<'a, T, F: Fn(&mut Battle, &mut HookEvent) -> T + Copy + 'a> Work<'a, T> for F {}

/// A way on.
pub(in crate::battle) struct Link<'a>(pub(super) Cell<&'a dyn Instruction>);

impl<'a> Link<'a> {
    pub(super) const END: &'static dyn Instruction = &|_: &mut Battle, _: &mut HookEvent| Ok(());

    pub fn to_the_end() -> Self {
        Self(Cell::new(Self::END))
    }

    /// Leads to work that sees to all the rest of the hook.
    pub(super) fn lead_to(&self, arena: &'a Arena, rest: impl Work<'a, Result<()>>) {
        self.0.set(arena.add(rest));
    }

    #[inline(always)]
    pub fn follow(&self, battle: &mut Battle, event: &mut HookEvent) -> Result<()> {
        self.follow_with(battle, event, 0.0)
    }

    /// Follows one that has just been folded. If it leads to a routine's first instruction, that expects the amount.
    pub(super) fn follow_afresh(&self, battle: &mut Battle, event: &mut HookEvent) -> Result<()> {
        self.follow_with(battle, event, event.amount)
    }

    #[inline(always)]
    pub(super) fn follow_with(&self, battle: &mut Battle, event: &mut HookEvent, last: f64) -> Result<()> {
        self.0.get().run(battle, event, last)
    }
}

/// Where a routine starts.
pub(super) struct Entry<'a> {
    pub site: Site,
    pub first: Link<'a>,
    /// The event's amount as the call began, so that no instruction has to fetch it.
    pub amount: Cell<Word>,
}

impl Entry<'_> {
    pub fn new(site: Site) -> Self {
        Self { site, first: Link::to_the_end(), amount: Word::NIL.into() }
    }

    #[inline(always)]
    pub fn open(&self, hook: Option<Hook>, event: &HookEvent) -> &dyn Instruction {
        if hook.is_some_and(Hook::has_amount) {
            self.amount.set(Word::number(event.amount));
        }
        self.first.0.get()
    }
}

/// The routines that were last called.
pub(in crate::battle) struct AtHand<'a>([Cell<&'a Entry<'a>>; Site::AT_HAND]);

impl<'a> AtHand<'a> {
    pub(super) fn new(none: &'a Entry<'a>) -> Self {
        Self(std::array::from_fn(|_| none.into()))
    }

    #[inline(always)]
    pub(super) fn get(&self, site: Site) -> Option<&'a Entry<'a>> {
        let entry = self.0[site.index()].get();
        site.is(&entry.site).then_some(entry)
    }

    pub(super) fn keep(&self, entry: &'a Entry<'a>) {
        self.0[entry.site.index()].set(entry);
    }
}

/// A hook, folded for one site.
pub(super) struct Routine<'a> {
    pub entry: Entry<'a>,
    /// The call that it was first made for.
    pub call: Call,
    pub arena: &'a Arena,
    pub at_hand: &'a AtHand<'a>,
    /// The later part of a long path that is to run next, and whether one is running.
    sequel: Cell<Option<&'a Link<'a>>>,
    is_in_sequel: Cell<bool>,
}

impl<'a> Routine<'a> {
    pub fn new(arena: &'a Arena, at_hand: &'a AtHand<'a>, site: Site, call: Call) -> &'a Self {
        let (entry, sequel, is_in_sequel) = (Entry::new(site), None.into(), false.into());
        arena.add(Self { entry, call, arena, at_hand, sequel, is_in_sequel })
    }

    /// The call that is running.
    #[inline(always)]
    pub fn call(&self, event: &HookEvent) -> Call {
        Call { this: self.this(event), ..self.call }
    }

    #[inline(always)]
    pub fn this(&self, event: &HookEvent) -> Entity {
        if let Entity::Effect(_) = self.call.this { Entity::Effect(event.hearer) } else { self.call.this }
    }

    /// Goes on with a later part of a long path. Each part returns here, so the stack stays short.
    pub fn run_sequel(&self, sequel: &'a Link<'a>, battle: &mut Battle, event: &mut HookEvent) -> Result<()> {
        self.sequel.set(Some(sequel));
        if self.is_in_sequel.replace(true) {
            return Ok(());
        }
        let outcome =
            std::iter::from_fn(|| self.sequel.take()).try_for_each(|link| link.follow(battle, event));
        self.is_in_sequel.set(false);
        outcome
    }
}
