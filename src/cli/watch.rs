//! `--watch`: runs a command again each time that a file of its packs is saved.

use std::io::IsTerminal;

use clap::{Arg, ArgAction, ArgMatches};

use super::{Context, Failure, output};
use crate::pack::watch::Watcher;
use crate::random::fresh_seed;

const FLAG: &str = "watch";
const COMMANDS: [&str; 4] = ["battle", "sim", "check", "test"];

/// Gives `--watch` to a command that takes it.
pub(super) fn offer(command: clap::Command) -> clap::Command {
    if !COMMANDS.contains(&command.get_name()) {
        return command;
    }
    // A person who chooses moves is not editing files.
    let interactive = (command.get_name() == "battle").then_some("play");
    let flag = Arg::new(FLAG).long(FLAG).action(ArgAction::SetTrue).conflicts_with_all(interactive);
    command.arg(flag.help("Run again each time that a file of the packs is saved"))
}

pub(super) fn is_wanted(matches: &ArgMatches) -> bool {
    matches.subcommand().is_some_and(|(name, matches)| COMMANDS.contains(&name) && matches.get_flag(FLAG))
}

/// Runs the command until the process is stopped. It returns only if there is nothing to watch.
pub(super) fn run(
    grammar: clap::Command,
    mut matches: ArgMatches,
    context: &Context,
    run_once: fn(&ArgMatches) -> u8,
) -> Failure {
    if context.pack_paths().is_empty() {
        return Failure::Usage("there is nothing to watch: run this in a pack, or give --pack".to_owned());
    }
    let mut footer = "Watching for changes. Ctrl-C stops.".to_owned();
    if matches.subcommand_matches("battle").is_some_and(|battle| !battle.contains_id("seed")) {
        // On the same dice, all that differs between two runs comes from the edit.
        let seed: &str = fresh_seed().to_string().leak();
        let seeded = |battle: clap::Command| battle.mut_arg("seed", |argument| argument.default_value(seed));
        matches = grammar.mut_subcommand("battle", seeded).get_matches();
        footer = format!("Watching for changes, with --seed {seed}. Ctrl-C stops.");
    }
    let mut watcher = Watcher::new(context.pack_paths(), &context.limits());
    loop {
        run_once(&matches);
        output::aside(&format!("\n{footer}"));
        while !watcher.has_changed() {
            std::thread::sleep(Watcher::INTERVAL);
        }
        if std::io::stdout().is_terminal() {
            output::clear_screen();
        }
    }
}
