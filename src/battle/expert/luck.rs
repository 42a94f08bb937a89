//! What a turn's dice add to its result, which would else drown the difference between two choices.

use crate::battle::Battle;

/// A roll is told by the band of its range that it falls in.
const BANDS: usize = 10;
const RATE: f32 = 0.06;

/// The band of the next roll, and under `rounds` of the one after it.
pub(super) type Rolls = [Option<u8>; 2];

/// For one choice, what each band of each roll adds to the worth of an even position.
#[derive(Clone, Default)]
pub(super) struct Luck([[f32; BANDS]; 2]);

/// Only a battle of practice may be asked this, once its choice is made.
#[inline]
pub(super) fn coming_rolls(battle: &Battle) -> Rolls {
    let mut dice = battle.runner.chance.dice.clone();
    let mut band = || dice.up_to(BANDS as u32 - 1) as u8;
    [Some(band()), battle.setup.is_in_rounds.then(band)]
}

impl Luck {
    /// All bands are as likely, so it comes to nothing on average, however wrong it is.
    #[inline]
    pub fn of(&self, rolls: Rolls) -> f32 {
        let above_mean = |(bands, roll): (&[f32; BANDS], Option<u8>)| {
            Some(bands[usize::from(roll?)] - bands.iter().sum::<f32>() / BANDS as f32)
        };
        self.0.iter().zip(rolls).filter_map(above_mean).sum()
    }

    #[inline]
    pub fn learn(&mut self, rolls: Rolls, error: f32) {
        for (bands, roll) in self.0.iter_mut().zip(rolls) {
            roll.into_iter().for_each(|band| bands[usize::from(band)] += RATE * error);
        }
    }
}
