//! Reads, writes and locks single files safely.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;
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

pub(crate) fn read_bytes(path: &Path, limits: &Limits) -> Result<Vec<u8>> {
    let most = limits.file_megabytes.saturating_mul(MEGABYTE);
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take((most as u64).saturating_add(1)).read_to_end(&mut bytes))
        .map_err(|error| cannot("read", path, &error))?;
    if bytes.len() > most {
        let what = format!("`{}` is too large", display_name(path));
        return Err(exceeded(what, "file_megabytes", limits.file_megabytes));
    }
    Ok(bytes)
}

pub(crate) fn read_source(path: &Path, limits: &Limits) -> Result<Arc<Source>> {
    let source = Source::decode(display_name(path), Some(path.to_owned()), &read_bytes(path, limits)?)?;
    if most_values(&source) > limits.file_values {
        return Err(exceeded(
            format!("`{}` holds too many values", source.name),
            "file_values",
            limits.file_values,
        ));
    }
    Ok(source)
}

/// A value takes a hundred times more memory than the two bytes that can write it, so size alone is no bound.
pub(super) fn most_values(source: &Source) -> usize {
    source.text.bytes().filter(|byte| matches!(byte, b',' | b';' | b'\t' | b'=' | b'[' | b'.')).count()
}

/// Replaces a file in one step, so that a crash or a full disk leaves the old one whole.
/// It keeps the file's permissions, and writes through a symbolic link.
pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let write = || {
        let old = fs::metadata(&target).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            // A pipe or a device cannot be replaced, only written to.
            return fs::write(&target, bytes);
        }
        let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty());
        let mut file = tempfile::Builder::new()
            .make_in(folder.unwrap_or(Path::new(".")), |path| File::create_new(path))?;
        if let Some(old) = old {
            file.as_file().set_permissions(old.permissions())?;
        }
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        file.persist(&target).map(drop).map_err(|failure| failure.error)
    };
    write().map_err(|error| cannot("write", path, &error))
}

/// Waits until no other process is changing a file, and keeps them out until the result is dropped
/// or this one dies. The lock is a file of its own, since each save replaces the one that it guards.
pub(crate) fn lock(path: &Path) -> Result<File> {
    if path.metadata().is_ok_and(|metadata| metadata.permissions().readonly()) {
        return Err(Diagnostic::new(format!("`{}` is read-only", display_name(path))));
    }
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let lock = target.with_file_name(format!(".{}.lock", target.file_name().unwrap_or_default().display()));
    let opened = File::options().append(true).create(true).open(&lock);
    // Another user's lock may be open only to reading, which is enough to hold it.
    let file = opened.or_else(|error| File::open(&lock).map_err(|_| error));
    file.and_then(|file| file.lock().map(|()| file)).map_err(|error| cannot("change", path, &error))
}
