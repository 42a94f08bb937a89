//! Seeded dice.

use std::fmt;

use rand::rngs::{SysRng, Xoshiro256PlusPlus};
use rand::{Rng, SeedableRng, TryRng};

use crate::diagnostic::{Diagnostic, Result, number_text};
use crate::rounding::snap;

/// What a script can ask of the dice.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(u32)]
pub(crate) enum Roll {
    /// From 0 up to, but not including, 1.
    Fraction,
    /// A whole number; both ends can come up. The first is never the greater.
    Between(i32, i32),
    /// 1 with this probability, else 0.
    Chance(f64),
}

impl Roll {
    #[inline]
    pub fn between(low: f64, high: f64) -> Result<Self> {
        let (low, high) = (snap(low), snap(high));
        if let Some(odd) = [low, high].into_iter().find(|&end| f64::from(end as i32) != end) {
            Err(Diagnostic::new(format!(
                "`math.random` takes whole numbers of 32 bits, not {}",
                number_text(odd)
            )))
        } else if low > high {
            Err(Diagnostic::new(format!("there is no number from {low} to {high}")))
        } else {
            Ok(Roll::Between(low as i32, high as i32))
        }
    }

    #[inline]
    pub fn chance(odds: f64) -> Result<Self> {
        let fault = || {
            Diagnostic::new(format!("`random.chance` takes a number from 0 to 1, not {}", number_text(odds)))
        };
        if (0.0..=1.0).contains(&odds) { Ok(Roll::Chance(odds)) } else { Err(fault()) }
    }
}

impl fmt::Display for Roll {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Roll::Fraction => write!(f, "math.random()"),
            Roll::Between(low, high) => write!(f, "math.random({low}, {high})"),
            Roll::Chance(odds) => write!(f, "random.chance({odds})"),
        }
    }
}

/// How many of the fractions that dice can give are below some odds.
#[derive(Clone, Copy)]
pub(crate) struct Odds(u64);

impl Odds {
    pub fn new(odds: f64) -> Self {
        Self((odds * FRACTIONS).ceil() as u64)
    }
}

const FRACTIONS: f64 = (1u64 << 53) as f64;

/// A stream of rolls. Stored seeds and replays depend on every bit of it, so the rolls are worked
/// out here from the generator's words: rand's own distributions may change between versions.
#[derive(Clone, Debug)]
pub(crate) struct Dice {
    generator: Xoshiro256PlusPlus,
    /// Whether anything has depended on the seed.
    pub was_rolled: bool,
}

impl Dice {
    #[inline]
    pub fn new(seed: u64) -> Self {
        Self { generator: Xoshiro256PlusPlus::seed_from_u64(seed), was_rolled: false }
    }

    #[inline(always)]
    pub fn roll(&mut self, roll: Roll) -> f64 {
        match roll {
            Roll::Fraction => self.fraction(),
            Roll::Between(low, high) => self.between(low, high).into(),
            Roll::Chance(odds) => self.chance(odds).into(),
        }
    }

    #[inline(always)]
    pub fn fraction(&mut self) -> f64 {
        (self.word() >> 11) as f64 / FRACTIONS
    }

    #[inline(always)]
    pub fn chance(&mut self, odds: f64) -> bool {
        self.beats(Odds::new(odds))
    }

    /// Whether a `fraction` is below the odds.
    #[inline(always)]
    pub fn beats(&mut self, odds: Odds) -> bool {
        self.word() >> 11 < odds.0
    }

    #[inline(always)]
    pub fn between(&mut self, low: i32, high: i32) -> i32 {
        low.wrapping_add_unsigned(self.up_to(high.abs_diff(low)))
    }

    /// A whole number from 0 to `last`.
    #[inline(always)]
    pub fn up_to(&mut self, last: u32) -> u32 {
        // Scaling 64 bits to at most 32 is biased by less than one in four thousand million.
        ((u128::from(self.word()) * (u128::from(last) + 1)) >> 64) as u32
    }

    #[inline(always)]
    fn word(&mut self) -> u64 {
        self.was_rolled = true;
        let Ok(word) = self.generator.try_next_u64();
        word
    }

    /// A seed for other dice. It does not count as a roll until those are rolled.
    pub fn next_seed(&mut self) -> u64 {
        self.generator.next_u64() >> SPARE_BITS
    }
}

/// Seeds are short enough to be exact as numbers in Lua, JSON and a spreadsheet.
const SPARE_BITS: u32 = 16;

/// A seed that differs from run to run, short enough to type.
pub(crate) fn fresh_seed() -> u64 {
    SysRng.try_next_u64().unwrap_or_default() % 1_000_000_000
}

/// The seed of the `index`th of many independent streams under `seed`.
#[inline]
pub(crate) fn derive_seed(seed: u64, index: u64) -> u64 {
    // SplitMix64's finaliser, whose constants spread each bit over the word.
    let mix = |mut word: u64| {
        word = (word ^ (word >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        word = (word ^ (word >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        word ^ (word >> 31)
    };
    mix(mix(seed).wrapping_add(index.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15))) >> SPARE_BITS
}

/// The seed of the stream under `seed` that belongs to `name`.
pub(crate) fn named_seed(seed: u64, name: &str) -> u64 {
    name.bytes().fold(derive_seed(seed, name.len() as u64), |seed, byte| derive_seed(seed, byte.into()))
}
