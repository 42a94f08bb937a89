//! Battles in plain Rust.
