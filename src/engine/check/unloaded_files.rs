//! Finds content and scripts that lie where their pack does not load them.

use std::path::Path;
use std::sync::Arc;

use walkdir::{DirEntry, WalkDir};

use crate::diagnostic::{Diagnostic, Place, Source};
use crate::limits::{Limits, MEGABYTE};
use crate::pack::files::{read_source, real_path};
use crate::pack::{MANIFEST, Pack, Packs, Section, extension};
use crate::sandbox::ParsedScript;

/// How far below a pack's folder to look.
const DEPTH: usize = 3;

/// Finds what shows that a file was meant to be loaded.
type Giveaway = fn(&Arc<Source>, &Limits) -> Option<Place>;

pub(super) fn find<'a>(pack: &'a Pack, packs: &'a Packs) -> impl Iterator<Item = Diagnostic> + 'a {
    pack.folder.root.iter().flat_map(move |root| {
        let entries = WalkDir::new(root).max_depth(DEPTH).sort_by_file_name().into_iter();
        let entries = entries.filter_entry(is_worth_a_look).flatten().take(packs.limits.pack_files);
        // These files count towards no limit of the pack, so only as much again is read.
        let mut bytes_left = packs.limits.pack_megabytes.saturating_mul(MEGABYTE) as u64;
        let files = entries.filter(|entry| entry.file_type().is_file());
        files.filter_map(move |file| unloaded(file.path(), root, packs, &mut bytes_left))
    })
}

/// Tests keep files of their own, `target` is a build's, `inbox` is a class's, and a pack inside this one is not part of it.
fn is_worth_a_look(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    let is_apart = entry.file_type().is_dir()
        && (matches!(&*name, "tests" | "target" | "inbox") || entry.path().join(MANIFEST).exists());
    entry.depth() == 0 || !(name.starts_with(['.', '~']) || is_apart)
}

fn unloaded(path: &Path, root: &Path, packs: &Packs, bytes_left: &mut u64) -> Option<Diagnostic> {
    let kind = extension(path);
    // Some editors add `.txt` to whatever name they are given.
    let meant = match kind.as_str() {
        "txt" => extension(path.file_stem()?),
        "luau" => "lua".to_owned(),
        _ => kind.clone(),
    };
    let (home, giveaway): (_, Giveaway) = match meant.as_str() {
        "toml" => ("content", |source, _| first_line(source, is_section_heading)),
        "csv" => ("content", |source, _| first_line(source, is_roster_heading)),
        "lua" => ("scripts", returned_class),
        _ => return None,
    };
    if (kind == meant && path.starts_with(root.join(home))) || is_given_alone(path, packs) {
        return None;
    }
    *bytes_left = bytes_left.checked_sub(path.metadata().ok()?.len())?;
    let source = read_source(path, &packs.limits).ok()?;
    let place = giveaway(&source, &packs.limits)?;
    let hint =
        if kind == meant { format!("move it into {home}/") } else { format!("end its name with .{meant}") };
    Some(Diagnostic::warning(format!("the pack does not load `{}`", source.name)).at(&place).hint(hint))
}

fn first_line(source: &Arc<Source>, is_wanted: fn(&str) -> bool) -> Option<Place> {
    Some(source.line(source.text.lines().position(is_wanted)? + 1))
}

/// A script for `run` may define classes too, but it returns none.
fn returned_class(source: &Arc<Source>, limits: &Limits) -> Option<Place> {
    let outline = &ParsedScript::read(source, limits).ok()?.outline;
    let class = outline.named("extend").find(|mention| outline.returns && mention.is_call())?;
    Some(source.line(class.place.line()))
}

fn is_section_heading(line: &str) -> bool {
    let section = line.trim_start().strip_prefix('[').and_then(|rest| rest.split(['.', ']']).next());
    section.is_some_and(|section| section.trim().parse::<Section>().is_ok())
}

fn is_roster_heading(line: &str) -> bool {
    let line = line.to_lowercase().replace([' ', '-'], "_");
    line.contains("name") && (line.contains("max_hp") || line.contains("usage_limit"))
}

/// Whether it is loaded after all, as a `--pack` of its own.
fn is_given_alone(path: &Path, packs: &Packs) -> bool {
    let folders = packs.list.iter().map(|pack| &pack.folder).filter(|folder| folder.root.is_none());
    let files = folders.flat_map(|folder| folder.content.iter().chain(folder.scripts.values()));
    files.filter_map(|file| real_path(file.path.as_ref()?).ok()).any(|given| given == path)
}
