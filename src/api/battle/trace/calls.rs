//! Follows calls, and the closures and upvalues that a hook makes.

use std::cell::RefCell;
use std::rc::Rc;

use super::flow::Flow;
use super::symbolic::{Closure, Symbolic, Upvalue, Variable};
use super::{Followed, Stop, Tracer, unfollowed};
use crate::battle::Word;
use crate::sandbox::Prototype;

/// One call of a function.
pub(super) struct CallFrame<'a> {
    pub closure: &'a Rc<Closure>,
    pub flow: Option<&'a Rc<Flow>>,
    pub prototype: &'a Prototype,
    /// Where its registers start on the stack, and where the values end that a call has left open.
    pub base: usize,
    pub top: usize,
    pub varargs: Vec<Symbolic>,
    pub next: usize,
    /// How often it has jumped back.
    pub rounds: usize,
}

/// How far a call has come.
pub(super) struct Position {
    pub closure: Rc<Closure>,
    pub flow: Option<Rc<Flow>>,
    pub base: usize,
    pub varargs: Vec<Symbolic>,
    pub next: usize,
    pub rounds: usize,
    /// How many of its registers lie below those of the call that it is making.
    pub kept: usize,
}

impl CallFrame<'_> {
    pub fn position(&self, kept: usize) -> Position {
        let Self { closure, flow, base, next, rounds, .. } = *self;
        Position {
            closure: closure.clone(),
            flow: flow.cloned(),
            base,
            varargs: self.varargs.clone(),
            next,
            rounds,
            kept,
        }
    }

    pub fn word(&mut self) -> Followed<u32> {
        self.next += 1;
        self.prototype.code.get(self.next - 1).copied().ok_or(Stop::Astray)
    }
}

