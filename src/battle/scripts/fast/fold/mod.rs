//! Turns a path of a trace into instructions for one site, and works out now all that cannot change there.

mod arithmetic;
mod changes;
mod emit;
mod reads;
mod rolls;

use std::rc::Rc;

use super::code::{Fork, ForkKind, Guess, Known, Point, Slot};
use super::routine::Link;
use super::trace::Tree;
use super::{Operand, Step, Test};
use crate::battle::likelihood::rarely;
use crate::battle::rules::HookEvent;
use crate::battle::scripts::Call;
use crate::battle::{Action, Battle, Entity, Word};

/// How many values of a stat, and how many monsters or skills, get instructions of their own in one place.
const MOST_GUESSES: [u8; 2] = [3, 8];
/// Only an optimised build jumps from one instruction to the next. So that no build runs out of stack,
/// it unwinds after so many.
const LONGEST_RUN: u16 = 64;
/// The register of the hook's `self`.
const THIS: Operand = Operand::Register(0);

pub(super) struct Folder<'a> {
    battle: &'a mut Battle,
    tree: &'a Tree,
    call: &'a Call,
    event: &'a mut HookEvent,
    /// Where the next instruction goes, and how many lead there since the stack last unwound.
    link: &'a Link,
    length: u16,
    node: u32,
    /// Where the registers start in `Code::known`, at whose end they are.
    first: usize,
    /// Whether this node has been folded before, on an assumption that has failed.
    is_again: bool,
}

/// Whether folding goes on with the next step.
type GoesOn = bool;

impl<'a> Folder<'a> {
    pub fn new(
        battle: &'a mut Battle,
        tree: &'a Tree,
        (call, event): (&'a Call, &'a mut HookEvent),
        link: &'a Link,
        node: u32,
    ) -> Self {
        link.fork.set(None);
        let first = battle.code.known.len();
        Self { battle, tree, call, event, link, length: 0, node, first, is_again: false }
    }

    pub fn fold_root(mut self) {
        let this = if self.is_shared(THIS) { Word::MISSING } else { self.call.this.into() };
        let arguments = self.battle.arguments(self.call, self.event);
        self.battle.code.known.extend([this].into_iter().chain(arguments).map(Known::Constant));
        self.fold();
    }

    pub fn fold_fork(mut self, Fork { point, length, kind }: Fork) {
        self.battle.code.known.extend_from_within(point.first as usize..(point.first + point.count) as usize);
        self.length = length;
        match kind {
            ForkKind::Onward | ForkKind::Failed(None) => {}
            ForkKind::Failed(Some(last)) => self.set(point.count as u16 - 1, Known::Constant(last.into())),
            ForkKind::Again => self.is_again = true,
            ForkKind::Guess(guess) => self.guess(guess),
        }
        self.fold();
    }

    fn fold(&mut self) {
        loop {
            if rarely!(self.length >= LONGEST_RUN) {
                return self.leave_to_sequel();
            } else if !self.fold_step(&self.tree.nodes[self.node as usize].step) {
                return;
            }
            (self.node, self.is_again) = (self.node + 1, false);
        }
    }

    fn leave_to_sequel(&mut self) {
        let fork =
            Fork { length: 0, ..self.fork(if self.is_again { ForkKind::Again } else { ForkKind::Onward }) };
        let index = self.battle.code.sequels.len() as u32;
        self.battle.code.sequels.push(Rc::new(Link::to(Some(fork))));
        self.end_with(move |battle, routine, event| routine.run_sequel(index, battle, event));
    }

    fn fold_step(&mut self, step: &Step) -> GoesOn {
        if rarely!(self.battle.code.has_fractions) && self.uses_fraction(step) {
            return self.leave();
        }
        match *step {
            Step::Ask(ref action, ref operands) => self.ask(action, operands),
            Step::Compute(operator, operands) => self.compute(operator, operands),
            Step::LookUp(operands) => self.look_up(operands),
            Step::Guard(test, operands, outcome) => self.guard(test, operands, outcome),
            Step::Narrate if !self.battle.runner.keeps_events => true,
            Step::Narrate if !self.is_again => self.expect(ForkKind::Again, |battle, _, _| !battle.has_log()),
            Step::Narrate | Step::Leave => self.leave(),
            Step::Return([Operand::Constant(Word::NIL), _]) => false,
            Step::Return(operands) => {
                let [first, second] = self.slots(operands);
                self.run(move |battle, _, event| {
                    battle.take_result(event, [battle.code[first], battle.code[second]])
                });
                false
            }
        }
    }

