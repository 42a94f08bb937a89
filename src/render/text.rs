//! Lays out and rasterises text in the embedded font.

use std::hash::{Hash, Hasher};
use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, GlyphId, PxScale, point};
use tiny_skia::Pixmap;

use super::Color;
use super::blend::{Sprite, nearest};
use crate::world::Bounds;

/// In ems. Capitals stand midway in their line, so that centred text looks centred.
const LINE_HEIGHT: f64 = 1.25;
const BASELINE: f64 = 0.98;

struct Face {
    font: FontRef<'static>,
    em: f32,
    /// The glyph and width of each ASCII character, which is nearly all that games write.
    ascii: Vec<(GlyphId, f64)>,
}

impl Face {
    fn get(is_bold: bool) -> &'static Face {
        static REGULAR: LazyLock<Face> = LazyLock::new(|| Face::new(notosans::REGULAR_TTF));
        static BOLD: LazyLock<Face> = LazyLock::new(|| Face::new(notosans::BOLD_TTF));
        if is_bold { &BOLD } else { &REGULAR }
    }

    fn new(bytes: &'static [u8]) -> Self {
        let font = FontRef::try_from_slice(bytes).expect("the embedded font is valid");
        let mut face = Self { em: font.units_per_em().unwrap_or(1000.0), font, ascii: Vec::new() };
        face.ascii = ('\0'..='\x7f').map(|c| face.glyph(if c.is_control() { ' ' } else { c })).collect();
        face
    }

    /// A character's glyph, and its width in ems.
    fn glyph(&self, character: char) -> (GlyphId, f64) {
        self.ascii.get(character as usize).copied().unwrap_or_else(|| {
            let id = self.font.glyph_id(character);
            (id, (self.font.h_advance_unscaled(id) / self.em).into())
        })
    }

    fn width(&self, text: &str) -> f64 {
        text.chars().map(|character| self.glyph(character).1).sum()
    }
}

/// How text is set.
#[derive(Clone, Copy)]
pub(crate) struct Lettering {
    /// Pixels to the em.
    pub size: f64,
    pub is_bold: bool,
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
        Self { size: 16.0, is_bold: false, color: Color::BLACK, align: 0.5, wrap: None, room: [None; 2] }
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
        let face = Face::get(lettering.is_bold);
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

    /// Each letter that shows when it fills `area`, and the pixel on the baseline where it starts.
    pub(super) fn letters(&self, area: Bounds) -> impl Iterator<Item = (Letter, [i32; 2])> {
        let Lettering { is_bold, color, align, .. } = self.lettering;
        let (face, em) = (Face::get(is_bold), self.em_in(&area));
        let size = em.map(|em| nearest(em * 16.0) as u16);
        self.content.split('\n').zip(0..).flat_map(move |(line, row)| {
            let mut pen = f64::from(nearest(area.left() + (area.width - face.width(line) * em[0]) * align));
            let baseline = nearest(area.top() + (f64::from(row) * LINE_HEIGHT + BASELINE) * em[1]);
            line.chars().filter_map(move |character| {
                let (glyph, width) = face.glyph(character);
                let quarters = nearest(pen * 4.0);
                pen += width * em[0];
                let letter = Letter { glyph: glyph.0, is_bold, color, size, quarter: (quarters & 3) as u8 };
                (!character.is_whitespace()).then_some((letter, [quarters >> 2, baseline]))
            })
        })
    }

    /// Draws it with no cache, for a screen that is shown once.
    #[cfg(feature = "window")]
    pub(super) fn paint(&self, surface: &mut super::surface::Surface, area: Bounds) {
        for (letter, at) in self.letters(area) {
            letter.rasterise().into_iter().for_each(|sprite| surface.blend(&sprite.into(), at, 1.0));
        }
    }
}

impl Hash for Text {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let Lettering { size, is_bold, color, align, .. } = self.lettering;
        (&self.content, is_bold, color, size.to_bits(), align.to_bits()).hash(state);
    }
}

/// Turns a space into a line break wherever the next word would pass `most` ems.
fn wrap(content: &str, most: f64, face: &Face) -> String {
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
fn cut(content: &str, [width, height]: [f64; 2], face: &Face) -> String {
    let rows = ((height / LINE_HEIGHT) as usize).max(1);
    let has_more_rows = content.split('\n').nth(rows).is_some();
    let lines = content.split('\n').zip(1..=rows).map(|(line, row)| {
        if face.width(line) <= width && !(row == rows && has_more_rows) {
            return line.to_owned();
        }
        let mut used = face.width("…");
        let fitting = line.chars().take_while(|&character| {
            used += face.glyph(character).1;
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
    is_bold: bool,
    color: Color,
    /// Sixteenths of a pixel to the em, across and down.
    size: [u16; 2],
    /// How far into its first pixel it starts.
    quarter: u8,
}

impl Letter {
    /// The largest em that is rasterised directly.
    pub const LARGEST: f64 = 1024.0;

    pub fn rasterise(&self) -> Option<Sprite> {
        let face = Face::get(self.is_bold);
        let [x, y] = self.size.map(|size| f32::from(size) / 16.0 * face.font.height_unscaled() / face.em);
        let start = point(f32::from(self.quarter) / 4.0, 0.0);
        let outline =
            face.font.outline_glyph(GlyphId(self.glyph).with_scale_and_position(PxScale { x, y }, start))?;
        let bounds = outline.px_bounds();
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
