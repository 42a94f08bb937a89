//! Games in plain Rust.
