//! Follows calls of the host's functions.

use super::symbolic::{Builtin, Symbolic};
use super::{Followed, Tracer, unfollowed};
use crate::api::Api;
use crate::battle::{Action, Entity, Operator, Test, Value, Word};
use crate::diagnostic::Result;
use crate::sandbox::{ASSIGN, ITERATE};

const BY_NAME: &[(&str, Builtin)] = {
    use {Builtin::*, Operator as O};
    &[
        ("math.abs", OfOne(O::Abs)),
        ("math.ceil", OfOne(O::Ceil)),
        ("math.exp", OfOne(O::Exp)),
        ("math.floor", OfOne(O::Floor)),
        ("math.log", OfOne(O::Log)),
        ("math.round", OfOne(O::Round)),
        ("math.sign", OfOne(O::Sign)),
        ("math.snap", OfOne(O::Snap)),
        ("math.sqrt", OfOne(O::Sqrt)),
        ("math.fmod", OfTwo(O::Fmod)),
        ("math.pow", OfTwo(O::Power)),
        ("math.max", OfMany(O::Max)),
        ("math.min", OfMany(O::Min)),
        ("math.clamp", Clamp),
        ("math.random", Random),
        ("random.chance", Chance),
        ("random.pick", Pick),
        ("string.format", Format),
        ("table.find", Find),
        ("table.insert", Insert),
        ("table.remove", Remove),
        ("table.unpack", Unpack),
        ("assert", Assert),
        ("ipairs", Ipairs),
        ("pairs", Pairs),
        ("select", Select),
        ("tonumber", Pure),
        ("tostring", Tostring),
        ("type", Type),
        ("unpack", Unpack),
        (ASSIGN, Nothing),
        (ITERATE, Iterate),
    ]
};

/// Notes which functions of the globals are which.
pub(in crate::api::battle) fn find_builtins(api: &Api) -> Result<()> {
    let (globals, constants) = (&api.sandbox.globals, &api.bridge.constants);
    for library in ["bit32", "math", "string", "utf8"] {
        let members = globals.raw_get::<mlua::Table>(library)?;
        let functions = members
            .pairs::<mlua::Value, mlua::Value>()
            .flatten()
            .filter_map(|(_, value)| value.as_function().cloned());
        functions.for_each(|function| constants.add_builtin(&function, Builtin::Pure));
    }
    for &(name, builtin) in BY_NAME {
        let function = match name.split_once('.') {
            Some((library, name)) => globals.raw_get::<mlua::Table>(library)?.raw_get(name)?,
            None => globals.raw_get(name)?,
        };
        constants.add_builtin(&function, builtin);
    }
    Ok(())
}

