//! Sums of battles, and what can be said from them.

mod estimate;
mod paired;
mod score;

pub use estimate::Estimate;
pub(super) use estimate::{Confidence, Mean};
pub(super) use paired::{PairedScore, gain};
pub(crate) use score::Performance;
pub use score::Score;
