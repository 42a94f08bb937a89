//! Which part of a world the canvas shows.

use super::arguments::{field, number, optional, point, receiver, size};
use super::game_api::{GameApi, Native};
use super::maps::map_at;
use crate::diagnostic::Result;
use crate::sandbox::{Slot, Stack};
use crate::world::Bounds;

const KEYS: [&std::ffi::CStr; 2] = [c"_camera_left", c"_camera_top"];

pub(super) const METHODS: [(&str, Native); 4] = [
    ("set_camera", |games, stack| {
        let corner = [number(stack.get(2), "left")?, number(stack.get(3), "top")?];
        receiver(stack, "a world").map(|()| set(games, stack, corner))
    }),
    ("center_camera", center),
    ("camera_position", |_, stack| {
        let corner = receiver(stack, "a world").and_then(|()| position(stack, 1))?;
        Ok(push_point(stack, corner))
    }),
    ("to_screen", |_, stack| {
        let ([left, top], [x, y]) =
            (receiver(stack, "a world").and_then(|()| position(stack, 1))?, point(stack, 2)?);
        Ok(push_point(stack, [x - left, y - top]))
    }),
];

pub(super) fn push_point(stack: &Stack, point: [f64; 2]) -> usize {
    point.map(|coordinate| stack.push_number(coordinate)).len()
}

fn set(games: &GameApi, stack: &mut Stack, corner: [f64; 2]) -> usize {
    for (key, coordinate) in KEYS.into_iter().zip(corner) {
        stack.push_number(coordinate);
        stack.set_own_field(1, key);
    }
    games.drawing.borrow_mut().iter_mut().for_each(|drawing| drawing.camera = corner);
    0
}

fn center(games: &GameApi, stack: &mut Stack) -> Result<usize> {
    receiver(stack, "a world")?;
    let ([x, y], [width, height]) = (point(stack, 2)?, size(stack, 1)?);
    let mut view = Bounds { x, y, width, height };
    if stack.get(4) != Slot::Nil {
        [view.x, view.y] = view.kept_inside(&map_at(stack, 4)?.map.borrow().bounds());
    }
    Ok(set(games, stack, [view.left(), view.top()]))
}

/// The point of the world at `position` that is in the canvas's top left corner.
pub(super) fn position(stack: &mut Stack, position: usize) -> Result<[f64; 2]> {
    let mut read = |key| field(stack, position, key, |slot| optional(slot, |slot| number(slot, "camera")));
    Ok([read(KEYS[0])?.unwrap_or(0.0), read(KEYS[1])?.unwrap_or(0.0)])
}
