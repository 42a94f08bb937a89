//! `codemon show`

use anstyle::Style;

use super::{Context, Format, Outcome, output};
use crate::diagnostic::{Diagnostic, printable};
use crate::engine::catalogue::Item;
use crate::pack::name_key;
use crate::report::{self, Table};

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
            Format::Text => found.into_iter().map(describe).collect::<Vec<_>>().join("\n"),
        });
        Ok(())
    }
}

fn describe(item: &Item) -> String {
    let mut table = Table::default();
    for value in &item.values {
        table.push([format!("{} = {}", value.key, value.text).into(), value.from.as_str().into()]);
    }
    if let Some(script) = &item.script {
        let hooks = if script.hooks.is_empty() { "none".to_owned() } else { script.hooks.join(", ") };
        table.push([format!("hooks: {hooks}").into(), script.from.as_str().into()]);
    }
    let of_script = item.script.as_ref().map(|script| script.summary.as_str());
    let summary = if item.is_outline { of_script.unwrap_or_default() } else { &item.summary };
    let summary = if summary.is_empty() { String::new() } else { format!("  {}\n", printable(summary)) };
    let (bold, name, from) = (Style::new().bold(), printable(&item.name), printable(&item.from));
    format!("{bold}{name}{bold:#} in {}, from {from}\n{summary}{}", item.kind, table.text("  "))
}
