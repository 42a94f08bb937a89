//! Where sprites go. On a frame, small ones wait and are blended one band of rows at a time,
//! since a band fits in the processor's cache and a whole frame does not.

use std::rc::Rc;

use tiny_skia::Pixmap;

use super::Picture;
use super::blend::{Pixel, Sprite, blank, blend, fill};
use super::cover::cut_hidden;
use super::region::{Region, nearest};
use crate::diagnostic::Result;
use crate::world::Bounds;

const PIXELS_TO_A_BAND: usize = 1 << 17;
/// A sprite with more pixels than this is blended at once.
const SMALL: usize = 1 << 14;
/// The pixels that may wait. It bounds the list, and the memory of the sprites that it keeps alive.
const MOST_WAITING: usize = 1 << 24;

/// A canvas's pixels, with `scale` of them to each of the game's along a side.
pub(crate) struct Frame {
    picture: Picture,
    pub scale: f64,
    /// Whether images keep hard edges as they are scaled, and lie on whole units.
    pub is_pixel_art: bool,
    pub view: View,
    backlog: Backlog,
}

/// The coordinates in which something is drawn.
#[derive(Clone, Copy)]
pub(crate) struct View {
    /// Where their 0, 0 is on the canvas.
    pub corner: [f64; 2],
    /// How many of the canvas's pixels one of their units is.
    pub zoom: f64,
}

impl View {
    pub const PLAIN: Self = Self { corner: [0.0; 2], zoom: 1.0 };
}

struct Backlog {
    /// What each band is to be filled with first, which brings it into the cache.
    background: Option<Pixel>,
    /// For each band, what is to be blended on it, from the bottom up.
    bands: Vec<Vec<Stamp>>,
    /// A band has 2 to the power of this many rows.
    band_bits: u32,
    sprites: Vec<Rc<Sprite>>,
    pixels: usize,
}

struct Stamp {
    sprite: u32,
    corner: [i32; 2],
    opacity: f32,
    /// Where in its band it is to be blended.
    part: Region,
}

impl Frame {
    pub fn new(size: [f64; 2], scale: f64, is_pixel_art: bool) -> Result<Self> {
        let [width, height] = size.map(|side| nearest(side * scale).max(1));
        let band_bits = (PIXELS_TO_A_BAND / width as usize).max(32).ilog2();
        let bands = (0..=(height - 1) >> band_bits).map(|_| Vec::new()).collect();
        let backlog = Backlog { background: None, bands, band_bits, sprites: Vec::new(), pixels: 0 };
        Ok(Self { picture: Picture(blank(width, height)?), scale, is_pixel_art, view: View::PLAIN, backlog })
    }

    /// Covers all of it with an opaque colour, and says how many pixels that is.
    pub(super) fn clear(&mut self, background: Pixel) -> usize {
        let all = Region::of(self.surface().pixmap());
        self.backlog.background = Some(background);
        all.pixel_count()
    }

    /// All that has been drawn.
    pub fn picture(&mut self) -> &Picture {
        self.surface().pixmap();
        &self.picture
    }

    #[inline]
    pub(super) fn surface(&mut self) -> Surface<'_> {
        Surface { backlog: Some(&mut self.backlog), ..Surface::new(&mut self.picture.0) }
    }

    /// What multiplies the view's units to give pixels, and what is then added.
    #[inline]
    pub(super) fn mapping(&self) -> (f64, [f64; 2]) {
        (self.view.zoom * self.scale, self.view.corner.map(|corner| corner * self.scale))
    }

    #[inline]
    pub(super) fn in_pixels(&self, area: &Bounds) -> Bounds {
        let (scale, [left, top]) = self.mapping();
        let Bounds { x, y, width, height } = if self.is_pixel_art {
            Bounds::from_corner(
                (area.left() + 0.5).floor(),
                (area.top() + 0.5).floor(),
                area.width,
                area.height,
            )
        } else {
            *area
        };
        Bounds { x: x * scale + left, y: y * scale + top, width: width * scale, height: height * scale }
    }

    /// The part of the view that is on it.
    pub fn visible(&self) -> Bounds {
        let ((scale, [left, top]), Region { width, height, .. }) =
            (self.mapping(), Region::of(&self.picture.0));
        Bounds::from_corner(-left / scale, -top / scale, f64::from(width) / scale, f64::from(height) / scale)
    }
}

