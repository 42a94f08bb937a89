//! The only `unsafe` code: a thin, safe face on Luau's C API, for calls too frequent for mlua's.
//!
//! Luau raises errors as C++ exceptions, which run Rust's destructors as they pass. A [`Stack`]
//! that can raise one exists only below a `lua_pcall`, with no `catch_unwind` in between.

#![allow(unsafe_code)]

mod call;
mod loan;
mod native;
mod stack;
mod table;
mod upvalue;

pub(super) use call::Raw;
pub(crate) use call::{Pinned, View};
pub(crate) use loan::Loan;
pub(crate) use stack::{Slot, Stack};
pub(super) use upvalue::Watch;
