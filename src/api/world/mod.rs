//! The Lua face of this domain.

use std::rc::Rc;

use super::Api;
use crate::diagnostic::{Diagnostics, Result};

pub(super) fn install(_: &Rc<Api>) -> Result<()> {
    Ok(())
}

pub(crate) fn check_content(_: &Rc<Api>) -> Result<(), Diagnostics> {
    Ok(())
}
