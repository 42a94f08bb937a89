//! Reads the arguments of requests, and says what is wrong with them.

use crate::battle::{Battle, EffectSpec, Entity, Holder, Kind, MonsterId, SkillId, Value, Word};
use crate::diagnostic::{Diagnostic, Result, number_text};
use crate::rounding::snap;

impl Battle {
    /// The entity that a handle stands for, if it still exists.
    #[inline]
    pub(super) fn entity(&self, word: Word) -> Result<Entity> {
        match word.entity() {
            Some(entity) if self.position.has(entity) => Ok(entity),
            Some(_) => Err(Diagnostic::new("this handle is stale: what it stood for has ended")
                .hint("look it up again, as with `me:effect(name)`")),
            None => Err(self.expected("a handle", word)),
        }
    }

    #[inline]
    pub(in crate::battle) fn monster(&self, word: Word) -> Result<MonsterId> {
        match word.entity() {
            Some(entity @ Entity::Monster(id)) if self.position.has(entity) => Ok(id),
            _ => Err(self.misfit(Kind::Monster, word)),
        }
    }

    pub(super) fn optional_monster(&self, word: Word) -> Result<Option<MonsterId>> {
        (word != Word::NIL).then(|| self.monster(word)).transpose()
    }

    pub(super) fn skill(&self, word: Word) -> Result<SkillId> {
        match word.entity() {
            Some(entity @ Entity::Skill(id)) if self.position.has(entity) => Ok(id),
            _ => Err(self.misfit(Kind::Skill, word)),
        }
    }

    #[inline]
    pub(super) fn holder(&self, word: Word) -> Result<Holder> {
        self.entity(word)?.holder().ok_or_else(|| self.expected("a monster, a side or the field", word))
    }

    #[cold]
    pub(super) fn misfit(&self, wanted: Kind, word: Word) -> Diagnostic {
        let is_stale = word.entity().is_some_and(|entity| Kind::from(entity) == wanted);
        self.entity(word).err().filter(|_| is_stale).unwrap_or_else(|| self.expected(wanted.noun(), word))
    }

    /// No monster has more health than 32 bits hold, so a larger amount does the same as the largest.
    #[inline(always)]
    pub(super) fn health_amount(&self, word: Word) -> Result<i32> {
        exact_amount(word).map_or_else(|| self.odd_health_amount(word), Ok)
    }

    #[cold]
    fn odd_health_amount(&self, word: Word) -> Result<i32> {
        let Value::Number(amount) = word.value() else { return Err(self.expected("a whole number", word)) };
        if snap(amount).fract() == 0.0 {
            return Ok((snap(amount) as i32).max(-i32::MAX));
        }
        let fault =
            Diagnostic::new(format!("health changes by whole numbers, not by {}", number_text(amount)));
        Err(fault.maybe_hint(
            amount.is_finite().then(|| "round it, as with `math.floor(math.snap(amount))`".to_owned()),
        ))
    }

    #[inline(always)]
    pub(super) fn finite(&self, word: Word) -> Result<f64> {
        word.finite().ok_or_else(|| self.expected("a finite number", word))
    }

    /// A value as a battle keeps it, which has only one zero.
    #[inline(always)]
    pub(super) fn storable(&self, word: Word) -> Result<Word> {
        if word.float().is_nan() {
            self.storable_if_no_number(word)
        } else {
            Ok(Word::number(word.float() + 0.0))
        }
    }

    #[inline(never)]
    fn storable_if_no_number(&self, word: Word) -> Result<Word> {
        match word.value() {
            Value::Entity(Entity::Event) => {
                Err(Diagnostic::new("an event ends with its hook, so it cannot be kept in `state`"))
            }
            Value::Nil | Value::Bool(_) | Value::Text(_) | Value::Entity(_) => Ok(word),
            Value::Number(_) | Value::Missing | Value::Table(_) | Value::Object(_) => {
                Err(Diagnostic::new(format!(
                    "a battle keeps numbers, booleans, strings and handles, not {}",
                    self.describe_word(word)
                )))
            }
        }
    }

    #[cold]
    pub(super) fn expected(&self, what: &str, found: Word) -> Diagnostic {
        Diagnostic::new(format!("expected {what}, found {}", self.describe_word(found)))
    }

    fn describe_word(&self, word: Word) -> String {
        match word.value() {
            Value::Nil | Value::Missing => "nil".to_owned(),
            Value::Bool(value) => value.to_string(),
            Value::Number(number) => number_text(number),
            Value::Text(text) => format!("the string \"{:.40}\"", self.host.text(text)),
            Value::Table(_) => "a table".to_owned(),
            Value::Object(_) => "a function".to_owned(),
            Value::Entity(entity) => Kind::from(entity).noun().to_owned(),
        }
    }
}

/// A whole number of 0 or more.
pub(super) fn count(word: Word) -> Option<u32> {
    let number = word.float();
    (number >= 0.0 && f64::from(number as i32) == number).then_some(number as u32)
}

/// A change of health that needs no rounding and no limit.
#[inline(always)]
pub(super) fn exact_amount(word: Word) -> Option<i32> {
    // Adding this leaves a whole number in the lowest bits, which is quicker than a cast that saturates.
    const SHIFT: f64 = (3u64 << 51) as f64;
    let amount = (word.float() + SHIFT).to_bits() as i32;
    (f64::from(amount) == word.float() && amount != i32::MIN).then_some(amount)
}

/// How long an effect lasts that is attached with these `turns`, or with nil.
pub(super) fn turns_to_attach(spec: &EffectSpec, turns: Word) -> Option<u32> {
    if turns == Word::NIL { Some(spec.turns) } else { count(turns) }
}
