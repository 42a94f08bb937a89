//! Goes through the ways that the rolls of some turns can fall.

use crate::diagnostic::{Diagnostic, Result};
use crate::limits::exceeded;
use crate::random::{Dice, Roll, derive_seed};

/// How finely the ways are told apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::battle) enum Grain {
    Exact,
    /// A few, evenly spread. With the same seed, the same rolls fall alike.
    Rough {
        seed: u64,
        /// How many ways the rolls of numbers make, at most.
        number_ways: u64,
    },
}

/// One way through the rolls, which `advance` makes the next.
#[derive(Clone)]
pub(super) struct Enumeration {
    pub grain: Grain,
    /// For each roll, the face that it shows and how many it has.
    faces: Vec<(u64, u64)>,
    rolled: usize,
    /// How many rolls of this way have been spread.
    spreads: usize,
    pub probability: f64,
    /// Whether Luau has been given a fraction to show what it does with one, so that this way counts for nothing.
    pub is_void: bool,
    /// How many of the faces were set before this way was played.
    settled: usize,
    ways: usize,
    most_ways: usize,
}

impl Enumeration {
    /// A way with more rolls than this is one of more than could ever be gone through.
    const MOST_ROLLS: usize = 200;
    /// At a rough grain, chances split a way of one in so many.
    const CHANCE_WAYS: u64 = 20;
    /// Else a long run of near certainties would make a way for each.
    const MOST_SPLITS: usize = 8;

    pub fn new(grain: Grain, most_ways: usize) -> Self {
        Self {
            grain,
            faces: Vec::new(),
            rolled: 0,
            spreads: 0,
            probability: 1.0,
            is_void: false,
            settled: 0,
            ways: 1,
            most_ways,
        }
    }

    fn face(&mut self, count: u64) -> u64 {
        if self.rolled == self.faces.len() {
            self.faces.push((0, count));
        }
        self.rolled += 1;
        self.faces[self.rolled - 1].0
    }

    pub fn chance(&mut self, odds: f64) -> bool {
        if odds <= 0.0 || odds >= 1.0 {
            return odds >= 1.0;
        }
        // The likelier comes first, so that a search can leave the rest sooner.
        let is_hit = (self.face(2) == 0) == (odds > 0.5);
        self.probability *= if is_hit { odds } else { 1.0 - odds };
        is_hit
    }

    pub fn roll(&mut self, roll: Roll) -> Result<f64> {
        match self.grain {
            Grain::Exact => self.roll_exactly(roll),
            Grain::Rough { seed, number_ways } => Ok(self.roll_roughly(roll, seed, number_ways)),
        }
    }

    /// The likelier this way is, the more parts a roll splits it into. The size of a number matters less than
    /// whether something happens, so a chance is still gone through after numbers have had their share.
    fn roll_roughly(&mut self, roll: Roll, seed: u64, number_ways: u64) -> f64 {
        let share = if self.rolled < Self::MOST_SPLITS { self.probability + 1e-9 } else { 0.0 };
        let room = (share * Self::CHANCE_WAYS as f64) as u64;
        match roll {
            Roll::Chance(odds) if room > 0 => self.chance(odds).into(),
            Roll::Chance(odds) => (self.spread(1, seed) < odds).into(),
            // A fraction is most often compared with odds in twentieths, which their middles get just right.
            Roll::Fraction if room == Self::CHANCE_WAYS => (self.part(room) as f64 + 0.5) / room as f64,
            Roll::Fraction => self.spread(room, seed),
            Roll::Between(low, high) => {
                let faces = u64::from(high.abs_diff(low)) + 1;
                let so_far: u64 = self.faces[..self.rolled].iter().map(|face| face.1).product();
                let room = (number_ways / so_far).min((share * number_ways as f64) as u64);
                let face = if faces <= room {
                    self.part(faces)
                } else {
                    (self.spread(room, seed) * faces as f64) as u64
                };
                f64::from(low) + face.min(faces - 1) as f64
            }
        }
    }

    /// One of so many equal parts.
    fn part(&mut self, count: u64) -> u64 {
        self.probability /= count as f64;
        if count > 1 { self.face(count) } else { 0 }
    }

    /// A fraction in one of so many equal `parts`. From way to way its place in the part moves on by a fixed step,
    /// which covers all places far more evenly than dice would.
    fn spread(&mut self, parts: u64, seed: u64) -> f64 {
        // From irrational numbers, so that no two rolls keep in step.
        const STEPS: [f64; 7] = [0.618_034, 0.414_214, 0.732_051, 0.645_751, 0.316_625, 0.358_899, 0.561_553];
        let (parts, start) = (parts.max(1), Dice::new(derive_seed(seed, self.spreads as u64)).fraction());
        let place = (start + self.ways as f64 * STEPS[self.spreads % STEPS.len()]).fract();
        self.spreads += 1;
        (self.part(parts) as f64 + place) / parts as f64
    }

    fn roll_exactly(&mut self, roll: Roll) -> Result<f64> {
        if self.rolled >= Self::MOST_ROLLS {
            let most = Self::MOST_ROLLS;
            return Err(Diagnostic::new(format!("over {most} rolls in one turn are too many to go through")));
        }
        match roll {
            Roll::Chance(odds) => Ok(self.chance(odds).into()),
            Roll::Between(low, high) => {
                let count = u64::from(high.abs_diff(low)) + 1;
                self.check(count as usize)?;
                self.probability /= count as f64;
                Ok(f64::from(low) + self.face(count) as f64)
            }
            Roll::Fraction => Err(too_many_outcomes()),
        }
    }

    fn check(&self, ways: usize) -> Result<()> {
        let fault =
            || exceeded("the rolls of one turn can fall in too many ways", "outcomes", self.most_ways);
        if ways > self.most_ways && self.grain == Grain::Exact { Err(fault()) } else { Ok(()) }
    }

    /// Says whether there is another way. One that is void is played again.
    pub fn advance(&mut self) -> Result<bool> {
        let is_void = std::mem::take(&mut self.is_void);
        if is_void {
            self.faces.truncate(self.settled);
        }
        while !is_void && let Some((face, count)) = self.faces.pop() {
            if face + 1 < count {
                self.faces.push((face + 1, count));
                break;
            }
        }
        (self.rolled, self.spreads, self.probability, self.settled) = (0, 0, 1.0, self.faces.len());
        let goes_on = is_void || !self.faces.is_empty();
        self.ways += usize::from(goes_on);
        self.check(self.ways).map(|()| goes_on)
    }
}

pub(in crate::battle) fn too_many_outcomes() -> Diagnostic {
    Diagnostic::new("this fraction has too many outcomes to go through").hint(
        "only compare it, as in `math.random() < odds`, or use a whole roll such as `math.random(85, 100)`",
    )
}
