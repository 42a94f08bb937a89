//! Puts ready-made pixels on a surface. Nearly all of a frame's time is spent here.

use multiversion::multiversion;
use tiny_skia::Pixmap;

use super::cover::Silhouette;
use super::region::Region;
use crate::diagnostic::{Diagnostic, Result};

/// Red, green and blue, each already multiplied by the opacity that follows them.
pub(super) type Pixel = [u8; 4];

/// An image at one size, ready to blend.
pub(super) struct Sprite {
    pub pixmap: Pixmap,
    /// From the point that it is drawn at to its top left corner.
    offset: [i32; 2],
    is_opaque: bool,
    pub silhouette: Option<Silhouette>,
    /// Whether it has a silhouette with opaque pixels.
    pub can_hide: bool,
}

impl Sprite {
    pub fn new(pixmap: Pixmap, offset: [i32; 2]) -> Self {
        let (is_opaque, silhouette) =
            (pixmap.pixels().iter().all(|pixel| pixel.is_opaque()), Silhouette::of(&pixmap));
        Self {
            can_hide: silhouette.as_ref().is_some_and(Silhouette::hides_anything),
            silhouette,
            is_opaque,
            pixmap,
            offset,
        }
    }

    #[inline]
    pub fn region_at(&self, [x, y]: [i32; 2]) -> Region {
        Region {
            left: x.saturating_add(self.offset[0]),
            top: y.saturating_add(self.offset[1]),
            ..Region::of(&self.pixmap)
        }
    }
}

pub(super) fn blank(width: i32, height: i32) -> Result<Pixmap> {
    Pixmap::new(width as u32, height as u32).ok_or_else(|| Diagnostic::new("this image is too large to draw"))
}

/// Blends sprites. Each has its top left corner, its opacity, and the part of the pixmap in which it is wanted.
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl", "x86_64+avx2"))]
pub(super) fn blend<'a>(
    pixmap: &mut Pixmap,
    sprites: impl Iterator<Item = (&'a Sprite, [i32; 2], f32, Region)>,
) {
    for (sprite, [left, top], opacity, part) in sprites {
        let whole = Region { left, top, ..Region::of(&sprite.pixmap) };
        let start =
            (part.top - whole.top) as usize * whole.width as usize + (part.left - whole.left) as usize;
        let (source, strength) =
            (&sprite.pixmap.data().as_chunks().0[start..], (opacity * 256.0 + 0.5) as u32);
        blend_rows(rows(pixmap, &part), source, whole.width as usize, strength, sprite.is_opaque);
    }
}

#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl", "x86_64+avx2"))]
pub(super) fn fill(pixmap: &mut Pixmap, part: &Region, pixel: Pixel) {
    blend_rows(rows(pixmap, part), &vec![pixel; part.width as usize], 0, 256, pixel[3] == 255);
}

#[inline]
fn rows<'a>(pixmap: &'a mut Pixmap, part: &Region) -> Rows<'a> {
    let stride = pixmap.width() as usize;
    let pixels = &mut pixmap.data_mut().as_chunks_mut().0[part.top as usize * stride + part.left as usize..];
    Rows { pixels, stride, width: part.width as usize, height: part.height as usize }
}

struct Rows<'a> {
    pixels: &'a mut [Pixel],
    stride: usize,
    width: usize,
    height: usize,
}

#[inline(always)]
fn blend_rows(target: Rows<'_>, source: &[Pixel], source_stride: usize, strength: u32, is_opaque: bool) {
    // A narrow sprite goes in columns, which spares the set-up of each short row.
    const NARROW: usize = 96;
    let is_copy = is_opaque && strength >= 256;
    let height = if target.width <= NARROW && !is_copy { target.height } else { 1 };
    for row in (0..target.height).step_by(height) {
        let band = Rows { pixels: &mut target.pixels[row * target.stride..], height, ..target };
        let source = &source[row * source_stride..];
        match strength {
            _ if is_copy => band.pixels[..band.width].copy_from_slice(&source[..band.width]),
            256.. => blend_band(band, source, source_stride, |pixel| pixel),
            _ => blend_band(band, source, source_stride, |pixel| scaled(pixel, strength)),
        }
    }
}

#[inline(always)]
fn blend_band(mut band: Rows, source: &[Pixel], source_stride: usize, fade: impl Fn(u32) -> u32 + Copy) {
    let done = blend_columns::<32>(&mut band, source, source_stride, 0, fade);
    let done = blend_columns::<8>(&mut band, source, source_stride, done, fade);
    let done = blend_columns::<4>(&mut band, source, source_stride, done, fade);
    blend_columns::<1>(&mut band, source, source_stride, done, fade);
}

/// Blends columns of `N` pixels from `left` on, and returns where it stopped.
/// A run of a fixed length becomes vector instructions.
#[inline(always)]
fn blend_columns<const N: usize>(
    band: &mut Rows,
    source: &[Pixel],
    source_stride: usize,
    mut left: usize,
    fade: impl Fn(u32) -> u32,
) -> usize {
    while left + N <= band.width {
        for row in 0..band.height {
            let (to, from) = (row * band.stride + left, row * source_stride + left);
            let (below, above) = (&mut band.pixels[to..to + N], &source[from..from + N]);
            let mut run = [[0; 4]; N];
            for at in 0..N {
                let top = fade(u32::from_le_bytes(above[at]));
                run[at] =
                    top.wrapping_add(scaled(u32::from_le_bytes(below[at]), 256 - (top >> 24))).to_le_bytes();
            }
            below.copy_from_slice(&run);
        }
        left += N;
    }
    left
}

/// Each channel times `share` / 256, two channels to a multiplication.
#[inline(always)]
fn scaled(pixel: u32, share: u32) -> u32 {
    const PAIR: u32 = 0x00ff_00ff;
    let times = |pair: u32| (pair & PAIR) * share;
    (times(pixel) >> 8 & PAIR) | (times(pixel >> 8) & !PAIR)
}
