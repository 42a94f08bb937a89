//! Takes the picture of a world or an image, and compares it with a stored one.

use std::path::{Path, PathBuf};

use mlua::Value;

use super::game_api::GameApi;
use crate::api::Api;
use crate::diagnostic::{Diagnostic, Result};
use crate::limits::exceeded;
use crate::pack::extension;
use crate::pack::files::display_name;
use crate::render::{Color, Frame, Picture, check_size};

impl GameApi {
    /// A world as it would be shown, or an image on white.
    pub fn picture_of(&self, subject: &Value) -> Result<Picture> {
        let frame = |size: [f64; 2], is_pixel_art| {
            check_size("a canvas", size[0], size[1], &self.api.sandbox.limits)
                .and_then(|()| Frame::new(size, 1.0, is_pixel_art))
        };
        if let Some(image) = self.as_image(subject)? {
            let (mut frame, mut renderer) =
                (frame([image.width().ceil(), image.height().ceil()], false)?, self.renderer.borrow_mut());
            renderer.clear(&mut frame, Color::WHITE)?;
            renderer.draw(&mut frame, &image, &image.at(image.width() / 2.0, image.height() / 2.0), 1.0)?;
            return Ok(frame.picture().clone());
        }
        let neither = || Diagnostic::new("only a world or an image has a picture");
        let world = subject.as_table().filter(|table| self.is_world(table)).ok_or_else(neither)?;
        let size = self.api.sandbox.run_on_stack(world, |stack| super::arguments::size(stack, 1))?;
        let mut frame = Some(frame(size, self.status(world)?.is_pixel_art)?);
        self.draw(world, size, &mut frame)?;
        frame.map(|mut frame| frame.picture().clone()).ok_or_else(neither)
    }

    pub fn check_picture(&self, subject: &Value, name: &str) -> Result<()> {
        let (api, relative) = (&self.api, Path::new("tests").join(name));
        if extension(name) != "png" {
            return Err(Diagnostic::new(format!(
                "a stored picture's name ends in .png, and `{name}` does not"
            )));
        }
        let pack = api.tested_pack.get().and_then(|index| api.packs.list.get(index));
        let folder = &pack.ok_or_else(|| Diagnostic::new("only a pack's test can store pictures"))?.folder;
        let (limits, actual) = (&api.sandbox.limits, self.picture_of(subject)?);
        let Some(file) = folder.test_file(name) else {
            if api.packs.assignment.is_some() {
                return Err(Diagnostic::new(format!("the teacher's pack has no stored picture `{name}`")));
            }
            let path = folder.path_inside(&relative)?;
            self.store(&actual, &path)?;
            let fault = Diagnostic::new(format!(
                "there was no stored picture, so this one is now `{}`",
                display_name(&path)
            ));
            return Err(fault.hint("look at it; if it is right, keep it and test again"));
        };
        let stored = Picture::decode(&file.name(), &file.bytes(limits)?, limits)?;
        let Some(difference) = actual.difference(&stored) else { return Ok(()) };
        let fault = Diagnostic::new(format!("the picture is not like `{}`", file.name())).note(difference);
        if folder.root.is_none() || api.packs.assignment.is_some() {
            return Err(fault);
        }
        let beside = folder.path_inside(&relative.with_extension("actual.png"))?;
        self.store(&actual, &beside)?;
        let beside = display_name(&beside);
        Err(fault.note(format!("it is saved as `{beside}`; if that is right, put it in the other's place")))
    }

    fn store(&self, picture: &Picture, path: &Path) -> Result<()> {
        let most = self.api.sandbox.limits.stored_pictures;
        if self.picture_count.replace(self.picture_count.get() + 1) >= most {
            return Err(exceeded("these tests store too many pictures", "stored_pictures", most));
        }
        self.unstored_pictures.borrow_mut().push((path.to_owned(), picture.to_png()?));
        Ok(())
    }
}

/// The PNG files that tests have asked to have stored since this was last called.
pub(crate) fn take_pictures(api: &Api) -> Vec<(PathBuf, Vec<u8>)> {
    GameApi::of(api).map(|games| games.unstored_pictures.take()).unwrap_or_default()
}
