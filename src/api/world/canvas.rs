//! The canvas that `draw` is given. Each call goes straight to the renderer.

use std::rc::Rc;

use mlua::Table;

use super::Stage;
use super::arguments::{point, receiver};
use super::figures::{SIZED, TRACED};
use crate::diagnostic::{Diagnostic, Result};
use crate::render::{Frame, Image, Renderer};
use crate::world::Bounds;

/// What the canvas draws on.
#[derive(Default)]
pub(super) enum Easel {
    /// No `draw` is running.
    #[default]
    Away,
    /// Nobody will see this frame: everything is checked, and nothing is drawn.
    Blind,
    Holding(Frame),
}

pub(super) fn install(stage: &Rc<Stage>) -> Result<()> {
    let sandbox = &stage.api.sandbox;
    let methods = sandbox.lua().create_table()?;
    for (name, read) in SIZED {
        // What is written or shown comes before its place; a shape's size comes after.
        let (content, place) = if matches!(name, "text" | "image") { (2, 3) } else { (4, 2) };
        let method = stage.native(move |stage, stack| {
            receiver(stack, "the canvas")?;
            let at = point(stack, place)?;
            if content < place {
                (0..2).for_each(|_| stack.remove(place));
            }
            let (image, style) = read(stage, stack, content)?;
            let image = style.arrange(&image);
            image.check(&stack.sandbox.limits)?;
            stage.stamp(&image, &style.anchor().pin(&image, at), style.opacity()).map(|()| 0)
        })?;
        methods.raw_set(name, method)?;
    }
    for (name, read) in TRACED {
        let method = stage.native(move |stage, stack| {
            receiver(stack, "the canvas")?;
            let (shape, style) = read(stage, stack, 2)?;
            stage.on_frame(|renderer, frame| renderer.trace(frame, &shape, style.opacity())).map(|()| 0)
        })?;
        methods.raw_set(name, method)?;
    }
    sandbox.make_strict(&methods, "canvas")?;
    methods.set_readonly(true);
    stage.canvas_metatable.raw_set("__index", methods)?;
    Ok(stage.canvas_metatable.raw_set("__metatable", "Canvas")?)
}

impl Stage {
    /// Lets `draw` use a canvas of this size. With no frame, it is blind.
    pub fn with_canvas(
        &self,
        frame: &mut Option<Frame>,
        [width, height]: [f64; 2],
        draw: impl FnOnce(Table) -> Result<()>,
    ) -> Result<()> {
        if !matches!(*self.easel.borrow(), Easel::Away) {
            return Err(Diagnostic::new("a world's picture cannot be taken while one is being drawn"));
        }
        let canvas = self.api.sandbox.lua().create_table_from([("width", width), ("height", height)])?;
        canvas.set_metatable(Some(self.canvas_metatable.clone()))?;
        canvas.set_readonly(true);
        self.easel.replace(frame.take().map_or(Easel::Blind, Easel::Holding));
        let outcome = draw(canvas);
        if let Easel::Holding(drawn) = self.easel.take() {
            *frame = Some(drawn);
        }
        outcome
    }

    #[inline(always)]
    pub fn on_frame(&self, draw: impl FnOnce(&mut Renderer, &mut Frame) -> Result<()>) -> Result<()> {
        match &mut *self.easel.borrow_mut() {
            Easel::Holding(frame) => draw(&mut self.renderer.borrow_mut(), frame),
            Easel::Blind => Ok(()),
            Easel::Away => Err(Diagnostic::new("the canvas can be used only while `draw` runs")),
        }
    }

    #[inline(always)]
    pub fn stamp(&self, image: &Image, area: &Bounds, opacity: f64) -> Result<()> {
        self.on_frame(|renderer, frame| renderer.draw(frame, image, area, opacity))
    }
}
