//! Images as values, and the one software renderer that turns them into pixels.
//!
//! Each shape, letter and file is rasterised once for each size, and blended from then on.

mod blend;
mod cache;
mod color;
mod files;
mod gif;
mod image;
mod picture;
mod renderer;
mod shape;
mod surface;
mod svg;
mod text;

pub(crate) use color::Color;
pub(crate) use gif::Gif;
pub(crate) use image::{Image, Turn, check_size};
pub use picture::Picture;
pub(crate) use renderer::Renderer;
pub(crate) use shape::{Figure, Ink, Shape};
pub(crate) use surface::Frame;
pub(crate) use text::{Lettering, Text};
