//! `codemon list`

use anstyle::Style;

use super::{Context, Format, Outcome, output};
use crate::engine::catalogue::{Item, Kind};
use crate::report::{self, Table};

/// List the monsters, skills, games and all else that the packs define
#[derive(clap::Args)]
#[command(after_help = "Example:\n  codemon list monsters")]
pub struct List {
    /// List only this kind, such as monsters, teams, skills, skill_types, effects or games
    #[arg(value_parser = Kind::parse)]
    kind: Option<Kind>,
    #[arg(long, value_enum, default_value_t, help = "The form of the result")]
    format: Format,
}

impl List {
    pub fn run(self, context: &Context) -> Outcome {
        let mut items = context.engine()?.catalogue();
        items.retain(|item| self.kind.is_none_or(|kind| item.kind == kind));
        if self.format == Format::Json {
            output::result(&report::json(&items));
            return Ok(());
        }
        let groups = items.chunk_by(|a, b| a.kind == b.kind).map(group);
        output::result(&groups.collect::<Vec<_>>().join("\n"));
        Ok(())
    }
}

fn group(items: &[Item]) -> String {
    let mut table = Table::default();
    items.iter().for_each(|item| table.push([item.name.as_str().into(), item.summary.as_str().into()]));
    let bold = Style::new().bold();
    format!("{bold}{}{bold:#}\n{}", items[0].kind, table.text("  "))
}
