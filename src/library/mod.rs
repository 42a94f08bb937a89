//! Loans and fines in plain Rust.
