//! The packs' images and fonts, opened when they are first named.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::cache::Cache;
use super::files::Decoded;
use super::{Font, Image};
use crate::diagnostic::Result;
use crate::limits::{MEGABYTE, exceeded};
use crate::pack::{Asset, Packs, name_key};
use crate::sandbox::Sandbox;

pub(crate) struct Store {
    sandbox: Rc<Sandbox>,
    packs: Arc<Packs>,
    /// Each image that has been named, by its name as it was written.
    images: FxHashMap<Box<[u8]>, Image>,
    decoded: Cache<Rc<str>, Rc<Decoded>>,
    fonts: FxHashMap<String, Arc<Font>>,
    font_bytes: usize,
}

impl Store {
    pub(super) fn new(sandbox: Rc<Sandbox>, packs: Arc<Packs>) -> Self {
        let decoded = Cache::new(sandbox.limits.image_megabytes.saturating_mul(MEGABYTE) / 2);
        Self {
            sandbox,
            packs,
            images: FxHashMap::default(),
            decoded,
            fonts: FxHashMap::default(),
            font_bytes: 0,
        }
    }

    /// A file in the packs' `content/images`, at its own size.
    #[inline]
    pub fn image(&mut self, name: &[u8]) -> Result<Image> {
        self.images.get(name).cloned().map_or_else(|| self.open(name), Ok)
    }

    #[cold]
    fn open(&mut self, written: &[u8]) -> Result<Image> {
        let name = String::from_utf8_lossy(written);
        self.packs.asset(Asset::Image, &name)?;
        let name: Rc<str> = name_key(&Asset::Image.name_of(&Asset::Image.path_of(&name))).into();
        let decoded = self.decode(&name)?;
        let image = Image::file(name, decoded.size(), matches!(*decoded, Decoded::Svg(_)));
        // One file has endless spellings.
        if self.images.len() > self.sandbox.limits.pack_files || written.len() > 1024 {
            self.images.clear();
        }
        self.images.insert(written.into(), image.clone());
        Ok(image)
    }

    pub(super) fn decode(&mut self, name: &Rc<str>) -> Result<Rc<Decoded>> {
        if let Some(decoded) = self.decoded.get(name) {
            return Ok(decoded);
        }
        let file = self.packs.asset(Asset::Image, name)?.bytes(&self.packs.limits)?;
        let decoded = Decoded::new(name, &file, &self.sandbox)?;
        let bytes = decoded.bytes();
        self.sandbox.spend(bytes / 4)?;
        Ok(self.decoded.keep(name.clone(), Rc::new(decoded), bytes))
    }

    /// A file in the packs' `content/fonts`.
    pub fn font(&mut self, name: &str) -> Result<Arc<Font>> {
        if let Some(font) = self.fonts.get(name) {
            return Ok(font.clone());
        }
        let limits = &self.packs.limits;
        let bytes = self.packs.asset(Asset::Font, name)?.bytes(limits)?.into_owned();
        let total = self.font_bytes + bytes.len() + name.len();
        if total > limits.font_megabytes.saturating_mul(MEGABYTE) {
            return Err(exceeded(
                format!("with `{name}`, the fonts are too large"),
                "font_megabytes",
                limits.font_megabytes,
            ));
        }
        let (index, own_name) = (self.fonts.len(), name.to_owned());
        let font = self
            .sandbox
            .on_worker(&format!("the font `{name}`"), move || Font::file(index, &own_name, bytes))?;
        self.font_bytes = total;
        Ok(self.fonts.entry(name.to_owned()).or_insert(font).clone())
    }
}
