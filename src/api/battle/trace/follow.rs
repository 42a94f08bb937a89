//! Follows a function's instructions, as Luau's `lvmexecute.cpp` runs them.

use super::calls::CallFrame;
use super::symbolic::{Symbolic, Variable};
use super::{Followed, Stop, Tracer, unfollowed};
use crate::battle::{Operator, Test, Word};
use crate::sandbox::{Constant, Opcode};

const ARITHMETIC: [Operator; 6] = [
    Operator::Add,
    Operator::Subtract,
    Operator::Multiply,
    Operator::Divide,
    Operator::Modulo,
    Operator::Power,
];

impl Tracer<'_> {
    pub(super) fn spend(&mut self) -> Followed<()> {
        self.instructions_left = self.instructions_left.checked_sub(1).ok_or(Stop::TooLong)?;
        Ok(())
    }

    /// Gives the function's results, if this instruction returns.
    pub(super) fn follow_instruction(&mut self, frame: &mut CallFrame) -> Followed<Option<Vec<Symbolic>>> {
        use Opcode as O;
        let word = frame.word()?;
        let ([code, a, b, c], d) = (word.to_le_bytes().map(usize::from), (word as i32 >> 16) as isize);
        let Some(opcode) = Opcode::from_repr(code) else {
            return unfollowed("has an instruction that only Luau knows");
        };
        let jump_target = frame.next.wrapping_add_signed(d);
        let extra = if opcode.has_extra_word() { frame.word()? as usize } else { 0 };
        let register = |index: usize| self.stack.get(frame.base + index).cloned().unwrap_or(Symbolic::NIL);
        let [ra, rb, rc] = [a, b, c].map(register);
        let known = |word: Word| Symbolic::Known(word);
        let jump_if = |frame: &mut CallFrame, is_taken: bool| {
            frame.next = if is_taken { jump_target } else { frame.next };
            Ok(None)
        };
        let result = match opcode {
            O::Nop | O::PrepVarargs | O::Coverage => return Ok(None),
            // A fast call is a short cut to what the ordinary call after it does.
            O::FastCall | O::FastCall1 | O::FastCall2 | O::FastCall2K | O::FastCall3 | O::FastPcall => {
                return Ok(None);
            }
            O::LoadNil => Symbolic::NIL,
            O::LoadB => {
                frame.next += c;
                known((b != 0).into())
            }
            O::LoadN => Symbolic::number(d as i32),
            O::LoadK => self.constant(frame, d as usize)?,
            O::LoadKx => self.constant(frame, extra)?,
            O::Move => rb,
            O::GetGlobal => self.global(frame, [extra])?,
            O::GetImport => self.global(
                frame,
                [20, 10, 0].map(|shift| extra >> shift & 1023).into_iter().take(extra >> 30),
            )?,
            O::GetUpval => match &*frame.closure.upvalues[b].borrow() {
                Variable::OnStack(index) => self.stack[*index].clone(),
                Variable::Closed(value) => value.clone(),
            },
            // A frozen function's locals cannot be assigned, so this is one of the hook's own.
            O::SetUpval => {
                match &mut *frame.closure.upvalues[b].borrow_mut() {
                    Variable::OnStack(index) => self.stack[*index] = ra,
                    Variable::Closed(value) => *value = ra,
                }
                return Ok(None);
            }
            O::CloseUpvals => {
                self.close_upvalues(frame.base + a);
                return Ok(None);
            }
            O::GetTable => self.index(&rb, &rc)?,
            O::GetTableKs => self.constant(frame, extra).and_then(|key| self.index(&rb, &key))?,
            O::GetTableN => self.index(&rb, &Symbolic::number(c as u32 + 1))?,
            O::SetTable => return self.assign(&rb, &rc, ra).map(|()| None),
            O::SetTableKs => {
                return self.constant(frame, extra).and_then(|key| self.assign(&rb, &key, ra)).map(|()| None);
            }
            O::SetTableN => return self.assign(&rb, &Symbolic::number(c as u32 + 1), ra).map(|()| None),
            O::NewTable => Symbolic::list([]),
            O::DupTable => self.constant(frame, d as usize)?,
            O::SetList => {
                for (index, item) in (extra as u32..).zip(self.values(frame, b, c)) {
                    self.assign(&ra, &Symbolic::number(index), item)?;
                }
                return Ok(None);
            }
            O::NewClosure => self.closure(frame, frame.prototype.children[d as usize], a)?,
            O::DupClosure => match frame.prototype.constants[d as usize] {
                Constant::Closure(prototype) => self.closure(frame, prototype, a)?,
                _ => return Err(Stop::Astray),
            },
            O::NameCall => {
                let method = self.constant(frame, extra).and_then(|key| self.method_of(&rb, &key))?;
                self.stack[frame.base + a + 1] = rb;
                method
            }
            O::Call | O::CallFb => {
                self.callers.push(frame.position(a));
                let results = self.call(ra, self.values(frame, a + 1, b))?;
                self.callers.pop();
                self.put(frame, a, c, results);
                return Ok(None);
            }
            O::GetVarargs => {
                self.put(frame, a, b, frame.varargs.clone());
                return Ok(None);
            }
            O::Return => return Ok(Some(self.values(frame, a, b))),

            O::Jump | O::JumpBack | O::ForGPrep | O::ForGPrepInext | O::ForGPrepNext => {
                return jump_if(frame, true);
            }
            O::JumpIf | O::JumpIfNot => return jump_if(frame, self.is_truthy(&ra)? == (opcode == O::JumpIf)),
            O::JumpIfEq | O::JumpIfNotEq => {
                let other = register(extra);
                return jump_if(frame, self.is_equal(&ra, &other)? == (opcode == O::JumpIfEq));
            }
            O::JumpIfLe | O::JumpIfLt | O::JumpIfNotLe | O::JumpIfNotLt => {
                let (test, other) = (
                    if matches!(opcode, O::JumpIfLt | O::JumpIfNotLt) {
                        Test::Less
                    } else {
                        Test::LessOrEqual
                    },
                    register(extra),
                );
                return jump_if(
                    frame,
                    self.compare(test, &ra, &other)? == matches!(opcode, O::JumpIfLe | O::JumpIfLt),
                );
            }
            O::JumpXEqKNil | O::JumpXEqKB | O::JumpXEqKN | O::JumpXEqKS => {
                let other = match opcode {
                    O::JumpXEqKNil => Symbolic::NIL,
                    O::JumpXEqKB => known((extra & 1 == 1).into()),
                    _ => self.constant(frame, extra & 0xff_ffff)?,
                };
                return jump_if(frame, self.is_equal(&ra, &other)? == (extra >> 31 == 0));
            }
            O::ForNPrep | O::ForNLoop => {
                let [step, mut index] = [a + 1, a + 2].map(register);
                if opcode == O::ForNLoop {
                    index = self.compute(Operator::Add, &index, &step)?;
                    self.stack[frame.base + a + 2] = index.clone();
                }
                if !self.is_number(&index)? || !self.is_number(&ra)? {
                    return unfollowed("counts with a string");
                }
                let ends = if self.compare(Test::Less, &Symbolic::number(0), &step)? {
                    [index, ra]
                } else {
                    [ra, index]
                };
                return jump_if(
                    frame,
                    self.test(Test::LessOrEqual, &ends[0], &ends[1])? == (opcode == O::ForNLoop),
                );
            }
            O::ForGLoop => {
                let values = self.call(ra, vec![register(a + 1), register(a + 2)])?;
                let first = values.first().cloned().unwrap_or(Symbolic::NIL);
                self.put(frame, a + 3, (extra & 0xff) + 1, values);
                self.stack[frame.base + a + 2] = first.clone();
                return jump_if(frame, !self.is_nil(&first)?);
            }

            O::Add | O::Sub | O::Mul | O::Div | O::Mod | O::Pow => {
                self.compute(ARITHMETIC[code - O::Add as usize], &rb, &rc)?
            }
            O::PowK => match self.constant(frame, c)? {
                Symbolic::Known(power) if power.float() == 0.5 => self.apply(Operator::Sqrt, &rb)?,
                Symbolic::Known(power) if power.float() == 2.0 || power.float() == 3.0 => (1..power.float()
                    as u8)
                    .try_fold(rb.clone(), |product, _| self.compute(Operator::Multiply, &product, &rb))?,
                power => self.compute(Operator::Power, &rb, &power)?,
            },
            O::AddK | O::SubK | O::MulK | O::DivK | O::ModK => self
                .constant(frame, c)
                .and_then(|number| self.compute(ARITHMETIC[code - O::AddK as usize], &rb, &number))?,
            O::SubRk => {
                self.constant(frame, b).and_then(|number| self.compute(Operator::Subtract, &number, &rc))?
            }
            O::DivRk => {
                self.constant(frame, b).and_then(|number| self.compute(Operator::Divide, &number, &rc))?
            }
            O::IDiv | O::IDivK => {
                let divisor = if opcode == O::IDiv { rc } else { self.constant(frame, c)? };
                self.compute(Operator::Divide, &rb, &divisor)
                    .and_then(|quotient| self.apply(Operator::Floor, &quotient))?
            }
            O::Minus => self.apply(Operator::Negate, &rb)?,
            O::And | O::Or | O::AndK | O::OrK if self.is_truthy(&rb)? == matches!(opcode, O::Or | O::OrK) => {
                rb
            }
            O::And | O::Or => rc,
            O::AndK | O::OrK => self.constant(frame, c)?,
            O::Not => known((!self.is_truthy(&rb)?).into()),
            O::Length => Symbolic::number(self.length(&rb)?),
            O::Concat => self.concatenate(self.values(frame, b, c - b + 2))?,
            O::Break
            | O::SetGlobal
            | O::NativeCall
            | O::JumpX
            | O::Capture
            | O::GetUdataKs
            | O::SetUdataKs
            | O::NameCallUdata
            | O::NewClassMember
            | O::CmpProto => return unfollowed("has an instruction that only Luau knows"),
        };
        self.stack[frame.base + a] = result;
        Ok(None)
    }

    fn constant(&mut self, frame: &CallFrame, index: usize) -> Followed<Symbolic> {
        Ok(Symbolic::Known(match frame.prototype.constants.get(index).ok_or(Stop::Astray)? {
            Constant::Nil => Word::NIL,
            Constant::Bool(value) => (*value).into(),
            Constant::Number(number) => Word::number(*number),
            Constant::Text(text) if let Ok(text) = str::from_utf8(text) => {
                self.api.bridge.host.symbol(text).into()
            }
            Constant::Table(fields) => {
                let table = Symbolic::list([]);
                for &(key, value) in fields {
                    let (key, value) = (
                        self.constant(frame, key)?,
                        value.map_or(Ok(Symbolic::number(0)), |value| self.constant(frame, value))?,
                    );
                    self.assign(&table, &key, value)?;
                }
                return Ok(table);
            }
            Constant::Text(_) | Constant::Closure(_) | Constant::Other => {
                return unfollowed("has a constant that only Luau knows");
            }
        }))
    }

    /// A global, and a member of it, and so on, by the constants that are their names.
    fn global(&mut self, frame: &CallFrame, path: impl IntoIterator<Item = usize>) -> Followed<Symbolic> {
        path.into_iter().try_fold(frame.closure.globals.clone(), |table, name| {
            self.constant(frame, name).and_then(|name| self.index(&table, &name))
        })
    }

    /// The registers from `first` on: one fewer than `count`, or for 0 all that the last call left.
    fn values(&self, frame: &CallFrame, first: usize, count: usize) -> Vec<Symbolic> {
        let first = frame.base + first;
        self.stack
            .get(first..count.checked_sub(1).map_or(frame.top, |count| first + count))
            .unwrap_or_default()
            .to_vec()
    }

    /// Fills the registers from `first` on, with `count` as for `values`.
    fn put(&mut self, frame: &mut CallFrame, first: usize, count: usize, mut values: Vec<Symbolic>) {
        values.resize(count.checked_sub(1).unwrap_or(values.len()), Symbolic::NIL);
        let first = frame.base + first;
        frame.top = first + values.len();
        self.stack.resize(self.stack.len().max(frame.top), Symbolic::NIL);
        self.stack[first..frame.top].clone_from_slice(&values);
    }
}
