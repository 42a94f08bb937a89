//! Plays a game's sounds and its music together.

use std::io::Cursor;

use super::value::{Sample, Sound};
use crate::diagnostic::{Diagnostic, Result};
use crate::limits::{Limits, MEGABYTE, exceeded};

/// Samples to a second.
pub(crate) const RATE: u32 = 44_100;
/// With one more, the oldest stops.
const MOST_PLAYING: usize = 24;

/// What a game has asked to be heard. It goes one way: a game learns nothing of what becomes of it.
#[derive(Default)]
pub(crate) struct Playlist {
    /// The sounds that no mixer has started yet.
    waiting: Vec<Sound>,
    pub music: Option<Sound>,
}

impl Playlist {
    pub fn play(&mut self, sound: Sound) {
        // The same sound twice at one moment would only be louder.
        if self.waiting.iter().all(|other| other.fingerprint() != sound.fingerprint()) {
            self.waiting.push(sound);
            keep_latest(&mut self.waiting);
        }
    }

    /// Forgets the sounds that have not been started.
    #[cfg(feature = "window")]
    pub fn skip(&mut self) {
        self.waiting.clear();
    }
}

fn keep_latest<T>(sounds: &mut Vec<T>) {
    sounds.drain(..sounds.len().saturating_sub(MOST_PLAYING));
}

/// Each sound goes with how many of its samples have been played.
#[derive(Default)]
pub(crate) struct Mixer {
    playing: Vec<(Sound, usize)>,
    music: Option<(Sound, usize)>,
}

fn length(sound: &Sound) -> usize {
    (sound.seconds() * f64::from(RATE)).round() as usize
}

impl Mixer {
    /// Starts what is new in `playlist`. Music that is playing already goes on.
    pub fn follow(&mut self, playlist: &mut Playlist) {
        self.playing.extend(playlist.waiting.drain(..).map(|sound| (sound, 0)));
        keep_latest(&mut self.playing);
        if playlist.music.as_ref().map(Sound::fingerprint)
            != self.music.as_ref().map(|music| music.0.fingerprint())
        {
            self.music = playlist.music.clone().map(|music| (music, 0));
        }
    }

    /// How many samples it takes for all but the music to end.
    fn samples_left(&self) -> usize {
        self.playing.iter().map(|(sound, done)| length(sound).saturating_sub(*done)).max().unwrap_or(0)
    }

    #[cfg(feature = "window")]
    pub fn is_silent(&self) -> bool {
        self.playing.is_empty() && self.music.is_none()
    }

    /// Fills `output` with the next samples, left and right in turn.
    pub fn fill(&mut self, output: &mut [i16]) {
        const BLOCK: usize = 512;
        let step = 1.0 / f64::from(RATE);
        for block in output.chunks_mut(2 * BLOCK) {
            let samples: &mut [Sample] = &mut [[0.0; 2]; BLOCK][..block.len() / 2];
            self.playing.retain_mut(|(sound, done)| {
                sound.add_to(samples, *done as f64 * step, step);
                *done += samples.len();
                *done < length(sound)
            });
            let mut filled = 0;
            while let Some((music, done)) =
                self.music.as_mut().filter(|music| length(&music.0) > 0 && filled < samples.len())
            {
                let count = (length(music) - *done).min(samples.len() - filled);
                music.add_to(&mut samples[filled..filled + count], *done as f64 * step, step);
                (*done, filled) = ((*done + count) % length(music), filled + count);
            }
            block
                .iter_mut()
                .zip(samples.as_flattened())
                .for_each(|(output, level)| *output = (level * 32768.0) as i16);
        }
    }
}

/// Records the mix of a game.
pub(crate) struct Wav {
    mixer: Mixer,
    samples: Vec<i16>,
    megabytes: usize,
}

impl Wav {
    pub fn new(limits: &Limits) -> Self {
        Self { mixer: Mixer::default(), samples: Vec::new(), megabytes: limits.sound_megabytes }
    }

    /// Starts what is new in `playlist`, and records until `seconds` from the beginning.
    pub fn add(&mut self, playlist: &mut Playlist, seconds: f64) -> Result<()> {
        self.mixer.follow(playlist);
        self.record_until((seconds * f64::from(RATE)).round() as usize)
    }

    /// Records on until the last sounds have died away.
    pub fn ring_out(&mut self, playlist: &mut Playlist) -> Result<()> {
        self.mixer.follow(playlist);
        self.record_until(self.samples.len() / 2 + self.mixer.samples_left())
    }

    fn record_until(&mut self, count: usize) -> Result<()> {
        if count > self.megabytes.saturating_mul(MEGABYTE) / 4 {
            return Err(exceeded("the WAV is too large", "sound_megabytes", self.megabytes)
                .hint("record fewer `--ticks`"));
        }
        let start = self.samples.len();
        self.samples.resize(start.max(2 * count), 0);
        self.mixer.fill(&mut self.samples[start..]);
        Ok(())
    }

    /// The file's contents.
    pub fn finish(self) -> Result<Vec<u8>> {
        let format = hound::WavSpec {
            channels: 2,
            sample_rate: RATE,
            bits_per_sample: 16,
            sample_format: hound::SampleFormat::Int,
        };
        let mut file = Cursor::new(Vec::with_capacity(2 * self.samples.len() + 44));
        let written = hound::WavWriter::new(&mut file, format).and_then(|mut writer| {
            self.samples.iter().try_for_each(|sample| writer.write_sample(*sample))?;
            writer.finalize()
        });
        written
            .map(|()| file.into_inner())
            .map_err(|error| Diagnostic::new(format!("cannot make a WAV: {error}")))
    }
}
