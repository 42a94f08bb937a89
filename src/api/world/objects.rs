//! `GameObject`: an image in a box that can move, collide and draw itself.

use std::rc::Rc;

use mlua::Value;

use super::arguments::{length, point, receiver, size, wrong};
use super::families::GAME_OBJECT;
use super::game_api::{GameApi, Native};
use super::index::BOX;
use super::looks::LookReader;
use super::{camera, maps};
use crate::diagnostic::{Diagnostic, Result};
use crate::render::View;
use crate::sandbox::{Slot, Stack};
use crate::world::Bounds;

const METHODS: [(&str, Native); 14] = [
    ("update", |_, _| Ok(0)),
    ("draw", draw),
    ("overlaps", overlaps),
    ("is_inside", is_inside),
    ("distance_to", distance_to),
    ("keep_inside", keep_inside),
    ("slide", slide),
    ("is_a", is_a),
    ("left_x", |_, stack| measure(stack, Bounds::left)),
    ("right_x", |_, stack| measure(stack, Bounds::right)),
    ("top_y", |_, stack| measure(stack, Bounds::top)),
    ("bottom_y", |_, stack| measure(stack, Bounds::bottom)),
    ("center_x", |_, stack| measure(stack, |bounds| bounds.x)),
    ("center_y", |_, stack| measure(stack, |bounds| bounds.y)),
];

pub(super) fn install(games: &Rc<GameApi>) -> Result<()> {
    let methods = games.api.sandbox.lua().create_table()?;
    games.add_natives(&methods, &METHODS)?;
    methods.raw_set("rotation", 0).and(methods.raw_set("opacity", 1))?;
    games.add_natives(&games.routines, &[("check_object", check)])?;
    games.add_function(&methods, "with", |games, (object, changes)| {
        let copy = games.changed_copy(&object, changes)?;
        games.run_routine::<()>("check_object", &copy).map(|()| copy)
    })?;
    games.api.define_family(&GAME_OBJECT, methods, |api, class, fields| {
        GameApi::of(api)?.instance(class, &class.params, &fields, check).map(Value::Table)
    })?;
    Ok(())
}

/// The box of the object at `position`.
#[inline]
pub(super) fn bounds(stack: &mut Stack, position: usize) -> Result<Bounds> {
    let top = stack.top();
    BOX.into_iter().for_each(|name| stack.push_field(position, name));
    let [x, y] = point(stack, top + 1)?;
    let (width, height) = (length(stack.get(top + 3), "width")?, length(stack.get(top + 4), "height")?);
    stack.truncate(top);
    Ok(Bounds { x, y, width, height })
}

fn own_bounds(stack: &mut Stack) -> Result<Bounds> {
    receiver(stack, "an object")?;
    bounds(stack, 1)
}

/// The box of the argument at `position`, which must be an object.
pub(super) fn given_bounds(stack: &mut Stack, position: usize) -> Result<Bounds> {
    match stack.get(position) {
        Slot::Table => bounds(stack, position),
        Slot::Nil => {
            Err(wrong("object", "a GameObject", Slot::Nil).hint("was this called with `.` in place of `:`?"))
        }
        other => Err(wrong("object", "a GameObject", other)),
    }
}

/// Finds what is wrong with an object where it is made, and not later where it is drawn.
fn check(games: &GameApi, stack: &mut Stack) -> Result<usize> {
    LookReader::new(games).read(stack, 1).map(|_| 0)
}

fn draw(games: &GameApi, stack: &mut Stack) -> Result<usize> {
    receiver(stack, "an object")?;
    if games.aim(stack, 2).is_err() {
        games.set_view(View::PLAIN, true);
    }
    LookReader::new(games).read(stack, 1)?.draw(games).map(|()| 0)
}

fn measure(stack: &mut Stack, part: fn(&Bounds) -> f64) -> Result<usize> {
    let bounds = own_bounds(stack)?;
    stack.push_number(part(&bounds));
    Ok(1)
}

fn overlaps(_: &GameApi, stack: &mut Stack) -> Result<usize> {
    let overlaps = own_bounds(stack)?.overlaps(&given_bounds(stack, 2)?);
    stack.push_bool(overlaps);
    Ok(1)
}

