//! Reads a map that Tiled has saved, with its tilesets and templates, from the packs alone.

use std::cell::{Cell, RefCell};
use std::io::{self, Cursor};
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use tiled::{LayerType, ObjectShape, Properties, PropertyValue, TileLayer, Tileset};

use super::tile_map::{EMPTY, Layer, Marker, Tile, TileMap, check_tiles};
use super::tmx_checks::{check, unreadable};
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::limits::exceeded;
use crate::pack::{Asset, Packs};
use crate::render::{Image, Store, Turn};
use crate::sandbox::Sandbox;
use crate::world::Bounds;

pub(crate) fn read_tmx(
    name: &str,
    packs: &Arc<Packs>,
    store: &mut Store,
    sandbox: &Sandbox,
) -> Result<TileMap> {
    let (own_name, shared) = (name.to_owned(), packs.clone());
    let file = sandbox.load_on_worker(&format!("the map `{name}`"), move || parse(&own_name, &shared))?;
    let [left, top, right, bottom] = extent(&file, file.layers());
    let (columns, rows) = ((right - left) as usize, (bottom - top) as usize);
    let tile_size = [file.tile_width.into(), file.tile_height.into()];
    let mut reader = MapReader {
        name,
        store,
        sandbox,
        map: TileMap {
            columns,
            rows,
            tile_size,
            origin: [left.into(), top.into()],
            tiles: Default::default(),
            layers: Vec::new(),
            markers: Default::default(),
            properties: file.properties.clone(),
        },
        tiles: vec![Tile::default()],
        numbers: FxHashMap::default(),
        markers: Vec::new(),
    };
    reader
        .add_layers(file.layers(), &Layer::new("", Vec::new()))
        .map_err(|fault| fault.note(format!("in the map `{name}`")))?;
    Ok(TileMap { tiles: reader.tiles.into(), markers: reader.markers.into(), ..reader.map })
}

fn parse(name: &str, packs: &Packs) -> Result<tiled::Map> {
    const MOST_FILES: usize = 200;
    let (fault, tiles, files) = (RefCell::new(None), RefCell::new(0), Cell::new(0));
    let read = |path: &Path| -> Result<String> {
        let part = path.to_string_lossy();
        if files.replace(files.get() + 1) > MOST_FILES {
            return Err(unreadable(name, "its tilesets and templates are too many, or include each other"));
        }
        let file = packs.asset(Asset::Map, &part).map_err(|fault| match files.get() {
            1 => fault,
            _ => fault.note(format!("the map `{name}` needs it; keep its tilesets in content/maps")),
        })?;
        let source = Source::decode(file.name(), None, &file.bytes(&packs.limits)?)?;
        check(&source, &mut tiles.borrow_mut(), &packs.limits).map(|()| source.text.clone())
    };
    let mut loader = tiled::Loader::with_reader(|path: &Path| {
        read(path).map(Cursor::new).map_err(|refusal: Diagnostic| {
            fault.replace(Some(refusal));
            io::Error::other("refused")
        })
    });
    loader.load_tmx_map(name).map_err(|error| fault.take().unwrap_or_else(|| unreadable(name, error)))
}

/// The first column and row of the layers, and those after their last.
fn extent<'a>(file: &tiled::Map, layers: impl Iterator<Item = tiled::Layer<'a>>) -> [i32; 4] {
    let boxes = layers.flat_map(|layer| match layer.layer_type() {
        LayerType::Tiles(TileLayer::Infinite(tiles)) => {
            tiles.chunks().map(|((x, y), _)| [x, y, x + 1, y + 1].map(|chunk| chunk * 16)).collect()
        }
        LayerType::Group(group) => vec![extent(file, group.layers())],
        _ => Vec::new(),
    });
    let stated = [0, 0, file.width.min(1 << 24) as i32, file.height.min(1 << 24) as i32];
    boxes.fold(stated, |a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])])
}

struct MapReader<'a> {
    name: &'a str,
    store: &'a mut Store,
    sandbox: &'a Sandbox,
    map: TileMap,
    tiles: Vec<Tile>,
    /// The number of each of `tiles`, by its tileset, its id there and its flips.
    numbers: FxHashMap<(usize, u32, [bool; 3]), u32>,
    markers: Vec<Marker>,
}

