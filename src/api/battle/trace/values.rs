//! What a trace does with a hook's values, and the guards that let it rely on them.

use std::rc::Rc;

use super::symbolic::Symbolic;
use super::{Followed, Step, Stop, Tracer, unfollowed};
use crate::battle::{Operand, Operator, Test, Value, Word};

/// What a register holds in this call, and whether guards have made sure of its type and its value.
#[derive(Clone, Copy)]
pub(super) struct Register {
    pub value: Word,
    pub has_sure_type: bool,
    pub has_sure_value: bool,
}

impl Register {
    pub fn new(value: Word, has_sure_type: bool) -> Self {
        Self { value, has_sure_type, has_sure_value: false }
    }

    /// A handle stays in its register, which is how folding knows whose it is.
    pub fn constant(self) -> Option<Word> {
        Some(self.value).filter(|value| self.has_sure_value && value.entity().is_none())
    }
}

impl Tracer<'_> {
    /// Adds a step that gives `value`.
    pub(super) fn give(&mut self, step: Step, value: Word, has_sure_type: bool) -> Followed<Symbolic> {
        self.add(step)?;
        self.in_use.push(self.registers.len() as u16);
        self.registers.push(Register::new(value, has_sure_type));
        Ok(Symbolic::Varying(self.registers.len() as u16 - 1))
    }

    pub(super) fn operand(&mut self, value: &Symbolic) -> Followed<Operand> {
        Ok(match *value {
            Symbolic::Known(word) => Operand::Constant(word),
            Symbolic::Varying(number) if let Some(word) = self.registers[usize::from(number)].constant() => {
                Operand::Constant(word)
            }
            Symbolic::Varying(number) => Operand::Register(
                self.in_use.iter().rposition(|&used| used == number).ok_or(Stop::Astray)? as u16,
            ),
            _ => Operand::Constant(self.sure_value(value)?),
        })
    }

    /// What an operand is in this call.
    pub(super) fn word(&self, operand: Operand) -> Word {
        match operand {
            Operand::Constant(word) => word,
            Operand::Register(number) => self.registers[usize::from(self.in_use[usize::from(number)])].value,
        }
    }

    /// Two NaNs need not have the same sign.
    pub(super) fn is_as_in_luau(&self, operand: Operand, expected: Word) -> bool {
        let word = self.word(operand);
        word == expected || [word, expected].iter().all(|word| word.is_number() && word.float().is_nan())
    }

    /// How a test comes out in this call. The trace is for the calls in which it does the same.
    pub(super) fn test(&mut self, test: Test, a: &Symbolic, b: &Symbolic) -> Followed<bool> {
        let operands = [self.operand(a)?, self.operand(b)?];
        let holds = test.holds(self.word(operands[0]), self.word(operands[1]));
        if operands.iter().any(|operand| matches!(operand, Operand::Register(_))) {
            self.forks +=
                usize::from(test != Test::SameType && operands[1] != Operand::Constant(Word::MISSING));
            self.add(Step::Guard(test, operands, holds))?;
        }
        Ok(holds)
    }

    /// A value whose type the trace can rely on, though not the value itself. None, for what the hook has made.
    pub(super) fn sure_type(&mut self, value: &Symbolic) -> Followed<Option<Value>> {
        match *value {
            Symbolic::Known(word) => Ok(Some(word.value())),
            Symbolic::Varying(number) => {
                let register = &mut self.registers[usize::from(number)];
                let word = register.value;
                if !std::mem::replace(&mut register.has_sure_type, true) {
                    let sample =
                        if word.is_number() { Word::number(0) } else { Word(u64::from(word.tag()) << 32) };
                    self.test(Test::SameType, value, &Symbolic::Known(sample))?;
                }
                Ok(Some(word.value()))
            }
            _ => Ok(None),
        }
    }

    /// A value's type, if it takes no guard to rely on it.
    fn type_so_far(&self, value: &Symbolic) -> Option<u32> {
        match *value {
            Symbolic::Known(word) => Some(word.tag()),
            Symbolic::Varying(number) => {
                let Register { value, has_sure_type, .. } = self.registers[usize::from(number)];
                has_sure_type.then_some(value.tag())
            }
            _ => None,
        }
    }

    /// A value that the trace can rely on.
    pub(super) fn sure_value(&mut self, value: &Symbolic) -> Followed<Word> {
        match value {
            Symbolic::Known(word) => Ok(*word),
            &Symbolic::Varying(number) => {
                let Register { value: word, has_sure_value, .. } = self.registers[usize::from(number)];
                if !has_sure_value {
                    self.test(Test::Identical, value, &Symbolic::Known(word))?;
                }
                self.registers[usize::from(number)] =
                    Register { value: word, has_sure_type: true, has_sure_value: true };
                Ok(word)
            }
            Symbolic::Words(Some(recipe)) => self.put_together(recipe),
            Symbolic::Words(None) => unfollowed("does more than narrate a string that only Luau can make"),
            _ => unfollowed("uses a table or a function of its own as a plain value"),
        }
    }

    pub(super) fn is_truthy(&mut self, value: &Symbolic) -> Followed<bool> {
        match *value {
            Symbolic::Varying(number) => match self.registers[usize::from(number)] {
                Register { value, has_sure_type: true, .. } if !matches!(value.value(), Value::Bool(_)) => {
                    Ok(value.is_truthy())
                }
                _ => self.test(Test::Truthy, value, &Symbolic::NIL),
            },
            Symbolic::Known(word) => Ok(word.is_truthy()),
            _ => Ok(true),
        }
    }

    pub(super) fn is_number(&mut self, value: &Symbolic) -> Followed<bool> {
        Ok(matches!(self.sure_type(value)?, Some(Value::Number(_))))
    }

    pub(super) fn is_text(&mut self, value: &Symbolic) -> Followed<bool> {
        Ok(matches!(value, Symbolic::Words(_)) || matches!(self.sure_type(value)?, Some(Value::Text(_))))
    }

    pub(super) fn compute(&mut self, operator: Operator, a: &Symbolic, b: &Symbolic) -> Followed<Symbolic> {
        if !self.is_number(a)? || !self.is_number(b)? {
            return unfollowed("does arithmetic on what is not a number");
        }
        let operands = [self.operand(a)?, self.operand(b)?];
        let result = operator.apply(self.word(operands[0]), self.word(operands[1]));
        match operands {
            [Operand::Constant(_), Operand::Constant(_)] => Ok(Symbolic::Known(result)),
            _ => self.give(Step::Compute(operator, operands), result, true),
        }
    }

    pub(super) fn apply(&mut self, operator: Operator, a: &Symbolic) -> Followed<Symbolic> {
        self.compute(operator, a, &Symbolic::number(0))
    }

    /// `<` or `<=`.
    pub(super) fn compare(&mut self, test: Test, a: &Symbolic, b: &Symbolic) -> Followed<bool> {
        if self.is_number(a)? && self.is_number(b)? {
            return self.test(test, a, b);
        }
        match [self.sure_value(a)?.value(), self.sure_value(b)?.value()] {
            [Value::Text(a), Value::Text(b)] => {
                let [a, b] = [a, b].map(|text| self.api.bridge.host.text(text));
                Ok(if test == Test::Less { a < b } else { a <= b })
            }
            _ => unfollowed("orders values by a metamethod"),
        }
    }

    pub(super) fn is_equal(&mut self, a: &Symbolic, b: &Symbolic) -> Followed<bool> {
        use Symbolic::*;
        match (a, b) {
            (Table(a), Table(b)) => Ok(Rc::ptr_eq(a, b)),
            (Table(_), _) | (_, Table(_)) => Ok(false),
            (Known(word), Closure(_) | Builtin(_) | Walk(_) | Words(_))
            | (Closure(_) | Builtin(_) | Walk(_) | Words(_), Known(word))
                if !matches!(word.value(), Value::Text(_) | Value::Object(_)) =>
            {
                Ok(false)
            }
            _ if self.type_so_far(a).zip(self.type_so_far(b)).is_some_and(|(a, b)| a != b) => Ok(false),
            _ => {
                // Only two tables with metatables can be equal by a metamethod.
                let may_be_object = |value: &Symbolic| {
                    matches!(value, Varying(_))
                        || matches!(value, Known(word) if matches!(word.value(), Value::Object(_)))
                };
                if may_be_object(a)
                    && may_be_object(b)
                    && matches!(self.sure_type(a)?, Some(Value::Object(_)))
                    && self.has_metamethod(a, "__eq")?
                {
                    return unfollowed("compares values by a metamethod");
                }
                self.test(Test::Equal, a, b)
            }
        }
    }
}