fn is_inside(_: &GameApi, stack: &mut Stack) -> Result<usize> {
    let (bounds, [x, y]) = (own_bounds(stack)?, point(stack, 2)?);
    stack.push_bool(bounds.contains(x, y));
    Ok(1)
}

fn distance_to(_: &GameApi, stack: &mut Stack) -> Result<usize> {
    let (own, other) = (own_bounds(stack)?, given_bounds(stack, 2)?);
    stack.push_number(((own.x - other.x).powi(2) + (own.y - other.y).powi(2)).sqrt());
    Ok(1)
}

fn keep_inside(_: &GameApi, stack: &mut Stack) -> Result<usize> {
    let room = match stack.get(2) {
        Slot::Table => {
            let ([left, top], [width, height]) = (camera::position(stack, 2)?, size(stack, 2)?);
            Bounds::from_corner(left, top, width, height)
        }
        Slot::Userdata => maps::map_at(stack, 2)?.map.borrow().bounds(),
        _ => {
            return Err(
                Diagnostic::new("`keep_inside` needs the world").hint("write `object:keep_inside(world)`")
            );
        }
    };
    let bounds = own_bounds(stack)?;
    let [x, y] = bounds.kept_inside(&room);
    Ok(move_to(stack, [x, y], [x != bounds.x, y != bounds.y]))
}

fn slide(_: &GameApi, stack: &mut Stack) -> Result<usize> {
    let bounds = own_bounds(stack)?;
    let (centre, is_stopped) = maps::slide(stack, &bounds)?;
    Ok(move_to(stack, centre, is_stopped))
}

/// Puts the object at position 1 there, and returns `answers`.
fn move_to(stack: &mut Stack, centre: [f64; 2], answers: [bool; 2]) -> usize {
    for (name, coordinate) in ["x", "y"].into_iter().zip(centre) {
        stack.push_text(name);
        stack.push_number(coordinate);
        stack.store(1);
    }
    answers.map(|answer| stack.push_bool(answer)).len()
}

fn is_a(_: &GameApi, stack: &mut Stack) -> Result<usize> {
    if stack.get(2) != Slot::Table {
        return Err(wrong("class", "a class", stack.get(2)).hint("write `object:is_a(Class)`"));
    }
    let is_a = is_of_class(stack, 1, 2);
    stack.push_bool(is_a);
    Ok(1)
}

/// Whether the value at `position` is an instance of the class at `class`, or of one that extends it.
pub(super) fn is_of_class(stack: &mut Stack, position: usize, class: usize) -> bool {
    let (top, wanted) = (stack.top(), stack.address(class));
    let mut ancestors = (top + 1..=stack.sandbox.limits.nesting.saturating_add(top + 1)).map_while(|next| {
        if next == top + 1 {
            push_class(stack, position)
        } else {
            stack.push_metafield(next - 1, c"__index")
        }
        (stack.get(next) == Slot::Table).then(|| stack.address(next))
    });
    let is_found = ancestors.any(|ancestor| ancestor == wanted);
    stack.truncate(top);
    is_found
}

/// Pushes the table in which the value at `position` finds its methods.
fn push_class(stack: &mut Stack, position: usize) {
    stack.push_metafield(position, c"__index");
    // An object that the index holds has a function there.
    if stack.get(stack.top()) == Slot::Function {
        stack.truncate(stack.top() - 1);
        stack.push_metafield(position, c"__metatable");
    }
}

impl GameApi {
    /// Points a fault that the host found in the object at `position` to the object's class.
    #[cold]
    pub fn blame(&self, stack: &mut Stack, position: usize, fault: Diagnostic) -> Diagnostic {
        push_class(stack, position);
        let address = stack.address(stack.top());
        match self.api.classes.all().iter().find(|class| class.table.to_pointer() == address) {
            Some(class) => fault
                .note(format!("in an object of the class `{}`", class.name))
                .maybe_at(class.place.as_ref()),
            None => fault,
        }
    }
}
