//! A game's settings in TOML.

use std::rc::Rc;

use super::worlds::WORLD;
use crate::api::Api;
use crate::api::class::Class;
use crate::diagnostic::{Diagnostics, Result};
use crate::pack::{self, Entry, Node, Section};
use crate::render::{Color, check_size};

/// A `[games.NAME]` entry, checked.
pub(crate) struct Setup {
    pub(super) class: Rc<Class>,
    pub(super) params: pack::Table,
    pub title: String,
    /// The canvas's width and height.
    pub size: [f64; 2],
    pub tick_seconds: f64,
}

impl Setup {
    pub fn find(api: &Api, name: &str) -> Result<Self, Diagnostics> {
        let entry = api.packs.content.find(Section::Games, name).map_err(|unknown| {
            let hint =
                format!("it has a script, but needs the line `[games.{name}]` in a TOML file in content/");
            unknown.maybe_hint(api.classes.find(&WORLD, name, false).ok().map(|_| hint))
        })?;
        Self::read(api, entry)
    }

    pub(super) fn read(api: &Api, entry: &Entry) -> Result<Self, Diagnostics> {
        let written = entry.table.get("type");
        let name = written.map_or(Ok(entry.name.as_str()), Node::text)?;
        if api.classes.find(&WORLD, name, false).is_err() {
            api.load_built_in_games()?;
        }
        let class = api
            .class(&WORLD, name)
            .map_err(|fault| fault.at(written.map_or(&entry.place, |node| &node.place)))?;
        let mut fields = entry.fields();
        fields.optional("type", Node::text);
        fields.optional("description", Node::text);
        let params = class.read_params(&mut fields);
        let size =
            ["width", "height"].map(|key| fields.faults.keep(params[key].whole(1)).map_or(1.0, f64::from));
        let longer = &params[if size[0] >= size[1] { "width" } else { "height" }];
        fields.faults.keep(
            check_size("a canvas", size[0], size[1], &api.sandbox.limits)
                .map_err(|fault| fault.at(&longer.place)),
        );
        let (background, tick) = (&params["background"], &params["tick_seconds"]);
        fields
            .faults
            .keep(background.text().and_then(Color::parse).map_err(|fault| fault.at(&background.place)));
        let tick_seconds = tick.number()?;
        if !(0.001..=60.0).contains(&tick_seconds) {
            fields.faults.push(tick.expected("a number of seconds from 0.001 to 60"));
        }
        fields.finish()?;
        let title =
            Some(params["title"].text()?).filter(|title| !title.is_empty()).unwrap_or(&entry.name).to_owned();
        Ok(Self { class, params, title, size, tick_seconds })
    }
}

pub(crate) fn check_content(api: &Rc<Api>) -> Result<(), Diagnostics> {
    let mut faults = Diagnostics::default();
    let entries = api.packs.content.entries(Section::Games).filter(|entry| !api.is_built_in(entry.pack));
    faults.check_each(entries, |entry| Setup::read(api, entry));
    faults.or(())
}
