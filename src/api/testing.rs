//! Tests written in Lua: `test(name, function(t) ... end)`, and the methods of `t`.

use std::cell::Cell;
use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::Arc;

use mlua::{FromLuaMulti, Function, IntoLuaMulti, MultiValue, Table, Value};

use super::convert::{number, to_table};
use super::dice::Fixed;
use super::{Api, Stream};
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::pack::Fields;
use crate::random::named_seed;
use crate::sandbox::Sandbox;

/// How one test went.
#[derive(Clone, Debug)]
pub struct TestResult {
    /// The file that it is in.
    pub file: String,
    /// Its name.
    pub name: String,
    /// Why it failed, if it did.
    pub failure: Option<Diagnostic>,
    /// What it is worth.
    pub max_points: f64,
    /// Whether it stands for a file that did not load.
    pub(crate) is_of_loading: bool,
}

impl TestResult {
    /// What it has earned.
    pub fn points(&self) -> f64 {
        if self.failure.is_none() { self.max_points } else { 0.0 }
    }
}

/// What a test is worth, unless it says.
const POINTS: f64 = 1.0;

/// The tests of one file. Each is run when its result is asked for.
pub(crate) struct TestFile<'a> {
    api: &'a Api,
    source: &'a Arc<Source>,
    filter: String,
    seed: u64,
    /// The name, the body and the points of each, once the file has been loaded.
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
        super::world::forget_saves(api);
        outcome
    }

    /// The file's tests. In marking, a script that it cannot `require` costs only the tests that use it.
    fn load(&self) -> Result<Table> {
        let declare = |globals| {
            let tests = self.api.sandbox.lua().create_table()?;
            self.isolated("", || self.api.declare_tests(self.source, &tests, globals)).map(|()| tests)
        };
        declare(Vec::new()).or_else(|fault| {
            if self.api.packs.assignment.is_none() {
                return Err(fault);
            }
            let (strict, is_loading) =
                (self.api.sandbox.globals.raw_get::<Function>("require")?, Rc::new(Cell::new(true)));
            let forgives = is_loading.clone();
            let require = self.api.sandbox.function(move |sandbox, name: Value| {
                sandbox
                    .call(&strict, name)
                    .or_else(|fault| if forgives.get() { Ok(Value::Nil) } else { Err(fault) })
            })?;
            let tests = declare(vec![("require", Value::Function(require))]);
            is_loading.set(false);
            tests.map_err(|_| fault)
        })
    }

    /// The name, the body and the points of the next test that is wanted.
    fn next_test(&mut self) -> Result<Option<(String, Function, f64)>> {
        let Some(tests) = &self.tests else {
            self.tests = Some(self.load()?);
            return self.next_test();
        };
        while self.done < tests.raw_len() {
            self.done += 1;
            let test: Table = tests.raw_get(self.done)?;
            let name: String = test.raw_get(1)?;
            if [&name, &self.source.name].iter().any(|text| text.to_lowercase().contains(&self.filter)) {
                return Ok(Some((name, test.raw_get(2)?, test.raw_get(3)?)));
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
        let (name, max_points, failure) = match self.next_test().transpose()? {
            Ok((name, body, points)) => {
                let outcome = self.isolated(&name, || self.api.sandbox.call(&body, &self.api.checks));
                (name, points, outcome.err())
            }
            Err(fault) => {
                self.has_failed_to_load = true;
                ("loading the file".to_owned(), POINTS, Some(fault))
            }
        };
        Some(TestResult {
            file: self.source.name.clone(),
            name,
            failure,
            max_points,
            is_of_loading: self.has_failed_to_load,
        })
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

    /// The name and the points of each test in a file that cannot load, for want of what it tests.
    pub fn list_tests(&self, source: &Arc<Source>) -> Result<Vec<(String, f64)>> {
        let tests = self.sandbox.lua().create_table()?;
        let list = || {
            let script = Source::of_host(include_str!("stand_ins.lua"));
            let stand_ins: Table = self.sandbox.call(&self.sandbox.load_trusted(&script)?, ())?;
            let globals: Vec<(String, Value)> = stand_ins.pairs().collect::<mlua::Result<_>>()?;
            self.declare_tests(
                source,
                &tests,
                globals.iter().map(|(name, value)| (&**name, value.clone())).collect(),
            )
        };
        self.dice.with_seed(0, || self.sandbox.job(list)).0?;
        self.classes.forget_local();
        tests
            .sequence_values::<Table>()
            .map(|test| Ok((test.clone()?.raw_get(1)?, test?.raw_get(3)?)))
            .collect()
    }

    fn declare_tests(
        &self,
        source: &Arc<Source>,
        tests: &Table,
        mut globals: Vec<(&str, Value)>,
    ) -> Result<()> {
        let list = tests.clone();
        let test = self.sandbox.function(
            move |sandbox, (name, body, options): (String, Function, Option<Table>)| {
                if list.is_readonly() {
                    return Err(Diagnostic::new("a test cannot be inside another test"));
                }
                let points = options.map_or(Ok(POINTS), |options| read_points(sandbox, &options))?;
                let name = Value::String(sandbox.lua().create_string(name)?);
                Ok(list.raw_push([name, Value::Function(body), Value::Number(points)])?)
            },
        )?;
        globals.push(("test", Value::Function(test)));
        self.sandbox.call::<()>(&self.sandbox.load(source, &globals)?, ())?;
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

fn read_points(sandbox: &Sandbox, options: &Table) -> Result<f64> {
    let place = sandbox.running_line()?;
    let options = to_table(sandbox, options, &place)?;
    let mut fields = Fields::new(&"`test`", &options, &place);
    let points = fields.optional("points", |node| {
        let points = node.number().ok().filter(|points| (0.0..=1e6).contains(points));
        points.ok_or_else(|| node.expected("a number from 0 to 1000000"))
    });
    fields.finish()?;
    Ok(points.unwrap_or(POINTS))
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
