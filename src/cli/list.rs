//! `codemon list`

use clap::builder::{PossibleValuesParser, TypedValueParser};
use strum::VariantNames;

use super::{Context, Format, Outcome, output};
use crate::engine::catalogue::ItemKind;
use crate::report::{self, catalogue};

/// List the monsters, skills, games and all else that the packs define
#[derive(clap::Args)]
#[command(after_help = "Example:\n  codemon list monsters")]
pub struct List {
    /// List only this kind
    #[arg(ignore_case = true, value_parser = PossibleValuesParser::new(ItemKind::VARIANTS).try_map(|name| name.parse::<ItemKind>()))]
    kind: Option<ItemKind>,
    /// Leave out the base pack's, if there is another pack
    #[arg(long)]
    own: bool,
    #[arg(long, value_enum, default_value_t, help = "The form of the result")]
    format: Format,
}

impl List {
    pub fn run(self, context: &Context) -> Outcome {
        let engine = context.engine()?;
        let mut items =
            if self.format == Format::Json { engine.catalogue() } else { engine.brief_catalogue() };
        items.retain(|item| self.kind.is_none_or(|kind| item.kind == kind) && (item.is_own || !self.own));
        if self.format == Format::Json {
            output::result(&report::json(&items));
            return Ok(());
        }
        if items.is_empty() {
            output::aside("The packs define none.");
        }
        output::result(&catalogue::listing(&items));
        Ok(())
    }
}
