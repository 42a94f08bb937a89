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

/// The tests of one file. Each is run when its result is asked for.
pub(crate) struct TestFile<'a> {
    api: &'a Api,
    source: &'a Arc<Source>,
    filter: String,
    seed: u64,
    /// The name and the body of each, once the file has been loaded.
    tests: Option<Table>,
    done: usize,
    has_failed_to_load: bool,
}

impl TestFile<'_> {
    /// Runs `work` as a job of its own, on the dice of the test `name`.
    fn isolated(&self, name: &str, work: impl FnOnce() -> Result<()>) -> Result<()> {
        let api = self.api;
        let job = || api.sandbox.job(|| api.printing_to(Stream::Output, work));
        let (outcome, _) = api.dice.with_seed(named_seed(self.seed, name), job);
        api.fix_dice(None);
        outcome
    }

    /// The name and the body of the next test that is wanted.
    fn next_test(&mut self) -> Result<Option<(String, Function)>> {
        let Some(tests) = &self.tests else {
            let tests = self.api.sandbox.lua().create_table()?;
            self.isolated("", || self.api.declare_tests(self.source, &tests))?;
            self.tests = Some(tests);
            return self.next_test();
        };
        while self.done < tests.raw_len() {
            self.done += 1;
            let test: Table = tests.raw_get(self.done)?;
            let name: String = test.raw_get(1)?;
            if [&name, &self.source.name].iter().any(|text| text.to_lowercase().contains(&self.filter)) {
                return Ok(Some((name, test.raw_get(2)?)));
            }
        }
        Ok(None)
    }
}

impl Iterator for TestFile<'_> {
    type Item = TestResult;

    fn next(&mut self) -> Option<TestResult> {
        if self.has_failed_to_load || self.api.sandbox.is_series_over() {
            return None;
        }
        let (name, failure) = match self.next_test().transpose()? {
            Ok((name, body)) => {
                let outcome = self.isolated(&name, || self.api.sandbox.call(&body, &self.api.checks));
                (name, outcome.err())
            }
            Err(fault) => {
                self.has_failed_to_load = true;
                ("loading the file".to_owned(), Some(fault))
            }
        };
        Some(TestResult { file: self.source.name.clone(), name, failure })
    }
}

impl Drop for TestFile<'_> {
    fn drop(&mut self) {
        self.api.classes.forget_local();
        self.api.tested_pack.set(None);
    }
}

impl Api {
    /// The tests in one file of the pack at index `pack` whose file or name has `filter` in it.
    pub fn run_tests<'a>(
        &'a self,
        pack: usize,
        source: &'a Arc<Source>,
        filter: &str,
        seed: u64,
    ) -> TestFile<'a> {
        self.tested_pack.set(Some(pack));
        let filter = filter.to_lowercase();
        TestFile { api: self, source, filter, seed, tests: None, done: 0, has_failed_to_load: false }
    }

    fn declare_tests(&self, source: &Arc<Source>, tests: &Table) -> Result<()> {
        let list = tests.clone();
        let test = self.sandbox.function(move |sandbox, (name, body): (String, Function)| {
            if list.is_readonly() {
                return Err(Diagnostic::new("a test cannot be inside another test"));
            }
            Ok(list.raw_push([Value::String(sandbox.lua().create_string(name)?), Value::Function(body)])?)
        })?;
        self.sandbox.call::<()>(&self.sandbox.load(source, &[("test", Value::Function(test))])?, ())?;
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
