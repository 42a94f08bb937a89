//! Shares a class's work out among threads.

use std::sync::atomic::{AtomicUsize, Ordering};

use crate::diagnostic::{Diagnostic, Result};
use crate::limits::MEGABYTE;

/// What `work` gives for each of `items`, on so many threads; 0 for one a core. Each thread has an `S` of its own.
pub(super) fn share_out<I: Sync, S: Default, T: Send>(
    items: &[I],
    threads: usize,
    work: impl Fn(&mut S, &I) -> T + Sync,
) -> Result<Vec<T>> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(16 * MEGABYTE).build();
    let pool = pool.map_err(|error| Diagnostic::new(format!("cannot start a thread: {error}")))?;
    let next = AtomicUsize::new(0);
    let parts = pool.broadcast(|_| {
        let mut own = S::default();
        let taken = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        taken.map_while(|index| Some((index, work(&mut own, items.get(index)?)))).collect::<Vec<_>>()
    });
    let mut results: Vec<_> = parts.into_iter().flatten().collect();
    results.sort_unstable_by_key(|(index, _)| *index);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}
