//! The ways to add an instruction that has two ways on.

use super::emit::{always, never};
use super::{Folder, GoesOn};
use crate::battle::Word;
use crate::battle::scripts::fast::known::{Known, Slot, Topic};
use crate::battle::scripts::fast::point::{Fork, ForkKind};
use crate::battle::scripts::fast::routine::{Link, Work};
use crate::battle::scripts::fast::{Operand, Step, Test};
use crate::diagnostic::Result;

impl<'a> Folder<'a, '_> {
    pub(super) fn add_branch(
        &mut self,
        quick: impl Work<'a, Option<bool>>,
        full: impl Work<'a, Result<bool>>,
    ) -> &'a [Link<'a>; 2] {
        self.add(quick, full, [Link::to_the_end(), Link::to_the_end()])
    }

    /// Goes on the way that the guard at hand has gone. Both ways have found out the `topic`.
    pub(super) fn pass_guard(
        &mut self,
        links: &'a [Link<'a>; 2],
        outcome: bool,
        last: Option<bool>,
        topic: Option<Topic>,
    ) -> GoesOn {
        let mut fork = self.fork(ForkKind::Failed(last));
        if let Some(topic) = topic {
            fork.facts = fork.facts.and(self.arena, topic, Known::Constant((!outcome).into()));
            self.note(topic, Known::Constant(outcome.into()));
        }
        self.fork_at(&links[usize::from(outcome)], fork);
        self.go_on(&links[usize::from(!outcome)])
    }

    /// Work that says whether the path goes on here.
    pub(super) fn check(
        &mut self,
        otherwise: Fork<'a>,
        quick: impl Work<'a, Option<bool>>,
        full: impl Work<'a, Result<bool>>,
    ) -> GoesOn {
        let [yes, no] = self.add_branch(quick, full);
        self.fork_at(no, otherwise);
        self.go_on(yes)
    }

    /// The path goes on here only if this holds.
    pub(super) fn expect(&mut self, otherwise: ForkKind<'a>, holds: impl Work<'a, bool>) -> GoesOn {
        self.check(self.fork(otherwise), always(holds), never)
    }

    /// A guard, whose test has had this `outcome`.
    pub(super) fn test(
        &mut self,
        operands: [Slot<'a>; 2],
        holds: impl Fn(Word, Word) -> bool + Copy + 'a,
        (outcome, topic): (bool, Option<Topic>),
    ) -> GoesOn {
        let links = self.add_arithmetic(operands, holds, [Link::to_the_end(), Link::to_the_end()]);
        self.pass_guard(links, outcome, None, topic)
    }

    /// The guard that comes next, if it tests this step's value: its test, what it is against, and its outcome.
    fn next_guard(&self) -> Option<(Test, Word, bool)> {
        let Step::Guard(test, [tested, Operand::Constant(other)], outcome) = *self.next_step() else {
            return None;
        };
        (tested == Operand::Register(self.known.len() as u16)).then_some((test, other, outcome))
    }

    /// Gives a value of any type.
    pub(super) fn give_any(
        &mut self,
        quick: impl Work<'a, Option<Word>>,
        full: impl Work<'a, Result<Word>>,
    ) -> GoesOn {
        self.give_any_in(self.new_slot(Word::NIL), quick, full)
    }

    /// The same, unless the path knows it already.
    pub(super) fn find_out(&mut self, topic: Topic, work: impl Work<'a, Word>) -> GoesOn {
        if let Some(known) = self.facts.about(topic) {
            return self.define(known);
        }
        let slot = self.new_slot(Word::NIL);
        self.note(topic, Known::InSlot(slot, false));
        self.give_any_in(slot, always(work), never)
    }

    /// A script mostly goes on to ask which type it has got, and then one instruction does both.
    fn give_any_in(
        &mut self,
        slot: Slot<'a>,
        quick: impl Work<'a, Option<Word>>,
        full: impl Work<'a, Result<Word>>,
    ) -> GoesOn {
        match self.next_guard() {
            Some(guard @ (Test::Truthy, ..)) => self.give_and_test(slot, quick, full, Word::is_truthy, guard),
            Some(guard @ (Test::SameType, other, _)) if other.is_number() => {
                self.give_and_test(slot, quick, full, Word::is_number, guard)
            }
            _ => self.give_in_slot(slot, false, quick, full),
        }
    }

    fn give_and_test(
        &mut self,
        slot: Slot<'a>,
        quick: impl Work<'a, Option<Word>>,
        full: impl Work<'a, Result<Word>>,
        holds: impl Fn(Word) -> bool + Copy + 'a,
        (test, other, outcome): (Test, Word, bool),
    ) -> GoesOn {
        let keep = move |value| {
            slot.set(value);
            holds(value)
        };
        let links = self.add_branch(
            #[inline(always)]
            move |battle, event| quick(battle, event).map(keep),
            move |battle, event| full(battle, event).map(keep),
        );
        self.define(Known::InSlot(slot, false));
        self.node += 1;
        self.pass_guard(links, outcome, None, Some(Topic::Test(test, slot, other)))
    }

    /// A request that gives a boolean and the guard on just that, as one instruction, if the next step is one.
    pub(super) fn branch(
        &mut self,
        quick: impl Work<'a, Option<bool>>,
        full: impl Work<'a, Result<bool>>,
    ) -> Option<GoesOn> {
        let (Test::Truthy, _, outcome) = self.next_guard()? else { return None };
        let links = self.add_branch(quick, full);
        self.define(Known::Constant(outcome.into()));
        self.node += 1;
        Some(self.pass_guard(links, outcome, Some(!outcome), None))
    }
}
