//! The values of a hook that is being traced.

use std::cell::RefCell;
use std::rc::Rc;

use indexmap::IndexMap;

use crate::api::battle::members::Method;
use crate::battle::{Form, Operator, Word};
use crate::sandbox::Bytecode;

#[derive(Clone)]
pub(super) enum Symbolic {
    /// The same in every call that comes this way.
    Known(Word),
    /// Whatever a register holds.
    Varying(u16),
    /// What the hook has made itself exists only while it is traced. A field that has been set to nil stays, so
    /// that a walk can tell that none has been added.
    Table(Rc<RefCell<IndexMap<Word, Symbolic>>>),
    Closure(Rc<Closure>),
    Builtin(Builtin),
    Walk(Rc<RefCell<Walk>>),
    /// A string that is made of these numbers and strings, or with none in some other way. Most are
    /// only narrated, so it is put together only if more is asked of it.
    Words(Option<Rc<[Symbolic]>>),
}

impl Symbolic {
    pub const NIL: Symbolic = Symbolic::Known(Word::NIL);

    pub fn number(number: impl Into<f64>) -> Self {
        Symbolic::Known(Word::number(number))
    }

    pub fn list(items: impl IntoIterator<Item = Symbolic>) -> Self {
        Symbolic::Table(Rc::new(RefCell::new(
            (1..).map(|index: u32| Word::number(index)).zip(items).collect(),
        )))
    }
}

pub(super) struct Closure {
    pub bytecode: Rc<Bytecode>,
    pub prototype: usize,
    pub upvalues: Vec<Upvalue>,
    pub globals: Symbolic,
}

pub(super) type Upvalue = Rc<RefCell<Variable>>;

pub(super) enum Variable {
    OnStack(usize),
    Closed(Symbolic),
}

/// A loop over a table.
pub(super) struct Walk {
    pub table: Symbolic,
    /// Those that are left, the last first; and how many the table had. None, for `ipairs`.
    pub keys: Option<(Vec<Word>, usize)>,
    pub index: u32,
}

/// A function of the host's that a trace can follow.
#[derive(Clone, Copy)]
pub(in crate::api::battle) enum Builtin {
    Method(Method, Form),
    /// One that a hook cannot tell has run.
    Nothing,
    OfOne(Operator),
    OfTwo(Operator),
    OfMany(Operator),
    Clamp,
    /// One that depends on nothing but its numbers and strings.
    Pure,
    Tostring,
    Format,
    Random,
    Chance,
    Pick,
    Ipairs,
    Pairs,
    Iterate,
    Insert,
    Remove,
    Find,
    Unpack,
    Select,
    Type,
    Assert,
}
