//! Changes values of content: in the loaded packs, or in the files where they are
//! written. Only the bytes of a value are replaced, so comments, layout and line ends all stay.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;

use super::cell::CellType;
use super::files::{display_name, read_bytes, write_atomically};
use super::manifest::read_documents;
use super::toml::{write_dotted, write_key, write_quoted};
use super::{Data, Entry, Node, Pack, Packs, Section, Table, cell, extension, name_key, overlay, rows};
use crate::diagnostic::{Diagnostic, Place, Result, Source, Splice};

/// Where a pack's folder gets its changes to other packs' entries.
const PATCHES: &str = "content/tuned.toml";

/// A new value for one key of an entry.
#[derive(Clone, Debug)]
pub(crate) struct Change {
    pub section: Section,
    pub name: String,
    pub key: String,
    pub value: Node,
}

impl Change {
    /// The start of an entry that makes it from a later pack. A class that `is_listed` in no entry has none to extend.
    fn patch_heading(&self, is_listed: bool) -> String {
        let parent =
            if is_listed { format!("extends = {}\n", write_quoted(&self.name)) } else { String::new() };
        format!("\n[{}.{}]\n{parent}", self.section, write_key(&self.name))
    }

    fn keys_in<'a>(&self, documents: &'a mut [Table]) -> Option<&'a mut Table> {
        let inner = |table: &'a mut Table, key: &str| match &mut table.get_mut(key)?.data {
            Data::Table(inner) => Some(inner),
            _ => None,
        };
        let heading = self.section.to_string();
        documents.iter_mut().find_map(|document| inner(inner(document, &heading)?, &self.name))
    }

    fn entry_in<'a>(&self, documents: &'a [Table]) -> Option<(&'a Node, &'a Table)> {
        let (_, entry) = entries(documents, self.section).find(|(name, _)| **name == self.name)?;
        Some((entry, entry.table().ok()?))
    }
}

/// The entries of a section as they are written, before `extends` is worked out.
fn entries(documents: &[Table], section: Section) -> impl Iterator<Item = (&String, &Node)> {
    let heading = section.to_string();
    documents.iter().filter_map(move |document| document.get(&heading)?.table().ok()).flatten()
}

/// A file and its new text, which has been read back and has the changes.
pub(crate) struct Rewrite {
    pub path: PathBuf,
    old: Arc<Source>,
    text: String,
}

/// A file, what to replace in it, and the changes that this is to make.
type Draft<'a> = (Arc<Source>, Vec<Splice>, Vec<&'a Change>);

impl Packs {
    /// The entries that the user's own packs define, and do not only patch.
    pub(crate) fn own_entries(&self, section: Section) -> impl Iterator<Item = &Entry> {
        let is_patch = |name: &str, entry: &Node| {
            let parent = entry.table().ok().and_then(|table| table.get("extends")?.text().ok());
            parent.is_some_and(|parent| name_key(parent) == name_key(name))
        };
        let written = self.own_packs().flat_map(|pack| entries(&pack.documents, section));
        let own: rustc_hash::FxHashSet<_> =
            written.filter(|(name, entry)| !is_patch(name, entry)).map(|(name, _)| name_key(name)).collect();
        self.content.entries(section).filter(move |entry| own.contains(&name_key(&entry.name)))
    }

    /// These packs as they would be if their files had `changes`. An entry that none has goes in the last.
    pub(crate) fn changed(&self, changes: &[Change]) -> Self {
        let mut list = self.list.clone();
        for change @ Change { section, name, key, value } in changes {
            let pack = self.content.get(*section, name).map_or(list.len() - 1, |entry| entry.pack);
            let documents = &mut Arc::make_mut(&mut list[pack]).documents;
            let keys = Table::from([(key.clone(), value.clone())]);
            let under =
                |key: String, inner| Table::from([(key, Node::new(Data::Table(inner), &value.place))]);
            match change.keys_in(documents) {
                Some(written) => *written = overlay(std::mem::take(written), keys),
                None => documents.push(under(section.to_string(), under(name.clone(), keys))),
            }
        }
        Self::layer(list, self.limits)
    }

