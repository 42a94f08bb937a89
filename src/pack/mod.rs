//! Finds, reads and layers packs of content and scripts.

pub(crate) mod cell;
mod content;
pub(crate) mod edit;
mod fields;
pub(crate) mod files;
mod folder;
mod layers;
mod listing;
mod name;
mod node;
pub(crate) mod roster;
mod sheet;
pub(crate) mod toml;
pub(crate) mod watch;

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use content::{Content, Entry, Section};
pub(crate) use fields::Fields;
pub(crate) use folder::{Folder, Form, MANIFEST, extension, is_loaded_from};
use layers::Layers;
pub(crate) use name::{composed, name_key};
pub(crate) use node::{Data, Node, Table, as_integer};
pub(crate) use roster::read as read_rows;
pub(crate) use sheet::Sheet;

use crate::diagnostic::{Diagnostic, Diagnostics, Result, Source};
use crate::limits::Limits;

/// The name of the pack that ships with the program.
pub(crate) const BASE: &str = "base";

/// One pack: its files, and what its manifest says.
#[derive(Clone)]
pub(crate) struct Pack {
    pub name: String,
    pub folder: Folder,
    pub rules: Option<Node>,
    pub strategy: Option<Node>,
    documents: Vec<Table>,
}

impl Pack {
    fn read(folder: Folder, mut name: String, limits: &Limits, faults: &mut Diagnostics) -> Arc<Self> {
        let (mut rules, mut strategy) = (None, None);
        if let Some(source) = &folder.manifest
            && let Some(table) = faults.keep(toml::parse(source))
        {
            let place = source.line(1);
            let mut fields = Fields::new(&"pack.toml", &table, &place);
            name = fields.required("name", Node::text).to_owned();
            rules = fields.optional("rules", |node| Result::<_>::Ok(node.clone()));
            strategy = fields.optional("strategy", |node| node.text().map(|_| node.clone()));
            faults.keep(fields.finish());
        }
        let mut sheet_bytes = 0;
        let read = |source| faults.keep(read_documents(source, limits, &mut sheet_bytes));
        let documents = folder.content.iter().filter_map(read).flatten().collect();
        Arc::new(Self { name, folder, rules, strategy, documents })
    }
}

/// Adds `pack`, in the place of an earlier one of its name. A single file has no name to share.
fn add(list: &mut Vec<Arc<Pack>>, pack: Arc<Pack>) {
    let path =
        |pack: &Pack| pack.folder.content.iter().chain(pack.folder.scripts.values()).next()?.path.clone();
    let is_same = |earlier: &&mut Arc<Pack>| {
        name_key(&earlier.name) == name_key(&pack.name)
            && (pack.folder.form != Form::SingleFile || path(&pack).is_some())
    };
    match list.iter_mut().find(is_same) {
        Some(earlier) => *earlier = pack,
        None => list.push(pack),
    }
}

/// What a file of content holds. `sheet_bytes` counts the memory of a pack's sheets.
fn read_documents(
    source: &Arc<Source>,
    limits: &Limits,
    sheet_bytes: &mut usize,
) -> Result<Vec<Table>, Diagnostics> {
    match extension(&source.name).as_str() {
        "csv" => roster::read(source, limits, sheet_bytes),
        _ => toml::parse(source).map(|document| vec![document]),
    }
}

/// The base pack and the packs on top of it, read and layered. Threads can share it.
#[derive(Clone)]
pub struct Packs {
    pub(crate) list: Vec<Arc<Pack>>,
    pub(crate) content: Content,
    pub(crate) limits: Limits,
    /// What is wrong with the entries. An engine reports it together with what it finds itself.
    pub(crate) faults: Diagnostics,
}

impl Packs {
    /// The embedded base, then each of `paths`: a pack's folder or zip, or one TOML, CSV or Lua file.
    pub fn load(paths: &[impl AsRef<Path>], limits: Limits) -> Result<Self, Diagnostics> {
        let mut faults = Diagnostics::default();
        let packs = Self::load_readable(paths, limits, &mut faults)?;
        faults.or(packs)
    }

    /// Like `load`, but goes on without the files that it cannot parse, whose faults it keeps.
    pub(crate) fn load_readable(
        paths: &[impl AsRef<Path>],
        limits: Limits,
        faults: &mut Diagnostics,
    ) -> Result<Self, Diagnostics> {
        let mut list = vec![Pack::read(Folder::embedded()?, BASE.to_owned(), &limits, faults)];
        for path in paths.iter().map(AsRef::as_ref) {
            let Some(folder) = faults.keep(Folder::open(path, &limits)) else { continue };
            add(&mut list, Pack::read(folder, files::display_name(path), &limits, faults));
        }
        Ok(Self::layer(list, limits))
    }

    /// These packs and one more file on top, which need not be on disk.
    pub fn with(&self, source: Arc<Source>) -> Result<Self, Diagnostics> {
        self.with_folder(Folder::single(source.clone())?, source.name.clone())
    }

    /// These packs and, on top, the one in a zip that messages call `name`.
    pub fn with_zip(&self, name: &str, bytes: impl Into<Arc<[u8]>>) -> Result<Self, Diagnostics> {
        self.with_folder(Folder::unzipped(name, bytes.into(), &self.limits)?, name.to_owned())
    }

    fn with_folder(&self, folder: Folder, name: String) -> Result<Self, Diagnostics> {
        let (mut list, mut faults) = (self.list.clone(), Diagnostics::default());
        add(&mut list, Pack::read(folder, name, &self.limits, &mut faults));
        faults.or(list).map(|list| Self::layer(list, self.limits))
    }

    fn layer(list: Vec<Arc<Pack>>, limits: Limits) -> Self {
        let (mut layers, mut faults) = (Layers::default(), Diagnostics::default());
        for (index, pack) in list.iter().enumerate() {
            pack.documents.iter().for_each(|document| layers.add(document, index, &mut faults));
        }
        Self { content: layers.resolve(&limits, &mut faults), list, limits, faults }
    }

    /// The pack that `folder` lies in.
    pub fn enclosing(folder: &Path) -> Option<PathBuf> {
        folder.ancestors().find(|folder| folder.join(MANIFEST).is_file()).map(Path::to_owned)
    }

    /// The indexes of the user's own packs; of the base, if it is alone.
    pub(crate) fn own(&self) -> std::ops::Range<usize> {
        usize::from(self.list.len() > 1)..self.list.len()
    }

    pub(crate) fn own_packs(&self) -> impl Iterator<Item = &Pack> {
        self.list[self.own()].iter().map(|pack| &**pack)
    }

    /// Whether `node` is written in a pack that comes before the one at index `pack`.
    pub(crate) fn is_from_before(&self, node: &Node, pack: usize) -> bool {
        self.list.iter().take(pack).any(|pack| pack.folder.holds(&node.place.source))
    }

    /// The bytes of an image in `content/images`, from the last pack that has it.
    pub(crate) fn image(&self, name: &str) -> Result<Cow<'static, [u8]>> {
        let images = || self.list.iter().rev().flat_map(|pack| &pack.folder.images);
        let key = name_key(name);
        let found = images().find(|(known, _)| name_key(known) == key);
        let (_, file) =
            found.ok_or_else(|| Diagnostic::unknown("image", name, images().map(|image| image.0)))?;
        file.bytes(&self.limits)
    }
}
