//! Films a game as an animated GIF. Each frame holds only the pixels that changed.

use ::gif::{DisposalMethod, Encoder, Frame, Repeat};
use rustc_hash::FxHashMap;

use super::Picture;
use crate::diagnostic::{Diagnostic, Result};
use crate::limits::{Limits, MEGABYTE, exceeded};

/// In hundredths of a second, which is how a GIF counts. Browsers slow down any shorter frame.
const SHORTEST_FRAME: u64 = 2;
const PAUSE_AT_THE_END: u64 = 150;
/// The place in each palette for pixels that stay as they were.
const UNCHANGED: u8 = 0;

type Rgb = [u8; 3];

pub(crate) struct Gif {
    encoder: Encoder<Vec<u8>>,
    megabytes: usize,
    shown: Picture,
    /// The latest frame and when it began. It is written once its length is known.
    pending: (Frame<'static>, u64),
}

impl Gif {
    pub fn new(first: &Picture, limits: &Limits) -> Result<Self> {
        let side = |side: u32| u16::try_from(side).map_err(failed);
        let mut encoder =
            Encoder::new(Vec::new(), side(first.width())?, side(first.height())?, &[]).map_err(failed)?;
        encoder.set_repeat(Repeat::Infinite).map_err(failed)?;
        let pending = (changes(None, first).unwrap_or_default(), 0);
        Ok(Self { encoder, megabytes: limits.image_megabytes, shown: first.clone(), pending })
    }

    /// Shows `picture` from `seconds` on, unless that is too soon after the frame before.
    pub fn add(&mut self, picture: &Picture, seconds: f64) -> Result<()> {
        let now = (seconds * 100.0).round() as u64;
        if now < self.pending.1 + SHORTEST_FRAME { Ok(()) } else { self.show(picture, now) }
    }

    /// The file's contents.
    pub fn finish(mut self, last: &Picture, seconds: f64) -> Result<Vec<u8>> {
        let now = ((seconds * 100.0).round() as u64).max(self.pending.1 + SHORTEST_FRAME);
        self.show(last, now)?;
        let delay = u16::try_from(now - self.pending.1 + PAUSE_AT_THE_END).unwrap_or(u16::MAX);
        self.encoder.write_frame(&Frame { delay, ..self.pending.0 }).map_err(failed)?;
        self.encoder.into_inner().map_err(failed)
    }

    fn show(&mut self, picture: &Picture, now: u64) -> Result<()> {
        let Some(next) = changes(Some(&self.shown), picture) else { return Ok(()) };
        let (frame, began) = std::mem::replace(&mut self.pending, (next, now));
        self.shown.0.data_mut().copy_from_slice(picture.rgba());
        let delay = u16::try_from(now - began).unwrap_or(u16::MAX);
        self.encoder.write_frame(&Frame { delay, ..frame }).map_err(failed)?;
        if self.encoder.get_ref().len() > self.megabytes.saturating_mul(MEGABYTE) {
            return Err(exceeded("the GIF is too large", "image_megabytes", self.megabytes)
                .hint("film fewer `--ticks`"));
        }
        Ok(())
    }
}

fn failed(cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(format!("cannot make a GIF: {cause}"))
}

/// The frame that turns `before` into `after`, if they differ.
fn changes(before: Option<&Picture>, after: &Picture) -> Option<Frame<'static>> {
    let width = after.width() as usize;
    let mut changed: Vec<(usize, usize, Rgb)> = Vec::new();
    for (y, row) in after.rgba().chunks(width * 4).enumerate() {
        let old = before.map_or(&[][..], |before| &before.rgba()[y * row.len()..][..row.len()]);
        if old != row {
            let pixels = row.as_chunks::<4>().0.iter().enumerate();
            let differing = pixels.filter(|(x, pixel)| old.as_chunks().0.get(*x) != Some(pixel));
            changed.extend(differing.map(|(x, &[red, green, blue, _])| (x, y, [red, green, blue])));
        }
    }
    let (top, bottom) = (changed.first()?.1, changed.last()?.1);
    let (left, right) =
        changed.iter().fold((width, 0), |(left, right), &(x, ..)| (left.min(x), right.max(x)));
    let (palette, places) = choose_palette(changed.iter().map(|pixel| pixel.2));
    let (width, height) = (right - left + 1, bottom - top + 1);
    let mut indexes = vec![UNCHANGED; width * height];
    changed.iter().for_each(|(x, y, color)| indexes[(y - top) * width + x - left] = places[color]);
    let frame = Frame::from_palette_pixels(width as u16, height as u16, indexes, palette, Some(UNCHANGED));
    Some(Frame { left: left as u16, top: top as u16, dispose: DisposalMethod::Keep, ..frame })
}

/// Up to 255 colours for these pixels, and each pixel colour's place among them.
/// The set of colours that its mean fits worst is split at that mean, again and again.
fn choose_palette(pixels: impl Iterator<Item = Rgb>) -> (Vec<u8>, FxHashMap<Rgb, u8>) {
    let mut counts: FxHashMap<Rgb, f32> = FxHashMap::default();
    pixels.for_each(|color| *counts.entry(color).or_default() += 1.0);
    let mut sets = vec![ColorSet::new(counts.into_iter().collect())];
    while sets.len() < 255 {
        let Some(worst) = (0..sets.len()).max_by(|&a, &b| sets[a].error.total_cmp(&sets[b].error)) else {
            break;
        };
        if sets[worst].colors.len() == 1 {
            break;
        }
        let ColorSet { colors, mean, widest, .. } = sets.swap_remove(worst);
        let (low, high) = colors.into_iter().partition(|(color, _)| f64::from(color[widest]) <= mean[widest]);
        sets.extend([low, high].map(ColorSet::new));
    }
    let palette =
        [0; 3].into_iter().chain(sets.iter().flat_map(|set| set.mean.map(|mean| mean.round() as u8)));
    let places = sets
        .iter()
        .zip(1..=255)
        .flat_map(|(set, place)| set.colors.iter().map(move |(color, _)| (*color, place)));
    (palette.collect(), places.collect())
}

struct ColorSet {
    /// Each with how many pixels have it.
    colors: Vec<(Rgb, f32)>,
    mean: [f64; 3],
    /// The channel in which its colours differ most, and their squared distance from the mean in it.
    widest: usize,
    error: f64,
}

impl ColorSet {
    fn new(colors: Vec<(Rgb, f32)>) -> Self {
        let sum = |term: &dyn Fn(Rgb) -> f64| {
            colors.iter().map(|(color, count)| term(*color) * f64::from(*count)).sum::<f64>()
        };
        let total = sum(&|_| 1.0);
        let mean = [0, 1, 2].map(|channel| sum(&|color| color[channel].into()) / total);
        let errors =
            [0, 1, 2].map(|channel| sum(&|color| (f64::from(color[channel]) - mean[channel]).powi(2)));
        let widest = (0..3).max_by(|&a, &b| errors[a].total_cmp(&errors[b])).unwrap_or(0);
        Self { colors, mean, widest, error: errors[widest] }
    }
}
