//! The one way to subclass: `Parent:extend(name, options)`.

use std::cell::RefCell;
use std::ffi::c_void;
use std::rc::Rc;

use indexmap::IndexMap;
use mlua::{Table, Value};
use rustc_hash::FxHashMap;

use super::Api;
use super::convert::to_table;
use crate::diagnostic::{Diagnostic, Place, Result, Source, is_near_miss};
use crate::pack::{self, Fields, Node, name_key};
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

/// The first line of the last `---` comment in `text`.
pub(crate) fn summary(text: &str) -> &str {
    let block = text
        .lines()
        .rev()
        .skip_while(|line| line.trim().is_empty())
        .take_while(|line| line.starts_with("--"));
    let described = block.last().into_iter().chain(text.lines().take(1));
    described.filter_map(|line| line.strip_prefix("--- ")).next().unwrap_or_default().trim()
}

/// Classes by their family and their name.
type Names = RefCell<IndexMap<(&'static str, String), Rc<Class>>>;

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

    pub fn all(&self) -> Vec<Rc<Class>> {
        self.all.borrow().clone()
    }

    /// The class that `table` is, or is an instance of.
    pub fn of(&self, table: &Table) -> Option<Rc<Class>> {
        let id = |table: &Table| self.by_table.borrow().get(&table.to_pointer()).copied();
        self.get(id(table).or_else(|| id(&table.metatable()?))?)
    }

    /// The classes of a family that have a name in force.
    pub fn named(&self, family: &str) -> Vec<Rc<Class>> {
        self.in_packs.borrow().values().filter(|class| class.family.name == family).cloned().collect()
    }

    /// A class of the packs, or first, if they are `with_local`, of the running file.
    pub(super) fn find(&self, family: &Family, name: &str, with_local: bool) -> Result<Rc<Class>> {
        let key = (family.name, name_key(name));
        let local = self.local.borrow().get(&key).filter(|_| with_local).cloned();
        let found = local.or_else(|| self.in_packs.borrow().get(&key).cloned());
        found.ok_or_else(|| {
            Diagnostic::unknown(family.noun, name, self.named(family.name).iter().map(|class| &class.name))
        })
    }

    /// Takes back the names of the classes that a `run` or test file defined.
    pub(super) fn forget_local(&self) {
        self.local.borrow_mut().clear();
    }

    fn next_id(&self) -> usize {
        self.all.borrow().len()
    }

    fn add(&self, class: Class) -> Result<Rc<Class>> {
        let class = Rc::new(class);
        self.by_table
            .borrow_mut()
            .extend([&class.table, &class.instances].map(|table| (table.to_pointer(), class.id)));
        self.all.borrow_mut().push(class.clone());
        self.name(&class).map(|()| class)
    }

    fn name(&self, class: &Rc<Class>) -> Result<()> {
        if class.parent.is_none() && class.family.base_type.is_none() {
            return Ok(());
        }
        let key = (class.family.name, name_key(&class.name));
        if class.pack.is_none() {
            self.local.borrow_mut().insert(key, class.clone());
            return Ok(());
        }
        let mut in_packs = self.in_packs.borrow_mut();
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

impl Api {
    /// Makes `methods` the base class of `family`, as a global.
    pub(super) fn define_family(
        self: &Rc<Self>,
        family: &'static Family,
        methods: Table,
        construct: impl Fn(&Rc<Api>, &Rc<Class>, Table) -> Result<Value> + 'static,
    ) -> Result<Rc<Class>> {
        methods.raw_set(
            "extend",
            self.function(|api, (parent, name, options)| api.extend(&parent, &name, &options))?,
        )?;
        self.sandbox.globals.raw_set(family.name, &methods)?;
        self.finish_class(Class {
            id: self.classes.next_id(),
            family,
            name: family.base_type.unwrap_or(family.name).to_owned(),
            table: methods,
            instances: self.sandbox.lua().create_table()?,
            parent: None,
            params: pack::toml::parse(&Source::new(format!("<{}>", family.name), family.params))?,
            state: pack::Table::new(),
            required: family.required.to_vec(),
            place: None,
            pack: Some(0),
            replaced: RefCell::default(),
            construct: Rc::new(construct),
            _memory: self.sandbox.account(),
        })
    }

    fn extend(self: &Rc<Self>, parent: &Value, name: &Value, options: &Value) -> Result<Table> {
        self.sandbox.refuse_if_pure("`extend`")?;
        let usage = |what: &str| Diagnostic::new(what).hint("write `Parent:extend(\"name\")`, with a colon");
        let parent = parent.as_table().and_then(|table| self.classes.of(table));
        let parent = parent.ok_or_else(|| usage("`extend` is a method of a class"))?;
        let name = name.as_string().ok_or_else(|| usage("a class needs a name"))?.to_string_lossy();
        if parent.lineage().count() > self.sandbox.limits.nesting {
            return Err(crate::limits::exceeded(
                "too many classes extend each other",
                "nesting",
                self.sandbox.limits.nesting,
            ));
        }
        let (lua, place) = (self.sandbox.lua(), self.sandbox.running_line()?);
        let options = match options {
            Value::Nil => pack::Table::new(),
            Value::Table(options) => to_table(&self.sandbox, options, &place)?,
            _ => {
                return Err(Diagnostic::new(
                    "the options of `extend` are a table, such as `{ params = { ... } }`",
                ));
            }
        };
        let (params, state) = inherit(&parent, &options, &place)?;
        let is_given = |key: &str| params[key].place.source.name != parent.params[key].place.source.name;
        let required = parent.required.iter().copied().filter(|key| !is_given(key)).collect();
        let memory = self.sandbox.account();
        self.sandbox.hold(
            &memory,
            1024 + name.len() + params.values().chain(state.values()).map(Node::size).sum::<usize>(),
        )?;
        let class = self.finish_class(Class {
            id: self.classes.next_id(),
            family: parent.family,
            name,
            table: lua.create_table()?,
            instances: lua.create_table()?,
            params,
            state,
            required,
            place: Some(place),
            pack: self.modules.loading_pack(),
            replaced: RefCell::default(),
            construct: parent.construct.clone(),
            parent: Some(parent),
            _memory: memory,
        })?;
        Ok(class.table.clone())
    }

    /// Gives a class its `new` and its metatables, and registers it.
    fn finish_class(self: &Rc<Self>, class: Class) -> Result<Rc<Class>> {
        let (lua, id) = (self.sandbox.lua(), class.id);
        class.table.raw_set("new", self.function(move |api, fields| api.construct(id, fields))?)?;
        class.instances.raw_set("__index", &class.table)?;
        if let Some(parent) = &class.parent {
            for metamethod in ["__shape", "__tostring"] {
                class.instances.raw_set(metamethod, parent.instances.raw_get::<Value>(metamethod)?)?;
            }
            let define =
                self.function(move |api, (class, key, value)| api.define_member(id, &class, key, value))?;
            let metatable = lua.create_table_from([("__index", &parent.table)])?;
            metatable.raw_set("__newindex", define)?;
            metatable.raw_set("__metatable", "class")?;
            class.table.set_metatable(Some(metatable))?;
        }
        class.instances.raw_set("__metatable", &class.table)?;
        self.sandbox.enrol(&class.table)?;
        self.classes.add(class)
    }

    fn construct(self: &Rc<Self>, id: usize, fields: Value) -> Result<Value> {
        self.sandbox.refuse_if_pure("`new`")?;
        let Some(class) = self.classes.get(id) else { return Ok(Value::Nil) };
        match fields {
            Value::Nil => (class.construct)(self, &class, self.sandbox.lua().create_table()?),
            Value::Table(fields) if fields != class.table => (class.construct)(self, &class, fields),
            _ => Err(Diagnostic::new("`new` takes one table of keys")
                .hint("write `Class.new({ key = value })`, with a dot")),
        }
    }

    /// What `Class.key = value` does the first time: it catches a misspelt hook on the spot.
    fn define_member(&self, id: usize, class: &Table, key: Value, value: Value) -> Result<()> {
        let family = self.classes.get(id).map(|class| class.family);
        if let (Some(family), Some(name)) = (family, key.as_string().map(|name| name.to_string_lossy())) {
            let place = value.as_function().and_then(|function| self.sandbox.definition(function));
            let refuse = |fault: Diagnostic| Err(place.iter().fold(fault, Diagnostic::at));
            if class.is_readonly() {
                return refuse(
                    Diagnostic::new("this class is frozen")
                        .hint("keep what changes in `state`, or `extend` it"),
                );
            } else if family.hooks.contains(&name.as_str()) {
                if !value.is_function() {
                    return refuse(Diagnostic::new(format!("the hook `{name}` must be a function")));
                }
            } else if (family.is_reserved)(&name) {
                return refuse(Diagnostic::new(format!(
                    "`{name}` belongs to {}, and a class cannot replace it",
                    family.name
                )));
            } else if let Some(hook) =
                family.hooks.iter().find(|hook| value.is_function() && is_near_miss(&name, hook))
            {
                let fault = Diagnostic::new(format!(
                    "`{name}` is not a hook of {}, so it would never be called",
                    family.name
                ));
                return refuse(fault.hint(format!("did you mean `{hook}`?")));
            }
        }
        Ok(class.raw_set(key, value)?)
    }
}

/// The params and state of a child of `parent`. Any other option is a new default for a param.
fn inherit(parent: &Class, options: &pack::Table, place: &Place) -> Result<(pack::Table, pack::Table)> {
    let (mut params, mut state) = (parent.params.clone(), parent.state.clone());
    let mut fields = Fields::new(&"`extend`", options, place);
    let added = [fields.optional("params", Node::table), fields.optional("state", Node::table)];
    for (key, default) in &parent.params {
        if let Some(node) = fields.optional(key, |node| node.like(default)) {
            params.insert(key.clone(), node.clone());
        }
    }
    fields.finish()?;
    for (key, node) in added[0].into_iter().flatten() {
        parent.params.get(key).map(|default| node.like(default)).transpose()?;
        params.insert(key.clone(), node.clone());
    }
    state.extend(added[1].into_iter().flatten().map(|(key, node)| (key.clone(), node.clone())));
    let is_taken = |key: &&String| (parent.family.is_reserved)(key) && !parent.params.contains_key(*key);
    if let Some(key) = params.keys().chain(state.keys()).find(is_taken) {
        return Err(Diagnostic::new(format!(
            "`{key}` belongs to {}: choose another name",
            parent.family.name
        )));
    }
    if let Some(key) = state.keys().find(|key| params.contains_key(*key)) {
        return Err(Diagnostic::new(format!("`{key}` is in both `params` and `state`")));
    }
    let is_table =
        |(_, node): &(&String, &Node)| matches!(node.data, pack::Data::List(_) | pack::Data::Table(_));
    match state.iter().find(is_table).filter(|_| parent.family.is_pure) {
        Some((key, _)) => Err(Diagnostic::new(format!("the state `{key}` is a table"))
            .hint("state holds numbers, booleans, strings and handles")),
        None => Ok((params, state)),
    }
}
