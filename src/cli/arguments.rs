//! The arguments that several commands take, and what they load.

use std::path::PathBuf;
use std::rc::Rc;
use std::sync::{Arc, Once};

use clap::{Args, ValueEnum};

use super::output;
use crate::balance::{Origin, Version, split_path};
use crate::classroom::Contest;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::pack::bundle::Bundle;
use crate::{Engine, Limits, Options, Packs, Terms};

/// What every command takes.
#[derive(Args, Clone)]
#[command(next_help_heading = "Packs and limits", about = None, long_about = None)]
pub(super) struct Context {
    /// Load a pack's folder or zip, or one TOML, CSV or Lua file, on top of the others
    #[arg(long = "pack", value_name = "PATH", global = true)]
    pub packs: Vec<PathBuf>,
    /// Change one of the sandbox's limits, such as milliseconds=10000
    #[arg(long = "limit", value_name = "NAME=N", global = true, value_parser = parse_limit)]
    pub limits: Vec<(String, usize)>,
    /// Change one value of the content for this run only, such as monsters.C.max_hp=50
    #[arg(long = "set", value_name = "PATH=VALUE", global = true, value_parser = parse_new_value)]
    pub new_values: Vec<String>,
    /// The packs behind the program, which then loads no others.
    #[arg(skip)]
    pub bundle: Option<Bundle>,
    /// The contest that a game is to show.
    #[arg(skip)]
    pub contest: Option<Rc<Contest>>,
}

impl Context {
    pub fn limits(&self) -> Limits {
        let mut limits = Limits::default();
        // `parse_limit` has checked the names.
        self.limits.iter().for_each(|(name, value)| drop(limits.set(name, *value)));
        limits
    }

    /// The pack that the current folder lies in, then each `--pack`.
    pub fn pack_paths(&self) -> Vec<PathBuf> {
        enclosing_pack()
            .filter(|_| self.bundle.is_none())
            .into_iter()
            .chain(self.packs.iter().cloned())
            .collect()
    }

    pub fn packs(&self) -> Result<Arc<Packs>, Diagnostics> {
        self.version().map(|version| version.packs)
    }

    pub fn version(&self) -> Result<Version, Diagnostics> {
        let packs = Packs::load(&self.pack_paths(), self.limits())?;
        self.version_of(self.bundle.iter().try_fold(packs, |packs, bundle| bundle.packs(packs))?)
    }

    /// `packs`, with the values of each `--set`.
    pub fn version_of(&self, packs: Packs) -> Result<Version, Diagnostics> {
        let origin =
            Origin { packs: self.packs.clone(), limits: self.limits.clone(), new_values: Vec::new() };
        Version::new(packs, origin).with_typed(&self.new_values)
    }

    pub fn engine(&self) -> Result<Engine, Diagnostics> {
        match &self.contest {
            Some(contest) => contest.engine_for_game(),
            None => self.engine_with(engine_options()),
        }
    }

    /// Most commands make one engine and end, and to free it would add a tenth to a short one.
    pub fn engine_with(&self, options: Options) -> Result<Engine, Diagnostics> {
        static FIRST: Once = Once::new();
        Engine::new(self.packs()?, options).inspect(|engine| FIRST.call_once(|| engine.keep_for_ever()))
    }
}

/// The pack that the current folder lies in.
pub(super) fn enclosing_pack() -> Option<PathBuf> {
    Packs::enclosing(&std::env::current_dir().ok()?)
}

/// What the commands that play battles take.
#[derive(Args, Clone)]
#[command(about = None, long_about = None)]
pub(super) struct TermsArgs {
    /// The rules, in place of the pack's own; several can apply at once
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    pub rules: Vec<String>,
    /// The strategy of every monster; or two, one for each side
    #[arg(long, value_name = "NAME[,NAME]", value_delimiter = ',')]
    pub strategy: Vec<String>,
}

impl TermsArgs {
    pub fn read(&self, engine: &Engine) -> Result<Terms, Diagnostic> {
        engine.terms(&self.rules, &self.strategy)
    }
}

pub(super) fn engine_options() -> Options {
    Options { printer: Rc::new(output::script_line), ..Options::default() }
}

fn parse_new_value(text: &str) -> Result<String, &'static str> {
    split_path(text)
        .filter(|(_, value)| !value.is_empty())
        .map(|_| text.to_owned())
        .ok_or("write it as PATH=VALUE")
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
pub(super) enum Format {
    #[default]
    #[value(alias = "table")]
    Text,
    Json,
}

/// The forms of a result that is a table.
#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub(super) enum TableFormat {
    #[default]
    #[value(alias = "table")]
    Text,
    Json,
    Csv,
}
