//! The sound device. It is opened for the first sound, and a machine that has none plays in silence.

use std::cell::OnceCell;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use maudio::audio::sample_rate::SampleRate;
use maudio::backend::Backend;
use maudio::context::ContextBuilder;
use maudio::device::Device;
use maudio::device::device_builder::{DeviceBuilder, DeviceBuilderOps};

use crate::sound::{Mixer, Playlist, RATE};

#[derive(Default)]
pub(super) struct Speaker {
    shared: Arc<Mutex<Shared>>,
    device: OnceCell<Option<Device<i16>>>,
}

/// What the device's thread plays from.
#[derive(Default)]
struct Shared {
    mixer: Mixer,
    is_paused: bool,
}

fn lock(shared: &Mutex<Shared>) -> MutexGuard<'_, Shared> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Speaker {
    pub fn follow(&self, playlist: &mut Playlist, is_paused: bool) {
        let mut shared = lock(&self.shared);
        shared.mixer.follow(playlist);
        shared.is_paused = is_paused;
        if !shared.mixer.is_silent() {
            drop(shared);
            self.device.get_or_init(|| self.open());
        }
    }

    /// Stops all that is playing.
    pub fn hush(&self) {
        lock(&self.shared).mixer = Mixer::default();
    }

    fn open(&self) -> Option<Device<i16>> {
        const { assert!(RATE == 44_100) };
        let shared = self.shared.clone();
        let fill = move |_, output: &mut [i16]| match &mut *lock(&shared) {
            Shared { is_paused: true, .. } => output.fill(0),
            Shared { mixer, .. } => mixer.fill(output),
        };
        let mut builder = DeviceBuilder::playback().i16();
        // With no card, ALSA would fill the terminal with complaints. A sound server needs none.
        if cfg!(target_os = "linux") && !Path::new("/dev/snd").exists() {
            builder.context(&ContextBuilder::new().preferred_backends([Backend::PulseAudio]).build().ok()?);
        }
        let mut device =
            builder.playback_channels(2).sample_rate(SampleRate::Sr44100).with_callback(fill).ok()?;
        device.device_start().ok().map(|()| device)
    }
}
