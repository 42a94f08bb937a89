//! `codemon test`

use anstyle::AnsiColor;

use super::{Context, Failure, Outcome, output};
use crate::diagnostic::{Diagnostic, printable};

/// Run the pack's Lua tests, which are in tests/**/*.lua
#[derive(clap::Args)]
#[command(after_help = "Example:\n  codemon test poison")]
pub struct Test {
    /// Run only the tests that have this in their name or their file's
    filter: Option<String>,
    /// Seed the dice that the tests do not fix
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

impl Test {
    pub fn run(&self, context: &Context) -> Outcome {
        let engine = context.engine()?;
        let (mut passed, mut failed) = (0, 0);
        for test in engine.run_tests(self.filter.as_deref().unwrap_or_default(), self.seed) {
            let (count, word, color) = match test.failure {
                None => (&mut passed, "ok  ", AnsiColor::Green),
                Some(_) => (&mut failed, "FAIL", AnsiColor::Red),
            };
            *count += 1;
            let style = color.on_default();
            output::line(&format!(
                "{style}{word}{style:#} {}: {}",
                printable(&test.file),
                printable(&test.name)
            ));
            if let Some(failure) = test.failure {
                output::line(&format!("{}\n", failure.render(true)));
            }
            // In a log too, each result shows as it comes.
            output::flush();
        }
        if passed + failed == 0 {
            return Err(match &self.filter {
                Some(filter) => Diagnostic::new(format!("found no tests that match `{filter}`")),
                None => Diagnostic::new("found no tests").hint("a pack's tests are in its tests/**/*.lua"),
            }
            .into());
        }
        output::line(&format!("{passed} passed, {failed} failed"));
        if failed == 0 { Ok(()) } else { Err(Failure::Reported) }
    }
}
