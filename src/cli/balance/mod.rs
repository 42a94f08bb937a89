//! The commands that play many battles, and what they share.

mod sim;

use std::io::IsTerminal;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::{Context, Failure, Outcome, TableFormat, TermsArgs, output};
use crate::balance::{Edition, Lab, Plan};
use crate::diagnostic::Diagnostics;
use crate::report::balance::Report;

#[derive(clap::Subcommand)]
pub enum Command {
    Sim(sim::Sim),
}

impl Command {
    pub fn run(self, context: &Context) -> Outcome {
        match self {
            Command::Sim(command) => command.run(context),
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
fn measure<T>(mut lab: Lab, work: impl FnOnce(&mut Lab) -> Result<T, Diagnostics>) -> Result<T, Failure> {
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
    let result = work(&mut lab);
    bar.finish_and_clear();
    if result.is_ok() && lab.has_printed() {
        output::aside("What the scripts printed is left out here; `codemon battle` shows it.");
    }
    Ok(result?)
}
