//! The files of a pack that games open by name.

use strum::Display;

use super::listing::File;
use super::name::name_key;
use super::{Pack, Packs};
use crate::diagnostic::{Diagnostic, Result, did_you_mean};

/// Each kind has a folder in `content`, whose name is its plural.
#[derive(Clone, Copy, PartialEq, Display)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Asset {
    Image,
    Sound,
    Map,
    Font,
}

impl Asset {
    /// The path below `content` of the file that a script calls `name`. With `..`, it may be in another kind's folder.
    pub fn path_of(self, name: &str) -> String {
        let folder = format!("{self}s");
        let mut parts = vec![folder.as_str()];
        for part in name.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")) {
            match parts.last() {
                Some(&last) if part == ".." && last != ".." => drop(parts.pop()),
                _ => parts.push(part),
            }
        }
        parts.join("/")
    }

    /// The name by which the teacher's packs find the file that a submission calls `name`.
    pub fn of_submission(self, number: usize, name: &str) -> String {
        self.name_of(&format!("submissions/{number}/{}", self.path_of(name)))
    }

    /// The reverse of `path_of`.
    pub fn name_of(self, path: &str) -> String {
        path.strip_prefix(&format!("{self}s/")).map_or_else(|| format!("../{path}"), str::to_owned)
    }
}

impl Packs {
    /// A file by its name, from the last pack that has it.
    pub(crate) fn asset(&self, kind: Asset, name: &str) -> Result<&File> {
        let key = name_key(&kind.path_of(name));
        if let Some((number, path)) = key.strip_prefix("submissions/").and_then(|rest| rest.split_once('/'))
            && let Some(home) = number.parse().ok().and_then(|number: usize| self.submissions.get(number))
        {
            return home.asset(kind, &kind.name_of(path));
        }
        // A monster that a submission's script has made comes with no word of whose picture it has.
        let submitted = self.submissions.iter().filter_map(|home| home.list.last());
        self.list.iter().rev().chain(submitted).find_map(|pack| pack.folder.asset(&key)).ok_or_else(|| {
            let names = || self.list.iter().rev().flat_map(|pack| pack.asset_names(kind));
            // The usual slips are a folder too many and the wrong ending.
            let stem = |name: &str| {
                name_key(name.rsplit('/').next().and_then(|file| file.split('.').next()).unwrap_or(name))
            };
            let namesake = names()
                .find(|known| stem(known) == stem(name))
                .map(|known| format!("did you mean `{known}`?"));
            let hint = namesake.or_else(|| did_you_mean(name, names()));
            Diagnostic::unknown(&kind.to_string(), name, [""; 0])
                .hint(hint.unwrap_or(format!("put it in content/{kind}s")))
        })
    }
}

impl Pack {
    pub fn asset_names(&self, kind: Asset) -> impl Iterator<Item = &str> {
        let folder = format!("{kind}s/");
        self.folder.assets.keys().filter_map(move |path| path.strip_prefix(&folder))
    }

    /// A checksum of all that can change how a game goes, whatever its line endings and wherever it is kept.
    pub fn checksum(&self, limits: &crate::limits::Limits) -> String {
        let mut sum = flate2::Crc::new();
        let mut add = |bytes: &[u8]| bytes.split(|byte| *byte == b'\r').for_each(|part| sum.update(part));
        self.documents
            .iter()
            .flatten()
            .for_each(|(key, node)| add(super::toml::write_pair(key, node).as_bytes()));
        self.folder
            .manifest
            .iter()
            .chain(self.folder.scripts.values())
            .for_each(|source| add(source.text.as_bytes()));
        self.folder.assets.values().flat_map(|file| file.bytes(limits)).for_each(|bytes| add(&bytes));
        format!("{:08x}", sum.sum())
    }

    /// Its name; or for a single file, the file's own without its folders.
    pub fn short_name(&self) -> &str {
        let is_file = self.folder.storage == super::Storage::SingleFile;
        self.name.rsplit(['/', '\\']).next().filter(|_| is_file).unwrap_or(&self.name)
    }
}