/// Pixels to draw on, and the part of them that may change.
pub(super) struct Surface<'a> {
    pixmap: &'a mut Pixmap,
    pub clip: Region,
    backlog: Option<&'a mut Backlog>,
}

impl<'a> Surface<'a> {
    #[inline]
    pub fn new(pixmap: &'a mut Pixmap) -> Self {
        Self { clip: Region::of(pixmap), pixmap, backlog: None }
    }

    #[inline]
    pub fn all(&self) -> Region {
        Region::of(self.pixmap)
    }

    pub fn cropped(&mut self, clip: Region) -> Surface<'_> {
        Surface { pixmap: self.pixmap, clip, backlog: self.backlog.as_deref_mut() }
    }

    #[inline(always)]
    pub fn blend(&mut self, sprite: &Rc<Sprite>, at: [i32; 2], opacity: f32) {
        let (whole, clip) = (sprite.region_at(at), self.clip);
        let (corner, Some(part)) = ([whole.left, whole.top], whole.within(&clip)) else { return };
        let may_wait = whole.pixel_count() <= SMALL && clip == self.all();
        let Some(backlog) = self.backlog.as_mut().filter(|backlog| may_wait && backlog.pixels < MOST_WAITING)
        else {
            return blend(self.pixmap(), std::iter::once((&**sprite, corner, opacity, part)));
        };
        if !backlog.sprites.last().is_some_and(|last| Rc::ptr_eq(last, sprite)) {
            backlog.sprites.push(sprite.clone());
        }
        backlog.pixels += whole.pixel_count().max(256);
        let (bits, bottom) = (backlog.band_bits, part.top + part.height);
        for band in part.top >> bits..((bottom - 1) >> bits) + 1 {
            let top = part.top.max(band << bits);
            let part = Region { top, height: bottom.min((band + 1) << bits) - top, ..part };
            backlog.bands[band as usize].push(Stamp {
                sprite: backlog.sprites.len() as u32 - 1,
                corner,
                opacity,
                part,
            });
        }
    }

    pub fn fill(&mut self, region: &Region, pixel: Pixel) {
        region.within(&self.clip).inspect(|part| fill(self.pixmap(), part, pixel));
    }

    /// The pixels, once all that was waiting is on them.
    pub fn pixmap(&mut self) -> &mut Pixmap {
        let all = self.all();
        if let Some(Backlog { background, bands, band_bits, sprites, pixels }) = self.backlog.as_deref_mut()
            && (*pixels > 0 || background.is_some())
        {
            for (stamps, band) in bands.iter_mut().zip(0..) {
                let top = band << *band_bits;
                let clip = Region { top, height: (all.height - top).min(1 << *band_bits), ..all };
                if let Some(pixel) = *background {
                    fill(self.pixmap, &clip, pixel);
                }
                blend_band(self.pixmap, &clip, stamps, sprites);
            }
            sprites.clear();
            (*background, *pixels) = (None, 0);
        }
        self.pixmap
    }
}

fn blend_band(pixmap: &mut Pixmap, band: &Region, stamps: &mut Vec<Stamp>, sprites: &[Rc<Sprite>]) {
    // Looking for what is hidden pays only where sprites lie on each other.
    let can_hide = |stamp: &&Stamp| stamp.opacity >= 1.0 && sprites[stamp.sprite as usize].can_hide;
    let mut hiding = stamps.iter().filter(can_hide).scan(0, |pixels, stamp| {
        *pixels += stamp.part.pixel_count();
        Some(*pixels)
    });
    if hiding.any(|pixels| pixels > 3 * band.pixel_count()) {
        let from_the_top = stamps.iter_mut().rev().filter_map(|Stamp { sprite, corner, opacity, part }| {
            Some((sprites[*sprite as usize].silhouette.as_ref()?, *corner, *opacity >= 1.0, part))
        });
        cut_hidden(band, from_the_top);
    }
    let seen = stamps.drain(..).filter(|stamp| stamp.part.height > 0);
    blend(
        pixmap,
        seen.map(|stamp| (&*sprites[stamp.sprite as usize], stamp.corner, stamp.opacity, stamp.part)),
    );
}
