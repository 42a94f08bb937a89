//! The only `unsafe` code: a thin, safe face on Luau's C API, for calls too frequent for mlua's.
//!
//! Luau raises errors as C++ exceptions, which run Rust's destructors as they pass. A [`Stack`]
//! that can raise one exists only below a `lua_pcall`. The only `catch_unwind` in between is that of
//! `catch_panic`, which errors.cpp carries them past.

#![allow(unsafe_code)]

mod call;
mod fields;
mod lender;
mod native;
mod stack;
mod table;
mod upvalue;

pub(crate) use call::Pinned;
pub(super) use call::Raw;
pub(crate) use fields::{Glimpse, STRIDE, TableView};
pub(crate) use lender::Lender;
pub(crate) use stack::{Slot, Stack};
pub(super) use upvalue::Upvalue;
