//! Turns a path of a trace into instructions for one site, and works out now all that cannot change there.

/// Has `$folding` compiled for each `Numbered` monster that `$id` may be, and for any other.
macro_rules! for_monster {
    ($id:ident => $folding:expr) => {
        match $id {
            MonsterId(0) => for_monster!($id = Numbered::<0>, $folding),
            MonsterId(1) => for_monster!($id = Numbered::<1>, $folding),
            $id => $folding,
        }
    };
    ($id:ident = $numbered:expr, $folding:expr) => {{
        let $id = $numbered;
        $folding
    }};
}

mod arithmetic;
mod branches;
mod changes;
mod effects;
mod emit;
mod instruction;
mod reads;
mod rolls;
mod stats;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::arena::Arena;
use super::known::{Facts, Known, Slot, Topic};
use super::point::{Fork, ForkKind, Guess, Guessed, Path, Point};
use super::routine::{Link, Routine, Work};
use super::trace::Tree;
use super::{Operand, Step, Test, Trace};
use crate::battle::likelihood::rarely;
use crate::battle::rules::HookEvent;
use crate::battle::scripts::Call;
use crate::battle::{Action, Battle, Entity, Hook, Word};
use crate::diagnostic::Result;

/// Only an optimised build jumps from one instruction to the next. So that no build runs out of stack,
/// it unwinds after so many.
const LONGEST_RUN: u16 = 64;
/// The register of the hook's `self`.
const THIS: Operand = Operand::Register(0);

pub(super) struct Folder<'a, 'b> {
    battle: &'b mut Battle,
    tree: &'b Tree,
    call: Call,
    event: &'b mut HookEvent,
    arena: &'a Arena,
    path: &'a Path<'a>,
    /// Where the next instruction goes, and how many lead there since the stack last unwound.
    link: &'a Link<'a>,
    length: u16,
    /// The slot of the instruction before, if that gives a value.
    last: Option<Slot<'a>>,
    facts: Facts<'a>,
    node: u32,
    /// The registers so far.
    known: Vec<Known<'a>>,
    /// Whether this node has been folded before, on an assumption that has failed.
    is_again: bool,
}

/// Whether folding goes on with the next step.
type GoesOn = bool;

