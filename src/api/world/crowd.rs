//! The objects in a world: adding, removing, updating, drawing, and finding those that touch.
//!
//! A world's `_objects` lists them in the order of adding, with `false` where one was removed, so
//! that a hook can add and remove while the host goes through it. `_places` gives each one's place.

use std::ffi::c_void;
use std::rc::Rc;

use mlua::Table;

use super::arguments::{needs_colon, take, wrong};
use super::looks::{Look, Reader};
use super::objects::{bounds, given_bounds, is_of_class};
use super::{Native, Stage};
use crate::diagnostic::{Diagnostic, Result};
use crate::limits::exceeded;
use crate::render::Image;
use crate::sandbox::{Slot, Stack};
use crate::world::{Bounds, Grid};

pub(super) const TABLES: [&str; 2] = ["_objects", "_places"];

/// Where `open` leaves things on the stack: above the world, two arguments and then its two tables.
const LIST: usize = 4;
const PLACES: usize = 5;

/// Up to this many objects, `touching` looks at every one.
const FEW: usize = 64;

/// The grid of the world whose hook is running, once `touching` has needed it.
pub(super) struct Lookout {
    list: *const c_void,
    grid: Option<Grid>,
}

pub(super) fn install(stage: &Rc<Stage>, methods: &Table) -> Result<()> {
    let natives: [(&str, Native); 4] =
        [("add", add), ("remove", remove), ("objects", objects), ("touching", touching)];
    stage.add_natives(methods, &natives)?;
    stage.add_natives(&stage.routines, &[("close_gaps", close_gaps)])?;
    let update = stage.api.sandbox.lua().load(include_str!("update.lua")).set_name("=host");
    stage.routines.raw_set("update_objects", update.call::<mlua::Function>(stage.native(settle)?)?)?;
    let base: Table = stage.api.sandbox.globals.raw_get("GameObject")?;
    let base_draw = stage.api.sandbox.lua().create_registry_value(base.raw_get::<mlua::Function>("draw")?)?;
    let draw = stage.native(move |stage, stack| {
        open(stack)?;
        stack.push_kept(&base_draw);
        draw_all(stage, stack)
    })?;
    Ok(methods.raw_set("draw", draw)?)
}

fn open(stack: &mut Stack) -> Result<()> {
    take(stack, 3);
    if stack.get(1) == Slot::Table {
        stack.push_field(1, c"_objects");
        stack.push_field(1, c"_places");
    }
    if (stack.get(LIST), stack.get(PLACES)) == (Slot::Table, Slot::Table) {
        Ok(())
    } else {
        Err(needs_colon("a world"))
    }
}

/// The place in the list of the object at `position`.
fn place_of(stack: &mut Stack, position: usize) -> Option<usize> {
    let top = stack.top();
    stack.push_copy(position);
    stack.look_up(PLACES);
    let place = if let Slot::Number(place) = stack.get(top + 1) { Some(place as usize) } else { None };
    stack.truncate(top);
    place.filter(|place| (1..=stack.length(LIST)).contains(place))
}

fn put(stack: &mut Stack, position: usize, place: usize) {
    stack.push_copy(position);
    stack.set_item(LIST, place);
    stack.push_copy(position);
    stack.push_number(place as f64);
    stack.store(PLACES);
}

fn take_out(stack: &mut Stack, position: usize, place: usize) {
    stack.push_bool(false);
    stack.set_item(LIST, place);
    stack.push_copy(position);
    stack.push_nil();
    stack.store(PLACES);
}

fn check_is_object(stack: &mut Stack, position: usize) -> Result<()> {
    let top = stack.top();
    stack.push_metafield(position, c"__metatable");
    let is_instance = stack.get(position) == Slot::Table && stack.get(top + 1) == Slot::Table;
    if is_instance {
        stack.push_field(position, c"overlaps");
    }
    let is_object = stack.get(top + 2) == Slot::Function;
    stack.truncate(top);
    is_object
        .then_some(())
        .ok_or_else(|| wrong("object", "a GameObject", stack.get(position)).hint("make one with `new`"))
}

