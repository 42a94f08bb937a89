//! What an instruction is made of: its work, and the way that it goes on.

use crate::battle::rules::HookEvent;
use crate::battle::scripts::fast::point::{Point, Slot};
use crate::battle::scripts::fast::routine::{Instruction, Link};
use crate::battle::{Battle, Word};
use crate::diagnostic::Result;

/// The work has two forms. The `quick` one calls nothing, so it need save no registers. Where it gives
/// up, it has changed nothing, and the `full` one does the work.
#[repr(C)]
pub(super) struct Closures<'a, Quick, Then, Full> {
    pub quick: Quick,
    pub then: Then,
    pub full: Full,
    /// Where in the traces it comes from.
    pub origin: Point<'a>,
}

impl<T, Quick, Then: Onward<T>, Full> Instruction for Closures<'_, Quick, Then, Full>
where
    Quick: Fn(&mut Battle, &mut HookEvent) -> Option<T>,
    Full: Fn(&mut Battle, &mut HookEvent) -> Result<T>,
{
    fn run(&self, battle: &mut Battle, event: &mut HookEvent, _: f64) -> Result<()> {
        match (self.quick)(battle, event) {
            Some(value) => self.then.go_on(value, battle, event),
            None => {
                std::hint::cold_path();
                self.run_in_full(battle, event)
            }
        }
    }
}

impl<T, Quick, Then: Onward<T>, Full> Closures<'_, Quick, Then, Full>
where
    Full: Fn(&mut Battle, &mut HookEvent) -> Result<T>,
{
    #[inline(never)]
    fn run_in_full(&self, battle: &mut Battle, event: &mut HookEvent) -> Result<()> {
        match (self.full)(battle, event) {
            Ok(value) => self.then.go_on(value, battle, event),
            Err(fault) => battle.leave_at(&self.origin, Some(fault), event),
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
