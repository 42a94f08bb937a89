//! The versions of the packs that a measurement plays.

use std::sync::Arc;

use super::Knob;
use crate::diagnostic::{Diagnostics, Source};
use crate::pack::Packs;
use crate::pack::edit::Change;

/// One version of the packs, and what it takes to play its battles again from the command line.
#[derive(Clone)]
pub(crate) struct Edition {
    pub packs: Arc<Packs>,
    /// The `--pack` and `--limit` arguments that load it.
    pub arguments: Vec<String>,
    /// A patch with the values that are being tried, which no file holds.
    pub trial: Option<String>,
}

impl Edition {
    /// These packs as they would be with `changes`.
    pub(super) fn with(&self, changes: &[Change]) -> Result<Self, Diagnostics> {
        let patch: String = changes.iter().map(Change::patch).collect();
        let packs = Arc::new(self.packs.with(Source::new("trial.toml", &patch))?);
        Ok(Self { packs, arguments: self.arguments.clone(), trial: Some(patch) })
    }

    /// The changes that give each knob its value. One that is to stay as it is gets a change too, if
    /// it would otherwise inherit another's.
    pub fn changes_for(&self, settings: &[(&Knob, f64)]) -> Result<Vec<Change>, Diagnostics> {
        let (moved, kept): (Vec<_>, Vec<_>) = settings.iter().partition(|(knob, value)| knob.value != *value);
        let mut changes: Vec<_> = moved.iter().map(|&&(knob, value)| knob.change(value)).collect();
        let packs = self.with(&changes)?.packs;
        for &(knob, value) in kept {
            let entry = packs.content.find(knob.entry.section, &knob.entry.name)?;
            if entry.table.get(knob.key()).is_some_and(|node| node.number().is_ok_and(|now| now != value)) {
                changes.push(knob.change(value));
            }
        }
        Ok(changes)
    }
}
