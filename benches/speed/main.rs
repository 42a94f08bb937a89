//! Each feature at several sizes: `cargo bench`, or `cargo bench -- NAME` for some of them.

mod balance;
mod battles;
mod classroom;
mod games;
mod library;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/suite/support.rs"]
mod support;
mod tooling;

fn main() {
    divan::main();
}
