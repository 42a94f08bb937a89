//! Images as values, and the one software renderer that turns them into pixels.
//!
//! Each shape, letter and file is rasterised once for each size, and blended from then on.

mod blend;
mod cache;
mod color;
mod cover;
mod crop;
mod files;
mod font;
mod gif;
mod image;
#[cfg(feature = "window")]
mod notice;
mod picture;
mod raster_file;
mod region;
mod renderer;
mod resample;
mod shape;
mod store;
mod surface;
mod svg;
mod text;
mod turn;

pub(crate) use cache::Cache;
pub(crate) use color::Color;
pub(crate) use font::{Font, Typeface};
pub(crate) use gif::Gif;
pub(crate) use image::{Image, check_size};
pub use picture::Picture;
pub(crate) use renderer::Renderer;
pub(crate) use shape::{Figure, Ink, Shape};
pub(crate) use store::Store;
pub(crate) use surface::{Frame, View};
pub(crate) use text::{Lettering, Text};
pub(crate) use turn::Turn;
