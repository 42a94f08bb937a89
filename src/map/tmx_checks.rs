//! Checks one of Tiled's files before the library reads it. That believes every count in it, and unpacks any amount.

use std::io::{self, Read};

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::bufread::{GzDecoder, ZlibDecoder};
use resvg::usvg::roxmltree::{Document, Node};

use super::tile_map::check_tiles;
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::limits::{Limits, exceeded};

/// A kind of tile takes this many times the memory of a cell.
const KIND_WEIGHT: usize = 128;

pub(super) fn unreadable(name: &str, cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(format!("the map `{name}` cannot be read: {cause}"))
}

/// Adds the file's tiles to `tiles`.
pub(super) fn check(source: &std::sync::Arc<Source>, tiles: &mut usize, limits: &Limits) -> Result<()> {
    let name = &source.name;
    if source.text.trim_start().starts_with('{') {
        return Err(
            unreadable(name, "it is JSON").hint("in Tiled, save it as .tmx, and its tilesets as .tsx")
        );
    }
    let options = resvg::usvg::roxmltree::ParsingOptions {
        allow_dtd: !source.text.contains("<!ENTITY"),
        ..Default::default()
    };
    let document = Document::parse_with_options(&source.text, options)
        .map_err(|error| unreadable(name, &error).at(&source.line(error.pos().row as usize)))?;
    for node in document.descendants().filter(Node::is_element) {
        let at = |fault: Diagnostic| fault.at(&source.place(node.range().start..node.range().start + 1));
        if node.ancestors().nth(limits.nesting).is_some() {
            return Err(at(exceeded(
                format!("the map `{name}` is nested too deeply"),
                "nesting",
                limits.nesting,
            )));
        }
        let count = check_element(node, limits.map_tiles.saturating_sub(*tiles))
            .map_err(|cause| at(unreadable(name, cause)))?;
        *tiles = tiles.saturating_add(count);
        check_tiles(&format!("the map `{name}`"), *tiles, limits).map_err(at)?;
    }
    Ok(())
}

fn whole(node: Node, key: &str) -> Result<usize, String> {
    const LARGEST: i64 = 1 << 24;
    let Some(text) = node.attribute(key) else { return Ok(0) };
    let least = if matches!(key, "x" | "y") { -LARGEST } else { 0 };
    let number = text.parse().ok().filter(|number| (least..=LARGEST).contains(number));
    number
        .map(|number: i64| number.max(0) as usize)
        .ok_or_else(|| format!("`{key}` cannot be \"{text:.20}\""))
}

/// How many cells an element counts as. One that is past `room` is not unpacked.
fn check_element(node: Node, room: usize) -> Result<usize, String> {
    let (tag, parent) = (node.tag_name().name(), node.parent_element().unwrap_or(node));
    match tag {
        "map" if node.attribute("orientation") != Some("orthogonal") => {
            Err("only orthogonal maps can be used".into())
        }
        "map" if whole(node, "tilewidth")? * whole(node, "tileheight")? == 0 => {
            Err("its tiles have no size".into())
        }
        "tileset" => {
            let image = node.children().find(|child| child.has_tag_name("image"));
            let (margin, width) =
                (whole(node, "margin")?, image.map(|image| whole(image, "width")).transpose()?);
            whole(node, "spacing").and(whole(node, "tilewidth")).and(whole(node, "tileheight"))?;
            if width.is_some_and(|width| width < margin) {
                Err("its margin is wider than its image".into())
            } else {
                Ok(KIND_WEIGHT * whole(node, "tilecount")?)
            }
        }
        "image" if node.has_attribute("trans") => {
            Err("its tileset has a transparent colour: use a PNG that has transparency".into())
        }
        "tile" | "object" | "property" | "frame" | "layer" | "wangtile" => Ok(KIND_WEIGHT / 4),
        "data"
            if node.first_element_child().is_some_and(|child| child.has_tag_name("chunk"))
                || is_in_infinite_map(node) =>
        {
            if is_in_infinite_map(node) {
                Ok(0)
            } else {
                Err("it has chunks, but is not infinite".into())
            }
        }
        "data" => check_cells(node, node, whole(parent, "width")? * whole(parent, "height")?, room),
        "chunk" => {
            whole(node, "x").and(whole(node, "y"))?;
            // The library keeps cells in squares of 16 by 16.
            let cells = check_cells(node, parent, whole(node, "width")? * whole(node, "height")?, room)?;
            Ok(cells.max(
                whole(node, "width")?.next_multiple_of(16) * whole(node, "height")?.next_multiple_of(16),
            ))
        }
        _ => Ok(0),
    }
}

fn is_in_infinite_map(node: Node) -> bool {
    node.document().root_element().attribute("infinite") == Some("1")
}

/// Checks that the text of `node`, written as `data` says, has `count` cells.
fn check_cells(node: Node, data: Node, count: usize, room: usize) -> Result<usize, String> {
    let text = node.text().unwrap_or_default().trim();
    let unpacked = |reader: &mut dyn Read| {
        let bytes = io::copy(&mut reader.take(4 * count as u64 + 4), &mut io::sink());
        bytes.map(|bytes| bytes as usize / 4).map_err(|error| format!("a layer cannot be unpacked: {error}"))
    };
    let bytes = || BASE64_STANDARD.decode(text).map_err(|error| format!("a layer is not Base64: {error}"));
    let found = match (data.attribute("encoding"), data.attribute("compression")) {
        _ if count > room => count,
        (Some("csv" | "base64"), _) if node.children().count() > 1 => {
            return Err("a layer has more than its tiles in it".into());
        }
        (Some("csv"), None) => text.split(',').count(),
        (Some("base64"), None) => bytes()?.len() / 4,
        (Some("base64"), Some("zlib")) => unpacked(&mut ZlibDecoder::new(&bytes()?[..]))?,
        (Some("base64"), Some("gzip")) => unpacked(&mut GzDecoder::new(&bytes()?[..]))?,
        _ => {
            return Err(
                "in Tiled's Map Properties, set Tile Layer Format to CSV, or to Base64 with zlib or gzip"
                    .into(),
            );
        }
    };
    if found == count {
        Ok(count)
    } else {
        Err(format!("a layer of {count} cells has {} tiles", if found < count { "fewer" } else { "more" }))
    }
}
