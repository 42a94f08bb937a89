//! The ways to add an instruction to the path that is being folded.

use super::{Folder, GoesOn};
use crate::battle::scripts::fast::code::{Fork, ForkKind, Known, Slot};
use crate::battle::scripts::fast::routine::{Closures, Instruction, Last, Link, Work};
use crate::battle::scripts::fast::{Operand, Step, Test};
use crate::battle::{Battle, Word};
use crate::diagnostic::Result;

impl Folder<'_> {
    fn add(&mut self, instruction: Box<dyn Instruction>) {
        self.battle.code.instruction_bytes += size_of_val(&*instruction) + 16;
        self.link = self.link.instruction.get_or_init(|| instruction).next();
        self.length = self.length.saturating_add(1);
    }

    pub(super) fn emit(
        &mut self,
        otherwise: Option<Fork>,
        quick: impl Work<Option<bool>>,
        full: impl Work<Result<bool>>,
    ) {
        let (next, otherwise, origin) = (Link::default(), Link::to(otherwise), self.point());
        self.add(Box::new(Closures { quick, full, next, otherwise, origin }));
    }

    /// The path goes on here only if this holds.
    pub(super) fn expect(&mut self, otherwise: ForkKind, holds: impl Work<bool>) -> GoesOn {
        let quick = move |battle: &mut _, routine: &_, event: &mut _| Some(holds(battle, routine, event));
        self.emit(Some(self.fork(otherwise)), quick, |_, _, _| Ok(true));
        true
    }

    /// Work that is no step's own.
    pub(super) fn run(&mut self, work: impl Work<()>) {
        self.emit(
            None,
            move |battle, routine, event| {
                work(battle, routine, event);
                Some(true)
            },
            |_, _, _| Ok(true),
        );
    }

    /// A request whose answer is nil.
    pub(super) fn act(&mut self, quick: impl Work<Option<()>>, full: impl Work<Result<()>>) -> GoesOn {
        self.emit(
            None,
            move |battle, routine, event| quick(battle, routine, event).map(|()| true),
            move |battle, routine, event| full(battle, routine, event).map(|()| true),
        );
        self.define(Known::Constant(Word::NIL))
    }

    /// Work that gives this step's value.
    pub(super) fn give_either_way(
        &mut self,
        is_number: bool,
        quick: impl Work<Option<Word>>,
        full: impl Work<Result<Word>>,
    ) -> GoesOn {
        let slot = self.new_slot(Word::NIL);
        self.give_in_slot(slot, is_number, quick, full)
    }

    pub(super) fn give_in_slot(
        &mut self,
        slot: Slot,
        is_number: bool,
        quick: impl Work<Option<Word>>,
        full: impl Work<Result<Word>>,
    ) -> GoesOn {
        let keep = move |battle: &mut Battle, value| {
            battle.code.set(slot, value);
            true
        };
        self.emit(
            None,
            move |battle, routine, event| quick(battle, routine, event).map(|value| keep(battle, value)),
            move |battle, routine, event| full(battle, routine, event).map(|value| keep(battle, value)),
        );
        self.define(Known::InSlot(slot, is_number))
    }

    pub(super) fn give(&mut self, is_number: bool, work: impl Work<Word>) -> GoesOn {
        self.give_either_way(
            is_number,
            move |battle, routine, event| Some(work(battle, routine, event)),
            |_, _, _| Ok(Word::NIL),
        )
    }

    pub(super) fn give_in_full(&mut self, is_number: bool, work: impl Work<Result<Word>>) -> GoesOn {
        self.give_either_way(is_number, |_, _, _| None, work)
    }

    /// A request that gives a boolean and the guard on just that, as one instruction, if the next step is one.
    pub(super) fn branch(
        &mut self,
        quick: impl Work<Option<bool>>,
        full: impl Work<Result<bool>>,
    ) -> Option<GoesOn> {
        let (origin, next) = (self.point(), Link::default());
        let Step::Guard(Test::Truthy, [tested, _], outcome) = *self.next_step() else { return None };
        (tested == Operand::Register(origin.count as u16)).then(|| {
            self.define(Known::Constant(outcome.into()));
            self.node += 1;
            let otherwise = Link::to(Some(self.fork(ForkKind::Failed(Some(!outcome)))));
            self.add(match outcome {
                true => Box::new(Closures { quick, full, next, otherwise, origin }),
                false => Box::new(Closures {
                    quick: move |battle: &mut _, routine: &_, event: &mut _| {
                        quick(battle, routine, event).map(|holds| !holds)
                    },
                    full: move |battle: &mut _, routine: &_, event: &mut _| {
                        full(battle, routine, event).map(|holds| !holds)
                    },
                    next,
                    otherwise,
                    origin,
                }),
            });
            true
        })
    }

    /// Stops, to go on when the path gets here.
    pub(super) fn wait(&mut self, kind: ForkKind) -> GoesOn {
        self.link.fork.set(Some(self.fork(kind)));
        false
    }

    pub(super) fn end_with(&mut self, work: impl Work<Result<()>>) -> GoesOn {
        self.add(Box::new(Last(work, Link::default())));
        false
    }

    /// From here on, only Lua can run the hook.
    pub(super) fn leave(&mut self) -> GoesOn {
        let point = self.point();
        self.end_with(move |battle, routine, event| battle.leave_at(&point, None, routine, event))
    }

    pub(super) fn new_slot(&mut self, value: Word) -> Slot {
        self.battle.code.values.push(value);
        self.battle.code.values.len() as Slot - 1
    }

    /// A slot that will hold an operand when the next instruction runs.
    pub(super) fn slot(&mut self, operand: Operand) -> Slot {
        match self.known(operand) {
            _ if self.is_shared(operand) => {
                let this = self.new_slot(Word::NIL);
                self.look_further();
                self.run(move |battle, routine, _| battle.code.set(this, routine.this().into()));
                this
            }
            Known::Constant(word) => self.new_slot(word),
            Known::InSlot(slot, _) | Known::Unsteady(slot) | Known::Fraction(slot) => slot,
            Known::ByFace { face, first, .. } => {
                let picked = self.new_slot(Word::NIL);
                self.run(move |battle, _, _| battle.code.set(picked, battle.code.pick(first, face)));
                picked
            }
        }
    }

    pub(super) fn slots(&mut self, operands: [Operand; 2]) -> [Slot; 2] {
        operands.map(|operand| self.slot(operand))
    }
}
