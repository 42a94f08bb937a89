//! Timings of the games.
