//! Tones and noise, worked out from the time alone.

use std::f64::consts::TAU;

use strum::{EnumString, VariantNames};

#[derive(Clone, Copy, Hash, EnumString, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Wave {
    Sine,
    Square,
    Triangle,
    Saw,
    Noise,
}

pub(crate) struct Tone {
    pub wave: Wave,
    /// In hertz, at its start and at its end.
    pub pitch: [f64; 2],
}

impl Tone {
    /// Its level at `time`, when it lasts for `seconds`.
    pub(super) fn level(&self, time: f64, seconds: f64) -> f32 {
        // A wave that starts or stops at once clicks.
        const RAMP: f64 = 0.003;
        let [first, last] = self.pitch;
        let cycles = time * (first + (last - first) * time / seconds / 2.0);
        let phase = cycles - (cycles as u64) as f64;
        // Each is about as loud as the others, and three at once do not clip.
        let level = match self.wave {
            Wave::Sine => 0.3 * (phase * TAU).sin(),
            Wave::Triangle => 0.3 * (4.0 * (phase - 0.5).abs() - 1.0),
            Wave::Square => 0.15 * if phase < 0.5 { 1.0 } else { -1.0 },
            Wave::Saw => 0.2 * (2.0 * phase - 1.0),
            Wave::Noise => 0.25 * (crate::random::derive_seed(0, cycles as u64) as i16 as f64 / 32768.0),
        };
        (level * (time.min(seconds - time) / RAMP).clamp(0.0, 1.0)) as f32
    }
}

/// The pitch of a note such as `A4`, `C#5` or `Bb2`.
pub(crate) fn hertz_of(note: &str) -> Option<f64> {
    let (letter, rest) = note.split_at_checked(1)?;
    let step = "C D EF G A B".find(&letter.to_ascii_uppercase()).filter(|_| letter != " ")? as i32;
    let sharp = rest.strip_prefix('#').map(|octave| (1, octave));
    let (shift, octave) = sharp.or(rest.strip_prefix('b').map(|octave| (-1, octave))).unwrap_or((0, rest));
    let octave = i32::from(octave.parse::<u8>().ok().filter(|octave| *octave <= 9)?);
    Some(440.0 * (f64::from(step + shift - 9 + 12 * (octave - 4)) / 12.0).exp2())
}
