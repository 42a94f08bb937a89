//! A stranger's pack is safe to run.

mod fuzz;
mod json;
mod memory;
mod order;
mod purity;
mod reach;
mod syntax;
mod text;
mod time;
mod values;

use std::process::Command;

use crate::support::{Ran, Scratch};

/// Runs the command under the system's caps on memory and processor time, so that a limit which
/// fails to hold ends as a failed test, and not as a machine that has stopped.
fn capped(scratch: &Scratch, arguments: &str) -> Ran {
    if !cfg!(target_os = "linux") {
        return scratch.run(arguments);
    }
    let mut shell = Command::new("sh");
    shell.args([
        "-c",
        "ulimit -v 1500000 && ulimit -t 30 && exec \"$0\" \"$@\"",
        env!("CARGO_BIN_EXE_codemon"),
    ]);
    Ran::from(shell.args(arguments.split_whitespace()).current_dir(scratch.path("")))
}

/// Runs `script` as line 2 of a `run` script, under the caps and these limits.
fn run_capped(script: &str, limits: &str) -> Ran {
    capped(
        &Scratch::new().with("main.lua", format!("\n{script}")),
        &format!("run main.lua --seed 1 {limits}"),
    )
}
