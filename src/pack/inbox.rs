//! Makes a pack of whatever a student has handed in.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::files::{cannot, display_name, read_at_most, real_path};
use super::listing::{self, File, Listing};
use super::{Folder, MANIFEST, Pack, composed, extension, name_key};
use crate::diagnostic::{Diagnostic, Diagnostics, Result};
use crate::limits::{Limits, exceeded};

/// What Windows leaves in a folder.
const CLUTTER: [&str; 2] = ["thumbs.db", "desktop.ini"];

/// One student's work.
pub(crate) struct Submission {
    pub name: String,
    /// The error says why none of it can be used.
    pub pack: Result<Arc<Pack>>,
    /// The faults of the files that were left out.
    pub faults: Diagnostics,
}

impl Submission {
    /// The name and the path of each submission in the folder `inbox`, in the order of their names.
    pub fn find_all(inbox: &Path, limits: &Limits) -> Result<Vec<(String, PathBuf)>> {
        if inbox.is_file() {
            let fault =
                Diagnostic::new(format!("`{}` is a file, and an inbox is a folder", display_name(inbox)));
            return Err(
                fault.hint("unpack a zip of the whole class; to mark one submission, give `grade` --one")
            );
        }
        let mut by_name: BTreeMap<String, Vec<PathBuf>> = BTreeMap::new();
        let listed = inbox.read_dir().and_then(Iterator::collect::<std::io::Result<Vec<_>>>);
        for entry in listed.map_err(|error| cannot("open the inbox", inbox, &error))? {
            let name = name_key(&entry.file_name().to_string_lossy());
            if !listing::is_hidden(&entry.file_name().to_string_lossy()) && !CLUTTER.contains(&&*name) {
                by_name.entry(name_key(&Self::name_of(&entry.path()))).or_default().push(entry.path());
            }
        }
        let mut all = Vec::new();
        for mut paths in by_name.into_values() {
            paths.sort();
            // Namesakes, such as `ada.zip` and `ada.lua`, keep their endings.
            let name = if paths.len() == 1 { Self::name_of } else { whole_name };
            all.extend(paths.into_iter().map(|path| (name(&path), path)));
        }
        match all.len() {
            0 => Err(Diagnostic::new(format!("the inbox `{}` is empty", display_name(inbox)))),
            count if count > limits.entrants => {
                Err(exceeded("this inbox holds too much", "entrants", limits.entrants))
            }
            _ => Ok(all),
        }
    }

    /// That of its folder, or of its file without the ending.
    pub fn name_of(path: &Path) -> String {
        whole_name(&if path.is_dir() { path.to_owned() } else { path.with_extension("") })
    }

    pub fn read(name: &str, path: &Path, limits: &Limits) -> Self {
        let mut faults = Diagnostics::default();
        let folder = list(path, limits)
            .and_then(|files| Folder::default().with(arrange(files), name, limits, &mut faults));
        let pack =
            folder.and_then(|folder| match folder.scripts.len() + folder.content.len() + faults.len() {
                0 => Err(Diagnostic::new(format!(
                    "`{}` has no Lua, TOML or CSV file to load",
                    display_name(path)
                ))),
                _ => Ok(Arc::new(Pack::submitted(folder, name, limits, &mut faults))),
            });
        Self { name: name.to_owned(), pack, faults }
    }
}

fn whole_name(path: &Path) -> String {
    let path = if path.file_name().is_some() { path.to_owned() } else { real_path(path).unwrap_or_default() };
    composed(&path.file_name().unwrap_or_default().to_string_lossy()).into_owned()
}

/// All its files. If they are only a wrapping around one zip, as a course's site makes, that zip's.
fn list(path: &Path, limits: &Limits) -> Result<Listing> {
    let root = real_path(path).map_err(|error| cannot("open", path, &error))?;
    let files = if root.is_dir() {
        listing::on_disk(&root, |_| true, limits)?
    } else if !root.is_file() {
        Listing::new()
    } else if extension(path) == "zip" {
        let bytes = read_at_most(path, "zip_megabytes", limits.zip_megabytes)?;
        listing::zipped(&display_name(path), bytes.into(), limits)?
    } else {
        vec![(whole_name(path), File::OnDisk(path.to_owned()))]
    };
    let with =
        |endings: &'static [&str]| files.iter().filter(move |(path, _)| endings.contains(&&*extension(path)));
    match (&with(&["zip"]).collect::<Vec<_>>()[..], with(&["lua", "toml", "csv"]).next()) {
        ([(_, zip)], None) => listing::zipped(&zip.name(), zip.bytes(limits)?.into(), limits),
        _ => Ok(files),
    }
}

/// Puts each file where a pack would have it. Of two that would have one place, the less deep gets it.
fn arrange(mut files: Listing) -> Listing {
    // A folder around a pack may itself be called `tests` or `content`.
    let tops = files.iter().filter_map(|(path, _)| {
        let (top, rest) = path.split_at_checked(path.len().checked_sub(MANIFEST.len())?)?;
        (rest.eq_ignore_ascii_case(MANIFEST) && (top.is_empty() || top.ends_with('/')))
            .then(|| top.to_owned())
    });
    let top = tops.min_by_key(String::len).unwrap_or_default();
    files.sort_by_key(|(path, _)| (!path.starts_with(&top), path.matches('/').count()));
    let mut placed = BTreeMap::new();
    for (path, file) in files {
        if let Some(home) = home_of(path.strip_prefix(&top).unwrap_or(&path)) {
            placed.entry(home).or_insert(file);
        }
    }
    placed.into_iter().collect()
}

/// Where a pack would have the file at `path`. The student's own tests have no place.
fn home_of(path: &str) -> Option<String> {
    let parts: Vec<_> = path.split('/').collect();
    let (name, folders) = parts.split_last()?;
    let is = |part: &str, words: &[&str]| words.iter().any(|word| part.eq_ignore_ascii_case(word));
    let top = folders.iter().position(|folder| is(folder, &["content", "scripts", "tests"]));
    let below = top.map_or(folders, |top| &folders[top + 1..]);
    let asset = |kind: &str| {
        let start = below.iter().position(|folder| is(folder, &[kind])).map_or(below.len(), |at| at + 1);
        format!("content/{kind}/{}", [&below[start..], &[name]].concat().join("/"))
    };
    let within = |home: &str| format!("{home}/{}", [below, &[name]].concat().join("/"));
    match extension(name).as_str() {
        _ if top.is_some_and(|top| is(folders[top], &["tests"])) => None,
        _ if is(name, &["pack.toml"]) => Some(MANIFEST.to_owned()),
        "lua" => Some(within("scripts")),
        "toml" | "csv" => Some(within("content")),
        _ if let Some(kind) =
            below.first().filter(|first| is(first, &["images", "sounds", "maps", "fonts"])) =>
        {
            Some(asset(&kind.to_lowercase()))
        }
        "png" | "jpg" | "jpeg" | "svg" => Some(asset("images")),
        "wav" | "ogg" => Some(asset("sounds")),
        "tmx" | "tsx" => Some(asset("maps")),
        "ttf" | "otf" => Some(asset("fonts")),
        _ => None,
    }
}
