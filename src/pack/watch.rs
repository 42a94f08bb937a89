//! Notices when a file of a pack is saved, added or removed.

use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use super::folder::files_of;
use super::listing::File;
use crate::limits::Limits;

/// Each file, with when it was last saved and its size.
type Survey = Vec<(PathBuf, Option<SystemTime>, u64)>;

/// Polls, because that works the same for every system, editor and shared drive.
pub(crate) struct Watcher {
    paths: Vec<PathBuf>,
    limits: Limits,
    reported: Survey,
    latest: Survey,
}

impl Watcher {
    /// How often to ask `has_changed`.
    pub const INTERVAL: Duration = Duration::from_millis(150);

    /// Watches packs' folders, and single files. Make it before loading them, so that no save is missed.
    pub fn new(paths: Vec<PathBuf>, limits: &Limits) -> Self {
        let latest = survey(&paths, limits);
        Self { paths, limits: *limits, reported: latest.clone(), latest }
    }

    /// True once for each change, when it has lasted for two calls: an editor saves in several steps.
    pub fn has_changed(&mut self) -> bool {
        let before = std::mem::replace(&mut self.latest, survey(&self.paths, &self.limits));
        let has_changed = self.latest == before && self.latest != self.reported;
        if has_changed {
            self.reported = before;
        }
        has_changed
    }
}

fn survey(paths: &[PathBuf], limits: &Limits) -> Survey {
    let described = paths.iter().flat_map(|path| files_of(path, limits)).filter_map(|(_, file)| {
        let File::OnDisk(path) = file else { return None };
        let metadata = path.metadata().ok()?;
        Some((path, metadata.modified().ok(), metadata.len()))
    });
    described.collect()
}
