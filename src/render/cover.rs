//! Finds what opaque pixels hide, so that it is never blended. The picture is the same to the last bit.

use multiversion::multiversion;
use tiny_skia::Pixmap;

use super::region::Region;

/// The widest sprite whose rows fit in one word each.
const WORD: i32 = 64;

/// For each row of a sprite, one bit for each pixel that shows at all, and one for each that is opaque.
pub(super) struct Silhouette {
    shows: Vec<u64>,
    hides: Vec<u64>,
}

impl Silhouette {
    pub fn of(pixmap: &Pixmap) -> Option<Self> {
        let bits = |is_set: fn(u8) -> bool| {
            let rows = pixmap.pixels().chunks(pixmap.width() as usize);
            rows.map(|row| row.iter().rfold(0, |bits, pixel| bits << 1 | u64::from(is_set(pixel.alpha()))))
                .collect()
        };
        (pixmap.width() <= WORD as u32)
            .then(|| Self { shows: bits(|alpha| alpha > 0), hides: bits(|alpha| alpha == 255) })
    }

    pub fn hides_anything(&self) -> bool {
        self.hides.iter().any(|row| *row != 0)
    }
}

/// Goes through the sprites of `band` from the top one down, and cuts the region of each to the part
/// that later ones leave to be seen. Each comes with where it is, and whether it is at full strength.
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl", "x86_64+avx2"))]
pub(super) fn cut_hidden<'a>(
    band: &Region,
    sprites: impl Iterator<Item = (&'a Silhouette, [i32; 2], bool, &'a mut Region)>,
) {
    // One bit for each pixel that is hidden, in columns of words, so that a sprite's rows are neighbours.
    // A column on either side takes what hangs over the edge.
    let height = band.height as usize;
    let mut hidden = vec![0_u64; (band.width / WORD + 3) as usize * height];
    for (silhouette, [left, top], is_full_strength, part) in sprites {
        let (column, shift) = (((left + WORD) / WORD) as usize, ((left + WORD) % WORD) as u32);
        let (first, count) = ((part.top - top) as usize, part.height as usize);
        let (near, far) = hidden[column * height + (part.top - band.top) as usize..].split_at_mut(height);
        let (near, far) = (&mut near[..count], &mut far[..count]);
        let (shows, hides) = (&silhouette.shows[first..][..count], &silhouette.hides[first..][..count]);
        let (in_near, in_far) = (
            left_over(shows, near, |row| row << shift),
            left_over(shows, far, |row| row >> 1 >> (63 - shift)),
        );
        let columns = in_near >> shift | in_far << 1 << (63 - shift);
        if columns == 0 {
            part.height = 0;
            continue;
        }
        let is_hidden = |row: &usize| {
            shows[*row] << shift & !near[*row] | shows[*row] >> 1 >> (63 - shift) & !far[*row] == 0
        };
        let (above, below) =
            ((0..count).take_while(is_hidden).count(), (0..count).rev().take_while(is_hidden).count());
        // Eight pixels are blended as quickly as one.
        let (from, to) =
            (columns.trailing_zeros() as i32 & !7, (WORD + 7 - columns.leading_zeros() as i32) & !7);
        let kept = Region {
            left: left + from,
            top: part.top + above as i32,
            width: to - from,
            height: (count - above - below) as i32,
        };
        *part = kept.within(part).unwrap_or(Region { height: 0, ..*part });
        if is_full_strength {
            near.iter_mut().zip(hides).for_each(|(hidden, row)| *hidden |= row << shift);
            far.iter_mut().zip(hides).for_each(|(hidden, row)| *hidden |= row >> 1 >> (63 - shift));
        }
    }
}

/// The bits that some row shows, once it is `placed`, and that are not hidden. Runs of four become vector instructions.
#[inline(always)]
fn left_over(shows: &[u64], hidden: &[u64], placed: impl Fn(u64) -> u64) -> u64 {
    let ((shows, last_shows), (hidden, last_hidden), mut bits) =
        (shows.as_chunks::<4>(), hidden.as_chunks::<4>(), [0; 4]);
    for (shows, hidden) in shows.iter().zip(hidden) {
        bits = std::array::from_fn(|at| bits[at] | placed(shows[at]) & !hidden[at]);
    }
    let last = last_shows.iter().zip(last_hidden).map(|(row, hidden)| placed(*row) & !hidden);
    last.chain(bits).fold(0, |all, bits| all | bits)
}
