//! One pack, what its manifest says, and how it stands to the packs beside it.

use std::path::PathBuf;
use std::sync::Arc;

use super::keys::PackKeys;
use super::{Fields, Folder, Keys, Node, Storage, Table, extension, name_key, rows, toml};
use crate::diagnostic::{Diagnostic, Diagnostics, Place, Source};
use crate::limits::Limits;

#[derive(Clone)]
pub(crate) struct Pack {
    pub name: String,
    pub folder: Folder,
    pub manifest: PackKeys,
    /// Its folder or file on disk, with no links in it.
    pub(super) path: Option<PathBuf>,
    /// Whether any pack may take its names: it is the base, or the one that the user is in.
    pub(super) is_open: bool,
    /// Whether a student has handed it in, so that its names are its own.
    pub is_submission: bool,
    pub(super) documents: Vec<Table>,
}

impl Pack {
    /// `name` is for a pack that gives itself none. The files that cannot be parsed are left out.
    pub(super) fn read(folder: Folder, name: &str, limits: &Limits, faults: &mut Diagnostics) -> Self {
        let mut manifest = PackKeys::of(|_| None);
        if let Some(source) = &folder.manifest
            && let Some(table) = faults.keep(toml::parse(source))
        {
            let place = source.line(1);
            let mut fields = Fields::new(&"pack.toml", &table, &place);
            manifest = PackKeys::of(|key| key.read(&mut fields, None));
            faults.keep(fields.finish());
        }
        let name = manifest.name.as_ref().and_then(|name| name.text().ok()).unwrap_or(name).to_owned();
        let mut sheet_bytes = 0;
        let read = |source| faults.keep(read_documents(source, limits, &mut sheet_bytes));
        let documents = folder.content.iter().filter_map(read).flatten().collect();
        Self {
            name,
            is_open: folder.storage == Storage::BuiltIn,
            folder,
            manifest,
            path: None,
            is_submission: false,
            documents,
        }
    }

    /// A student's pack. Of its manifest, only the champion counts.
    pub(super) fn submitted(folder: Folder, name: &str, limits: &Limits, faults: &mut Diagnostics) -> Self {
        let pack = Self::read(folder, name, limits, faults);
        let manifest = PackKeys { champion: pack.manifest.champion, ..PackKeys::of(|_| None) };
        Self { name: name.to_owned(), manifest, is_submission: true, ..pack }
    }

    fn builds_on(&self, other: &Pack) -> bool {
        let mut names = self.manifest.builds_on.one_or_many().iter().flat_map(Node::text);
        names.any(|name| name_key(name) == name_key(&other.name))
    }

    /// Checks that this pack may define `what` at `place`, when `earlier` has it at `first`.
    pub fn may_replace(
        &self,
        earlier: &Pack,
        what: impl std::fmt::Display,
        place: Option<&Place>,
        first: Option<&Place>,
    ) -> Result<(), Diagnostic> {
        if self.folder.storage == Storage::SingleFile
            || self.is_submission
            || earlier.is_open
            || self.builds_on(earlier)
        {
            return Ok(());
        }
        let (own, other) = (&self.name, toml::write_quoted(&earlier.name));
        let mut fault = Diagnostic::new(format!("{what} is in two packs, `{}` and `{own}`", earlier.name))
            .hint(format!(
                "rename one; or, to replace the other, write `builds_on = [{other}]` in this pack's pack.toml"
            ))
            .maybe_at(place);
        if let Some(first) = first {
            fault = fault.related(first, "the other is here");
        }
        Err(fault.note("`codemon contest` plays packs against each other, each with its own names"))
    }
}

/// What a file of content holds. `sheet_bytes` counts the memory of a pack's sheets.
pub(super) fn read_documents(
    source: &Arc<Source>,
    limits: &Limits,
    sheet_bytes: &mut usize,
) -> Result<Vec<Table>, Diagnostics> {
    match extension(&source.name).as_str() {
        "csv" => rows::read(source, limits, sheet_bytes),
        _ => toml::parse(source).map(|document| vec![document]),
    }
}

/// Adds `pack`; in the place of an earlier one, if it is the same or has that one's name.
pub(super) fn add(list: &mut Vec<Arc<Pack>>, mut pack: Pack) -> Result<(), Diagnostic> {
    let is_same = |earlier: &Pack| pack.path.is_some() && earlier.path == pack.path;
    let is_namesake = |earlier: &Pack| {
        pack.folder.storage != Storage::SingleFile && name_key(&earlier.name) == name_key(&pack.name)
    };
    let Some(earlier) = list.iter_mut().find(|earlier| is_same(earlier) || is_namesake(earlier)) else {
        list.push(Arc::new(pack));
        return Ok(());
    };
    if !is_same(earlier) {
        let [place, first] = [&pack, &**earlier].map(|pack| Some(&pack.manifest.name.as_ref()?.place));
        pack.may_replace(earlier, format_args!("the name `{}`", pack.name), place, first)?;
    }
    pack.is_open |= earlier.is_open;
    *earlier = Arc::new(pack);
    Ok(())
}

/// The base, and then each pack after those that it builds on; otherwise, as they were given.
pub(super) fn in_order(mut waiting: Vec<Arc<Pack>>) -> Vec<Arc<Pack>> {
    fn place(index: usize, waiting: &mut Vec<Arc<Pack>>, placed: &mut Vec<Arc<Pack>>) {
        let pack = waiting.remove(index);
        while let Some(under) = waiting.iter().position(|other| !placed.is_empty() && pack.builds_on(other)) {
            place(under, waiting, placed);
        }
        placed.push(pack);
    }
    let mut placed = Vec::new();
    while !waiting.is_empty() {
        place(0, &mut waiting, &mut placed);
    }
    placed
}
