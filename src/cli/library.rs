//! A group of commands.

use super::{Context, Outcome};

#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self, _: &Context) -> Outcome {
        match self {}
    }
}
