//! The commands that play many battles, and what they share.

mod compare;
mod sim;
mod tournament;
mod tune;

use std::io::IsTerminal;
use std::time::Duration;

use indexmap::IndexMap;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::{Context, Failure, Outcome, TableFormat, TermsArgs, output};
use crate::balance::{Edition, Lab, Plan};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::pack::{Packs, Section, name_key};
use crate::report::balance::Report;

#[derive(clap::Subcommand)]
pub enum Command {
    Sim(sim::Sim),
    Tournament(tournament::Tournament),
    Tune(tune::Tune),
    Compare(compare::Compare),
}

impl Command {
    pub fn run(self, context: &Context) -> Outcome {
        match self {
            Command::Sim(command) => command.run(context),
            Command::Tournament(command) => command.run(context),
            Command::Tune(command) => command.run(context),
            Command::Compare(command) => command.run(context),
        }
    }
}

/// What all of them take.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
struct LabArgs {
    #[command(flatten)]
    terms: TermsArgs,
    /// Seed the dice; the same seed gives the same result
    #[arg(long, value_name = "N", default_value_t = Plan::default().seed)]
    seed: u64,
    /// Play on this many threads, which changes no result [default: one a core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    #[arg(long, value_enum, default_value_t, help = "The form of the result")]
    format: TableFormat,
}

impl LabArgs {
    fn plan(&self, battles: u32) -> Plan {
        let TermsArgs { rules, strategy: strategies } = self.terms.clone();
        let threads = self.threads.map_or(0, usize::from);
        Plan { battles, seed: self.seed, threads, rules, strategies, keeps_seats: false }
    }

    fn print(&self, report: &impl Report) {
        output::result(&match self.format {
            TableFormat::Text => report.text(),
            TableFormat::Json => report.json(),
            TableFormat::Csv => report.sheet().csv(),
        });
    }
}

/// Who takes part when no names are given.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
struct FieldArgs {
    /// Take the teams, and not the monsters
    #[arg(long)]
    teams: bool,
    /// Leave these out
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    without: Vec<String>,
}

impl FieldArgs {
    /// Those that are `named`; or else the user's own in any of `versions`, if there are two or
    /// more; or else everyone.
    fn names(&self, named: &[String], versions: &[&Packs]) -> Result<Vec<String>, Diagnostic> {
        let section = if self.teams { Section::Teams } else { Section::Monsters };
        let keyed = |name: &String| (name_key(name), name.clone());
        let mut names: IndexMap<_, _> = named.iter().map(keyed).collect();
        for packs in versions.iter().filter(|_| named.is_empty()) {
            let own: Vec<_> = packs.own_entries(section).collect();
            let field = if own.len() < 2 { packs.content.entries(section).collect() } else { own };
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

fn parse_number(text: &str) -> Result<f64, String> {
    text.trim()
        .parse()
        .ok()
        .filter(|number: &f64| number.abs() <= 1e15)
        .ok_or_else(|| format!("`{text}` is not a number of 15 digits or fewer"))
}

/// A win rate, written as `55` or `55%`.
fn parse_percent(text: &str) -> Result<f64, String> {
    match parse_number(text.trim().trim_end_matches('%'))? {
        share if share > 0.0 && share < 1.0 && !text.contains('%') => Err(format!(
            "this is a percentage: write {:.0}, or {share}% if you mean so little",
            share * 100.0
        )),
        percent @ 0.0..=100.0 => Ok(percent / 100.0),
        _ => Err("a win rate is from 0 to 100".to_owned()),
    }
}

fn parse_range(text: &str, parse: fn(&str) -> Result<f64, String>) -> Result<[f64; 2], String> {
    let (low, high) =
        text.split_once("..").filter(|_| !text.contains("...")).ok_or("write it as LOW..HIGH")?;
    let (low, high) = (parse(low)?, parse(high)?);
    if low <= high { Ok([low, high]) } else { Err("the lower end comes first".to_owned()) }
}

/// A number of battles, which may be written as `1_000_000` or `1,000,000`.
fn parse_battles(text: &str) -> Result<u32, String> {
    let number = text.replace(['_', ','], "").parse().ok().filter(|&number| number > 0);
    number.ok_or_else(|| format!("give a whole number from 1 to {}", u32::MAX))
}

/// The packs that `context` names.
fn edition(context: &Context) -> Result<Edition, Diagnostics> {
    Ok(Edition { packs: context.packs()?, arguments: arguments(context), trial: None })
}

/// `context`, as it would be typed.
fn arguments(context: &Context) -> Vec<String> {
    let packs = context.packs.iter().map(|path| ["--pack".to_owned(), path.display().to_string()]);
    let limits = context.limits.iter().map(|(name, value)| ["--limit".to_owned(), format!("{name}={value}")]);
    packs.chain(limits).flatten().collect()
}

/// Does `work`, with a progress bar on a terminal if it takes long.
fn measure<T>(lab: &mut Lab, work: impl FnOnce(&Lab) -> Result<T, Diagnostics>) -> Result<T, Failure> {
    const STEPS: u64 = 1_000;
    let bar = ProgressBar::with_draw_target(Some(STEPS), ProgressDrawTarget::hidden());
    if std::io::stderr().is_terminal() {
        let style = ProgressStyle::with_template("Playing {bar:40} {percent:>3}%  {elapsed}");
        let bar = bar.clone().with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        lab.on_progress(move |share| {
            if bar.is_hidden() && bar.elapsed() > Duration::from_millis(400) {
                bar.set_draw_target(ProgressDrawTarget::stderr());
            }
            bar.set_position((share * STEPS as f64) as u64);
        });
    }
    let result = work(lab);
    bar.finish_and_clear();
    if result.is_ok() && lab.has_printed() {
        output::aside("What the scripts printed is left out here; `codemon battle` shows it.");
    }
    Ok(result?)
}
