//! A program with a game's packs behind it: the program, a zip, the zip's length, and a mark.
//!
//! The zip has one file for each pack, in order, and the game's name as its comment.

use std::io::{self, Cursor, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::files::{cannot, display_name, read_at_most, to_source};
use super::folder::{extension, files_of};
use super::{Packs, listing};
use crate::diagnostic::{Diagnostic, Diagnostics, Result};
use crate::limits::{Limits, MEGABYTE, exceeded};

/// The last bytes of a bundle. A program that can play one has them somewhere too, since it looks for them.
const MARK: &[u8] = b"\nThis codemon plays the game in the zip before this line. Format 1.\n";

#[derive(Clone)]
pub(crate) struct Bundle {
    pub game: String,
    zip: std::sync::Arc<[u8]>,
}

impl Bundle {
    /// The packs at `paths`, without their tests.
    pub fn new(game: &str, paths: &[PathBuf], limits: &Limits) -> Result<Self> {
        let packs = paths.iter().enumerate().map(|(index, path)| {
            let name = format!(
                "{index:04}/{}",
                path.file_name().unwrap_or("pack".as_ref()).to_string_lossy().trim_start_matches(['.', '~'])
            );
            if !path.is_dir() {
                return Ok((name, read_at_most(path, "zip_megabytes", limits.zip_megabytes)?));
            }
            let files = files_of(path, limits).into_iter().filter(|(name, _)| !name.starts_with("tests/"));
            Ok((
                name + ".zip",
                zipped(files.map(|(name, file)| Ok((name, file.bytes(limits)?.into_owned()))), "")?,
            ))
        });
        Ok(Self { game: game.to_owned(), zip: zipped(packs, game)?.into() })
    }

    /// The one behind the program at `path`, if it has one.
    pub fn behind(path: &Path) -> Result<Option<Self>> {
        let Some((mut file, length)) = std::fs::File::open(path)
            .ok()
            .and_then(|mut file| zip_length(&mut file).map(|length| (file, length)))
        else {
            return Ok(None);
        };
        let mut zip = Vec::new();
        let mut read = || {
            file.seek(SeekFrom::End(-(length as i64) - TAIL as i64))?;
            Read::by_ref(&mut file).take(length).read_to_end(&mut zip)?;
            io::Result::Ok(
                String::from_utf8_lossy(ZipArchive::new(Cursor::new(&zip))?.comment()).into_owned(),
            )
        };
        let game = read().map_err(|error| cannot("read the game in", path, &error))?;
        Ok(Some(Self { game, zip: zip.into() }))
    }

    /// A program that plays it, made from the codemon at `runtime`.
    pub fn program(&self, runtime: &Path) -> Result<Vec<u8>> {
        const MOST_MEGABYTES: u64 = 1_024;
        let mut program = Vec::new();
        let file = std::fs::File::open(runtime);
        file.and_then(|file| file.take(MOST_MEGABYTES << 20).read_to_end(&mut program))
            .map_err(|error| cannot("read", runtime, &error))?;
        let old = zip_length(&mut Cursor::new(&program)).map_or(0, |length| length as usize + TAIL);
        program.truncate(program.len() - old);
        if memchr::memmem::find(&program, std::hint::black_box(MARK)).is_none() {
            let fault = Diagnostic::new(format!(
                "`{}` is not a codemon that can play a bundle",
                display_name(runtime)
            ));
            return Err(fault.hint(concat!(
                "give the program of codemon ",
                env!("CARGO_PKG_VERSION"),
                " for the other system"
            )));
        }
        program.extend([&self.zip[..], &(self.zip.len() as u64).to_le_bytes(), MARK].concat());
        Ok(program)
    }

    /// `base` with its packs on top.
    pub fn packs(&self, base: Packs) -> Result<Packs, Diagnostics> {
        let limits = base.limits;
        if self.zip.len() > limits.zip_megabytes.saturating_mul(MEGABYTE) {
            return Err(exceeded("the game is too large", "zip_megabytes", limits.zip_megabytes).into());
        }
        let mut whole = limits;
        whole.file_megabytes = limits.zip_megabytes;
        listing::zipped("the game", self.zip.clone(), &limits)?.iter().try_fold(
            base,
            |packs, (path, file)| {
                let (name, bytes) = (path.rsplit('/').next().unwrap_or(path), file.bytes(&whole)?);
                match extension(name).as_str() {
                    "zip" => packs.with_zip(name, bytes.into_owned()),
                    _ => packs.with(to_source(name.to_owned(), None, &bytes, &limits)?),
                }
            },
        )
    }
}

/// What follows the zip.
const TAIL: usize = size_of::<u64>() + MARK.len();

fn zip_length(program: &mut (impl Read + Seek)) -> Option<u64> {
    let mut tail = [0; TAIL];
    let before = program.seek(SeekFrom::End(-(TAIL as i64))).ok()?;
    program.read_exact(&mut tail).ok()?;
    let (length, mark) = tail.split_first_chunk()?;
    Some(u64::from_le_bytes(*length)).filter(|length| mark == MARK && *length <= before)
}

fn zipped(files: impl Iterator<Item = Result<(String, Vec<u8>)>>, comment: &str) -> Result<Vec<u8>> {
    let failed = |error: &dyn std::fmt::Display| Diagnostic::new(format!("cannot make a zip: {error}"));
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for file in files {
        let (name, bytes) = file?;
        zip.start_file(name, SimpleFileOptions::default()).map_err(|error| failed(&error))?;
        zip.write_all(&bytes).map_err(|error| failed(&error))?;
    }
    zip.set_comment(comment).map_err(|error| failed(&error))?;
    zip.finish().map(Cursor::into_inner).map_err(|error| failed(&error))
}
