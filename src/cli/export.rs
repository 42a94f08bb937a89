//! `codemon export`

use std::path::PathBuf;

use clap::ValueEnum;

use super::{Context, FileKind, Outcome, Signature, output};
use crate::pack::{Entry, Section, extension};
use crate::report::export::{csv, toml};

/// Write the monsters and skills in force as TOML, or as CSV for a spreadsheet
#[derive(clap::Args)]
#[command(after_help = "Example:\n  codemon export monsters --output monsters.csv")]
pub struct Export {
    /// Write only these [default: both]
    kind: Option<Kind>,
    /// The form of the result [default: csv for a .csv file, else toml]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Write to this file, and not to standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    Monsters,
    Skills,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Toml,
    Csv,
}

impl Export {
    pub fn run(self, context: &Context) -> Outcome {
        let engine = context.engine()?;
        let sections: &[Section] = match self.kind {
            Some(Kind::Monsters) => &[Section::Monsters],
            Some(Kind::Skills) => &[Section::Skills],
            None => &[Section::Monsters, Section::Skills],
        };
        let listed = sections.iter().flat_map(|&section| engine.packs().content.entries(section));
        let entries: Vec<_> =
            listed.map(|entry| Entry { table: engine.completed(entry), ..entry.clone() }).collect();
        let is_named_csv = self.output.as_ref().is_some_and(|path| extension(path) == "csv");
        let is_csv = self.format.map_or(is_named_csv, |format| format == Format::Csv);
        let text = if is_csv { csv(&entries, sections.len() > 1) } else { toml(&entries) };
        let Some(file) = context.output_file(self.output.as_deref(), file_kind(self.kind, is_csv))? else {
            output::result(&text);
            return Ok(());
        };
        // Without the byte-order mark, Excel takes UTF-8 for the computer's own code page.
        let mark = if is_csv && !text.is_ascii() { "\u{feff}" } else { "" };
        Ok(file.write(format!("{mark}{text}"))?)
    }
}

fn file_kind(kind: Option<Kind>, is_csv: bool) -> FileKind {
    let (name, sections): (_, &[_]) = match kind {
        Some(Kind::Monsters) => ("an export of monsters", &["monsters"]),
        Some(Kind::Skills) => ("an export of skills", &["skills"]),
        None => ("an export of monsters and skills", &["monsters", "skills"]),
    };
    FileKind {
        name,
        signature: if is_csv { Signature::Rows(sections) } else { Signature::TomlKeys(sections) },
    }
}
