//! Loads all that the packs define, tries it briefly, and gathers every fault.

mod ring;
mod strays;
mod trials;

use std::path::PathBuf;
use std::sync::Arc;

use super::{Engine, Options};
use crate::api::class::Class;
use crate::diagnostic::{Diagnostic, Diagnostics, Source};
use crate::limits::Limits;
use crate::pack::{Pack, Packs, Section};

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
    /// Checks the packs at `paths`; or the base pack, if they add none.
    pub fn of(paths: &[PathBuf], limits: Limits) -> Self {
        let (mut faults, mut unread) = (Diagnostics::default(), Diagnostics::default());
        let packs = faults.keep(Packs::load_readable(paths, limits, &mut unread));
        let loaded =
            packs.and_then(|packs| faults.keep(Engine::with_faults(Arc::new(packs), Options::default())));
        let engine = loaded.map(|(engine, of_loading)| {
            of_loading.into_iter().for_each(|fault| faults.push(fault));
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
        Self { faults: Diagnostics::from_iter(all).or(()).err().unwrap_or_default(), engine }
    }
}

/// Whether `fault` only misses a name that is written in a file that could not be read.
fn follows_from(fault: &Diagnostic, unread: &[&Source]) -> bool {
    let start =
        ["` does not exist", "` has no entry"].iter().find_map(|end| fault.message().strip_suffix(end));
    let missing = start.and_then(|start| start.split_once('`'));
    missing.is_some_and(|(_, name)| unread.iter().any(|file| file.text.contains(name)))
}

impl Engine {
    fn try_everything(&self, faults: &mut Diagnostics) {
        trials::try_battles(self, faults);
        self.try_games(faults);
        faults.keep(self.try_book_types());
        for pack in self.own_packs() {
            // Running these could take any time, but their syntax is quick to check.
            for script in pack.folder.programs.values().chain(&pack.folder.tests) {
                faults.keep(self.api.sandbox.load(script, &[]));
            }
            strays::find(pack, self.packs()).for_each(|warning| faults.push(warning));
        }
    }

    /// Runs `trials` and keeps their faults.
    fn gather(
        &self,
        trials: impl Iterator<Item = Result<(), impl Into<Diagnostics>>>,
        faults: &mut Diagnostics,
    ) {
        let mut overruns = 0;
        for outcome in trials {
            overruns += usize::from(faults.keep(outcome).is_none() && self.api.sandbox.overrun().is_some());
            if overruns == MOST_OVERRUNS {
                let warning = format!(
                    "{MOST_OVERRUNS} trials ran into a limit, so the rest of their kind were left out"
                );
                return faults.push(Diagnostic::warning(warning));
            }
        }
    }

    pub(crate) fn own_packs(&self) -> impl Iterator<Item = &Pack> {
        self.packs().own().map(|index| &*self.packs().list[index])
    }

    fn try_games(&self, faults: &mut Diagnostics) {
        let games = || self.packs().content.entries(Section::Games);
        let mut unlisted = String::new();
        let mut names = Vec::new();
        for class in self.api.classes.named("World").iter().filter(|class| self.is_own(class.pack)) {
            let is_of_class =
                |name: Option<&str>| name.is_some_and(|name| name.eq_ignore_ascii_case(&class.name));
            let mut entries = games().filter(|game| is_of_class(game.table["type"].text().ok())).peekable();
            if entries.peek().is_some() {
                names.extend(entries.map(|game| game.name.as_str()));
            } else if let Some(place) = class.place.as_ref().filter(|_| self.stands_alone(class)) {
                let heading = format!("[games.{}]", crate::pack::toml::write_key(&class.name));
                let warning = Diagnostic::warning(format!("the game `{}` has no entry", class.name));
                faults.push(
                    warning.at(place).hint(format!("to play it, add `{heading}` to a TOML file in content/")),
                );
                unlisted += &format!("{heading}\n");
            }
        }
        let own = games().filter(|game| self.is_own(Some(game.pack)) || names.contains(&game.name.as_str()));
        self.gather(own.map(|game| self.try_game(&game.name)), faults);
        if !unlisted.is_empty() {
            self.try_added_games(unlisted, faults);
        }
    }

    /// Whether a world is what its script returns, and no other script uses it as a screen or a parent.
    fn stands_alone(&self, class: &Class) -> bool {
        let scripts = || self.own_packs().flat_map(|pack| &pack.folder.scripts);
        let Some(place) = &class.place else { return false };
        let Some((module, source)) = scripts().find(|(_, source)| Arc::ptr_eq(source, &place.source)) else {
            return false;
        };
        let requires_it = |line: &str| line.contains("require") && line.replace('.', "/").contains(module);
        source.text.matches("World:extend").count() <= 1
            && !scripts().any(|(_, other)| other.text.lines().any(requires_it))
    }

    fn try_added_games(&self, entries: String, faults: &mut Diagnostics) {
        let added = self.packs().with(Source::new("<a trial>.toml", entries));
        let Ok((engine, _)) = added.and_then(|packs| Self::with_faults(packs.into(), Options::default()))
        else {
            return;
        };
        let games = engine.packs().content.entries(Section::Games);
        let added = games.filter(|game| game.pack == self.packs().list.len());
        engine.gather(added.map(|game| engine.try_game(&game.name)), faults);
    }
}
