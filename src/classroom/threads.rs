//! Shares a class's work out among threads.

use crate::diagnostic::{Diagnostic, Result};
use crate::limits::MEGABYTE;

/// Runs `work`, whose parallel iterators get so many threads; 0 for one a core.
pub(super) fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> Result<T> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(16 * MEGABYTE).build();
    Ok(pool.map_err(|error| Diagnostic::new(format!("cannot start a thread: {error}")))?.install(work))
}
