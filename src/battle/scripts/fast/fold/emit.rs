//! The ways to add an instruction to the path that is being folded.

use std::cell::Cell;

use super::instruction::{Arithmetic, Full, Onward, Quick};
use super::{Folder, GoesOn};
use crate::battle::rules::HookEvent;
use crate::battle::scripts::fast::known::{Known, Slot, Topic};
use crate::battle::scripts::fast::point::{Fork, ForkKind};
use crate::battle::scripts::fast::routine::{Instruction, Link, Work};
use crate::battle::scripts::fast::{Operand, Step};
use crate::battle::{Battle, Word};
use crate::diagnostic::Result;

/// The quick form of work that never gives up.
pub(super) fn always<'a, T>(work: impl Work<'a, T>) -> impl Work<'a, Option<T>> {
    move |battle: &mut Battle, event: &mut HookEvent| Some(work(battle, event))
}

/// Its full form.
pub(super) fn never<T: Default>(_: &mut Battle, _: &mut HookEvent) -> Result<T> {
    Ok(T::default())
}

impl<'a> Folder<'a, '_> {
    /// Adds an instruction for the step at hand.
    pub(super) fn add<T, Then: Onward<T>>(
        &mut self,
        quick: impl Work<'a, Option<T>>,
        full: impl Work<'a, Result<T>>,
        then: Then,
    ) -> &'a Then {
        &self.place(Quick { work: quick, full: Full { then, work: full, origin: self.point() } }).full.then
    }

    fn place<I: Instruction>(&self, instruction: I) -> &'a I {
        let placed = self.arena.add(instruction);
        self.link.0.set(placed);
        placed
    }

    pub(super) fn go_on(&mut self, link: &'a Link<'a>) -> GoesOn {
        (self.link, self.length, self.last) = (link, self.length.saturating_add(1), None);
        true
    }

    pub(super) fn fork_at(&self, link: &'a Link<'a>, fork: Fork<'a>) {
        link.lead_to(self.arena, move |battle, event| battle.take_fork(link, fork, event));
    }

    /// Work that is no step's own.
    pub(super) fn run(&mut self, work: impl Work<'a, ()>) {
        self.run_either_way(always(work), never);
    }

    pub(super) fn run_either_way(
        &mut self,
        quick: impl Work<'a, Option<()>>,
        full: impl Work<'a, Result<()>>,
    ) {
        let next = self.add(quick, full, Link::to_the_end());
        self.go_on(next);
    }

    /// A request that changes something, and whose answer is nil.
    pub(super) fn act(
        &mut self,
        quick: impl Work<'a, Option<()>>,
        full: impl Work<'a, Result<()>>,
    ) -> GoesOn {
        if self.is_last() {
            self.add(quick, full, ());
            return false;
        }
        self.run_either_way(quick, full);
        self.define(Known::Constant(Word::NIL))
    }

    /// The same for one that has an answer.
    pub(super) fn act_and_give(
        &mut self,
        is_number: bool,
        quick: impl Work<'a, Option<Word>>,
        full: impl Work<'a, Result<Word>>,
    ) -> GoesOn {
        if self.is_last() {
            self.add(quick, full, ());
            return false;
        }
        self.give_either_way(is_number, quick, full)
    }

    /// A request to store a value, which the work gives as it was stored.
    pub(super) fn store(
        &mut self,
        (topic, is_number): (Topic, bool),
        quick: impl Work<'a, Option<Word>>,
        full: impl Work<'a, Result<Word>>,
    ) -> GoesOn {
        let goes_on = self.act_and_give(is_number, quick, full);
        if goes_on && let Some(answer) = self.known.last_mut() {
            let stored = std::mem::replace(answer, Known::Constant(Word::NIL));
            self.note(topic, stored);
        }
        goes_on
    }

    fn is_last(&self) -> bool {
        matches!(self.next_step(), Step::Return([Operand::Constant(Word::NIL), _]))
    }

    /// Work that gives this step's value.
    pub(super) fn give_either_way(
        &mut self,
        is_number: bool,
        quick: impl Work<'a, Option<Word>>,
        full: impl Work<'a, Result<Word>>,
    ) -> GoesOn {
        self.give_in_slot(self.new_slot(Word::NIL), is_number, quick, full)
    }

    pub(super) fn give_in_slot(
        &mut self,
        slot: Slot<'a>,
        is_number: bool,
        quick: impl Work<'a, Option<Word>>,
        full: impl Work<'a, Result<Word>>,
    ) -> GoesOn {
        let then = self.add(quick, full, (slot, Link::to_the_end()));
        self.go_on_with(then, is_number)
    }

    fn go_on_with(&mut self, (slot, next): &'a (Slot<'a>, Link<'a>), is_number: bool) -> GoesOn {
        self.go_on(next);
        self.last = Some(slot);
        self.define(Known::InSlot(slot, is_number))
    }

    /// Adds an instruction that does `work` on two operands.
    pub(super) fn add_arithmetic<T, Then: Onward<T>>(
        &mut self,
        [a, b]: [Slot<'a>; 2],
        work: impl Fn(Word, Word) -> T + Copy + 'a,
        then: Then,
    ) -> &'a Then {
        macro_rules! add {
            ($work:expr) => {
                &self.place(Arithmetic { work: $work, then }).then
            };
        }
        match self.last {
            Some(last) if std::ptr::eq(last, a) => add!(move |last| work(last, b.get())),
            Some(last) if std::ptr::eq(last, b) => add!(move |last| work(a.get(), last)),
            _ => add!(move |_| work(a.get(), b.get())),
        }
    }

    pub(super) fn give_number(
        &mut self,
        operands: [Slot<'a>; 2],
        work: impl Fn(Word, Word) -> Word + Copy + 'a,
    ) -> GoesOn {
        let then = self.add_arithmetic(operands, work, (self.new_slot(Word::NIL), Link::to_the_end()));
        self.go_on_with(then, true)
    }

    pub(super) fn give(&mut self, is_number: bool, work: impl Work<'a, Word>) -> GoesOn {
        self.give_either_way(is_number, always(work), never)
    }

    pub(super) fn give_in_full(&mut self, is_number: bool, work: impl Work<'a, Result<Word>>) -> GoesOn {
        let origin = self.point();
        if self.is_last() {
            self.place(Full { then: (), work, origin });
            return false;
        }
        let then = (self.new_slot(Word::NIL), Link::to_the_end());
        self.go_on_with(&self.place(Full { then, work, origin }).then, is_number)
    }

    /// Stops, to go on when the path gets here.
    pub(super) fn wait(&mut self, kind: ForkKind<'a>) -> GoesOn {
        self.fork_at(self.link, self.fork(kind));
        false
    }

    pub(super) fn end_with(&mut self, rest: impl Work<'a, Result<()>>) -> GoesOn {
        self.link.lead_to(self.arena, rest);
        false
    }

    /// From here on, only Lua can run the hook.
    pub(super) fn leave(&mut self) -> GoesOn {
        let point = self.point();
        self.end_with(move |battle, event| battle.leave_at(&point, None, event))
    }

    pub(super) fn new_slot(&self, value: Word) -> Slot<'a> {
        self.arena.add(Cell::new(value))
    }

    /// A slot that will hold an operand when the next instruction runs.
    pub(super) fn slot(&mut self, operand: Operand) -> Slot<'a> {
        match self.known(operand) {
            _ if self.is_shared(operand) => {
                let (this, routine) = (self.new_slot(Word::NIL), self.path.routine);
                self.look_further();
                self.run(move |_, event| this.set(routine.this(event).into()));
                this
            }
            Known::Constant(word) => self.new_slot(word),
            Known::InSlot(slot, _) | Known::Unsteady(slot) | Known::Fraction([slot, ..]) => slot,
            Known::ByFace(&table) => {
                let picked = self.new_slot(Word::NIL);
                self.run(move |_, _| picked.set(table.value()));
                picked
            }
        }
    }

    pub(super) fn slots(&mut self, operands: [Operand; 2]) -> [Slot<'a>; 2] {
        operands.map(|operand| self.slot(operand))
    }
}
