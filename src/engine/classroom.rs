//! Engines that load submissions beside the teacher's packs.

use std::sync::Arc;

use super::{Engine, Options};
use crate::api::testing::TestResult;
use crate::diagnostic::{Diagnostic, Diagnostics, Result};
use crate::pack::{Packs, extension};

impl Engine {
    /// Like `new`, but the teacher's content may lack names that submissions are to supply.
    pub(crate) fn for_class(packs: Arc<Packs>) -> Result<Self, Diagnostics> {
        let (engine, faults) = Self::with_faults(packs, Options::default())?;
        let is_in_content = |name: &str| extension(name) != "lua" && !name.ends_with("pack.toml");
        let is_awaited = |fault: &Diagnostic| {
            fault.missing_name().is_some()
                && fault.place().is_some_and(|place| is_in_content(&place.source.name))
        };
        faults.into_iter().filter(|fault| !is_awaited(fault)).collect::<Diagnostics>().or(engine)
    }

    /// An engine in which the teacher's tests meet the submission of `packs`, and that submission's faults.
    pub(crate) fn for_marking(packs: Packs) -> Result<(Self, Diagnostics), Diagnostics> {
        let engine = Self::with_scripts(Arc::new(packs), Options::default(), &mut Diagnostics::default())?;
        engine.begin_series();
        let faults = engine.api.load_submission(0);
        // The test that needs a faulty entry reads it again, and so learns why.
        engine.api.read_roster(&mut Diagnostics::default());
        Ok((engine, faults))
    }

    /// `results`, in which a file that did not load has given way to the tests that it would have had.
    pub(crate) fn list_tests(&self, results: impl Iterator<Item = TestResult>) -> Result<Vec<TestResult>> {
        let mut all = Vec::new();
        for result in results.collect::<Vec<_>>() {
            let mut files = self.packs().list.iter().flat_map(|pack| &pack.folder.tests);
            match files.find(|file| result.is_of_loading && file.name == result.file) {
                Some(file) => {
                    let listed = self.api.list_tests(file)?.into_iter();
                    all.extend(listed.map(|(name, max_points)| TestResult {
                        name,
                        max_points,
                        is_of_loading: false,
                        ..result.clone()
                    }));
                }
                None => all.push(result),
            }
        }
        Ok(all)
    }
}
