//! `codemon sim`

use super::{Context, LabArgs, Outcome, edition, measure, parse_battles};
use crate::balance::{Lab, Plan};

/// Measure the odds of one monster or team against another
#[derive(clap::Args)]
#[command(after_help = "Example:\n  codemon sim Scheme C --strategy random")]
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
    #[command(flatten)]
    lab: LabArgs,
}

impl Sim {
    pub fn run(&self, context: &Context) -> Outcome {
        let mut lab =
            Lab::of(edition(context)?, Plan { keeps_seats: self.keep_seats, ..self.lab.plan(self.battles) })?;
        self.lab.print(&measure(&mut lab, |lab| lab.odds(&self.one, &self.two))?);
        Ok(())
    }
}