fn add(stage: &Stage, stack: &mut Stack) -> Result<usize> {
    open(stack)?;
    check_is_object(stack, 2)?;
    if place_of(stack, 2).is_none() {
        let (place, most) = (stack.length(LIST) + 1, stack.sandbox.limits.objects);
        if place > most {
            return Err(exceeded("this world has too many objects", "objects", most)
                .hint("`remove` those that are gone"));
        }
        put(stack, 2, place);
        stage.refile(stack, 2, place)?;
    }
    stack.push_copy(2);
    Ok(1)
}

fn remove(_: &Stage, stack: &mut Stack) -> Result<usize> {
    open(stack)?;
    if stack.get(2) != Slot::Table {
        return Err(wrong("object", "a GameObject", stack.get(2)));
    }
    let place = place_of(stack, 2).inspect(|&place| take_out(stack, 2, place));
    stack.push_bool(place.is_some());
    Ok(1)
}

/// Pushes a list of the objects at `places` that `is_wanted` accepts, of the class at `class` if there is one.
fn select(
    stack: &mut Stack,
    places: impl Iterator<Item = usize>,
    class: usize,
    mut is_wanted: impl FnMut(&mut Stack, usize) -> Result<bool>,
) -> Result<usize> {
    let has_class = match stack.get(class) {
        Slot::Nil => false,
        Slot::Table => true,
        other => return Err(wrong("class", "a class", other)),
    };
    stack.push_table(0);
    let (found, mut count) = (stack.top(), 0);
    for place in places {
        stack.sandbox.spend(4)?;
        if stack.push_item(LIST, place)
            && is_wanted(stack, found + 1)?
            && (!has_class || is_of_class(stack, found + 1, class))
        {
            count += 1;
            stack.set_item(found, count);
        }
        stack.truncate(found);
    }
    Ok(1)
}

fn objects(_: &Stage, stack: &mut Stack) -> Result<usize> {
    open(stack)?;
    select(stack, 1..=stack.length(LIST), 2, |_, _| Ok(true))
}

fn touching(stage: &Stage, stack: &mut Stack) -> Result<usize> {
    open(stack)?;
    let (own, asker) = (given_bounds(stack, 2)?, stack.address(2));
    let touches = |stack: &mut Stack, other| {
        Ok(stack.address(other) != asker
            && bounds(stack, other).map_err(|fault| stage.blame(stack, other, fault))?.overlaps(&own))
    };
    match stage.near(stack, &own)? {
        Some(places) => select(stack, places.into_iter(), 3, touches),
        None => select(stack, 1..=stack.length(LIST), 3, touches),
    }
}

/// Follows an object's `update`, given the world, the object and what it returned.
fn settle(stage: &Stage, stack: &mut Stack) -> Result<usize> {
    open(stack)?;
    let Some(place) = place_of(stack, 2) else { return Ok(0) };
    // In the functional style, `update` returns the object's next version.
    let is_replaced =
        stack.get(3) == Slot::Table && check_is_object(stack, 3).is_ok() && place_of(stack, 3).is_none();
    if is_replaced {
        take_out(stack, 2, place);
        put(stack, 3, place);
    }
    stage.refile(stack, if is_replaced { 3 } else { 2 }, place).map(|()| 0)
}

fn close_gaps(_: &Stage, stack: &mut Stack) -> Result<usize> {
    open(stack)?;
    let (count, mut kept) = (stack.length(LIST), 0);
    for place in 1..=count {
        if stack.push_item(LIST, place) {
            kept += 1;
            put(stack, PLACES + 1, kept);
        }
        stack.truncate(PLACES);
    }
    for place in (kept + 1..=count).rev() {
        stack.push_nil();
        stack.set_item(LIST, place);
    }
    Ok(0)
}