impl<'a> Folder<'a, '_> {
    /// Makes `link` lead to the start of a hook's traces.
    pub fn fold_root(
        battle: &mut Battle,
        (routine, tree): (&'a Routine<'a>, &'a RefCell<Tree>),
        link: &'a Link<'a>,
        event: &mut HookEvent,
    ) {
        let call = routine.call(event);
        let this = if let Entity::Effect(_) = call.this { Word::MISSING } else { call.this.into() };
        let [one, two, three] = battle.arguments(&call, event);
        let known = Cell::new(&routine.arena.add([this, one, two, three].map(Known::Constant))[..]);
        let path = routine.arena.add(Path { routine, tree, known, has_fractions: false.into(), join: None });
        let point = Point { path, node: 0, count: Trace::ARGUMENTS as u32 };
        let mut facts = Facts::default();
        if call.hook.is_some_and(Hook::has_amount) {
            facts = facts.and(routine.arena, Topic::Amount, Known::InSlot(&routine.entry.amount, true));
        }
        Self::fold_fork(battle, (Fork { point, length: 0, facts, kind: ForkKind::Onward }, 0), link, event);
    }

    /// Makes `link` lead to the way on from a fork, which starts at `node`.
    pub fn fold_fork(
        battle: &mut Battle,
        (Fork { point, length, facts, kind }, node): (Fork<'a>, u32),
        link: &'a Link<'a>,
        event: &mut HookEvent,
    ) {
        let Path { routine, tree, join, .. } = *point.path;
        let (arena, call, path) = (routine.arena, routine.call(event), point.path.go_on(join));
        let mut known = Vec::with_capacity(point.count as usize + 48);
        known.extend_from_slice(&point.path.known.get()[..point.count as usize]);
        link.0.set(Link::END);
        // The first instruction of all is given the event's amount.
        let last = std::ptr::eq(link, &routine.entry.first).then_some(&routine.entry.amount);
        let tree = &tree.borrow();
        let mut folder = Folder {
            battle,
            tree,
            call,
            event,
            arena,
            path,
            link,
            length,
            last,
            facts,
            node,
            known,
            is_again: false,
        };
        match kind {
            ForkKind::Onward | ForkKind::Failed(None) => {}
            ForkKind::Failed(Some(last)) => folder.set(point.count as u16 - 1, Known::Constant(last.into())),
            ForkKind::Again => folder.is_again = true,
            ForkKind::Guess(guess) => folder.guess(guess),
        }
        folder.fold();
        folder.end_path();
    }

    fn end_path(&self) {
        self.path.known.set(self.arena.add_list(self.known.len(), |index| self.known[index]));
    }

    fn join(&mut self, carried: &[Operand]) -> GoesOn {
        let Some(next) = self.tree.nodes[self.node as usize].otherwise else { return self.leave() };
        self.end_path();
        let (point, count) = (self.point(), self.known.len());
        carried.iter().for_each(|&operand| self.known.push(self.known(operand)));
        self.known.drain(Trace::ARGUMENTS..count);
        (self.path, self.node) = (self.path.go_on(Some(point)), next - 1);
        true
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
        let fork = self.fork(if self.is_again { ForkKind::Again } else { ForkKind::Onward });
        let (routine, sequel) = (self.path.routine, self.arena.add(Link::to_the_end()));
        self.fork_at(sequel, Fork { length: 0, ..fork });
        self.end_with(move |battle, event| routine.run_sequel(sequel, battle, event));
    }

    fn fold_step(&mut self, step: &Step) -> GoesOn {
        if rarely!(self.path.has_fractions.get()) && self.uses_fraction(step) {
            return self.leave();
        }
        match *step {
            Step::Ask(ref action, ref operands) => self.ask(action, operands),
            Step::Compute(operator, operands) => self.compute(operator, operands),
            Step::LookUp(operands) => self.look_up(operands),
            Step::Guard(test, operands, outcome) => self.guard(test, operands, outcome),
            Step::Join(_, ref carried) => self.join(carried),
            Step::Narrate if !self.battle.runner.keeps_events => true,
            Step::Narrate if !self.is_again => self.expect(ForkKind::Again, |battle, _| !battle.has_log()),
            Step::Narrate | Step::Leave => self.leave(),
            Step::Return([Operand::Constant(Word::NIL), _]) => false,
            Step::Return(operands) => {
                let [first, second] = self.slots(operands);
                self.end_with(move |battle, event| {
                    battle.take_result(event, [first.get(), second.get()]);
                    Ok(())
                })
            }
        }
    }

    /// A fraction that is being gone through can only be compared.
    fn uses_fraction(&self, step: &Step) -> bool {
        let operands = match step {
            Step::Ask(_, operands) => &operands[..],
            Step::Compute(_, operands) | Step::LookUp(operands) | Step::Return(operands) => operands,
            Step::Guard(Test::Less | Test::LessOrEqual | Test::SameType, ..)
            | Step::Join(..)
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
                return self.wait(ForkKind::Guess(Guess {
                    register,
                    slot,
                    kind: Guessed::Subject,
                    tried: 0,
                }));
            }
            (Known::Unsteady(slot), _) if let Some(goes_on) = self.ask_effect(action, slot, operands) => {
                return goes_on;
            }
            _ => None,
        };
        let quicker = match subject {
            Some(subject) => (self.read(action, (subject, first == THIS), second))
                .or_else(|| self.change(action, (subject, first == THIS), &operands[1..])),
            None => self.roll(action, [first, second]),
        };
        quicker.unwrap_or_else(|| self.ask_each_time(action, operands))
    }

    fn ask_each_time(&mut self, action: &Rc<Action>, operands: &[Operand]) -> GoesOn {
        let answer = self.answering(action, operands);
        self.give_in_full(false, answer)
    }

    /// Work that answers any request, as Lua would have it answered.
    fn answering(
        &mut self,
        action: &Rc<Action>,
        operands: &[Operand],
    ) -> impl Work<'a, Result<Word>> + use<'a> {
        self.look_further();
        if !action.only_looks() {
            self.facts = Facts::default();
        }
        let (arena, routine) = (self.arena, self.path.routine);
        let (action, slots) = (
            arena.actions.push_get(action.clone()),
            arena.add_list(operands.len(), |index| self.slot(operands[index])),
        );
        move |battle: &mut Battle, event: &mut HookEvent| {
            let (mut few, values) = ([Word::NIL; 4], slots.iter().map(|slot| slot.get()));
            if slots.len() > few.len() {
                let arguments: Vec<_> = values.collect();
                return battle.answer(&routine.call(event), event, action, &arguments);
            }
            few.iter_mut().zip(values).for_each(|(argument, value)| *argument = value);
            battle.answer(&routine.call(event), event, action, &few[..slots.len()])
        }
    }

    /// Makes the value that a register has now a constant from here on, behind a guard, unless too many have been tried.
    fn guess(&mut self, guess @ Guess { register, slot, kind, tried }: Guess<'a>) {
        let value = slot.get();
        let is_steady = value.entity().map_or(kind != Guessed::Subject, |entity| self.is_fixed(entity));
        if tried >= kind as u8 || !is_steady {
            let known = if kind == Guessed::Stat { Known::InSlot(slot, true) } else { Known::Unsteady(slot) };
            return self.set(register, known);
        }
        self.set(register, Known::Constant(value));
        self.expect(ForkKind::Guess(Guess { tried: tried + 1, ..guess }), move |_, _| slot.get() == value);
    }

    /// Whether an operand is the `self` of a routine that several effects share.
    fn is_shared(&self, operand: Operand) -> bool {
        operand == THIS && matches!(self.call.this, Entity::Effect(_))
    }

    fn note(&mut self, topic: Topic, known: Known<'a>) {
        self.facts = self.facts.and(self.arena, topic, known);
    }

    #[inline(always)]
    fn both(&self, [a, b]: [Operand; 2]) -> [Known<'a>; 2] {
        [self.known(a), self.known(b)]
    }

    #[inline(always)]
    fn known(&self, operand: Operand) -> Known<'a> {
        match operand {
            Operand::Register(register) => self.known[usize::from(register)],
            Operand::Constant(word) => Known::Constant(word),
        }
    }

    /// Says what is known of this step's value.
    #[inline(always)]
    fn define(&mut self, known: Known<'a>) -> GoesOn {
        self.known.push(known);
        true
    }

    fn set(&mut self, register: u16, known: Known<'a>) {
        self.known[usize::from(register)] = known;
    }

    fn point(&self) -> Point<'a> {
        Point { path: self.path, node: self.node, count: self.known.len() as u32 }
    }

    fn fork(&self, kind: ForkKind<'a>) -> Fork<'a> {
        Fork { point: self.point(), length: self.length.saturating_add(1), facts: self.facts, kind }
    }

    fn next_step(&self) -> &Step {
        &self.tree.nodes[self.node as usize + 1].step
    }
}
