//! `codemon tune`

use super::{
    Context, Failure, FieldArgs, LabArgs, Outcome, edition, measure, output, parse_battles, parse_number,
    parse_percent, parse_range,
};
use crate::balance::{Finding, Goal, Knob, Lab};
use crate::diagnostic::{Diagnostics, printable};
use crate::pack::files::display_name;
use crate::pack::name_key;
use crate::report::balance::Report;

/// Find the value of a number that gives a win rate, or even out a whole roster
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  codemon tune monsters.C.max_hp --against Scheme\n  codemon tune --all --write"
)]
pub struct Tune {
    /// The number, such as monsters.C.max_hp, skills.recursion.strength or monsters.C.moves.iteration.strength.
    /// With --all, a stat [default: max_hp]
    #[arg(required_unless_present = "all")]
    path: Option<String>,
    /// Move one stat of every monster until the roster is even
    #[arg(long, conflicts_with_all = ["subject", "target", "range", "step", "teams"])]
    all: bool,
    /// Whose win rate to aim at [default: the monster that the number belongs to]
    #[arg(long = "for", value_name = "NAME")]
    subject: Option<String>,
    /// The foes; with --all, the roster [default: the monsters of your own pack, else of the base]
    #[arg(long, visible_alias = "among", value_name = "NAME,...", value_delimiter = ',')]
    against: Vec<String>,
    #[command(flatten)]
    field: FieldArgs,
    /// The win rate to aim at
    #[arg(long, value_name = "PERCENT", default_value = "50", value_parser = parse_percent)]
    target: f64,
    /// Try only the values in this range, such as 20..80
    #[arg(long, value_name = "LOW..HIGH", allow_hyphen_values = true,
        value_parser = |text: &str| parse_range(text, parse_number))]
    range: Option<[f64; 2]>,
    /// Try multiples of this [default: 1 for a whole number, else its third digit]
    #[arg(long, value_name = "N", value_parser = parse_step)]
    step: Option<f64>,
    /// Put what is found in your pack's files
    #[arg(long)]
    write: bool,
    /// How many battles to play in each match-up, for each value [default: 1000, or 10000 in all if that is more]
    #[arg(long, value_name = "N", value_parser = parse_battles)]
    battles: Option<u32>,
    #[command(flatten)]
    lab: LabArgs,
}

fn parse_step(text: &str) -> Result<f64, String> {
    parse_number(text).ok().filter(|&step| step >= 1e-9).ok_or_else(|| "give a number above 0".to_owned())
}

impl Tune {
    pub fn run(&self, context: &Context) -> Outcome {
        let mut lab = Lab::of(edition(context)?, self.lab.plan(0))?;
        let field = self.field.names(&self.against, &[&lab.edition.packs])?;
        lab.plan.battles = self.battles_against(field.len().saturating_sub(1));
        let path = self.path.as_deref().unwrap_or("max_hp");
        if self.all {
            let evening = measure(&mut lab, |lab| lab.even_out(&field, path))?;
            let values: Vec<_> =
                evening.monsters.iter().map(|monster| (&monster.knob, monster.value)).collect();
            return self.conclude(&lab, &evening, &values);
        }
        let goal = self.goal(&lab, path, field)?;
        lab.plan.battles = self.battles_against(goal.foes.len());
        if self.write {
            // Better to learn now than after the search that there is nowhere to write.
            lab.edition.packs.rewrites(&[goal.knob.change(goal.knob.value)])?;
        }
        let tuning = measure(&mut lab, |lab| lab.tune(goal))?;
        if matches!(tuning.finding, Finding::OutOfReach) {
            self.lab.print(&tuning);
            if self.write {
                output::aside("Nothing was written.");
            }
            return Err(Failure::Reported);
        }
        self.conclude(&lab, &tuning, &[(&tuning.goal.knob, tuning.best.value)])
    }

    fn battles_against(&self, foes: usize) -> u32 {
        self.battles.unwrap_or((10_000 / foes.clamp(1, 10) as u32).next_multiple_of(2))
    }

    fn goal(&self, lab: &Lab, path: &str, mut foes: Vec<String>) -> Result<Goal, Diagnostics> {
        let mut knob = Knob::find(&*lab.engine()?, path)?;
        knob.step = self.step.unwrap_or(knob.step);
        let subject = self.subject.clone().map_or_else(|| lab.subject_of(&knob), Ok)?;
        // Against itself it would get a half whatever the value, unless the sides' strategies differ.
        foes.retain(|foe| {
            name_key(foe) != name_key(&subject) || (lab.plan.strategies.len() > 1 && !self.against.is_empty())
        });
        Ok(Goal { knob, subject, foes, target: self.target, range: self.range })
    }

    /// Prints the report, and writes the values if that was asked for.
    fn conclude(&self, lab: &Lab, report: &impl Report, values: &[(&Knob, f64)]) -> Outcome {
        let (packs, changes) = (&lab.edition.packs, lab.edition.changes_for(values)?);
        // The files come first, since a reader who closes the pipe ends the program.
        let written = self
            .write
            .then(|| packs.rewrites(&changes).and_then(|files| packs.write(&files).map(|()| files)));
        self.lab.print(report);
        match written.transpose()? {
            Some(files) if files.is_empty() => output::aside("Nothing needed to change."),
            Some(files) => {
                files.iter().for_each(|file| {
                    output::aside(&format!("Wrote {}", printable(&display_name(&file.path))))
                });
            }
            None => {}
        }
        Ok(())
    }
}
