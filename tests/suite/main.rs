//! Tests through the interfaces that users call. One binary, because linking takes most of the time.

mod balance;
mod base_pack;
mod battles;
mod classroom;
mod games;
mod library;
mod manual;
mod mechanics;
mod sandbox;
mod serve;
mod stored;
mod support;
mod tooling;
