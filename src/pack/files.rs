//! Reads, writes and locks single files safely.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Result, Source};
use crate::limits::{Limits, MEGABYTE, exceeded};

/// What messages call a path: from the current folder, where it lies below it.
pub(crate) fn display_name(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let short = path.strip_prefix(here).ok().filter(|short| !short.as_os_str().is_empty());
    short.unwrap_or(path).display().to_string()
}

/// The error for a failed attempt to `verb` a file.
pub(crate) fn cannot(verb: &str, path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::new(format!("cannot {verb} `{}`: {error}", display_name(path)))
}

/// The absolute path with no links in it; on Windows, in the form that people type.
pub(crate) fn real_path(path: &Path) -> io::Result<PathBuf> {
    dunce::canonicalize(path)
}

pub(crate) fn read_bytes(path: &Path, limits: &Limits) -> Result<Vec<u8>> {
    read_at_most(path, "file_megabytes", limits.file_megabytes)
}

/// A file's bytes, within the limit that is called `limit`.
pub(super) fn read_at_most(path: &Path, limit: &str, megabytes: usize) -> Result<Vec<u8>> {
    let most = megabytes.saturating_mul(MEGABYTE) as u64;
    let too_large = || exceeded(format!("`{}` is too large", display_name(path)), limit, megabytes);
    if path.metadata().is_ok_and(|metadata| metadata.len() > most) {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(most.saturating_add(1)).read_to_end(&mut bytes))
        .map_err(|error| cannot("read", path, &error))?;
    if bytes.len() as u64 > most { Err(too_large()) } else { Ok(bytes) }
}

pub(crate) fn read_source(path: &Path, limits: &Limits) -> Result<Arc<Source>> {
    to_source(display_name(path), Some(path.to_owned()), &read_bytes(path, limits)?, limits)
}

pub(super) fn to_source(
    name: String,
    path: Option<PathBuf>,
    bytes: &[u8],
    limits: &Limits,
) -> Result<Arc<Source>> {
    let source = Source::decode(name, path, bytes)?;
    if most_values(&source) > limits.file_values {
        let what = format!("`{}` holds too many values", source.name);
        return Err(exceeded(what, "file_values", limits.file_values));
    }
    Ok(source)
}

/// A value takes a hundred times more memory than the two bytes that can write it, so size alone is no bound.
pub(super) fn most_values(source: &Source) -> usize {
    source.text.bytes().filter(|byte| matches!(byte, b',' | b';' | b'\t' | b'=' | b'[' | b'.')).count()
}

/// The folder that `path` lies in.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Where a write to `path` lands: at the end of any links, where there may be no file yet.
fn link_target(path: &Path) -> PathBuf {
    /// As many as Linux follows.
    const MOST_LINKS: usize = 40;
    let next = |link: &PathBuf| Some(folder_of(link).join(link.read_link().ok()?));
    std::iter::successors(Some(path.to_owned()), next).take(MOST_LINKS).last().unwrap_or_default()
}

/// Replaces a file in one step, so that a crash or a full disk leaves the old one whole.
/// The file keeps its permissions, its owner and the links to it.
pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || {
        let old = match fs::metadata(path) {
            // A pipe or a device cannot be replaced, only written to.
            Ok(old) if !old.is_file() => return fs::write(path, bytes),
            Ok(old) if old.permissions().readonly() => return Err(io::Error::other("it is read-only")),
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            old => old.ok(),
        };
        let target = link_target(path);
        let mut new = tempfile::Builder::new().make_in(folder_of(&target), |path| File::create_new(path))?;
        let can_replace = old.as_ref().is_none_or(|old| can_stand_in(new.as_file(), old));
        old.map(|old| new.as_file().set_permissions(old.permissions())).transpose()?;
        new.write_all(bytes)?;
        new.as_file().sync_all()?;
        if can_replace {
            return new.persist(&target).map(drop).map_err(|failure| failure.error);
        }
        // The new text is safe in its own file until the old file has it too.
        let mut file = File::options().write(true).open(&target)?;
        file.write_all(bytes).and_then(|()| file.set_len(bytes.len() as u64)).and_then(|()| file.sync_all())
    };
    write().map_err(|error| cannot("write", path, &error))
}

/// Gives `new` the owner of `old`. False if it may not, or if `old` has other names that would lose it.
#[cfg(unix)]
fn can_stand_in(new: &File, old: &fs::Metadata) -> bool {
    use std::os::unix::fs::{MetadataExt, fchown};
    let has_owner = new.metadata().is_ok_and(|new| (new.uid(), new.gid()) == (old.uid(), old.gid()));
    old.nlink() <= 1 && (has_owner || fchown(new, Some(old.uid()), Some(old.gid())).is_ok())
}

#[cfg(not(unix))]
fn can_stand_in(_: &File, _: &fs::Metadata) -> bool {
    true
}

/// Keeps other processes from changing a file, until it is dropped or this process dies.
/// It is held on a file of its own, since each save replaces the one that it guards.
pub(crate) struct Lock {
    path: PathBuf,
    _held: same_file::Handle,
}

impl Lock {
    /// Waits until no other process is changing the file at `guarded`.
    pub fn wait_for(guarded: &Path) -> Result<Self> {
        let target = link_target(guarded);
        let path =
            target.with_file_name(format!(".{}.lock", target.file_name().unwrap_or_default().display()));
        let take = || loop {
            // Windows locks no file that is open only for appending.
            let opened = File::options().read(true).write(true).create(true).truncate(false).open(&path);
            // Another user's lock may be open only to reading, which is enough to hold it.
            let file = opened.or_else(|error| File::open(&path).map_err(|_| error))?;
            file.lock()?;
            // The last holder removes the file, and then a lock on it keeps nobody out.
            let held = same_file::Handle::from_file(file)?;
            if same_file::Handle::from_path(&path).is_ok_and(|present| present == held) {
                return Ok(held);
            }
        };
        let held = take().map_err(|error| cannot("change", guarded, &error))?;
        Ok(Self { path, _held: held })
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // One that stays behind does no harm, and the next holder removes it.
        let _ = fs::remove_file(&self.path);
    }
}
