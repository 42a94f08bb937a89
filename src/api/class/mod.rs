//! Classes, and the families that they belong to.

mod extend;
mod options;
mod registry;

use std::rc::Rc;

use mlua::{Table, Value};
pub(crate) use registry::Classes;

use super::Api;
use crate::diagnostic::Result;
use crate::pack::Section;
use crate::roster::ClassSpec;
use crate::sandbox::Account;

/// A base class, and all the classes that extend it.
pub(crate) struct Family {
    /// The base class's global, such as `Skill`.
    pub name: &'static str,
    /// What a member is called in a message, such as "skill type".
    pub noun: &'static str,
    /// The base class's own name as a `type`, if content may use it as it is.
    pub base_type: Option<&'static str>,
    /// What `list` says of the base class.
    pub summary: &'static str,
    /// The methods that the host calls. A near miss of one is an error.
    pub hooks: &'static [&'static str],
    /// Whether the host owns this name, so that it cannot be a param, a state or a method.
    pub is_reserved: fn(&str) -> bool,
    pub params: Params,
    /// Whether its classes in packs are frozen.
    pub is_pure: bool,
}

/// The params of a base class.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Params {
    /// The keys of the section whose entries name its classes.
    Keys(Section),
    /// Each with its default, for a family that content does not name.
    Toml(&'static str),
}

impl Family {
    pub fn is_in_battles(&self) -> bool {
        self.is_pure && self.section() != Some(Section::BookTypes)
    }

    pub fn section(&self) -> Option<Section> {
        if let Params::Keys(section) = self.params { Some(section) } else { None }
    }
}

/// What `Class.new(fields)` does.
type Construct = Rc<dyn Fn(&Rc<Api>, &Rc<Class>, Table) -> Result<Value>>;

pub(crate) struct Class {
    pub spec: Rc<ClassSpec>,
    pub family: &'static Family,
    /// Its own methods. Its metatable falls back on the parent's.
    pub table: Table,
    /// The metatable of instances that are plain tables.
    pub instances: Table,
    pub parent: Option<Rc<Class>>,
    construct: Construct,
    _memory: Account,
}

impl std::ops::Deref for Class {
    type Target = ClassSpec;

    fn deref(&self) -> &ClassSpec {
        &self.spec
    }
}

impl Class {
    /// Whether content can name it, as it cannot most base classes.
    pub fn has_name(&self) -> bool {
        self.parent.is_some() || self.family.base_type.is_some()
    }

    /// Itself, its parent, and so on up to the base class.
    pub fn lineage(&self) -> impl Iterator<Item = &Class> {
        std::iter::successors(Some(self), |class| class.parent.as_deref())
    }

    /// The method `name`, if a script defines it and not only the base class.
    pub fn overrides(&self, name: &str) -> Option<mlua::Function> {
        self.lineage().filter(|class| class.parent.is_some()).find_map(|class| class.table.raw_get(name).ok())
    }
}

/// The first line of the `---` comment that `text` ends with, or else of the one that it starts with.
pub(crate) fn summary(text: &str) -> &str {
    let upwards = text.lines().rev().skip_while(|line| line.trim().is_empty());
    let top_of_comment = upwards.take_while(|line| line.starts_with("--")).last();
    let mut candidates = top_of_comment.into_iter().chain(text.lines().next());
    candidates.find_map(|line| line.strip_prefix("--- ")).unwrap_or_default().trim()
}
