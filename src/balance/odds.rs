//! One match-up in detail.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::play::{MatchUpRun, Merge, Played, Record, reseat};
use super::{BattleRow, Conditions, Lab, Plan, Rerun, Score};
use crate::battle::{Battle, DrawReason, Outcome, Side, Tally};
use crate::diagnostic::Diagnostics;

/// What the battles between two monsters or teams showed.
#[derive(Clone, Debug)]
pub struct Odds {
    /// The two, as their packs spell them.
    pub names: [String; 2],
    /// Wins, draws and the win rate.
    pub score: Score,
    /// For each of the two, a win of middling length, if it had any.
    pub typical_wins: [Option<Example>; 2],
    /// Every move of both sides, in order.
    pub moves: Vec<MoveUse>,
    /// For each of the two, the damage to the other that none of its moves did, by the name of what did it:
    /// a rule, an effect that was held from the start, or a move of the other's own.
    pub other_damage: [BTreeMap<String, u64>; 2],
    pub(crate) conditions: Conditions,
    /// If it is exact, the battle of each seat order.
    pub(crate) exact_battles: Vec<Example>,
    /// A battle of middling length among those with the commonest end.
    pub(crate) typical_battle: Option<Example>,
    pub(crate) draws_at_turn_limit: u32,
    /// How many battles had each length.
    lengths: BTreeMap<u32, u32>,
}

/// One battle that can be played again.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Example {
    /// Which of the two had the first seat.
    pub first: Side,
    /// Which of the two won.
    pub winner: Option<Side>,
    /// The seed of its dice.
    pub seed: u64,
    /// Its length.
    pub turns: u32,
    /// The winner's `hp` and `max_hp` at the end.
    pub health: [i64; 2],
    pub(crate) rerun: Rerun,
}

/// What one move did, over all the battles.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MoveUse {
    /// Which of the two has it.
    pub side: Side,
    /// Its monster's name.
    pub monster: String,
    /// Its own name.
    pub skill: String,
    /// Its uses, damage and wasted turns.
    pub tally: Tally,
}

impl Odds {
    /// The length that `share` of the battles did not pass.
    pub fn length_at(&self, share: f64) -> u32 {
        quantile(self.lengths.iter().map(|(&turns, &count)| (turns, count)), share).unwrap_or(0)
    }
}

/// The item that `share` of the counted ones do not come after.
fn quantile<T>(mut counted: impl Iterator<Item = (T, u32)> + Clone, share: f64) -> Option<T> {
    let mut left = share * counted.clone().map(|(_, count)| f64::from(count)).sum::<f64>();
    counted.find_map(|(item, count)| {
        left -= f64::from(count);
        (left <= 0.0).then_some(item)
    })
}

#[derive(Default)]
struct Details {
    score: Score,
    /// By length, seat order and points: how many battles there were, and the earliest of them.
    kinds: FxHashMap<u64, (u32, BattleRow)>,
    tallies: [Vec<Tally>; 2],
    other_damage: [BTreeMap<String, u64>; 2],
    draws_at_turn_limit: u32,
}

impl Details {
    fn add_side(
        &mut self,
        side: Side,
        tallies: impl Iterator<Item = Tally>,
        others: impl Iterator<Item = (String, u64)>,
    ) {
        for (name, more) in others {
            let damage = self.other_damage[side].entry(name).or_default();
            *damage = damage.saturating_add(more);
        }
        for (index, more) in tallies.enumerate() {
            match self.tallies[side].get_mut(index) {
                Some(Tally { uses, wasted, damage }) => {
                    (*uses, *wasted) = (*uses + more.uses, *wasted + more.wasted);
                    *damage = damage.saturating_add(more.damage);
                }
                None => self.tallies[side].push(more),
            }
        }
    }
}

impl Record for Details {
    #[inline]
    fn add_battle(&mut self, played: &Played) {
        let &Played { battle, first, .. } = played;
        self.score.add_battle(played);
        self.draws_at_turn_limit += u32::from(battle.outcome() == Some(Outcome::Draw(DrawReason::TurnLimit)));
        let kind = u64::from(battle.turn()) << 3 | (first as u64) << 2 | u64::from(played.points());
        self.kinds.entry(kind).or_insert_with(|| (0, BattleRow::of(played))).0 += 1;
    }

    fn mark_exact(&mut self) {
        self.score.mark_exact();
    }

