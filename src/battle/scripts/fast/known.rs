//! What folding knows of the values that a hook works with.

use std::cell::Cell;

use super::Test;
use super::arena::Arena;
use crate::battle::{Holder, Symbol, Word};

/// Holds a constant, or what an instruction gives.
pub(super) type Slot<'a> = &'a Cell<Word>;

/// What folding knows of a register.
#[derive(Clone, Copy)]
pub(super) enum Known<'a> {
    Constant(Word),
    /// Whether it is sure to be a number.
    InSlot(Slot<'a>, bool),
    /// It is too often another to be worth folding for each.
    Unsteady(Slot<'a>),
    ByFace(&'a ByFace<'a, Word>),
    /// A fraction that is being gone through, and the ends of its range.
    Fraction(&'a [Cell<Word>; 3]),
}

impl Known<'_> {
    /// Whether it is sure to be a number.
    pub fn is_number(self) -> bool {
        match self {
            Known::Constant(word) => word.is_number(),
            Known::InSlot(_, is_number) => is_number,
            Known::Unsteady(_) => false,
            Known::ByFace(_) | Known::Fraction(_) => true,
        }
    }

    /// What the register holds now.
    pub fn value(self) -> Word {
        match self {
            Known::Constant(word) => word,
            Known::InSlot(slot, _) | Known::Unsteady(slot) | Known::Fraction([slot, ..]) => slot.get(),
            Known::ByFace(table) => table.value(),
        }
    }
}

/// A value for each face of a roll, and the face that has come up.
#[derive(Clone, Copy)]
pub(super) struct ByFace<'a, T> {
    pub face: &'a Cell<u32>,
    pub values: &'a [T],
}

impl<T: Copy> ByFace<'_, T> {
    #[inline(always)]
    pub fn value(&self) -> T {
        self.values[self.face.get() as usize]
    }
}

/// What a fact is about.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Topic {
    /// That of the event.
    Amount,
    /// One of the hook's own, by its index.
    State(u16),
    Find(Holder, Symbol),
    /// The outcome of a test of a slot against a constant.
    Test(Test, *const Cell<Word>, Word),
}

/// What a path has found out since it last changed anything, and so need not ask again. The newest is first.
#[derive(Clone, Copy, Default)]
pub(super) struct Facts<'a>(Option<&'a (Topic, Known<'a>, Self)>);

impl<'a> Facts<'a> {
    /// Only so many are gone through, so that a long path is still quick to fold.
    const MOST: usize = 32;

    pub fn and(self, arena: &'a Arena, topic: Topic, fact: Known<'a>) -> Self {
        Self(Some(arena.add((topic, fact, self))))
    }

    pub fn about(self, topic: Topic) -> Option<Known<'a>> {
        let mut newest = std::iter::successors(self.0, |fact| fact.2.0).take(Self::MOST);
        newest.find(|fact| fact.0 == topic).map(|fact| fact.1)
    }
}