impl Tracer<'_> {
    pub(super) fn call(&mut self, function: Symbolic, arguments: Vec<Symbolic>) -> Followed<Vec<Symbolic>> {
        const MOST_DEPTH: usize = 17;
        if self.depth == MOST_DEPTH {
            return unfollowed("nests its calls too deeply");
        }
        self.depth += 1;
        let results = self.enter(function, arguments)?;
        self.depth -= 1;
        Ok(results)
    }

    /// The first result of a call.
    pub(super) fn call_for_one(
        &mut self,
        function: Symbolic,
        arguments: Vec<Symbolic>,
    ) -> Followed<Symbolic> {
        Ok(self.call(function, arguments)?.into_iter().next().unwrap_or(Symbolic::NIL))
    }

    fn enter(&mut self, function: Symbolic, arguments: Vec<Symbolic>) -> Followed<Vec<Symbolic>> {
        let word = match &function {
            Symbolic::Closure(closure) => return self.call_closure(closure, arguments),
            Symbolic::Builtin(builtin) => return self.call_builtin(*builtin, Word::NIL, arguments),
            Symbolic::Walk(walk) => return self.advance(walk),
            _ => self.sure_value(&function)?,
        };
        let mlua::Value::Function(function) = self.api.constant_value(word)? else {
            return unfollowed("calls what is no function");
        };
        let builtin = self.api.bridge.constants.builtins.borrow().get(&function.to_pointer()).copied();
        if let Some(builtin) = builtin {
            return self.call_builtin(builtin, word, arguments);
        }
        let sandbox = &self.api.sandbox;
        let Some(((bytecode, prototype), globals)) = sandbox.bytecode(&function).zip(function.environment())
        else {
            return self.leave_call(word);
        };
        let count = bytecode.prototypes.get(prototype).ok_or(Stop::Astray)?.upvalues;
        let upvalue = |number| {
            let (_, value) = sandbox.upvalue(&function, number)?.ok_or(Stop::Astray)?;
            Ok(Rc::new(RefCell::new(Variable::Closed(Symbolic::Known(self.api.constant(&value)?)))))
        };
        let upvalues = (1..=count as i32).map(upvalue).collect::<Followed<_>>()?;
        let globals = Symbolic::Known(self.api.constant(&mlua::Value::Table(globals))?);
        self.call_closure(&Rc::new(Closure { bytecode, prototype, upvalues, globals }), arguments)
    }

    fn call_closure(
        &mut self,
        closure: &Rc<Closure>,
        mut arguments: Vec<Symbolic>,
    ) -> Followed<Vec<Symbolic>> {
        let (prototype, base) = (&closure.bytecode.prototypes[closure.prototype], self.stack.len());
        let varargs = arguments.split_off(prototype.parameters.min(arguments.len()));
        self.stack.extend(arguments);
        self.stack.resize(base + prototype.registers, Symbolic::NIL);
        let flow = self.api.bridge.constants.flow(&closure.bytecode, closure.prototype);
        let mut frame = CallFrame {
            closure,
            flow: flow.as_ref(),
            prototype,
            base,
            top: base,
            varargs,
            next: 0,
            rounds: 0,
        };
        let results = loop {
            let at = frame.next;
            let place = || closure.bytecode.line(closure.prototype, at);
            let followed = self
                .spend()
                .and_then(|()| self.join(&frame))
                .and_then(|()| self.follow_instruction(&mut frame));
            self.places.resize_with(self.steps.len(), place);
            match followed {
                Ok(None) => frame.rounds += usize::from(frame.next <= at),
                Ok(Some(results)) => break results,
                Err(stop) => {
                    self.place = self.place.take().or_else(place);
                    return Err(stop);
                }
            }
        };
        self.close_upvalues(base);
        self.stack.truncate(base);
        Ok(results)
    }

    /// Makes a closure that goes in the register `own`, by the captures that follow its instruction.
    pub(super) fn closure(
        &mut self,
        frame: &mut CallFrame,
        prototype: usize,
        own: usize,
    ) -> Followed<Symbolic> {
        let Closure { bytecode, globals, .. } = &**frame.closure;
        let (mut upvalues, mut itself) = (Vec::new(), Vec::new());
        for _ in 0..bytecode.prototypes[prototype].upvalues {
            let [_, kind, source, _] = frame.word()?.to_le_bytes().map(usize::from);
            upvalues.push(match kind {
                0 => Rc::new(RefCell::new(Variable::Closed(self.stack[frame.base + source].clone()))),
                1 => self.share(frame.base + source),
                _ => frame.closure.upvalues[source].clone(),
            });
            itself.extend(upvalues.last().filter(|_| (kind, source) == (0, own)).cloned());
        }
        let closure = Symbolic::Closure(Rc::new(Closure {
            bytecode: bytecode.clone(),
            prototype,
            upvalues,
            globals: globals.clone(),
        }));
        itself.iter().for_each(|upvalue| *upvalue.borrow_mut() = Variable::Closed(closure.clone()));
        Ok(closure)
    }

    /// The upvalue by which closures share a place on the stack, if any do.
    pub(super) fn shared(&self, index: usize) -> Option<&Upvalue> {
        self.open_upvalues
            .iter()
            .find(|upvalue| matches!(*upvalue.borrow(), Variable::OnStack(known) if known == index))
    }

    fn share(&mut self, index: usize) -> Upvalue {
        self.shared(index).cloned().unwrap_or_else(|| {
            self.open_upvalues.push(Rc::new(RefCell::new(Variable::OnStack(index))));
            self.open_upvalues[self.open_upvalues.len() - 1].clone()
        })
    }

    pub(super) fn close_upvalues(&mut self, from: usize) {
        self.open_upvalues.retain(|upvalue| {
            let variable = &mut *upvalue.borrow_mut();
            match *variable {
                Variable::OnStack(index) if index >= from => {
                    *variable = Variable::Closed(self.stack[index].clone())
                }
                _ => return true,
            }
            false
        });
    }
}
