//! `TileMap`: asking, changing and drawing a map, and sliding objects against it.

use std::cell::RefCell;
use std::rc::Rc;

use mlua::{Table, Value};

use super::arguments::{number, point, wrong};
use super::game_api::{GameApi, Native};
use super::map_tables::{from_rows, marker_table, properties_table};
use crate::diagnostic::{Diagnostic, Result};
use crate::map::{EMPTY, Layer, TileMap, read_tmx};
use crate::pack::{Asset, name_key};
use crate::sandbox::{Account, Slot, Stack};

/// A script's map.
pub(super) struct HeldMap {
    pub map: RefCell<TileMap>,
    overhang: f64,
    _memory: Account,
}

const METHODS: [(&str, Native); 8] = [
    ("new", |games, stack| from_rows(games, stack).and_then(|map| push(games, stack, map))),
    ("file", file),
    ("draw", draw),
    ("tile_at", tile_at),
    ("set_tile", set_tile),
    ("is_solid", |_, stack| {
        let (held, at) = (map_at(stack, 1)?, point(stack, 2)?);
        let map = held.map.borrow();
        stack.push_bool(map.cell_at(at).is_some_and(|cell| map.is_solid(cell)));
        Ok(1)
    }),
    ("find", find),
    ("objects", objects),
];

pub(super) fn install(games: &Rc<GameApi>) -> Result<()> {
    let library: Table = games.api.sandbox.lua().create_table()?;
    games.add_natives(&library, &METHODS)?;
    let metatable = games.define_type(
        "TileMap",
        library,
        &games.map_metatable,
        field,
        "change its tiles with `set_tile`",
    )?;
    games.add_natives(
        &metatable,
        &[("__tostring", |_, stack| {
            let held = map_at(stack, 1)?;
            stack.push_text(&format!(
                "map ({} by {} tiles)",
                held.map.borrow().columns,
                held.map.borrow().rows
            ));
            Ok(1)
        })],
    )
}

/// A map can change, so a script that must be pure cannot use one.
pub(super) fn map_at(stack: &Stack, position: usize) -> Result<Rc<HeldMap>> {
    stack.sandbox.refuse_if_pure("a TileMap")?;
    let hint = if position == 1 {
        "call it with `:` in place of `.`"
    } else {
        "make one with `TileMap.new` or `TileMap.file`"
    };
    stack.object(position).ok_or_else(|| wrong("map", "a TileMap", stack.get(position)).hint(hint))
}

fn hold(games: &GameApi, map: TileMap) -> Result<Rc<HeldMap>> {
    let (sandbox, bytes) = (&games.api.sandbox, map.bytes() + size_of_val(&map.tiles[..]));
    let _memory = sandbox.account();
    sandbox.spend(bytes / 16).and(sandbox.hold(&_memory, bytes))?;
    Ok(Rc::new(HeldMap { overhang: map.overhang(), map: map.into(), _memory }))
}

fn push(games: &GameApi, stack: &Stack, map: TileMap) -> Result<usize> {
    stack.push_object(hold(games, map)?, &games.map_metatable);
    Ok(1)
}

fn text(stack: &Stack, position: usize, name: &str) -> Result<Option<String>> {
    match stack.get(position) {
        Slot::Nil => Ok(None),
        Slot::Text(text) => Ok(Some(String::from_utf8_lossy(text).into())),
        other => Err(wrong(name, "a string", other)),
    }
}

fn file(games: &GameApi, stack: &mut Stack) -> Result<usize> {
    let name = text(stack, 1, "name")?.ok_or_else(|| wrong("name", "a string", Slot::Nil))?;
    let key = name_key(&Asset::Map.path_of(&name));
    // A game goes back and forth between a few maps, and each visit starts from the file.
    let known = games.map_files.borrow_mut().get(&key);
    let map = match known {
        Some(map) => map,
        None => {
            let map =
                read_tmx(&name, &games.api.packs, &mut games.renderer.borrow_mut().store, stack.sandbox)?;
            let bytes = map.bytes() + size_of_val(&map.markers[..]);
            games.map_files.borrow_mut().keep(key, Rc::new(map), bytes)
        }
    };
    push(games, stack, TileMap::clone(&map))
}

fn field(games: &GameApi, stack: &mut Stack) -> Result<usize> {
    let held = map_at(stack, 1)?;
    let (map, bounds) = (held.map.borrow(), held.map.borrow().bounds());
    stack.push_number(match stack.get(2) {
        Slot::Text(b"left") => bounds.left(),
        Slot::Text(b"top") => bounds.top(),
        Slot::Text(b"width") => bounds.width,
        Slot::Text(b"height") => bounds.height,
        Slot::Text(b"columns") => map.columns as f64,
        Slot::Text(b"rows") => map.rows as f64,
        Slot::Text(b"tile_width") => map.tile_size[0],
        Slot::Text(b"tile_height") => map.tile_size[1],
        Slot::Text(b"properties") => {
            return stack.push_value(&Value::Table(properties_table(games, &map.properties)?)).map(|()| 1);
        }
        _ => return Ok(0),
    });
    Ok(1)
}

/// The numbers of the layers that have the name at `position`, or of all if there is none.
fn layers(stack: &Stack, position: usize, map: &TileMap) -> Result<Vec<usize>> {
    let name = text(stack, position, "layer")?;
    let is_named = |layer: &Layer| name.as_ref().is_none_or(|name| *name == layer.name);
    stack.sandbox.spend(map.layers.len())?;
    let found: Vec<_> = (0..map.layers.len()).filter(|&layer| is_named(&map.layers[layer])).collect();
    match name.filter(|_| found.is_empty()) {
        Some(name) => Err(Diagnostic::unknown("layer", &name, map.layers.iter().map(|layer| &layer.name))),
        None => Ok(found),
    }
}

