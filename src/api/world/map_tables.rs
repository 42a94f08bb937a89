//! A map from a script's table, and Tiled's objects and properties as tables.

use mlua::{Table, Value};
use rustc_hash::FxHashMap;
use tiled::{Properties, PropertyValue};

use super::arguments::{field, is_true, length, optional, take, wrong};
use super::game_api::GameApi;
use crate::diagnostic::{Diagnostic, Result};
use crate::map::{EMPTY, Layer, Marker, Tile, TileMap, check_tiles, finite};
use crate::sandbox::{Slot, Stack};
use crate::world::Bounds;

/// Reads the table of `TileMap.new`.
pub(super) fn from_rows(games: &GameApi, stack: &mut Stack) -> Result<TileMap> {
    const ROWS: usize = 2;
    const LEGEND: usize = 3;
    take(stack, 1);
    check_keys(stack, 1, "`TileMap.new`", &["rows", "tiles", "tile_size"])?;
    let size = field(stack, 1, c"tile_size", |slot| match slot {
        Slot::Number(size @ 0.001..=4096.0) => Ok(size),
        other => Err(wrong("tile_size", "a number above 0, up to 4096", other)),
    })?;
    [c"rows", c"tiles"].into_iter().for_each(|key| stack.push_field(1, key));
    let rows = rows(stack, ROWS)?;
    let columns = rows.iter().map(|row| row.chars().count()).max().unwrap_or(0);
    check_tiles("this map", columns.saturating_mul(rows.len()), &stack.sandbox.limits)?;
    let (mut tiles, mut numbers) = (vec![Tile::default()], FxHashMap::from_iter([(' ', EMPTY)]));
    let area = Bounds::from_corner(0.0, 0.0, size, size);
    if !matches!(stack.get(LEGEND), Slot::Nil | Slot::Table) {
        return Err(wrong("tiles", "a table such as `{ [\"#\"] = \"wall.png\" }`", stack.get(LEGEND)));
    }
    let mut cursor = 0;
    while stack.push_entry(LEGEND, &mut cursor) {
        let key = stack.get(LEGEND + 1);
        let character = if let Slot::Text(text) = key {
            str::from_utf8(text).ok().and_then(|text| text.parse().ok())
        } else {
            None
        };
        let character: char =
            character.ok_or_else(|| wrong("a key of `tiles`", "one character in quotes", key))?;
        let tile = tile(games, stack, LEGEND + 2)
            .map_err(|fault| fault.note(format!("in the tile `{character}`")))?;
        numbers.insert(character, tiles.len() as u32);
        tiles.push(Tile { name: character.to_string().into(), area, ..tile });
        stack.truncate(LEGEND);
    }
    let mut cells = vec![EMPTY; columns * rows.len()];
    for (row, cells) in rows.iter().zip(cells.chunks_mut(columns.max(1))) {
        stack.sandbox.spend(columns)?;
        for (character, cell) in row.chars().zip(cells) {
            *cell = *numbers.entry(character).or_insert_with(|| {
                tiles.push(Tile { name: character.to_string().into(), ..Tile::default() });
                tiles.len() as u32 - 1
            });
        }
    }
    Ok(TileMap {
        columns,
        rows: rows.len(),
        tile_size: [size; 2],
        origin: [0; 2],
        tiles: tiles.into(),
        layers: vec![Layer::new("tiles", cells)],
        markers: Default::default(),
        properties: Properties::new(),
    })
}

fn check_keys(stack: &mut Stack, position: usize, what: &str, known: &[&str]) -> Result<()> {
    if stack.get(position) != Slot::Table {
        return Err(Diagnostic::new(format!("{what} takes a table with the keys `{}`", known.join("`, `"))));
    }
    let (top, mut cursor) = (stack.top(), 0);
    while stack.push_entry(position, &mut cursor) {
        let key = if let Slot::Text(key) = stack.get(top + 1) {
            String::from_utf8_lossy(key).into()
        } else {
            stack.get(top + 1).describe()
        };
        if !known.contains(&key.as_str()) {
            return Err(Diagnostic::new(format!("{what} takes no key `{key:.40}`"))
                .maybe_hint(crate::diagnostic::did_you_mean(&key, known)));
        }
        stack.truncate(top);
    }
    Ok(())
}

