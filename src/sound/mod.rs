//! Sounds as values, and the one mixer that turns them into samples, for a speaker or a file.

mod file;
mod mixer;
mod note;
mod value;

pub(crate) use file::Recording;
#[cfg(feature = "window")]
pub(crate) use mixer::{Mixer, RATE};
pub(crate) use mixer::{Playlist, Wav};
pub(crate) use note::{Tone, Wave, hertz_of};
pub(crate) use value::Sound;
