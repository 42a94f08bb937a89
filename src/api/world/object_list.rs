//! The objects in a world: adding, removing, updating and drawing.
//!
//! A world's `_objects` lists them in the order of adding, with `false` where one was removed, so
//! that a hook can add and remove while the host goes through it. `_places` gives each one's place.

use std::rc::Rc;

use mlua::Table;

use super::arguments::{needs_colon, take, wrong};
use super::families::OBJECT_TABLES;
use super::game_api::{GameApi, Native};
use super::looks::{Look, LookReader};
use super::objects::{bounds, is_of_class};
use crate::diagnostic::{Diagnostic, Result};
use crate::limits::exceeded;
use crate::render::Image;
use crate::sandbox::{STRIDE, Slot, Stack};

/// Where `open` leaves things on the stack: above the world, two arguments and then its two tables.
pub(super) const LIST: usize = 4;
const PLACES: usize = 5;

pub(super) fn install(games: &Rc<GameApi>, methods: &Table) -> Result<()> {
    let natives: [(&str, Native); 3] = [("add", add), ("remove", remove), ("objects", objects)];
    games.add_natives(methods, &natives)?;
    games.add_natives(&games.routines, &[("close_gaps", close_gaps)])?;
    let update = games.api.sandbox.lua().load(include_str!("update.lua")).set_name("=host");
    games.routines.raw_set(
        "update_objects",
        update.call::<mlua::Function>((games.native(replace)?, games.native(fetch_ahead)?, STRIDE))?,
    )?;
    let base: Table = games.api.sandbox.globals.raw_get("GameObject")?;
    let base_draw = games.api.sandbox.lua().create_registry_value(base.raw_get::<mlua::Function>("draw")?)?;
    let draw = games.native(move |games, stack| {
        open(stack)?;
        stack.push_kept(&base_draw);
        draw_all(games, stack)
    })?;
    Ok(methods.raw_set("draw", draw)?)
}

pub(super) fn open(stack: &mut Stack) -> Result<()> {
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

fn take_out(games: &GameApi, stack: &mut Stack, position: usize, place: usize) {
    games.index.let_go(stack, position);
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
    let hint = match stack.get(position) {
        Slot::Userdata => "an image goes in an object's `image`, and a map is drawn with `map:draw(canvas)`",
        _ => "make one with `new`",
    };
    is_object.then_some(()).ok_or_else(|| wrong("object", "a GameObject", stack.get(position)).hint(hint))
}

fn add(games: &GameApi, stack: &mut Stack) -> Result<usize> {
    open(stack)?;
    check_is_object(stack, 2)?;
    if place_of(stack, 2).is_none() {
        let (place, most) = (stack.length(LIST) + 1, stack.sandbox.limits.objects);
        if place > most {
            return Err(exceeded("this world has too many objects", "objects", most)
                .hint("`remove` those that are gone"));
        }
        put(stack, 2, place);
        games.index.add(stack, LIST, place);
    }
    stack.push_copy(2);
    Ok(1)
}

fn remove(games: &GameApi, stack: &mut Stack) -> Result<usize> {
    open(stack)?;
    if stack.get(2) != Slot::Table {
        return Err(wrong("object", "a GameObject", stack.get(2)));
    }
    let place = place_of(stack, 2).inspect(|&place| take_out(games, stack, 2, place));
    stack.push_bool(place.is_some());
    Ok(1)
}

/// Pushes a list of the objects at `places` that `is_wanted` accepts, of the class at `class` if there is one.
pub(super) fn select(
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
            && (!has_class || is_of_class(stack, found + 1, class))
            && is_wanted(stack, found + 1)?
        {
            count += 1;
            stack.set_item(found, count);
        }
        stack.truncate(found);
    }
    Ok(1)
}

fn objects(_: &GameApi, stack: &mut Stack) -> Result<usize> {
    open(stack)?;
    select(stack, 1..=stack.length(LIST), 2, |_, _| Ok(true))
}

