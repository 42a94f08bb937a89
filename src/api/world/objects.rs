//! `GameObject`: an image in a box that can move, collide and draw itself.

use std::rc::Rc;

use mlua::Value;

use super::arguments::{field, length, point, receiver, wrong};
use super::looks::Reader;
use super::{Native, Stage};
use crate::api::class::{Family, Params};
use crate::diagnostic::{Diagnostic, Result};
use crate::sandbox::{Slot, Stack};
use crate::world::Bounds;

pub(super) static GAME_OBJECT: Family = Family {
    name: "GameObject",
    noun: "kind of object",
    base_type: None,
    summary: "An image that can move and collide.",
    hooks: &["update", "draw"],
    is_reserved: |name| matches!(name, "new" | "extend"),
    params: Params::Toml("x = 0\ny = 0\nwidth = 50\nheight = 50\nimage = ''\nborder_color = ''"),
    is_pure: false,
};

const METHODS: [(&str, Native); 13] = [
    ("update", |_, _| Ok(0)),
    ("draw", draw),
    ("overlaps", overlaps),
    ("is_inside", is_inside),
    ("distance_to", distance_to),
    ("keep_inside", keep_inside),
    ("is_a", is_a),
    ("left_x", |_, stack| measure(stack, Bounds::left)),
    ("right_x", |_, stack| measure(stack, Bounds::right)),
    ("top_y", |_, stack| measure(stack, Bounds::top)),
    ("bottom_y", |_, stack| measure(stack, Bounds::bottom)),
    ("center_x", |_, stack| measure(stack, |bounds| bounds.x)),
    ("center_y", |_, stack| measure(stack, |bounds| bounds.y)),
];

pub(super) fn install(stage: &Rc<Stage>) -> Result<()> {
    let methods = stage.api.sandbox.lua().create_table()?;
    stage.add_natives(&methods, &METHODS)?;
    methods.raw_set("rotation", 0).and(methods.raw_set("opacity", 1))?;
    stage.add_natives(&stage.routines, &[("check_object", check)])?;
    stage.add_function(&methods, "with", |stage, (object, changes)| {
        let copy = stage.changed_copy(&object, changes)?;
        stage.run_routine::<()>("check_object", &copy).map(|()| copy)
    })?;
    let shared = stage.clone();
    stage.api.define_family(&GAME_OBJECT, methods, move |_, class, fields| {
        shared.instance(class, &class.params, &fields, check).map(Value::Table)
    })?;
    Ok(())
}

/// The box of the object at `position`.
#[inline]
pub(super) fn bounds(stack: &mut Stack, position: usize) -> Result<Bounds> {
    let top = stack.top();
    [c"x", c"y", c"width", c"height"].into_iter().for_each(|name| stack.push_field(position, name));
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
fn check(stage: &Stage, stack: &mut Stack) -> Result<usize> {
    Reader::new(stage).read(stack, 1).map(|_| 0)
}

fn draw(stage: &Stage, stack: &mut Stack) -> Result<usize> {
    receiver(stack, "an object")?;
    Reader::new(stage).read(stack, 1)?.draw(stage).map(|()| 0)
}

fn measure(stack: &mut Stack, part: fn(&Bounds) -> f64) -> Result<usize> {
    let bounds = own_bounds(stack)?;
    stack.push_number(part(&bounds));
    Ok(1)
}

fn overlaps(_: &Stage, stack: &mut Stack) -> Result<usize> {
    let overlaps = own_bounds(stack)?.overlaps(&given_bounds(stack, 2)?);
    stack.push_bool(overlaps);
    Ok(1)
}

fn is_inside(_: &Stage, stack: &mut Stack) -> Result<usize> {
    let (bounds, [x, y]) = (own_bounds(stack)?, point(stack, 2)?);
    stack.push_bool(bounds.contains(x, y));
    Ok(1)
}

fn distance_to(_: &Stage, stack: &mut Stack) -> Result<usize> {
    let (own, other) = (own_bounds(stack)?, given_bounds(stack, 2)?);
    stack.push_number(((own.x - other.x).powi(2) + (own.y - other.y).powi(2)).sqrt());
    Ok(1)
}

fn keep_inside(_: &Stage, stack: &mut Stack) -> Result<usize> {
    if stack.get(2) != Slot::Table {
        return Err(
            Diagnostic::new("`keep_inside` needs the world").hint("write `object:keep_inside(world)`")
        );
    }
    let bounds = own_bounds(stack)?;
    let width = field(stack, 2, c"width", |slot| length(slot, "width"))?;
    let height = field(stack, 2, c"height", |slot| length(slot, "height"))?;
    let [x, y] = bounds.kept_inside(width, height);
    for (name, kept) in [("x", x), ("y", y)] {
        stack.push_text(name);
        stack.push_number(kept);
        stack.store(1);
    }
    stack.push_bool(x != bounds.x);
    stack.push_bool(y != bounds.y);
    Ok(2)
}

fn is_a(_: &Stage, stack: &mut Stack) -> Result<usize> {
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
        stack.push_metafield(if next == top + 1 { position } else { next - 1 }, c"__index");
        (stack.get(next) == Slot::Table).then(|| stack.address(next))
    });
    let is_found = ancestors.any(|ancestor| ancestor == wanted);
    stack.truncate(top);
    is_found
}

impl Stage {
    /// Points a fault that the host found in the object at `position` to the object's class.
    #[cold]
    pub fn blame(&self, stack: &Stack, position: usize, fault: Diagnostic) -> Diagnostic {
        stack.push_metafield(position, c"__index");
        let address = stack.address(stack.top());
        match self.api.classes.all().iter().find(|class| class.table.to_pointer() == address) {
            Some(class) => fault
                .note(format!("in an object of the class `{}`", class.name))
                .maybe_at(class.place.as_ref()),
            None => fault,
        }
    }
}
