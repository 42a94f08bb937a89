//! `codemon tournament`

use std::path::PathBuf;

use super::arguments::{FieldArgs, LabArgs};
use super::parsers::{parse_battles, parse_percent, parse_range};
use super::progress::measure;
use crate::balance::Lab;
use crate::cli::{Context, Failure, FileKind, Outcome};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::pack::name_key;
use crate::report::balance::{FAIR, Requirements, TournamentReport};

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
    /// Also measure what each skill is worth, by playing without it
    #[arg(long)]
    skills: bool,
    /// Fail unless every win rate is in this range, such as 40..60
    #[arg(long, value_name = "LOW..HIGH", value_parser = |text: &str| parse_range(text, parse_percent))]
    require: Option<[f64; 2]>,
    /// Fail if anyone has a larger share of the picks than this
    #[arg(long, value_name = "PERCENT", value_parser = parse_percent)]
    max_picks: Option<f64>,
    /// Fail if there is any of these
    #[arg(long, value_name = "WHAT,...", value_enum, value_delimiter = ',')]
    forbid: Vec<Flaw>,
    /// Also write the report to this file, as one page for a browser
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    lab: LabArgs,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Flaw {
    /// A match-up that is hopeless
    Hopeless,
    /// A skill that is not surely worth using in any match-up; implies --skills
    Useless,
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
        let required = Requirements {
            is_fair: self.require.is_some(),
            max_pick_rate: self.max_picks,
            has_none_hopeless: self.forbid.contains(&Flaw::Hopeless),
            has_none_useless: self.forbid.contains(&Flaw::Useless),
        };
        if self.skills || required.has_none_useless {
            report.worths =
                measure(&mut lab, "Weighing moves", |lab| lab.move_worths(&report.names(), &self.against))?;
        }
        let written = page.map_or(Ok(()), |page| {
            measure(&mut lab, "Making the page", |lab| Ok(page.write(report.page(lab)?)?))
        });
        self.lab.print_after(written, &report)?;
        let breaches: Diagnostics = report.breaches(&required).into_iter().map(Diagnostic::new).collect();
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
