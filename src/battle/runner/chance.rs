//! The one source of all rolls: dice, a test's fixed results, or each outcome in its turn.

use super::enumeration::{Enumeration, Grain};
use crate::battle::likelihood::rarely;
use crate::battle::setup::Mode;
use crate::battle::{Battle, Position};
use crate::diagnostic::Result;
use crate::random::{Dice, Roll, derive_seed};

#[derive(Clone)]
pub(in crate::battle) struct Chance {
    pub seed: u64,
    pub dice: Dice,
    /// The strategies' dice, which have no bearing on the battle's.
    pub strategy_dice: Option<Dice>,
    source: Source,
}

#[derive(Clone)]
enum Source {
    Dice,
    Fixed,
    Enumeration(Box<Enumeration>),
}

impl Chance {
    #[inline]
    pub fn new(seed: u64) -> Self {
        Self { seed, dice: Dice::new(seed), strategy_dice: None, source: Source::Dice }
    }

    #[inline]
    pub fn reseed(&mut self, seed: u64) {
        (self.seed, self.dice, self.strategy_dice) = (seed, Dice::new(seed), None);
    }

    /// Takes the results that a test has fixed for as long as it has any.
    #[inline]
    pub fn follow_test(&mut self, has_fixed_dice: bool) {
        match (&self.source, has_fixed_dice) {
            (Source::Dice, true) => self.source = Source::Fixed,
            (Source::Fixed, false) => self.source = Source::Dice,
            _ => {}
        }
    }

    /// Something that happens with these odds.
    pub fn go_through(&mut self, odds: f64) -> bool {
        if let Source::Enumeration(enumeration) = &mut self.source {
            enumeration.chance(odds)
        } else {
            self.dice.chance(odds)
        }
    }

    /// Has the way that is being gone through played again, once it has ended.
    pub fn start_over(&mut self) {
        if let Source::Enumeration(enumeration) = &mut self.source {
            enumeration.is_void = true;
        }
    }

    /// Lets the rolls of a copy be gone through with those of the battle that it stands in for.
    pub fn hand_over_enumeration(&mut self, to: &mut Self) {
        if matches!(self.source, Source::Enumeration(_)) {
            to.source = std::mem::replace(&mut self.source, Source::Dice);
        }
    }

    pub fn strategy_dice(&mut self) -> &mut Dice {
        self.strategy_dice.get_or_insert_with(|| Dice::new(derive_seed(self.seed, u64::MAX)))
    }
}

impl Battle {
    /// The battle's dice, if a hook is to roll those, as it nearly always is.
    #[inline(always)]
    pub(in crate::battle) fn own_dice<const ACTS: bool>(&mut self) -> Option<&mut Dice> {
        (ACTS && !rarely!(!matches!(self.runner.chance.source, Source::Dice))).then(|| {
            self.position.is_calm_broken = true;
            &mut self.runner.chance.dice
        })
    }

    #[inline(always)]
    pub(in crate::battle) fn is_enumerating(&self) -> bool {
        matches!(&self.runner.chance.source, Source::Enumeration(ways) if ways.grain == Grain::Exact)
    }

    /// A roll by a hook that may act or choose.
    #[inline(never)]
    pub(in crate::battle) fn roll(&mut self, roll: Roll, mode: Mode) -> Result<f64> {
        self.position.is_calm_broken |= mode == Mode::Acting;
        let chance = &mut self.runner.chance;
        let listed = match &mut chance.source {
            Source::Dice => None,
            Source::Fixed => self.host.scripts.fixed_roll(roll),
            Source::Enumeration(enumeration) => Some(enumeration.roll(roll)),
        };
        let dice = if mode == Mode::Acting { &mut chance.dice } else { chance.strategy_dice() };
        listed.unwrap_or_else(|| Ok(dice.roll(roll)))
    }

    /// Does `play` from this position once for each way that its rolls can fall, strategies' too.
    /// After each, `visit` sees the battle and the probability of that way. A fault of either ends
    /// it. The battle is left at this position, and keeps no events of those ways.
    pub fn each_outcome(
        &mut self,
        play: impl FnMut(&mut Self) -> Result<()>,
        mut visit: impl FnMut(&mut Self, f64) -> Result<()>,
    ) -> Result<()> {
        self.visit_outcomes(Grain::Exact, play, |battle, share| visit(battle, share).map(|()| true))
    }

    /// Like `each_outcome`, for as long as `visit` says to go on.
    pub(in crate::battle) fn visit_outcomes(
        &mut self,
        grain: Grain,
        mut play: impl FnMut(&mut Self) -> Result<()>,
        mut visit: impl FnMut(&mut Self, f64) -> Result<bool>,
    ) -> Result<()> {
        let (start, log) = (self.spare_copy(), self.runner.log.take());
        let mut ways = Box::new(Enumeration::new(grain, self.host.limits.outcomes));
        let outcome = loop {
            let outer = std::mem::replace(&mut self.runner.chance.source, Source::Enumeration(ways));
            let played = play(self);
            let Source::Enumeration(used) = std::mem::replace(&mut self.runner.chance.source, outer) else {
                break played;
            };
            ways = used;
            let visited = played.and_then(|()| Ok(ways.is_void || visit(self, ways.probability)?));
            self.restore(&start);
            match visited.and_then(|goes_on| Ok(goes_on && ways.advance()?)) {
                Ok(true) => {}
                ended => break ended.map(drop),
            }
        };
        self.runner.spares.push(start);
        self.runner.log = log;
        outcome
    }

    /// Goes to a position that this battle, or a copy of it, has stood in. The dice go on as they were.
    pub(crate) fn restore(&mut self, position: &Position) {
        self.position.clone_from(position);
        self.runner.budget.turns_charged = position.turn;
        self.call_for_review();
    }

    /// The seed of its dice.
    pub fn seed(&self) -> u64 {
        self.runner.chance.seed
    }

    /// Whether the seed has had a part in it. If not, every seed gives this same battle.
    #[inline]
    pub fn rolled_dice(&self) -> bool {
        let Chance { dice, strategy_dice, .. } = &self.runner.chance;
        dice.was_rolled || strategy_dice.as_ref().is_some_and(|dice| dice.was_rolled)
    }
}
