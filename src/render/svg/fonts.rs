//! The fonts of an SVG's text. The machine's own would make its pixels differ from another's.

use resvg::usvg::{Font, FontData, FontKey, FontResolver, FontStyle};

/// Whatever family is asked for is Noto Sans, with DejaVu Sans for what that lacks.
pub(super) struct BuiltIn;

const STYLES: [&[u8]; 4] =
    [notosans::REGULAR_TTF, notosans::BOLD_TTF, notosans::ITALIC_TTF, notosans::BOLD_ITALIC_TTF];

impl FontResolver for BuiltIn {
    fn select_font(&self, font: &Font) -> Option<FontKey> {
        Some(FontKey(u64::from(font.weight() >= 600) + 2 * u64::from(font.style() != FontStyle::Normal)))
    }

    fn select_fallback(&self, _: char, _: &Font, _: &[FontKey]) -> Option<FontKey> {
        Some(FontKey(STYLES.len() as u64))
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        Some(FontData::new(STYLES.get(key.0 as usize).copied().unwrap_or_else(dejavu::sans::regular), 0))
    }
}
