//! Finds what opaque pixels hide, so that it is never blended. The picture is the same to the last bit.

use multiversion::multiversion;
use tiny_skia::Pixmap;

use super::region::Region;

/// The longest side of a sprite that takes part. Each of its rows is one word.
const WORD: i32 = 64;
/// The rows that are looked at together, which become vector instructions.
const RUN: usize = 8;

/// For each row of a sprite, one bit for each pixel that shows at all, and one for each that is opaque.
pub(super) struct Silhouette(Vec<Run>);

struct Run {
    shows: [u64; RUN],
    hides: [u64; RUN],
}

impl Silhouette {
    pub fn of(pixmap: &Pixmap) -> Option<Self> {
        let width = pixmap.width() as usize;
        let runs = pixmap.pixels().chunks(RUN * width).map(|pixels| {
            let bits = |least_alpha: u8| {
                std::array::from_fn(|row| {
                    let row = pixels.chunks(width).nth(row).unwrap_or_default();
                    row.iter().rfold(0, |bits, pixel| bits << 1 | u64::from(pixel.alpha() >= least_alpha))
                })
            };
            Run { shows: bits(1), hides: bits(255) }
        });
        (pixmap.width().max(pixmap.height()) <= WORD as u32).then(|| Self(runs.collect()))
    }

    pub fn hides_anything(&self) -> bool {
        self.0.iter().any(|run| run.hides != [0; RUN])
    }
}

/// Goes through the sprites of `band` from the top one down, and cuts the region of each to the part
/// that later ones leave to be seen. Each comes with its corner, and whether it is at full strength.
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl", "x86_64+avx2"))]
pub(super) fn cut_hidden<'a>(
    band: &Region,
    sprites: impl Iterator<Item = (&'a Silhouette, [i32; 2], bool, &'a mut Region)>,
) {
    // One bit for each pixel that is hidden, in columns of words, so that a sprite's rows are neighbours.
    // A margin all round takes what hangs over the edge, and the rows in it count as hidden.
    let height = (band.height + 2 * WORD) as usize;
    let mut column = vec![u64::MAX; height];
    column[WORD as usize..][..band.height as usize].fill(0);
    let mut hidden = column.repeat((band.width / WORD + 3) as usize);
    for (silhouette, [left, top], is_full_strength, part) in sprites {
        let (column, shift) = ((left + WORD) as usize / WORD as usize, (left & (WORD - 1)) as u32);
        let (near, far) = hidden[column * height + (top + WORD - band.top) as usize..].split_at_mut(height);
        let below = near.as_chunks_mut::<RUN>().0.iter_mut().zip(far.as_chunks_mut::<RUN>().0);
        let (mut columns, mut first, mut last) = (0, usize::MAX, 0);
        for (index, (run, (near, far))) in silhouette.0.iter().zip(below).enumerate() {
            let seen: [u64; RUN] = std::array::from_fn(|row| {
                run.shows[row] & !(near[row] >> shift | far[row] << 1 << (63 - shift))
            });
            let seen = seen.into_iter().fold(0, |all, row| all | row);
            if seen != 0 {
                (columns, first, last) = (columns | seen, first.min(index), index);
                if is_full_strength {
                    *near = std::array::from_fn(|row| near[row] | run.hides[row] << shift);
                    *far = std::array::from_fn(|row| far[row] | run.hides[row] >> 1 >> (63 - shift));
                }
            }
        }
        let kept = (columns != 0).then(|| {
            // Eight pixels are blended as quickly as one.
            let (from, to) = (columns.trailing_zeros() as i32 & !7, (columns.ilog2() as i32 | 7) + 1);
            Region {
                left: left + from,
                top: top + (first * RUN) as i32,
                width: to - from,
                height: ((last + 1 - first) * RUN) as i32,
            }
        });
        *part = kept.and_then(|kept| kept.within(part)).unwrap_or(Region { height: 0, ..*part });
    }
}
