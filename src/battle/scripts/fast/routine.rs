//! The form in which a battle runs a hook: a tree of small instructions, each of which jumps to the next.

use std::cell::Cell;

use super::arena::Arena;
use super::site::Site;
use crate::battle::rules::HookEvent;
use crate::battle::scripts::Call;
use crate::battle::{Battle, Entity};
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

    #[inline(always)]
    pub(super) fn follow_with(&self, battle: &mut Battle, event: &mut HookEvent, last: f64) -> Result<()> {
        self.0.get().run(battle, event, last)
    }
}

/// A hook, folded for one site.
pub(super) struct Routine<'a> {
    pub site: Site,
    pub first: Link<'a>,
    /// The call that it was first made for.
    pub call: Call,
    pub arena: &'a Arena,
    /// The later part of a long path that is to run next, and whether one is running.
    sequel: Cell<Option<&'a Link<'a>>>,
    is_in_sequel: Cell<bool>,
}

impl<'a> Routine<'a> {
    pub fn new(arena: &'a Arena, site: Site, call: Call) -> &'a Self {
        arena.add(Self {
            site,
            first: Link::to_the_end(),
            call,
            arena,
            sequel: None.into(),
            is_in_sequel: false.into(),
        })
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
