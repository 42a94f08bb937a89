//! The processor time that a solution may take.

use std::cell::Cell;

use cpu_time::ThreadTime;

pub(super) struct Deadline {
    start: ThreadTime,
    seconds: f64,
    /// How often it has been asked, and what the clock last said.
    asked: Cell<usize>,
    has_passed: Cell<bool>,
}

impl Deadline {
    /// The clock takes longer to read than most turns to play.
    const ASKS_PER_READING: usize = 256;

    pub fn after(seconds: f64) -> Self {
        Self { start: ThreadTime::now(), seconds, asked: Cell::new(0), has_passed: Cell::new(false) }
    }

    pub fn share_used(&self) -> f64 {
        self.start.elapsed().as_secs_f64() / self.seconds
    }

    #[inline]
    pub fn has_passed(&self) -> bool {
        self.asked.update(|asked| asked.wrapping_add(1));
        if self.asked.get().is_multiple_of(Self::ASKS_PER_READING) {
            self.has_passed.set(self.share_used() >= 1.0);
        }
        self.has_passed.get()
    }
}
