//! Reads and draws a stranger's SVG, which could otherwise open files, unfold without end or never finish.

mod cost;
mod fonts;
mod survey;

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use encoding_rs::{Encoding, UTF_8};
use resvg::usvg::{self, ImageKind, roxmltree};
use tiny_skia::{Pixmap, Transform};

use super::picture::unreadable;
use super::raster_file::{JPEG_START, PNG_START};
use crate::diagnostic::{Diagnostic, Result};
use crate::limits::{Limits, MEGABYTE, exceeded};
use crate::sandbox::Sandbox;

pub(super) struct Svg {
    name: String,
    tree: usvg::Tree,
    /// Roughly what it takes in memory.
    pub bytes: usize,
}

impl Svg {
    pub fn parse(name: &str, bytes: &[u8], sandbox: &Sandbox) -> Result<Self> {
        let (limits, name, bytes) = (sandbox.limits, name.to_owned(), bytes.to_vec());
        sandbox.on_worker(&format!("the image `{name}`"), move || {
            let (tree, size) = read_tree(&name, &bytes, &limits, false)?;
            if cost::dashes(tree.root()) > limits.svg_dashes as f32 {
                let what = format!("the image `{name}` has too many dashes");
                return Err(exceeded(what, "svg_dashes", limits.svg_dashes));
            }
            Ok(Self { name, tree, bytes: size * 4 })
        })
    }

    pub fn size(&self) -> [f64; 2] {
        [self.tree.size().width().into(), self.tree.size().height().into()]
    }

    pub fn paint(
        self: Arc<Self>,
        mut pixmap: Pixmap,
        transform: Transform,
        sandbox: &Sandbox,
    ) -> Result<Pixmap> {
        let (what, megabytes) = (format!("the image `{}`", self.name), sandbox.limits.image_megabytes);
        sandbox.spend(self.bytes / 16)?;
        sandbox.on_worker(&what.clone(), move || {
            let canvas = f64::from(pixmap.width()) * f64::from(pixmap.height());
            if cost::pixels(self.tree.root(), transform, canvas) * 4.0
                > megabytes.saturating_mul(MEGABYTE) as f64
            {
                return Err(exceeded(format!("{what} has too many layers"), "image_megabytes", megabytes));
            }
            resvg::render(&self.tree, transform, &mut pixmap.as_mut());
            Ok(pixmap)
        })
    }
}

/// The tree, and its size with each part counted as often as it is used.
fn read_tree(name: &str, bytes: &[u8], limits: &Limits, is_embedded: bool) -> Result<(usvg::Tree, usize)> {
    let text = decode(bytes);
    survey::check_entities(&text, name, limits)?;
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let document = roxmltree::Document::parse_with_options(text.trim_start(), options)
        .map_err(|error| unreadable(name, error))?;
    let size = survey::size(&document, name, limits)?;
    let fault = OnceLock::new();
    let refuse = |refusal: Diagnostic| {
        fault.get_or_init(|| refusal);
        None
    };
    let image_href = usvg::ImageHrefResolver {
        resolve_data: Box::new(|_, data, _, _| match &data[..] {
            file if file.starts_with(PNG_START) => Some(ImageKind::PNG(data)),
            file if file.starts_with(JPEG_START) => Some(ImageKind::JPEG(data)),
            file if file.starts_with(b"GIF8") => Some(ImageKind::GIF(data)),
            file if file.starts_with(b"RIFF") => Some(ImageKind::WEBP(data)),
            _ if is_embedded => refuse(unreadable(name, "it has images inside images inside it")),
            // It gets the share of the limit that its text has of the document.
            _ => {
                let mut share = *limits;
                share.svg_kilobytes = limits.svg_kilobytes.saturating_mul(data.len()).div_ceil(size);
                read_tree(name, &data, &share, true)
                    .map_or_else(refuse, |(tree, _)| Some(ImageKind::SVG(tree)))
            }
        }),
        resolve_string: Box::new(|link, _, _| {
            let fault = unreadable(name, format!("its <image> links to `{link:.80}`, which is another file"));
            refuse(fault.hint("embed that image, or delete the link"))
        }),
    };
    let resolvers = usvg::Resolvers { image_href, font: &fonts::BuiltIn };
    let tree = usvg::Tree::from_xmltree(&document, &usvg::Options::default(), &resolvers);
    fault.get().cloned().map_or_else(|| Ok((tree.map_err(|error| unreadable(name, error))?, size)), Err)
}

/// The text, in the encoding that its byte-order mark or its XML declaration names.
fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(200)]);
    let declaration = head.trim_start().strip_prefix("<?xml").and_then(|rest| rest.split("?>").next());
    let label = declaration.and_then(|text| text.split_once("encoding")?.1.split(['"', '\'']).nth(1));
    let declared = label.and_then(|label| Encoding::for_label(label.as_bytes()));
    declared.map_or(UTF_8, Encoding::output_encoding).decode(bytes).0
}
