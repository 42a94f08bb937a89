//! What `check` found, in a line or as JSON.

use serde::Serialize;

use super::count;
use crate::diagnostic::{Diagnostic, Place};
use crate::engine::Engine;
use crate::engine::check::Checkup;
use crate::pack::Section;

#[derive(Serialize)]
pub(crate) struct CheckReport<'a> {
    pub errors: usize,
    warnings: usize,
    diagnostics: Vec<DiagnosticJson<'a>>,
    #[serde(skip)]
    engine: Option<&'a Engine>,
}

#[derive(Serialize)]
pub(crate) struct DiagnosticJson<'a> {
    severity: &'static str,
    message: &'a str,
    file: Option<&'a str>,
    line: Option<usize>,
    column: Option<usize>,
    help: Option<&'a str>,
    notes: &'a [String],
}

impl<'a> From<&'a Diagnostic> for DiagnosticJson<'a> {
    fn from(fault: &'a Diagnostic) -> Self {
        Self {
            severity: if fault.is_warning() { "warning" } else { "error" },
            message: fault.message(),
            file: fault.place().map(|place| place.source.name.as_str()),
            line: fault.place().map(Place::line),
            column: fault.place().map(Place::column),
            help: fault.help(),
            notes: fault.notes(),
        }
    }
}

impl<'a> CheckReport<'a> {
    pub fn of(Checkup { faults, engine }: &'a Checkup) -> Self {
        let warnings = faults.iter().filter(|fault| fault.is_warning()).count();
        let diagnostics = faults.iter().map(DiagnosticJson::from).collect();
        Self { errors: faults.len() - warnings, warnings, diagnostics, engine: engine.as_ref() }
    }

    /// Such as "Checked mine (3 monsters, 2 scripts): 1 error, 0 warnings".
    pub fn summary(&self) -> String {
        let verdict = match (self.errors as u64, self.warnings as u64) {
            (0, 0) => "no faults".to_owned(),
            (errors, warnings) => format!("{}, {}", count(errors, "error"), count(warnings, "warning")),
        };
        let Some(engine) = self.engine else { return format!("Could not load the packs: {verdict}") };
        let packs = engine.packs();
        let names: Vec<_> = packs.own_packs().map(|pack| pack.name.as_str()).collect();
        let monsters =
            packs.content.entries(Section::Monsters).filter(|entry| packs.own().contains(&entry.pack));
        let scripts: usize = packs.own_packs().map(|pack| pack.folder.scripts.len()).sum();
        let (monsters, scripts) =
            (count(monsters.count() as u64, "monster"), count(scripts as u64, "script"));
        format!("Checked {} ({monsters}, {scripts}): {verdict}", names.join(", "))
    }
}
