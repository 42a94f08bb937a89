//! The box of an object or an image.

/// An upright box around the centre `x, y`. Down is positive.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Bounds {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl Bounds {
    pub fn from_corner(left: f64, top: f64, width: f64, height: f64) -> Self {
        Self { x: left + width / 2.0, y: top + height / 2.0, width, height }
    }

    /// The smallest box around some points.
    pub fn around(points: impl IntoIterator<Item = [f64; 2]>) -> Self {
        let corners = points.into_iter().map(|[x, y]| [x, y, x, y]);
        let extremes =
            corners.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])]);
        let [left, top, right, bottom] = extremes.unwrap_or_default();
        Self::from_corner(left, top, right - left, bottom - top)
    }

    pub fn left(&self) -> f64 {
        self.x - self.width / 2.0
    }

    pub fn right(&self) -> f64 {
        self.x + self.width / 2.0
    }

    pub fn top(&self) -> f64 {
        self.y - self.height / 2.0
    }

    pub fn bottom(&self) -> f64 {
        self.y + self.height / 2.0
    }

    /// Boxes that only touch do not overlap.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.left() < other.right()
            && other.left() < self.right()
            && self.top() < other.bottom()
            && other.top() < self.bottom()
    }

    /// The left and top edges are inside; the right and bottom edges are not.
    pub fn contains(&self, x: f64, y: f64) -> bool {
        (self.left()..self.right()).contains(&x) && (self.top()..self.bottom()).contains(&y)
    }

    pub fn encloses(&self, other: &Self) -> bool {
        self.left() <= other.left()
            && other.right() <= self.right()
            && self.top() <= other.top()
            && other.bottom() <= self.bottom()
    }

    /// With `margin` more on each side.
    pub fn grown(&self, margin: f64) -> Self {
        Self { width: self.width + 2.0 * margin, height: self.height + 2.0 * margin, ..*self }
    }

    /// The nearest centre at which all of it is in `room`. What is too large for that is centred.
    pub fn kept_inside(&self, room: &Self) -> [f64; 2] {
        let keep = |centre: f64, size: f64, from: f64, to: f64| {
            if size > to - from {
                (from + to) / 2.0
            } else {
                centre.max(from + size / 2.0).min(to - size / 2.0)
            }
        };
        [
            keep(self.x, self.width, room.left(), room.right()),
            keep(self.y, self.height, room.top(), room.bottom()),
        ]
    }
}
