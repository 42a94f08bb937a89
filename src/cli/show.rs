//! `codemon show`

use super::{Context, Format, Outcome, output};
use crate::diagnostic::Diagnostic;
use crate::pack::name_key;
use crate::report::{self, catalogue};

/// Show everything that has a name: its values, and the file that each came from
#[derive(clap::Args)]
#[command(after_help = "Example:\n  codemon show Scheme")]
pub struct Show {
    /// A monster, team, skill, skill type, effect, rule, strategy, game or book type
    name: String,
    #[arg(long, value_enum, default_value_t, help = "The form of the result")]
    format: Format,
}

impl Show {
    pub fn run(self, context: &Context) -> Outcome {
        let all = context.engine()?.catalogue();
        let found: Vec<_> = all.iter().filter(|item| name_key(&item.name) == name_key(&self.name)).collect();
        if found.is_empty() {
            return Err(Diagnostic::unknown("the name", &self.name, all.iter().map(|item| &item.name)).into());
        }
        output::result(&match self.format {
            Format::Json => report::json(&found),
            Format::Text => found.into_iter().map(catalogue::describe).collect::<Vec<_>>().join("\n"),
        });
        Ok(())
    }
}
