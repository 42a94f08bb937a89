//! How a command ends, and the exit code for that.

use super::{interrupt, output};
use crate::diagnostic::{Diagnostic, Diagnostics};

/// Why a command did not succeed.
pub(super) enum Failure {
    /// A fault in content, a script or a file.
    Faults(Diagnostics),
    /// The command has said why itself.
    Reported,
    /// The person at the terminal has had enough, which is no fault.
    GaveUp,
    /// Ctrl-C has cut it short.
    Interrupted,
    /// The arguments do not go together.
    Usage(String),
}

pub(super) type Outcome = Result<(), Failure>;

impl From<Diagnostics> for Failure {
    fn from(faults: Diagnostics) -> Self {
        Failure::Faults(faults)
    }
}

impl From<Diagnostic> for Failure {
    fn from(fault: Diagnostic) -> Self {
        Failure::Faults(fault.into())
    }
}

impl Failure {
    /// Says what went wrong, and returns the exit code for it.
    pub fn report(&self) -> u8 {
        match self {
            Failure::Faults(faults) => output::aside(&faults.render(true)),
            Failure::Usage(message) => output::aside(&Diagnostic::new(message).render(true)),
            Failure::Reported => {}
            Failure::GaveUp => return 0,
            Failure::Interrupted => return interrupt::EXIT_CODE,
        }
        if matches!(self, Failure::Usage(_)) { 2 } else { 1 }
    }
}