    /// The files as they would be with `changes`, of which those of one entry come together.
    /// Nothing is written yet.
    pub(crate) fn rewrites(&self, changes: &[Change]) -> Result<Vec<Rewrite>> {
        let mut files: IndexMap<PathBuf, Draft> = IndexMap::new();
        let mut patched = None;
        for change in changes {
            let entry = self.content.get(change.section, &change.name);
            let own = entry.filter(|entry| self.own().contains(&entry.pack));
            let (path, source, splices) =
                match own.and_then(|entry| Some((entry, entry.place.source.path.clone()?))) {
                    Some((entry, path)) => (
                        path,
                        entry.place.source.clone(),
                        splices_in_place(&self.list[entry.pack], entry, change)?,
                    ),
                    None => {
                        let (path, source) = self.file_for_patches().ok_or_else(|| homeless(change))?;
                        let (end, heading) = (source.text.len(), change.patch_heading(entry.is_some()));
                        let is_first = patched.replace(heading.clone()).as_ref() != Some(&heading);
                        let line = write_dotted(&change.key, &change.value).join("\n") + "\n";
                        (path, source, vec![(end..end, if is_first { heading + &line } else { line })])
                    }
                };
            let (_, all_splices, made) = files.entry(path).or_insert((source, Vec::new(), Vec::new()));
            all_splices.extend(splices);
            made.push(change);
        }
        let rewrite = |(path, (old, splices, changes)): (PathBuf, Draft)| {
            let text = old.spliced(splices);
            self.read_back(&Source::new(&old.name, &text), &changes).map(|()| Rewrite { path, old, text })
        };
        files.into_iter().map(rewrite).collect()
    }

    /// The last of the user's packs that can take another entry, and which of its files.
    fn file_for_patches(&self) -> Option<(PathBuf, Arc<Source>)> {
        self.list[self.own()].iter().rev().find_map(|pack| {
            let folder = &pack.folder;
            let path = match folder.root {
                Some(_) => folder.path_inside(Path::new(PATCHES)).ok()?,
                None => folder.content.first()?.path.clone().filter(|path| extension(path) == "toml")?,
            };
            let source = folder.content.iter().find(|source| source.path.as_ref() == Some(&path)).cloned();
            let new = || Source::new(display_name(&path), "# Changes to the entries of earlier packs.\n");
            Some((path.clone(), source.unwrap_or_else(new)))
        })
    }

    fn read_back(&self, source: &Arc<Source>, changes: &[&Change]) -> Result<()> {
        let documents = read_documents(source, &self.limits, &mut 0).unwrap_or_default();
        let is_made = |change: &Change| {
            let written = change.entry_in(&documents).and_then(|(_, table)| table.get(&change.key));
            written.is_some_and(|written| is_same(written, &change.value.clone().over(Some(written))))
        };
        changes.iter().find(|change| !is_made(change)).map_or(Ok(()), |change| {
            let what = format!("cannot change `{}` of `{}` in `{}`", change.key, change.name, source.name);
            Err(Diagnostic::new(what).hint("leave out --write, and type in the value that is found"))
        })
    }

    /// Writes the files, unless one has been changed since it was loaded.
    pub(crate) fn write(&self, rewrites: &[Rewrite]) -> Result<()> {
        let with_mark = |Rewrite { path, old, text }: &Rewrite| {
            if old.path.is_none() && !path.exists() {
                return Ok(text.clone());
            }
            let bytes = read_bytes(path, &self.limits)?;
            if Source::decode(old.name.clone(), None, &bytes)?.text != old.text {
                let what = format!("`{}` has changed since it was read, so nothing was written", old.name);
                return Err(Diagnostic::new(what));
            }
            let mark = if encoding_rs::Encoding::for_bom(&bytes).is_some() { "\u{feff}" } else { "" };
            Ok(format!("{mark}{text}"))
        };
        let texts = rewrites.iter().map(with_mark).collect::<Result<Vec<_>>>()?;
        rewrites
            .iter()
            .zip(texts)
            .try_for_each(|(rewrite, text)| write_atomically(&rewrite.path, text.as_bytes()))
    }
}

fn homeless(Change { section, name, .. }: &Change) -> Diagnostic {
    Diagnostic::new(format!(
        "{} `{name}` is not yours, and you have no pack to put the change in",
        section.noun()
    ))
    .hint("make a pack with `codemon new DIR`, or give a TOML file of your own with --pack")
}

fn is_same(one: &Node, other: &Node) -> bool {
    match (&one.data, &other.data) {
        (Data::List(ones), Data::List(others)) => {
            ones.len() == others.len() && ones.iter().zip(others).all(|(one, other)| is_same(one, other))
        }
        (Data::Table(ones), Data::Table(others)) => {
            let is_shared = |(key, one)| others.get::<String>(key).is_some_and(|other| is_same(one, other));
            ones.len() == others.len() && ones.iter().all(is_shared)
        }
        _ => one.to_string() == other.to_string(),
    }
}

