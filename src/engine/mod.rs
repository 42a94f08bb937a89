//! Packs and a sandbox made ready to run: the library's front door.

mod battles;
pub(crate) mod catalogue;
pub(crate) mod check;
pub(crate) mod classroom;
pub(crate) mod editor;
pub(crate) mod games;
pub(crate) mod library;

use std::rc::Rc;
use std::sync::Arc;

use crate::api::testing::TestResult;
use crate::api::{self, Api, Printer};
use crate::battle::Pace;
use crate::diagnostic::{Diagnostic, Diagnostics, Result, Source};
use crate::pack::{Packs, name_key};
use crate::roster::{Reader, Roster};
use crate::sandbox::Vm;

/// How an [`Engine`] runs scripts.
#[derive(Clone)]
pub struct Options {
    /// Where scripts' `print` goes. By default, nowhere.
    pub printer: Printer,
    /// Whether battles remember what hooks do, or explain it.
    pub pace: Pace,
}

impl Default for Options {
    fn default() -> Self {
        Self { printer: Rc::new(|_, _| {}), pace: Pace::default() }
    }
}

/// The packs' scripts, loaded and checked in a Lua VM. Each thread needs one of its own.
pub struct Engine {
    api: Rc<Api>,
    _vm: Vm,
}

impl Engine {
    /// Loads the scripts of `packs` and checks their content. The error has every fault found.
    pub fn new(packs: impl Into<Arc<Packs>>, options: Options) -> Result<Self, Diagnostics> {
        let (engine, faults) = Self::with_faults(packs.into(), options)?;
        faults.or(engine)
    }

    /// The same for one that only plays battles. The plain base is known to be sound, and they need little of it.
    pub(crate) fn for_battles(packs: Arc<Packs>, options: Options) -> Result<Self, Diagnostics> {
        if !packs.is_plain_base {
            return Self::new(packs, options);
        }
        let mut faults = packs.faults.clone();
        let engine = Self::with_scripts(packs, options, &mut faults)?;
        engine.api.read_roster(Roster::list, &mut faults);
        faults.or(engine)
    }

    /// An engine with all that is sound in `packs`, and the faults of the rest.
    fn with_faults(packs: Arc<Packs>, options: Options) -> Result<(Self, Diagnostics), Diagnostics> {
        let mut faults = packs.faults.clone();
        let engine = Self::with_scripts(packs, options, &mut faults)?;
        if engine.api.sandbox.overrun().is_some() {
            return Err(faults);
        }
        engine.api.read_roster(Roster::read, &mut faults);
        faults.keep(api::world::check_content(&engine.api));
        Ok((engine, faults))
    }

    /// An engine that has loaded the scripts, and has yet to read the content.
    fn with_scripts(packs: Arc<Packs>, options: Options, faults: &mut Diagnostics) -> Result<Self> {
        let vm = Vm::new(packs.limits, api::battle::atom_of)?;
        Ok(Self { api: Api::new(vm.sandbox.clone(), packs, options.printer, options.pace, faults)?, _vm: vm })
    }

    /// Leaves it for the system to free, when the process ends.
    pub(crate) fn keep_for_ever(&self) {
        std::mem::forget(self.api.sandbox.lua());
    }

    /// The packs that it has loaded.
    pub fn packs(&self) -> &Arc<Packs> {
        &self.api.packs
    }

    #[cfg(test)]
    pub(crate) fn api(&self) -> &Rc<Api> {
        &self.api
    }

    pub(crate) fn reader(&self) -> Reader<'_> {
        self.api.reader()
    }

    /// From now on all jobs together are bounded too, for a command in which a pack decides how many there are.
    pub(crate) fn begin_series(&self) {
        self.api.sandbox.begin_series();
    }

    /// Does `work` as one job, so that all the steps in it share one budget.
    pub(crate) fn job<T>(&self, work: impl FnOnce() -> T) -> T {
        self.api.sandbox.job(work)
    }

    /// A program in `scripts/battles`, by its name.
    pub fn program(&self, name: &str) -> Result<Arc<Source>> {
        let programs = || self.packs().list.iter().rev().flat_map(|pack| &pack.folder.programs);
        let found = programs().find(|(known, _)| name_key(known) == name_key(name.trim_end_matches(".lua")));
        let unknown = || Diagnostic::unknown("script", name, programs().map(|(name, _)| name));
        found.map(|(_, source)| source.clone()).ok_or_else(unknown)
    }

    /// Runs a script with the whole API. Beside its outcome is whether the seed had a part in it.
    pub fn run(&self, script: &Arc<Source>, seed: u64) -> (Result<()>, bool) {
        self.run_with(script, &[], seed)
    }

    /// Like [`run`](Self::run), with `arguments` as the script's `...` and `arg`.
    pub fn run_with(&self, script: &Arc<Source>, arguments: &[String], seed: u64) -> (Result<()>, bool) {
        self.api.run(script, arguments, seed)
    }

    /// Runs the Lua tests of the user's own packs that have `filter` in their name or their file's.
    pub fn run_tests(&self, filter: &str, seed: u64) -> impl Iterator<Item = TestResult> {
        let packs = self.packs();
        self.api.sandbox.begin_series();
        packs.tested().flat_map(move |index| {
            packs.list[index]
                .folder
                .tests
                .iter()
                .take_while(|_| !self.api.sandbox.is_series_over())
                .flat_map(move |file| self.api.run_tests(index, file, filter, seed))
                .map(|result| TestResult {
                    failure: self.store_pictures().err().or(result.failure),
                    ..result
                })
        })
    }
}
