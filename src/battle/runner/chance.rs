//! The one source of all rolls: dice, a test's fixed results, or each outcome in its turn.

use crate::battle::setup::Mode;
use crate::battle::{Battle, Position};
use crate::diagnostic::{Diagnostic, Result};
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

/// One way through the rolls of some turns, which `advance` makes the next.
#[derive(Clone, Default)]
struct Enumeration {
    /// For each roll, the face that it shows and how many it has.
    faces: Vec<(u64, u64)>,
    rolled: usize,
    probability: f64,
    /// Whether Luau has been given a fraction to show what it does with one, so that this way counts for nothing.
    is_void: bool,
}

impl Enumeration {
    fn face(&mut self, count: u64) -> u64 {
        if self.rolled == self.faces.len() {
            self.faces.push((0, count));
        }
        self.rolled += 1;
        self.faces[self.rolled - 1].0
    }

    fn chance(&mut self, odds: f64) -> bool {
        if odds <= 0.0 || odds >= 1.0 {
            return odds >= 1.0;
        }
        let is_hit = self.face(2) == 1;
        self.probability *= if is_hit { odds } else { 1.0 - odds };
        is_hit
    }

    fn roll(&mut self, roll: Roll) -> Result<f64> {
        match roll {
            Roll::Chance(odds) => Ok(self.chance(odds).into()),
            Roll::Between(low, high) => {
                let count = u64::from(high.abs_diff(low)) + 1;
                self.probability /= count as f64;
                Ok(f64::from(low) + self.face(count) as f64)
            }
            Roll::Fraction => Err(too_many_outcomes()),
        }
    }

    /// Says whether there is another way.
    fn advance(&mut self) -> bool {
        while let Some((face, count)) = self.faces.pop() {
            if face + 1 < count {
                self.faces.push((face + 1, count));
                break;
            }
        }
        (self.rolled, self.probability) = (0, 1.0);
        !self.faces.is_empty()
    }
}

pub(in crate::battle) fn too_many_outcomes() -> Diagnostic {
    Diagnostic::new("this fraction has too many outcomes to go through").hint(
        "only compare it, as in `math.random() < odds`, or use a whole roll such as `math.random(85, 100)`",
    )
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

    pub fn strategy_dice(&mut self) -> &mut Dice {
        self.strategy_dice.get_or_insert_with(|| Dice::new(derive_seed(self.seed, u64::MAX)))
    }
}

impl Battle {
    #[inline(always)]
    pub(in crate::battle) fn is_enumerating(&self) -> bool {
        matches!(self.runner.chance.source, Source::Enumeration(_))
    }

    /// A roll by a hook that may act or choose.
    #[inline(always)]
    pub(in crate::battle) fn roll(&mut self, roll: Roll, mode: Mode) -> Result<f64> {
        self.position.is_calm_broken |= mode == Mode::Acting;
        match (&self.runner.chance.source, mode) {
            (Source::Dice, Mode::Acting) => Ok(self.runner.chance.dice.roll(roll)),
            _ => self.roll_otherwise(roll, mode),
        }
    }

    #[inline(never)]
    fn roll_otherwise(&mut self, roll: Roll, mode: Mode) -> Result<f64> {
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
    /// it, and the battle is left at this position.
    pub fn each_outcome(
        &mut self,
        mut play: impl FnMut(&mut Self) -> Result<()>,
        mut visit: impl FnMut(&mut Self, f64) -> Result<()>,
    ) -> Result<()> {
        let start = self.spare_copy();
        let mut enumeration = Box::new(Enumeration { probability: 1.0, ..Enumeration::default() });
        let outcome = loop {
            let settled = enumeration.faces.len();
            let outer = std::mem::replace(&mut self.runner.chance.source, Source::Enumeration(enumeration));
            let played = play(self);
            let Source::Enumeration(used) = std::mem::replace(&mut self.runner.chance.source, outer) else {
                break played;
            };
            enumeration = used;
            if played.is_ok() && enumeration.is_void {
                enumeration.faces.truncate(settled);
                (enumeration.rolled, enumeration.probability, enumeration.is_void) = (0, 1.0, false);
                self.restore(&start);
                continue;
            }
            let visited = played.and_then(|()| visit(self, enumeration.probability));
            self.restore(&start);
            if visited.is_err() || !enumeration.advance() {
                break visited;
            }
        };
        self.runner.spares.push(start);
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
