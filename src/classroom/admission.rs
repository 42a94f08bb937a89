//! Tries each submission alone, before it may share an engine with others.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use cpu_time::ThreadTime;

use crate::balance::{Plan, is_played_weakly};
use crate::diagnostic::{Diagnostic, Diagnostics, Result};
use crate::engine::Engine;
use crate::limits::{MEGABYTE, exceeded};
use crate::pack::{Packs, Submission};

/// So many submissions at least fit into the memory of one engine.
const SHARES_OF_MEMORY: usize = 32;

#[derive(Clone)]
pub(crate) struct Entrant {
    /// The submission's.
    pub name: String,
    /// The name of the monster or team that it enters.
    pub champion: String,
    pub(super) max_hp: i64,
    pub(super) is_played_weakly: bool,
    /// The packs as it sees them.
    pub(super) home: Arc<Packs>,
}

impl Entrant {
    /// The error says why it is kept out.
    pub(super) fn admit(teachers: &Packs, plan: &Plan, name: &str, path: &Path) -> Result<Self> {
        let Submission { name, pack, mut faults } = Submission::read(name, path, &teachers.limits);
        let (home, limits) = (Arc::new(teachers.home_of(pack?)), &teachers.limits);
        let engine =
            Engine::for_class(Arc::new(Packs { submissions: vec![home.clone()], ..teachers.clone() }))?;
        let (memory, started) = (engine.memory(), ThreadTime::try_now());
        engine.begin_series();
        let of_loading = engine.load_submission(0);
        let elapsed = started.and_then(|started| started.try_elapsed()).unwrap_or_default();
        // Each thread loads it again, and with others.
        if elapsed > Duration::from_millis(limits.milliseconds as u64) / 2 {
            let slow = || exceeded("its scripts take too long to load", "milliseconds", limits.milliseconds);
            return Err(of_loading.first().cloned().unwrap_or_else(slow));
        }
        if engine.memory().saturating_sub(memory)
            > limits.memory_megabytes.saturating_mul(MEGABYTE) / SHARES_OF_MEMORY
        {
            let what = format!("its scripts keep more than a {SHARES_OF_MEMORY}nd of the memory");
            return Err(exceeded(what, "memory_megabytes", limits.memory_megabytes));
        }
        faults.extend(home.faults.clone());
        let team = engine.champion(0).map_err(|fault| cause_of(fault, &faults))?;
        let terms = engine.terms(&plan.rules, &plan.strategies)?;
        engine.start_meter();
        engine
            .match_up(&team, &team, &terms)
            .start(plan.seed)
            .map_err(|fault| fault.maybe_at(home.champion().ok().map(|entry| &entry.place)))?;
        let max_hp = team.members.iter().map(|member| i64::from(member.max_hp)).sum();
        Ok(Self {
            name,
            champion: team.name().to_owned(),
            max_hp,
            is_played_weakly: is_played_weakly(&team, &terms),
            home,
        })
    }
}

/// `fault`; or, if it only misses something, the fault of a file that could not be read.
fn cause_of(fault: Diagnostic, unread: &Diagnostics) -> Diagnostic {
    let is_lack = fault.place().is_none() || fault.missing_name().is_some();
    let has_it = |cause: &&Diagnostic| {
        fault
            .missing_name()
            .is_none_or(|name| cause.place().is_some_and(|place| place.source.text.contains(name)))
    };
    unread.iter().find(has_it).filter(|_| is_lack).cloned().unwrap_or(fault)
}
