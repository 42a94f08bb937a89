//! The commands, one a file. Only this layer prints.

mod arguments;
mod balance;
mod battle;
mod bundle;
mod check;
mod completions;
mod editor;
mod export;
mod failure;
mod grade;
mod help;
mod interrupt;
mod library;
mod list;
mod new;
mod output;
mod output_file;
mod play;
mod prompt;
mod run;
mod serve;
mod show;
mod test;
mod watch;

use std::process::ExitCode;

use arguments::{Context, Format, TableFormat, TermsArgs, enclosing_pack, engine_options};
use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};
use failure::{Failure, Outcome};
use output_file::{FileKind, Signature};

/// Monster battles, small games and lending libraries: rules in Lua, numbers in TOML.
#[derive(Parser)]
#[command(
    name = "codemon",
    version,
    after_help = "Examples:\n  codemon battle Scheme C\n  codemon new my_pack"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    context: Context,
}

#[derive(Subcommand)]
enum Command {
    Battle(battle::Battle),
    Run(run::Run),
    Serve(serve::Serve),
    #[command(flatten)]
    Balance(Box<balance::Command>),
    Play(play::Play),
    Bundle(bundle::MakeBundle),
    #[command(subcommand)]
    Library(library::Command),
    New(new::New),
    Check(check::Check),
    Test(test::Test),
    Grade(grade::Grade),
    List(list::List),
    Show(show::Show),
    Export(export::Export),
    Editor(editor::Editor),
    Completions(completions::Completions),
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    if let Some(outcome) = bundle::play_own() {
        return ExitCode::from(exit_code(outcome));
    }
    let matches = grammar().get_matches();
    ExitCode::from(if watch::is_wanted(&matches) {
        let context = Context::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
        watch::run(grammar(), matches, &context, run).report()
    } else {
        run(&matches)
    })
}

/// The commands and their arguments.
fn grammar() -> clap::Command {
    help::grouped(Cli::command().mut_subcommands(watch::offer))
}

/// Runs a command once, says what went wrong, and returns its exit code.
fn run(matches: &ArgMatches) -> u8 {
    let Cli { command, context } = Cli::from_arg_matches(matches).unwrap_or_else(|error| error.exit());
    let outcome = match command {
        Command::Battle(command) => command.run(&context),
        Command::Run(command) => command.run(&context),
        Command::Serve(command) => command.run(&context),
        Command::Balance(command) => command.run(&context),
        Command::Play(command) => command.run(&context),
        Command::Bundle(command) => command.run(&context),
        Command::Library(command) => command.run(&context),
        Command::New(command) => command.run(&context),
        Command::Check(command) => command.run(&context),
        Command::Test(command) => command.run(&context),
        Command::Grade(command) => command.run(&context),
        Command::List(command) => command.run(&context),
        Command::Show(command) => command.run(&context),
        Command::Export(command) => command.run(&context),
        Command::Editor(command) => command.run(&context),
        Command::Completions(command) => command.run(grammar()),
    };
    exit_code(outcome)
}

fn exit_code(outcome: Outcome) -> u8 {
    output::flush();
    outcome.map_or_else(|failure| failure.report(), |()| 0)
}

#[test]
fn every_command_is_in_one_group_of_the_help() {
    let program = grammar();
    let mut all: Vec<_> = program.get_subcommands().map(clap::Command::get_name).collect();
    let mut grouped = help::GROUPS.map(|(_, names)| names).concat();
    all.sort();
    grouped.sort();
    assert_eq!(grouped, all);
}
