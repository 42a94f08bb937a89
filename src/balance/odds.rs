//! One match-up in detail.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::bout::{Bout, Played, Record, reseat};
use super::crew::Part;
use super::lab::Setting;
use super::{Lab, Score};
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
    pub(crate) setting: Setting,
    /// If it is exact, the battle of each seat order.
    pub(crate) exact_battles: Vec<Example>,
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
    /// The command that plays it.
    pub command: String,
    index: u32,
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
    kinds: FxHashMap<u64, (u32, Example)>,
    tallies: [Vec<Tally>; 2],
    draws_at_turn_limit: u32,
}

impl Details {
    fn add_side(&mut self, side: Side, tallies: impl Iterator<Item = Tally>) {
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
        let &Played { battle, index, first, winner } = played;
        self.score.add_battle(played);
        self.draws_at_turn_limit += u32::from(battle.outcome() == Some(Outcome::Draw(DrawReason::TurnLimit)));
        let kind = u64::from(battle.turn()) << 3 | (first as u64) << 2 | u64::from(played.points());
        let example = || {
            let health = winner.map(|side| played.status(side)).map_or([0; 2], |left| [left.hp, left.max_hp]);
            Example {
                first,
                winner,
                seed: battle.seed(),
                turns: battle.turn(),
                health,
                command: String::new(),
                index,
            }
        };
        self.kinds.entry(kind).or_insert_with(|| (0, example())).0 += 1;
    }

    fn add_tallies(&mut self, battle: &Battle, first: Side) {
        for side in Side::BOTH {
            let moves = battle.fighters(reseat(side, first)).into_iter().flat_map(|fighter| fighter.moves);
            self.add_side(side, moves.map(|(_, tally)| tally));
        }
    }
}

impl Part for Details {
    fn is_exact(&self) -> bool {
        self.score.is_exact
    }

    fn absorb(&mut self, other: Self) {
        self.score.absorb(other.score);
        self.draws_at_turn_limit += other.draws_at_turn_limit;
        Side::BOTH.into_iter().for_each(|side| self.add_side(side, other.tallies[side].iter().copied()));
        for (kind, (count, example)) in other.kinds {
            let (total, earliest) = self.kinds.entry(kind).or_insert_with(|| (0, example.clone()));
            *total += count;
            if example.index < earliest.index {
                *earliest = example;
            }
        }
    }
}

impl Lab {
    /// The odds of one monster or team against another.
    pub fn odds(&self, one: &str, two: &str) -> Result<Odds, Diagnostics> {
        let contenders = self.contenders(&[one, two])?;
        let bout = Bout { edition: &self.edition, sides: [&contenders[0], &contenders[1]] };
        let details = self.crew.play(&self.plan, 1, |_, batch| {
            let mut details = Details::default();
            details.score.is_exact = batch.play(bout, &mut details)?;
            Ok(details)
        })?;
        let Details { score, kinds, tallies, draws_at_turn_limit } =
            details.into_iter().next().unwrap_or_default();

        let kinds: BTreeMap<_, _> = kinds.into_iter().collect();
        let examples = || kinds.values().map(|(count, example)| (example, *count));
        let with_command = |example: &Example| {
            // Any batch may have been the one to find that the match-up is exact.
            let seed = (!score.is_exact).then_some(example.seed);
            let command = bout.command(&self.plan, example.first, seed);
            Example { command, seed: seed.unwrap_or(0), ..example.clone() }
        };
        let typical_win =
            |side| quantile(examples().filter(move |(example, _)| example.winner == Some(side)), 0.5);
        let exact_battle = |first| examples().find(|(example, _)| score.is_exact && example.first == first);
        let mut lengths = BTreeMap::new();
        examples().for_each(|(example, count)| *lengths.entry(example.turns).or_default() += count);

        let mut moves = Vec::new();
        for side in Side::BOTH {
            let team = self.engine()?.team(&contenders[side as usize].name)?;
            let skills =
                team.members.iter().flat_map(|member| member.moves.iter().map(move |skill| (member, skill)));
            moves.extend(skills.zip(&tallies[side]).map(|((member, skill), &tally)| MoveUse {
                side,
                monster: member.sheet.name.text.to_string(),
                skill: skill.sheet.name.text.to_string(),
                tally,
            }));
        }
        Ok(Odds {
            names: bout.sides.map(|side| side.name.clone()),
            score,
            typical_wins: Side::BOTH.map(|side| typical_win(side).map(with_command)),
            moves,
            setting: self.setting(&self.edition, &contenders)?,
            exact_battles: Side::BOTH
                .into_iter()
                .filter_map(exact_battle)
                .map(|(one, _)| with_command(one))
                .collect(),
            draws_at_turn_limit,
            lengths,
        })
    }
}
