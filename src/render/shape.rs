//! Circles, boxes, polygons and lines.

use std::f64::consts::PI;
use std::hash::{Hash, Hasher};

use tiny_skia::{FillRule, LineCap, LineJoin, Path, PathBuilder, Pixmap, Rect, Stroke, Transform};

use super::Color;
use crate::world::Bounds;

pub(crate) enum Figure {
    Ellipse { width: f64, height: f64 },
    Rectangle { width: f64, height: f64, radius: f64 },
    Polygon(Vec<[f64; 2]>),
    Line([[f64; 2]; 2]),
}

impl Figure {
    /// A star with one of its points straight up.
    pub fn star(radius: f64, points: usize) -> Self {
        let corner = |index: usize| {
            let reach = if index.is_multiple_of(2) { radius } else { radius * 0.45 };
            let (sine, cosine) = (index as f64 * PI / points as f64).sin_cos();
            [reach * sine, -reach * cosine]
        };
        Figure::Polygon((0..2 * points).map(corner).collect())
    }

    pub fn triangle(width: f64, height: f64) -> Self {
        Figure::Polygon(vec![[0.0, -height / 2.0], [width / 2.0, height / 2.0], [-width / 2.0, height / 2.0]])
    }

    pub(super) fn points(&self) -> &[[f64; 2]] {
        match self {
            Figure::Polygon(points) => points,
            Figure::Line(ends) => ends,
            Figure::Ellipse { .. } | Figure::Rectangle { .. } => &[],
        }
    }
}

/// How a figure is filled and outlined.
#[derive(Clone, Copy)]
pub(crate) struct Ink {
    pub fill: Option<Color>,
    pub border: Option<Color>,
    pub thickness: f64,
}

pub(crate) struct Shape {
    pub figure: Figure,
    pub ink: Ink,
}

impl Shape {
    /// What it covers. An ellipse or a rectangle has its border inside; a polygon has it astride.
    pub fn bounds(&self) -> Bounds {
        match self.figure {
            Figure::Ellipse { width, height } | Figure::Rectangle { width, height, .. } => {
                Bounds { width, height, ..Bounds::default() }
            }
            _ => Bounds::around(self.figure.points().iter().copied()).grown(self.border_thickness() / 2.0),
        }
    }

    fn border_thickness(&self) -> f64 {
        self.ink.border.map_or(0.0, |_| self.ink.thickness)
    }

    /// Its colour, if it is only a filled box.
    pub(super) fn plain_color(&self) -> Option<Color> {
        let is_plain =
            matches!(self.figure, Figure::Rectangle { radius: 0.0, .. }) && self.ink.border.is_none();
        self.ink.fill.filter(|_| is_plain)
    }

    pub(super) fn paint(&self, pixmap: &mut Pixmap, transform: Transform, opacity: f32) {
        let bounds = self.bounds();
        let thickness = self.border_thickness().min(bounds.width / 2.0 + bounds.height / 2.0);
        let thickness = match self.figure {
            Figure::Polygon(_) | Figure::Line(_) => thickness,
            _ => thickness.min(bounds.width.min(bounds.height) / 2.0),
        };
        let Some(path) = self.path(thickness / 2.0) else { return };
        if let Some(fill) = self.ink.fill {
            pixmap.fill_path(&path, &fill.paint(opacity), FillRule::Winding, transform, None);
        }
        if let Some(border) = self.ink.border.filter(|_| thickness > 0.0) {
            let line_join = if self.figure.points().is_empty() { LineJoin::Miter } else { LineJoin::Round };
            let stroke =
                Stroke { width: thickness as f32, line_cap: LineCap::Round, line_join, ..Stroke::default() };
            pixmap.stroke_path(&path, &border.paint(opacity), &stroke, transform, None);
        }
    }

    fn path(&self, inset: f64) -> Option<Path> {
        let inner = self.bounds().grown(-inset);
        let rect = || {
            Rect::from_ltrb(
                inner.left() as f32,
                inner.top() as f32,
                inner.right() as f32,
                inner.bottom() as f32,
            )
        };
        match self.figure {
            Figure::Ellipse { .. } => PathBuilder::from_oval(rect()?),
            Figure::Rectangle { radius, .. } if radius <= inset => Some(PathBuilder::from_rect(rect()?)),
            Figure::Rectangle { radius, .. } => rounded(rect()?, (radius - inset) as f32),
            Figure::Polygon(_) | Figure::Line(_) => {
                let mut path = PathBuilder::new();
                for (index, &[x, y]) in self.figure.points().iter().enumerate() {
                    if index == 0 {
                        path.move_to(x as f32, y as f32)
                    } else {
                        path.line_to(x as f32, y as f32)
                    }
                }
                if matches!(self.figure, Figure::Polygon(_)) {
                    path.close();
                }
                path.finish()
            }
        }
    }
}

fn rounded(rect: Rect, radius: f32) -> Option<Path> {
    let radius = radius.min(rect.width() / 2.0).min(rect.height() / 2.0);
    // How far from the corner a cubic's handles are when it best matches a quarter circle.
    let handle = radius * 0.4477;
    let (left, top, right, bottom) = (rect.left(), rect.top(), rect.right(), rect.bottom());
    let mut path = PathBuilder::new();
    path.move_to(left + radius, top);
    for (x, y, dx, dy) in
        [(right, top, 1.0, 0.0), (right, bottom, 0.0, 1.0), (left, bottom, -1.0, 0.0), (left, top, 0.0, -1.0)]
    {
        path.line_to(x - dx * radius, y - dy * radius);
        path.cubic_to(
            x - dx * handle,
            y - dy * handle,
            x - dy * handle,
            y + dx * handle,
            x - dy * radius,
            y + dx * radius,
        );
    }
    path.close();
    path.finish()
}

impl Hash for Shape {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let radius = if let Figure::Rectangle { radius, .. } = self.figure { radius } else { 0.0 };
        (std::mem::discriminant(&self.figure), self.ink.fill, self.ink.border).hash(state);
        [radius, self.border_thickness()].map(f64::to_bits).hash(state);
        self.figure.points().iter().for_each(|point| point.map(f64::to_bits).hash(state));
    }
}
