//! Engines that load submissions beside the teacher's packs.

use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use super::{Engine, Options};
pub(crate) use crate::api::battle::Bout;
use crate::api::testing::TestResult;
use crate::api::world::open_asset;
use crate::battle::{Pace, Side, Team};
use crate::diagnostic::{Diagnostic, Diagnostics, Place, Result};
use crate::limits::MEGABYTE;
use crate::pack::{Asset, Packs, extension};
use crate::roster::Roster;

/// A hook that is not run in Lua takes no steps, so what one submission may do would depend on what has been played before.
fn plain() -> Options {
    Options { pace: Pace::Plain, ..Options::default() }
}

impl Engine {
    /// Like `new`, but the teacher's content may lack names that submissions are to supply.
    pub(crate) fn for_class(packs: Arc<Packs>) -> Result<Self, Diagnostics> {
        let (engine, faults) = Self::with_faults(packs, plain())?;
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
        engine.api.read_roster(Roster::read, &mut Diagnostics::default());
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

    /// Loads the submission of this number, unless that has been done, and returns its faults.
    pub(crate) fn load_submission(&self, number: usize) -> Diagnostics {
        self.api.load_submission(number)
    }

    /// The monster or team that a submission enters.
    pub(crate) fn champion(&self, number: usize) -> Result<Team> {
        self.load_submission(number);
        let reader = self.api.reader_for(Some(number));
        reader.team(&reader.packs.champion()?.name)
    }

    /// Two submissions' champions. Each has the stats that the other declares too, as a foe at home would.
    pub(crate) fn champions(&self, numbers: [usize; 2]) -> Result<[Team; 2]> {
        let mut teams = [self.champion(numbers[0])?, self.champion(numbers[1])?];
        for side in Side::BOTH {
            self.api.reader_for(Some(numbers[side.other()])).add_stats(&mut teams[side])?;
        }
        Ok(teams)
    }

    pub(crate) fn rename(&self, team: &mut Team, name: &str) {
        team.name = self.api.bridge.host.name(name);
        if team.is_lone_monster {
            Rc::make_mut(&mut team.members[0]).sheet.name = team.name.clone();
        }
    }

    /// Lets a game find the pictures of a submission's champion, and leaves out those that are faulty.
    pub(crate) fn lend_pictures(&self, team: &mut Team, number: usize) {
        let host = &self.api.bridge.host;
        for member in team.members.iter_mut().map(Rc::make_mut) {
            let image = member.image.map(|image| Asset::Image.of_submission(number, &host.text(image)));
            let sound = image.filter(|image| open_asset(&self.api, Asset::Image, image).is_ok());
            member.image = sound.map(|image| host.symbol(&image));
        }
    }

    pub(crate) fn set_knockout(&self, rounds: Vec<Vec<Bout>>) {
        self.api.knockout.replace(rounds);
    }

    /// Roughly the bytes that the scripts keep.
    pub(crate) fn memory(&self) -> usize {
        self.api.sandbox.memory_kept()
    }

    /// Whether two more submissions might leave their battles too little memory.
    pub(crate) fn is_full_of_submissions(&self) -> bool {
        let most = self.packs().limits.memory_megabytes.saturating_mul(MEGABYTE) / 4;
        self.is_crowded() || (self.api.sandbox.lua().used_memory() > 2 * most && self.memory() > most)
    }

    /// Gives each submission its steps for one battle.
    pub(crate) fn start_meter(&self) {
        self.api.meter.start();
    }

    pub(crate) fn forget_script_times(&self) {
        self.api.meter.forget_times();
    }

    /// The submission whose scripts have taken longest since then, how long, and its hook that ran last.
    pub(crate) fn slowest_author(&self) -> Option<(usize, Duration, Option<Place>)> {
        self.api.slowest_author()
    }

    /// The submission that is to blame for the fault of the last battle.
    pub(crate) fn author_of(&self, fault: &Diagnostic) -> Option<usize> {
        self.api.author_of(fault)
    }

    /// Whether the last battle ran into a limit.
    pub(crate) fn has_overrun(&self) -> bool {
        self.api.sandbox.overrun().is_some()
    }
}
