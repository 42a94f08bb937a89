//! The teacher's packs and the submissions together, each with its own names.
//!
//! A submission sees its own names before the teacher's and the base's, as it would at home. The
//! teacher's packs see none of a submission's in a contest. In marking they see those that they lack
//! themselves, and those that the [`Assignment`] asks for.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use strum::VariantArray;

use super::assignment::{Assignment, last_part};
use super::{Data, Entry, Folder, Node, Pack, Packs, Section, name_key};
use crate::diagnostic::{Diagnostic, Diagnostics, Result};

impl Packs {
    /// These packs, ready to mark submissions: without the entries that are the students' to write.
    pub(crate) fn for_marking(&self) -> Self {
        let listed = self.list.iter().flat_map(|pack| pack.manifest.assignment.one_or_many());
        let listed: FxHashSet<_> = listed.flat_map(Node::text).map(name_key).collect();
        let tests = self.own_packs().flat_map(|pack| &pack.folder.tests).filter(|_| listed.is_empty());
        let words = tests.flat_map(|test| test.text.split(['"', '\'']));
        let quoted = words.map(|word| name_key(last_part(word))).collect();
        let mut list = self.list.clone();
        for document in list.iter_mut().flat_map(|pack| &mut Arc::make_mut(pack).documents) {
            for entries in document.values_mut() {
                if let Data::Table(entries) = &mut entries.data {
                    entries.retain(|name, _| !listed.contains(&name_key(name)));
                }
            }
        }
        Self { assignment: Some(Arc::new(Assignment { listed, quoted })), ..Self::layer(list, self.limits) }
    }

    /// These packs as the teacher's tests see them with `submission`, or with nothing handed in.
    pub(crate) fn marking(&self, submission: Option<&Arc<Pack>>) -> Self {
        let nothing =
            || Arc::new(Pack::submitted(Folder::default(), "", &self.limits, &mut Diagnostics::default()));
        let home = self.home_of(submission.cloned().unwrap_or_else(nothing));
        let (mut content, champion) = (self.content.clone(), home.champion().ok());
        let own = Section::VARIANTS.iter().flat_map(|&section| home.content.entries(section));
        for entry in champion.into_iter().chain(own).filter(|entry| entry.pack == self.list.len()) {
            if !self.has_namesake(entry) {
                content.insert(entry.clone());
            } else if entry.section == Section::Monsters {
                content.insert(Entry { name: format!("{} (submitted)", entry.name), ..entry.clone() });
            }
        }
        Self {
            list: home.list.clone(),
            content,
            submissions: vec![Arc::new(home)],
            is_plain_base: false,
            ..self.clone()
        }
    }

    fn has_namesake(&self, entry: &Entry) -> bool {
        let sides = [Section::Monsters, Section::Teams];
        let sections = if sides.contains(&entry.section) { &sides[..] } else { &[entry.section] };
        sections.iter().any(|&section| self.content.get(section, &entry.name).is_some())
    }

    /// These packs as `submission` sees them.
    pub(crate) fn home_of(&self, submission: Arc<Pack>) -> Self {
        let list = self.list.iter().cloned().chain([submission]).collect();
        Self { assignment: self.assignment.clone(), ..Self::layer(list, self.limits) }
    }

    /// The packs that no student has handed in.
    pub(crate) fn teachers(&self) -> &[Arc<Pack>] {
        &self.list[..self.list.iter().take_while(|pack| !pack.is_submission).count()]
    }

    /// The monster or team that the last pack enters in a contest.
    pub(crate) fn champion(&self) -> Result<&Entry> {
        let last = self.list.len() - 1;
        let own = |section| self.content.entries(section).filter(move |entry| entry.pack == last);
        let Some(name) = &self.list[last].manifest.champion else {
            let position = |entry: &&Entry| {
                let file = self.list[last]
                    .folder
                    .content
                    .iter()
                    .position(|file| Arc::ptr_eq(file, &entry.place.source));
                (file, entry.place.span.start)
            };
            return own(Section::Monsters)
                .min_by_key(position)
                .ok_or_else(|| Diagnostic::new("it has no monster"));
        };
        let (text, sides) = (name.text()?, || own(Section::Monsters).chain(own(Section::Teams)));
        sides().find(|entry| name_key(&entry.name) == name_key(text)).ok_or_else(|| {
            Diagnostic::unknown("its champion", text, sides().map(|entry| &entry.name)).at(&name.place)
        })
    }
}
