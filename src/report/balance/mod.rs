//! Reports on many battles.
