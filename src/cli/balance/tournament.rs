//! `codemon tournament`

use std::path::PathBuf;

use super::arguments::{FieldArgs, LabArgs};
use super::parsers::{parse_battles, parse_percent, parse_range};
use super::progress::measure;
use crate::balance::Lab;
use crate::cli::{Context, Failure, FileKind, Outcome};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::pack::name_key;
use crate::report::balance::{FAIR, TournamentReport};

/// Play everyone against everyone, and say who is too strong or too weak
#[derive(clap::Args)]
#[command(after_help = "Example:\n  codemon tournament --html report.html")]
pub struct Tournament {
    /// The monsters or teams [default: the monsters of your own pack, else of the base]
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    #[command(flatten)]
    field: FieldArgs,
    /// Play against these, and not against each other
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    against: Vec<String>,
    /// Play it once under each of these strategies. The last one ranks and judges the entrants
    #[arg(long, value_name = "NAME,...", value_delimiter = ',', conflicts_with = "strategy")]
    strategies: Vec<String>,
    /// How many battles to play in each match-up
    #[arg(long, value_name = "N", default_value_t = 1_000, value_parser = parse_battles)]
    battles: u32,
    /// Also measure what each skill is worth, by replacing it with a pass
    #[arg(long)]
    skills: bool,
    /// Fail unless every win rate is in this range, such as 40..60
    #[arg(long, value_name = "LOW..HIGH", value_parser = |text: &str| parse_range(text, parse_percent))]
    require: Option<[f64; 2]>,
    /// Also write the report to this file, as one page for a browser
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    lab: LabArgs,
}

impl Tournament {
    pub fn run(&self, context: &Context) -> Outcome {
        let page = context.output_file(self.html.as_deref(), FileKind::PAGE)?;
        let mut lab = Lab::of(context.version()?, self.lab.plan(self.battles))?;
        let mut names = self.field.names(&self.names, &[&lab.version.packs])?;
        names.retain(|name| {
            !self.names.is_empty() || self.against.iter().all(|foe| name_key(foe) != name_key(name))
        });
        let mut report = self.play(&mut lab, &names)?;
        if self.skills {
            report.worths =
                measure(&mut lab, "Weighing moves", |lab| lab.move_worths(&report.names(), &self.against))?;
        }
        let written = page.map_or(Ok(()), |page| {
            measure(&mut lab, "Making the page", |lab| Ok(page.write(report.page(lab)?)?))
        });
        self.lab.print_after(written, &report)?;
        let breaches: Diagnostics =
            report.breaches().filter(|_| self.require.is_some()).map(Diagnostic::new).collect();
        Ok(breaches.or(())?)
    }

    /// Plays under each strategy, and leaves the lab with the last.
    fn play(&self, lab: &mut Lab, names: &[String]) -> Result<TournamentReport, Failure> {
        // Better to learn of a misspelt one now than after the others have played.
        for strategy in &self.strategies {
            lab.engine()?.terms(&lab.plan.rules, &[strategy])?;
        }
        let mut play = |strategy: Option<&String>| -> Result<_, Failure> {
            strategy.inspect(|&strategy| lab.plan.strategies = vec![strategy.clone()]);
            let stage = strategy.map_or("Playing".to_owned(), |strategy| format!("Playing under {strategy}"));
            let tournament = measure(lab, &stage, |lab| lab.tournament_against(names, &self.against))?;
            Ok(TournamentReport::new(tournament, self.require.unwrap_or(FAIR)))
        };
        let earlier = self.strategies.split_last().map_or(&[][..], |(_, earlier)| earlier);
        let earlier = earlier.iter().map(|strategy| play(Some(strategy))).collect::<Result<_, _>>()?;
        let mut report = play(self.strategies.last())?;
        report.earlier = earlier;
        Ok(report)
    }
}
