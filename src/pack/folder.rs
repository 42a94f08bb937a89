//! Sorts the files of one pack by what they are for.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::files::{cannot, display_name, most_values, read_at_most, read_source, real_path};
use super::listing::{self, File, Listing, is_inside};
use super::name::{composed, name_key};
use crate::diagnostic::{Diagnostic, Diagnostics, Result, Source};
use crate::limits::{Limits, MEGABYTE, exceeded};

/// The file that makes a folder a pack.
pub(crate) const MANIFEST: &str = "content/pack.toml";

/// How a pack is kept.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Storage {
    /// The copy of the base that is in the program.
    BuiltIn,
    /// A folder, or a zip of one.
    #[default]
    Folder,
    SingleFile,
}

/// A pack's files. Each map's key is the path below its folder, with `/` between the parts.
#[derive(Clone, Default)]
pub(crate) struct Folder {
    pub storage: Storage,
    /// Its folder on disk, if it has one.
    pub root: Option<PathBuf>,
    pub manifest: Option<Arc<Source>>,
    pub content: Vec<Arc<Source>>,
    /// Classes and modules, by the name that `require` takes.
    pub scripts: BTreeMap<String, Arc<Source>>,
    /// What `run` finds by name.
    pub programs: BTreeMap<String, Arc<Source>>,
    pub tests: Vec<Arc<Source>>,
    /// Images, sounds, maps and fonts, by their paths below `content`.
    pub assets: BTreeMap<String, File>,
    /// Those paths, by their keys as names.
    asset_paths: BTreeMap<String, String>,
    /// What lies beside the tests, such as pictures and replays.
    test_files: BTreeMap<String, File>,
    size: usize,
}

impl Folder {
    pub fn embedded() -> Result<Self, Diagnostics> {
        Self { storage: Storage::BuiltIn, ..Self::default() }.with_all(
            listing::embedded(),
            "base",
            &Limits::default(),
        )
    }

    /// The pack at `path`: a folder, a zip, or a single TOML, CSV or Lua file.
    pub fn open(path: &Path, limits: &Limits) -> Result<Self, Diagnostics> {
        let root = real_path(path).map_err(|error| cannot("open the pack", path, &error))?;
        if root.is_dir() && !root.join(MANIFEST).exists() {
            Err(no_manifest(&path.display().to_string()).into())
        } else if root.is_dir() {
            let (files, name) = (listing::on_disk(&root, is_part, limits)?, display_name(&root));
            Self { root: Some(root), ..Self::default() }.with_all(files, &name, limits)
        } else if extension(path) == "zip" {
            let bytes = read_at_most(path, "zip_megabytes", limits.zip_megabytes)?;
            Self::unzipped(&display_name(path), bytes.into(), limits)
        } else {
            Ok(Self::single(read_source(path, limits)?)?)
        }
    }

    /// The pack in a zip, which may have folders around it.
    pub fn unzipped(name: &str, bytes: Arc<[u8]>, limits: &Limits) -> Result<Self, Diagnostics> {
        let files = listing::zipped(name, bytes, limits)?;
        let tops = files.iter().filter_map(|(path, _)| path.strip_suffix(MANIFEST));
        let tops: Vec<_> = tops.filter(|top| top.is_empty() || top.ends_with('/')).collect();
        let top = tops.iter().min_by_key(|top| top.len()).ok_or_else(|| no_manifest(name))?;
        if let Some(other) = tops.iter().find(|other| !other.starts_with(top)) {
            return Err(Diagnostic::new(format!("`{name}` holds two packs, in `{top}` and `{other}`")).into());
        }
        let inside =
            files.iter().filter_map(|(path, file)| Some((path.strip_prefix(top)?.into(), file.clone())));
        Self::default().with_all(inside.collect(), name, limits)
    }

    fn with_all(self, files: Listing, name: &str, limits: &Limits) -> Result<Self, Diagnostics> {
        let mut faults = Diagnostics::default();
        let folder = self.with(files, name, limits, &mut faults)?;
        faults.or(folder)
    }

    /// This and those of `files` that can be read, for the pack that messages call `name`.
    pub(super) fn with(
        mut self,
        files: Listing,
        name: &str,
        limits: &Limits,
        faults: &mut Diagnostics,
    ) -> Result<Self> {
        for (path, file) in files {
            faults.keep(self.add(&path, file, limits));
            if self.size > limits.pack_megabytes.saturating_mul(MEGABYTE) {
                let what = format!("the pack `{name}` is too large");
                return Err(exceeded(what, "pack_megabytes", limits.pack_megabytes));
            }
        }
        if self.content.iter().map(|source| most_values(source)).sum::<usize>() > limits.pack_values {
            let what = format!("the pack `{name}` holds too many values");
            return Err(exceeded(what, "pack_values", limits.pack_values));
        }
        Ok(self)
    }

