//! Timings of the tooling.
