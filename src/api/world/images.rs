//! `Image`: making images, and combining them into new ones.

use std::rc::Rc;

use super::arguments::{length, number, opacity, optional, point, wrong};
use super::figures::{SIZED, TRACED};
use super::game_api::GameApi;
use super::style::{Anchor, Style};
use crate::diagnostic::Result;
use crate::render::{Figure, Image, Ink, Shape, Turn};
use crate::sandbox::{Slot, Stack};
use crate::world::Bounds;

type Combine = fn(&GameApi, &mut Stack, Image) -> Result<Image>;

/// Each takes an image first, so it is a method too.
const COMBINERS: [(&str, Combine); 12] = [
    ("overlay", |games, stack, _| arrange(games, stack, None)),
    ("beside", |games, stack, _| arrange(games, stack, Some(0))),
    ("above", |games, stack, _| arrange(games, stack, Some(1))),
    ("place", place),
    ("crop", crop),
    ("frame", frame),
    ("scale", scale),
    ("resize", |_, stack, image| {
        Ok(image.resized(length(stack.get(2), "width")?, length(stack.get(3), "height")?))
    }),
    ("rotate", |_, stack, image| Ok(image.turned(Turn::new(number(stack.get(2), "degrees")?, false, false)))),
    ("flip_x", |_, _, image| Ok(image.turned(Turn::new(0.0, true, false)))),
    ("flip_y", |_, _, image| Ok(image.turned(Turn::new(0.0, false, true)))),
    ("fade", |_, stack, image| Ok(image.faded(opacity(stack.get(2))?))),
];

pub(super) fn install(games: &Rc<GameApi>) -> Result<()> {
    let library = games.api.sandbox.lua().create_table()?;
    for (name, read) in SIZED {
        let make = games.native(move |games, stack| {
            let (image, style) = read(games, stack, 1)?;
            games.push_image(stack, style.arrange(&image).faded(style.opacity()))
        })?;
        library.raw_set(if name == "image" { "file" } else { name }, make)?;
    }
    for (name, read) in TRACED {
        let make = games.native(move |games, stack| {
            let (shape, style) = read(games, stack, 1)?;
            games.push_image(stack, Image::shape(shape).faded(style.opacity()))
        })?;
        library.raw_set(name, make)?;
    }
    for (name, combine) in COMBINERS {
        let method = games.native(move |games, stack| {
            let image = games.image(stack, 1).map_err(|fault| match stack.get(1) {
                Slot::Text(_) => fault,
                _ => fault.hint(format!("write `image:{name}(...)` or `Image.{name}(image, ...)`")),
            })?;
            let combined = combine(games, stack, image)?;
            games.push_image(stack, combined)
        })?;
        library.raw_set(name, method)?;
    }
    games.add_natives(&library, &[("sheet", sheet)])?;
    let advice = "make a new one, as with `image:resize(width, height)`";
    let metatable = games.define_type("Image", library, &games.image_metatable, field, advice)?;
    games.compare_by(&metatable, |stack, position| stack.peek::<Image>(position).map(Image::fingerprint))?;
    games.add_natives(&metatable, &[("__tostring", describe)])
}

fn field(games: &GameApi, stack: &mut Stack) -> Result<usize> {
    match stack.get(2) {
        Slot::Text(b"width") => stack.push_number(games.image(stack, 1)?.width()),
        Slot::Text(b"height") => stack.push_number(games.image(stack, 1)?.height()),
        _ => return Ok(0),
    }
    Ok(1)
}

/// The frames of a sheet, row by row.
fn sheet(games: &GameApi, stack: &mut Stack) -> Result<usize> {
    let image = games.image(stack, 1)?;
    let count = |position, name, whole: f64| match stack.get(position) {
        Slot::Number(side) if (1.0..=whole).contains(&side) => Ok((side, (whole / side) as usize)),
        other => Err(wrong(name, &format!("from 1 to the sheet's {whole}"), other)),
    };
    let ((width, columns), (height, rows)) =
        (count(2, "width", image.width())?, count(3, "height", image.height())?);
    stack.push_table(columns * rows);
    let list = stack.top();
    for number in 0..columns * rows {
        let corner = [(number % columns) as f64 * width, (number / columns) as f64 * height];
        games.push_image(stack, image.cropped(corner, [width, height], stack.sandbox)?)?;
        stack.set_item(list, number + 1);
    }
    Ok(1)
}

/// Lines up all the arguments along an axis, or stacks them with the first on top.
/// A last argument such as `"left"` says how they are aligned.
fn arrange(games: &GameApi, stack: &mut Stack, axis: Option<usize>) -> Result<Image> {
    let is_anchor = matches!(stack.get(stack.top()), Slot::Text(name) if !name.contains(&b'.'));
    let anchor = if is_anchor { Anchor::read(stack.get(stack.top()))? } else { Anchor::CENTER };
    let (mut placed, mut next) = (Vec::new(), [0.0; 2]);
    for position in 1..=stack.top() - usize::from(is_anchor) {
        stack.sandbox.spend(64)?;
        let (image, mut anchor, at) = (games.image(stack, position)?, anchor, next);
        if let Some(axis) = axis {
            anchor.0[axis] = 0.0;
            next[axis] += [image.width(), image.height()][axis];
        }
        placed.push((image.clone(), anchor.pin(&image, at)));
    }
    if axis.is_none() {
        placed.reverse();
    }
    Ok(Image::collage(placed))
}

fn place(games: &GameApi, stack: &mut Stack, scene: Image) -> Result<Image> {
    let (image, [x, y]) = (games.image(stack, 2)?, point(stack, 3)?);
    let anchor = optional(stack.get(5), Anchor::read)?.unwrap_or(Anchor::CENTER);
    let (width, height) = (scene.width(), scene.height());
    let (below, above) = (scene.at(0.0, 0.0), anchor.pin(&image, [x - width / 2.0, y - height / 2.0]));
    Ok(Image::group([(scene, below), (image, above)], width, height, true))
}

fn crop(_: &GameApi, stack: &mut Stack, image: Image) -> Result<Image> {
    let ([left, top], width, height) =
        (point(stack, 2)?, length(stack.get(4), "width")?, length(stack.get(5), "height")?);
    image.cropped([left, top], [width, height], stack.sandbox)
}

fn frame(games: &GameApi, stack: &mut Stack, image: Image) -> Result<Image> {
    let ink = Style::read(games, stack, 2, &[&["color", "thickness"]])?.pen();
    let border = border_around(&image.at(0.0, 0.0), ink);
    Ok(Image::collage([image, border].map(|part| (part.clone(), part.at(0.0, 0.0))).into()))
}

/// An outline that lies just outside `bounds`.
pub(super) fn border_around(bounds: &Bounds, ink: Ink) -> Image {
    let Bounds { width, height, .. } = bounds.grown(ink.thickness);
    Image::shape(Shape { figure: Figure::Rectangle { width, height, radius: 0.0 }, ink })
}

fn scale(_: &GameApi, stack: &mut Stack, image: Image) -> Result<Image> {
    let across = length(stack.get(2), "factor")?;
    let down = optional(stack.get(3), |slot| length(slot, "factor"))?.unwrap_or(across);
    Ok(image.resized(image.width() * across, image.height() * down))
}

fn describe(games: &GameApi, stack: &mut Stack) -> Result<usize> {
    stack.push_text(&games.image(stack, 1)?.to_string());
    Ok(1)
}
