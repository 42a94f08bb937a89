//! `codemon contest`

use std::path::PathBuf;

use clap::Parser;

use super::arguments::LabArgs;
use super::parsers::parse_battles;
use super::progress::Progress;
use crate::classroom;
use crate::cli::play::PlayOptions;
use crate::cli::{Context, FileKind, Outcome, output};
use crate::diagnostic::Diagnostic;
use crate::pack::Submission;
use crate::report::count;

/// Play the submissions in an inbox against each other, under your pack's rules
#[derive(clap::Args)]
#[command(after_help = "Example:\n  codemon contest inbox --rules fair_play --html contest.html")]
pub struct Contest {
    /// A folder with a zip, a folder or a file for each student
    inbox: PathBuf,
    /// How many battles to play in each match-up
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = parse_battles)]
    battles: u32,
    /// Also write a page for a projector, with battles to watch
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Then open the arena on a knockout among the best eight
    #[arg(long)]
    arena: bool,
    /// Give the arena these options of `play`
    #[arg(last = true, requires = "arena", value_name = "PLAY OPTIONS")]
    play: Vec<String>,
    #[command(flatten)]
    lab: LabArgs,
}

impl Contest {
    pub fn run(&self, context: &Context) -> Outcome {
        let (page, packs) = (context.output_file(self.html.as_deref(), FileKind::PAGE)?, context.packs()?);
        let Arena { options } = Arena::try_parse_from(&self.play).unwrap_or_else(|error| error.exit());
        let inbox = Submission::find_all(&self.inbox, &packs.limits)?;
        let progress = Progress::new("Playing");
        let contest =
            classroom::Contest::of(&packs, &inbox, self.lab.plan(self.battles), |share| progress.show(share));
        progress.finish();
        let contest = contest?;
        self.lab.print_after(page.map_or(Ok(()), |page| page.write(contest.page()?)), &contest)?;
        if let Some(fault) = &contest.voided.first {
            let what = format!(
                "a fault in no student's script made a draw of {}",
                count(contest.voided.battles, "battle")
            );
            output::aside(&format!("{}\n\n{}", Diagnostic::warning(what).render(true), fault.render(true)));
        }
        if !self.arena {
            return Ok(());
        }
        if contest.tournament.is_none() {
            return Err(Diagnostic::new("a knockout needs two submissions that have stayed in").into());
        }
        output::flush();
        options.play("arena", &Context { contest: Some(contest.into()), ..context.clone() })
    }
}

/// The options of `play`, for the arena
#[derive(Parser)]
#[command(name = "codemon contest INBOX --arena --", no_binary_name = true)]
struct Arena {
    #[command(flatten)]
    options: PlayOptions,
}
