//! Tests written in Lua: `test(name, function(t) ... end)`, and the methods of `t`.

use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::Arc;

use mlua::{FromLuaMulti, Function, IntoLuaMulti, MultiValue, Table, Value};

use super::convert::number;
use super::dice::Fixed;
use super::{Api, Stream};
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::random::named_seed;

/// How one test went.
#[derive(Debug)]
pub struct TestResult {
    /// The file that it is in.
    pub file: String,
    /// Its name.
    pub name: String,
    /// Why it failed, if it did.
    pub failure: Option<Diagnostic>,
}

impl Api {
    /// Runs the tests in one file of the pack at index `pack` whose file or name has `filter` in it.
    pub fn run_tests(&self, pack: usize, source: &Arc<Source>, filter: &str, seed: u64) -> Vec<TestResult> {
        self.tested_pack.set(Some(pack));
        let result = |name: &str, outcome: Result<()>| TestResult {
            file: source.name.clone(),
            name: name.to_owned(),
            failure: outcome.err(),
        };
        let isolated = |name: &str, work: &dyn Fn() -> Result<()>| {
            let (outcome, _) = self.dice.with_seed(named_seed(seed, name), || {
                self.sandbox.job(|| self.printing_to(Stream::Output, work))
            });
            self.fix_dice(None);
            outcome
        };
        let is_wanted = |name: &str| {
            [name, &source.name].iter().any(|text| text.to_lowercase().contains(&filter.to_lowercase()))
        };
        let mut results = Vec::new();
        let outcome = self.sandbox.lua().create_table().map_err(Diagnostic::from).and_then(|tests| {
            isolated("", &|| self.declare_tests(source, &tests))?;
            for test in tests.sequence_values::<Table>() {
                let test = test?;
                let (name, body): (String, Function) = (test.raw_get(1)?, test.raw_get(2)?);
                if is_wanted(&name) {
                    results.push(result(&name, isolated(&name, &|| self.sandbox.call(&body, &self.checks))));
                }
            }
            Ok(())
        });
        if outcome.is_err() {
            results.push(result("loading the file", outcome));
        }
        self.classes.forget_local();
        self.tested_pack.set(None);
        results
    }

    fn declare_tests(&self, source: &Arc<Source>, tests: &Table) -> Result<()> {
        let list = tests.clone();
        let test = self.sandbox.function(move |sandbox, (name, body): (String, Function)| {
            if list.is_readonly() {
                return Err(Diagnostic::new("a test cannot be inside another test"));
            }
            Ok(list.raw_push([Value::String(sandbox.lua().create_string(name)?), Value::Function(body)])?)
        })?;
        self.sandbox.call::<()>(&self.sandbox.load(source, &[("test", &test)])?, ())?;
        tests.set_readonly(true);
        Ok(())
    }

    /// Adds a method to a test's `t`.
    pub(super) fn add_check<A: FromLuaMulti, R: IntoLuaMulti>(
        self: &Rc<Self>,
        name: &'static str,
        body: impl Fn(&Rc<Api>, A) -> Result<R> + 'static,
    ) -> Result<()> {
        let method = self.function(move |api, mut arguments: MultiValue| {
            if arguments.pop_front().as_ref().and_then(Value::as_table) != Some(&api.checks) {
                return Err(Diagnostic::new(format!("`{name}` is a method"))
                    .hint(format!("write `t:{name}(...)`, with a colon")));
            }
            body(api, A::from_lua_multi(arguments, &api.sandbox.lua())?)
        })?;
        Ok(self.checks.raw_set(name, method)?)
    }

    fn mismatch(&self, actual: &Value, expected: &str) -> Result<Diagnostic> {
        Ok(check_failed(&self.show(actual)?, expected))
    }

    fn check_same(&self, actual: &Value, expected: &Value, tolerance: f64) -> Result<()> {
        let Some(difference) = self.difference(actual, expected, tolerance)? else { return Ok(()) };
        let fault = self.mismatch(actual, &self.show(expected)?)?;
        if difference.path.is_empty() {
            return Err(fault);
        }
        let (actual, expected) = (self.show(&difference.actual)?, self.show(&difference.expected)?);
        Err(fault.note(format!("`{}` is {actual}, not {expected}", difference.path)))
    }
}

pub(super) fn install(api: &Rc<Api>) -> Result<()> {
    api.add_check("check_expect", |api, (actual, expected)| api.check_same(&actual, &expected, 0.0))?;
    api.add_check("check_inexact", |api, (actual, expected, tolerance): (_, _, Option<f64>)| {
        api.check_same(&actual, &expected, tolerance.unwrap_or(1e-9))
    })?;
    api.add_check("check_range", |api, (actual, low, high): (Value, f64, f64)| match number(&actual) {
        Some(value) if (low..high).contains(&value) => Ok(()),
        _ => Err(api.mismatch(&actual, &format!("at least {low} and less than {high}"))?),
    })?;
    api.add_check("check_one_of", check_one_of)?;
    api.add_check("check_error", check_error)?;
    api.add_check("fix_dice", fix_dice)?;
    api.add_check("capture", |api, body: Function| {
        let outer = api.captured.replace(Some(api.sandbox.lua().create_table()?));
        let outcome = api.sandbox.call::<()>(&body, ());
        let lines = api.captured.replace(outer);
        outcome.map(|()| lines)
    })
}

fn check_failed(actual: &str, expected: &str) -> Diagnostic {
    Diagnostic::new("check failed").note(format!("  actual: {actual}")).note(format!("expected: {expected}"))
}

fn check_one_of(api: &Rc<Api>, (actual, choices): (Value, MultiValue)) -> Result<()> {
    for choice in &choices {
        if api.difference(&actual, choice, 0.0)?.is_none() {
            return Ok(());
        }
    }
    let shown: Result<Vec<_>> = choices.iter().map(|choice| api.show(choice)).collect();
    Err(api.mismatch(&actual, &format!("one of {}", shown?.join(", ")))?)
}

fn check_error(api: &Rc<Api>, (body, part): (Function, Option<String>)) -> Result<()> {
    let part = part.unwrap_or_default();
    let failed = |actual: &str| check_failed(actual, &format!("an error with {part:?} in it"));
    match (api.sandbox.call::<()>(&body, ()), api.sandbox.overrun()) {
        (_, Some(overrun)) => Err(overrun),
        (Ok(()), _) => Err(failed("no error")),
        (Err(fault), _)
            if fault.message().contains(&part) || fault.help().is_some_and(|hint| hint.contains(&part)) =>
        {
            Ok(())
        }
        (Err(fault), _) => Err(failed(&format!("the error {:?}", fault.message()))),
    }
}

fn fix_dice(api: &Rc<Api>, results: Table) -> Result<()> {
    let fixed = results.sequence_values::<Value>().map(|result| {
        let result = result?;
        let wrong = || {
            Diagnostic::new(format!("a fixed roll is a number or a boolean, not a {}", result.type_name()))
        };
        number(&result).map(Fixed::Number).or(result.as_boolean().map(Fixed::Bool)).ok_or_else(wrong)
    });
    api.fix_dice(Some(fixed.collect::<Result<VecDeque<_>>>()?));
    Ok(())
}