    fn add_tallies(&mut self, battle: &Battle, first: Side) {
        self.score.add_tallies(battle, first);
        for side in Side::BOTH {
            let moves = battle.fighters(reseat(side, first)).into_iter().flat_map(|fighter| fighter.moves);
            let others = battle.other_damage(reseat(side, first)).into_iter();
            self.add_side(
                side,
                moves.map(|(_, tally)| tally),
                others.map(|(name, damage)| (name.to_string(), damage)),
            );
        }
    }
}

impl Merge for Details {
    fn is_exact(&self) -> bool {
        self.score.is_exact
    }

    fn add(&mut self, other: Self) {
        self.score.add(other.score);
        self.draws_at_turn_limit += other.draws_at_turn_limit;
        for ((side, tallies), others) in Side::BOTH.into_iter().zip(other.tallies).zip(other.other_damage) {
            self.add_side(side, tallies.into_iter(), others.into_iter());
        }
        for (kind, (count, battle)) in other.kinds {
            let (total, earliest) = self.kinds.entry(kind).or_insert_with(|| (0, battle));
            *total += count;
            if battle.index < earliest.index {
                *earliest = battle;
            }
        }
    }
}

impl Lab {
    /// The odds of one monster or team against another.
    pub fn odds(&self, one: &str, two: &str) -> Result<Odds, Diagnostics> {
        Ok(self.odds_of(&self.plan, &[[one, two]])?.remove(0))
    }

    pub(crate) fn odds_of(&self, plan: &Plan, pairs: &[[&str; 2]]) -> Result<Vec<Odds>, Diagnostics> {
        let (version, contenders) = (&self.version, self.contenders(pairs.as_flattened())?);
        let run =
            |index: usize| MatchUpRun { version, sides: [0, 1].map(|side| &contenders[2 * index + side]) };
        self.workers.expect(plan, pairs.len());
        let details = self.workers.play(plan, pairs.len(), |index, batch| batch.play(run(index)))?;
        details.into_iter().enumerate().map(|(index, details)| self.sum_up(run(index), details)).collect()
    }

    fn sum_up(&self, run: MatchUpRun, details: Details) -> Result<Odds, Diagnostics> {
        let Details { score, kinds, tallies, other_damage, draws_at_turn_limit } = details;
        let kinds: BTreeMap<_, _> = kinds.into_iter().collect();
        let battles = || kinds.values().map(|(count, battle)| (battle, *count));
        let example = |&BattleRow { first, winner, seed, turns, health, .. }: &BattleRow| {
            // Any batch may have been the one to find that the match-up is exact.
            let seed = (!score.is_exact).then_some(seed);
            let (health, rerun) =
                (winner.map_or([0; 2], |side| health[side]), run.rerun(&self.plan, first, seed));
            Example { first, winner, seed: seed.unwrap_or(0), turns, health, rerun }
        };
        let typical =
            |winner| quantile(battles().filter(move |(battle, _)| battle.winner == winner), 0.5).map(example);
        let ends =
            [(None, score.draws()), (Some(Side::Two), score.wins()[1]), (Some(Side::One), score.wins()[0])];
        let exact_battle = |first| battles().find(|(battle, _)| score.is_exact && battle.first == first);
        let mut lengths = BTreeMap::new();
        battles().for_each(|(battle, count)| *lengths.entry(battle.turns).or_default() += count);

        let (mut moves, battle) = (Vec::new(), run.battle(&*self.engine()?, &self.plan, Side::One, false)?);
        for side in Side::BOTH {
            let members = battle.fighters(side);
            let skills =
                members.iter().flat_map(|member| member.moves.iter().map(move |skill| (member, skill)));
            moves.extend(skills.zip(&tallies[side]).map(|((member, (skill, _)), &tally)| MoveUse {
                side,
                monster: member.status.title().to_owned(),
                skill: skill.name.to_string(),
                tally,
            }));
        }
        Ok(Odds {
            names: run.sides.map(|side| side.name.clone()),
            score,
            typical_wins: Side::BOTH.map(|side| typical(Some(side))),
            typical_battle: ends.into_iter().max_by_key(|end| end.1).and_then(|(winner, _)| typical(winner)),
            moves,
            other_damage,
            conditions: self.conditions(&self.version, &run.sides.map(Clone::clone))?,
            exact_battles: Side::BOTH
                .into_iter()
                .filter_map(exact_battle)
                .map(|(one, _)| example(one))
                .collect(),
            draws_at_turn_limit,
            lengths,
        })
    }
}
