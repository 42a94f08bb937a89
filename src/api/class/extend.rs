//! The one way to subclass: `Parent:extend(name, options)`.

use std::cell::RefCell;
use std::rc::Rc;

use mlua::{Table, Value};

use super::options::inherit;
use super::{Class, Family, Params, summary};
use crate::api::Api;
use crate::api::convert::to_table;
use crate::diagnostic::{Diagnostic, Place, Result, Source, is_near_miss};
use crate::limits::exceeded;
use crate::pack::{self, Node};
use crate::roster::{ClassSpec, Declared};
use crate::sandbox::Usage;

impl Api {
    /// Makes `methods` the base class of `family`, as a global.
    pub(crate) fn define_family(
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
        let declared = match family.params {
            Params::Keys(section) => Declared::of_keys(self.packs.content.keys(section)),
            Params::Toml(text) => {
                Declared { params: pack::toml::parse(&Source::of_host(text))?, ..Declared::default() }
            }
        };
        self.finish_class(Class {
            spec: Rc::new(ClassSpec {
                id: self.classes.next_id(),
                section: family.section(),
                name: family.base_type.unwrap_or(family.name).to_owned(),
                summary: family.summary.to_owned(),
                declared,
                place: None,
                pack: Some(0),
                submission: None,
                replaced: RefCell::default(),
            }),
            family,
            table: methods,
            instances: self.sandbox.lua().create_table()?,
            parent: None,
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
        let nesting = self.sandbox.limits.nesting;
        if parent.lineage().count() > nesting {
            return Err(exceeded("too many classes extend each other", "nesting", nesting));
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
        let declared = inherit(&parent, &options, &place, self.reader().packs)?;
        let memory = self.sandbox.account();
        let values = declared.params.values().chain(declared.state.values());
        self.sandbox.hold(&memory, 1024 + name.len() + values.map(Node::size).sum::<usize>())?;
        let class = self.finish_class(Class {
            spec: Rc::new(ClassSpec {
                id: self.classes.next_id(),
                section: parent.section,
                name,
                summary: summary(&place.source.text[..place.span.start]).chars().take(1000).collect(),
                declared,
                place: Some(place),
                pack: self.modules.loading_pack(),
                submission: self.modules.loading_submission(),
                replaced: RefCell::default(),
            }),
            family: parent.family,
            table: lua.create_table()?,
            instances: lua.create_table()?,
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
        if let Some((owner, name)) = self.classes.get(id).zip(key.as_string()) {
            let (name, place) = (
                name.to_string_lossy(),
                value.as_function().and_then(|function| self.sandbox.definition(function)),
            );
            check_member(&owner, &name, value.is_function())
                .and_then(|()| place.iter().try_for_each(|line| self.check_parameters(&owner, &name, line)))
                .map_err(|fault| fault.maybe_at(place.as_ref()))?;
        }
        Ok(class.raw_set(key, value)?)
    }

    /// Refuses a battle's hook whose `line` names its parameters one place off: its monster would hit itself.
    fn check_parameters(&self, class: &Class, name: &str, line: &Place) -> Result<()> {
        let is_battle_hook = class.family.is_in_battles() && class.family.hooks.contains(&name);
        let Some(script) = self.sandbox.script(&line.source).filter(|_| is_battle_hook) else {
            return Ok(());
        };
        let definition = script.outline.within(line).iter().find(|mention| mention.name() == name);
        let Some(Usage::Defined { parameters, has_colon }) = definition.map(|mention| &mention.usage) else {
            return Ok(());
        };
        let (fault, advice) = match Vec::from_iter(parameters.iter().map(String::as_str))[..] {
            [wrong @ ("me" | "foe"), ..] => (
                format!("`self` is not defined here, so `{wrong}` would be the {} itself", class.family.name),
                "define the method with a colon",
            ),
            [_, "self", ..] if *has_colon => (
                "`self` would be the hook's own monster here".to_owned(),
                "the colon stands for `self`, so leave it out",
            ),
            [_, "foe", ..] => (
                "`foe` would be the hook's own monster here".to_owned(),
                "a hook gets `me` first and `foe` second",
            ),
            _ => return Ok(()),
        };
        Err(Diagnostic::new(fault).hint(format!("{advice}: `function Class:{name}(me, foe)`")))
    }
}

fn check_member(class: &Class, name: &str, is_function: bool) -> Result<()> {
    let Family { name: family, hooks, is_reserved, .. } = class.family;
    if class.table.is_readonly() {
        return Err(
            Diagnostic::new("this class is frozen").hint("keep what changes in `state`, or `extend` it")
        );
    }
    if hooks.contains(&name) {
        return if is_function {
            Ok(())
        } else {
            Err(Diagnostic::new(format!("the hook `{name}` must be a function")))
        };
    }
    if is_reserved(name) {
        return Err(Diagnostic::new(format!("`{name}` belongs to {family}, and a class cannot replace it")));
    }
    if let Some(hook) = hooks.iter().find(|hook| is_function && is_near_miss(name, hook)) {
        let fault =
            Diagnostic::new(format!("`{name}` is not a hook of {family}, so it would never be called"));
        return Err(fault.hint(format!("did you mean `{hook}`?")));
    }
    Ok(())
}
