//! The one way to write a file that an option names. It never replaces a file of the packs, nor one
//! of another kind than it writes.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::Context;
use crate::diagnostic::{Diagnostic, Result};
use crate::limits::Limits;
use crate::pack::bundle::Bundle;
use crate::pack::files::{display_name, folder_of, read_source, write_atomically};
use crate::pack::{is_loaded_from, rows, toml};
use crate::report::balance::ROWS_START;
use crate::world::{Replay, Save};

/// What an option writes, and how to know an older file of that kind.
#[derive(Clone, Copy)]
pub(super) struct FileKind {
    /// As in "a PNG image".
    pub name: &'static str,
    pub signature: Signature,
}

#[derive(Clone, Copy)]
pub(super) enum Signature {
    /// It starts with one of these, in any letter case.
    Start(&'static [&'static [u8]]),
    /// It is TOML, with no other keys at its top than these.
    TomlKeys(&'static [&'static str]),
    /// It is a spreadsheet of content, with entries of no other sections than these.
    Rows(&'static [&'static str]),
    Wav,
    Bundle,
}

impl FileKind {
    pub const PAGE: Self =
        Self { name: "a web page", signature: Signature::Start(&[b"<!doctype html", b"<html"]) };
    pub const BATTLE_ROWS: Self =
        Self { name: "a list of battles", signature: Signature::Start(&[ROWS_START]) };
    pub const PNG: Self = Self { name: "a PNG image", signature: Signature::Start(&[b"\x89PNG"]) };
    pub const GIF: Self = Self { name: "a GIF", signature: Signature::Start(&[b"GIF87a", b"GIF89a"]) };
    pub const REPLAY: Self = Self { name: "a replay", signature: Signature::TomlKeys(Replay::KEYS) };
    pub const SAVE: Self = Self { name: "a saved game", signature: Signature::TomlKeys(Save::KEYS) };
    pub const WAV: Self = Self { name: "a WAV", signature: Signature::Wav };
    pub const BUNDLE: Self = Self { name: "a bundled game", signature: Signature::Bundle };

    fn is_kind_of(self, path: &Path, limits: &Limits) -> bool {
        let source = || read_source(path, limits).ok();
        let (tables, keys) = match self.signature {
            Signature::Start(starts) => return starts.iter().any(|start| starts_with(path, start)),
            Signature::Wav => return hound::WavReader::open(path).is_ok(),
            Signature::Bundle => return Bundle::behind(path).is_ok_and(|bundle| bundle.is_some()),
            Signature::TomlKeys(keys) => {
                (source().and_then(|text| Some(vec![toml::parse(&text).ok()?])), keys)
            }
            Signature::Rows(keys) => (source().and_then(|text| rows::read(&text, limits, &mut 0).ok()), keys),
        };
        let mut found = tables.iter().flatten().flat_map(|table| table.keys()).peekable();
        found.peek().is_some() && found.all(|key| keys.contains(&key.as_str()))
    }
}

fn starts_with(path: &Path, start: &[u8]) -> bool {
    let (mut head, mark) = (Vec::new(), "\u{feff}".as_bytes());
    let read =
        File::open(path).and_then(|file| file.take((mark.len() + start.len()) as u64).read_to_end(&mut head));
    let head = head.strip_prefix(mark).unwrap_or(&head).get(..start.len());
    read.is_ok() && head.is_some_and(|head| head.eq_ignore_ascii_case(start))
}

/// A file that may be written. Make it before the work, so that a refusal wastes none.
pub(super) struct OutputFile {
    path: PathBuf,
    kind: FileKind,
    limits: Limits,
}

impl Context {
    /// The file that an option names, if the option is given.
    pub fn output_file(&self, path: Option<&Path>, kind: FileKind) -> Result<Option<OutputFile>> {
        let Some(path) = path else { return Ok(None) };
        let file = OutputFile { path: path.to_owned(), kind, limits: self.limits() };
        if path.is_file() && self.pack_paths().iter().any(|pack| is_loaded_from(pack, path, &file.limits)) {
            return Err(file.refusal("it is a file of a loaded pack").hint("choose another name"));
        }
        file.check().map(|()| Some(file))
    }
}

impl OutputFile {
    pub fn write(&self, bytes: impl AsRef<[u8]>) -> Result<()> {
        // The work may have been long, and another option may have named the same file.
        self.check()?;
        write_atomically(&self.path, bytes.as_ref())
    }

    fn check(&self) -> Result<()> {
        match self.path.metadata() {
            Ok(old) if old.is_dir() => Err(self.refusal("it is a folder")),
            Ok(old) if old.is_file() && old.len() > 0 && !self.kind.is_kind_of(&self.path, &self.limits) => {
                let fault = self.refusal(&format!("it exists, and is not {}", self.kind.name));
                Err(fault.hint("choose another name, or delete that file first"))
            }
            Ok(old) if old.permissions().readonly() => Err(self.refusal("it is read-only")),
            Err(_) if !folder_of(&self.path).is_dir() => Err(self.refusal("its folder does not exist")),
            _ => Ok(()),
        }
    }

    fn refusal(&self, cause: &str) -> Diagnostic {
        Diagnostic::new(format!("cannot write `{}`: {cause}", display_name(&self.path)))
    }
}