fn splices_in_place(pack: &Pack, entry: &Entry, change: &Change) -> Result<Vec<Splice>> {
    let mut splices = Vec::new();
    let Some((written, table)) = change.entry_in(&pack.documents) else { return Ok(splices) };
    if extension(&entry.place.source.name) != "csv" {
        set_key(written, table, &change.key, &change.value, &mut splices);
        return Ok(splices);
    }
    let old = table.get(&change.key).ok_or_else(|| {
        Diagnostic::new(format!("{entry} has no cell for `{}` to write the value in", change.key))
            .at(&entry.place)
            .hint("fill in its present value, and run this again")
    })?;
    Ok(vec![(old.place.span.clone(), cell_text(pack, old, change))])
}

/// What to write in the place of the cell `old`, in the manner of its sheet.
fn cell_text(pack: &Pack, old: &Node, change: &Change) -> String {
    let Place { source, span } = &old.place;
    let around = [source.text[span.end..].chars().next(), source.text[..span.start].chars().next_back()];
    let separator = around.into_iter().flatten().find(|sign| !matches!(sign, '\r' | '\n')).unwrap_or(',');
    let mut text = cell::write(
        &change.value.clone().over(Some(old)),
        rows::cell_type(Some(change.section), &change.key),
    );
    if change.value.number().is_ok() {
        let rows = rows::SECTIONS.iter().flat_map(|section| entries(&pack.documents, *section));
        let cells = rows.flat_map(|(_, row)| row.table()).flat_map(Table::values);
        let numbers = [old]
            .into_iter()
            .chain(cells)
            .filter(|cell| cell.number().is_ok() && Arc::ptr_eq(&cell.place.source, source));
        let own_mark =
            numbers.flat_map(|cell| cell.place.text().chars()).find(|sign| matches!(sign, '.' | ','));
        let usual_mark = cell::decimal_mark(separator);
        text = text.replace('.', &own_mark.unwrap_or(usual_mark).to_string());
        // A fourth decimal shows that the mark does not set off thousands.
        if cell::read(&text, CellType::Any, usual_mark, &old.place).is_err() {
            text.push('0');
        }
    }
    let needs_quotes = old.place.text().starts_with('"') || text.contains([separator, '"']);
    if needs_quotes { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
}

/// Replaces as little of `old` as makes it `new`.
fn set_value(old: &Node, new: &Node, splices: &mut Vec<Splice>) {
    match (&old.data, &new.data) {
        _ if is_same(old, new) => {}
        (Data::List(olds), Data::List(news)) => {
            olds.iter().zip(news).for_each(|(old, new)| set_value(old, new, splices));
        }
        (Data::Table(olds), Data::Table(news)) => {
            news.iter().for_each(|(key, new)| set_key(old, olds, key, new, splices));
        }
        // One who wrote `2.0` means a number that can have a fraction.
        (Data::Number(_), Data::Number(value)) if old.place.text().contains('.') => {
            splices.push((old.place.span.clone(), format!("{value:?}")));
        }
        _ => splices.push((old.place.span.clone(), new.to_string())),
    }
}

/// Sets a key of the table `owner`, whose keys are `keys`. A new key follows the others.
fn set_key(owner: &Node, keys: &Table, key: &str, value: &Node, splices: &mut Vec<Splice>) {
    if let Some(old) = keys.get(key) {
        return set_value(old, value, splices);
    }
    let text = &owner.place.source.text;
    let follows_its_key = |node: &&Node| {
        text.get(node.key_place.span.end..node.place.span.start).is_some_and(|gap| gap.trim() == "=")
    };
    let last = keys.values().rfind(follows_its_key);
    let pairs = write_dotted(key, value);
    let (at, new) = if owner.place.text().starts_with('{') {
        let new = pairs.join(", ");
        last.map_or((owner.place.span.start + 1, new.clone()), |last| {
            (last.place.span.end, format!(", {new}"))
        })
    } else {
        // The line before, up to its key: its indentation, and any dotted path.
        let lead = last.and_then(|last| text[..last.key_place.span.start].rsplit('\n').next());
        let line_end = owner.place.source.end_of_line(last.unwrap_or(owner).place.span.end);
        (line_end, pairs.iter().map(|pair| format!("\n{}{pair}", lead.unwrap_or_default())).collect())
    };
    splices.push((at..at, new));
}
