//! Folds arithmetic, look-ups and comparisons.

use std::cell::Cell;

use super::emit::{always, never};
use super::{Folder, GoesOn};
use crate::battle::Word;
use crate::battle::scripts::fast::known::{ByFace, Known, Topic};
use crate::battle::scripts::fast::point::{ForkKind, Guess, Guessed};
use crate::battle::scripts::fast::{Operand, Operator, Test};

impl<'a> Folder<'a, '_> {
    pub(super) fn compute(&mut self, operator: Operator, operands: [Operand; 2]) -> GoesOn {
        // The common ones get an instruction each, which need not ask what it is.
        macro_rules! one_each {
            ($($name:ident)*) => {
                match operator {
                    $(Operator::$name => self.apply(operands, |a, b| Operator::$name.apply(a, b)),)*
                    _ => self.apply(operands, move |a, b| operator.apply(a, b)),
                }
            };
        }
        one_each!(Add Subtract Multiply Divide Modulo Min Max Floor Ceil Abs Negate Snap)
    }

    fn apply(&mut self, operands: [Operand; 2], apply: impl Fn(Word, Word) -> Word + Copy + 'a) -> GoesOn {
        let known = match self.both(operands) {
            [Known::Constant(a), Known::Constant(b)] => Known::Constant(apply(a, b)),
            [Known::ByFace(table), Known::Constant(b)] => {
                Known::ByFace(self.tabulate(table, |a| apply(a, b)))
            }
            [Known::Constant(a), Known::ByFace(table)] => {
                Known::ByFace(self.tabulate(table, |b| apply(a, b)))
            }
            _ => {
                let slots = self.slots(operands);
                return self.give_number(slots, apply);
            }
        };
        self.define(known)
    }

    #[inline(always)]
    pub(super) fn tabulate<T: Copy>(
        &self,
        &ByFace { face, values }: &ByFace<'a, Word>,
        mut change: impl FnMut(Word) -> T,
    ) -> &'a ByFace<'a, T> {
        self.arena
            .add(ByFace { face, values: self.arena.add_list(values.len(), |index| change(values[index])) })
    }

    pub(super) fn look_up(&mut self, operands: [Operand; 2]) -> GoesOn {
        if let [Known::Constant(table), Known::Constant(key)] = self.both(operands)
            && let Ok(value) = self.battle.host.look_up(table, key)
        {
            return self.define(Known::Constant(value));
        }
        for operand in operands {
            if let (Operand::Register(register), Known::InSlot(slot, _)) = (operand, self.known(operand)) {
                return self.wait(ForkKind::Guess(Guess { register, slot, kind: Guessed::Entry, tried: 0 }));
            }
        }
        let ([table, key], last) = (self.slots(operands), self.arena.add(Cell::new([Word::MISSING; 3])));
        self.give_any(
            move |_, _| {
                let [last_table, last_key, value] = last.get();
                (last_table == table.get() && last_key == key.get()).then_some(value)
            },
            move |battle, _| {
                let value = battle.host.look_up(table.get(), key.get())?;
                last.set([table.get(), key.get(), value]);
                Ok(value)
            },
        )
    }

    pub(super) fn guard(&mut self, test: Test, operands: [Operand; 2], outcome: bool) -> GoesOn {
        let known = self.both(operands);
        let topic = match known {
            [Known::InSlot(slot, _) | Known::Unsteady(slot), Known::Constant(other)]
                if !self.is_shared(operands[1]) =>
            {
                Some(Topic::Test(test, slot, other))
            }
            _ => None,
        };
        let settled = match (test, known) {
            _ if operands.into_iter().any(|operand| self.is_shared(operand)) => None,
            (_, [Known::Constant(a), Known::Constant(b)]) => Some(test.holds(a, b)),
            (Test::SameType | Test::Truthy, [a, Known::Constant(b)]) if a.is_number() => {
                Some(test.holds(Word::number(0), b))
            }
            (_, [Known::ByFace(table), Known::Constant(b)]) => {
                return self.test_by_face(self.tabulate(table, |a| test.holds(a, b)), outcome);
            }
            (_, [Known::Constant(a), Known::ByFace(table)]) => {
                return self.test_by_face(self.tabulate(table, |b| test.holds(a, b)), outcome);
            }
            _ => topic.and_then(|topic| self.facts.about(topic)).map(|holds| holds.value().is_truthy()),
        };
        if let Some(holds) = settled {
            return holds == outcome || self.fail();
        }
        let [a, b] = self.slots(operands);
        match known {
            [Known::Fraction(_), Known::Fraction(_)] => return self.leave(),
            [Known::Fraction(fraction), _] => self.split(fraction, b),
            [_, Known::Fraction(fraction)] => self.split(fraction, a),
            _ => {}
        }
        macro_rules! one_each {
            ($($name:ident)*) => {
                match test {
                    $(Test::$name => self.test([a, b], |a, b| Test::$name.holds(a, b), (outcome, topic)),)*
                }
            };
        }
        if test == Test::SameType && matches!(known[1], Known::Constant(other) if other.is_number()) {
            return self.test([a, b], |a, _| a.is_number(), (outcome, topic));
        }
        one_each!(Less LessOrEqual Equal Truthy SameType Identical)
    }

    fn test_by_face(&mut self, &table: &ByFace<'a, bool>, outcome: bool) -> GoesOn {
        if !table.values.contains(&!outcome) {
            return true;
        } else if !table.values.contains(&outcome) {
            return self.fail();
        }
        let links = self.add_branch(always(move |_, _| table.value()), never);
        self.pass_guard(links, outcome, None, None)
    }

    /// Takes the other way at a guard that is sure to fail.
    fn fail(&mut self) -> GoesOn {
        let Some(otherwise) = self.tree.nodes[self.node as usize].otherwise else {
            return self.wait(ForkKind::Failed(None));
        };
        self.node = otherwise - 1;
        true
    }
}
