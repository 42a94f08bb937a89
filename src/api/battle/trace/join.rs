//! Lets paths share the rest of their trace. Without this, ten branches in a row would make a thousand traces.
//! Where branches meet, all that the hook can still read is written down as a *shape*, in which a register is
//! only a number. Paths that have one shape go on alike.

use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::calls::{CallFrame, Position};
use super::flow::from;
use super::symbolic::{Builtin, Closure, Recipe, Symbolic, Table, Upvalue, Variable, Walk};
use super::values::Register;
use super::{Followed, Tracer};
use crate::battle::{Step, Trace, Word};

impl Tracer<'_> {
    /// Adds a join before the next instruction, if it is the place for one.
    pub(super) fn join(&mut self, frame: &CallFrame) -> Followed<()> {
        /// A join takes time to fold, so it waits until the path has had so many ways to differ.
        const FORKS_FOR_A_JOIN: usize = 3;
        let is_meeting = frame.flow.is_some_and(|flow| flow.ways_in.get(frame.next) > Some(&1));
        // What a function of the library has yet to do, when it has called the hook's own, is in no shape.
        if self.forks < FORKS_FOR_A_JOIN || !is_meeting || self.callers.len() + 1 != self.depth {
            return Ok(());
        }
        self.forks = 0;
        self.callers.push(frame.position(frame.prototype.registers));
        let shape = self.forget_the_dead().and_then(|()| self.shape());
        self.callers.pop();
        let Some((shape, in_use)) = shape else { return Ok(()) };
        let carried =
            in_use[Trace::ARGUMENTS..].iter().map(|&register| self.operand(&Symbolic::Varying(register)));
        let step = Step::Join(shape, carried.collect::<Followed<_>>()?);
        self.in_use = in_use;
        self.add(step)
    }

    /// Empties the registers that no function will read again.
    fn forget_the_dead(&mut self) -> Option<()> {
        for Position { closure, flow, base, next, kept, .. } in &self.callers {
            let live = flow.as_ref()?.live.get(*next)? & !from(*kept);
            for register in 0..closure.bytecode.prototypes[closure.prototype].registers {
                if live >> register & 1 == 0 && self.shared(base + register).is_none() {
                    self.stack[base + register] = Symbolic::NIL;
                }
            }
        }
        Some(())
    }

    /// The shape, and the registers that it has in their order. None, if it is too large to be worth keeping.
    fn shape(&self) -> Option<(Rc<[u64]>, Vec<u16>)> {
        let mut shape =
            Shape { tracer: self, words: Vec::new(), in_use: IndexSet::default(), met: IndexSet::default() };
        for argument in 0..Trace::ARGUMENTS as u16 {
            shape.in_use.insert(argument);
            shape.value(&Symbolic::Varying(argument))?;
        }
        shape.values(&self.given)?;
        shape.numbers([self.stack.len(), self.callers.len(), self.open_upvalues.len()]);
        self.open_upvalues.iter().try_for_each(|upvalue| shape.upvalue(upvalue))?;
        for Position { closure, base, next, rounds, varargs, .. } in &self.callers {
            // With the rounds of its loops in a shape, no path can come back to one, and so each has an end.
            shape.numbers([*base, *next, *rounds]);
            shape.closure(closure)?;
            shape.values(varargs)?;
            shape.values(&self.stack[*base..][..closure.bytecode.prototypes[closure.prototype].registers])?;
        }
        Some((shape.words.into(), shape.in_use.into_iter().collect()))
    }
}

struct Shape<'a> {
    tracer: &'a Tracer<'a>,
    words: Vec<u64>,
    in_use: IndexSet<u16, FxBuildHasher>,
    /// The addresses of what can be changed through one name and read through another.
    met: IndexSet<usize, FxBuildHasher>,
}

/// What the next words of a shape stand for.
enum Part {
    Nil,
    Known,
    Register,
    Table,
    Closure,
    Method,
    Walk,
    Recipe,
    Words,
    OnStack,
    Closed,
}

