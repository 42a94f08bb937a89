//! Loads all that the packs define, tries it briefly, and gathers every fault.

mod assets;
mod game_lints;
mod games;
mod lints;
mod sparring;
mod trials;
mod unloaded_files;

use std::path::PathBuf;
use std::sync::Arc;

use super::{Engine, Options};
use crate::diagnostic::{Diagnostic, Diagnostics, Source};
use crate::limits::Limits;
use crate::pack::Packs;

/// Each trial that runs into a limit can take seconds, so they end after this many.
const MOST_OVERRUNS: usize = 10;

/// What a check found.
pub(crate) struct Checkup {
    /// Warnings and then errors, each in the order of their places.
    pub faults: Diagnostics,
    /// All that could be loaded, if anything could.
    pub engine: Option<Engine>,
}

impl Checkup {
    /// Checks the packs at `paths`; or the base pack, if they add none. `adjust` may change their values first.
    pub fn of(
        paths: &[PathBuf],
        limits: Limits,
        adjust: impl FnOnce(Packs) -> Result<Arc<Packs>, Diagnostics>,
    ) -> Self {
        let (mut faults, mut unread) = (Diagnostics::default(), Diagnostics::default());
        let packs = faults.keep(Packs::load_readable(paths, limits, &mut unread).and_then(adjust));
        let loaded = packs.and_then(|packs| faults.keep(Engine::with_faults(packs, Options::default())));
        let engine = loaded.map(|(engine, of_loading)| {
            faults.extend(of_loading);
            engine.try_everything(&mut faults);
            engine
        });
        let mut unread_files: Vec<_> =
            unread.iter().filter_map(|fault| Some(&*fault.place()?.source)).collect();
        unread_files.dedup_by_key(|file| std::ptr::from_ref(*file));
        let mut all: Vec<_> =
            faults.into_iter().filter(|fault| !follows_from(fault, &unread_files)).collect();
        all.extend(unread);
        all.sort_by_cached_key(|fault| {
            (!fault.is_warning(), fault.place().map(|place| (place.source.name.clone(), place.span.start)))
        });
        Self { faults: Diagnostics::from_iter(all).distinct(), engine }
    }
}

/// Whether `fault` only misses a name that is written in a file that could not be read.
fn follows_from(fault: &Diagnostic, unread: &[&Source]) -> bool {
    fault.missing_name().is_some_and(|name| unread.iter().any(|file| file.text.contains(name)))
}

impl Engine {
    fn try_everything(&self, faults: &mut Diagnostics) {
        self.api.sandbox.begin_series();
        faults.extend(self.reader().misspelt_names());
        trials::try_battles(self, faults);
        self.try_games(faults);
        faults.keep(self.try_book_types());
        faults.extend(self.uncalled_questions());
        for pack in self.packs().own_packs() {
            // Running these could take any time, but their syntax is quick to check.
            for script in pack.folder.programs.values().chain(&pack.folder.tests) {
                faults.keep(self.api.sandbox.load(script, &[]));
            }
            faults.extend(unloaded_files::find(pack, self.packs()));
        }
    }

    /// Runs `trials` and keeps their faults.
    fn gather(
        &self,
        mut trials: impl Iterator<Item = Result<(), impl Into<Diagnostics>>>,
        faults: &mut Diagnostics,
    ) {
        let mut overruns = 0;
        while !self.api.sandbox.is_series_over()
            && let Some(outcome) = trials.next()
        {
            overruns += usize::from(faults.keep(outcome).is_none() && self.api.sandbox.overrun().is_some());
            if overruns == MOST_OVERRUNS {
                let warning = format!(
                    "{MOST_OVERRUNS} trials ran into a limit, so the rest of their kind were left out"
                );
                return faults.push(Diagnostic::warning(warning));
            }
        }
    }
}
