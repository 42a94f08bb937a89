//! What a turn's dice add to its result, which would else drown the difference between two choices.

use crate::battle::Battle;

/// A roll is told by the band of its range that it falls in.
const BANDS: usize = 10;
const RATE: f32 = 0.06;

/// The band of the next roll, and under `rounds` of the one after it.
pub(super) type Rolls = [Option<u8>; 2];

/// By the row of each choice, for each roll.
#[derive(Default)]
pub(super) struct Luck(Vec<[Bands; 2]>);

/// What each band of a roll adds to the worth of an even position.
#[derive(Clone, Copy, Default)]
struct Bands {
    each: [f32; BANDS],
    mean: f32,
}

/// Only a battle of practice may be asked this, and no choice may depend on it.
#[inline]
pub(super) fn coming_rolls(battle: &Battle) -> Rolls {
    let mut dice = battle.runner.chance.dice.clone();
    let mut band = || dice.up_to(BANDS as u32 - 1) as u8;
    [Some(band()), battle.setup.is_in_rounds.then(band)]
}

impl Luck {
    /// All bands are as likely, so it comes to nothing on average, however wrong it is.
    #[inline]
    pub fn of(&self, row: u32, rolls: Rolls) -> f32 {
        let Some([first, second]) = self.0.get(row as usize) else { return 0.0 };
        let above_mean = |bands: &Bands, roll: Option<u8>| {
            roll.map_or(0.0, |band| bands.each[usize::from(band)] - bands.mean)
        };
        above_mean(first, rolls[0]) + above_mean(second, rolls[1])
    }

    #[inline]
    pub fn learn(&mut self, row: u32, rolls: Rolls, error: f32) {
        if row as usize >= self.0.len() {
            self.0.resize(row as usize + 1, Default::default());
        }
        for (bands, roll) in self.0[row as usize].iter_mut().zip(&rolls) {
            let Some(band) = *roll else { return };
            bands.each[usize::from(band)] += RATE * error;
            bands.mean += RATE / BANDS as f32 * error;
        }
    }
}
