//! A game's settings in TOML.

use std::rc::Rc;

use super::families::WORLD;
use crate::api::Api;
use crate::api::class::Class;
use crate::diagnostic::{Diagnostics, Result};
use crate::pack::keys::GameKeys;
use crate::pack::{self, Entry, Node, Section, name_key};
use crate::render::{Color, check_size};
use crate::roster::Values;

/// A `[games.NAME]` entry, checked.
pub(crate) struct GameSettings {
    pub(super) class: Rc<Class>,
    pub(super) params: pack::Table,
    pub title: String,
    /// The canvas's width and height.
    pub size: [f64; 2],
    pub tick_seconds: f64,
    pub is_pixel_art: bool,
    /// How many times larger than the canvas it is shown, if it says.
    pub scale: Option<f64>,
    /// Whose saved data it has: the last pack that has a hand in it, and its own name.
    pub owner: [String; 2],
}

impl GameSettings {
    pub fn find(api: &Api, name: &str) -> Result<Self, Diagnostics> {
        let entry = api.packs.content.find(Section::Games, name).map_err(|unknown| {
            let hint =
                format!("it has a script, but needs the line `[games.{name}]` in a TOML file in content/");
            unknown.maybe_hint(api.classes.find(&WORLD, name, false).ok().map(|_| hint))
        })?;
        Self::read(api, entry)
    }

    pub(super) fn read(api: &Api, entry: &Entry) -> Result<Self, Diagnostics> {
        let name = entry.table.get("type").map_or(Ok(entry.name.as_str()), Node::text)?;
        if api.classes.find(&WORLD, name, false).is_err() {
            api.load_built_in_games()?;
        }
        let (reader, limits) = (api.reader(), &api.sandbox.limits);
        let class = reader.class_of(Section::Games, entry.into())?;
        let Values { keys, params, mut faults, .. } =
            reader.values(Section::Games, Some(&class), entry.into());
        let GameKeys {
            title,
            width,
            height,
            tick_seconds,
            background,
            key_repeat: _,
            pixel_art: is_pixel_art,
            scale,
        } = keys;
        let size = [width, height].map(|side| f64::from(side.max(1)));
        let longer = params.get(if width >= height { "width" } else { "height" }).map(|node| &node.place);
        let [across, down] = size.map(|side| side * scale.unwrap_or(1.0).max(1.0));
        faults.keep(check_size("a canvas", across, down, limits).map_err(|fault| fault.maybe_at(longer)));
        if let Ok(color) = background.text() {
            faults.keep(Color::parse(color).map_err(|fault| fault.at(&background.place)));
        }
        let title = if title.is_empty() { entry.name.clone() } else { title };
        let pack = &api.packs.list[entry.pack.max(class.pack.unwrap_or(0))];
        let owner = [pack.short_name(), &entry.name].map(name_key);
        faults.or(Self {
            class: api.classes.by_spec(&class),
            params,
            title,
            size,
            tick_seconds,
            is_pixel_art,
            scale,
            owner,
        })
    }
}

pub(crate) fn check_content(api: &Rc<Api>) -> Result<(), Diagnostics> {
    let mut faults = Diagnostics::default();
    let entries = api.packs.content.entries(Section::Games).filter(|entry| !api.is_built_in(entry.pack));
    faults.check_each(entries, |entry| GameSettings::read(api, entry));
    faults.or(())
}
