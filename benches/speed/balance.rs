//! Timings of the balance.
