//! The arguments that these commands share.

use indexmap::IndexMap;

use crate::balance::Plan;
use crate::cli::{Failure, TableFormat, TermsArgs, output};
use crate::diagnostic::Diagnostic;
use crate::pack::{Packs, Section, name_key};
use crate::report::balance::Report;

/// What all of them take.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct LabArgs {
    #[command(flatten)]
    pub terms: TermsArgs,
    /// Seed the dice; the same seed gives the same result
    #[arg(long, value_name = "N", default_value_t = Plan::default().seed)]
    seed: u64,
    /// Play on this many threads, which changes no result [default: one a core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Say on standard error where the time went, by hook, and why Luau runs any
    #[arg(long)]
    profile: bool,
    #[arg(long, value_enum, default_value_t, help = "The form of the result")]
    format: TableFormat,
}

impl LabArgs {
    pub fn plan(&self, battles: u32) -> Plan {
        let TermsArgs { rules, strategy: strategies } = self.terms.clone();
        let threads = self.threads.map_or(0, usize::from);
        Plan {
            battles,
            seed: self.seed,
            threads,
            rules,
            strategies,
            keeps_seats: false,
            times_hooks: self.profile,
        }
    }

    /// Prints the report after its files are `written`, since a reader who closes the pipe ends the program.
    /// A file that could not be written does not cost the report.
    pub fn print_after<T>(
        &self,
        written: Result<T, impl Into<Failure>>,
        report: &impl Report,
    ) -> Result<T, Failure> {
        self.print(report);
        written.map_err(Into::into)
    }

    pub fn print(&self, report: &impl Report) {
        print(self.format, report);
    }
}

pub fn print(format: TableFormat, report: &impl Report) {
    output::result(&match format {
        TableFormat::Text => report.text(),
        TableFormat::Json => report.json(),
        TableFormat::Csv => report.sheet().csv(),
    });
}

/// Who takes part when no names are given.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct FieldArgs {
    /// Take the teams, and not the monsters
    #[arg(long)]
    pub teams: bool,
    /// Leave these out
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    without: Vec<String>,
}

impl FieldArgs {
    /// Those that are `named`; or else the user's own in any of `versions`, if there are two or
    /// more; or else everyone.
    pub fn names(&self, named: &[String], versions: &[&Packs]) -> Result<Vec<String>, Diagnostic> {
        let section = if self.teams { Section::Teams } else { Section::Monsters };
        let keyed = |name: &String| (name_key(name), name.clone());
        let mut names: IndexMap<_, _> = named.iter().map(keyed).collect();
        for packs in versions.iter().filter(|_| named.is_empty()) {
            let own: Vec<_> = packs.own_entries(section).filter(|entry| !entry.is_team_only()).collect();
            let all = packs.content.entries(section).filter(|entry| !entry.is_team_only());
            let field = if own.len() < 2 { all.collect() } else { own };
            names.extend(field.into_iter().map(|entry| keyed(&entry.name)));
        }
        let sides =
            versions.iter().flat_map(|packs| [Section::Monsters, Section::Teams].map(|kind| (packs, kind)));
        for name in &self.without {
            if !sides.clone().any(|(packs, kind)| packs.content.get(kind, name).is_some()) {
                return Err(Diagnostic::unknown("monster or team", name, names.values()));
            }
            names.shift_remove(&name_key(name));
        }
        Ok(names.into_values().collect())
    }
}

/// The battles of each match-up when one monster meets so many foes: 1,000, or 10,000 in all if that is more.
pub fn usual_battles(foes: usize) -> u32 {
    (10_000 / foes.clamp(1, 10) as u32).next_multiple_of(2)
}
