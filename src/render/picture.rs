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
}

impl Hash for Picture {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.rgba().hash(state);
    }
}

pub(super) fn unreadable(name: &str, cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(format!("the image `{name}` cannot be read: {cause}"))
}
