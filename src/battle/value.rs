//! The values that pass between a battle and its scripts. All are small, and copied freely.

use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use strum::VariantArray;

use super::{Entity, Kind, Role};
use crate::random::{Dice, Roll};

/// A value as a battle stores it; with roles for its entities, as a script sees it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Value<E = Entity> {
    #[default]
    Nil,
    Bool(bool),
    /// Never NaN.
    Number(f64),
    Text(Symbol),
    /// A read-only table of content, by the number that the scripts' side gave it.
    Table(u32),
    Entity(E),
    /// There is no such member.
    Missing,
}

pub(crate) type Answer = Value<Role>;

impl<E> Value<E> {
    #[inline(always)]
    pub fn try_map<F, X>(self, convert: impl FnOnce(E) -> Result<F, X>) -> Result<Value<F>, X> {
        Ok(match self {
            Value::Nil => Value::Nil,
            Value::Bool(value) => Value::Bool(value),
            Value::Number(value) => Value::Number(value),
            Value::Text(text) => Value::Text(text),
            Value::Table(table) => Value::Table(table),
            Value::Entity(entity) => Value::Entity(convert(entity)?),
            Value::Missing => Value::Missing,
        })
    }

    #[inline]
    pub fn number(value: impl Into<f64>) -> Self {
        Value::Number(value.into())
    }

    pub fn maybe(entity: Option<E>) -> Self {
        entity.map_or(Value::Nil, Value::Entity)
    }
}

impl Value {
    /// A value of content, which is never an entity, as a script sees it.
    pub fn constant(self) -> Answer {
        self.try_map(Err).unwrap_or_default()
    }
}

/// An answer in one word, which passes in a register and compares in one step.
/// All but fractions lie among the bit patterns of NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Word(pub u64);

impl Word {
    pub const NIL: Word = Word::boxed(1, 0);
    /// No answer is this.
    pub const NONE: Word = Word::boxed(1, 1);

    const fn boxed(tag: u64, payload: u32) -> Word {
        Word((0xfff8 + tag) << 48 | payload as u64)
    }

    #[inline(always)]
    pub fn whole(value: i32) -> Word {
        Word::boxed(7, value as u32)
    }

    #[inline(always)]
    pub fn number(value: f64) -> Word {
        if f64::from(value as i32) == value { Word::whole(value as i32) } else { Word(value.to_bits()) }
    }

    #[inline(always)]
    pub fn rolled(dice: &mut Dice, roll: &Roll) -> Word {
        match *roll {
            Roll::Between(low, high) => Word::whole(dice.between(low, high)),
            Roll::Chance(odds) => Word::whole(dice.chance(odds).into()),
            Roll::Fraction => Word(dice.fraction().to_bits()),
        }
    }

    /// The answer to a request that always gives a number.
    #[inline(always)]
    pub fn to_number(self) -> f64 {
        if self == Word::whole(self.0 as i32) { (self.0 as i32).into() } else { f64::from_bits(self.0) }
    }

    #[inline(always)]
    pub fn answer(self) -> Answer {
        let payload = self.0 as u32;
        match (self.0 >> 48).saturating_sub(0xfff8) {
            0 => Value::Number(f64::from_bits(self.0)),
            1 => Value::Nil,
            2 => Value::Bool(payload != 0),
            3 => Value::Text(Symbol(payload)),
            4 => Value::Table(payload),
            5 => Value::Entity(Role { slot: payload as u16, kind: Kind::VARIANTS[(payload >> 16) as usize] }),
            6 => Value::Missing,
            _ => Value::number(payload as i32),
        }
    }
}

impl Default for Word {
    fn default() -> Word {
        Word::NIL
    }
}

impl From<Answer> for Word {
    #[inline(always)]
    fn from(answer: Answer) -> Word {
        match answer {
            Value::Number(value) => Word::number(value),
            Value::Nil => Word::NIL,
            Value::Bool(value) => Word::boxed(2, value.into()),
            Value::Text(text) => Word::boxed(3, text.0),
            Value::Table(table) => Word::boxed(4, table),
            Value::Entity(role) => Word::boxed(5, (role.kind as u32) << 16 | u32::from(role.slot)),
            Value::Missing => Word::boxed(6, 0),
        }
    }
}

/// A piece of text, by its number among all that one engine has seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Symbol(u32);

impl Symbol {
    pub const SPEED_SCORE: Symbol = Symbol(0);
    pub const STRENGTH: Symbol = Symbol(1);
}

/// A name with both its number, to compare, and its text, to show.
#[derive(Clone, Debug)]
pub(crate) struct Name {
    pub symbol: Symbol,
    pub text: Rc<str>,
}

pub(super) struct Symbols(IndexSet<Rc<str>, FxBuildHasher>);

impl Default for Symbols {
    fn default() -> Self {
        Self(["speed_score", "strength"].into_iter().map(Rc::from).collect())
    }
}

impl Symbols {
    /// The symbol for `text`, and whether it is new.
    pub fn intern(&mut self, text: &str) -> (Symbol, bool) {
        let (index, is_new) =
            self.0.get_index_of(text).map_or_else(|| self.0.insert_full(text.into()), |index| (index, false));
        (Symbol(index as u32), is_new)
    }

    pub fn text(&self, symbol: Symbol) -> Rc<str> {
        self.0[symbol.0 as usize].clone()
    }
}
