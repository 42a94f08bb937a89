//! `codemon completions`

use clap_complete::Shell;

use super::{Outcome, output};

/// Write the script with which a shell completes commands and options
#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(codemon completions bash)")]
pub struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub fn run(self, mut grammar: clap::Command) -> Outcome {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut grammar, "codemon", &mut script);
        output::result(&String::from_utf8_lossy(&script));
        Ok(())
    }
}