impl Shape<'_> {
    fn numbers<const N: usize>(&mut self, numbers: [usize; N]) {
        self.words.extend(numbers.map(|number| number as u64));
    }

    fn word(&mut self, word: Option<Word>) {
        self.words.push(word.unwrap_or(Word::MISSING).0);
    }

    /// Writes which one it is, and says whether what is in it has yet to be written.
    fn is_new<T>(&mut self, part: Part, shared: &Rc<T>) -> bool {
        let (index, is_new) = self.met.insert_full(Rc::as_ptr(shared).addr());
        self.numbers([part as usize, index]);
        is_new
    }

    fn values(&mut self, values: &[Symbolic]) -> Option<()> {
        self.numbers([values.len()]);
        values.iter().try_for_each(|value| self.value(value))
    }

    fn value(&mut self, value: &Symbolic) -> Option<()> {
        const MOST_WORDS: usize = 1_000;
        match value {
            _ if self.words.len() > MOST_WORDS => return None,
            Symbolic::Known(Word::NIL) => self.numbers([Part::Nil as usize]),
            Symbolic::Known(word) => self.words.extend([Part::Known as u64, word.0]),
            &Symbolic::Varying(number) => {
                let register @ Register { value, has_sure_type, has_sure_value } =
                    self.tracer.registers[usize::from(number)];
                if let Some(word) = register.constant() {
                    return self.value(&Symbolic::Known(word));
                }
                let (index, _) = self.in_use.insert_full(number);
                self.numbers([
                    Part::Register as usize,
                    index,
                    if has_sure_type { value.tag() as usize } else { 0 },
                ]);
                self.word(has_sure_value.then_some(value));
            }
            Symbolic::Table(table) if self.is_new(Part::Table, table) => {
                let Table { fields, metatable, is_read_only } = &*table.borrow();
                self.word(*metatable);
                self.numbers([usize::from(*is_read_only), fields.len()]);
                for (key, value) in fields {
                    self.words.push(key.0);
                    self.value(value)?;
                }
            }
            Symbolic::Closure(closure) if self.is_new(Part::Closure, closure) => self.closure(closure)?,
            Symbolic::Walk(walk) if self.is_new(Part::Walk, walk) => {
                let Walk { table, keys, index } = &*walk.borrow();
                self.numbers([*index as usize, keys.as_ref().map_or(0, |(keys, _)| keys.len() + 1)]);
                if let Some((keys, count)) = keys {
                    self.words.extend(keys.iter().map(|key| key.0).chain([*count as u64]));
                }
                self.value(table)?;
            }
            Symbolic::Table(_) | Symbolic::Closure(_) | Symbolic::Walk(_) => {}
            &Symbolic::Builtin(Builtin::Method(method, form)) => {
                self.numbers([Part::Method as usize, method as usize, form as usize]);
            }
            Symbolic::Builtin(_) => return None,
            Symbolic::Words(None) => self.numbers([Part::Words as usize]),
            Symbolic::Words(Some(recipe)) => {
                let Recipe { function, parts, .. } = &**recipe;
                self.numbers([Part::Recipe as usize]);
                self.word(*function);
                self.values(parts)?;
            }
        }
        Some(())
    }

    fn closure(&mut self, Closure { bytecode, prototype, upvalues, globals }: &Closure) -> Option<()> {
        self.numbers([Rc::as_ptr(bytecode).addr(), *prototype]);
        self.value(globals)?;
        upvalues.iter().try_for_each(|upvalue| self.upvalue(upvalue))
    }

    fn upvalue(&mut self, upvalue: &Upvalue) -> Option<()> {
        match &*upvalue.borrow() {
            Variable::OnStack(index) => self.numbers([Part::OnStack as usize, *index]),
            Variable::Closed(value) if self.is_new(Part::Closed, upvalue) => self.value(value)?,
            Variable::Closed(_) => {}
        }
        Some(())
    }
}
