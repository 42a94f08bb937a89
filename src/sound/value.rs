//! A sound as a value: a description that can be measured, joined and compared, and is heard only when it is mixed.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use super::file::Recording;
use super::note::Tone;
use crate::diagnostic::Result;
use crate::limits::{Limits, exceeded};

/// Left and right.
pub(super) type Sample = [f32; 2];

/// Cheap to clone, and never changed.
#[derive(Clone)]
pub(crate) struct Sound(Arc<Node>);

struct Node {
    kind: Kind,
    seconds: f64,
    /// The most tones and files that it plays at once, and how deeply it is nested.
    voices: usize,
    depth: usize,
    /// The same for sounds that were made the same way.
    fingerprint: u64,
}

enum Kind {
    Tone(Tone),
    File(Recording),
    /// Each part with the time at which it ends.
    Sequence(Vec<(Sound, f64)>),
    Mix(Vec<Sound>),
    /// The volume at its start and at its end.
    Shaped(Sound, [f64; 2]),
    Hurried(Sound, f64),
}

impl Sound {
    fn new(kind: Kind, seconds: f64) -> Self {
        let mut hasher = DefaultHasher::new();
        (std::mem::discriminant(&kind), seconds.to_bits()).hash(&mut hasher);
        match &kind {
            Kind::Tone(tone) => (tone.wave, tone.pitch.map(f64::to_bits)).hash(&mut hasher),
            Kind::File(recording) => recording.name.hash(&mut hasher),
            Kind::Shaped(_, volumes) => volumes.map(f64::to_bits).hash(&mut hasher),
            Kind::Sequence(_) | Kind::Mix(_) | Kind::Hurried(..) => {}
        }
        let parts: Vec<&Node> = match &kind {
            Kind::Tone(_) | Kind::File(_) => Vec::new(),
            Kind::Sequence(parts) => parts.iter().map(|(part, _)| &*part.0).collect(),
            Kind::Mix(parts) => parts.iter().map(|part| &*part.0).collect(),
            Kind::Shaped(inner, _) | Kind::Hurried(inner, _) => vec![&inner.0],
        };
        parts.iter().for_each(|part| part.fingerprint.hash(&mut hasher));
        let each = parts.iter().map(|part| part.voices);
        let voices = if matches!(kind, Kind::Mix(_)) { each.sum() } else { each.max().unwrap_or(0) }.max(1);
        let depth = parts.iter().map(|part| part.depth + 1).max().unwrap_or(0);
        Self(Arc::new(Node { kind, seconds, voices, depth, fingerprint: hasher.finish() }))
    }

    pub fn tone(tone: Tone, seconds: f64) -> Self {
        Self::new(Kind::Tone(tone), seconds)
    }

    pub fn silence(seconds: f64) -> Self {
        Self::new(Kind::Mix(Vec::new()), seconds)
    }

    pub fn file(recording: Recording) -> Self {
        let seconds = recording.seconds();
        Self::new(Kind::File(recording), seconds)
    }

    /// One after the other.
    pub fn sequence(sounds: impl IntoIterator<Item = Sound>) -> Self {
        // Taking over a short sequence's parts keeps a tune that is built note by note shallow.
        const MOST_ADOPTED: usize = 256;
        let (mut parts, mut seconds) = (Vec::new(), 0.0);
        for sound in sounds {
            match &sound.0.kind {
                Kind::Sequence(own) if parts.is_empty() && own.len() < MOST_ADOPTED => parts.clone_from(own),
                _ => parts.push((sound.clone(), seconds + sound.seconds())),
            }
            seconds += sound.seconds();
        }
        Self::new(Kind::Sequence(parts), seconds)
    }

    /// All at once.
    pub fn mix(sounds: Vec<Sound>) -> Self {
        let seconds = sounds.iter().map(Sound::seconds).fold(0.0, f64::max);
        Self::new(Kind::Mix(sounds), seconds)
    }

    /// With a volume that goes evenly from the first to the second.
    pub fn shaped(&self, volumes: [f64; 2]) -> Self {
        Self::new(Kind::Shaped(self.clone(), volumes), self.seconds())
    }

    /// Faster and higher, by a factor above 0.
    pub fn hurried(&self, factor: f64) -> Self {
        Self::new(Kind::Hurried(self.clone(), factor), self.seconds() / factor)
    }

    pub fn seconds(&self) -> f64 {
        self.0.seconds
    }

    pub fn fingerprint(&self) -> u64 {
        self.0.fingerprint
    }

    /// Roughly what it takes in memory, without its parts.
    pub fn bytes(&self) -> usize {
        let parts = match &self.0.kind {
            Kind::Sequence(parts) => parts.len(),
            Kind::Mix(parts) => parts.len(),
            _ => 0,
        };
        size_of::<Node>() + 32 + 16 * parts
    }

    pub fn check(&self, limits: &Limits) -> Result<()> {
        if self.0.depth > limits.nesting {
            let fault = exceeded("this sound is nested too deeply", "nesting", limits.nesting);
            Err(fault.hint("join its parts in one call, as with `Sound.sequence(list)`"))
        } else if self.0.voices > limits.sound_voices {
            Err(exceeded("this sound mixes too many at once", "sound_voices", limits.sound_voices))
        } else if self.seconds() > limits.sound_seconds as f64 {
            Err(exceeded("this sound is too long", "sound_seconds", limits.sound_seconds))
        } else {
            Ok(())
        }
    }

    /// Adds it to `samples`, which are `step` seconds apart from the time `start` on.
    pub(super) fn add_to(&self, samples: &mut [Sample], start: f64, step: f64) {
        let seconds = self.seconds();
        let count = (((seconds - start) / step).ceil() as usize).min(samples.len());
        let (samples, time) = (&mut samples[..count], |index: usize| start + index as f64 * step);
        let add =
            |sample: &mut Sample, [left, right]: Sample| *sample = [sample[0] + left, sample[1] + right];
        match &self.0.kind {
            _ if count == 0 => {}
            Kind::Tone(tone) => {
                samples
                    .iter_mut()
                    .enumerate()
                    .for_each(|(at, sample)| add(sample, [tone.level(time(at), seconds); 2]));
            }
            Kind::File(recording) => {
                samples
                    .iter_mut()
                    .enumerate()
                    .for_each(|(at, sample)| add(sample, recording.sample(time(at))));
            }
            Kind::Sequence(parts) => {
                let mut done = 0;
                while done < count
                    && let Some((part, end)) = parts.get(parts.partition_point(|(_, end)| *end <= time(done)))
                {
                    let next = (((end - start) / step).ceil() as usize).clamp(done + 1, count);
                    part.add_to(&mut samples[done..next], time(done) - (end - part.seconds()), step);
                    done = next;
                }
            }
            Kind::Mix(parts) => parts.iter().for_each(|part| part.add_to(samples, start, step)),
            Kind::Shaped(inner, [first, last]) => {
                let mut own = vec![[0.0; 2]; count];
                inner.add_to(&mut own, start, step);
                for (at, (sample, own)) in samples.iter_mut().zip(own).enumerate() {
                    let volume = (first + (last - first) * time(at) / seconds) as f32;
                    add(sample, own.map(|level| level * volume));
                }
            }
            Kind::Hurried(inner, factor) => inner.add_to(samples, start * factor, step * factor),
        }
    }
}
