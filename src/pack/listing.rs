//! Lists files, wherever they are kept: in a folder, in a zip or in the program.

use std::borrow::Cow;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use include_dir::{Dir, DirEntry, include_dir};
use walkdir::WalkDir;
use zip::ZipArchive;

use super::files::{cannot, display_name, read_bytes, read_source, real_path, to_source};
use super::name::composed;
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::limits::{Limits, MEGABYTE, exceeded};

static EMBEDDED: [(&str, Dir); 2] = [
    ("content", include_dir!("$CARGO_MANIFEST_DIR/content")),
    ("scripts", include_dir!("$CARGO_MANIFEST_DIR/scripts")),
];

/// Files in a fixed order, each with its path below their top, which has `/` between its parts.
pub(super) type Listing = Vec<(String, File)>;

/// A file that has yet to be read.
#[derive(Clone)]
pub(crate) enum File {
    Embedded { name: String, bytes: &'static [u8] },
    OnDisk(PathBuf),
    Zipped { name: String, zip: ZipArchive<Cursor<Arc<[u8]>>>, index: usize },
}

impl File {
    /// What messages call it.
    pub fn name(&self) -> String {
        match self {
            File::Embedded { name, .. } | File::Zipped { name, .. } => name.clone(),
            File::OnDisk(path) => display_name(path),
        }
    }

    pub fn bytes(&self, limits: &Limits) -> Result<Cow<'static, [u8]>> {
        match self {
            File::Embedded { bytes, .. } => Ok(Cow::Borrowed(bytes)),
            File::OnDisk(path) => read_bytes(path, limits).map(Cow::Owned),
            File::Zipped { name, zip, index } => {
                unpack(name, &mut zip.clone(), *index, limits).map(Cow::Owned)
            }
        }
    }

    pub(crate) fn source(&self, limits: &Limits) -> Result<Arc<Source>> {
        match self {
            File::OnDisk(path) => read_source(path, limits),
            File::Embedded { name, bytes } => Source::decode(name.clone(), None, bytes),
            File::Zipped { name, .. } => to_source(name.clone(), None, &self.bytes(limits)?, limits),
        }
    }
}

/// The base pack's files.
pub(super) fn embedded() -> Listing {
    let mut files = Listing::new();
    for (top, dir) in &EMBEDDED {
        let mut entries: Vec<_> = dir.entries().iter().rev().collect();
        while let Some(entry) = entries.pop() {
            match entry {
                DirEntry::Dir(dir) => entries.extend(dir.entries().iter().rev()),
                DirEntry::File(file) => {
                    let path = format!("{top}/{}", file.path().display());
                    let name = format!("<base>/{path}");
                    files.push((path, File::Embedded { name, bytes: file.contents() }));
                }
            }
        }
    }
    files
}

/// The ordinary files below `root`, in those of its own entries whose names `is_wanted` accepts.
pub(super) fn on_disk(root: &Path, is_wanted: fn(&str) -> bool, limits: &Limits) -> Result<Listing> {
    let (mut files, mut pending, mut seen) = (Listing::new(), vec![root.to_owned()], 0);
    while let Some(start) = pending.pop() {
        let is_listed = |entry: &walkdir::DirEntry| {
            let name = entry.file_name().to_string_lossy();
            !is_hidden(&name) && (start != root || entry.depth() > 1 || is_wanted(&name))
        };
        for entry in WalkDir::new(&start).min_depth(1).sort_by_file_name().into_iter().filter_entry(is_listed)
        {
            let entry = entry.map_err(|error| cannot("read", &start, &error.into()))?;
            let path = entry.path();
            seen += 1;
            check_count(seen, &display_name(root), limits)?;
            if entry.path_is_symlink() && !is_inside(path, root) {
                let name = display_name(path);
                return Err(Diagnostic::new(format!("the link `{name}` leads outside its pack")));
            }
            if path.is_file() {
                files
                    .push((joined(path.strip_prefix(root).unwrap_or(path)), File::OnDisk(entry.into_path())));
            } else if entry.path_is_symlink() && path.is_dir() {
                pending.push(entry.into_path());
            }
        }
    }
    Ok(files)
}

/// The files of the zip that messages call `zip_name`. None is unpacked until it is read.
pub(super) fn zipped(zip_name: &str, bytes: Arc<[u8]>, limits: &Limits) -> Result<Listing> {
    let damaged = |error| Diagnostic::new(format!("cannot read the zip `{zip_name}`: {error}"));
    let zip = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let (mut files, mut room) = (Listing::new(), limits.zip_megabytes.saturating_mul(MEGABYTE) as u64);
    for index in 0..zip.len() {
        let entry = zip.by_index_data(index).map_err(damaged)?;
        room = room.checked_sub(entry.size()).ok_or_else(|| {
            exceeded(
                format!("the zip `{zip_name}` unpacks to too much"),
                "zip_megabytes",
                limits.zip_megabytes,
            )
        })?;
        // Windows' own tools have written backslashes.
        let written = entry.name().map_err(damaged)?;
        let parts: Vec<_> = written.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
        if !entry.is_dir() && !entry.is_symlink() && !parts.iter().any(|part| is_hidden(part)) {
            let path = composed(&parts.join("/")).into_owned();
            let name = format!("{zip_name}/{path}");
            files.push((path, File::Zipped { name, zip: zip.clone(), index }));
            check_count(files.len(), zip_name, limits)?;
        }
    }
    files.sort_by(|(one, _), (other, _)| one.split('/').cmp(other.split('/')));
    Ok(files)
}

fn unpack(
    name: &str,
    zip: &mut ZipArchive<Cursor<Arc<[u8]>>>,
    index: usize,
    limits: &Limits,
) -> Result<Vec<u8>> {
    let damaged = |error: io::Error| Diagnostic::new(format!("cannot unpack `{name}`: {error}"));
    let file = zip.by_index(index).map_err(|error| damaged(error.into()))?;
    let (size, mut bytes) = (file.size(), Vec::new());
    if size > limits.file_megabytes.saturating_mul(MEGABYTE) as u64 {
        return Err(exceeded(format!("`{name}` is too large"), "file_megabytes", limits.file_megabytes));
    }
    // The limits were checked on the sizes that the zip gives, so it is held to them.
    file.take(size + 1).read_to_end(&mut bytes).map_err(damaged)?;
    if bytes.len() as u64 > size {
        Err(damaged(io::Error::other("it is larger than the zip says")))
    } else {
        Ok(bytes)
    }
}

fn check_count(files: usize, pack: &str, limits: &Limits) -> Result<()> {
    let too_many =
        || exceeded(format!("the pack `{pack}` has too many files"), "pack_files", limits.pack_files);
    if files > limits.pack_files { Err(too_many()) } else { Ok(()) }
}

/// Whether a file or folder of this name is an editor's or a system's own.
pub(super) fn is_hidden(name: &str) -> bool {
    name.starts_with(['.', '~']) || name == "__MACOSX"
}

pub(super) fn is_inside(path: &Path, root: &Path) -> bool {
    real_path(path).is_ok_and(|real| real.starts_with(root))
}

fn joined(path: &Path) -> String {
    composed(&path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")).into_owned()
}
