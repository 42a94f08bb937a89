//! Boxes of whole pixels.

use tiny_skia::Pixmap;

use crate::world::Bounds;

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub(super) struct Region {
    pub left: i32,
    pub top: i32,
    pub width: i32,
    pub height: i32,
}

impl Region {
    #[inline]
    pub fn of(pixmap: &Pixmap) -> Self {
        Self { left: 0, top: 0, width: pixmap.width() as i32, height: pixmap.height() as i32 }
    }

    /// The pixels for `area`. Their size does not depend on where it is, so one sprite serves everywhere.
    #[inline]
    pub fn snap(area: &Bounds) -> Self {
        let size = |size: f64| (size + 0.99) as i32;
        Self {
            left: nearest(area.left()),
            top: nearest(area.top()),
            width: size(area.width),
            height: size(area.height),
        }
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::from_corner(self.left.into(), self.top.into(), self.width.into(), self.height.into())
    }

    #[inline]
    pub fn within(&self, other: &Self) -> Option<Self> {
        let (left, top) = (self.left.max(other.left), self.top.max(other.top));
        let right = self.left.saturating_add(self.width).min(other.left.saturating_add(other.width));
        let bottom = self.top.saturating_add(self.height).min(other.top.saturating_add(other.height));
        (left < right && top < bottom).then(|| Self { left, top, width: right - left, height: bottom - top })
    }

    #[inline]
    pub fn pixel_count(&self) -> usize {
        self.width as usize * self.height as usize
    }
}

/// Rounds halves up. `round` and `floor` are calls into the C library on a plain x86-64.
#[inline]
pub(super) fn nearest(value: f64) -> i32 {
    let raised = value + 0.5;
    let whole = raised as i32;
    whole.saturating_sub((f64::from(whole) > raised).into())
}
