//! Finished pixels: a game's frame, a stored picture, or a screen of text.

use std::hash::{Hash, Hasher};

use tiny_skia::Pixmap;

use crate::diagnostic::{Diagnostic, Result};

/// A drawn frame.
#[derive(Clone, PartialEq)]
pub struct Picture(pub(super) Pixmap);

impl Picture {
    /// Its width in pixels.
    pub fn width(&self) -> u32 {
        self.0.width()
    }

    /// Its height in pixels.
    pub fn height(&self) -> u32 {
        self.0.height()
    }

    /// Four bytes a pixel, row by row from the top: red, green, blue, and 255 for opaque.
    pub fn rgba(&self) -> &[u8] {
        self.0.data()
    }

    /// The contents of a PNG file.
    pub fn to_png(&self) -> Result<Vec<u8>> {
        self.0.encode_png().map_err(|error| Diagnostic::new(format!("cannot make a PNG: {error}")))
    }

    /// How it differs from `other`, by more than one processor's rounding differs from another's.
    pub(crate) fn difference(&self, other: &Picture) -> Option<String> {
        const ROUNDING: u8 = 3;
        let (width, height) = (self.width(), self.height());
        if (width, height) != (other.width(), other.height()) {
            return Some(format!(
                "it is {width} by {height} pixels, not {} by {}",
                other.width(),
                other.height()
            ));
        }
        let differs =
            |(a, b): (&[u8], &[u8])| a != b && a.iter().zip(b).any(|(a, b)| a.abs_diff(*b) > ROUNDING);
        let mut differences = self.rgba().chunks(4).zip(other.rgba().chunks(4)).map(differs);
        let first = differences.position(|differs| differs)? as u32;
        let count = 1 + differences.filter(|differs| *differs).count();
        Some(format!("pixels that differ: {count}, the first at {}, {}", first % width, first / width))
    }

    /// Paragraphs one below the other on a dark screen. A paragraph's size is multiplied by `scale`.
    #[cfg(feature = "window")]
    pub(crate) fn notice(
        width: u32,
        height: u32,
        scale: f64,
        paragraphs: &[(String, super::Lettering)],
    ) -> Option<Self> {
        let mut pixmap = Pixmap::new(width, height)?;
        pixmap.fill(tiny_skia::Color::from_rgba8(30, 32, 44, 255));
        let (margin, mut surface) = (16.0 * scale, super::surface::Surface::new(&mut pixmap));
        let mut top = margin;
        for (content, lettering) in paragraphs {
            let (size, wrap) = (lettering.size * scale, Some(f64::from(width) - 2.0 * margin));
            let text = super::Text::new(content, super::Lettering { size, wrap, align: 0.0, ..*lettering });
            text.paint(&mut surface, crate::world::Bounds::from_corner(margin, top, text.width, text.height));
            top += text.height + margin / 2.0;
        }
        Some(Self(pixmap))
    }
}

impl Hash for Picture {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.rgba().hash(state);
    }
}
