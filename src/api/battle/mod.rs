//! The Lua face of battles.

use std::rc::Rc;

use super::Api;
use crate::diagnostic::Result;
use crate::random::Roll;
use crate::sandbox::{Sandbox, Stack};

pub(crate) struct Door;

impl Door {
    pub fn new(_: &Rc<Sandbox>) -> Result<Self> {
        Ok(Self)
    }
}

pub(super) fn install(_: &Rc<Api>) -> Result<()> {
    Ok(())
}

pub(super) fn print_in_hook(_: &Api, _: &str) -> Option<Result<()>> {
    None
}

pub(super) fn roll_in_hook(_: &Api, _: &mut Stack, _: Roll) -> Option<Result<f64>> {
    None
}
