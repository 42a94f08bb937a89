//! The canvas that `draw` is given. Each call goes straight to the renderer.

use std::rc::Rc;

use mlua::Table;

use super::arguments::{field, length, needs_colon, optional, point, wrong};
use super::figures::{SIZED, TRACED};
use super::game_api::{Drawing, GameApi};
use crate::diagnostic::{Diagnostic, Result};
use crate::render::{Frame, Image, Renderer, View};
use crate::sandbox::{Slot, Stack};
use crate::world::Bounds;

/// The coordinates of one canvas, which is a table with this as its `_view`.
#[derive(Clone, Copy)]
struct CanvasView {
    view: View,
    /// Whether it moves with the camera.
    scrolls: bool,
}

pub(super) fn install(games: &Rc<GameApi>) -> Result<()> {
    let sandbox = &games.api.sandbox;
    let methods = sandbox.lua().create_table()?;
    for (name, read) in SIZED {
        // What is written or shown comes before its place; a shape's size comes after.
        let (content, place) = if matches!(name, "text" | "image") { (2, 3) } else { (4, 2) };
        let method = games.native(move |games, stack| {
            games.aim(stack, 1)?;
            let at = point(stack, place)?;
            if content < place {
                (0..2).for_each(|_| stack.remove(place));
            }
            let (image, style) = read(games, stack, content)?;
            let image = style.arrange(&image);
            image.check(&stack.sandbox.limits)?;
            games.stamp(&image, &style.anchor().pin(&image, at), style.opacity()).map(|()| 0)
        })?;
        methods.raw_set(name, method)?;
    }
    for (name, read) in TRACED {
        let method = games.native(move |games, stack| {
            games.aim(stack, 1)?;
            let (shape, style) = read(games, stack, 2)?;
            games.on_frame(|renderer, frame| renderer.trace(frame, &shape, style.opacity())).map(|()| 0)
        })?;
        methods.raw_set(name, method)?;
    }
    games.add_natives(&methods, &[("view", view)])?;
    sandbox.make_strict(&methods, "canvas")?;
    methods.set_readonly(true);
    let metatable: Table = sandbox.lua().registry_value(&games.canvas_metatable)?;
    metatable.raw_set("__index", methods)?;
    Ok(metatable.raw_set("__metatable", "Canvas")?)
}

#[inline]
fn view_of(stack: &mut Stack, position: usize) -> Result<CanvasView> {
    let top = stack.top();
    if stack.get(position) == Slot::Table {
        stack.push_field(position, c"_view");
    }
    let view = stack.peek(top + 1).copied();
    stack.truncate(top);
    view.ok_or_else(|| needs_colon("the canvas"))
}

/// `canvas:view(left, top, zoom)`
fn view(games: &GameApi, stack: &mut Stack) -> Result<usize> {
    let (CanvasView { view: outer, scrolls }, corner) = (view_of(stack, 1)?, point(stack, 2)?);
    let zoom = optional(stack.get(4), |slot| length(slot, "zoom"))?.unwrap_or(1.0);
    let view = View {
        corner: [0, 1].map(|axis| outer.corner[axis] + corner[axis] * outer.zoom),
        zoom: outer.zoom * zoom,
    };
    if !(1.0 / 64.0..=64.0).contains(&view.zoom) {
        return Err(wrong(
            "zoom",
            "from 1/64 to 64, with that of the views around it",
            Slot::Number(view.zoom),
        ));
    }
    let mut side = |key| field(stack, 1, key, |slot| length(slot, "size")).map(|side| side / zoom);
    let size = [side(c"width")?, side(c"height")?];
    stack.push_field(1, c"screen");
    games.push_canvas(stack, CanvasView { view, scrolls }, size, Some(stack.top()));
    Ok(1)
}

impl GameApi {
    /// `screen` is the position of the canvas that does not scroll, unless this is that one.
    fn push_canvas(&self, stack: &mut Stack, view: CanvasView, size: [f64; 2], screen: Option<usize>) {
        stack.push_table(0);
        let canvas = stack.top();
        for (key, side) in [c"width", c"height"].into_iter().zip(size) {
            stack.push_number(side);
            stack.set_own_field(canvas, key);
        }
        stack.push_object(Rc::new(view), &self.no_metatable);
        stack.set_own_field(canvas, c"_view");
        stack.push_copy(screen.unwrap_or(canvas));
        stack.set_own_field(canvas, c"screen");
        stack.push_kept(&self.canvas_metatable);
        stack.set_metatable(canvas, Some(canvas + 1));
        stack.truncate(canvas);
        stack.seal(canvas);
    }

    /// Lets `draw` use a canvas of this size on `drawing`, and gives the frame back.
    pub fn with_canvas(
        &self,
        drawing: Drawing,
        size: [f64; 2],
        draw: impl FnOnce(Table) -> Result<()>,
    ) -> (Option<Frame>, Result<()>) {
        if self.drawing.borrow().is_some() {
            return (
                drawing.frame,
                Err(Diagnostic::new("a world's picture cannot be taken while one is being drawn")),
            );
        }
        self.drawing.replace(Some(drawing));
        let canvases = self.api.sandbox.with_stack((), |stack| {
            self.push_canvas(stack, CanvasView { view: View::PLAIN, scrolls: false }, size, None);
            self.push_canvas(stack, CanvasView { view: View::PLAIN, scrolls: true }, size, Some(1));
            Ok(())
        });
        let outcome = canvases.and_then(|(_, canvas): (Table, Table)| draw(canvas));
        (self.drawing.take().and_then(|drawing| drawing.frame), outcome)
    }

    /// Makes what is drawn next go where the canvas at `position` puts it.
    #[inline]
    pub fn aim(&self, stack: &mut Stack, position: usize) -> Result<()> {
        view_of(stack, position).map(|CanvasView { view, scrolls }| self.set_view(view, scrolls))
    }

    #[inline]
    pub fn set_view(&self, view: View, scrolls: bool) {
        if let Some(Drawing { frame: Some(frame), camera, .. }) = &mut *self.drawing.borrow_mut() {
            let shift = |axis: usize| match (scrolls, frame.is_pixel_art) {
                (false, _) => 0.0,
                (true, false) => camera[axis],
                (true, true) => (camera[axis] + 0.5).floor(),
            };
            frame.view = View { corner: [0, 1].map(|axis| view.corner[axis] - shift(axis)), ..view };
        }
    }

    #[inline(always)]
    pub fn on_frame(&self, draw: impl FnOnce(&mut Renderer, &mut Frame) -> Result<()>) -> Result<()> {
        match &mut *self.drawing.borrow_mut() {
            Some(Drawing { frame: Some(frame), .. }) => draw(&mut self.renderer.borrow_mut(), frame),
            Some(_) => Ok(()),
            None => Err(Diagnostic::new("the canvas can be used only while `draw` runs")),
        }
    }

    #[inline(always)]
    pub fn stamp(&self, image: &Image, area: &Bounds, opacity: f64) -> Result<()> {
        self.on_frame(|renderer, frame| renderer.draw(frame, image, area, opacity))
    }
}
