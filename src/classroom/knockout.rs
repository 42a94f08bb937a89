//! The battles of a contest that are worth watching: a knockout among the best, and each entrant's best win.

use super::contest::{Contest, pair_number};
use crate::balance::{Showing, Standing, Tournament, reseat};
use crate::battle::{Battle, Side, Team};
use crate::diagnostic::{Diagnostics, Result};
use crate::engine::Engine;
use crate::engine::classroom::Bout;

/// How many meet in the knockout, if there are so many.
const FINALISTS: usize = 8;

/// Two entrants by their places in the standings, from 0. The first has the better of their match-up.
pub(crate) type Meeting = [usize; 2];

impl Contest {
    pub fn standings(&self) -> &[Standing] {
        self.tournament.as_ref().map_or(&[], |tournament| &tournament.standings)
    }

    /// The share of their battles that the one at a place has won against the one at another.
    pub fn win_rate(&self, [one, two]: Meeting) -> f64 {
        let rate = |tournament: &Tournament| {
            tournament.between(&tournament.standings[one], &tournament.standings[two]).score.win_rate().value
        };
        self.tournament.as_ref().map_or(0.5, rate)
    }

    /// The rounds of a knockout in which the best are kept apart for longest. Each match-up's winner goes on.
    pub fn knockout(&self) -> Vec<Vec<Meeting>> {
        let mut left = vec![0];
        while left.len() * 2 <= self.standings().len().min(FINALISTS) {
            let last = left.len() * 2 - 1;
            left = left.into_iter().flat_map(|place| [place, last - place]).collect();
        }
        let mut rounds = Vec::new();
        while left.len() > 1 {
            let meet = |two: &[usize]| {
                let (higher, lower) = (two[0].min(two[1]), two[0].max(two[1]));
                if self.win_rate([higher, lower]) >= 0.5 { [higher, lower] } else { [lower, higher] }
            };
            let round: Vec<_> = left.chunks(2).map(meet).collect();
            left = round.iter().map(|[winner, _]| *winner).collect();
            rounds.push(round);
        }
        rounds
    }

    /// The entrant at `place` against the highest that it has beaten in a fought battle, or else its neighbour.
    pub fn best_win(&self, place: usize) -> Meeting {
        let mut others = (0..self.standings().len()).filter(|&other| other != place);
        let beaten =
            others.find(|&other| self.first_win([place, other]).is_some_and(|(is_forfeit, _)| !is_forfeit));
        [place, beaten.unwrap_or(if place == 0 { 1 } else { place - 1 })]
    }

    fn numbers(&self, meeting: Meeting) -> [usize; 2] {
        meeting.map(|place| self.ranked[self.standings()[place].number])
    }

    /// The entrants of a meeting in the order in which they were paired, and which of them is its first.
    fn pair(&self, meeting: Meeting) -> ([usize; 2], Side) {
        let [one, two] = self.numbers(meeting);
        ([one.min(two), one.max(two)], if one < two { Side::One } else { Side::Two })
    }

    fn first_win(&self, meeting: Meeting) -> Option<(bool, u32)> {
        let (pair, side) = self.pair(meeting);
        self.pairings[pair_number(pair)].wins[side]
    }

    /// Which of the two has the first seat in the first battle that the first of them won, and its seed.
    pub fn battle_of(&self, meeting: Meeting) -> (Side, u64) {
        let (pair, side) = self.pair(meeting);
        let (first, seed) = self.setup.seeds(pair)(self.first_win(meeting).map_or(0, |(_, index)| index));
        (reseat(first, side), seed)
    }

    /// An engine in which a game can show the knockout.
    pub fn engine_for_game(&self) -> Result<Engine, Diagnostics> {
        let engine = Engine::for_class(self.setup.packs.clone())?;
        let bouts = |round: Vec<_>| round.into_iter().map(|meeting| self.bout(&engine, meeting)).collect();
        engine.set_knockout(self.knockout().into_iter().map(bouts).collect::<Result<_>>()?);
        Ok(engine)
    }

    /// The battle of a meeting in which `first` has the first seat, with `prepare` done to each champion.
    fn staged(
        &self,
        engine: &Engine,
        meeting: Meeting,
        first: Side,
        prepare: impl Fn(&mut Team, usize),
    ) -> Result<Battle> {
        let (numbers, plan) = (self.numbers(meeting), &self.setup.plan);
        let mut teams = engine.champions(numbers)?;
        teams.iter_mut().zip(numbers).for_each(|(team, number)| prepare(team, number));
        let terms = engine.terms(&plan.rules, &plan.strategies)?;
        Ok(engine.recorded_match_up(&teams[first], &teams[first.other()], &terms))
    }

    fn bout(&self, engine: &Engine, meeting: Meeting) -> Result<Bout> {
        let (setup, numbers, (first, seed)) = (&self.setup, self.numbers(meeting), self.battle_of(meeting));
        let battle = self.staged(engine, meeting, first, |team, number| {
            engine.rename(team, &setup.entrants[number].name);
            engine.lend_pictures(team, number);
        })?;
        // A script that goes by names might play another battle under these.
        let is_won = self.first_win(meeting).is_some_and(|(is_forfeit, _)| !is_forfeit)
            && battle.clone().play(seed).is_ok_and(|outcome| outcome.winner() == Some(first));
        Ok(Bout {
            names: numbers.map(|number| setup.entrants[number].name.clone()),
            champions: numbers.map(|number| setup.entrants[number].champion.clone()),
            win_rate: self.win_rate(meeting),
            battle: is_won.then_some((battle, seed)),
        })
    }

    /// Plays that battle of each meeting again, turn by turn.
    pub fn show(&self, meetings: &[Meeting]) -> Result<Vec<Showing>> {
        let mut kept = None;
        meetings.iter().map(|&meeting| self.show_one(self.setup.engine(&mut kept)?, meeting)).collect()
    }

    fn show_one(&self, engine: &Engine, meeting: Meeting) -> Result<Showing> {
        let (first, seed) = self.battle_of(meeting);
        let [one, two] = self.numbers(meeting).map(|number| &self.setup.entrants[number]);
        let battle = self.staged(engine, meeting, first, |team, number| {
            if one.champion == two.champion {
                engine.rename(team, &self.setup.entrants[number].name);
            }
        })?;
        engine.start_meter();
        Ok(Showing::of(battle, first, seed))
    }
}