impl Tracer<'_> {
    /// `function` is the one that `builtin` stands for, unless it is a method of a handle.
    pub(super) fn call_builtin(
        &mut self,
        builtin: Builtin,
        function: Word,
        arguments: Vec<Symbolic>,
    ) -> Followed<Vec<Symbolic>> {
        let result = match (builtin, &arguments[..]) {
            (Builtin::Method(method, form), _) => return self.call_method(method, form, &arguments),
            (Builtin::Nothing, _) => return Ok(Vec::new()),
            (Builtin::OfOne(operator), [a]) => self.apply(operator, a)?,
            (Builtin::OfTwo(operator), [a, b]) => self.compute(operator, a, b)?,
            (Builtin::OfMany(operator), [first, rest @ ..]) if self.is_number(first)? => {
                rest.iter().try_fold(first.clone(), |best, next| self.compute(operator, &best, next))?
            }
            (Builtin::Clamp, [value, low, high]) if self.compare(Test::LessOrEqual, low, high)? => {
                let raised = self.compute(Operator::Max, value, low)?;
                self.compute(Operator::Min, &raised, high)?
            }
            (Builtin::Tostring, [value]) if self.is_number(value)? || self.is_text(value)? => {
                self.concatenate(arguments)?
            }
            (Builtin::Format, [template, values @ ..]) if self.has_varying_number(values)? => {
                // Whether it fails depends on its strings, but not on its numbers.
                for value in [template].into_iter().chain(values) {
                    if !self.is_number(value)? {
                        self.plain_value(value)?;
                    }
                }
                Symbolic::Words(None)
            }
            (Builtin::Random, []) => self.ask(Action::Fraction, &[])?,
            (Builtin::Random, [high]) => self.ask(Action::Between, &[Symbolic::number(1), high.clone()])?,
            (Builtin::Random, [_, _, ..]) => self.ask(Action::Between, &arguments[..2])?,
            (Builtin::Chance, [_, ..]) => self.ask(Action::Chance, &arguments[..1])?,
            (Builtin::Pick, [list]) => {
                let count = Symbolic::number(self.length(list)?);
                let index = self.ask(Action::Between, &[Symbolic::number(1), count])?;
                self.index(list, &index)?
            }
            (Builtin::Iterate, [Symbolic::Walk(_) | Symbolic::Closure(_), ..]) => return Ok(arguments),
            (Builtin::Ipairs, [table]) => self.walk(table, true)?,
            (Builtin::Pairs | Builtin::Iterate, [table]) => self.walk(table, false)?,
            (Builtin::Insert, [list @ Symbolic::Table(_), value]) => {
                let end = Symbolic::number(self.length(list)? + 1);
                return self.assign(list, &end, value.clone()).map(|()| Vec::new());
            }
            (Builtin::Remove, [list @ Symbolic::Table(_), place @ ..]) => {
                return self.remove(list, place.first());
            }
            (Builtin::Find, [list, wanted]) => self.find(list, wanted)?,
            (Builtin::Unpack, [list]) => {
                return (1..=self.length(list)?)
                    .map(|index| self.spend().and_then(|()| self.index(list, &Symbolic::number(index))))
                    .collect();
            }
            (Builtin::Select, [first, rest @ ..]) => match self.sure_value(first)?.value() {
                Value::Text(text) if &*self.api.bridge.host.text(text) == "#" => {
                    Symbolic::number(rest.len() as u32)
                }
                Value::Number(from) if from >= 1.0 => {
                    return Ok(rest.iter().skip(from as usize - 1).cloned().collect());
                }
                _ => return unfollowed("selects from the end"),
            },
            (Builtin::Type, [value]) => {
                Symbolic::Known(self.api.bridge.host.symbol(self.type_name(value)?).into())
            }
            (Builtin::Assert, [first, ..]) if self.is_truthy(first)? => return Ok(arguments),
            (Builtin::Pure | Builtin::Tostring | Builtin::Format | Builtin::OfOne(_), _) => {
                return self.call_pure(function, &arguments);
            }
            _ => return unfollowed("calls a function of the library in a way that only Luau follows"),
        };
        Ok(vec![result])
    }

    fn has_varying_number(&mut self, values: &[Symbolic]) -> Followed<bool> {
        let mut varying = values.iter().filter(|value| matches!(value, Symbolic::Varying(_)));
        varying.try_fold(false, |has_one, value| Ok(self.is_number(value)? || has_one))
    }

    fn plain_value(&mut self, value: &Symbolic) -> Followed<mlua::Value> {
        let word = self.sure_value(value)?;
        match word.value() {
            Value::Nil | Value::Bool(_) | Value::Number(_) | Value::Text(_) => {
                Ok(self.api.constant_value(word)?)
            }
            _ => unfollowed("gives a handle or a table to a function of the library"),
        }
    }

    /// Makes sure of the arguments, and lets Luau work out the results.
    fn call_pure(&mut self, function: Word, arguments: &[Symbolic]) -> Followed<Vec<Symbolic>> {
        let values =
            arguments.iter().map(|value| self.plain_value(value)).collect::<Followed<mlua::MultiValue>>()?;
        let mlua::Value::Function(function) = self.api.constant_value(function)? else {
            return unfollowed("calls what is no function");
        };
        let results: mlua::MultiValue = self.api.sandbox.call(&function, values)?;
        let known = |result: &mlua::Value| match result {
            mlua::Value::Table(_) | mlua::Value::Function(_) => {
                unfollowed("has the library make a table or an iterator")
            }
            mlua::Value::String(text) if text.as_bytes().len() > 1_000 || text.to_str().is_err() => {
                unfollowed("makes a long string")
            }
            _ => Ok(Symbolic::Known(self.api.constant(result)?)),
        };
        results.iter().map(known).collect()
    }

    fn type_name(&mut self, value: &Symbolic) -> Followed<&'static str> {
        Ok(match (self.sure_type(value)?, value) {
            (Some(Value::Nil), _) => "nil",
            (Some(Value::Bool(_)), _) => "boolean",
            (Some(Value::Number(_)), _) => "number",
            (Some(Value::Text(_)), _) | (_, Symbolic::Words(_)) => "string",
            (Some(Value::Table(_)), _) | (_, Symbolic::Table(_)) => "table",
            (Some(Value::Entity(Entity::Monster(_))), _) => "userdata",
            (None, _) => "function",
            _ => return unfollowed("asks for the type of an object"),
        })
    }

    fn find(&mut self, list: &Symbolic, wanted: &Symbolic) -> Followed<Symbolic> {
        for index in (1..=self.length(list)?).map(Symbolic::number) {
            self.spend()?;
            let item = self.index(list, &index)?;
            if self.is_nil(&item)? {
                break;
            } else if self.is_equal(&item, wanted)? {
                return Ok(index);
            }
        }
        Ok(Symbolic::NIL)
    }

    fn remove(&mut self, list: &Symbolic, place: Option<&Symbolic>) -> Followed<Vec<Symbolic>> {
        let length = self.length(list)?;
        let place = place.map_or(Ok(length.into()), |place| self.sure_value(place).map(Word::float))?;
        if !(1.0..=length.into()).contains(&place) || place.fract() != 0.0 {
            return unfollowed("removes what a list does not have");
        }
        let removed = self.index(list, &Symbolic::number(place))?;
        for index in place as u32..=length {
            let next = self.index(list, &Symbolic::number(index + 1))?;
            self.assign(list, &Symbolic::number(index), next)?;
        }
        Ok(vec![removed])
    }
}
