//! The Lua face of battles.

mod battle_object;
mod constructors;
mod door;
mod families;
mod handle;
mod members;
mod metamethods;
mod methods;
mod session;
mod specs;
mod stage;

use std::rc::Rc;

#[cfg(test)]
pub(super) use battle_object::{BATTLE_FIELDS, BATTLE_METHODS};
pub(crate) use door::Door;
pub(super) use door::{print_in_hook, roll_in_hook};
pub(super) use handle::Handles;
pub(crate) use members::atom_of;
#[cfg(test)]
pub(super) use members::member_names;

use super::Api;
use crate::diagnostic::Result;

pub(super) fn install(api: &Rc<Api>) -> Result<()> {
    metamethods::install(api)?;
    families::install(api)?;
    constructors::install(api)?;
    battle_object::install(api)
}
