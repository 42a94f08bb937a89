//! What the window itself has to say.

use tiny_skia::Pixmap;

use super::surface::Surface;
use super::{Lettering, Picture, Text};
use crate::world::Bounds;

impl Picture {
    /// Paragraphs one below the other on a dark plate of this width, and of this height or else of theirs.
    /// A paragraph's size is multiplied by `scale`.
    pub(crate) fn notice(
        width: u32,
        height: Option<u32>,
        scale: f64,
        paragraphs: &[(String, Lettering)],
    ) -> Option<Self> {
        let margin = if height.is_some() { 16.0 } else { 6.0 } * scale;
        let (room, mut top, mut placed) = (f64::from(width) - 2.0 * margin, margin, Vec::new());
        for (content, lettering) in paragraphs {
            let text = Text::new(
                content,
                Lettering { size: lettering.size * scale, wrap: Some(room), ..lettering.clone() },
            );
            let area = Bounds::from_corner(
                margin + (room - text.width) * lettering.align,
                top,
                text.width,
                text.height,
            );
            top += text.height + margin / 2.0;
            placed.push((text, area));
        }
        let mut pixmap = Pixmap::new(width, height.unwrap_or((top + margin / 2.0) as u32))?;
        pixmap.fill(tiny_skia::Color::from_rgba8(30, 32, 44, 255));
        let mut surface = Surface::new(&mut pixmap);
        for (letter, font, at) in placed.iter().flat_map(|(text, area)| text.letters(*area)) {
            letter.rasterise(font).into_iter().for_each(|sprite| surface.blend(&sprite.into(), at, 1.0));
        }
        Some(Self(pixmap))
    }
}
