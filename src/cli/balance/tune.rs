//! `codemon tune`

use std::path::PathBuf;

use super::arguments::{FieldArgs, LabArgs, usual_battles};
use super::parsers::{parse_battles, parse_number, parse_path, parse_percent, parse_positive, parse_range};
use super::progress::measure;
use crate::balance::{Finding, Goal, Lab, Plan, Tunable};
use crate::cli::{Context, Failure, FileKind, Outcome, output};
use crate::diagnostic::{Diagnostic, Diagnostics, printable};
use crate::pack::edit::Rewrite;
use crate::pack::files::display_name;
use crate::pack::name_key;
use crate::report::balance::Report;

/// Find the numbers that give a win rate and a length, or even out a whole roster
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  codemon tune monsters.C.max_hp --against Scheme\n  codemon tune --all --write"
)]
pub struct Tune {
    /// The numbers, such as monsters.C.max_hp or skills.recursion.strength; PATH=LOW..HIGH keeps one in a
    /// range. With --all, a stat [default: max_hp]
    #[arg(value_name = "PATH", required_unless_present = "all", value_parser = parse_path)]
    paths: Vec<(String, Option<[f64; 2]>)>,
    /// Move one stat of every monster until the roster is even
    #[arg(long, conflicts_with_all = ["subject", "target", "turns", "range", "step", "teams", "keep_seats", "html"])]
    all: bool,
    /// Whose win rate to aim at [default: the monster that the first number belongs to]
    #[arg(long = "for", value_name = "NAME")]
    subject: Option<String>,
    /// The foes; with --all, the roster [default: the monsters of your own pack, else of the base]
    #[arg(long, visible_alias = "among", value_name = "NAME,...", value_delimiter = ',')]
    against: Vec<String>,
    #[command(flatten)]
    field: FieldArgs,
    /// The win rate to aim at [default: 50, unless one number is tuned to --turns]
    #[arg(long, value_name = "PERCENT", value_parser = parse_percent)]
    target: Option<f64>,
    /// The mean length of a battle to aim at
    #[arg(long, value_name = "N", value_parser = parse_positive)]
    turns: Option<f64>,
    /// Leave the tuned side in the first seat, and do not swap for half of the battles
    #[arg(long)]
    keep_seats: bool,
    /// Try only the values in this range, such as 20..80
    #[arg(long, value_name = "LOW..HIGH", allow_hyphen_values = true,
        value_parser = |text: &str| parse_range(text, parse_number))]
    range: Option<[f64; 2]>,
    /// Try multiples of this [default: 1 for a whole number, else its third digit]
    #[arg(long, value_name = "N", value_parser = parse_positive)]
    step: Option<f64>,
    /// Put what is found in your pack's files
    #[arg(long)]
    write: bool,
    /// Also draw what was tried in this file, as one page for a browser
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// How many battles to play in each match-up, for each value [default: 1000, or 10000 in all if that is more]
    #[arg(long, value_name = "N", value_parser = parse_battles)]
    battles: Option<u32>,
    #[command(flatten)]
    lab: LabArgs,
}

impl Tune {
    pub fn run(&self, context: &Context) -> Outcome {
        if self.write && !context.new_values.is_empty() {
            return Err(Failure::Usage(
                "--write cannot go with --set, whose values your files do not have".to_owned(),
            ));
        }
        let page = context.output_file(self.html.as_deref(), FileKind::PAGE)?;
        let mut lab = Lab::of(context.version()?, Plan { keeps_seats: self.keep_seats, ..self.lab.plan(0) })?;
        let field = self.field.names(&self.against, &[&lab.version.packs])?;
        if self.all {
            return self.rebalance(&mut lab, &field);
        }
        let goal = self.goal(&lab, field)?;
        lab.plan.battles = self.battles.unwrap_or(usual_battles(goal.foes.len()));
        if self.write {
            // Better to learn now than after the search that there is nowhere to write.
            rewrites(
                &lab,
                &goal.numbers.iter().map(|number| (number, number.value + number.step)).collect::<Vec<_>>(),
            )?;
        }
        let tuning = measure(&mut lab, "Tuning", |lab| lab.tune(goal))?;
        let drawn = page.map_or(Ok(()), |page| page.write(tuning.page()?));
        if drawn.is_err() || !matches!(tuning.finding, Finding::Reached | Finding::TippingPoint(_)) {
            self.lab.print_after(drawn, &tuning)?;
            if self.write {
                output::aside("Nothing was written.");
            }
            return Err(Failure::Reported);
        }
        self.conclude(
            &lab,
            &tuning,
            &tuning.goal.numbers.iter().zip(tuning.best.values.clone()).collect::<Vec<_>>(),
        )
    }

    fn rebalance(&self, lab: &mut Lab, roster: &[String]) -> Outcome {
        let stat = match &self.paths[..] {
            [] => "max_hp",
            [(stat, None)] => stat,
            _ => return Err(Failure::Usage("--all takes one stat, with no range".to_owned())),
        };
        lab.plan.battles = self.battles.unwrap_or(usual_battles(roster.len().saturating_sub(1)));
        let rebalance = measure(lab, "Tuning", |lab| lab.rebalance(roster, stat))?;
        let values: Vec<_> =
            rebalance.monsters.iter().map(|monster| (&monster.number, monster.value)).collect();
        self.conclude(lab, &rebalance, &values)
    }

    fn goal(&self, lab: &Lab, mut foes: Vec<String>) -> Result<Goal, Diagnostics> {
        let mut numbers = Vec::<Tunable>::new();
        for (path, range) in &self.paths {
            let mut number = Tunable::find(&*lab.engine()?, path)?;
            if numbers.iter().any(|other| other.path.to_string() == number.path.to_string()) {
                return Err(Diagnostic::new(format!("{} is named twice", number.path)).into());
            }
            (number.step, number.range) = (self.step.unwrap_or(number.step), range.or(self.range));
            numbers.push(number);
        }
        let subject = self.subject.clone().map_or_else(|| lab.owner_of(&numbers[0]), Ok)?;
        // Against itself it would get a half whatever the value, unless the sides' strategies differ.
        foes.retain(|foe| {
            name_key(foe) != name_key(&subject) || (lab.plan.strategies.len() > 1 && !self.against.is_empty())
        });
        let win_rate = self.target.or((self.turns.is_none() || numbers.len() > 1).then_some(0.5));
        Ok(Goal { numbers, subject, foes, win_rate, turns: self.turns })
    }

    /// Prints the report, and writes the values if that was asked for.
    fn conclude(&self, lab: &Lab, report: &impl Report, values: &[(&Tunable, f64)]) -> Outcome {
        let write =
            || rewrites(lab, values).and_then(|files| lab.version.packs.write(&files).map(|()| files));
        let Some(files) = self.lab.print_after(self.write.then(write).transpose(), report)? else {
            return Ok(());
        };
        if files.is_empty() {
            output::aside("Nothing needed to change.");
        }
        files
            .iter()
            .for_each(|file| output::aside(&format!("Wrote {}", printable(&display_name(&file.path)))));
        Ok(())
    }
}

fn rewrites(lab: &Lab, values: &[(&Tunable, f64)]) -> Result<Vec<Rewrite>, Diagnostic> {
    lab.version.packs.rewrites(&lab.version.changes_for(values))
}
