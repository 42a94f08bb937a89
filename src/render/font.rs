//! Fonts: those that are built in, and a pack's own.

use std::sync::{Arc, LazyLock};

use ab_glyph::{Font as _, FontArc, GlyphId};

use crate::diagnostic::{Diagnostic, Result};

pub(crate) struct Font {
    /// Tells it from the others of its renderer.
    pub(super) number: u32,
    /// Its file's, unless it is built in.
    pub(super) name: Option<String>,
    pub(super) outlines: FontArc,
    pub(super) em: f32,
    /// The glyph and width of each ASCII character, which is nearly all that games write.
    ascii: Vec<Option<(GlyphId, f64)>>,
}

static REGULAR: LazyLock<Arc<Font>> = LazyLock::new(|| Font::built_in(0, notosans::REGULAR_TTF));
static BOLD: LazyLock<Arc<Font>> = LazyLock::new(|| Font::built_in(1, notosans::BOLD_TTF));
/// For what Noto Sans lacks: arrows, hearts, stars, dice and so on.
static SYMBOLS: LazyLock<Arc<Font>> = LazyLock::new(|| Font::built_in(2, dejavu::sans::regular()));

impl Font {
    fn built_in(number: u32, bytes: &'static [u8]) -> Arc<Self> {
        Self::new(number, None, FontArc::try_from_slice(bytes).expect("a built-in font is valid"))
    }

    /// A TrueType or OpenType file, which is the renderer's font number `index`.
    pub(super) fn file(index: usize, name: &str, bytes: Vec<u8>) -> Result<Arc<Self>> {
        let outlines = FontArc::try_from_vec(bytes).ok().filter(|font| font.height_unscaled() > 0.0);
        let damaged = || {
            Diagnostic::new(format!(
                "the font `{name}` cannot be read: it is not a TrueType or OpenType file, or is damaged"
            ))
        };
        Ok(Self::new(3 + index as u32, Some(name.to_owned()), outlines.ok_or_else(damaged)?))
    }

    fn new(number: u32, name: Option<String>, outlines: FontArc) -> Arc<Self> {
        let mut font =
            Self { number, name, em: outlines.units_per_em().unwrap_or(1000.0), outlines, ascii: Vec::new() };
        font.ascii = ('\0'..='\x7f').map(|c| font.glyph(if c.is_control() { ' ' } else { c })).collect();
        Arc::new(font)
    }

    /// A character's glyph and its width in ems, if it has one.
    fn glyph(&self, character: char) -> Option<(GlyphId, f64)> {
        self.ascii.get(character as usize).copied().unwrap_or_else(|| {
            let id = self.outlines.glyph_id(character);
            (id.0 != 0).then(|| (id, self.width(id)))
        })
    }

    fn width(&self, glyph: GlyphId) -> f64 {
        (self.outlines.h_advance_unscaled(glyph) / self.em).into()
    }
}

/// The fonts in which a text's characters are looked for, in turn.
#[derive(Clone, Default)]
pub(crate) struct Typeface {
    pub own: Option<Arc<Font>>,
    pub is_bold: bool,
}

impl Typeface {
    fn usual(&self) -> &'static Arc<Font> {
        if self.is_bold { &BOLD } else { &REGULAR }
    }

    #[inline]
    fn find(&self, character: char) -> Option<(&Arc<Font>, GlyphId, f64)> {
        fn in_font(font: &Arc<Font>, character: char) -> Option<(&Arc<Font>, GlyphId, f64)> {
            font.glyph(character).map(|(id, width)| (font, id, width))
        }
        let own = self.own.as_ref().and_then(|font| in_font(font, character));
        own.or_else(|| in_font(self.usual(), character)).or_else(|| in_font(&SYMBOLS, character))
    }

    /// A character's font, its glyph, and its width in ems. One that no font has is an empty box.
    #[inline]
    pub(super) fn glyph(&self, character: char) -> (&Arc<Font>, GlyphId, f64) {
        self.find(character).unwrap_or_else(|| (self.usual(), GlyphId(0), self.usual().width(GlyphId(0))))
    }

    pub fn has(&self, character: char) -> bool {
        self.find(character).is_some()
    }

    pub(super) fn width(&self, text: &str) -> f64 {
        text.chars().map(|character| self.glyph(character).2).sum()
    }
}
