//! Every class that exists, and which of them has each name.

use std::cell::RefCell;
use std::ffi::c_void;
use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexMap;
use mlua::Table;
use rustc_hash::FxHashMap;

use super::{Class, Family};
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::pack::{Section, name_key};
use crate::roster::ClassSpec;

/// Classes by their submission, their family and their name.
type Names = RefCell<IndexMap<(Option<usize>, &'static str, String), Rc<Class>>>;

#[derive(Default)]
pub(crate) struct Classes {
    all: RefCell<Vec<Rc<Class>>>,
    by_table: RefCell<FxHashMap<*const c_void, usize>>,
    in_packs: Names,
    /// Those that the running `run` or test file has defined.
    local: Names,
}

impl Classes {
    pub fn get(&self, id: usize) -> Option<Rc<Class>> {
        self.all.borrow().get(id).cloned()
    }

    pub fn by_spec(&self, spec: &ClassSpec) -> Rc<Class> {
        self.all.borrow()[spec.id].clone()
    }

    /// The base class of those that the entries of `section` name.
    pub fn base(&self, section: Section) -> Option<Rc<Class>> {
        self.all.borrow().iter().find(|class| class.section == Some(section)).cloned()
    }

    pub fn all(&self) -> Vec<Rc<Class>> {
        self.all.borrow().clone()
    }

    /// The class that `table` is, or is an instance of.
    pub fn of(&self, table: &Table) -> Option<Rc<Class>> {
        let id = |table: &Table| self.by_table.borrow().get(&table.to_pointer()).copied();
        self.get(id(table).or_else(|| id(&table.metatable()?))?)
    }

    /// Makes a table that has this metatable an instance of `class` too.
    pub fn add_metatable(&self, metatable: &Table, class: &Class) {
        self.by_table.borrow_mut().insert(metatable.to_pointer(), class.id);
    }

    /// The classes of a family that have a name in force.
    pub fn named(&self, family: &str) -> Vec<Rc<Class>> {
        self.in_packs.borrow().values().filter(|class| class.family.name == family).cloned().collect()
    }

    /// The packs' class of this name. If `with_local`, one that the running file has defined comes first.
    pub fn find(&self, family: &Family, name: &str, with_local: bool) -> Result<Rc<Class>> {
        let key = (None, family.name, name_key(name));
        let local = self.local.borrow().get(&key).filter(|_| with_local).cloned();
        let found = local.or_else(|| self.in_packs.borrow().get(&key).cloned());
        found.ok_or_else(|| {
            Diagnostic::unknown(family.noun, name, self.named(family.name).iter().map(|class| &class.name))
        })
    }

    /// A submission's own class of this name.
    pub fn submitted(&self, submission: usize, family: &Family, name: &str) -> Option<Rc<Class>> {
        self.in_packs.borrow().get(&(Some(submission), family.name, name_key(name))).cloned()
    }

    /// Takes back the names of the classes that are defined in a submission's `script`.
    pub fn forget_submitted(&self, script: &Arc<Source>) {
        let is_in_it =
            |class: &Class| class.place.as_ref().is_some_and(|place| Arc::ptr_eq(&place.source, script));
        self.in_packs.borrow_mut().retain(|_, class| class.submission.is_none() || !is_in_it(class));
    }

    /// Takes back the names of the classes that a `run` or test file defined.
    pub fn forget_local(&self) {
        self.local.borrow_mut().clear();
    }

    pub fn next_id(&self) -> usize {
        self.all.borrow().len()
    }

    pub(super) fn add(&self, class: Class) -> Result<Rc<Class>> {
        let class = Rc::new(class);
        self.by_table
            .borrow_mut()
            .extend([&class.table, &class.instances].map(|table| (table.to_pointer(), class.id)));
        self.all.borrow_mut().push(class.clone());
        self.claim_name(&class).map(|()| class)
    }

    /// Gives a class its name, unless a class of a later pack has it.
    fn claim_name(&self, class: &Rc<Class>) -> Result<()> {
        if !class.has_name() {
            return Ok(());
        }
        let key = (class.submission, class.family.name, name_key(&class.name));
        if class.pack.is_none() {
            self.local.borrow_mut().insert(key, class.clone());
            return Ok(());
        }
        let mut in_packs = self.in_packs.borrow_mut();
        if let Some(hidden) = in_packs.get(&(None, key.1, key.2.clone())).filter(|_| key.0.is_some()) {
            class.replaced.borrow_mut().extend(hidden.params.keys().cloned());
        }
        let holder = in_packs.entry(key).or_insert_with(|| class.clone());
        if let Some(first) =
            holder.place.as_ref().filter(|_| holder.id != class.id && holder.pack == class.pack)
        {
            let fault = Diagnostic::new(format!(
                "{} `{}` is defined twice in one pack",
                class.family.noun, class.name
            ));
            return Err(fault.related(first, "first defined here"));
        }
        // `require` can load a later pack's script before an earlier one's.
        let loser =
            if class.pack > holder.pack { std::mem::replace(holder, class.clone()) } else { class.clone() };
        if loser.id != holder.id {
            holder.replaced.borrow_mut().extend(loser.params.keys().cloned().chain(loser.replaced.take()));
        }
        Ok(())
    }
}
