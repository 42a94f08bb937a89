//! A tournament among the submissions in an inbox.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use super::admission::Entrant;
use super::pairing::{ContestSetup, Faults, Pairing};
use super::threads::share_out;
use crate::balance::{Conditions, Plan, Tournament};
use crate::diagnostic::{Diagnostic, Diagnostics, Result};
use crate::engine::Engine;
use crate::pack::{Packs, name_key};

pub(crate) struct Contest {
    pub(super) setup: ContestSetup,
    /// By `pair_number`.
    pub(super) pairings: Vec<Pairing>,
    pub conditions: Conditions,
    /// The numbers of the entrants that have stayed in, in the order in which the tournament numbers them.
    pub(super) ranked: Vec<usize>,
    /// None, unless two have.
    pub tournament: Option<Tournament>,
    /// Each submission that is out, and why.
    pub excluded: Vec<(String, Diagnostic)>,
    /// For each of the entrants.
    forfeits: Vec<Faults>,
    pub voided: Faults,
}

/// Every two of so many, the lower first.
fn pairs(count: usize) -> impl Iterator<Item = [usize; 2]> {
    (0..count).flat_map(|high| (0..high).map(move |low| [low, high]))
}

pub(super) fn pair_number([low, high]: [usize; 2]) -> usize {
    high * (high - 1) / 2 + low
}

impl Contest {
    /// Plays the submissions that have these names and paths. `on_progress` is told what share is done.
    pub fn of(
        teachers: &Packs,
        inbox: &[(String, PathBuf)],
        plan: Plan,
        on_progress: impl Fn(f64) + Sync,
    ) -> Result<Self, Diagnostics> {
        if plan.strategies.len() > 1 {
            return Err(Diagnostic::new("everyone in a contest has the same strategy").into());
        }
        let mut teachers = teachers.clone();
        // No one hook may outlast what all of a battle's have together.
        teachers.limits.hook_steps = teachers.limits.hook_steps.min(teachers.limits.contest_steps);
        let terms = Engine::for_class(Arc::new(teachers.clone()))?.terms(&plan.rules, &plan.strategies)?;
        let admit = |(): &mut (), (name, path): &(String, PathBuf)| {
            Entrant::admit(&teachers, &plan, name, path).map_err(|fault| (name.clone(), fault))
        };
        let (mut entrants, mut excluded) = (Vec::new(), Vec::new());
        for admitted in share_out(inbox, plan.threads, admit)? {
            admitted.map_or_else(|refusal| excluded.push(refusal), |entrant| entrants.push(entrant));
        }
        let weak_play = entrants.iter().any(|entrant| entrant.is_played_weakly);
        let conditions = Conditions { weak_play, ..Conditions::of(&terms, plan.seed) };
        teachers.submissions = entrants.iter().map(|entrant| entrant.home.clone()).collect();
        let setup = ContestSetup { packs: Arc::new(teachers), plan, entrants };
        let pairings = play_all(&setup, on_progress)?;

        let count = setup.entrants.len();
        let mut too_slow = vec![None; count];
        for (pair, pairing) in pairs(count).zip(&pairings) {
            if let Some((side, fault)) = &pairing.too_slow {
                too_slow[pair[*side]].get_or_insert(fault);
            }
        }
        excluded.extend(
            setup
                .entrants
                .iter()
                .zip(&too_slow)
                .filter_map(|(one, fault)| Some((one.name.clone(), (*fault)?.clone()))),
        );
        excluded.sort_by_key(|(name, _)| name_key(name));
        let ranked: Vec<_> = (0..count).filter(|&number| too_slow[number].is_none()).collect();
        let (mut forfeits, mut voided, mut scores) =
            (vec![Faults::default(); count], Faults::default(), Vec::new());
        for pair in pairs(ranked.len()).map(|pair| pair.map(|index| ranked[index])) {
            let pairing = pairings[pair_number(pair)].clone();
            pair.into_iter().zip(pairing.forfeits).for_each(|(number, lost)| forfeits[number].add(lost));
            voided.add(pairing.voided);
            scores.push(pairing.score);
        }
        let sides =
            ranked.iter().map(|&number| &setup.entrants[number]).map(|one| (one.name.as_str(), one.max_hp));
        let tournament = (ranked.len() > 1).then(|| Tournament::of_scores(sides, scores, conditions.clone()));
        Ok(Self { setup, pairings, conditions, ranked, tournament, excluded, forfeits, voided })
    }

    /// The champion of the entrant that has this number in the tournament, and the battles that it has forfeited.
    pub fn entrant(&self, number: usize) -> (&str, &Faults) {
        (&self.setup.entrants[self.ranked[number]].champion, &self.forfeits[self.ranked[number]])
    }
}

fn play_all(setup: &ContestSetup, on_progress: impl Fn(f64) + Sync) -> Result<Vec<Pairing>> {
    let pairs: Vec<_> = pairs(setup.entrants.len()).collect();
    let (is_out, done): (Vec<_>, _) =
        (setup.entrants.iter().map(|_| AtomicBool::new(false)).collect(), AtomicUsize::new(0));
    let play = |kept: &mut Option<Engine>, &pair: &[usize; 2]| {
        on_progress(done.fetch_add(1, Relaxed) as f64 / pairs.len() as f64);
        if pair.iter().any(|&number| is_out[number].load(Relaxed)) {
            return Ok(Pairing::default());
        }
        let pairing = setup.play(setup.engine(kept)?, pair)?;
        pairing.too_slow.iter().for_each(|(side, _)| is_out[pair[*side]].store(true, Relaxed));
        Ok(pairing)
    };
    share_out(&pairs, setup.plan.threads, play)?.into_iter().collect()
}
