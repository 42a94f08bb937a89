//! Starts games.