    /// A fraction that is being gone through can only be compared.
    fn uses_fraction(&self, step: &Step) -> bool {
        let operands = match step {
            Step::Ask(_, operands) => &operands[..],
            Step::Compute(_, operands) | Step::LookUp(operands) | Step::Return(operands) => operands,
            Step::Guard(Test::Less | Test::LessOrEqual | Test::SameType, ..)
            | Step::Narrate
            | Step::Leave => &[],
            Step::Guard(_, operands, _) => operands,
        };
        operands.iter().any(|&operand| matches!(self.known(operand), Known::Fraction(_)))
    }

    /// Folds a request: into its answer if that cannot change, or else into the quickest instruction for it.
    fn ask(&mut self, action: &Rc<Action>, operands: &[Operand]) -> GoesOn {
        let operand = |index| operands.get(index).copied().unwrap_or(Operand::Constant(Word::NIL));
        let (first, second): (Operand, Operand) = (operand(0), operand(1));
        let subject = match (self.known(first), first) {
            (_, THIS) => Some(self.call.this),
            (Known::Constant(word), _) => word.entity(),
            (Known::InSlot(slot, false), Operand::Register(register)) => {
                return self.wait(ForkKind::Guess(Guess { register, slot, is_stat: false, tried: 0 }));
            }
            _ => None,
        };
        let quicker = match subject {
            Some(subject) => (self.read(action, (subject, first == THIS), second))
                .or_else(|| self.change(action, (subject, first == THIS), &operands[1..])),
            None => self.roll(action, [first, second]),
        };
        quicker.unwrap_or_else(|| self.ask_each_time(action.clone(), operands))
    }

    fn ask_each_time(&mut self, action: Rc<Action>, operands: &[Operand]) -> GoesOn {
        self.look_further();
        let slots: Box<[Slot]> = operands.iter().map(|&operand| self.slot(operand)).collect();
        self.give_in_full(false, move |battle, routine, event| {
            let (mut few, values) = ([Word::NIL; 4], slots.iter().map(|&slot| battle.code[slot]));
            if slots.len() > few.len() {
                let arguments: Vec<_> = values.collect();
                return battle.answer(&routine.call(), event, &action, &arguments);
            }
            few.iter_mut().zip(values).for_each(|(argument, value)| *argument = value);
            battle.answer(&routine.call(), event, &action, &few[..slots.len()])
        })
    }

    /// Makes the value that a register has now a constant from here on, behind a guard, unless too many have been tried.
    fn guess(&mut self, guess @ Guess { register, slot, is_stat, tried }: Guess) {
        let value = self.battle.code[slot];
        let is_worth_it = tried < MOST_GUESSES[usize::from(!is_stat)]
            && (is_stat || value.entity().is_some_and(|entity| self.is_fixed(entity)));
        if !is_worth_it {
            return self
                .set(register, if is_stat { Known::InSlot(slot, true) } else { Known::Unsteady(slot) });
        }
        self.set(register, Known::Constant(value));
        self.expect(ForkKind::Guess(Guess { tried: tried + 1, ..guess }), move |battle, _, _| {
            battle.code[slot] == value
        });
    }

    /// Whether an operand is the `self` of a routine that several effects share.
    fn is_shared(&self, operand: Operand) -> bool {
        operand == THIS && matches!(self.call.this, Entity::Effect(_))
    }

    #[inline(always)]
    fn both(&self, [a, b]: [Operand; 2]) -> [Known; 2] {
        [self.known(a), self.known(b)]
    }

    #[inline(always)]
    fn known(&self, operand: Operand) -> Known {
        match operand {
            Operand::Register(register) => self.battle.code.known[self.first + usize::from(register)],
            Operand::Constant(word) => Known::Constant(word),
        }
    }

    /// Says what is known of this step's value.
    #[inline(always)]
    fn define(&mut self, known: Known) -> GoesOn {
        self.battle.code.known.push(known);
        true
    }

    fn set(&mut self, register: u16, known: Known) {
        self.battle.code.known[self.first + usize::from(register)] = known;
    }

    fn point(&self) -> Point {
        let count = self.battle.code.known.len() - self.first;
        Point { node: self.node, first: self.first as u32, count: count as u32 }
    }

    fn fork(&self, kind: ForkKind) -> Fork {
        Fork { point: self.point(), length: self.length.saturating_add(1), kind }
    }

    fn next_step(&self) -> &Step {
        &self.tree.nodes[self.node as usize + 1].step
    }
}
