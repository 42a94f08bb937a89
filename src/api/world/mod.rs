//! The Lua face of games: `GameObject`, `World`, `Image`, `Sound`, `TileMap` and the canvas.
//!
//! Objects and worlds are plain tables, which scripts read and write at full speed. The host's
//! methods work on the raw stack, where a call's arguments are at positions 1, 2 and so on.

mod arguments;
mod camera;
mod canvas;
mod families;
mod figures;
mod game_api;
mod hooks;
mod images;
mod index;
mod instances;
mod looks;
mod map_tables;
mod maps;
mod object_list;
mod objects;
mod pictures;
mod running;
mod saves;
mod settings;
mod sounds;
mod status;
mod style;
mod testing;
mod touching;
mod worlds;

use std::rc::Rc;

pub(crate) use pictures::take_pictures;
pub(crate) use running::RunningWorld;
pub(crate) use settings::{GameSettings, check_content};

use super::Api;
use crate::diagnostic::{Place, Result};
use crate::map::read_tmx;
use crate::pack::Asset;
use crate::render::Typeface;

pub(super) fn install(api: &Rc<Api>) -> Result<()> {
    let games = game_api::GameApi::new(api)?;
    images::install(&games)?;
    sounds::install(&games)?;
    maps::install(&games)?;
    canvas::install(&games)?;
    objects::install(&games)?;
    worlds::install(&games)?;
    api.sandbox.lua().set_app_data(games);
    Ok(())
}

/// Forgets what worlds outside a running game have saved, so that each test starts with nothing.
pub(super) fn forget_saves(api: &Api) {
    game_api::GameApi::of(api).iter().for_each(|games| drop(games.devices.take()));
}

/// The characters that games have written though no font has them, and where.
pub(crate) fn missing_glyphs(api: &Api) -> Vec<(char, Place)> {
    game_api::GameApi::of(api).map(|games| games.missing_glyphs.take()).unwrap_or_default()
}

/// Opens an image, a sound, a map or a font as a game would. Of a font, it gives the typeface.
pub(crate) fn open_asset(api: &Api, kind: Asset, name: &str) -> Result<Option<Typeface>> {
    let games = game_api::GameApi::of(api)?;
    let store = &mut games.renderer.borrow_mut().store;
    api.sandbox.job(|| match kind {
        Asset::Image => store.image(name.as_bytes()).map(|_| None),
        Asset::Sound => games.sound_file(name).map(|_| None),
        Asset::Map => read_tmx(name, &api.packs, store, &api.sandbox).map(|_| None),
        Asset::Font => store.font(name).map(|font| Some(Typeface { own: Some(font), is_bold: false })),
    })
}
