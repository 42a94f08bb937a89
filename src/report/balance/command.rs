//! The commands that repeat what the lab has played.

use crate::balance::{Example, Rerun};
use crate::shell::command_line;

impl Rerun {
    pub fn command(&self) -> String {
        let start = ["codemon", "battle", &self.names[0], &self.names[1]].map(str::to_owned);
        command_line(start.into_iter().chain(self.options()))
    }

    /// What follows the two names.
    pub(super) fn options(&self) -> impl Iterator<Item = String> {
        let Self { seed, rules, strategies, origin, .. } = self;
        let seed = seed.map(|seed| seed.to_string()).unwrap_or_default();
        let terms = [("--seed", seed), ("--rules", rules.join(",")), ("--strategy", strategies.join(","))];
        let packs = origin.packs.iter().map(|path| ("--pack", path.display().to_string()));
        let limits = origin.limits.iter().map(|(name, value)| ("--limit", format!("{name}={value}")));
        let new_values = origin.new_values.iter().map(|text| ("--set", text.clone()));
        let options = terms.into_iter().chain(packs).chain(limits).chain(new_values);
        options.filter(|(_, value)| !value.is_empty()).flat_map(|(name, value)| [name.to_owned(), value])
    }
}

impl Example {
    /// The command that plays it.
    pub fn command(&self) -> String {
        self.rerun.command()
    }
}
