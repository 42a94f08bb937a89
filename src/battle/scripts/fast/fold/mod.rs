//! Turns a path of a trace into code for one site, and works out now all that cannot change there.

mod requests;

use super::code::{Fork, ForkKind, Instruction, Known, Point, Slot, Target};
use super::trace::Traces;
use super::{Operand, Operator, Step, Test};
use crate::battle::rules::HookEvent;
use crate::battle::scripts::Call;
use crate::battle::{Battle, Entity, Word};

/// A roll with no more faces than this is worked out for each of them.
const MOST_FACES: f64 = 40.0;
/// How many values of a stat, and how many monsters or skills, get code of their own in one place.
const MOST_GUESSES: [u8; 2] = [3, 8];

pub(super) struct Folder<'a> {
    battle: &'a mut Battle,
    traces: &'a Traces,
    call: &'a Call,
    event: &'a mut HookEvent,
    node: u32,
    /// Where the registers start in `Code::known`, at whose end they are.
    first: usize,
    /// If this node has been folded before, on an assumption that has failed: where that code goes on.
    assumed: Option<Target>,
}

/// Whether folding goes on with the next step.
type GoesOn = bool;

impl<'a> Folder<'a> {
    /// Folds a hook from its `root`, and returns where its code starts.
    pub fn fold_root(
        battle: &'a mut Battle,
        traces: &'a Traces,
        call: &'a Call,
        event: &'a mut HookEvent,
        root: u32,
    ) -> Target {
        let (arguments, first) = (battle.arguments(call, event), battle.code.known.len());
        let mut folder = Self { battle, traces, call, event, node: root, first, assumed: None };
        let start = folder.next_target();
        // The effects of one script share their code, which is told each time whose it is.
        let this = if let Entity::Effect(_) = call.this { Word::MISSING } else { call.this.into() };
        [this].into_iter().chain(arguments).for_each(|word| folder.define(Known::Constant(word)));
        folder.fold();
        start
    }

    /// Folds the way on from a fork, which starts at `node`, and returns where its code starts.
    pub fn fold_fork(
        battle: &'a mut Battle,
        traces: &'a Traces,
        call: &'a Call,
        event: &'a mut HookEvent,
        (Fork { point, from, kind }, node): (Fork, u32),
    ) -> Target {
        let code = &mut battle.code;
        let first = code.known.len();
        code.known.extend_from_within(point.first as usize..(point.first + point.count) as usize);
        // A jump to the very next instruction need not be one.
        if matches!(code.instructions[from as usize..], [Instruction::Jump(_)]) {
            code.instructions.pop();
            code.origins.pop();
        } else {
            code.patch(from, code.instructions.len() as Target);
        }
        let assumed = matches!(kind, ForkKind::Again).then_some(from + 1);
        let mut folder = Self { battle, traces, call, event, node, first, assumed };
        let start = folder.next_target();
        let goes_on = match kind {
            ForkKind::Failed(Some(word)) => folder.set(point.count as usize - 1, Known::Constant(word)),
            ForkKind::Failed(None) | ForkKind::Again => true,
            ForkKind::Guess { register, tried, folded } => folder.guess(point, register, tried, folded),
        };
        if goes_on {
            folder.fold();
        }
        start
    }

    fn fold(&mut self) {
        while self.fold_step(&self.traces.nodes[self.node as usize].step) {
            self.node += 1;
        }
    }

    fn fold_step(&mut self, step: &Step) -> GoesOn {
        let operands = match step {
            Step::Ask(_, operands) => &operands[..],
            Step::Compute(_, operands) | Step::LookUp(operands) | Step::Return(operands) => operands,
            Step::Guard(Test::Less | Test::LessOrEqual | Test::SameType, ..)
            | Step::Narrate
            | Step::Leave => &[],
            Step::Guard(_, operands, _) => operands,
        };
        // A fraction that is being gone through can only be compared.
        if operands.iter().any(|&operand| matches!(self.known(operand), Known::Fraction(_))) {
            return self.end(Instruction::Leave);
        }
        match *step {
            Step::Ask(ref action, ref operands) => self.ask(action, operands),
            Step::Compute(operator, operands) => self.compute(operator, operands),
            Step::LookUp(operands) => self.look_up(operands),
            Step::Guard(test, operands, outcome) => self.guard(test, operands, outcome),
            Step::Narrate if self.assumed.take().is_none() => {
                let otherwise = self.fork(ForkKind::Again);
                self.emit(Instruction::IfSilent(otherwise));
                true
            }
            Step::Narrate | Step::Leave => self.end(Instruction::Leave),
            Step::Return([Operand::Constant(Word::NIL), _]) => {
                use Instruction::{AdjustHealth, AdjustHealthBy};
                // It runs on into this end, whichever path it is of.
                if let Some(AdjustHealth(is_last, ..) | AdjustHealthBy(is_last, ..)) =
                    self.battle.code.instructions.last_mut()
                {
                    *is_last = true;
                }
                self.end(Instruction::End)
            }
            Step::Return(operands) => {
                let [first, second] = self.slots(operands);
                self.end(Instruction::Return(first, second))
            }
        }
    }

