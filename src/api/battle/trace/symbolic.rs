//! The values of a hook that is being traced.

use std::cell::RefCell;
use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::api::battle::members::Method;
use crate::battle::{Form, Operator, Word};
use crate::sandbox::Bytecode;

#[derive(Clone)]
pub(super) enum Symbolic {
    /// The same in every call that comes this way.
    Known(Word),
    /// Whatever a register holds.
    Varying(u16),
    /// What the hook has made itself exists only while it is traced.
    Table(Rc<RefCell<Table>>),
    Closure(Rc<Closure>),
    Builtin(Builtin),
    Walk(Rc<RefCell<Walk>>),
    /// Most strings that a hook makes are only narrated, so one is put together only if more is asked of it.
    /// Without its recipe, only Luau can do that.
    Words(Option<Rc<Recipe>>),
}

impl Symbolic {
    pub const NIL: Symbolic = Symbolic::Known(Word::NIL);

    pub fn number(number: impl Into<f64>) -> Self {
        Symbolic::Known(Word::number(number))
    }

    pub fn list(items: impl IntoIterator<Item = Symbolic>) -> Self {
        Table::list(items).into()
    }
}

#[derive(Clone)]
pub(super) struct Table {
    /// A field that has been set to nil stays, so that a walk can tell that none has been added.
    pub fields: IndexMap<Word, Symbolic, FxBuildHasher>,
    /// A frozen one, which has a say only in `__index`.
    pub metatable: Option<Word>,
    pub is_read_only: bool,
}

impl Table {
    pub fn list(items: impl IntoIterator<Item = Symbolic>) -> Self {
        let fields = (1..).map(|index: u32| Word::number(index)).zip(items).collect();
        Self { fields, metatable: None, is_read_only: false }
    }
}

impl From<Table> for Symbolic {
    fn from(table: Table) -> Self {
        Symbolic::Table(Rc::new(RefCell::new(table)))
    }
}

/// How a string is made: by a function of the library that cannot fail on these parts, or else by joining them.
pub(super) struct Recipe {
    pub function: Option<Word>,
    pub parts: Vec<Symbolic>,
    /// How many parts it has, at any depth.
    pub size: usize,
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
    Bitwise(Operator),
    /// Multiplies or divides by a power of two.
    Shift(Operator),
    Btest,
    Clamp,
    Lerp,
    Log,
    Modf,
    /// One that depends on nothing but its numbers and strings.
    Pure,
    Tonumber,
    Tostring,
    Format,
    ChangeCase,
    Concat,
    Random,
    Chance,
    Pick,
    Shuffle,
    Ipairs,
    Pairs,
    Iterate,
    Next,
    /// Gives `HasKey` for `next`.
    Test,
    HasKey,
    Insert,
    Remove,
    Find,
    Sort,
    Clone,
    Pack,
    Unpack,
    SetMetatable,
    Select,
    Type,
    Assert,
    /// `pcall` or `xpcall`, and where the arguments for its function start.
    Protected(usize),
}
