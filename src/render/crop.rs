//! Cuts a part out of an image. The pixels outside it go, so that scaling cannot blur them back in.

use super::image::{Image, Kind, Part};
use super::region::Region;
use crate::diagnostic::Result;
use crate::sandbox::Sandbox;
use crate::world::Bounds;

impl Image {
    /// The part that has this top left corner and this size.
    pub fn cropped(
        &self,
        [left, top]: [f64; 2],
        [width, height]: [f64; 2],
        sandbox: &Sandbox,
    ) -> Result<Self> {
        let area = &Bounds::from_corner(left - self.width() / 2.0, top - self.height() / 2.0, width, height);
        let kept = self.trimmed(area, sandbox)?;
        Ok(match kept {
            Some((piece, at)) if at == *area && piece.at(at.x, at.y) == at && piece.has_pixels() => piece,
            _ => {
                let placed =
                    kept.map(|(image, at)| (image, Bounds { x: at.x - area.x, y: at.y - area.y, ..at }));
                Self::group(placed, area.width, area.height, true)
            }
        })
    }

    fn has_pixels(&self) -> bool {
        matches!(self.kind(), Kind::File { is_vector: false, .. } | Kind::Snapshot(_) | Kind::Piece(..))
    }

    /// What is left without the pixels that lie wholly outside `area`, and its box.
    fn trimmed(&self, area: &Bounds, sandbox: &Sandbox) -> Result<Option<(Self, Bounds)>> {
        sandbox.spend(16)?;
        let whole = self.at(0.0, 0.0);
        if !area.overlaps(&whole) {
            return Ok(None);
        } else if area.encloses(&whole) {
            return Ok(Some((self.clone(), whole)));
        }
        Ok(match self.kind() {
            _ if self.has_pixels() => self.pixels_in(area),
            Kind::Faded(inner, share) => {
                inner.trimmed(area, sandbox)?.map(|(image, at)| (image.faded(f64::from(*share) / 255.0), at))
            }
            Kind::Turned(inner, turn) if turn.degrees() % 90.0 == 0.0 => inner
                .trimmed(&turn.undo(area), sandbox)?
                .map(|(image, at)| (image.turned(*turn), turn.apply(&at))),
            Kind::Group { parts, is_cropped } => {
                let mut kept = Vec::new();
                for Part(part, at) in parts {
                    let inside = part.trimmed(&part.unlocate(area, at), sandbox)?;
                    kept.extend(inside.map(|(image, own)| (image, part.locate(&own, at))));
                }
                match &kept[..] {
                    [(_, at)] if whole.encloses(at) => kept.pop(),
                    _ => Some((Self::group(kept, whole.width, whole.height, *is_cropped), whole)),
                }
            }
            _ => Some((self.clone(), whole)),
        })
    }

    fn pixels_in(&self, area: &Bounds) -> Option<(Self, Bounds)> {
        // An edge that is on a pixel's but for rounding must not take in the next.
        const ROUNDING: f64 = 1e-6;
        let (width, height) = (self.width(), self.height());
        let side = |from: f64, to: f64, size: f64| {
            let (from, to) = (
                (from + size / 2.0 + ROUNDING).floor().max(0.0),
                (to + size / 2.0 - ROUNDING).ceil().min(size),
            );
            (from < to).then_some((from, to - from))
        };
        let ((left, across), (top, down)) =
            (side(area.left(), area.right(), width)?, side(area.top(), area.bottom(), height)?);
        let (source, [x, y]) = match self.kind() {
            Kind::Piece(source, region) => (source, [region.left, region.top]),
            _ => (self, [0, 0]),
        };
        let region =
            Region { left: x + left as i32, top: y + top as i32, width: across as i32, height: down as i32 };
        Some((
            source.piece(region),
            Bounds::from_corner(left - width / 2.0, top - height / 2.0, across, down),
        ))
    }
}
