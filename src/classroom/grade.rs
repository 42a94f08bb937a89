//! Runs the teacher's tests on each submission, in an engine of its own.

use std::path::PathBuf;
use std::sync::Arc;

use super::threads::share_out;
use crate::api::testing::TestResult;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::engine::Engine;
use crate::pack::{Packs, Submission};

/// How one submission, or one pack, did.
pub(crate) struct Mark {
    pub name: String,
    pub tests: Vec<TestResult>,
    /// What is wrong with its files, whether or not a test needs them.
    pub faults: Diagnostics,
}

impl Mark {
    pub fn points(&self) -> f64 {
        total(self.tests.iter().map(TestResult::points))
    }

    pub fn max_points(&self) -> f64 {
        total(self.tests.iter().map(|test| test.max_points))
    }

    pub fn failures(&self) -> usize {
        self.tests.iter().filter(|test| test.failure.is_some()).count()
    }
}

/// A sum with no trace of binary fractions.
fn total(points: impl Iterator<Item = f64>) -> f64 {
    (points.sum::<f64>() * 1e9).round() / 1e9 + 0.0
}

pub(crate) struct Grades {
    pub marks: Vec<Mark>,
    /// How the tests go with nothing handed in.
    pub blank: Vec<TestResult>,
}

impl Grades {
    /// Marks the submissions that have these names and paths.
    pub fn of(
        teachers: &Packs,
        inbox: &[(String, PathBuf)],
        seed: u64,
        threads: usize,
    ) -> Result<Self, Diagnostics> {
        Engine::for_class(Arc::new(teachers.clone()))?;
        let teachers = teachers.for_marking();
        let blank = {
            let (engine, _) = Engine::for_marking(teachers.marking(None))?;
            engine.list_tests(engine.run_tests("", seed))?
        };
        if blank.is_empty() {
            let fault = Diagnostic::new("found no tests to mark with");
            return Err(fault.hint("run this in a pack that has them in its tests/**/*.lua").into());
        }
        let mark = |(): &mut (), (name, path): &(String, PathBuf)| {
            mark(&teachers, Submission::read(name, path, &teachers.limits), &blank, seed)
        };
        Ok(Self { marks: share_out(inbox, threads, mark)?, blank })
    }
}

fn mark(
    teachers: &Packs,
    Submission { name, pack, mut faults }: Submission,
    blank: &[TestResult],
    seed: u64,
) -> Mark {
    let engine =
        pack.map_err(Diagnostics::from).and_then(|pack| Engine::for_marking(teachers.marking(Some(&pack))));
    let mut tests = Vec::new();
    if let Some((engine, of_loading)) = faults.keep(engine) {
        faults.extend(of_loading);
        tests.extend(engine.run_tests("", seed));
    }
    let stopper = tests.last().and_then(|last| last.failure.clone()).or_else(|| faults.last().cloned());
    let stopper = stopper.unwrap_or_else(|| Diagnostic::new("this test was not run"));
    Mark { name, tests: with_those_not_run(tests, blank, &stopper), faults: faults.distinct() }
}

/// `tests`, and as failures those that a file which did not load, or the end of the time, kept from running.
fn with_those_not_run(
    mut tests: Vec<TestResult>,
    blank: &[TestResult],
    stopper: &Diagnostic,
) -> Vec<TestResult> {
    let mut all = Vec::new();
    for listed in blank.chunk_by(|one, next| one.file == next.file) {
        let mut run: Vec<_> = tests.extract_if(.., |test| test.file == listed[0].file).collect();
        let cause =
            run.pop_if(|test| test.is_of_loading).and_then(|test| test.failure).unwrap_or(stopper.clone());
        let not_run = listed.iter().skip(run.len());
        run.extend(not_run.map(|test| TestResult { failure: Some(cause.clone()), ..test.clone() }));
        all.append(&mut run);
    }
    all.into_iter().chain(tests).collect()
}
