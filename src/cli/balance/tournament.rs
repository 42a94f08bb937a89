//! `codemon tournament`

use std::path::PathBuf;

use super::{
    Context, FieldArgs, LabArgs, Outcome, edition, measure, parse_battles, parse_percent, parse_range,
};
use crate::balance::Lab;
use crate::cli::FileKind;
use crate::diagnostic::Diagnostic;
use crate::report::balance::{FAIR, Standings};

/// Play everyone against everyone, and say who is too strong or too weak
#[derive(clap::Args)]
#[command(after_help = "Example:\n  codemon tournament --html report.html")]
pub struct Tournament {
    /// The monsters or teams [default: the monsters of your own pack, else of the base]
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    #[command(flatten)]
    field: FieldArgs,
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
        let mut lab = Lab::of(edition(context)?, self.lab.plan(self.battles))?;
        let names = self.field.names(&self.names, &[&lab.edition.packs])?;
        let standings = measure(&mut lab, |lab| {
            let tournament = lab.tournament(&names)?;
            let ranked: Vec<_> = tournament.standings.iter().map(|standing| standing.name.clone()).collect();
            let worths = if self.skills { lab.skill_worths(&ranked)? } else { Vec::new() };
            Ok(Standings { tournament, fair: self.require.unwrap_or(FAIR), worths })
        })?;
        // The page comes first, since a reader who closes the pipe ends the program.
        let written = page.map_or(Ok(()), |page| page.write(standings.page(&*lab.engine()?)?));
        self.lab.print(&standings);
        written?;
        self.require
            .and_then(|_| standings.breach())
            .map_or(Ok(()), |breach| Err(Diagnostic::new(breach).into()))
    }
}
