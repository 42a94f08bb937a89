//! Decodes PNG, JPEG and SVG files, within the limits.

use std::io::Cursor;
use std::sync::Arc;

use ::image::{DynamicImage, ImageDecoder, ImageReader};
use tiny_skia::{IntSize, Pixmap};

use super::image::check_size;
use super::picture::{Picture, unreadable};
use super::svg::Svg;
use crate::diagnostic::Result;
use crate::limits::{Limits, MEGABYTE, exceeded};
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

impl Picture {
    /// A PNG or JPEG file. Its size is checked from its header, before any of it is unpacked.
    pub(crate) fn decode(name: &str, bytes: &[u8], limits: &Limits) -> Result<Self> {
        let format = ::image::guess_format(bytes).ok().filter(|format| format.reading_enabled());
        let format = format.ok_or_else(|| unreadable(name, "it is not a PNG, JPEG or SVG file"))?;
        let most_bytes = limits.image_megabytes.saturating_mul(MEGABYTE) as u64 / 4;
        let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
        let mut allowance = ::image::Limits::default();
        allowance.max_alloc = Some(most_bytes);
        reader.limits(allowance);
        let mut decoder = reader.into_decoder().map_err(|error| unreadable(name, error))?;
        let (width, height) = decoder.dimensions();
        check_size(&format!("the image `{name}`"), width.into(), height.into(), limits)?;
        if decoder.total_bytes().max(u64::from(width) * u64::from(height) * 4) > most_bytes {
            let what = format!("the image `{name}` is too large once it is unpacked");
            return Err(exceeded(what, "image_megabytes", limits.image_megabytes));
        }
        let orientation = decoder.orientation();
        let mut image = DynamicImage::from_decoder(decoder).map_err(|error| unreadable(name, error))?;
        orientation.into_iter().for_each(|orientation| image.apply_orientation(orientation));
        let size = IntSize::from_wh(image.width(), image.height());
        let mut data = image.into_rgba8().into_raw();
        for pixel in data.as_chunks_mut().0.iter_mut().filter(|pixel| pixel[3] < 255) {
            *pixel = super::Color(*pixel).pixel(1.0);
        }
        size.and_then(|size| Pixmap::from_vec(data, size))
            .map(Self)
            .ok_or_else(|| unreadable(name, "it is empty"))
    }
}
