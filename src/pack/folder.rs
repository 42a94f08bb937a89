//! Finds the files of one pack: in a folder, in the binary, or a single file.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use include_dir::{Dir, DirEntry, include_dir};
use walkdir::WalkDir;

use super::files::{cannot, display_name, most_values, read_bytes, read_source};
use crate::diagnostic::{Diagnostic, Diagnostics, Result, Source};
use crate::limits::{Limits, MEGABYTE, exceeded};

/// The file that makes a folder a pack.
pub(crate) const MANIFEST: &str = "content/pack.toml";

static EMBEDDED: [(&str, Dir); 2] = [
    ("content", include_dir!("$CARGO_MANIFEST_DIR/content")),
    ("scripts", include_dir!("$CARGO_MANIFEST_DIR/scripts")),
];

/// A pack's files. Each map's key is the path below its folder, with `/` between the parts.
#[derive(Clone, Default)]
pub(crate) struct Folder {
    /// Where it is on disk, unless it is embedded or a single file.
    pub root: Option<PathBuf>,
    pub manifest: Option<Arc<Source>>,
    pub content: Vec<Arc<Source>>,
    /// Classes and modules, by the name that `require` takes.
    pub scripts: BTreeMap<String, Arc<Source>>,
    /// What `run` finds by name.
    pub programs: BTreeMap<String, Arc<Source>>,
    pub tests: Vec<Arc<Source>>,
    pub images: BTreeMap<String, File>,
    size: usize,
}

#[derive(Clone)]
pub(crate) enum File {
    Embedded(&'static [u8]),
    OnDisk(PathBuf),
}

impl File {
    pub fn bytes(&self, limits: &Limits) -> Result<Cow<'static, [u8]>> {
        match self {
            File::Embedded(bytes) => Ok(Cow::Borrowed(bytes)),
            File::OnDisk(path) => read_bytes(path, limits).map(Cow::Owned),
        }
    }
}

impl Folder {
    pub fn embedded() -> Result<Self> {
        let mut folder = Self::default();
        for (top, dir) in &EMBEDDED {
            let mut entries: Vec<_> = dir.entries().iter().rev().collect();
            while let Some(entry) = entries.pop() {
                match entry {
                    DirEntry::Dir(dir) => entries.extend(dir.entries().iter().rev()),
                    DirEntry::File(file) => {
                        let path = Path::new(top).join(file.path());
                        folder.add(&path, File::Embedded(file.contents()), &Limits::default())?;
                    }
                }
            }
        }
        Ok(folder)
    }

    /// The pack at `path`: a folder, or a single TOML, CSV or Lua file.
    pub fn open(path: &Path, limits: &Limits) -> Result<Self, Diagnostics> {
        let root = path.canonicalize().map_err(|error| cannot("open the pack", path, &error))?;
        if !root.is_dir() {
            return Ok(Self::single(read_source(path, limits)?)?);
        }
        if !root.join(MANIFEST).exists() {
            let fault = Diagnostic::new(format!("`{}` is not a pack: it has no {MANIFEST}", path.display()));
            return Err(fault.hint("make that file with the line `name = \"my_pack\"`").into());
        }
        let mut folder = Self { root: Some(root.clone()), ..Self::default() };
        let mut faults = Diagnostics::default();
        for path in walk(&root, limits)? {
            let relative = path.strip_prefix(&root).unwrap_or(&path).to_owned();
            faults.keep(folder.add(&relative, File::OnDisk(path), limits));
            if folder.size > limits.pack_megabytes.saturating_mul(MEGABYTE) {
                let what = format!("the pack `{}` is too large", display_name(&root));
                return Err(exceeded(what, "pack_megabytes", limits.pack_megabytes).into());
            }
        }
        if folder.content.iter().map(|source| most_values(source)).sum::<usize>() > limits.pack_values {
            let what = format!("the pack `{}` holds too many values", display_name(&root));
            return Err(exceeded(what, "pack_values", limits.pack_values).into());
        }
        faults.or(folder)
    }

