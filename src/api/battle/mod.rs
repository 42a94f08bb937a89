//! The Lua face of battles.

mod battle_object;
mod bridge;
mod constructors;
mod families;
mod handle;
mod held;
mod loose;
mod members;
mod metamethods;
mod meter;
mod methods;
mod requests;
mod specs;
mod trace;

use std::rc::Rc;

pub(crate) use battle_object::Bout;
#[cfg(test)]
pub(super) use battle_object::{BATTLE_FIELDS, BATTLE_METHODS};
pub(crate) use bridge::Bridge;
pub(super) use handle::Handles;
pub(crate) use members::atom_of;
#[cfg(test)]
pub(super) use members::member_names;
pub(crate) use meter::Meter;
pub(super) use trace::Constants;

use super::Api;
use crate::diagnostic::Result;

pub(super) fn install(api: &Rc<Api>) -> Result<()> {
    trace::find_builtins(api)?;
    metamethods::install(api)?;
    families::install(api)?;
    constructors::install(api)?;
    battle_object::install(api)
}
