//! A class as content sees it.

use std::cell::RefCell;

use super::referent::Referent;
use crate::diagnostic::Place;
use crate::pack::{Key, Keys, Section, Table};

/// A class, without its methods.
pub(crate) struct ClassSpec {
    /// Its position among all classes.
    pub id: usize,
    /// The section whose entries can have it as their `type`.
    pub section: Option<Section>,
    pub name: String,
    /// The first line of the comment above it.
    pub summary: String,
    pub declared: Declared,
    /// Where it is defined; nowhere, for a base class.
    pub place: Option<Place>,
    /// The index of its pack, unless a `run` or test file defines it.
    pub pack: Option<usize>,
    /// The number of the submission that defines it, if one does.
    pub submission: Option<usize>,
    /// The params of the classes of its name that it has replaced.
    pub replaced: RefCell<Vec<String>>,
}

/// What a class and its ancestors have said in the options of `extend`.
#[derive(Clone, Default)]
pub(crate) struct Declared {
    pub params: Table,
    pub state: Table,
    /// The params that are the host's keys. One that has yielded to the class's own is not among them.
    pub keys: Vec<&'static Key>,
    /// What the values of some params name.
    pub referents: Vec<(String, Referent)>,
}

impl std::ops::Deref for ClassSpec {
    type Target = Declared;

    fn deref(&self) -> &Declared {
        &self.declared
    }
}

impl Declared {
    /// That of a base class, whose params are `keys`.
    pub fn of_keys(keys: impl Iterator<Item = &'static Key>) -> Self {
        let keys: Vec<_> = keys.collect();
        let params = keys.iter().filter_map(|key| Some((key.name.to_owned(), key.default()?))).collect();
        Self { params, keys, ..Self::default() }
    }

    /// The host's key of this name, if that is what the param is.
    pub fn key(&self, param: &str) -> Option<&'static Key> {
        self.keys.iter().copied().find(|key| key.name == param)
    }

    /// Frees `name` for a param or a state of the class's own, if it is a key that yields.
    pub fn claim(&mut self, name: &str) {
        if self.key(name).is_some_and(|key| key.yields) {
            self.keys.retain(|key| key.name != name);
            self.params.shift_remove(name);
        }
    }

    pub fn referent(&self, param: &str) -> Option<&Referent> {
        self.referents.iter().find(|(name, _)| name == param).map(|(_, referent)| referent)
    }

    /// The host's keys among `params`. One that has yielded has its default.
    pub fn keys_in<K: Keys>(&self, params: &Table) -> K {
        K::of(|key| if self.key(key.name).is_some() { params.get(key.name).cloned() } else { key.default() })
    }
}
