//! Decodes WAV and Ogg Vorbis files, within the limits.

use std::borrow::Cow;
use std::io::{Cursor, ErrorKind};

use symphonia::core::errors::Error;
use symphonia::core::formats::TrackType;
use symphonia::core::io::MediaSourceStream;

use crate::diagnostic::{Diagnostic, Result};
use crate::limits::{Limits, exceeded};

/// A file's samples.
pub(crate) struct Recording {
    pub(super) name: String,
    rate: f64,
    /// One or two, whose samples alternate.
    channels: usize,
    samples: Vec<i16>,
}

impl Recording {
    /// `room` is how many bytes of samples it may have.
    pub fn decode(name: &str, bytes: Cow<'static, [u8]>, room: usize, limits: &Limits) -> Result<Self> {
        let unreadable = |cause: &dyn std::fmt::Display| {
            Diagnostic::new(format!("the sound `{name}` cannot be read: {cause}"))
        };
        let damaged = |error| match error {
            Error::Unsupported(_) => unreadable(&"it is not a WAV or Ogg Vorbis file, or is damaged")
                .hint("save it as a WAV of plain samples, or as Ogg Vorbis"),
            Error::IoError(error) if error.kind() == ErrorKind::UnexpectedEof => {
                unreadable(&"it is cut short")
            }
            other => unreadable(&other),
        };
        let stream = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
        let probe = symphonia::default::get_probe();
        let mut file = probe
            .probe(&Default::default(), stream, Default::default(), Default::default())
            .map_err(damaged)?;
        let track = file
            .default_track(TrackType::Audio)
            .and_then(|track| Some((track.id, track.codec_params.as_ref()?.audio()?)));
        let (track, codec) = track.ok_or_else(|| damaged(Error::Unsupported("")))?;
        let rate =
            codec.sample_rate.filter(|rate| *rate > 0).ok_or_else(|| unreadable(&"it has no sample rate"))?;
        let mut decoder = symphonia::default::get_codecs()
            .make_audio_decoder(codec, &Default::default())
            .map_err(damaged)?;
        let mut recording =
            Self { name: name.to_owned(), rate: rate.into(), channels: 1, samples: Vec::new() };
        let mut decoded: Vec<i16> = Vec::new();
        while let Some(packet) = file.next_packet().map_err(damaged)? {
            if packet.track_id != track {
                continue;
            }
            let audio = decoder.decode(&packet).map_err(damaged)?;
            audio.copy_to_vec_interleaved(&mut decoded);
            let channels = audio.spec().channels().count().max(1);
            recording.channels = channels.min(2);
            recording
                .samples
                .extend(decoded.chunks_exact(channels).flat_map(|sample| &sample[..channels.min(2)]));
            if recording.bytes() > room {
                let what = format!("with `{name}`, the sounds are too large once they are unpacked");
                return Err(exceeded(what, "sound_megabytes", limits.sound_megabytes));
            } else if recording.seconds() > limits.sound_seconds as f64 {
                return Err(exceeded(
                    format!("the sound `{name}` is too long"),
                    "sound_seconds",
                    limits.sound_seconds,
                ));
            }
        }
        recording.samples.shrink_to_fit();
        if recording.samples.is_empty() { Err(unreadable(&"it has no samples")) } else { Ok(recording) }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.samples[..])
    }

    pub(super) fn seconds(&self) -> f64 {
        (self.samples.len() / self.channels) as f64 / self.rate
    }

    /// Left and right at `time`, between the two nearest samples.
    pub(super) fn sample(&self, time: f64) -> [f32; 2] {
        let exact = time * self.rate;
        let (before, share) = (exact as usize, (exact - (exact as usize) as f64) as f32);
        [0, self.channels - 1].map(|channel| {
            let level = |at: usize| {
                self.samples.get(at * self.channels + channel).map_or(0.0, |level| f32::from(*level))
            };
            (level(before) * (1.0 - share) + level(before + 1) * share) / 32768.0
        })
    }
}
