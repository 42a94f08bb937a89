//! `codemon solve`

use super::arguments::print;
use super::progress::measure;
use crate::balance::{Lab, Plan};
use crate::cli::{Context, Outcome, TableFormat, TermsArgs};

/// Work out the exact odds of a match-up, when both play their best or under --strategy
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  codemon solve Scheme C\n  codemon solve Go Lua --strategy cycle")]
pub struct Solve {
    /// The monster or team whose win rate is given
    one: String,
    /// Its foe
    two: String,
    /// Leave the first side in the first seat, and do not take the mean of both seat orders
    #[arg(long)]
    keep_seats: bool,
    #[command(flatten)]
    terms: TermsArgs,
    #[arg(long, value_enum, default_value_t, help = "The form of the result")]
    format: TableFormat,
}

impl Solve {
    pub fn run(&self, context: &Context) -> Outcome {
        let TermsArgs { rules, strategy: strategies } = self.terms.clone();
        let plan = Plan { rules, strategies, keeps_seats: self.keep_seats, ..Plan::default() };
        let mut lab = Lab::of(context.version()?, plan)?;
        print(self.format, &measure(&mut lab, "Solving", |lab| lab.solve(&self.one, &self.two))?);
        // The process ends here, and to free the lab would add a twentieth to a short one.
        std::mem::forget(lab);
        Ok(())
    }
}
