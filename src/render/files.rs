//! An image file, once it has been read: pixels, or an SVG.

use std::sync::Arc;

use super::picture::Picture;
use super::svg::Svg;
use crate::diagnostic::Result;
use crate::pack::extension;
use crate::sandbox::Sandbox;

pub(super) enum Decoded {
    Pixels(Picture),
    Svg(Arc<Svg>),
}

impl Decoded {
    pub fn new(name: &str, bytes: &[u8], sandbox: &Sandbox) -> Result<Self> {
        if extension(name) == "svg" {
            Svg::parse(name, bytes, sandbox).map(|svg| Decoded::Svg(Arc::new(svg)))
        } else {
            Picture::decode(name, bytes, &sandbox.limits).map(Decoded::Pixels)
        }
    }

    pub fn size(&self) -> [f64; 2] {
        match self {
            Decoded::Pixels(picture) => [picture.width().into(), picture.height().into()],
            Decoded::Svg(svg) => svg.size(),
        }
    }

    pub fn bytes(&self) -> usize {
        match self {
            Decoded::Pixels(picture) => picture.rgba().len(),
            Decoded::Svg(svg) => svg.bytes,
        }
    }
}
