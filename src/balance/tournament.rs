//! Everyone against everyone, or some against others.

use super::field::Field;
use super::play::{Contender, Lineup};
use super::statistics::Confidence;
use super::{Conditions, Estimate, Lab, Performance, Plan, Score, Version};
use crate::battle::Side;
use crate::diagnostic::{Diagnostic, Diagnostics, Result};
use crate::matrix_game::MatrixGame;

/// Who did how well in all the match-ups among some monsters or teams.
#[derive(Clone, Debug)]
pub struct Tournament {
    /// The strongest first.
    pub standings: Vec<Standing>,
    /// If the entrants met these and not each other: the strongest first.
    pub(crate) foes: Vec<Standing>,
    pub(crate) conditions: Conditions,
    /// Why there are no pick rates, if there are none.
    pub(crate) pick_fault: Option<Diagnostic>,
    field: Field,
    /// In the order of the field's pairs.
    scores: Vec<Score>,
}

/// One entrant's result.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Standing {
    /// The monster or team.
    pub name: String,
    /// The mean of its win rates against each of the others.
    pub win_rate: Estimate,
    /// How often players who want to win, and cannot see each other's pick, would pick it.
    /// There is none if hundreds are so even that it would take too long to work out.
    pub pick_rate: Option<f64>,
    /// Its members' together.
    max_hp: i64,
    /// Its place among the names that were given.
    pub(crate) number: usize,
}

/// Two entrants, and their battles.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MatchUp<'a> {
    /// The two.
    pub sides: [&'a Standing; 2],
    /// How it went, for the first of them.
    pub score: Score,
}

impl MatchUp<'_> {
    /// The share of its health that one of the two has left when it wins, on average.
    pub fn health_share(&self, winner: Side) -> Option<f64> {
        self.score.health_left(winner).map(|health| health / self.sides[winner].max_hp as f64)
    }

    /// The same, as one of the two sees it.
    pub(crate) fn seen_by(self, side: Side) -> Self {
        let score = if side == Side::One { self.score } else { self.score.reversed() };
        Self { sides: [self.sides[side], self.sides[side.other()]], score }
    }
}

impl Tournament {
    /// One that was played elsewhere, by entrants with these names and this health. `scores` has each
    /// entrant's against each earlier one, as the earlier sees it.
    pub(crate) fn of_scores<'a>(
        entrants: impl Iterator<Item = (&'a str, i64)>,
        scores: Vec<Score>,
        conditions: Conditions,
    ) -> Self {
        let (contenders, max_hps): (Vec<_>, _) =
            entrants.map(|(name, max_hp)| (Contender::new(name, Lineup::AsWritten), max_hp)).unzip();
        Self::ranking(Field { entrant_count: contenders.len(), contenders }, max_hps, scores, conditions)
    }

    fn ranking(field: Field, max_hps: Vec<i64>, scores: Vec<Score>, conditions: Conditions) -> Self {
        let standing = |(number, win_rate): (usize, _)| {
            let name = field.contenders[number].name.clone();
            Standing { name, win_rate, pick_rate: None, max_hp: max_hps[number], number }
        };
        let mut standings: Vec<_> =
            win_rates(&field, &scores).into_iter().enumerate().map(standing).collect();
        let foes = standings.split_off(field.entrant_count);
        let mut tournament = Tournament { standings, foes, conditions, pick_fault: None, field, scores };
        match tournament.pick_rates() {
            Ok(rates) => {
                tournament.standings.iter_mut().zip(rates).for_each(|(one, rate)| one.pick_rate = Some(rate))
            }
            Err(fault) => tournament.pick_fault = Some(fault),
        }
        for standings in [&mut tournament.standings, &mut tournament.foes] {
            standings.sort_by(|one, two| two.win_rate.value.total_cmp(&one.win_rate.value));
        }
        tournament
    }

    fn score(&self, one: usize, two: usize) -> Score {
        let score = self.scores[self.field.pair_number(one, two)];
        if one < two { score } else { score.reversed() }
    }

    /// The match-up of two who have met.
    pub(crate) fn between<'a>(&self, one: &'a Standing, two: &'a Standing) -> MatchUp<'a> {
        MatchUp { sides: [one, two], score: self.score(one.number, two.number) }
    }

