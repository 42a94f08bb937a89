//! The strings that a hook makes. A trace relies on the types of their parts, and on the parts themselves only
//! if the string is more than narrated.

use std::rc::Rc;

use super::symbolic::{Recipe, Symbolic};
use super::{Followed, Tracer, unfollowed};
use crate::battle::{Entity, Value, Word};

pub(super) fn words(function: Option<Word>, parts: Vec<Symbolic>) -> Symbolic {
    const MOST_PARTS: usize = 100;
    let size_of = |part: &Symbolic| if let Symbolic::Words(Some(inner)) = part { 1 + inner.size } else { 1 };
    let size = parts.iter().map(size_of).sum();
    Symbolic::Words((size <= MOST_PARTS).then(|| Rc::new(Recipe { function, parts, size })))
}

/// What follows each `%` of a template for `string.format`, up to its letter.
fn conversions(mut template: &str) -> impl Iterator<Item = &str> {
    let next = move || {
        let (_, rest) = template.split_once('%')?;
        let conversion;
        (conversion, template) = rest.split_at_checked(rest.find(|c| !"-+ #.0123456789".contains(c))? + 1)?;
        Some(conversion)
    };
    std::iter::from_fn(next).filter(|&conversion| conversion != "%")
}

impl Tracer<'_> {
    /// A value as the part of a string that `tostring` makes of it.
    pub(super) fn shown(&mut self, value: &Symbolic) -> Followed<Symbolic> {
        match (self.sure_type(value)?, value) {
            (Some(Value::Nil | Value::Bool(_) | Value::Number(_) | Value::Text(_)), _)
            | (_, Symbolic::Words(_)) => Ok(value.clone()),
            (Some(Value::Entity(Entity::Monster(_) | Entity::Side(_))), _) => Ok(Symbolic::Words(None)),
            _ => unfollowed("turns a skill, an effect or a table into a string"),
        }
    }

    pub(super) fn concatenate(&mut self, parts: Vec<Symbolic>) -> Followed<Symbolic> {
        Ok(words(None, parts.iter().map(|part| self.shown(part)).collect::<Followed<_>>()?))
    }

    pub(super) fn format(
        &mut self,
        function: Word,
        template: &Symbolic,
        values: &[Symbolic],
    ) -> Followed<Symbolic> {
        let template = self.sure_value(template)?;
        let Value::Text(text) = template.value() else { return self.leave_call(function) };
        let (text, mut parts) = (self.api.bridge.host.text(text), vec![Symbolic::Known(template)]);
        for (conversion, value) in conversions(&text).zip(values) {
            parts.push(if conversion.ends_with(['s', '*']) && !conversion.contains('.') {
                self.shown(value)?
            } else if conversion.ends_with(['d', 'i', 'e', 'f', 'g', 'x', 'X']) && self.is_number(value)? {
                value.clone()
            } else {
                // With some values it fails, or gives what is no text.
                self.plain_value(value).map(|_| value.clone())?
            });
        }
        Ok(words(Some(function), parts))
    }

    pub(super) fn put_together(&mut self, Recipe { function, parts, .. }: &Recipe) -> Followed<Word> {
        if let Some(function) = *function {
            let text = self.call_pure(function, parts)?.pop().unwrap_or(Symbolic::NIL);
            return self.sure_value(&text);
        }
        let mut text = String::new();
        for part in parts {
            text += &self.api.sandbox.text_of(&self.plain_value(part)?)?;
            self.api.sandbox.spend(text.len() / 16)?;
        }
        Ok(self.api.symbol(&text)?.into())
    }
}