/// A list of strings, or the lines of one.
fn rows(stack: &mut Stack, position: usize) -> Result<Vec<String>> {
    let (top, mut rows, mut total) = (stack.top(), Vec::new(), 0);
    let wanted = |slot| wrong("rows", "a list of strings, or a string of lines", slot);
    let mut add = |row: &str, limits: &crate::limits::Limits| {
        total += row.len() / 4 + 8;
        check_tiles("this map", total, limits).map(|()| rows.push(row.to_owned()))
    };
    match stack.get(position) {
        // The spaces before a long string's closing brackets are no row.
        Slot::Text(text) => String::from_utf8_lossy(text)
            .trim_end_matches(' ')
            .lines()
            .try_for_each(|row| add(row, &stack.sandbox.limits))?,
        Slot::Table => {
            for number in 1..=stack.length(position) {
                stack.push_item(position, number);
                let Slot::Text(row) = stack.get(top + 1) else {
                    return Err(wrong("a row", "a string", stack.get(top + 1)));
                };
                add(&String::from_utf8_lossy(row), &stack.sandbox.limits)?;
                stack.truncate(top);
            }
        }
        other => return Err(wanted(other)),
    }
    Ok(rows)
}

/// An image, or a table with `image`, `solid` and `seconds`. A list of images is an animation.
fn tile(games: &GameApi, stack: &mut Stack, position: usize) -> Result<Tile> {
    const FRAME_SECONDS: f64 = 0.25;
    if stack.get(position) != Slot::Table {
        return Ok(Tile { frames: vec![(games.image(stack, position)?, 0.0)], ..Tile::default() });
    }
    check_keys(stack, position, "a tile", &["image", "solid", "seconds"])?;
    let is_solid = field(stack, position, c"solid", |slot| Ok(is_true(slot)))?;
    let seconds = field(stack, position, c"seconds", |slot| optional(slot, |slot| length(slot, "seconds")))?;
    stack.push_field(position, c"image");
    let (image, mut frames) = (stack.top(), Vec::new());
    if !matches!(stack.get(image), Slot::Table | Slot::Nil) {
        frames.push((games.image(stack, image)?, 0.0));
    }
    for number in 1..=stack.length(image).min(1_000) {
        stack.push_item(image, number);
        frames.push((
            games.image(stack, image + 1)?,
            number as f64 * seconds.unwrap_or(FRAME_SECONDS).max(0.001),
        ));
        stack.truncate(image);
    }
    stack.sandbox.spend(64 * (1 + frames.len())).map(|()| Tile { is_solid, frames, ..Tile::default() })
}

pub(super) fn marker_table(games: &GameApi, marker: &Marker) -> Result<Table> {
    let (lua, Bounds { x, y, width, height }) = (games.api.sandbox.lua(), marker.bounds);
    games.api.sandbox.spend(64 + marker.points.len())?;
    let table = lua.create_table_from([
        ("x", x),
        ("y", y),
        ("width", width),
        ("height", height),
        ("id", marker.id.into()),
    ])?;
    for (key, text) in [("name", &marker.name), ("class", &marker.class), ("layer", &marker.layer)] {
        table.raw_set(key, text.as_str())?;
    }
    table.raw_set("image", marker.image.clone().map(|image| games.image_value(image)).transpose()?)?;
    table.raw_set("points", (!marker.points.is_empty()).then(|| marker.points.clone()))?;
    table.raw_set("properties", properties_table(games, &marker.properties)?)?;
    Ok(table)
}

pub(super) fn properties_table(games: &GameApi, properties: &Properties) -> Result<Table> {
    let table = games.api.sandbox.lua().create_table()?;
    properties.iter().try_for_each(|(name, value)| {
        Result::<()>::Ok(table.raw_set(name.as_str(), property(games, value)?)?)
    })?;
    Ok(table)
}

fn property(games: &GameApi, value: &PropertyValue) -> Result<Value> {
    let lua = games.api.sandbox.lua();
    games.api.sandbox.spend(16)?;
    Ok(match value {
        PropertyValue::BoolValue(value) => Value::Boolean(*value),
        PropertyValue::FloatValue(value) => Value::Number(finite(*value)),
        PropertyValue::IntValue(value) => Value::Number((*value).into()),
        PropertyValue::ObjectValue(id) => Value::Number((*id).into()),
        PropertyValue::StringValue(text) | PropertyValue::FileValue(text) => {
            Value::String(lua.create_string(text)?)
        }
        PropertyValue::ColorValue(tiled::Color { red, green, blue, alpha }) => {
            Value::String(lua.create_string(format!("#{red:02x}{green:02x}{blue:02x}{alpha:02x}"))?)
        }
        PropertyValue::ListValue(items) => Value::Table(lua.create_sequence_from(
            items.iter().map(|item| property(games, item)).collect::<Result<Vec<_>>>()?,
        )?),
        PropertyValue::ClassValue { properties, .. } => Value::Table(properties_table(games, properties)?),
    })
}