/// Draws each object. The base class's `draw` is on top of the stack, and is not called through Lua.
fn draw_all(stage: &Stage, stack: &mut Stack) -> Result<usize> {
    const OBJECT: usize = PLACES + 2;
    const METHOD: usize = PLACES + 3;
    if stack.get(2) != Slot::Table {
        return Err(Diagnostic::new("`draw` needs the canvas").hint("write `World.draw(self, canvas)`"));
    }
    let (base_draw, count) = (stack.address(PLACES + 1), stack.length(LIST));
    let (mut reader, mut plain_class) = (Reader::new(stage), None);
    for place in 1..=count {
        if stack.push_item(LIST, place) {
            // An object of a class that draws itself is not read: it may mean other things by its fields.
            let class = stack.metatable_address(OBJECT);
            if plain_class != Some(class) {
                stack.push_field(OBJECT, c"draw");
                plain_class = (stack.address(METHOD) == base_draw).then_some(class);
                stack.truncate(OBJECT);
            }
            let draw_plainly = |look: &Look| (look.draw == base_draw).then(|| look.draw(stage)).transpose();
            let drawn = plain_class.map_or(Ok(None), |_| reader.read(stack, OBJECT).and_then(draw_plainly));
            if drawn.map_err(|fault| stage.blame(stack, OBJECT, fault))?.is_none() {
                stack.truncate(OBJECT);
                stack.push_field(OBJECT, c"draw");
                stack.push_copy(OBJECT);
                stack.push_copy(2);
                stack.call_through(METHOD);
                if let Some(image) = stack.object::<Image>(METHOD) {
                    let at = bounds(stack, OBJECT)?;
                    stage.stamp(&image, &image.at(at.x, at.y), 1.0)?;
                }
                (reader, plain_class) = (Reader::new(stage), None);
            }
        }
        stack.truncate(PLACES + 1);
    }
    stack.sandbox.spend(8 * count).map(|()| 0)
}

impl Stage {
    pub fn update_objects(&self, world: &Table) -> Result<()> {
        let list: Table = world.raw_get(TABLES[0]).map_err(|_| needs_colon("a world"))?;
        let gaps: usize = self.with_lookout(world, || self.run_routine("update_objects", (world, &list)))?;
        if gaps * 4 > list.raw_len() { self.run_routine("close_gaps", world) } else { Ok(()) }
    }

    /// Runs a hook of `world`, during which `touching` may keep a grid of its objects.
    pub fn with_lookout<T>(&self, world: &Table, hook: impl FnOnce() -> Result<T>) -> Result<T> {
        // Holding the list keeps its address from passing to another.
        let list: mlua::Value = world.raw_get(TABLES[0])?;
        let outer = self.lookout.replace(Some(Lookout { list: list.to_pointer(), grid: None }));
        let result = hook();
        self.lookout.replace(outer.map(|outer| Lookout { grid: None, ..outer }));
        result
    }

    /// Lets `work` at the grid, if the opened world is the one that may have one.
    #[inline]
    fn with_grid<T>(&self, stack: &Stack, work: impl FnOnce(&mut Option<Grid>) -> Option<T>) -> Option<T> {
        work(
            &mut self
                .lookout
                .borrow_mut()
                .as_mut()
                .filter(|lookout| lookout.list == stack.address(LIST))?
                .grid,
        )
    }

    /// The places of the objects that may overlap `own`, unless all have to be looked at.
    fn near(&self, stack: &mut Stack, own: &Bounds) -> Result<Option<Vec<usize>>> {
        let (top, count) = (stack.top(), stack.length(LIST));
        if count > FEW && self.with_grid(stack, |grid| Some(grid.is_none())) == Some(true) {
            stack.sandbox.spend(32 * count)?;
            let boxes = (0..=count).map(|place| {
                stack.truncate(top);
                let is_there = place > 0 && stack.push_item(LIST, place);
                is_there
                    .then(|| bounds(stack, top + 1).map_err(|fault| self.blame(stack, top + 1, fault)))
                    .transpose()
            });
            let built = Grid::new(&boxes.collect::<Result<Vec<_>>>()?);
            stack.truncate(top);
            self.with_grid(stack, |grid| grid.replace(built));
            stack.push_text("has_grid");
            stack.push_bool(true);
            stack.store(LIST);
        }
        Ok(self.with_grid(stack, |grid| grid.as_ref().map(|grid| grid.near(own))))
    }

    /// Tells the grid, if there is one, where the object at `position` is now.
    #[inline]
    fn refile(&self, stack: &mut Stack, position: usize, place: usize) -> Result<()> {
        if self.lookout.borrow().as_ref().is_some_and(|lookout| lookout.grid.is_some()) {
            let now = bounds(stack, position).map_err(|fault| self.blame(stack, position, fault))?;
            self.with_grid(stack, |grid| grid.as_mut().map(|grid| grid.file(place, &now)));
        }
        Ok(())
    }
}
