//! `codemon run`

use std::path::PathBuf;

use super::{Context, Outcome, output};
use crate::pack::files::read_source;
use crate::random::fresh_seed;

/// Run a Lua script that has the whole API
#[derive(clap::Args)]
#[command(after_help = "Example:\n  codemon run knockout_cup --seed 7")]
pub struct Run {
    /// A Lua file, or the name of a script in a pack's scripts/battles
    file: PathBuf,
    /// Seed the dice, to repeat a run
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Words for the script, which has them as `...` and in the list `arg`
    #[arg(last = true, value_name = "ARGS")]
    arguments: Vec<String>,
}

impl Run {
    pub fn run(self, context: &Context) -> Outcome {
        let engine = context.engine()?;
        let script = match engine.program(&self.file.to_string_lossy()) {
            named if self.file.extension().is_none() && !self.file.exists() => named?,
            Ok(named) if !self.file.exists() => named,
            _ => read_source(&self.file, &context.limits())?,
        };
        let seed = self.seed.unwrap_or_else(fresh_seed);
        let (outcome, rolled_dice) = engine.run_with(&script, &self.arguments, seed);
        if rolled_dice && self.seed.is_none() {
            output::name_seed(seed);
        }
        Ok(outcome?)
    }
}
