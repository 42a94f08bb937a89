//! `codemon compare`

use std::path::{Path, PathBuf};

use super::arguments::{FieldArgs, LabArgs};
use super::parsers::parse_battles;
use super::progress::measure;
use crate::balance::{Lab, Version};
use crate::cli::{Context, Outcome};
use crate::diagnostic::Diagnostics;
use crate::pack::{BASE, Packs};

/// Say which win rates an edit has changed, beyond what luck would
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  codemon compare . experiment.toml\n  codemon compare base base --set monsters.Go.max_hp=95"
)]
pub struct Compare {
    /// The pack before the edit: a folder, a file on top of the pack that you are in, or `base`
    old: PathBuf,
    /// The pack after it
    new: PathBuf,
    /// The monsters or teams [default: the monsters of the two packs]
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    #[command(flatten)]
    field: FieldArgs,
    /// How many battles to play in each match-up of each version
    #[arg(long, value_name = "N", default_value_t = 2_000, value_parser = parse_battles)]
    battles: u32,
    #[command(flatten)]
    lab: LabArgs,
}

impl Compare {
    pub fn run(&self, context: &Context) -> Outcome {
        // A pack against itself asks what `--set` changes.
        let unset = Context { new_values: Vec::new(), ..context.clone() };
        let old = version(if self.old == self.new { &unset } else { context }, &self.old)?;
        let new = version(context, &self.new)?;
        let names = self.field.names(&self.names, &[&old.packs, &new.packs])?;
        let mut lab = Lab::of(old, self.lab.plan(self.battles))?;
        self.lab.print(&measure(&mut lab, "Playing", |lab| lab.compare(&new, &names))?);
        Ok(())
    }
}

/// A folder stands in for the pack that the user is in, whose newer entries would else leak into it.
fn version(context: &Context, path: &Path) -> Result<Version, Diagnostics> {
    let mut context = context.clone();
    if path != BASE || path.exists() {
        context.packs.push(path.to_owned());
    }
    let paths = if path.is_file() { context.pack_paths() } else { context.packs.clone() };
    context.version_of(Packs::load(&paths, context.limits())?)
}
