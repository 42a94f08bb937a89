//! Reads content against the classes that scripts have defined, with no Lua.

mod books;
mod build;
mod class;
mod listed;
mod misspelt;
mod names;
mod reader;
mod referent;
mod specs;
mod stats;
mod values;

pub(crate) use class::{ClassSpec, Declared};
pub(crate) use listed::Roster;
pub(crate) use names::ATTACK;
pub(crate) use reader::{LoadedScripts, Reader, Written};
pub(crate) use referent::{NameKind, Referent};
pub(crate) use specs::check_has_moves;
pub(crate) use values::Values;
