//! Layers of tiles on one grid.

use std::ops::Range;
use std::rc::Rc;

use crate::diagnostic::Result;
use crate::limits::{Limits, exceeded};
use crate::render::Image;
use crate::world::Bounds;

/// The number of the tile that is nothing.
pub(crate) const EMPTY: u32 = 0;

#[derive(Clone)]
pub(crate) struct TileMap {
    pub columns: usize,
    pub rows: usize,
    pub tile_size: [f64; 2],
    /// The column and the row of its top left cell, which only an infinite map of Tiled's has elsewhere than 0, 0.
    pub origin: [i64; 2],
    /// The kinds of tile, by number.
    pub tiles: Rc<[Tile]>,
    /// From the bottom up.
    pub layers: Vec<Layer>,
    pub markers: Rc<[Marker]>,
    pub properties: tiled::Properties,
}

#[derive(Clone, Default)]
pub(crate) struct Tile {
    pub name: Rc<str>,
    pub is_solid: bool,
    /// Each image, with the second at which it gives way to the next.
    pub frames: Vec<(Image, f64)>,
    /// Where its image goes, from its cell's top left corner.
    pub area: Bounds,
}

#[derive(Clone)]
pub(crate) struct Layer {
    pub name: String,
    /// Each cell's tile, row by row. A layer that is only a picture has none.
    pub cells: Vec<u32>,
    /// An image, and whether it repeats across and down.
    pub picture: Option<(Image, [bool; 2])>,
    /// Whether each of its tiles is solid, whatever its kind.
    pub is_solid: bool,
    pub is_visible: bool,
    pub opacity: f64,
    pub offset: [f64; 2],
    /// How far it scrolls for each pixel that the camera moves.
    pub parallax: [f64; 2],
}

/// An object that was placed in Tiled.
pub(crate) struct Marker {
    pub id: u32,
    pub name: String,
    pub class: String,
    pub layer: String,
    pub bounds: Bounds,
    pub image: Option<Image>,
    pub points: Vec<[f64; 2]>,
    pub properties: tiled::Properties,
}

impl Layer {
    pub fn new(name: &str, cells: Vec<u32>) -> Self {
        Self {
            name: name.to_owned(),
            cells,
            picture: None,
            is_solid: false,
            is_visible: true,
            opacity: 1.0,
            offset: [0.0; 2],
            parallax: [1.0; 2],
        }
    }
}

impl Tile {
    fn image_at(&self, seconds: f64) -> Option<&Image> {
        match &self.frames[..] {
            [.., _, (_, whole)] => {
                self.frames.get(self.frames.partition_point(|(_, end)| *end <= seconds % whole))
            }
            frames => frames.first(),
        }
        .map(|(image, _)| image)
    }
}

/// Refuses a map that would have `count` cells in all its layers.
pub(crate) fn check_tiles(what: &str, count: usize, limits: &Limits) -> Result<()> {
    if count > limits.map_tiles {
        return Err(exceeded(format!("{what} has too many tiles"), "map_tiles", limits.map_tiles));
    }
    Ok(())
}

impl TileMap {
    /// What it covers, in pixels.
    pub fn bounds(&self) -> Bounds {
        let [width, height] = self.tile_size;
        let [left, top] = [self.origin[0] as f64 * width, self.origin[1] as f64 * height];
        Bounds::from_corner(left, top, self.columns as f64 * width, self.rows as f64 * height)
    }

    pub fn bytes(&self) -> usize {
        self.layers.iter().map(|layer| size_of::<Layer>() + size_of_val(&layer.cells[..])).sum()
    }

    /// The number of the cell that has the point, if it is on the map.
    pub fn cell_at(&self, [x, y]: [f64; 2]) -> Option<usize> {
        let (column, row) = (self.line_at(0, x), self.line_at(1, y));
        let is_inside =
            (0.0..self.columns as f64).contains(&column) && (0.0..self.rows as f64).contains(&row);
        is_inside.then(|| row as usize * self.columns + column as usize)
    }

    pub fn cell_bounds(&self, cell: usize) -> Bounds {
        let [width, height] = self.tile_size;
        Bounds::from_corner(
            self.edge(0, cell % self.columns),
            self.edge(1, cell / self.columns),
            width,
            height,
        )
    }

    pub fn is_solid(&self, cell: usize) -> bool {
        self.layers.iter().any(|layer| {
            layer
                .cells
                .get(cell)
                .is_some_and(|&tile| tile != EMPTY && (layer.is_solid || self.tiles[tile as usize].is_solid))
        })
    }

    /// The column, for axis 0, or the row that has a coordinate. It may be off the map.
    pub(super) fn line_at(&self, axis: usize, coordinate: f64) -> f64 {
        (coordinate / self.tile_size[axis]).floor() - self.origin[axis] as f64
    }

    /// Where a column or a row begins.
    pub(super) fn edge(&self, axis: usize, line: usize) -> f64 {
        (line as f64 + self.origin[axis] as f64) * self.tile_size[axis]
    }

    /// The map's columns or rows from the number `first` to the number `last`.
    pub(super) fn lines(&self, axis: usize, first: f64, last: f64) -> Range<usize> {
        first as usize..((last + 1.0) as usize).min([self.columns, self.rows][axis])
    }

    /// The images of a layer that show in `view`, each with its box. The rest of the map is never looked at.
    pub fn images<'a>(
        &'a self,
        layer: &'a Layer,
        view: &Bounds,
        overhang: f64,
        seconds: f64,
    ) -> impl Iterator<Item = Option<(&'a Image, Bounds)>> + use<'a> {
        let shift =
            [0, 1].map(|axis| layer.offset[axis] + [view.x, view.y][axis] * (1.0 - layer.parallax[axis]));
        let view = Bounds { x: view.x - shift[0], y: view.y - shift[1], ..*view };
        let wide = view.grown(overhang);
        let columns = self.lines(0, self.line_at(0, wide.left()), self.line_at(0, wide.right()));
        let rows = self.lines(1, self.line_at(1, wide.top()), self.line_at(1, wide.bottom()));
        let tiles = rows.filter(|_| !layer.cells.is_empty()).flat_map(move |row| {
            columns.clone().map(move |column| {
                let tile = &self.tiles[layer.cells[row * self.columns + column] as usize];
                let (x, y) = (tile.area.x + self.edge(0, column), tile.area.y + self.edge(1, row));
                Some((tile.image_at(seconds)?, Bounds { x, y, ..tile.area }))
            })
        });
        let pictures = layer.picture.iter().flat_map(move |(image, repeats)| {
            let (width, height) = (image.width(), image.height());
            let copies = |repeats, from: f64, to: f64, size: f64| {
                if repeats { (from / size).floor() as i64..=(to / size).floor() as i64 } else { 0..=0 }
            };
            copies(repeats[1], view.top(), view.bottom(), height).flat_map(move |row| {
                let place = move |column| {
                    Bounds::from_corner(column as f64 * width, row as f64 * height, width, height)
                };
                copies(repeats[0], view.left(), view.right(), width)
                    .map(move |column| Some((image, place(column))))
            })
        });
        tiles.chain(pictures).map(move |part| {
            part.map(|(image, at)| (image, Bounds { x: at.x + shift[0], y: at.y + shift[1], ..at }))
        })
    }

    /// The most that a tile's image reaches outside its cell.
    pub fn overhang(&self) -> f64 {
        let [width, height] = self.tile_size;
        let reaches = self.tiles.iter().flat_map(|Tile { area, .. }| {
            [-area.left(), -area.top(), area.right() - width, area.bottom() - height]
        });
        reaches.fold(0.0, f64::max)
    }
}
