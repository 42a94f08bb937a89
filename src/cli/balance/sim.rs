//! `codemon sim`

use std::path::PathBuf;

use super::arguments::LabArgs;
use super::parsers::{parse_battles, parse_path_and_range, parse_positive};
use super::progress::measure;
use crate::balance::{Lab, Plan, Tunable};
use crate::cli::{Context, FileKind, Outcome};
use crate::report::balance::rows_csv;

/// Measure the odds of one monster or team against another
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  codemon sim Scheme C --strategy random\n  codemon sim Go Lua --sweep monsters.Go.max_hp=60..120 --step 10"
)]
pub struct Sim {
    /// The monster or team whose win rate is given
    one: String,
    /// Its foe
    two: String,
    /// How many battles to play
    #[arg(long, value_name = "N", default_value_t = Plan::default().battles, value_parser = parse_battles)]
    battles: u32,
    /// Leave the first side in the first seat, and do not swap for half of the battles
    #[arg(long)]
    keep_seats: bool,
    /// Also write a row of CSV for each battle to this file
    #[arg(long, value_name = "FILE", conflicts_with = "sweep")]
    rows: Option<PathBuf>,
    /// Give the odds at each value of one number, such as monsters.C.max_hp=20..60
    #[arg(long, value_name = "PATH=LOW..HIGH", value_parser = parse_path_and_range)]
    sweep: Option<(String, [f64; 2])>,
    /// Sweep in multiples of this [default: 1 for up to 100 whole numbers, else about a twentieth]
    #[arg(long, value_name = "N", requires = "sweep", value_parser = parse_positive)]
    step: Option<f64>,
    /// Also draw the sweep in this file, as one page for a browser
    #[arg(long, value_name = "FILE", requires = "sweep")]
    html: Option<PathBuf>,
    #[command(flatten)]
    lab: LabArgs,
}

impl Sim {
    pub fn run(&self, context: &Context) -> Outcome {
        let page = context.output_file(self.html.as_deref(), FileKind::PAGE)?;
        let rows_file = context.output_file(self.rows.as_deref(), FileKind::BATTLE_ROWS)?;
        let plan = Plan { keeps_seats: self.keep_seats, ..self.lab.plan(self.battles) };
        let (mut lab, names) = (Lab::of(context.version()?, plan)?, [self.one.as_str(), &self.two]);
        if let Some((path, range)) = &self.sweep {
            let mut number = Tunable::find(&*lab.engine()?, path)?;
            number.range = Some(*range);
            number.step = self.step.unwrap_or_else(|| number.step_for_sweep());
            let sweep = measure(&mut lab, "Sweeping", |lab| lab.sweep(names, number))?;
            return self.lab.print_after(page.map_or(Ok(()), |page| page.write(sweep.page()?)), &sweep);
        }
        let rows =
            rows_file.as_ref().map(|_| measure(&mut lab, "Listing", |lab| lab.rows(names))).transpose()?;
        let odds = measure(&mut lab, "Playing", |lab| lab.odds(&self.one, &self.two))?;
        let written =
            rows_file.zip(rows).map_or(Ok(()), |(file, rows)| file.write(rows_csv(&odds.names, &rows)));
        self.lab.print_after(written, &odds)
    }
}
