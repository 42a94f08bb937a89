//! `codemon play`

use super::{Context, Failure, Outcome};

/// Play a game
#[derive(clap::Args)]
pub struct Play {}

impl Play {
    pub fn run(self, _: &Context) -> Outcome {
        Err(Failure::Usage("there are no games yet".into()))
    }
}
