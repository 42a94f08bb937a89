//! `Image`: making images, and combining them into new ones.

use std::rc::Rc;

use mlua::Table;

use super::arguments::{length, number, opacity, optional, point, take};
use super::figures::{SIZED, TRACED};
use super::style::{Anchor, Style};
use super::{Native, Stage};
use crate::diagnostic::{Diagnostic, Result};
use crate::render::{Figure, Image, Ink, Shape, Turn};
use crate::sandbox::{Slot, Stack};
use crate::world::Bounds;

type Combine = fn(&Stage, &mut Stack, Image) -> Result<Image>;

/// Each takes an image first, so it is a method too.
const COMBINERS: [(&str, Combine); 12] = [
    ("overlay", |stage, stack, _| arrange(stage, stack, None)),
    ("beside", |stage, stack, _| arrange(stage, stack, Some(0))),
    ("above", |stage, stack, _| arrange(stage, stack, Some(1))),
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

const METAMETHODS: [(&str, Native); 3] = [("__eq", is_same), ("__tostring", describe), ("__shape", shape)];

pub(super) fn install(stage: &Rc<Stage>) -> Result<()> {
    let (sandbox, lua) = (&stage.api.sandbox, stage.api.sandbox.lua());
    let library = lua.create_table()?;
    for (name, read) in SIZED {
        let make = stage.native(move |stage, stack| {
            let (image, style) = read(stage, stack, 1)?;
            stage.push_image(stack, style.arrange(&image).faded(style.opacity()))
        })?;
        library.raw_set(if name == "image" { "file" } else { name }, make)?;
    }
    for (name, read) in TRACED {
        let make = stage.native(move |stage, stack| {
            let (shape, style) = read(stage, stack, 1)?;
            stage.push_image(stack, Image::shape(shape).faded(style.opacity()))
        })?;
        library.raw_set(name, make)?;
    }
    for (name, combine) in COMBINERS {
        let method = stage.native(move |stage, stack| {
            let image = stage.image(stack, 1).map_err(|fault| match stack.get(1) {
                Slot::Text(_) => fault,
                _ => fault.hint(format!("write `image:{name}(...)` or `Image.{name}(image, ...)`")),
            })?;
            let combined = combine(stage, stack, image)?;
            stage.push_image(stack, combined)
        })?;
        library.raw_set(name, method)?;
    }
    sandbox.make_strict(&library, "Image")?;
    sandbox.globals.raw_set("Image", &library)?;

    let (metatable, library) =
        (lua.registry_value::<Table>(&stage.image_metatable)?, lua.create_registry_value(library)?);
    let member = stage.native(move |stage, stack| {
        match stack.get(2) {
            Slot::Text(b"width") => stack.push_number(stage.image(stack, 1)?.width()),
            Slot::Text(b"height") => stack.push_number(stage.image(stack, 1)?.height()),
            _ => {
                take(stack, 2);
                stack.push_kept(&library);
                stack.push_copy(2);
                stack.look_up(3);
            }
        }
        Ok(1)
    })?;
    let refuse = |_: &Stage, _: &mut Stack| {
        Err(Diagnostic::new("an image cannot be changed")
            .hint("make a new one, as with `image:resize(width, height)`"))
    };
    stage.add_natives(&metatable, &METAMETHODS)?;
    metatable.raw_set("__index", member)?;
    metatable.raw_set("__newindex", stage.native(refuse)?)?;
    Ok(metatable.raw_set("__metatable", "Image")?)
}

/// Lines up all the arguments along an axis, or stacks them with the first on top.
/// A last argument such as `"left"` says how they are aligned.
fn arrange(stage: &Stage, stack: &mut Stack, axis: Option<usize>) -> Result<Image> {
    let is_anchor = matches!(stack.get(stack.top()), Slot::Text(name) if !name.contains(&b'.'));
    let anchor = if is_anchor { Anchor::read(stack.get(stack.top()))? } else { Anchor::CENTER };
    let (mut placed, mut next) = (Vec::new(), [0.0; 2]);
    for position in 1..=stack.top() - usize::from(is_anchor) {
        stack.sandbox.spend(64)?;
        let (image, mut anchor, at) = (stage.image(stack, position)?, anchor, next);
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

fn place(stage: &Stage, stack: &mut Stack, scene: Image) -> Result<Image> {
    let (image, [x, y]) = (stage.image(stack, 2)?, point(stack, 3)?);
    let anchor = optional(stack.get(5), Anchor::read)?.unwrap_or(Anchor::CENTER);
    let (width, height) = (scene.width(), scene.height());
    let (below, above) = (scene.at(0.0, 0.0), anchor.pin(&image, [x - width / 2.0, y - height / 2.0]));
    Ok(Image::group([(scene, below), (image, above)], width, height, true))
}

fn crop(_: &Stage, stack: &mut Stack, image: Image) -> Result<Image> {
    let ([left, top], width, height) =
        (point(stack, 2)?, length(stack.get(4), "width")?, length(stack.get(5), "height")?);
    let at = Bounds::from_corner(-left - width / 2.0, -top - height / 2.0, image.width(), image.height());
    Ok(Image::group([(image, at)], width, height, true))
}

fn frame(stage: &Stage, stack: &mut Stack, image: Image) -> Result<Image> {
    let ink = Style::read(stage, stack, 2, &[&["color", "thickness"]])?.pen();
    let border = border_around(&image.at(0.0, 0.0), ink);
    Ok(Image::collage([image, border].map(|part| (part.clone(), part.at(0.0, 0.0))).into()))
}

/// An outline that lies just outside `bounds`.
pub(super) fn border_around(bounds: &Bounds, ink: Ink) -> Image {
    let Bounds { width, height, .. } = bounds.grown(ink.thickness);
    Image::shape(Shape { figure: Figure::Rectangle { width, height, radius: 0.0 }, ink })
}

fn scale(_: &Stage, stack: &mut Stack, image: Image) -> Result<Image> {
    let across = length(stack.get(2), "factor")?;
    let down = optional(stack.get(3), |slot| length(slot, "factor"))?.unwrap_or(across);
    Ok(image.resized(image.width() * across, image.height() * down))
}

fn is_same(_: &Stage, stack: &mut Stack) -> Result<usize> {
    let [one, other] =
        [1, 2].map(|position| stack.object::<Image>(position).map(|image| image.fingerprint()));
    stack.push_bool(one == other);
    Ok(1)
}

fn describe(stage: &Stage, stack: &mut Stack) -> Result<usize> {
    stack.push_text(&stage.image(stack, 1)?.to_string());
    Ok(1)
}

fn shape(stage: &Stage, stack: &mut Stack) -> Result<usize> {
    let image = stage.image(stack, 1)?;
    take(stack, 1);
    stack.push_table(0);
    stack.push_text("contents");
    stack.push_text(&format!("{image}, {:016x}", image.fingerprint()));
    stack.store(2);
    Ok(1)
}
