//! Timings of the library.
