//! Goes through the ways that the rolls of some turns can fall.

use crate::diagnostic::{Diagnostic, Result};
use crate::limits::exceeded;
use crate::random::Roll;

/// How finely the ways are told apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::battle) enum Grain {
    Exact,
    /// About so many, evenly spread. The dice make any rolls that are left over.
    Rough(u64),
}

/// One way through the rolls, which `advance` makes the next.
#[derive(Clone)]
pub(super) struct Enumeration {
    pub grain: Grain,
    /// For each roll, the face that it shows and how many it has.
    faces: Vec<(u64, u64)>,
    rolled: usize,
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

    pub fn new(grain: Grain, most_ways: usize) -> Self {
        Self {
            grain,
            faces: Vec::new(),
            rolled: 0,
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

    /// None, for a roll that is left to the dice.
    pub fn roll(&mut self, roll: Roll) -> Option<Result<f64>> {
        match self.grain {
            Grain::Exact => Some(self.roll_exactly(roll)),
            Grain::Rough(most) => self.roll_roughly(roll, most).map(Ok),
        }
    }

    fn roll_roughly(&mut self, roll: Roll, most: u64) -> Option<f64> {
        let room = most / self.faces[..self.rolled].iter().map(|face| face.1).product::<u64>();
        let mut spread = |faces: u64| {
            let count = faces.min(room);
            self.probability /= count as f64;
            (self.face(count) as f64 + 0.5) / count as f64
        };
        match roll {
            _ if room < 2 => None,
            Roll::Between(low, high) if low == high => None,
            Roll::Between(low, high) => {
                let faces = u64::from(high.abs_diff(low)) + 1;
                Some(f64::from(low) + (spread(faces) * faces as f64).floor())
            }
            // Odds are most often tenths.
            Roll::Fraction => Some(spread(10)),
            Roll::Chance(odds) => Some(self.chance(odds).into()),
        }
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
        (self.rolled, self.probability, self.settled) = (0, 1.0, self.faces.len());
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
