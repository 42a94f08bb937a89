//! What the host knows of a world.

use std::rc::Rc;

use crate::render::Image;
use crate::sound::Playlist;
use crate::world::{Controls, Save};

/// It is replaced and never changed, so that copies of a world can share it.
#[derive(Clone, Default)]
pub(super) struct WorldStatus {
    pub controls: Controls,
    pub ending: Option<Ending>,
    pub is_pixel_art: bool,
}

/// What `stop_when` returned.
#[derive(Clone, Default)]
pub(crate) struct Ending {
    pub message: Option<Rc<str>>,
    pub(super) image: Option<Image>,
}

/// The speaker and the disk, as a game sees them. All the worlds of one game share them.
#[derive(Default)]
pub(crate) struct Devices {
    pub playlist: Playlist,
    pub save: Option<Rc<Save>>,
    pub has_loaded: bool,
}
