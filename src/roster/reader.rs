//! What it takes to read content: the packs, the scripts that have loaded, and the roster so far.

use std::rc::Rc;

use super::stats::Stat;
use super::{ClassSpec, Roster};
use crate::battle::{Name, Script, Value};
use crate::diagnostic::{Diagnostic, Diagnostics, Place, Result};
use crate::limits::exceeded;
use crate::pack::{Entry, Node, Packs, Section, Table};

/// What reading content needs to know of the scripts.
pub(crate) trait LoadedScripts {
    /// The class that an entry of `section` means by `name`, in this submission or in none.
    fn class(&self, section: Section, name: &str, submission: Option<usize>) -> Result<Rc<ClassSpec>>;

    /// What has been read of a submission's content, once its scripts have loaded.
    fn roster_of(&self, submission: usize) -> Option<&Roster>;

    /// The class that all of a section's classes extend.
    fn base_class(&self, section: Section) -> Option<Rc<ClassSpec>>;

    /// The packs' classes, those that have been replaced included.
    fn classes(&self, submission: Option<usize>) -> Vec<Rc<ClassSpec>>;

    /// Whether scripts know this as a member of every monster or of every skill.
    fn is_member(&self, name: &str) -> bool;

    /// A text, in the form that a battle keeps.
    fn name(&self, text: &str) -> Name;

    /// A value, in the form that a battle keeps.
    fn value(&self, node: &Node) -> Result<Value>;

    /// A class with its params, in the form that a battle keeps. It looks names up as `author` does.
    fn script(&self, class: &ClassSpec, params: &Table, author: Option<usize>) -> Result<Rc<Script>>;
}

#[derive(Clone, Copy)]
pub(crate) struct Reader<'a> {
    pub packs: &'a Packs,
    pub scripts: &'a dyn LoadedScripts,
    /// None, while the scripts load.
    pub roster: Option<&'a Roster>,
    /// The submission whose names come first, if any.
    pub submission: Option<usize>,
}

/// Keys to read, for the thing of this name that is written at this place.
#[derive(Clone, Copy)]
pub(crate) struct Written<'a> {
    pub name: &'a str,
    pub table: &'a Table,
    pub place: &'a Place,
}

impl<'a> From<&'a Entry> for Written<'a> {
    fn from(entry: &'a Entry) -> Self {
        Self { name: &entry.name, table: &entry.table, place: &entry.place }
    }
}

impl<'a> Reader<'a> {
    /// Content names classes, so it is read only when all the scripts have loaded.
    pub fn roster(&self) -> Result<&'a Roster> {
        self.roster.ok_or_else(|| {
            Diagnostic::new("monsters and skills cannot be made while scripts load")
                .hint("do this in a hook, such as `on_start`")
        })
    }

    pub fn stats(&self) -> &'a [Stat] {
        self.roster.map_or(&[], |roster| &roster.stats)
    }

    /// The reader for what is written at `place`: a submission that is being marked keeps its own names.
    pub(super) fn for_place(&self, place: &Place) -> Self {
        let marked = self.packs.list.last().filter(|pack| pack.is_submission && self.submission.is_none());
        match self
            .packs
            .submissions
            .first()
            .filter(|_| marked.is_some_and(|pack| pack.folder.holds(&place.source)))
        {
            Some(packs) => Self { packs, roster: self.scripts.roster_of(0), submission: Some(0), ..*self },
            None => *self,
        }
    }

    /// Reads each item of a list, and reports all that are wrong.
    pub fn each<T>(
        &self,
        list: &Node,
        read: impl Fn(&Node) -> Result<T, Diagnostics>,
    ) -> Result<Vec<T>, Diagnostics> {
        self.check_size(list.one_or_many().len()).map_err(|fault| fault.at(&list.key_place))?;
        let mut faults = Diagnostics::default();
        let items = list.one_or_many().iter().filter_map(|item| faults.keep(read(item))).collect();
        faults.or(items)
    }

    pub fn check_size(&self, items: usize) -> Result<()> {
        let most = self.packs.limits.team_size;
        if items > most { Err(exceeded("this list is too long", "team_size", most)) } else { Ok(()) }
    }
}
