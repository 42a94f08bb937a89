//! Classes, and the families that they belong to.

mod extend;
mod registry;

use std::cell::RefCell;
use std::rc::Rc;

use mlua::{Table, Value};
pub(crate) use registry::Classes;

use super::Api;
use crate::diagnostic::{Place, Result, Source};
use crate::pack::{self, Fields, Node};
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
    /// The base class's params and their defaults, as TOML.
    pub params: &'static str,
    /// Params whose default gives only the type: content or a subclass must give the value.
    pub required: &'static [&'static str],
    /// Whether its classes in packs are frozen.
    pub is_pure: bool,
}

impl Family {
    /// The base class's params, whose places name it where others name a file.
    fn defaults(&self) -> Result<pack::Table> {
        Ok(pack::toml::parse(&Source::new(format!("<{}>", self.name), self.params))?)
    }

    /// Whether `param` is one of those, which no class or entry has set.
    pub fn is_default(&self, param: &Node) -> bool {
        param.place.source.name.strip_prefix('<').and_then(|name| name.strip_suffix('>')) == Some(self.name)
    }
}

/// What `Class.new(fields)` does.
type Construct = Rc<dyn Fn(&Rc<Api>, &Rc<Class>, Table) -> Result<Value>>;

pub(crate) struct Class {
    /// Its position among all classes.
    pub id: usize,
    pub family: &'static Family,
    pub name: String,
    /// Its own methods. Its metatable falls back on the parent's.
    pub table: Table,
    /// The metatable of instances that are plain tables.
    pub instances: Table,
    pub parent: Option<Rc<Class>>,
    pub params: pack::Table,
    pub state: pack::Table,
    required: Vec<&'static str>,
    /// Where it is defined; nowhere, for a base class.
    pub place: Option<Place>,
    /// The index of its pack, unless a `run` or test file defines it.
    pub pack: Option<usize>,
    /// The params of the classes of its name that it has replaced.
    pub replaced: RefCell<Vec<String>>,
    construct: Construct,
    _memory: Account,
}

impl Class {
    /// Its params: the keys that `fields` gives, each of its default's type, over the defaults.
    pub fn read_params<'a>(&'a self, fields: &mut Fields<'a>) -> pack::Table {
        let params = self.params.iter().map(|(key, default)| {
            let given = if self.required.contains(&key.as_str()) {
                fields.required(key, |node| node.like(default).map(Some))
            } else {
                fields.optional(key, |node| node.like(default))
            };
            (key.clone(), given.unwrap_or(default).clone())
        });
        params.collect()
    }

    /// Itself, its parent, and so on up to the base class.
    pub fn lineage(&self) -> impl Iterator<Item = &Class> {
        std::iter::successors(Some(self), |class| class.parent.as_deref())
    }

    /// The method `name`, if a script defines it and not only the base class.
    pub fn overrides(&self, name: &str) -> Option<mlua::Function> {
        self.lineage().filter(|class| class.parent.is_some()).find_map(|class| class.table.raw_get(name).ok())
    }

    /// The first line of the comment above it.
    pub fn summary(&self) -> &str {
        self.place
            .as_ref()
            .map_or(self.family.summary, |place| summary(&place.source.text[..place.span.start]))
    }
}

/// The first line of the `---` comment that `text` ends with, or else of the one that it starts with.
pub(crate) fn summary(text: &str) -> &str {
    let upwards = text.lines().rev().skip_while(|line| line.trim().is_empty());
    let top_of_comment = upwards.take_while(|line| line.starts_with("--")).last();
    let mut candidates = top_of_comment.into_iter().chain(text.lines().next());
    candidates.find_map(|line| line.strip_prefix("--- ")).unwrap_or_default().trim()
}
