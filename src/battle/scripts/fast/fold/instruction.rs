//! What an instruction is made of: its work, and the way that it goes on.

use crate::battle::rules::HookEvent;
use crate::battle::scripts::fast::known::Slot;
use crate::battle::scripts::fast::point::Point;
use crate::battle::scripts::fast::routine::{Instruction, Link};
use crate::battle::{Battle, Word};
use crate::diagnostic::Result;

/// Work that can do all of a request, and may fail.
#[repr(C)]
pub(super) struct Full<'a, Work, Then> {
    pub then: Then,
    pub work: Work,
    /// Where in the traces it comes from.
    pub origin: Point<'a>,
}

impl<T, Work, Then: Onward<T>> Instruction for Full<'_, Work, Then>
where
    Work: Fn(&mut Battle, &mut HookEvent) -> Result<T>,
{
    #[inline(never)]
    fn run(&self, battle: &mut Battle, event: &mut HookEvent, _: f64) -> Result<()> {
        match (self.work)(battle, event) {
            Ok(value) => self.then.go_on(value, battle, event),
            Err(fault) => battle.leave_at(&self.origin, Some(fault), event),
        }
    }
}

/// Work that calls nothing, so it need save no registers. Where it gives up, it has changed nothing,
/// and leaves all to the `full` form.
#[repr(C)]
pub(super) struct Quick<'a, Work, FullWork, Then> {
    pub work: Work,
    pub full: Full<'a, FullWork, Then>,
}

impl<'a, T, Work, FullWork, Then: Onward<T>> Instruction for Quick<'a, Work, FullWork, Then>
where
    Work: Fn(&mut Battle, &mut HookEvent) -> Option<T>,
    Full<'a, FullWork, Then>: Instruction,
{
    fn run(&self, battle: &mut Battle, event: &mut HookEvent, last: f64) -> Result<()> {
        match (self.work)(battle, event) {
            Some(value) => self.full.then.go_on(value, battle, event),
            None => {
                std::hint::cold_path();
                self.full.run(battle, event, last)
            }
        }
    }
}

/// Work on numbers alone, which takes what the instruction before has given.
pub(super) struct Arithmetic<Work, Then> {
    pub work: Work,
    pub then: Then,
}

impl<T, Work: Fn(Word) -> T, Then: Onward<T>> Instruction for Arithmetic<Work, Then> {
    fn run(&self, battle: &mut Battle, event: &mut HookEvent, last: f64) -> Result<()> {
        self.then.go_on((self.work)(Word::number(last)), battle, event)
    }
}

/// What follows an instruction's work, which has given a `T`.
pub(super) trait Onward<T> {
    fn go_on(&self, value: T, battle: &mut Battle, event: &mut HookEvent) -> Result<()>;
}

/// The hook ends.
impl<T> Onward<T> for () {
    #[inline(always)]
    fn go_on(&self, _: T, _: &mut Battle, _: &mut HookEvent) -> Result<()> {
        Ok(())
    }
}

impl Onward<()> for Link<'_> {
    #[inline(always)]
    fn go_on(&self, (): (), battle: &mut Battle, event: &mut HookEvent) -> Result<()> {
        self.follow(battle, event)
    }
}

impl Onward<Word> for (Slot<'_>, Link<'_>) {
    #[inline(always)]
    fn go_on(&self, value: Word, battle: &mut Battle, event: &mut HookEvent) -> Result<()> {
        self.0.set(value);
        self.1.follow_with(battle, event, value.float())
    }
}

/// The ways for yes and for no.
impl Onward<bool> for [Link<'_>; 2] {
    #[inline(always)]
    fn go_on(&self, holds: bool, battle: &mut Battle, event: &mut HookEvent) -> Result<()> {
        if holds {
            return self[0].follow(battle, event);
        }
        // Or the compiler makes one jump of the two, which the processor guesses far worse.
        std::hint::black_box(());
        self[1].follow(battle, event)
    }
}
