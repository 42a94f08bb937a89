//! Lays out and rasterises text.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use ab_glyph::{Font as _, GlyphId, PxScale, point};
use tiny_skia::Pixmap;

use super::blend::Sprite;
use super::region::nearest;
use super::{Color, Font, Typeface};
use crate::world::Bounds;

/// In ems. Capitals stand midway in their line, so that centred text looks centred.
const LINE_HEIGHT: f64 = 1.25;
const BASELINE: f64 = 0.98;

/// How text is set.
#[derive(Clone)]
pub(crate) struct Lettering {
    /// Pixels to the em.
    pub size: f64,
    pub face: Typeface,
    pub color: Color,
    /// Where shorter lines go: 0 is left, 0.5 the middle and 1 right.
    pub align: f64,
    /// The width at which lines break between words.
    pub wrap: Option<f64>,
    /// The width and the height past which it is cut short.
    pub room: [Option<f64>; 2],
}

impl Default for Lettering {
    fn default() -> Self {
        Self {
            size: 16.0,
            face: Typeface::default(),
            color: Color::BLACK,
            align: 0.5,
            wrap: None,
            room: [None; 2],
        }
    }
}

pub(crate) struct Text {
    /// With a line break wherever it wraps.
    pub(super) content: String,
    lettering: Lettering,
    pub(super) width: f64,
    pub(super) height: f64,
}

impl Text {
    pub fn new(content: &str, lettering: Lettering) -> Self {
        let face = &lettering.face;
        // What only asks for a symbol in colour has no glyph.
        let content = &content.replace(['\u{fe0e}', '\u{fe0f}'], "");
        let content = lettering
            .wrap
            .map_or_else(|| content.to_owned(), |width| wrap(content, width / lettering.size, face));
        let content = match lettering.room {
            [None, None] => content,
            room => cut(&content, room.map(|side| side.unwrap_or(f64::INFINITY) / lettering.size), face),
        };
        let (lines, widest) = content
            .split('\n')
            .fold((0.0, 0.0), |(lines, widest), line| (lines + 1.0, face.width(line).max(widest)));
        let (width, height) =
            ((widest * lettering.size).ceil(), (lines * LINE_HEIGHT * lettering.size).ceil());
        Self { content, lettering, width, height }
    }

    /// Pixels to the em when it fills `area`, across and down.
    pub(super) fn em_in(&self, area: &Bounds) -> [f64; 2] {
        [area.width / self.width, area.height / self.height].map(|scale| scale * self.lettering.size)
    }

    /// Each letter that shows when it fills `area`, its font, and the pixel on the baseline where it starts.
    pub(super) fn letters(&self, area: Bounds) -> impl Iterator<Item = (Letter, &Arc<Font>, [i32; 2])> {
        let Lettering { ref face, color, align, .. } = self.lettering;
        let em = self.em_in(&area);
        let size = em.map(|em| nearest(em * 16.0) as u16);
        self.content.split('\n').zip(0..).flat_map(move |(line, row)| {
            let mut pen = f64::from(nearest(area.left() + (area.width - face.width(line) * em[0]) * align));
            let baseline = nearest(area.top() + (f64::from(row) * LINE_HEIGHT + BASELINE) * em[1]);
            line.chars().filter_map(move |character| {
                let (font, glyph, width) = face.glyph(character);
                let quarters = nearest(pen * 4.0);
                pen += width * em[0];
                let letter =
                    Letter { glyph: glyph.0, font: font.number, color, size, quarter: (quarters & 3) as u8 };
                (!character.is_whitespace()).then_some((letter, font, [quarters >> 2, baseline]))
            })
        })
    }
}

impl Hash for Text {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let Lettering { size, ref face, color, align, .. } = self.lettering;
        (
            &self.content,
            face.is_bold,
            face.own.as_ref().map(|font| font.number),
            color,
            size.to_bits(),
            align.to_bits(),
        )
            .hash(state);
    }
}

/// Turns a space into a line break wherever the next word would pass `most` ems.
fn wrap(content: &str, most: f64, face: &Typeface) -> String {
    let mut wrapped = String::with_capacity(content.len());
    for (row, line) in content.split('\n').enumerate() {
        wrapped.extend((row > 0).then_some('\n'));
        let mut used = 0.0;
        for (index, word) in line.split(' ').enumerate() {
            let (gap, width) = (if index > 0 { face.width(" ") } else { 0.0 }, face.width(word));
            let must_break = index > 0 && used + gap + width > most;
            wrapped.extend((index > 0).then_some(if must_break { '\n' } else { ' ' }));
            wrapped.push_str(word);
            used = if must_break { width } else { used + gap + width };
        }
    }
    wrapped
}

/// Keeps what fits in a box of these ems, but always one line, and puts `…` wherever some is left out.
fn cut(content: &str, [width, height]: [f64; 2], face: &Typeface) -> String {
    let rows = ((height / LINE_HEIGHT) as usize).max(1);
    let has_more_rows = content.split('\n').nth(rows).is_some();
    let lines = content.split('\n').zip(1..=rows).map(|(line, row)| {
        if face.width(line) <= width && !(row == rows && has_more_rows) {
            return line.to_owned();
        }
        let mut used = face.width("…");
        let fitting = line.chars().take_while(|&character| {
            used += face.glyph(character).2;
            used <= width
        });
        format!("{}…", fitting.collect::<String>().trim_end())
    });
    lines.collect::<Vec<_>>().join("\n")
}

/// All that decides the pixels of one glyph.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Letter {
    glyph: u16,
    font: u32,
    color: Color,
    /// Sixteenths of a pixel to the em, across and down.
    size: [u16; 2],
    /// How far into its first pixel it starts.
    quarter: u8,
}

impl Letter {
    /// The largest em that is rasterised directly.
    pub const LARGEST: f64 = 1024.0;

    pub fn rasterise(&self, font: &Font) -> Option<Sprite> {
        let [x, y] = self.size.map(|size| f32::from(size) / 16.0 * font.outlines.height_unscaled() / font.em);
        let start = point(f32::from(self.quarter) / 4.0, 0.0);
        let outline = font
            .outlines
            .outline_glyph(GlyphId(self.glyph).with_scale_and_position(PxScale { x, y }, start))?;
        // No real glyph is several ems wide and high, but a damaged font can say so.
        let bounds = Some(outline.px_bounds())
            .filter(|bounds| f64::from(bounds.width().max(bounds.height())) <= 4.0 * Self::LARGEST)?;
        let width = bounds.width() as u32;
        let mut pixmap = Pixmap::new(width, bounds.height() as u32)?;
        let pixels = pixmap.data_mut().as_chunks_mut().0;
        outline.draw(|x, y, coverage| {
            if let Some(pixel) = pixels.get_mut((y * width + x) as usize) {
                *pixel = self.color.pixel(coverage);
            }
        });
        Some(Sprite::new(pixmap, [bounds.min.x as i32, bounds.min.y as i32]))
    }
}