    /// Those whom the entrants have met, the strongest first.
    pub(crate) fn opponents(&self) -> &[Standing] {
        if self.foes.is_empty() { &self.standings } else { &self.foes }
    }

    /// Each match-up once, with the higher in the standings first.
    pub fn match_ups(&self) -> impl Iterator<Item = MatchUp<'_>> + Clone {
        self.standings.iter().zip(1..).flat_map(|(one, below)| {
            let opponents = if self.foes.is_empty() { &self.standings[below..] } else { &self.foes };
            opponents.iter().map(|two| self.between(one, two))
        })
    }

    /// An entrant's match-ups, with the strongest foe first.
    pub(crate) fn match_ups_of<'a>(&'a self, one: &'a Standing) -> impl Iterator<Item = MatchUp<'a>> {
        self.opponents().iter().filter(|two| two.number != one.number).map(|two| self.between(one, two))
    }

    pub(crate) fn match_up_count(&self) -> u64 {
        self.scores.len() as u64
    }

    /// How many battles were played.
    pub fn battles(&self) -> u64 {
        self.scores.iter().map(|score| u64::from(score.battles())).sum()
    }

    pub(crate) fn draw_rate(&self) -> f64 {
        Performance::of(&self.scores).draw_rate
    }

    /// The Nash mix, for each entrant in the order in which they were named.
    fn pick_rates(&self) -> Result<Vec<f64>> {
        let (rows, columns) = (self.standings.len(), self.opponents().len());
        let first_column = if self.foes.is_empty() { 0 } else { rows };
        let payoff = |one, column| {
            let two = first_column + column;
            if one == two { 0.0 } else { self.score(one, two).lead() }
        };
        MatrixGame { rows, columns, payoff }.most_even_rows()
    }
}

impl Lab {
    /// Plays each of these monsters or teams against each of the others.
    ///
    /// ```
    /// use codemon::{Lab, Limits, Packs, Plan};
    ///
    /// let lab = Lab::new(Packs::load(&[] as &[&str], Limits::default())?, Plan::default())?;
    /// assert_eq!(lab.tournament(&["Scheme", "C"])?.standings[0].name, "C");
    /// assert_eq!(lab.odds("Scheme", "C")?.score.win_rate().value, 0.0);
    /// # Ok::<(), codemon::Diagnostics>(())
    /// ```
    pub fn tournament(&self, names: &[impl AsRef<str>]) -> Result<Tournament, Diagnostics> {
        self.tournament_against(names, &[])
    }

    /// If there are any `foes`, those that are named meet each of them, and not each other.
    pub(crate) fn tournament_against(
        &self,
        names: &[impl AsRef<str>],
        foes: &[String],
    ) -> Result<Tournament, Diagnostics> {
        let field = self.field(names, foes)?;
        self.workers.expect(&self.plan, 0);
        let (scores, _) = self.play_field(&self.version, &self.plan, &field)?;
        let engine = self.engine()?;
        let max_hp = |one: &Contender| {
            Ok(one.team(&engine)?.members.iter().map(|member| i64::from(member.max_hp)).sum())
        };
        let max_hps = field.contenders.iter().map(max_hp).collect::<Result<_>>()?;
        let conditions = self.conditions(&self.version, &field.contenders)?;
        Ok(Tournament::ranking(field, max_hps, scores, conditions))
    }

    /// The score of each pair, and the win rate of each contender.
    pub(super) fn play_field(
        &self,
        version: &Version,
        plan: &Plan,
        field: &Field,
    ) -> Result<(Vec<Score>, Vec<Estimate>)> {
        let pairs = field.pairs();
        let scores = self
            .scores(version, plan, pairs.len(), |index| pairs[index].map(|side| &field.contenders[side]))?;
        drop(pairs);
        let win_rates = win_rates(field, &scores);
        Ok((scores, win_rates))
    }
}

fn win_rates(field: &Field, scores: &[Score]) -> Vec<Estimate> {
    let means = field.means(scores.iter().map(|score| [score.mean(), score.reversed().mean()]));
    means.iter().map(|mean| mean.estimate(Confidence::SINGLE)).collect()
}
