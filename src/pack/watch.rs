//! Notices when a file of a pack is saved, added or removed.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use walkdir::WalkDir;

use crate::limits::Limits;

/// Each file, with when it was last saved and its size.
type Survey = Vec<(PathBuf, Option<SystemTime>, u64)>;

/// Polls, because that works the same for every system, editor and shared drive.
pub(crate) struct Watcher {
    paths: Vec<PathBuf>,
    most_files: usize,
    reported: Survey,
    latest: Survey,
}

impl Watcher {
    /// How often to ask `has_changed`.
    pub const INTERVAL: Duration = Duration::from_millis(150);

    /// Watches packs' folders, and single files. Make it before loading them, so that no save is missed.
    pub fn new(paths: Vec<PathBuf>, limits: &Limits) -> Self {
        let latest = survey(&paths, limits.pack_files);
        Self { paths, most_files: limits.pack_files, reported: latest.clone(), latest }
    }

    /// True once for each change, when it has lasted for two calls: an editor saves in several steps.
    pub fn has_changed(&mut self) -> bool {
        let before = std::mem::replace(&mut self.latest, survey(&self.paths, self.most_files));
        let has_changed = self.latest == before && self.latest != self.reported;
        if has_changed {
            self.reported = before;
        }
        has_changed
    }
}

fn survey(paths: &[PathBuf], most_files: usize) -> Survey {
    let files = paths.iter().flat_map(|path| files_of(path).take(most_files));
    let described = files.filter_map(|file| {
        let metadata = file.metadata().ok().filter(|metadata| metadata.is_file())?;
        Some((file, metadata.modified().ok(), metadata.len()))
    });
    described.collect()
}

fn files_of(pack: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = WalkDir::new(pack).sort_by_file_name().into_iter();
    entries.filter_entry(super::folder::is_wanted).flatten().map(walkdir::DirEntry::into_path)
}
