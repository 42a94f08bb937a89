//! The commands that play many battles.

mod arguments;
mod best;
mod compare;
mod contest;
mod parsers;
mod progress;
mod sim;
mod solve;
mod tournament;
mod tune;

use super::{Context, Outcome};

#[derive(clap::Subcommand)]
pub enum Command {
    Sim(sim::Sim),
    Solve(solve::Solve),
    Tournament(tournament::Tournament),
    #[command(subcommand)]
    Best(best::Best),
    Tune(tune::Tune),
    Compare(compare::Compare),
    Contest(contest::Contest),
}

impl Command {
    pub fn run(self, context: &Context) -> Outcome {
        match self {
            Command::Sim(command) => command.run(context),
            Command::Solve(command) => command.run(context),
            Command::Tournament(command) => command.run(context),
            Command::Best(command) => command.run(context),
            Command::Tune(command) => command.run(context),
            Command::Contest(command) => command.run(context),
            Command::Compare(command) => command.run(context),
        }
    }
}
