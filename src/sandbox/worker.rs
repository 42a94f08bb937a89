//! Runs a library on a stranger's file. Nothing can interrupt one, so it gets a thread that can be left behind.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use cpu_time::{ProcessTime, ThreadTime};

use super::Sandbox;
use crate::diagnostic::{Diagnostic, Result};
use crate::limits::{MEGABYTE, exceeded};

impl Sandbox {
    /// What `work` makes of the file that messages call `what`. Its processor time counts as the job's.
    pub fn on_worker<T: Send + 'static>(
        &self,
        what: &str,
        work: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (result, used) = self.wait_for(what, ("milliseconds", self.limits.milliseconds), work)?;
        self.spend_time(used)?;
        result
    }

    /// Like `on_worker`, but with time of its own, for a file that is read only once.
    pub fn load_on_worker<T: Send + 'static>(
        &self,
        what: &str,
        work: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (result, used) =
            self.wait_for(what, ("load_milliseconds", self.limits.load_milliseconds), work)?;
        self.spend_loading_time(used)?;
        result
    }

    fn wait_for<T: Send + 'static>(
        &self,
        what: &str,
        (limit, milliseconds): (&str, usize),
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<(T, Duration)> {
        let unreadable =
            |cause: &dyn std::fmt::Display| Diagnostic::new(format!("{what} cannot be read: {cause}"));
        let (sender, receiver) = mpsc::channel();
        let timed =
            move || (work(), ThreadTime::try_now().map(|used| used.as_duration()).unwrap_or_default());
        let worker = std::thread::Builder::new().stack_size(16 * MEGABYTE);
        worker.spawn(move || drop(sender.send(timed()))).map_err(|error| unreadable(&error))?;
        let mut used = Duration::ZERO;
        while used <= Duration::from_millis(milliseconds as u64) {
            let (wall, process) = (Instant::now(), ProcessTime::try_now());
            match receiver.recv_timeout(Duration::from_millis(20)) {
                Ok(done) => return Ok(done),
                Err(RecvTimeoutError::Disconnected) => return Err(unreadable(&"it is damaged")),
                // No clock tells another thread's time, but it is no more than either of these.
                Err(RecvTimeoutError::Timeout) => {
                    used += process
                        .and_then(|then| then.try_elapsed())
                        .unwrap_or(Duration::MAX)
                        .min(wall.elapsed());
                }
            }
        }
        Err(self.stop(exceeded(format!("{what} takes too long"), limit, milliseconds)))
    }
}
