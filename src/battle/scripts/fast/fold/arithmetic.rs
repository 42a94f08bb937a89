//! Folds arithmetic, look-ups and comparisons.

use super::{Folder, GoesOn};
use crate::battle::Word;
use crate::battle::scripts::fast::code::{ForkKind, Known, Slot};
use crate::battle::scripts::fast::{Operand, Operator, Test};

impl Folder<'_> {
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
        one_each!(Add Subtract Multiply Divide Min Max Floor Negate Snap)
    }

    fn apply(&mut self, operands: [Operand; 2], apply: impl Fn(Word, Word) -> Word + 'static) -> GoesOn {
        let known = match self.both(operands) {
            [Known::Constant(a), Known::Constant(b)] => Known::Constant(apply(a, b)),
            [Known::ByFace { face, first, count }, Known::Constant(b)] => {
                Known::ByFace { face, first: self.tabulate(first, count, |a| apply(a, b)), count }
            }
            [Known::Constant(a), Known::ByFace { face, first, count }] => {
                Known::ByFace { face, first: self.tabulate(first, count, |b| apply(a, b)), count }
            }
            _ => {
                let [a, b] = self.slots(operands);
                return self.give(true, move |battle, _, _| apply(battle.code[a], battle.code[b]));
            }
        };
        self.define(known)
    }

    /// Changes a copy of `count` values, and returns its first slot.
    #[inline(always)]
    pub(super) fn tabulate(&mut self, from: Slot, count: u32, mut change: impl FnMut(Word) -> Word) -> Slot {
        let values = &mut self.battle.code.values;
        let first = values.len();
        values.extend_from_within(from as usize..(from + count) as usize);
        values[first..].iter_mut().for_each(|value| *value = change(*value));
        first as Slot
    }

    pub(super) fn look_up(&mut self, operands: [Operand; 2]) -> GoesOn {
        if let [Known::Constant(table), Known::Constant(key)] = self.both(operands)
            && let Ok(value) = self.battle.host.look_up(table, key)
        {
            return self.define(Known::Constant(value));
        }
        let [table, key] = self.slots(operands);
        self.give_in_full(false, move |battle, _, _| {
            battle.host.look_up(battle.code[table], battle.code[key])
        })
    }

    pub(super) fn guard(&mut self, test: Test, operands: [Operand; 2], outcome: bool) -> GoesOn {
        let is_number =
            |known| matches!(known, Known::InSlot(_, true) | Known::ByFace { .. } | Known::Fraction(_));
        let known = self.both(operands);
        let settled = match (test, known) {
            (_, [Known::Constant(a), Known::Constant(b)])
                if !operands.into_iter().any(|operand| self.is_shared(operand)) =>
            {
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
            [Known::Fraction(_), Known::Fraction(_)] => return self.leave(),
            [Known::Fraction(_), _] => self.split(a, b),
            [_, Known::Fraction(_)] => self.split(b, a),
            _ => {}
        }
        macro_rules! one_each {
            ($($name:ident)*) => {
                match test {
                    $(Test::$name => self.expect(ForkKind::Failed(None), move |battle, _, _| {
                        Test::$name.holds(battle.code[a], battle.code[b]) == outcome
                    }),)*
                }
            };
        }
        one_each!(Less LessOrEqual Equal Truthy SameType Identical)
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
