//! How an image is mirrored and rotated.

use crate::world::Bounds;

/// Mirroring, and then a clockwise rotation.
#[derive(Clone, Copy, Default, PartialEq, Hash)]
pub(crate) struct Turn {
    degrees: u16,
    pub flip_x: bool,
    pub flip_y: bool,
}

impl Turn {
    /// To the nearest degree, so that a spinning image has only so many sprites.
    #[inline]
    pub fn new(degrees: f64, flip_x: bool, flip_y: bool) -> Self {
        let degrees = if degrees == 0.0 { 0 } else { degrees.round().rem_euclid(360.0) as u16 };
        Self { degrees, flip_x, flip_y }
    }

    pub(super) fn degrees(self) -> f64 {
        self.degrees.into()
    }

    /// Where a box goes, for a turn by right angles.
    pub(super) fn apply(self, bounds: &Bounds) -> Bounds {
        quarter_turns(self.mirror(bounds), self.degrees / 90)
    }

    /// Where a box came from, for a turn by right angles.
    pub(super) fn undo(self, bounds: &Bounds) -> Bounds {
        self.mirror(&quarter_turns(*bounds, 4 - self.degrees / 90))
    }

    fn mirror(self, &Bounds { x, y, width, height }: &Bounds) -> Bounds {
        Bounds { x: if self.flip_x { -x } else { x }, y: if self.flip_y { -y } else { y }, width, height }
    }
}

fn quarter_turns(bounds: Bounds, count: u16) -> Bounds {
    (0..count).fold(bounds, |it, _| Bounds { x: -it.y, y: it.x, width: it.height, height: it.width })
}
