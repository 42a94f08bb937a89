//! The versions of the packs that a measurement plays.

use std::path::PathBuf;
use std::sync::Arc;

use super::NewValue;
use super::new_value::changes;
use crate::battle::Learnt;
use crate::diagnostic::Diagnostics;
use crate::engine::{Engine, Options};
use crate::pack::Packs;

#[derive(Clone)]
pub(crate) struct Version {
    pub packs: Arc<Packs>,
    pub origin: Origin,
    /// What its strategies have learnt, on any thread.
    pub learnt: Arc<Learnt>,
}

/// What a version was loaded with, besides the base and the pack that the user is in.
#[derive(Clone, Debug, Default)]
pub(crate) struct Origin {
    pub packs: Vec<PathBuf>,
    pub limits: Vec<(String, usize)>,
    /// Each as `PATH=VALUE`.
    pub new_values: Vec<String>,
}

impl Version {
    pub fn new(packs: impl Into<Arc<Packs>>, origin: Origin) -> Self {
        Self { packs: packs.into(), origin, learnt: Arc::default() }
    }

    /// These packs as they would be if their files had these values.
    pub fn with(&self, new_values: &[NewValue]) -> Self {
        let mut origin = self.origin.clone();
        origin.new_values.extend(new_values.iter().map(|new_value| new_value.text().to_owned()));
        Self::new(self.packs.changed(&changes(new_values)), origin)
    }

    /// The same for values as they are typed. A path may lead through a value that comes before it.
    pub fn with_typed(self, new_values: &[String]) -> Result<Self, Diagnostics> {
        new_values.iter().try_fold(self, |version, text| {
            let engine = Engine::new(version.packs.clone(), Options::default())?;
            Ok(version.with(&[NewValue::read(&engine, text)?]))
        })
    }
}
