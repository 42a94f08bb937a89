//! Tests through the interfaces that users call. One binary, because linking takes most of the time.

mod balance;
mod games;
mod library;
mod support;
mod tooling;
