//! `codemon grade`

use std::path::{Path, PathBuf};

use super::{Context, Failure, FileKind, Outcome, Signature, output};
use crate::classroom::Grades;
use crate::diagnostic::Diagnostics;
use crate::pack::Submission;
use crate::pack::files::cannot;
use crate::report::json;
use crate::report::marks::{FEEDBACK_START, junit};

const FEEDBACK: FileKind =
    FileKind { name: "a file of feedback", signature: Signature::Start(&[FEEDBACK_START.as_bytes()]) };

/// Mark each submission in an inbox with your pack's tests
#[derive(clap::Args)]
#[command(after_help = "Example:\n  codemon grade inbox --feedback feedback --format csv")]
pub struct Grade {
    /// A folder with a zip, a folder or a file for each student
    inbox: PathBuf,
    /// Take the path for one submission, and not for an inbox
    #[arg(long)]
    one: bool,
    /// Also write NAME.txt for each student in this folder
    #[arg(long, value_name = "DIR")]
    feedback: Option<PathBuf>,
    /// Seed the dice that the tests do not fix
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Mark on this many threads, which changes no result [default: one a core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    #[arg(long, value_enum, default_value_t, help = "The form of the result")]
    format: Format,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Format {
    #[default]
    #[value(alias = "table")]
    Text,
    Json,
    Csv,
    Junit,
    Gradescope,
}

impl Grade {
    pub fn run(&self, context: &Context) -> Outcome {
        let packs = context.packs()?;
        let inbox = if self.one {
            self.inbox.metadata().map_err(|error| cannot("open", &self.inbox, &error))?;
            vec![(Submission::name_of(&self.inbox), self.inbox.clone())]
        } else {
            Submission::find_all(&self.inbox, &packs.limits)?
        };
        if self.format == Format::Gradescope && inbox.len() > 1 {
            return Err(Failure::Usage(
                "Gradescope takes one submission at a time: give its path, and --one".to_owned(),
            ));
        }
        let grades = Grades::of(&packs, &inbox, self.seed, self.threads.map_or(0, usize::from))?;
        // The files come first, since a reader who closes the pipe ends the program.
        let written =
            self.feedback.as_ref().map_or(Ok(()), |folder| write_feedback(context, folder, &grades));
        output::result(&match self.format {
            Format::Text => grades.text(),
            Format::Json => json(&grades.json()),
            Format::Csv => grades.csv(),
            Format::Junit => junit(&grades.marks),
            Format::Gradescope => json(&grades.marks[0].gradescope()),
        });
        grades.warning().inspect(|warning| output::aside(&warning.render(true)));
        Ok(written?)
    }
}

fn write_feedback(context: &Context, folder: &Path, grades: &Grades) -> Result<(), Diagnostics> {
    std::fs::create_dir_all(folder).map_err(|error| cannot("make", folder, &error))?;
    let mut faults = Diagnostics::default();
    faults.check_each(grades.marks.iter(), |mark| {
        let file = context.output_file(Some(&folder.join(format!("{}.txt", mark.name))), FEEDBACK)?;
        file.map_or(Ok(()), |file| file.write(mark.feedback()))
    });
    faults.or(())
}