    /// A pack of one file, whose name says what it is.
    pub fn single(source: Arc<Source>) -> Result<Self> {
        let mut folder = Self { storage: Storage::SingleFile, ..Self::default() };
        let path = Path::new(&source.name);
        match extension(path).as_str() {
            "toml" | "csv" => folder.content.push(source),
            "lua" => {
                let name = composed(&path.file_stem().unwrap_or_default().to_string_lossy()).into_owned();
                folder.scripts.insert(name, source);
            }
            _ => {
                let fault = Diagnostic::new(format!("`{}` is not a pack", source.name));
                return Err(fault.hint("give a folder, or a .zip, .toml, .csv or .lua file"));
            }
        }
        Ok(folder)
    }

    fn add(&mut self, path: &str, file: File, limits: &Limits) -> Result<()> {
        let parts: Vec<_> = path.split('/').collect();
        let mut source = || file.source(limits).inspect(|source| self.size += source.text.len());
        let stem = |parts: &[&str]| parts.join("/").rsplit_once('.').unwrap_or_default().0.to_owned();
        match (parts.as_slice(), extension(path).as_str()) {
            (["content", "pack.toml"], _) => self.manifest = Some(source()?),
            (["content", first, ..], "toml" | "csv") if *first != "images" => self.content.push(source()?),
            (["content", "images" | "sounds" | "maps" | "fonts", ..], _) => {
                let path = parts[1..].join("/");
                self.asset_paths.entry(name_key(&path)).or_insert_with(|| path.clone());
                self.assets.insert(path, file);
            }
            (["scripts", "types", ..], _) => {}
            (["scripts", "battles", name @ ..], "lua") => drop(self.programs.insert(stem(name), source()?)),
            (["scripts", name @ ..], "lua") => drop(self.scripts.insert(stem(name), source()?)),
            (["tests", ..], "lua") => self.tests.push(source()?),
            (["tests", name @ ..], _) => drop(self.test_files.insert(name.join("/"), file)),
            _ => {}
        }
        Ok(())
    }

    /// The asset whose path has this key as a name.
    pub(super) fn asset(&self, key: &str) -> Option<&File> {
        self.assets.get(self.asset_paths.get(key)?)
    }

    /// A file below `tests/`, which a test may have stored since the pack was loaded.
    pub fn test_file(&self, name: &str) -> Option<File> {
        let stored = || self.path_inside(&Path::new("tests").join(name)).ok().filter(|path| path.exists());
        self.test_files.get(&*composed(name)).cloned().or_else(|| stored().map(File::OnDisk))
    }

    pub fn holds(&self, source: &Arc<Source>) -> bool {
        let scripts = self.scripts.values().chain(self.programs.values()).chain(&self.tests);
        scripts.chain(&self.content).any(|own| Arc::ptr_eq(own, source))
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

fn no_manifest(name: &str) -> Diagnostic {
    Diagnostic::new(format!("`{name}` is not a pack: it has no {MANIFEST}"))
        .hint("make that file with the line `name = \"my_pack\"`")
}

/// Whether what has this name at the top of a pack's folder is part of the pack.
fn is_part(name: &str) -> bool {
    ["content", "scripts", "tests"].contains(&name)
}

/// The files on disk of the pack at `path`, as far as they can be listed.
pub(super) fn files_of(path: &Path, limits: &Limits) -> Listing {
    match real_path(path) {
        Ok(root) if root.is_dir() => listing::on_disk(&root, is_part, limits).unwrap_or_default(),
        _ => vec![(String::new(), File::OnDisk(path.to_owned()))],
    }
}

/// Whether the pack at `pack` loads the file at `path`, by that name or another.
pub(crate) fn is_loaded_from(pack: &Path, path: &Path, limits: &Limits) -> bool {
    let is_for_tests = |name: &str| name.starts_with("tests/") && extension(name) != "lua";
    files_of(pack, limits).iter().filter(|(name, _)| !is_for_tests(name)).any(
        |(_, file)| matches!(file, File::OnDisk(own) if same_file::is_same_file(own, path).unwrap_or(false)),
    )
}

pub(crate) fn extension(path: impl AsRef<Path>) -> String {
    path.as_ref().extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
