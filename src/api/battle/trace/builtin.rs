//! Follows calls of the host's functions.

use super::symbolic::{Builtin, Symbolic};
use super::words::words;
use super::{Followed, Tracer, unfollowed};
use crate::api::Api;
use crate::battle::{Action, Operator, Test, Value, Word};
use crate::diagnostic::Result;
use crate::sandbox::{ASSIGN, ITERATE, TEST, names};

const BY_NAME: &[(&str, Builtin)] = {
    use {Builtin::*, Operator as O};
    &[
        ("bit32.band", Bitwise(O::BitAnd)),
        ("bit32.bor", Bitwise(O::BitOr)),
        ("bit32.btest", Btest),
        ("bit32.bxor", Bitwise(O::BitXor)),
        ("bit32.lshift", Shift(O::Multiply)),
        ("bit32.rshift", Shift(O::Divide)),
        ("math.abs", OfOne(O::Abs)),
        ("math.atan", OfOne(O::Atan)),
        ("math.ceil", OfOne(O::Ceil)),
        ("math.cos", OfOne(O::Cos)),
        ("math.exp", OfOne(O::Exp)),
        ("math.floor", OfOne(O::Floor)),
        ("math.log10", OfOne(O::Log10)),
        ("math.round", OfOne(O::Round)),
        ("math.sign", OfOne(O::Sign)),
        ("math.sin", OfOne(O::Sin)),
        ("math.snap", OfOne(O::Snap)),
        ("math.sqrt", OfOne(O::Sqrt)),
        ("math.fmod", OfTwo(O::Fmod)),
        ("math.pow", OfTwo(O::Power)),
        ("math.max", OfMany(O::Max)),
        ("math.min", OfMany(O::Min)),
        ("math.clamp", Clamp),
        ("math.lerp", Lerp),
        ("math.log", Log),
        ("math.modf", Modf),
        ("math.random", Random),
        ("random.chance", Chance),
        ("random.pick", Pick),
        ("random.shuffle", Shuffle),
        ("string.format", Format),
        ("string.lower", ChangeCase),
        ("string.upper", ChangeCase),
        ("table.clone", Clone),
        ("table.concat", Concat),
        ("table.find", Find),
        ("table.insert", Insert),
        ("table.pack", Pack),
        ("table.remove", Remove),
        ("table.sort", Sort),
        ("table.unpack", Unpack),
        ("assert", Assert),
        ("ipairs", Ipairs),
        ("next", Next),
        ("pairs", Pairs),
        ("pcall", Protected(1)),
        ("select", Select),
        ("setmetatable", SetMetatable),
        ("tonumber", Tonumber),
        ("tostring", Tostring),
        ("type", Type),
        ("unpack", Unpack),
        ("xpcall", Protected(2)),
        (ASSIGN, Nothing),
        (ITERATE, Iterate),
        (TEST, Test),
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
            (Builtin::Lerp, [from, to, share]) => self.lerp(from, to, share)?,
            (Builtin::Log, [a]) => self.apply(Operator::Log, a)?,
            (Builtin::Log, [a, base]) if self.is_number(base)? => self.compute(Operator::LogTo, a, base)?,
            (Builtin::Modf, [a]) => {
                return Ok(vec![
                    self.apply(Operator::WholePart, a)?,
                    self.apply(Operator::FractionalPart, a)?,
                ]);
            }
            (Builtin::Bitwise(operator), [first, rest @ ..])
                if !rest.is_empty() && self.have_bits(&arguments)? =>
            {
                rest.iter().try_fold(first.clone(), |bits, next| self.compute(operator, &bits, next))?
            }
            (Builtin::Shift(operator), [a, places])
                if let Some(bits) = self.shift(operator, a, places)? =>
            {
                bits
            }
            (Builtin::Btest, [a, b]) if self.have_bits(&arguments)? => {
                let common = self.compute(Operator::BitAnd, a, b)?;
                Symbolic::Known(self.test(Test::Less, &Symbolic::number(0), &common)?.into())
            }
            (Builtin::Tonumber, [value]) if self.is_number(value)? => value.clone(),
            (Builtin::Tostring, [value]) => words(None, vec![self.shown(value)?]),
            (Builtin::Format, [template, values @ ..]) => self.format(function, template, values)?,
            (Builtin::ChangeCase, [text]) if self.is_text(text)? => words(Some(function), arguments),
            (Builtin::Concat, [list, separator @ ..])
                if separator.is_empty() || (separator.len() == 1 && self.is_text(&separator[0])?) =>
            {
                let items = self.items(list)?.into_iter();
                let parts = items.flat_map(|item| separator.iter().cloned().chain([item]));
                self.concatenate(parts.skip(separator.len()).collect())?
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
            (Builtin::Shuffle, [list]) => self.shuffle(list)?,
            (Builtin::Test, [callee]) if self.is_next(callee)? => Symbolic::Builtin(Builtin::HasKey),
            (Builtin::HasKey, [table]) if self.keys(table)?.is_empty() => Symbolic::NIL,
            (Builtin::HasKey, [_]) => Symbolic::Known(true.into()),
            (Builtin::Iterate, [callee, table]) if self.is_next(callee)? => self.walk(table, false)?,
            (Builtin::Iterate, [Symbolic::Walk(_) | Symbolic::Closure(_), ..]) => return Ok(arguments),
            (Builtin::Ipairs, [table]) => self.walk(table, true)?,
            (Builtin::Pairs | Builtin::Iterate, [table]) => self.walk(table, false)?,
            (Builtin::Insert, [list @ Symbolic::Table(_), place @ .., value]) => {
                return self.insert(list, place.first(), value).map(|()| Vec::new());
            }
            (Builtin::Remove, [list @ Symbolic::Table(_), place @ ..]) => {
                return self.remove(list, place.first());
            }
            (Builtin::Find, [list, wanted]) => self.find(list, wanted)?,
            (Builtin::Sort, [list, precedes @ ..]) => {
                return self.sort(function, list, precedes.first()).map(|()| Vec::new());
            }
            (Builtin::Clone, [table]) => self.copy(table)?,
            (Builtin::Pack, _) => {
                let (count, list) = (Symbolic::number(arguments.len() as u32), Symbolic::list(arguments));
                self.assign(&list, &Symbolic::Known(self.api.bridge.host.symbol("n").into()), count)?;
                list
            }
            (Builtin::Unpack, [list]) => return self.items(list),
            (Builtin::Unpack, [list, first, last]) => return self.items_between(list, first, last),
            (Builtin::SetMetatable, [object @ Symbolic::Table(table), metatable]) => {
                self.set_metatable(table, metatable).map(|()| object.clone())?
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
            // A trace takes it that all goes well, as it has in Luau unless an error was caught.
            (Builtin::Protected(_), _) if self.api.sandbox.has_caught.get() => {
                return unfollowed("catches errors, and a hook has had one");
            }
            (Builtin::Protected(start), [body, ..]) => {
                let results = self.call(body.clone(), arguments.iter().skip(start).cloned().collect())?;
                return Ok([Symbolic::Known(true.into())].into_iter().chain(results).collect());
            }
            (
                Builtin::Pure
                | Builtin::Btest
                | Builtin::Tonumber
                | Builtin::OfOne(_)
                | Builtin::Log
                | Builtin::Bitwise(_)
                | Builtin::Shift(_)
                | Builtin::ChangeCase,
                _,
            ) => return self.call_pure(function, &arguments),
            _ => return self.leave_call(function),
        };
        Ok(vec![result])
    }

    fn is_next(&mut self, value: &Symbolic) -> Followed<bool> {
        let Symbolic::Known(word) = *value else { return Ok(false) };
        let function = self.api.constant_value(word)?.to_pointer();
        Ok(matches!(self.api.bridge.constants.builtins.borrow().get(&function), Some(Builtin::Next)))
    }

    /// Ends the trace at a call, and names the function if it is one of the library's.
    pub(super) fn leave_call<T>(&self, function: Word) -> Followed<T> {
        let (globals, function) = (&self.api.sandbox.globals, self.api.constant_value(function)?);
        let name_in = |table: &mlua::Table| {
            let is_it = |name: &String| {
                table.raw_get(name.as_str()).is_ok_and(|value: mlua::Value| value == function)
            };
            names(table).into_iter().find(|name| !name.starts_with('_') && is_it(name))
        };
        let in_library = |library: String| {
            Some(format!("{library}.{}", name_in(&globals.raw_get(library.as_str()).ok()?)?))
        };
        unfollowed(&match name_in(globals).or_else(|| names(globals).into_iter().find_map(in_library)) {
            Some(name) => format!("makes a call of `{name}` that cannot be traced"),
            None => "calls a function that cannot be traced".to_owned(),
        })
    }

    pub(super) fn plain_value(&mut self, value: &Symbolic) -> Followed<mlua::Value> {
        let word = self.sure_value(value)?;
        match word.value() {
            Value::Nil | Value::Bool(_) | Value::Number(_) | Value::Text(_) => {
                Ok(self.api.constant_value(word)?)
            }
            _ => unfollowed("gives a handle or a table to a function of the library"),
        }
    }

    /// Makes sure of the arguments, and lets Luau work out the results.
    pub(super) fn call_pure(&mut self, function: Word, arguments: &[Symbolic]) -> Followed<Vec<Symbolic>> {
        let values =
            arguments.iter().map(|value| self.plain_value(value)).collect::<Followed<mlua::MultiValue>>()?;
        let mlua::Value::Function(function) = self.api.constant_value(function)? else {
            return unfollowed("calls what is no function");
        };
        let results: mlua::MultiValue = self.api.sandbox.call(&function, values)?;
        results.iter().map(|result| self.pure_result(result)).collect()
    }

    fn pure_result(&self, result: &mlua::Value) -> Followed<Symbolic> {
        match result {
            mlua::Value::Table(list) if list.raw_len() <= 100 => {
                let items = list.sequence_values().map(|item| self.pure_result(&item?));
                Ok(Symbolic::list(items.collect::<Followed<Vec<_>>>()?))
            }
            mlua::Value::Table(_) | mlua::Value::Function(_) => {
                unfollowed("has the library make a long list or an iterator")
            }
            mlua::Value::String(text) if text.as_bytes().len() > 1_000 || text.to_str().is_err() => {
                unfollowed("makes a long string")
            }
            _ => Ok(Symbolic::Known(self.api.constant(result)?)),
        }
    }

    fn type_name(&mut self, value: &Symbolic) -> Followed<&'static str> {
        Ok(match (self.sure_type(value)?, value) {
            (Some(Value::Nil), _) => "nil",
            (Some(Value::Bool(_)), _) => "boolean",
            (Some(Value::Number(_)), _) => "number",
            (Some(Value::Text(_)), _) | (_, Symbolic::Words(_)) => "string",
            (Some(Value::Table(_)), _) | (_, Symbolic::Table(_)) => "table",
            (Some(Value::Entity(_)), _) if !self.subject(value)?.2 => "userdata",
            (None, _) => "function",
            _ => return unfollowed("asks for the type of `self` or an object"),
        })
    }
}
