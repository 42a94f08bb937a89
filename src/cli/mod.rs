//! The commands, one a file. Only this layer prints.

mod balance;
mod battle;
mod check;
mod completions;
mod editor;
mod export;
mod library;
mod list;
mod new;
mod output;
mod play;
mod prompt;
mod run;
mod show;
mod test;
mod watch;

use std::path::PathBuf;
use std::process::ExitCode;
use std::rc::Rc;
use std::sync::Arc;

use clap::{ArgMatches, Args, CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum};

use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::{Engine, Limits, Options, Packs, Terms};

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
    #[command(flatten)]
    Balance(balance::Command),
    Play(play::Play),
    #[command(subcommand)]
    Library(library::Command),
    New(new::New),
    Check(check::Check),
    Test(test::Test),
    List(list::List),
    Show(show::Show),
    Export(export::Export),
    Editor(editor::Editor),
    Completions(completions::Completions),
}

/// What every command takes.
#[derive(Args, Clone)]
#[command(next_help_heading = "Packs and limits", about = None, long_about = None)]
struct Context {
    /// Load a pack's folder, or one TOML, CSV or Lua file, on top of the others
    #[arg(long = "pack", value_name = "PATH", global = true)]
    packs: Vec<PathBuf>,
    /// Change one of the sandbox's limits, such as milliseconds=10000
    #[arg(long = "limit", value_name = "NAME=N", global = true, value_parser = parse_limit)]
    limits: Vec<(String, usize)>,
}

impl Context {
    fn limits(&self) -> Limits {
        let mut limits = Limits::default();
        // `parse_limit` has checked the names.
        self.limits.iter().for_each(|(name, value)| drop(limits.set(name, *value)));
        limits
    }

    /// The pack that the current folder lies in, then each `--pack`.
    fn pack_paths(&self) -> Vec<PathBuf> {
        enclosing_pack().into_iter().chain(self.packs.iter().cloned()).collect()
    }

    fn packs(&self) -> Result<Arc<Packs>, Diagnostics> {
        Packs::load(&self.pack_paths(), self.limits()).map(Arc::new)
    }

    fn engine(&self) -> Result<Engine, Diagnostics> {
        Engine::new(self.packs()?, engine_options())
    }
}

/// The pack that the current folder lies in.
fn enclosing_pack() -> Option<PathBuf> {
    Packs::enclosing(&std::env::current_dir().ok()?)
}

/// What the commands that play battles take.
#[derive(Args, Clone)]
#[command(about = None, long_about = None)]
struct TermsArgs {
    /// The rules, in place of the pack's own; several can apply at once
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    rules: Vec<String>,
    /// The strategy of every monster; or two, one for each side
    #[arg(long, value_name = "NAME[,NAME]", value_delimiter = ',')]
    strategy: Vec<String>,
}

impl TermsArgs {
    fn read(&self, engine: &Engine) -> Result<Terms, Diagnostic> {
        engine.terms(&self.rules, &self.strategy)
    }
}

fn engine_options() -> Options {
    Options { printer: Rc::new(output::script_line), ..Options::default() }
}

fn parse_limit(text: &str) -> Result<(String, usize), String> {
    let (name, value) = text.split_once('=').ok_or("write it as NAME=N")?;
    let value = value.replace('_', "").parse().map_err(|_| format!("`{value}` is not a whole number"))?;
    Limits::default()
        .set(name, value)
        .map_err(|fault| format!("{}; {}", fault.message(), fault.help().unwrap_or("see the manual")))?;
    Ok((name.to_owned(), value))
}

/// The forms of a result that is not a table.
#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
enum Format {
    #[default]
    #[value(alias = "table")]
    Text,
    Json,
}

/// The forms of a result that is a table.
#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
enum TableFormat {
    #[default]
    #[value(alias = "table")]
    Text,
    Json,
    Csv,
}

/// Why a command did not succeed.
enum Failure {
    /// A fault in content, a script or a file.
    Faults(Diagnostics),
    /// The command has said why itself.
    Reported,
    /// The person at the terminal has had enough, which is no fault.
    GaveUp,
    /// The arguments do not go together.
    Usage(String),
}

type Outcome = Result<(), Failure>;

impl From<Diagnostics> for Failure {
    fn from(faults: Diagnostics) -> Self {
        Failure::Faults(faults)
    }
}

impl From<Diagnostic> for Failure {
    fn from(fault: Diagnostic) -> Self {
        Failure::Faults(fault.into())
    }
}

impl Failure {
    /// Says what went wrong, and returns the exit code for it.
    fn report(&self) -> u8 {
        match self {
            Failure::Faults(faults) => output::aside(&faults.render(true)),
            Failure::Usage(message) => output::aside(&Diagnostic::new(message).render(true)),
            Failure::Reported => {}
            Failure::GaveUp => return 0,
        }
        if matches!(self, Failure::Usage(_)) { 2 } else { 1 }
    }
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let matches = grammar().get_matches();
    ExitCode::from(if watch::is_wanted(&matches) {
        let context = Context::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
        watch::run(matches, &context).report()
    } else {
        run(&matches)
    })
}

/// The commands and their arguments.
fn grammar() -> clap::Command {
    Cli::command().mut_subcommands(watch::offer)
}

/// Runs a command once, says what went wrong, and returns its exit code.
fn run(matches: &ArgMatches) -> u8 {
    let Cli { command, context } = Cli::from_arg_matches(matches).unwrap_or_else(|error| error.exit());
    let outcome = match command {
        Command::Battle(command) => command.run(&context),
        Command::Run(command) => command.run(&context),
        Command::Balance(command) => command.run(&context),
        Command::Play(command) => command.run(&context),
        Command::Library(command) => command.run(&context),
        Command::New(command) => command.run(&context),
        Command::Check(command) => command.run(&context),
        Command::Test(command) => command.run(&context),
        Command::List(command) => command.run(&context),
        Command::Show(command) => command.run(&context),
        Command::Export(command) => command.run(&context),
        Command::Editor(command) => command.run(&context),
        Command::Completions(command) => command.run(),
    };
    output::flush();
    outcome.map_or_else(|failure| failure.report(), |()| 0)
}