    fn compute(&mut self, operator: Operator, operands: [Operand; 2]) -> GoesOn {
        let known = match operands.map(|operand| self.known(operand)) {
            [Known::Constant(a), Known::Constant(b)] => Known::Constant(operator.apply(a, b)),
            [Known::ByFace { face, first, count }, Known::Constant(b)] => {
                self.tabulate((face, first, count), |a| operator.apply(a, b))
            }
            [Known::Constant(a), Known::ByFace { face, first, count }] => {
                self.tabulate((face, first, count), |b| operator.apply(a, b))
            }
            _ => {
                let [a, b] = self.slots(operands);
                return self.give(true, |result| match operator {
                    Operator::Add => Instruction::Add(result, a, b),
                    Operator::Subtract => Instruction::Subtract(result, a, b),
                    Operator::Multiply => Instruction::Multiply(result, a, b),
                    Operator::Divide => Instruction::Divide(result, a, b),
                    Operator::Min => Instruction::Min(result, a, b),
                    Operator::Max => Instruction::Max(result, a, b),
                    Operator::Floor => Instruction::Floor(result, a),
                    Operator::Snap => Instruction::Snap(result, a),
                    Operator::Negate => Instruction::Negate(result, a),
                    _ => Instruction::Compute(operator, result, a, b),
                });
            }
        };
        self.define(known);
        true
    }

    #[inline(always)]
    fn tabulate(&mut self, (face, from, count): (Slot, Slot, u32), change: impl Fn(Word) -> Word) -> Known {
        let values = &mut self.battle.code.values;
        let first = values.len();
        values.extend_from_within(from as usize..(from + count) as usize);
        values[first..].iter_mut().for_each(|value| *value = change(*value));
        Known::ByFace { face, first: first as Slot, count }
    }

    fn look_up(&mut self, operands: [Operand; 2]) -> GoesOn {
        if let [Known::Constant(table), Known::Constant(key)] = operands.map(|operand| self.known(operand))
            && let Ok(value) = self.battle.host.look_up(table, key)
        {
            self.define(Known::Constant(value));
            return true;
        }
        let [table, key] = self.slots(operands);
        self.give(false, |result| Instruction::LookUp(result, table, key))
    }

    fn guard(&mut self, test: Test, operands: [Operand; 2], outcome: bool) -> GoesOn {
        let is_number =
            |known| matches!(known, Known::InSlot(_, true) | Known::ByFace { .. } | Known::Fraction(_));
        let is_this =
            |operand| operand == Operand::Register(0) && matches!(self.call.this, Entity::Effect(_));
        let known = operands.map(|operand| self.known(operand));
        let settled = match (test, known) {
            (_, [Known::Constant(a), Known::Constant(b)]) if !operands.into_iter().any(is_this) => {
                Some(test.holds(a, b))
            }
            (Test::SameType | Test::Truthy, [a, Known::Constant(b)]) if is_number(a) => {
                Some(test.holds(Word::number(0), b))
            }
            _ => None,
        };
        if let Some(holds) = settled {
            return holds == outcome || self.fail();
        }
        let [a, b] = self.slots(operands);
        match known {
            [Known::Fraction(_), Known::Fraction(_)] => return self.end(Instruction::Leave),
            [Known::Fraction(_), _] => self.emit(Instruction::Split(a, b)),
            [_, Known::Fraction(_)] => self.emit(Instruction::Split(b, a)),
            _ => {}
        }
        let otherwise = self.fork(ForkKind::Failed(None));
        self.emit(match test {
            Test::Less => Instruction::IfLess(outcome, a, b, otherwise),
            Test::LessOrEqual => Instruction::IfLessOrEqual(outcome, a, b, otherwise),
            Test::Identical => Instruction::IfIdentical(outcome, a, b, otherwise),
            Test::Equal => Instruction::IfEqual(outcome, a, b, otherwise),
            Test::Truthy => Instruction::IfTruthy(outcome, a, otherwise),
            Test::SameType => {
                Instruction::IfType(outcome, a, self.battle.code.values[b as usize].tag(), otherwise)
            }
        });
        true
    }

    /// Takes the other way at a guard that is sure to fail.
    fn fail(&mut self) -> GoesOn {
        if let Some(otherwise) = self.traces.nodes[self.node as usize].otherwise {
            self.node = otherwise - 1;
            return true;
        }
        let fork = self.fork(ForkKind::Failed(None));
        self.end(Instruction::Jump(fork))
    }

    /// Takes this step's answer to be `answer`, behind an instruction that has it folded again if it is not.
    fn assume(&mut self, answer: Word, instruction: impl FnOnce(Target) -> Instruction) -> GoesOn {
        let otherwise = self.fork(ForkKind::Again);
        self.emit(instruction(otherwise));
        self.define(Known::Constant(answer));
        true
    }

    /// Stops, to go on with the value that a register will have as a constant.
    fn guess_later(&mut self, register: u16, folded: Option<(Word, Target)>) -> GoesOn {
        let fork = self.fork(ForkKind::Guess { register, tried: 0, folded });
        self.end(Instruction::Jump(fork))
    }

