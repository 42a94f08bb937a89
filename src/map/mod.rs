//! Maps of tiles: what is where, what is solid, and Tiled's files.

mod slide;
mod tile_map;
mod tmx;
mod tmx_checks;

pub(crate) use tile_map::{EMPTY, Layer, Marker, Tile, TileMap, check_tiles};
pub(crate) use tmx::{finite, read_tmx};
