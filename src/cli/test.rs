//! `codemon test`

use std::rc::Rc;

use anstyle::AnsiColor;

use super::{Context, Failure, Outcome, engine_options, output};
use crate::classroom::Mark;
use crate::diagnostic::{Diagnostic, Diagnostics, printable};
use crate::report::json;
use crate::report::marks::junit;
use crate::{Options, TestResult};

/// Run the pack's Lua tests, which are in tests/**/*.lua
#[derive(clap::Args)]
#[command(after_help = "Example:\n  codemon test poison")]
pub struct Test {
    /// Run only the tests that have this in their name or their file's
    filter: Option<String>,
    /// Seed the dice that the tests do not fix
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[arg(long, value_enum, default_value_t, help = "The form of the result")]
    format: Format,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    Junit,
    Gradescope,
}

impl Test {
    pub fn run(&self, context: &Context) -> Outcome {
        let is_text = self.format == Format::Text;
        // What tests print must not land in the middle of a document.
        let aside = Options { printer: Rc::new(|_, line| output::aside(line)), ..Options::default() };
        let engine = context.engine_with(if is_text { engine_options() } else { aside })?;
        let tests = engine.run_tests(self.filter.as_deref().unwrap_or_default(), self.seed);
        let tests: Vec<_> = tests
            .inspect(|test| {
                if is_text {
                    show(test)
                }
            })
            .collect();
        if tests.is_empty() {
            return Err(match &self.filter {
                Some(filter) => Diagnostic::new(format!("found no tests that match `{filter}`")),
                None => Diagnostic::new("found no tests").hint("a pack's tests are in its tests/**/*.lua"),
            }
            .into());
        }
        let names: Vec<_> = engine.packs().own_packs().map(|pack| pack.name.as_str()).collect();
        let mark = Mark { name: names.join(", "), tests, faults: Diagnostics::default() };
        output::result(&match self.format {
            Format::Text => summary(&mark),
            Format::Json => json(&mark.json()),
            Format::Junit => junit(std::slice::from_ref(&mark)),
            Format::Gradescope => json(&mark.gradescope()),
        });
        if mark.failures() == 0 { Ok(()) } else { Err(Failure::Reported) }
    }
}

fn show(test: &TestResult) {
    let (word, color) =
        if test.failure.is_none() { ("ok  ", AnsiColor::Green) } else { ("FAIL", AnsiColor::Red) };
    let style = color.on_default();
    output::line(&format!("{style}{word}{style:#} {}: {}", printable(&test.file), printable(&test.name)));
    if let Some(failure) = &test.failure {
        output::line(&format!("{}\n", failure.render(true)));
    }
    // In a log too, each result shows as it comes.
    output::flush();
}

fn summary(mark: &Mark) -> String {
    let has_points = mark.tests.iter().any(|test| test.max_points != 1.0);
    let points = has_points.then(|| format!(": {} of {} points", mark.points(), mark.max_points()));
    format!(
        "{} passed, {} failed{}\n",
        mark.tests.len() - mark.failures(),
        mark.failures(),
        points.unwrap_or_default()
    )
}
