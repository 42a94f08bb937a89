//! What can be drawn. `Image.circle(radius, style)` and `canvas:circle(x, y, radius, style)` are one entry.

use super::arguments::{field, length, number, point, wrong};
use super::game_api::GameApi;
use super::style::{INKED, PLACED, Style};
use crate::diagnostic::{Diagnostic, Result};
use crate::limits::exceeded;
use crate::render::{Figure, Image, Shape, Text};
use crate::sandbox::{Slot, Stack};

/// Points are single-precision numbers when they are drawn.
const FARTHEST: f64 = 1e6;
/// The characters that no font has, of which `check` is told.
const MOST_MISSING: usize = 10;

/// Reads the arguments from a position on. Its image is as yet unturned and unfaded.
pub(super) type Read<T> = fn(&GameApi, &mut Stack, usize) -> Result<(T, Style)>;

/// What has a size, and is put at a point.
pub(super) const SIZED: [(&str, Read<Image>); 7] = [
    ("circle", circle),
    ("ellipse", ellipse),
    ("rectangle", rectangle),
    ("triangle", triangle),
    ("star", star),
    ("text", text),
    ("image", image),
];

/// What is given by its points.
pub(super) const TRACED: [(&str, Read<Shape>); 2] = [("line", line), ("polygon", polygon)];

fn inked(figure: Figure, style: Style) -> Result<(Image, Style)> {
    Ok((Image::shape(Shape { figure, ink: style.ink() }), style))
}

fn size(stack: &Stack, at: usize) -> Result<(f64, f64)> {
    Ok((length(stack.get(at), "width")?, length(stack.get(at + 1), "height")?))
}

fn circle(games: &GameApi, stack: &mut Stack, at: usize) -> Result<(Image, Style)> {
    let width = 2.0 * length(stack.get(at), "radius")?;
    inked(Figure::Ellipse { width, height: width }, Style::read(games, stack, at + 1, &[INKED, PLACED])?)
}

fn ellipse(games: &GameApi, stack: &mut Stack, at: usize) -> Result<(Image, Style)> {
    let (width, height) = size(stack, at)?;
    inked(Figure::Ellipse { width, height }, Style::read(games, stack, at + 2, &[INKED, PLACED])?)
}

fn rectangle(games: &GameApi, stack: &mut Stack, at: usize) -> Result<(Image, Style)> {
    let (width, height) = size(stack, at)?;
    let style = Style::read(games, stack, at + 2, &[INKED, &["radius"], PLACED])?;
    inked(Figure::Rectangle { width, height, radius: style.radius.unwrap_or(0.0) }, style)
}

fn triangle(games: &GameApi, stack: &mut Stack, at: usize) -> Result<(Image, Style)> {
    let (width, height) = size(stack, at)?;
    inked(Figure::triangle(width, height), Style::read(games, stack, at + 2, &[INKED, PLACED])?)
}

fn star(games: &GameApi, stack: &mut Stack, at: usize) -> Result<(Image, Style)> {
    let radius = length(stack.get(at), "radius")?;
    let style = Style::read(games, stack, at + 1, &[INKED, &["points"], PLACED])?;
    match style.points.unwrap_or(5.0) {
        points @ 3.0..=100.0 if points.fract() == 0.0 => inked(Figure::star(radius, points as usize), style),
        points => Err(wrong("points", "a whole number from 3 to 100", Slot::Number(points))),
    }
}

fn text(games: &GameApi, stack: &mut Stack, at: usize) -> Result<(Image, Style)> {
    let kilobytes = stack.sandbox.limits.text_kilobytes;
    let mut style = Style::read(
        games,
        stack,
        at + 1,
        &[&["color", "font", "size", "bold", "align", "wrap", "width", "height"], PLACED],
    )?;
    let content = match stack.get(at) {
        Slot::Text(text) if text.len() <= kilobytes.saturating_mul(1024) => String::from_utf8_lossy(text),
        Slot::Text(_) => return Err(exceeded("this text is too long", "text_kilobytes", kilobytes)),
        number @ Slot::Number(_) => number.describe().into(),
        other => return Err(wrong("text", "a string or a number", other)),
    };
    stack.sandbox.spend(content.len())?;
    let lettering = style.take_lettering();
    if let Some(missing) =
        content.chars().find(|character| !character.is_ascii() && !lettering.face.has(*character))
    {
        let mut noted = games.missing_glyphs.borrow_mut();
        if noted.len() < MOST_MISSING && noted.iter().all(|(known, _)| *known != missing) {
            noted.extend(stack.place().map(|place| (missing, place)));
        }
    }
    Ok((Image::text(Text::new(&content, lettering)), style))
}

fn image(games: &GameApi, stack: &mut Stack, at: usize) -> Result<(Image, Style)> {
    Ok((games.image(stack, at)?, Style::read(games, stack, at + 1, &[&["width", "height"], PLACED])?))
}

fn line(games: &GameApi, stack: &mut Stack, at: usize) -> Result<(Shape, Style)> {
    let figure = Figure::Line([near(point(stack, at)?)?, near(point(stack, at + 2)?)?]);
    let style = Style::read(games, stack, at + 4, &[&["color", "thickness"]])?;
    Ok((Shape { figure, ink: style.pen() }, style))
}

fn polygon(games: &GameApi, stack: &mut Stack, at: usize) -> Result<(Shape, Style)> {
    let most = stack.sandbox.limits.polygon_corners;
    let usage = || {
        Diagnostic::new(format!("a polygon takes a list of 3 to {most} points"))
            .hint("write them as `{ { 0, 0 }, { 40, 0 }, { 20, 30 } }`")
    };
    let (top, count) = (stack.top(), stack.length(at));
    // Filling a polygon takes time that grows with the square of its corners.
    if count > most {
        return Err(exceeded("this polygon has too many corners", "polygon_corners", most));
    } else if count < 3 {
        return Err(usage());
    }
    stack.sandbox.spend(8 * count)?;
    let corners = (1..=count).map(|index| {
        stack.truncate(top);
        if !stack.push_item(at, index) {
            return Err(usage());
        }
        if stack.length(top + 1) == 0 {
            let mut read = |key, name| field(stack, top + 1, key, |slot| number(slot, name));
            return near([read(c"x", "x")?, read(c"y", "y")?]);
        }
        (1..=2).for_each(|index| _ = stack.push_item(top + 1, index));
        near(point(stack, top + 2)?)
    });
    let figure = Figure::Polygon(corners.collect::<Result<_>>()?);
    stack.truncate(top);
    let style = Style::read(games, stack, at + 1, &[INKED])?;
    Ok((Shape { figure, ink: style.ink() }, style))
}

fn near(point: [f64; 2]) -> Result<[f64; 2]> {
    match point.into_iter().find(|coordinate| coordinate.abs() > FARTHEST) {
        Some(far) => Err(wrong("a point", &format!("within {FARTHEST} of the corner"), Slot::Number(far))),
        None => Ok(point),
    }
}
