//! The values that pass between a battle and its scripts. All are small, and copied freely.

use std::rc::Rc;

use strum::VariantArray;

use super::entity::{EffectId, Entity, Kind, MonsterId};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Value {
    #[default]
    Nil,
    /// There is no such member.
    Missing,
    Bool(bool),
    Number(f64),
    Text(Symbol),
    /// A read-only table with no metatable, by the number that the scripts' side gave it.
    Table(u32),
    /// Any other value of Lua's, such as a function, by such a number.
    Object(u32),
    Entity(Entity),
}

/// A value in one word, as a battle stores it. All but numbers lie among the bit patterns of NaN
/// that no arithmetic gives, with their type in the upper half.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Word(pub u64);

impl Word {
    const FIRST_TAG: u32 = 0xfff9_0000;
    const ENTITY_TAG: u32 = 6;
    pub const NIL: Word = Word::tagged(0, 0);
    pub const MISSING: Word = Word::tagged(1, 0);
    pub const FALSE: Word = Word::tagged(2, 0);

    const fn tagged(tag: u32, payload: u32) -> Word {
        Word(((Self::FIRST_TAG + tag) as u64) << 32 | payload as u64)
    }

    #[inline(always)]
    pub fn number(number: impl Into<f64>) -> Word {
        Word(number.into().to_bits())
    }

    #[inline(always)]
    pub fn maybe(value: Option<impl Into<Word>>) -> Word {
        value.map_or(Word::NIL, Into::into)
    }

    /// The same for all values of one type, and for all entities of one kind.
    #[inline(always)]
    pub fn tag(self) -> u32 {
        ((self.0 >> 32) as u32).max(Self::FIRST_TAG - 1)
    }

    #[inline(always)]
    pub fn is_number(self) -> bool {
        self.tag() < Self::FIRST_TAG
    }

    /// What it is as a number, which is NaN for any other value.
    #[inline(always)]
    pub fn float(self) -> f64 {
        f64::from_bits(self.0)
    }

    /// What it is as a number, unless that is infinite or NaN.
    #[inline(always)]
    pub fn finite(self) -> Option<f64> {
        (self.float() * 0.0 == 0.0).then_some(self.float())
    }

    /// The same, but never -0, so that equal positions hold equal words.
    #[inline(always)]
    pub fn storable_number(self) -> Option<f64> {
        self.finite().map(|number| number + 0.0)
    }

    #[inline(always)]
    pub fn is_truthy(self) -> bool {
        self != Word::NIL && self != Word::FALSE
    }

    #[inline(always)]
    pub fn entity(self) -> Option<Entity> {
        let kind = self.tag().wrapping_sub(Self::FIRST_TAG + Self::ENTITY_TAG);
        Kind::VARIANTS.get(kind as usize).map(|&kind| Entity::new(kind, self.0 as u32))
    }

    #[inline(always)]
    pub fn effect(self) -> Option<EffectId> {
        (self.tag() == Self::FIRST_TAG + Self::ENTITY_TAG + Kind::Effect as u32)
            .then_some(EffectId(self.0 as u32))
    }

    #[inline]
    pub fn value(self) -> Value {
        let payload = self.0 as u32;
        match self.tag().checked_sub(Self::FIRST_TAG) {
            None => Value::Number(self.float()),
            Some(0) => Value::Nil,
            Some(2) => Value::Bool(payload != 0),
            Some(3) => Value::Text(Symbol(payload)),
            Some(4) => Value::Table(payload),
            Some(5) => Value::Object(payload),
            Some(_) => self.entity().map_or(Value::Missing, Value::Entity),
        }
    }
}

impl Default for Word {
    fn default() -> Word {
        Word::NIL
    }
}

impl From<Value> for Word {
    #[inline(always)]
    fn from(value: Value) -> Word {
        match value {
            Value::Number(number) => Word::number(number),
            Value::Nil => Word::NIL,
            Value::Missing => Word::MISSING,
            Value::Bool(value) => Word::tagged(2, value.into()),
            Value::Text(text) => Word::tagged(3, text.0),
            Value::Table(table) => Word::tagged(4, table),
            Value::Object(object) => Word::tagged(5, object),
            Value::Entity(entity) => {
                Word::tagged(Word::ENTITY_TAG + Kind::from(entity) as u32, entity.number())
            }
        }
    }
}

macro_rules! words_from {
    ($($from:ty => $value:expr;)*) => {$(
        impl From<$from> for Word {
            #[inline(always)]
            fn from(from: $from) -> Word {
                $value(from).into()
            }
        }
    )*};
}

words_from! {
    bool => Value::Bool;
    Symbol => Value::Text;
    Entity => Value::Entity;
    MonsterId => Entity::Monster;
}

/// A piece of text, by its number among all that one engine has seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Symbol(pub u32);

impl Symbol {
    /// The texts of the constants below, in their order.
    pub const FIRST: [&str; 3] = ["speed_score", "strength", "max_hp"];
    pub const SPEED_SCORE: Symbol = Symbol(0);
    pub const STRENGTH: Symbol = Symbol(1);
    pub const MAX_HP: Symbol = Symbol(2);
}

/// A name with both its number, to compare, and its text, to show.
#[derive(Clone, Debug)]
pub(crate) struct Name {
    pub symbol: Symbol,
    pub text: Rc<str>,
}
