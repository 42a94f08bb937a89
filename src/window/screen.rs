//! Fits a game's picture, or its fault, into a window of any size.

use crate::diagnostic::{Diagnostics, printable};
use crate::render::{Color, Lettering, Picture, Typeface};

/// Where the canvas lies in a window: as large as fits, and centred.
pub(super) struct Fit {
    pub scale: f64,
    corner: [usize; 2],
    size: [usize; 2],
}

impl Fit {
    pub fn new(canvas: [u32; 2], window: [u32; 2], is_pixel_art: bool) -> Self {
        let [across, down] = [0, 1].map(|axis| f64::from(window[axis]) / f64::from(canvas[axis]));
        let fitting = across.min(down);
        // Only by a whole number is each of its pixels as large as the next.
        let scale = if is_pixel_art && fitting >= 1.0 { fitting.floor() } else { fitting };
        let size = [0, 1]
            .map(|axis| ((f64::from(canvas[axis]) * scale).round() as usize).min(window[axis] as usize));
        Self { scale, corner: [0, 1].map(|axis| (window[axis] as usize - size[axis]) / 2), size }
    }

    /// The canvas's pixel under one of the window's.
    pub fn on_canvas(&self, point: [f64; 2]) -> [f64; 2] {
        [0, 1].map(|axis| ((point[axis] - self.corner[axis] as f64) / self.scale.max(1e-3)).floor() + 0.0)
    }

    /// Copies `picture` into a window's rows of `0RGB` words. One drawn for an earlier size is stretched.
    pub fn copy(&self, picture: &Picture, window: &mut [u32], window_width: usize) {
        let ([width, height], [left, top]) = (self.size, self.corner);
        let (columns, rows) = (picture.width() as usize, picture.height() as usize);
        if width * height < window.len() {
            window.fill(0);
        }
        for (y, row) in window.chunks_mut(window_width).skip(top).take(height).enumerate() {
            let (from, to) = (
                &picture.rgba().as_chunks().0[y * rows / height * columns..][..columns],
                &mut row[left..][..width],
            );
            if columns == width {
                to.iter_mut().zip(from).for_each(|(to, from)| *to = word(from));
            } else {
                to.iter_mut().enumerate().for_each(|(x, to)| *to = word(&from[x * columns / width]));
            }
        }
    }
}

fn word(pixel: &[u8; 4]) -> u32 {
    u32::from_be_bytes(*pixel) >> 8
}

/// How many times larger than its canvas a window opens: as is `asked`, or else as suits the screen.
pub(super) fn opening_scale(canvas: [f64; 2], screen: Option<[f64; 2]>, asked: Option<f64>) -> f64 {
    let Some(screen) = screen.filter(|screen| screen[0].min(screen[1]) > 0.0) else {
        return asked.unwrap_or(1.0);
    };
    let filling = |share: f64| share * (screen[0] / canvas[0]).min(screen[1] / canvas[1]);
    let scale = asked.unwrap_or(((2.0 * filling(0.75)).floor() / 2.0).clamp(1.0, 4.0));
    let most = filling(0.92);
    scale.min(if most >= 1.0 && scale > most { most.floor() } else { most })
}

/// Writes a line across the foot of a window, since not every desktop shows its title.
pub(super) fn show_caption(text: &str, window: &mut [u32], width: u32, density: f64) {
    let lettering = Lettering { size: 15.0, color: Color::WHITE, ..Lettering::default() };
    let Some(strip) =
        Picture::notice(width, None, density, &[(format!("{:.200}", printable(text)), lettering)])
    else {
        return;
    };
    window
        .iter_mut()
        .rev()
        .zip(strip.rgba().as_chunks().0.iter().rev())
        .for_each(|(to, from)| *to = word(from));
}

/// The first fault, written out for a window of this size and density.
pub(super) fn fault_screen(faults: &Diagnostics, [width, height]: [u32; 2], density: f64) -> Option<Picture> {
    let fault = faults.first()?;
    let paragraph = |text: &str, size, is_bold, [red, green, blue]: [u8; 3]| {
        let color = Color([red, green, blue, 255]);
        (
            format!("{:.400}", printable(text)),
            Lettering {
                size,
                face: Typeface { own: None, is_bold },
                color,
                align: 0.0,
                ..Lettering::default()
            },
        )
    };
    let (red, white, yellow, blue, grey) =
        ([255, 123, 114], [240; 3], [255, 214, 102], [130, 200, 255], [160, 166, 184]);
    let mut paragraphs = vec![paragraph(fault.message(), 20.0, true, red)];
    if let Some(place) = fault.place() {
        paragraphs.push(paragraph(&place.to_string(), 16.0, true, white));
        paragraphs.push(paragraph(
            &place.source.line(place.line()).text().replace('\t', " "),
            16.0,
            false,
            yellow,
        ));
    }
    paragraphs.extend(fault.help().map(|hint| paragraph(hint, 16.0, false, blue)));
    paragraphs.extend(fault.notes().iter().take(4).map(|note| paragraph(note, 13.0, false, grey)));
    paragraphs.push(paragraph(
        "Save a fix to go on from here. F5 restarts; Escape closes.",
        13.0,
        false,
        white,
    ));
    Picture::notice(
        width,
        Some(height),
        (f64::from(width) / 420.0).clamp(0.65 * density, density),
        &paragraphs,
    )
}
