//! Plays the battles of two entrants. A script's fault forfeits a battle for its author.

use std::sync::Arc;
use std::time::Duration;

use cpu_time::ThreadTime;

use super::admission::Entrant;
use crate::balance::{Plan, Score, reseat};
use crate::battle::Side;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::Engine;
use crate::limits::exceeded;
use crate::pack::Packs;

/// One that runs into a limit in so many of its first battles would in all, and slowly.
const FIRST_BATTLES: u32 = 4;
/// The time that a match-up has besides that of its battles, for scripts that run for the first time.
const WARM_UP: Duration = Duration::from_millis(250);

/// All that the threads of a contest share.
pub(super) struct ContestSetup {
    /// The teacher's, with each entrant as the submission of its number.
    pub packs: Arc<Packs>,
    pub plan: Plan,
    pub entrants: Vec<Entrant>,
}

/// Battles that ended in a fault, and the first such fault.
#[derive(Clone, Default)]
pub(crate) struct Faults {
    pub battles: u64,
    pub first: Option<Diagnostic>,
}

impl Faults {
    pub(super) fn add(&mut self, more: Self) {
        self.battles += more.battles;
        self.first = self.first.take().or(more.first);
    }
}

/// How a match-up went. Its sides are the two entrants, whichever seats they had.
#[derive(Clone, Default)]
pub(super) struct Pairing {
    pub score: Score,
    pub forfeits: [Faults; 2],
    /// Draws, for a fault in none of the students' scripts.
    pub voided: Faults,
    /// The one whose scripts took too long, and so ended the match-up.
    pub too_slow: Option<(Side, Diagnostic)>,
    /// The number of each one's first win: a fought one, if it has any.
    pub wins: [Option<(bool, u32)>; 2],
}

impl ContestSetup {
    /// A thread's engine, which is made afresh when it has loaded too much.
    pub fn engine<'a>(&self, kept: &'a mut Option<Engine>) -> Result<&'a Engine> {
        let engine = kept.take().filter(|engine| !engine.is_full_of_submissions());
        Ok(kept.insert(engine.map_or_else(|| Engine::for_class(self.packs.clone()), Ok)?))
    }

    /// Who has the first seat in the pair's battle `index`, and its seed. Only the names decide them.
    pub fn seeds(&self, pair: [usize; 2]) -> impl Fn(u32) -> (Side, u64) {
        self.plan.seeds(pair.map(|number| self.entrants[number].name.as_str()))
    }

    pub fn play(&self, engine: &Engine, pair: [usize; 2]) -> Result<Pairing> {
        let (mut pairing, seeds) = (Pairing::default(), self.seeds(pair));
        let ([one, two], terms) =
            (engine.champions(pair)?, engine.terms(&self.plan.rules, &self.plan.strategies)?);
        let mut battles = [engine.match_up(&one, &two, &terms), engine.match_up(&two, &one, &terms)];
        let (clock, mut has_rolled, mut overruns) = (Clock::start(engine), false, [0; 2]);
        for index in 0..self.plan.battle_count() {
            let (first, seed) = seeds(index);
            let battle = &mut battles[first];
            let given_up = Side::BOTH.into_iter().find(|&side| overruns[side] == FIRST_BATTLES);
            engine.start_meter();
            let outcome = given_up.is_none().then(|| battle.play(seed));
            has_rolled |= battle.rolled_dice();
            if let Some((author, fault)) = clock.too_slow(engine, index + 1) {
                pairing.too_slow = Some((if author == pair[0] { Side::One } else { Side::Two }, fault));
                break;
            }
            let (winner, fault) = match outcome {
                Some(Ok(outcome)) => (outcome.winner().map(|seat| reseat(seat, first)), None),
                Some(Err(fault)) => {
                    let author = engine.author_of(&fault);
                    let loser = Side::BOTH.into_iter().find(|&side| Some(pair[side]) == author);
                    loser.inspect(|&loser| {
                        overruns[loser] += u32::from(index < FIRST_BATTLES && engine.has_overrun())
                    });
                    (loser.map(Side::other), Some(Some(fault)))
                }
                None => (given_up.map(Side::other), Some(None)),
            };
            pairing.score.count_battle(fault.is_none().then_some(&*battle), first, winner);
            if let Some(winner) = winner {
                let win = (fault.is_some(), index);
                pairing.wins[winner] = Some(pairing.wins[winner].map_or(win, |earlier| earlier.min(win)));
            }
            if let Some(first_fault) = fault {
                let faults =
                    winner.map_or(&mut pairing.voided, |winner| &mut pairing.forfeits[winner.other()]);
                faults.add(Faults { battles: 1, first: first_fault });
            }
            if index == 1 && !has_rolled {
                pairing.score.is_exact = true;
                break;
            }
        }
        Ok(pairing)
    }
}

/// Steps miss a script whose every step is costly.
struct Clock(std::time::Instant, Option<ThreadTime>);

impl Clock {
    fn start(engine: &Engine) -> Self {
        engine.forget_script_times();
        Self(std::time::Instant::now(), ThreadTime::try_now().ok())
    }

    /// The submission that has had most of the time, if that is more than so many battles may take.
    fn too_slow(&self, engine: &Engine, battles: u32) -> Option<(usize, Diagnostic)> {
        let limit = engine.packs().limits.contest_milliseconds;
        let allowed = Duration::from_millis(limit as u64).saturating_mul(battles).saturating_add(WARM_UP);
        let elapsed = Some(self.0.elapsed()).filter(|elapsed| *elapsed > allowed)?;
        // The wall's clock is cheap to read, but a busy machine is not the script's fault.
        self.1?.try_elapsed().ok().filter(|used| *used > allowed)?;
        let (author, time, place) = engine.slowest_author()?;
        let fault = exceeded("its scripts take too long", "contest_milliseconds", limit);
        (time > elapsed / 2).then(|| (author, fault.maybe_at(place.as_ref())))
    }
}
