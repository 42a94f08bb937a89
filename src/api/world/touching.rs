//! `world:touching`: the objects for which an object's `overlaps` says yes.

use std::rc::Rc;

use mlua::{Function, Table};

use super::arguments::{field, is_true, length, optional};
use super::game_api::GameApi;
use super::object_list::{LIST, open, select};
use super::objects::{bounds, given_bounds};
use crate::diagnostic::Result;
use crate::sandbox::Stack;

const ASKER: usize = 2;
const CLASS: usize = 3;

pub(super) fn install(games: &Rc<GameApi>, methods: &Table) -> Result<()> {
    let base: Table = games.api.sandbox.globals.raw_get("GameObject")?;
    let by_boxes = base.raw_get::<Function>("overlaps")?.to_pointer();
    let touching = games.native(move |games, stack| {
        open(stack)?;
        let own = given_bounds(stack, ASKER)?;
        stack.push_field(ASKER, c"overlaps");
        let (method, asker) = (stack.top(), stack.address(ASKER));
        let is_by_boxes = stack.address(method) == by_boxes || !is_true(stack.get(method));
        let area = if is_by_boxes { Some(own) } else { margin(stack)?.map(|margin| own.grown(margin)) };
        let read = |stack: &mut Stack, at| bounds(stack, at).map_err(|fault| games.blame(stack, at, fault));
        let found =
            area.map(|area| games.index.search(stack, [LIST, ASKER], &area, &read)).transpose()?.flatten();
        let unchecked_area = area.filter(|_| found.is_none());
        let touches = |stack: &mut Stack, other| {
            let is_near = |stack| {
                unchecked_area.map_or(Ok(true), |area| read(stack, other).map(|it| it.overlaps(&area)))
            };
            Ok(stack.address(other) != asker
                && is_near(&mut *stack)?
                && (is_by_boxes || ask(stack, method, other)))
        };
        match found {
            Some(places) => select(stack, places.into_iter(), CLASS, touches),
            None => select(stack, 1..=stack.length(LIST), CLASS, touches),
        }
    })?;
    Ok(methods.raw_set("touching", touching)?)
}

/// How far outside its box the asker's own `overlaps` looks, if it says.
fn margin(stack: &mut Stack) -> Result<Option<f64>> {
    field(stack, ASKER, c"overlap_margin", |slot| optional(slot, |slot| length(slot, "overlap_margin")))
}

fn ask(stack: &mut Stack, method: usize, other: usize) -> bool {
    let top = stack.top();
    [method, ASKER, other].into_iter().for_each(|position| stack.push_copy(position));
    stack.call_through(top + 1);
    let answer = is_true(stack.get(top + 1));
    stack.truncate(top);
    answer
}
