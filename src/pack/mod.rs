//! Finds, reads and layers packs of content and scripts.

mod asset;
mod assignment;
pub(crate) mod bundle;
pub(crate) mod cell;
mod choices;
mod classroom;
mod content;
pub(crate) mod edit;
mod fields;
pub(crate) mod files;
mod folder;
mod inbox;
mod key;
pub(crate) mod keys;
mod layers;
mod listing;
mod manifest;
mod name;
mod node;
pub(crate) mod rows;
mod section;
mod spreadsheet;
pub(crate) mod toml;
pub(crate) mod watch;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use asset::Asset;
pub(crate) use assignment::last_part;
pub(crate) use choices::{Aim, Stacking};
pub(crate) use content::{Content, Entry};
pub(crate) use fields::Fields;
pub(crate) use folder::{Folder, MANIFEST, Storage, extension, is_loaded_from};
pub(crate) use inbox::Submission;
pub(crate) use key::{Key, Keys, Takes};
pub(crate) use manifest::Pack;
pub(crate) use name::{composed, name_key};
pub(crate) use node::{Data, Node, Table, json_number, overlay};
pub(crate) use section::Section;
pub(crate) use spreadsheet::Spreadsheet;

use crate::diagnostic::{Diagnostics, Result, Source};
use crate::limits::Limits;

/// The name of the pack that ships with the program.
pub(crate) const BASE: &str = "base";

/// The base pack and the packs on top of it, read and layered. Threads can share it.
#[derive(Clone)]
pub struct Packs {
    pub(crate) list: Vec<Arc<Pack>>,
    pub(crate) content: Content,
    pub(crate) limits: Limits,
    /// Whether it is just the base that is in the program, with no value changed.
    pub(crate) is_plain_base: bool,
    /// What is wrong with the entries. An engine reports it together with what it finds itself.
    pub(crate) faults: Diagnostics,
    /// The packs as each of some submissions sees them. A submission's number is its position here.
    pub(crate) submissions: Vec<Arc<Packs>>,
    /// If a submission is being marked. It is then the last of `list` too.
    pub(crate) assignment: Option<Arc<assignment::Assignment>>,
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
        let mut list = vec![Arc::new(Pack::read(Folder::embedded()?, BASE, &limits, faults))];
        let current = files::real_path(Path::new(".")).ok().and_then(|here| Self::enclosing(&here));
        for path in paths.iter().map(AsRef::as_ref) {
            let Some(folder) = faults.keep(Folder::open(path, &limits)) else { continue };
            let pack = Pack::read(folder, &files::display_name(path), &limits, faults);
            let path = files::real_path(path).ok();
            faults.keep(manifest::add(
                &mut list,
                Pack { is_open: path.is_some() && path == current, path, ..pack },
            ));
        }
        Ok(Self { is_plain_base: paths.is_empty(), ..Self::layer(manifest::in_order(list), limits) })
    }

    /// These packs and one more file on top, which need not be on disk.
    pub fn with(&self, source: Arc<Source>) -> Result<Self, Diagnostics> {
        self.with_folder(Folder::single(source.clone())?, &source.name)
    }

    /// These packs and, on top, the one in a zip that messages call `name`.
    pub fn with_zip(&self, name: &str, bytes: impl Into<Arc<[u8]>>) -> Result<Self, Diagnostics> {
        self.with_folder(Folder::unzipped(name, bytes.into(), &self.limits)?, name)
    }

    fn with_folder(&self, folder: Folder, name: &str) -> Result<Self, Diagnostics> {
        let (mut list, mut faults) = (self.list.clone(), Diagnostics::default());
        manifest::add(&mut list, Pack::read(folder, name, &self.limits, &mut faults))?;
        faults.or(list).map(|list| Self::layer(list, self.limits))
    }

    fn layer(list: Vec<Arc<Pack>>, limits: Limits) -> Self {
        let mut faults = Diagnostics::default();
        Self {
            content: layers::layer(&list, &limits, &mut faults),
            list,
            limits,
            is_plain_base: false,
            faults,
            submissions: Vec::new(),
            assignment: None,
        }
    }

    /// The pack that `folder` lies in.
    pub fn enclosing(folder: &Path) -> Option<PathBuf> {
        folder.ancestors().find(|folder| folder.join(MANIFEST).is_file()).map(Path::to_owned)
    }

    /// The indexes of the user's own packs; of the base, if it is alone; of the submission, if there is one.
    pub(crate) fn own(&self) -> std::ops::Range<usize> {
        let teachers = self.teachers().len();
        if teachers < self.list.len() { teachers..self.list.len() } else { self.tested() }
    }

    /// The indexes of the packs whose tests are run: the user's own, and never a submission.
    pub(crate) fn tested(&self) -> std::ops::Range<usize> {
        usize::from(self.teachers().len() > 1)..self.teachers().len()
    }

    pub(crate) fn own_packs(&self) -> impl Iterator<Item = &Pack> {
        self.list[self.own()].iter().map(|pack| &**pack)
    }

    /// Whether `node` is written in a pack that comes before the one at index `pack`.
    pub(crate) fn is_from_before(&self, node: &Node, pack: usize) -> bool {
        self.list.iter().take(pack).any(|pack| pack.folder.holds(&node.place.source))
    }
}
