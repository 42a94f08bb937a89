//! Colours, written as in CSS.

use crate::diagnostic::{Diagnostic, Result, did_you_mean};

/// Red, green, blue and opacity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Color(pub [u8; 4]);

impl Color {
    pub const BLACK: Color = Color([0, 0, 0, 255]);
    pub const WHITE: Color = Color([255; 4]);

    pub fn parse(text: &str) -> Result<Self> {
        // The parser takes hex with no `#`, which would make a colour of `bed`, a slip for `red`.
        let is_bare_hex = text.trim().bytes().all(|byte| byte.is_ascii_hexdigit());
        let parsed = (!is_bare_hex && text.len() <= 64).then(|| csscolorparser::parse(text).ok()).flatten();
        parsed.map(|color| Color(color.to_rgba8())).ok_or_else(|| {
            let names = csscolorparser::NAMED_COLORS.keys().map(|name| name.as_str());
            let hint = did_you_mean(text, names)
                .unwrap_or("write a CSS name such as \"red\", or hex such as \"#ff8800\"".into());
            Diagnostic::new(format!("`{text:.64}` is not a colour")).hint(hint)
        })
    }

    /// As a pixel: each channel times the opacity, which is itself times `strength`.
    pub(super) fn pixel(self, strength: f32) -> [u8; 4] {
        let [red, green, blue, alpha] = self.0;
        let share = f32::from(alpha) / 255.0 * strength.min(1.0);
        [red, green, blue, 255].map(|channel| (f32::from(channel) * share + 0.5) as u8)
    }

    pub(super) fn paint(self, opacity: f32) -> tiny_skia::Paint<'static> {
        let ([red, green, blue, alpha], mut paint) = (self.0, tiny_skia::Paint::default());
        paint.set_color_rgba8(red, green, blue, (f32::from(alpha) * opacity + 0.5) as u8);
        paint
    }
}
