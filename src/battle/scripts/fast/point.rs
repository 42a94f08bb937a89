//! A place on a path that has been folded, with all that it takes to go on from there.

use std::cell::{Cell, RefCell};

use super::known::{Facts, Known, Slot};
use super::routine::Routine;
use super::trace::Tree;

/// The steps that were folded in one go.
pub(super) struct Path<'a> {
    pub routine: &'a Routine<'a>,
    pub tree: &'a RefCell<Tree>,
    /// All the registers up to its end.
    pub known: Cell<&'a [Known<'a>]>,
    pub has_fractions: Cell<bool>,
    /// The last join, which has the registers that came before these.
    pub join: Option<Point<'a>>,
}

impl<'a> Path<'a> {
    /// One that goes on from this, and has no registers until it ends.
    pub fn go_on(&self, join: Option<Point<'a>>) -> &'a Self {
        let has_fractions = self.has_fractions.clone();
        self.routine.arena.add(Self { known: Cell::new(&[]), has_fractions, join, ..*self })
    }
}

/// A node of the traces, and how many of its path's registers are filled there.
#[derive(Clone, Copy)]
pub(super) struct Point<'a> {
    pub path: &'a Path<'a>,
    pub node: u32,
    pub count: u32,
}

/// A way on that is folded when it is first taken.
#[derive(Clone, Copy)]
pub(super) struct Fork<'a> {
    pub point: Point<'a>,
    /// How many instructions lead here since the stack last unwound.
    pub length: u16,
    pub facts: Facts<'a>,
    pub kind: ForkKind<'a>,
}

#[derive(Clone, Copy)]
pub(super) enum ForkKind<'a> {
    /// The path goes on at the point.
    Onward,
    /// The point's guard has failed, which tells the last register's value if it is given.
    Failed(Option<bool>),
    /// What was assumed of the point's answer has failed.
    Again,
    /// The path goes on at the point, with what a register holds now as a constant.
    Guess(Guess<'a>),
}

#[derive(Clone, Copy)]
pub(super) struct Guess<'a> {
    pub register: u16,
    pub slot: Slot<'a>,
    pub kind: Guessed,
    /// How many values have instructions of their own already.
    pub tried: u8,
}

/// What is guessed, and how many of its values get instructions of their own in one place.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Guessed {
    /// A table or a key that is looked up.
    Entry = 2,
    Stat = 3,
    /// A monster or a skill that is asked something.
    Subject = 8,
}