    /// A pack of one file, whose name says what it is.
    pub fn single(source: Arc<Source>) -> Result<Self> {
        let mut folder = Self::default();
        let path = Path::new(&source.name);
        match extension(path).as_str() {
            "toml" | "csv" => folder.content.push(source),
            "lua" => {
                let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
                folder.scripts.insert(name, source);
            }
            _ => {
                let fault = Diagnostic::new(format!("`{}` is not a pack", source.name));
                return Err(fault.hint("give a folder, or a .toml, .csv or .lua file"));
            }
        }
        Ok(folder)
    }

    fn add(&mut self, path: &Path, file: File, limits: &Limits) -> Result<()> {
        let parts: Vec<_> = path.iter().map(|part| part.to_string_lossy()).collect();
        let parts: Vec<&str> = parts.iter().map(AsRef::as_ref).collect();
        let mut source = || {
            let source = match &file {
                File::Embedded(bytes) => Source::decode(format!("<base>/{}", parts.join("/")), None, bytes),
                File::OnDisk(path) => read_source(path, limits),
            };
            source.inspect(|source| self.size += source.text.len())
        };
        let stem = |parts: &[&str]| parts.join("/").rsplit_once('.').unwrap_or_default().0.to_owned();
        match (parts.as_slice(), extension(path).as_str()) {
            (["content", "pack.toml"], _) => self.manifest = Some(source()?),
            (["content", "images", name @ ..], _) => drop(self.images.insert(name.join("/"), file)),
            (["content", ..], "toml" | "csv") => self.content.push(source()?),
            (["scripts", "types", ..], _) => {}
            (["scripts", "battles", name @ ..], "lua") => drop(self.programs.insert(stem(name), source()?)),
            (["scripts", name @ ..], "lua") => drop(self.scripts.insert(stem(name), source()?)),
            (["tests", ..], "lua") => self.tests.push(source()?),
            _ => {}
        }
        Ok(())
    }

    /// Where the file `relative` of this pack is or would be, if that is inside the pack.
    pub fn path_inside(&self, relative: &Path) -> Result<PathBuf> {
        let outside = || Diagnostic::new(format!("`{}` is outside the pack", relative.display()));
        let root = self.root.as_ref().ok_or_else(outside)?;
        if !relative.components().all(|part| matches!(part, Component::Normal(_))) {
            return Err(outside());
        }
        let path = root.join(relative);
        let existing = path.ancestors().find(|part| part.symlink_metadata().is_ok());
        if existing.is_some_and(|part| is_inside(part, root)) { Ok(path) } else { Err(outside()) }
    }
}

/// The ordinary files of a pack, in a fixed order. Editors' and systems' hidden files are left out.
fn walk(root: &Path, limits: &Limits) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    let mut pending = vec![root.to_owned()];
    let mut seen = 0;
    while let Some(start) = pending.pop() {
        let is_top = start == root;
        let entries = WalkDir::new(&start).min_depth(1).sort_by_file_name().into_iter();
        for entry in entries.filter_entry(|entry| !is_top || is_wanted(entry)) {
            let entry = entry.map_err(|error| cannot("read", &start, &error.into()))?;
            let path = entry.path();
            seen += 1;
            if seen > limits.pack_files {
                let what = format!("the pack `{}` has too many files", display_name(root));
                return Err(exceeded(what, "pack_files", limits.pack_files));
            }
            if entry.path_is_symlink() && !is_inside(path, root) {
                return Err(Diagnostic::new(format!(
                    "the link `{}` leads outside its pack",
                    display_name(path)
                )));
            }
            if path.is_file() {
                files.push(entry.into_path());
            } else if entry.path_is_symlink() && path.is_dir() {
                pending.push(entry.into_path());
            }
        }
    }
    Ok(files)
}

/// Whether an entry below a pack's folder is part of the pack.
pub(super) fn is_wanted(entry: &walkdir::DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    match entry.depth() {
        0 => true,
        1 => ["content", "scripts", "tests"].contains(&name.as_ref()),
        _ => !name.starts_with(['.', '~']),
    }
}

fn is_inside(path: &Path, root: &Path) -> bool {
    path.canonicalize().is_ok_and(|real| real.starts_with(root))
}

pub(crate) fn extension(path: impl AsRef<Path>) -> String {
    path.as_ref().extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
