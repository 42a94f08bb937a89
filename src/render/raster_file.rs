//! Decodes PNG and JPEG files, within the limits.

use std::io::Cursor;

use png::Transformations;
use tiny_skia::{IntSize, Pixmap};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::Color;
use super::image::check_size;
use super::picture::{Picture, unreadable};
use crate::diagnostic::Result;
use crate::limits::{Limits, MEGABYTE, exceeded};

pub(super) const PNG_START: &[u8] = b"\x89PNG";
pub(super) const JPEG_START: &[u8] = b"\xff\xd8\xff";

/// A file's width and height, and its rows of grey or RGB, with or without alpha.
type Samples = ([usize; 2], Vec<u8>);

impl Picture {
    /// A PNG or JPEG file. Its size is checked from its header, before any of it is unpacked.
    pub(crate) fn decode(name: &str, bytes: &[u8], limits: &Limits) -> Result<Self> {
        let samples = if bytes.starts_with(PNG_START) {
            png(name, bytes, limits)?
        } else if bytes.starts_with(JPEG_START) {
            jpeg(name, bytes, limits)?
        } else {
            return Err(unreadable(name, "it is not a PNG, JPEG or SVG file"));
        };
        upright(samples, orientation(bytes).unwrap_or(1))
            .map(Self)
            .ok_or_else(|| unreadable(name, "it is empty"))
    }
}

fn most_bytes(limits: &Limits) -> usize {
    limits.image_megabytes.saturating_mul(MEGABYTE) / 4
}

fn checked(name: &str, [width, height]: [usize; 2], limits: &Limits) -> Result<[usize; 2]> {
    check_size(&format!("the image `{name}`"), width as f64, height as f64, limits)?;
    if width.saturating_mul(height) > most_bytes(limits) / 4 {
        let what = format!("the image `{name}` is too large once it is unpacked");
        return Err(exceeded(what, "image_megabytes", limits.image_megabytes));
    }
    Ok([width, height])
}

fn png(name: &str, bytes: &[u8], limits: &Limits) -> Result<Samples> {
    let damaged = |error| unreadable(name, error);
    let mut decoder =
        png::Decoder::new_with_limits(Cursor::new(bytes), png::Limits { bytes: most_bytes(limits) });
    decoder.set_transformations(Transformations::normalize_to_color8());
    let mut reader = decoder.read_info().map_err(damaged)?;
    let size = checked(name, [reader.info().width as usize, reader.info().height as usize], limits)?;
    let mut samples = vec![0; reader.output_buffer_size().unwrap_or(0)];
    reader.next_frame(&mut samples).map_err(damaged)?;
    Ok((size, samples))
}

fn jpeg(name: &str, bytes: &[u8], limits: &Limits) -> Result<Samples> {
    let damaged = |error| unreadable(name, error);
    let options = DecoderOptions::default().set_strict_mode(false).jpeg_set_out_colorspace(ColorSpace::RGB);
    let options = options.set_max_width(usize::MAX).set_max_height(usize::MAX);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    decoder.decode_headers().map_err(damaged)?;
    let size = checked(name, decoder.dimensions().unwrap_or_default().into(), limits)?;
    Ok((size, decoder.decode().map_err(damaged)?))
}

/// How the camera was held, from 1 to 8.
fn orientation(file: &[u8]) -> Option<u32> {
    let mut reader = exif::Reader::new();
    let notes = reader.continue_on_error(true).read_from_container(&mut Cursor::new(file));
    let notes = notes.or_else(|error| error.distill_partial_result(drop)).ok()?;
    notes.get_field(exif::Tag::Orientation, exif::In::PRIMARY)?.value.get_uint(0)
}

fn upright(([columns, rows], samples): Samples, orientation: u32) -> Option<Pixmap> {
    let channels = samples.len().checked_div(columns * rows).filter(|channels| (1..=4).contains(channels))?;
    let is_sideways = matches!(orientation, 5..=8);
    let [width, height] = if is_sideways { [rows, columns] } else { [columns, rows] };
    let (flips_x, flips_y) = (matches!(orientation, 2 | 3 | 6 | 7), matches!(orientation, 3 | 4 | 7 | 8));
    let mut pixels = vec![[0; 4]; width * height];
    for (row, line) in (0..rows).zip(samples.chunks_exact(columns * channels)) {
        for (column, sample) in line.chunks_exact(channels).enumerate() {
            let [x, y] = if is_sideways { [row, column] } else { [column, row] };
            let [x, y] = [if flips_x { width - 1 - x } else { x }, if flips_y { height - 1 - y } else { y }];
            pixels[y * width + x] = match *sample {
                [red, green, blue] | [red, green, blue, 255] => [red, green, blue, 255],
                [red, green, blue, alpha] => Color([red, green, blue, alpha]).pixel(1.0),
                [grey, alpha] => Color([grey, grey, grey, alpha]).pixel(1.0),
                _ => [sample[0], sample[0], sample[0], 255],
            };
        }
    }
    Pixmap::from_vec(pixels.into_flattened(), IntSize::from_wh(width as u32, height as u32)?)
}
