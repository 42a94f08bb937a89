//! Ctrl-C, for a command that has something to save first.

use std::sync::atomic::{AtomicBool, Ordering};

/// What shells expect of a program that Ctrl-C has ended.
pub(super) const EXIT_CODE: u8 = 130;

static HAS_COME: AtomicBool = AtomicBool::new(false);

/// From now on, Ctrl-C, a request to terminate and the closing of the terminal are only noted.
/// A second one ends the process.
pub(super) fn catch() {
    // Where that cannot be arranged, the first ends it.
    let _ = ctrlc::set_handler(|| {
        if HAS_COME.swap(true, Ordering::Relaxed) {
            std::process::exit(EXIT_CODE.into());
        }
    });
}

pub(super) fn has_come() -> bool {
    HAS_COME.load(Ordering::Relaxed)
}