    /// Makes the value that a register has now a constant from here on, behind a guard.
    fn guess(&mut self, point: Point, register: u16, tried: u8, folded: Option<(Word, Target)>) -> GoesOn {
        let Known::InSlot(slot, is_stat) = self.known(Operand::Register(register)) else { return true };
        let value = self.battle.code.values[slot as usize];
        let is_worth_it = tried < MOST_GUESSES[usize::from(!is_stat)]
            && (is_stat || value.entity().is_some_and(|entity| self.is_fixed(entity)));
        if !is_worth_it {
            return is_stat || self.set(register.into(), Known::Unsteady(slot));
        }
        let (guessed, from) = (self.new_slot(value), self.next_target());
        let forks = &mut self.battle.code.forks;
        forks.push(Fork { point, from, kind: ForkKind::Guess { register, tried: tried + 1, folded } });
        let otherwise = Fork::MARK | (forks.len() as u32 - 1);
        self.emit(Instruction::IfIdentical(true, slot, guessed, otherwise));
        match folded {
            Some((known, target)) if known == value => self.end(Instruction::Jump(target)),
            _ => self.set(register.into(), Known::Constant(value)),
        }
    }

    /// How the next step expects this one's answer to come out, if it is a guard on just that.
    fn next_outcome(&self) -> Option<bool> {
        match self.traces.nodes[self.node as usize + 1].step {
            Step::Guard(Test::Truthy, [Operand::Register(tested), _], outcome)
                if u32::from(tested) == self.point().count =>
            {
                Some(outcome)
            }
            _ => None,
        }
    }

    /// A request that gives a boolean, and the guard on it, as one instruction.
    fn branch(&mut self, outcome: bool, instruction: impl FnOnce(Target) -> Instruction) -> GoesOn {
        let origin = self.point();
        self.define(Known::Constant(outcome.into()));
        self.node += 1;
        let otherwise = self.fork(ForkKind::Failed(Some((!outcome).into())));
        self.battle.code.instructions.push(instruction(otherwise));
        self.battle.code.origins.push(origin);
        true
    }

    fn known(&self, operand: Operand) -> Known {
        match operand {
            Operand::Register(register) => self.battle.code.known[self.first + usize::from(register)],
            Operand::Constant(word) => Known::Constant(word),
        }
    }

    fn define(&mut self, known: Known) {
        self.battle.code.known.push(known);
    }

    fn set(&mut self, register: usize, known: Known) -> GoesOn {
        self.battle.code.known[self.first + register] = known;
        true
    }

    fn point(&self) -> Point {
        let count = self.battle.code.known.len() - self.first;
        Point { node: self.node, first: self.first as u32, count: count as u32 }
    }

    fn new_slot(&mut self, value: Word) -> Slot {
        self.battle.code.values.push(value);
        self.battle.code.values.len() as Slot - 1
    }

    /// A slot that will hold an operand when the next instruction runs.
    fn slot(&mut self, operand: Operand) -> Slot {
        match self.known(operand) {
            _ if operand == Operand::Register(0) && matches!(self.call.this, Entity::Effect(_)) => {
                let this = self.new_slot(Word::NIL);
                self.emit(Instruction::This(this));
                this
            }
            Known::Constant(word) => self.new_slot(word),
            Known::InSlot(slot, _) | Known::Unsteady(slot) | Known::Fraction(slot) => slot,
            Known::ByFace { face, first, .. } => {
                let picked = self.new_slot(Word::NIL);
                self.emit(Instruction::Pick(picked, first, face));
                picked
            }
        }
    }

    fn slots(&mut self, operands: [Operand; 2]) -> [Slot; 2] {
        operands.map(|operand| self.slot(operand))
    }

    fn next_target(&self) -> Target {
        self.battle.code.instructions.len() as Target
    }

    /// A fork here, for the next instruction to lead to.
    fn fork(&mut self, kind: ForkKind) -> Target {
        let fork = Fork { point: self.point(), from: self.next_target(), kind };
        self.battle.code.forks.push(fork);
        Fork::MARK | (self.battle.code.forks.len() as u32 - 1)
    }

    fn emit(&mut self, instruction: Instruction) {
        let origin = self.point();
        self.battle.code.instructions.push(instruction);
        self.battle.code.origins.push(origin);
    }

    /// Emits an instruction that gives this step's value.
    fn give(&mut self, is_number: bool, instruction: impl FnOnce(Slot) -> Instruction) -> GoesOn {
        let result = self.new_slot(Word::NIL);
        self.emit(instruction(result));
        self.define(Known::InSlot(result, is_number));
        true
    }

    /// Emits a request whose answer is nil.
    fn act(&mut self, instruction: Instruction) -> GoesOn {
        self.emit(instruction);
        self.define(Known::Constant(Word::NIL));
        true
    }

    fn end(&mut self, instruction: Instruction) -> GoesOn {
        self.emit(instruction);
        false
    }
}
