//! Stretches and turns pixels.

use tiny_skia::{FilterQuality, Paint, Pattern, Pixmap, Rect, SpreadMode, Transform};

use super::blend::blank;
use super::region::Region;
use crate::diagnostic::Result;
use crate::world::Bounds;

/// What takes the box `from` to the box `to`.
pub(super) fn fit(from: &Bounds, to: &Bounds) -> Transform {
    let (across, down) = (to.width / from.width, to.height / from.height);
    let (left, top) = (to.x - from.x * across, to.y - from.y * down);
    Transform::from_row(across as f32, 0.0, 0.0, down as f32, left as f32, top as f32)
}

/// Stretches `source` over `area`. Smoothly, it shrinks by halves, since a larger step would skip pixels.
pub(super) fn resample(source: &Pixmap, target: &mut Pixmap, area: &Bounds, is_smooth: bool) -> Result<()> {
    let whole = Region::of(source);
    let halve =
        |side: i32, wanted: f64| if f64::from(side) > 2.0 * wanted.max(1.0) { (side + 1) / 2 } else { side };
    let half =
        Region { width: halve(whole.width, area.width), height: halve(whole.height, area.height), ..whole };
    if half == whole || !is_smooth {
        copy(source, target, fit(&whole.bounds(), area), is_smooth);
        return Ok(());
    }
    let mut smaller = blank(half.width, half.height)?;
    copy(source, &mut smaller, fit(&whole.bounds(), &half.bounds()), true);
    resample(&smaller, target, area, true)
}

pub(super) fn copy(source: &Pixmap, target: &mut Pixmap, transform: Transform, is_smooth: bool) {
    let quality = if is_smooth { FilterQuality::Bilinear } else { FilterQuality::Nearest };
    let shader = Pattern::new(source.as_ref(), SpreadMode::Pad, quality, 1.0, Transform::identity());
    if let Some(rect) = Rect::from_xywh(0.0, 0.0, source.width() as f32, source.height() as f32) {
        target.fill_rect(rect, &Paint { shader, anti_alias: is_smooth, ..Paint::default() }, transform, None);
    }
}
