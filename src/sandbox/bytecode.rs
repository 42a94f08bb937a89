//! Reads the bytecode of a script's functions, as Luau's `Bytecode.h` and `lvmload.cpp` define it.

use std::rc::Rc;
use std::sync::Arc;

use mlua::Function;

use super::Sandbox;
use crate::diagnostic::Place;

/// The functions of one script, in the compiler's order.
pub(crate) struct Bytecode {
    script: Arc<super::ParsedScript>,
    pub prototypes: Vec<Prototype>,
}

pub(crate) struct Prototype {
    pub registers: usize,
    pub parameters: usize,
    pub upvalues: usize,
    pub code: Vec<u32>,
    pub constants: Vec<Constant>,
    /// The functions that are defined inside it.
    pub children: Vec<usize>,
    lines: Vec<i32>,
}

pub(crate) enum Constant {
    Nil,
    Bool(bool),
    Number(f64),
    Text(Rc<[u8]>),
    /// The constants that are its keys, each with that of its value if it has one.
    Table(Vec<(usize, Option<usize>)>),
    Closure(usize),
    Other,
}

impl Bytecode {
    /// The only one whose layout this reads. With any other, all hooks are left to Luau.
    const VERSION: [u8; 2] = [14, 3];

    pub fn line(&self, prototype: usize, instruction: usize) -> Option<Place> {
        let line = *self.prototypes.get(prototype)?.lines.get(instruction)?;
        Some(self.script.source.line(line.try_into().ok()?))
    }
}

impl Sandbox {
    /// The bytecode of a script's function, and which of its prototypes that is.
    pub fn bytecode(&self, function: &Function) -> Option<(Rc<Bytecode>, usize)> {
        let source = function.info().source?;
        let script = self.scripts.borrow().get(source.strip_prefix('=')?)?.clone();
        let known =
            self.bytecodes.borrow().get(&source).filter(|known| Arc::ptr_eq(&known.script, &script)).cloned();
        let bytecode = known.or_else(|| {
            let bytecode = Rc::new(Bytecode { prototypes: Bytes(&script.bytecode).prototypes()?, script });
            self.bytecodes.borrow_mut().insert(source, bytecode.clone());
            Some(bytecode)
        })?;
        Some((bytecode, self.prototype_number(function)?))
    }
}

/// What is left to read.
struct Bytes<'a>(&'a [u8]);

impl<'a> Bytes<'a> {
    fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.take(N)?.try_into().ok()
    }

    fn number(&mut self) -> Option<usize> {
        let length = self.0.iter().take(5).position(|byte| byte & 128 == 0)? + 1;
        Some(self.take(length)?.iter().rev().fold(0, |number, byte| number << 7 | usize::from(byte & 127)))
    }

    fn sized(&mut self) -> Option<&'a [u8]> {
        self.number().and_then(|size| self.take(size))
    }

    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        (0..self.number()?).map(|_| item(self)).collect()
    }

    fn prototypes(mut self) -> Option<Vec<Prototype>> {
        self.array().filter(|&version| version == Bytecode::VERSION)?;
        let texts = self.list(|bytes| bytes.sized().map(Rc::from))?;
        // The names of userdata types.
        while self.array()? != [0] {
            self.number()?;
        }
        self.list(|bytes| Bytes(bytes.sized()?).prototype(&texts))
    }

    fn prototype(mut self, texts: &[Rc<[u8]>]) -> Option<Prototype> {
        let [registers, parameters, upvalues, _is_vararg, _flags] = self.array()?.map(usize::from);
        let _types = self.sized()?;
        let code = self.list(|bytes| bytes.array().map(u32::from_ne_bytes))?;
        let constants = self.list(|bytes| bytes.constant(texts))?;
        let children = self.list(Self::number)?;
        let (_line, _name) = (self.number()?, self.number()?);
        let lines = self.lines(code.len()).unwrap_or_default();
        Some(Prototype { registers, parameters, upvalues, code, constants, children, lines })
    }

    fn constant(&mut self, texts: &[Rc<[u8]>]) -> Option<Constant> {
        Some(match self.array()? {
            [0] => Constant::Nil,
            [1] => Constant::Bool(self.array()? != [0]),
            [2] => Constant::Number(f64::from_ne_bytes(self.array()?)),
            [3] => Constant::Text(texts.get(self.number()?.checked_sub(1)?)?.clone()),
            // An import, whose path its instruction has too.
            [4] => self.take(4).map(|_| Constant::Other)?,
            [5] => Constant::Table(self.list(|bytes| Some((bytes.number()?, None)))?),
            [6] => Constant::Closure(self.number()?),
            [8] => {
                Constant::Table(self.list(|bytes| {
                    Some((bytes.number()?, i32::from_ne_bytes(bytes.array()?).try_into().ok()))
                })?)
            }
            _ => return None,
        })
    }

    /// Each instruction's line is a small step from that of its run of instructions.
    fn lines(&mut self, count: usize) -> Option<Vec<i32>> {
        let [1, run_bits] = self.array()? else { return None };
        let (steps, mut step, mut start) = (self.take(count)?, 0u8, 0);
        let mut lines = Vec::with_capacity(count);
        for (index, byte) in steps.iter().enumerate() {
            if index % (1 << run_bits) == 0 {
                start += i32::from_ne_bytes(self.array()?);
            }
            step = step.wrapping_add(*byte);
            lines.push(start + i32::from(step));
        }
        Some(lines)
    }
}