fn draw(games: &GameApi, stack: &mut Stack) -> Result<usize> {
    let held = map_at(stack, 1)?;
    games
        .aim(stack, 2)
        .map_err(|_| Diagnostic::new("`draw` needs the canvas").hint("write `map:draw(canvas)`"))?;
    let (map, seconds) =
        (held.map.borrow(), games.drawing.borrow().as_ref().map_or(0.0, |drawing| drawing.seconds));
    let (layers, is_named) = (layers(stack, 3, &map)?, stack.get(3) != Slot::Nil);
    games.on_frame(|renderer, frame| {
        for layer in
            layers.iter().map(|&layer| &map.layers[layer]).filter(|layer| layer.is_visible || is_named)
        {
            for part in map.images(layer, &frame.visible(), held.overhang + 1.0, seconds) {
                part.map_or_else(
                    || stack.sandbox.spend(1),
                    |(image, area)| renderer.draw(frame, image, &area, layer.opacity),
                )?;
            }
        }
        Ok(())
    })?;
    Ok(0)
}

/// The top one of `layers` that has a tile in `cell`, and that tile.
fn top_tile(map: &TileMap, layers: &[usize], cell: usize) -> Option<(usize, u32)> {
    let mut tiles =
        layers.iter().rev().filter_map(|&layer| Some((layer, *map.layers[layer].cells.get(cell)?)));
    tiles.find(|(_, tile)| *tile != EMPTY)
}

fn tile_at(_: &GameApi, stack: &mut Stack) -> Result<usize> {
    let held = map_at(stack, 1)?;
    let map = held.map.borrow();
    let layers = layers(stack, 4, &map)?;
    match map.cell_at(point(stack, 2)?).and_then(|cell| top_tile(&map, &layers, cell)) {
        Some((_, tile)) => stack.push_text(&map.tiles[tile as usize].name),
        None => stack.push_nil(),
    }
    Ok(1)
}

fn set_tile(_: &GameApi, stack: &mut Stack) -> Result<usize> {
    let (held, at, name) = (map_at(stack, 1)?, point(stack, 2)?, text(stack, 4, "tile")?);
    let map = &mut *held.map.borrow_mut();
    let (layers, names) = (layers(stack, 5, map)?, || map.tiles.iter().map(|tile| &tile.name).skip(1));
    stack.sandbox.spend(map.tiles.len())?;
    let number = |name: String| {
        names().position(|known| **known == *name).ok_or_else(|| Diagnostic::unknown("tile", &name, names()))
    };
    let tile = name.map(number).transpose()?.map_or(EMPTY, |number| number as u32 + 1);
    let cell = map
        .cell_at(at)
        .ok_or_else(|| Diagnostic::new(format!("the point {}, {} is not on the map", at[0], at[1])))?;
    let lowest = || layers.iter().copied().find(|&layer| !map.layers[layer].cells.is_empty());
    if let Some(layer) = top_tile(map, &layers, cell).map(|(layer, _)| layer).or_else(lowest) {
        map.layers[layer].cells[cell] = tile;
    }
    Ok(0)
}

fn find(_: &GameApi, stack: &mut Stack) -> Result<usize> {
    let (held, name) =
        (map_at(stack, 1)?, text(stack, 2, "tile")?.ok_or_else(|| wrong("tile", "a string", Slot::Nil))?);
    let map = held.map.borrow();
    stack.sandbox.spend(map.bytes() / 16)?;
    let is_wanted: Vec<_> =
        map.tiles.iter().enumerate().map(|(number, tile)| number > 0 && *tile.name == *name).collect();
    let cells = map.layers.iter().flat_map(|layer| layer.cells.iter().enumerate());
    stack.push_table(0);
    let list = stack.top();
    for ((cell, _), place) in cells.filter(|(_, tile)| is_wanted[**tile as usize]).zip(1..) {
        let bounds = map.cell_bounds(cell);
        stack.push_table(0);
        for (key, value) in [(c"x", bounds.x), (c"y", bounds.y)] {
            stack.push_number(value);
            stack.set_own_field(list + 1, key);
        }
        stack.set_item(list, place);
    }
    Ok(1)
}

fn objects(games: &GameApi, stack: &mut Stack) -> Result<usize> {
    let (markers, class) = (map_at(stack, 1)?.map.borrow().markers.clone(), text(stack, 2, "class")?);
    let list = stack.sandbox.lua().create_table()?;
    stack.sandbox.spend(markers.len())?;
    for marker in markers.iter().filter(|marker| class.as_ref().is_none_or(|class| *class == marker.class)) {
        list.raw_push(marker_table(games, marker)?)?;
    }
    stack.push_value(&Value::Table(list)).map(|()| 1)
}

/// Where the object of this box comes to, and whether it is stopped across and down, for `object:slide(map, dx, dy)`.
pub(super) fn slide(stack: &Stack, bounds: &crate::world::Bounds) -> Result<([f64; 2], [bool; 2])> {
    let way = [number(stack.get(3), "dx")?, number(stack.get(4), "dy")?];
    map_at(stack, 2)?.map.borrow().slide(bounds, way, stack.sandbox)
}