/// In the functional style, `update` returns the object's next version. This takes the world and the two.
fn replace(games: &GameApi, stack: &mut Stack) -> Result<usize> {
    open(stack)?;
    let is_new =
        stack.get(3) == Slot::Table && check_is_object(stack, 3).is_ok() && place_of(stack, 3).is_none();
    if let Some(place) = place_of(stack, 2).filter(|_| is_new) {
        take_out(games, stack, 2, place);
        put(stack, 3, place);
    }
    Ok(0)
}

fn fetch_ahead(_: &GameApi, stack: &mut Stack) -> Result<usize> {
    if let Slot::Number(first) = stack.get(2)
        && let Some(list) = stack.view_table(1)
    {
        (0..STRIDE).for_each(|later| list.fetch_ahead(first as usize + later));
    }
    Ok(0)
}

fn close_gaps(_: &GameApi, stack: &mut Stack) -> Result<usize> {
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
fn draw_all(games: &GameApi, stack: &mut Stack) -> Result<usize> {
    const OBJECT: usize = PLACES + 2;
    const METHOD: usize = PLACES + 3;
    games
        .aim(stack, 2)
        .map_err(|_| Diagnostic::new("`draw` needs the canvas").hint("write `World.draw(self, canvas)`"))?;
    let (base_draw, count) = (stack.address(PLACES + 1), stack.length(LIST));
    let (mut reader, mut plain_class, mut place) = (LookReader::new(games), None, 1);
    while place <= count {
        // A run of like objects asks Lua nothing. One that fails here fails again below, and is blamed there.
        if let Some(list) = stack.view_table(LIST) {
            let may_run = plain_class.is_some() && !games.index.is_made();
            let is_drawn = |look: &Look| look.draw == base_draw && look.draw(games).is_ok();
            list.fetch_ahead(place);
            while may_run
                && place < count
                && list.item(place).and_then(|next| reader.read_alike(next)).is_some_and(is_drawn)
            {
                place += 1;
                list.fetch_ahead(place);
            }
        }
        if stack.push_item(LIST, place) {
            // An object of a class that draws itself is not read: it may mean other things by its fields.
            let class = stack.metatable_address(OBJECT);
            if plain_class != Some(class) {
                stack.push_field(OBJECT, c"draw");
                plain_class = (stack.address(METHOD) == base_draw).then_some(class);
                stack.truncate(OBJECT);
            }
            let draw_plainly = |look: &Look| (look.draw == base_draw).then(|| look.draw(games)).transpose();
            let drawn = plain_class.map_or(Ok(None), |_| reader.read(stack, OBJECT).and_then(draw_plainly));
            if drawn.map_err(|fault| games.blame(stack, OBJECT, fault))?.is_none() {
                stack.truncate(OBJECT);
                stack.push_field(OBJECT, c"draw");
                stack.push_copy(OBJECT);
                stack.push_copy(2);
                stack.call_through(METHOD);
                games.aim(stack, 2)?;
                if let Some(image) = stack.object::<Image>(METHOD) {
                    let at = bounds(stack, OBJECT)?;
                    games.stamp(&image, &image.at(at.x, at.y), 1.0)?;
                }
                (reader, plain_class) = (LookReader::new(games), None);
            }
        }
        stack.truncate(PLACES + 1);
        place += 1;
    }
    stack.sandbox.spend(8 * count).map(|()| 0)
}

impl GameApi {
    pub fn update_objects(&self, world: &Table) -> Result<()> {
        let list: Table = world.raw_get(OBJECT_TABLES[0]).map_err(|_| needs_colon("a world"))?;
        let gaps: usize = self.then_drop_index(self.run_routine("update_objects", (world, &list)))?;
        if gaps * 4 > list.raw_len() { self.run_routine("close_gaps", world) } else { Ok(()) }
    }

    /// Ends a hook. Plain objects are quicker to use, and the next hook may not search them.
    pub fn then_drop_index<T>(&self, outcome: Result<T>) -> Result<T> {
        self.index.forget_searches();
        if self.index.is_made() {
            self.api.sandbox.run_on_stack((), |stack| {
                self.index.drop_all(stack);
                Ok(())
            })?;
        }
        outcome
    }
}