impl MapReader<'_> {
    fn add_layers<'m>(
        &mut self,
        layers: impl Iterator<Item = tiled::Layer<'m>>,
        group: &Layer,
    ) -> Result<()> {
        for own in layers {
            let mut layer = Layer {
                is_solid: group.is_solid || says_solid(&own.properties) == Some(true),
                is_visible: group.is_visible && own.visible,
                opacity: group.opacity * finite(own.opacity).clamp(0.0, 1.0),
                offset: [group.offset[0] + finite(own.offset_x), group.offset[1] + finite(own.offset_y)],
                parallax: [
                    group.parallax[0] * finite(own.parallax_x),
                    group.parallax[1] * finite(own.parallax_y),
                ],
                ..Layer::new(&own.name, Vec::new())
            };
            match own.layer_type() {
                LayerType::Tiles(tiles) => layer.cells = self.cells(&tiles)?,
                LayerType::Image(picture) if let Some(image) = &picture.image => {
                    layer.picture = Some((self.file(image)?, [picture.repeat_x, picture.repeat_y]));
                }
                LayerType::Image(_) => {}
                LayerType::Objects(objects) => {
                    objects.objects().try_for_each(|object| self.add_marker(&object, &layer))?;
                    continue;
                }
                LayerType::Group(inner) => {
                    self.add_layers(inner.layers(), &layer)?;
                    continue;
                }
            }
            self.map.layers.push(layer);
        }
        Ok(())
    }

    fn cells(&mut self, layer: &TileLayer) -> Result<Vec<u32>> {
        let TileMap { columns, rows, origin: [left, top], .. } = self.map;
        let count = columns.saturating_mul(rows);
        check_tiles(
            &format!("the map `{}`", self.name),
            count.saturating_add(self.map.bytes() / 4),
            &self.sandbox.limits,
        )?;
        let mut cells = Vec::with_capacity(count);
        for row in 0..rows as i32 {
            self.sandbox.spend(columns)?;
            for column in 0..columns as i32 {
                let tile = layer.get_tile(left as i32 + column, top as i32 + row);
                cells.push(tile.map_or(Ok(EMPTY), |tile| self.number(&tile))?);
            }
        }
        Ok(cells)
    }

    fn number(&mut self, placed: &tiled::LayerTile) -> Result<u32> {
        let flips = [placed.flip_h, placed.flip_v, placed.flip_d];
        let key = (placed.tileset_index(), placed.id(), flips);
        if let Some(number) = self.numbers.get(&key) {
            return Ok(*number);
        }
        let tile = self.tile(placed.get_tileset(), placed.id(), flips)?;
        self.numbers.insert(key, self.tiles.len() as u32);
        self.tiles.push(tile);
        Ok(self.tiles.len() as u32 - 1)
    }

    fn tile(&mut self, tileset: &Tileset, id: u32, flips: [bool; 3]) -> Result<Tile> {
        let data = self.data(tileset, id)?;
        let steps = data.animation.as_deref().filter(|steps| steps.iter().any(|step| step.duration > 0));
        let (mut frames, mut seconds) = (Vec::new(), 0.0);
        for step in steps.unwrap_or(&[tiled::Frame { tile_id: id, duration: 1 }]) {
            seconds += f64::from(step.duration) / 1000.0;
            frames.push((self.image(tileset, step.tile_id, flips)?, seconds));
        }
        // A tile that is larger than the grid stands on its cell's bottom left corner.
        let [width, height] = match (tileset.tile_render_size, frames.first()) {
            (tiled::TileRenderSize::Tile, Some((image, _))) => [image.width(), image.height()],
            _ => self.map.tile_size,
        };
        let top = self.map.tile_size[1] - height + f64::from(tileset.offset_y);
        let has_shapes = data.collision.as_ref().is_some_and(|shapes| !shapes.object_data().is_empty());
        Ok(Tile {
            name: if data.user_type.is_empty() {
                format!("{}:{id}", tileset.name)
            } else {
                data.user_type.clone()
            }
            .into(),
            is_solid: says_solid(&data.properties).or(says_solid(&tileset.properties)).unwrap_or(has_shapes),
            frames,
            area: Bounds::from_corner(tileset.offset_x.into(), top, width, height),
        })
    }

    fn data<'t>(&self, tileset: &'t Tileset, id: u32) -> Result<tiled::Tile<'t>> {
        tileset
            .get_tile(id)
            .ok_or_else(|| unreadable(self.name, format!("its tileset `{}` has no tile {id}", tileset.name)))
    }

    fn image(
        &mut self,
        tileset: &Tileset,
        id: u32,
        [flip_x, flip_y, is_diagonal]: [bool; 3],
    ) -> Result<Image> {
        let data = self.data(tileset, id)?;
        let file = data.image.as_ref().or(tileset.image.as_ref());
        let whole =
            self.file(file.ok_or_else(|| unreadable(self.name, format!("its tile {id} has no image")))?)?;
        let [left, top, width, height] = match (&data.image, &data.image_rect) {
            (Some(_), Some(part)) => [part.x, part.y, part.width, part.height].map(f64::from),
            (Some(_), None) => [0.0, 0.0, whole.width(), whole.height()],
            (None, _) => {
                let [width, height, margin, spacing] =
                    [tileset.tile_width, tileset.tile_height, tileset.margin, tileset.spacing].map(f64::from);
                let (column, row) =
                    (f64::from(id % tileset.columns.max(1)), f64::from(id / tileset.columns.max(1)));
                [margin + column * (width + spacing), margin + row * (height + spacing), width, height]
            }
        };
        // Tiled mirrors along the diagonal first, which is a quarter turn of the image upside down.
        let turn =
            if is_diagonal { Turn::new(90.0, flip_y, !flip_x) } else { Turn::new(0.0, flip_x, flip_y) };
        let image = whole.cropped([left, top], [width.max(0.0), height.max(0.0)], self.sandbox)?.turned(turn);
        image.check(&self.sandbox.limits).and(image.charge(self.sandbox)).map(|()| image)
    }

    fn file(&mut self, image: &tiled::Image) -> Result<Image> {
        let name = Asset::Image.name_of(&Asset::Map.path_of(&image.source.to_string_lossy()));
        self.store
            .image(name.as_bytes())
            .map_err(|fault| fault.note("keep a map's images in content/images or content/maps"))
    }

    fn add_marker(&mut self, object: &tiled::Object, layer: &Layer) -> Result<()> {
        let most = self.sandbox.limits.objects;
        if self.markers.len() >= most {
            return Err(exceeded(format!("the map `{}` has too many objects", self.name), "objects", most));
        }
        let (x, y) = (finite(object.x) + layer.offset[0], finite(object.y) + layer.offset[1]);
        let (corners, is_path) = match &object.shape {
            ObjectShape::Rect { width, height }
            | ObjectShape::Ellipse { width, height }
            | ObjectShape::Capsule { width, height }
            | ObjectShape::Text { width, height, .. } => {
                (&[(0.0, 0.0), (*width, 0.0), (*width, *height), (0.0, *height)][..], false)
            }
            ObjectShape::Polyline { points } | ObjectShape::Polygon { points } => (&points[..], true),
            ObjectShape::Point(..) => (&[(0.0, 0.0)][..], false),
        };
        let (mut class, mut properties, mut image, mut anchor) =
            (object.user_type.clone(), Properties::new(), None, [0.0; 2]);
        if let Some(placed) = object.get_tile() {
            let (tileset, data) = (placed.get_tileset(), self.data(placed.get_tileset(), placed.id())?);
            image = Some(self.image(tileset, placed.id(), [placed.flip_h, placed.flip_v, false])?);
            class = if class.is_empty() { data.user_type.clone() } else { class };
            properties.clone_from(&data.properties);
            let (width, height) = corners.get(2).copied().unwrap_or_default();
            let [across, down] = alignment(tileset.object_alignment);
            anchor = [across * finite(width), down * finite(height)];
        }
        properties.extend(object.properties.clone());
        let (sine, cosine) = finite(object.rotation).to_radians().sin_cos();
        let points = corners.iter().map(|&(across, down)| {
            let (across, down) = (finite(across) - anchor[0], finite(down) - anchor[1]);
            [x + across * cosine - down * sine, y + across * sine + down * cosine]
        });
        self.markers.push(Marker {
            id: object.id(),
            name: object.name.clone(),
            class,
            layer: layer.name.clone(),
            bounds: Bounds::around(points.clone()),
            image,
            points: points.filter(|_| is_path).collect(),
            properties,
        });
        Ok(())
    }
}

/// The point of a tile's box at which Tiled places it as an object, in fractions from the top left.
fn alignment(alignment: tiled::ObjectAlignment) -> [f64; 2] {
    use tiled::ObjectAlignment::*;
    let place = [TopLeft, Top, TopRight, Left, Center, Right, BottomLeft, Bottom, BottomRight]
        .iter()
        .position(|it| *it == alignment);
    place.map_or([0.0, 1.0], |place| [(place % 3) as f64 / 2.0, (place / 3) as f64 / 2.0])
}

fn says_solid(properties: &Properties) -> Option<bool> {
    let named = properties.iter().filter(|(name, _)| name.eq_ignore_ascii_case("solid"));
    named
        .map(|(_, value)| {
            matches!(value, PropertyValue::BoolValue(true) | PropertyValue::IntValue(1..))
                || *value == PropertyValue::StringValue("true".into())
        })
        .max()
}

/// Tiled's numbers are single-precision. This is the one that was typed, as 0.1 and not 0.100000001.
pub(crate) fn finite(value: f32) -> f64 {
    if value.is_finite() { value.to_string().parse().unwrap_or_default() } else { 0.0 }
}
