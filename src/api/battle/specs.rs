//! Gives the roster the scripts' classes, and its values the form that a battle keeps.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use strum::VariantArray;

use super::members::is_reserved;
use crate::api::Api;
use crate::api::class::Class;
use crate::api::convert::to_lua;
use crate::battle::{EffectSpec, Hook, Hooks, Kind, Name, Script, ScriptId, SkillSpec, StrategySpec, Value};
use crate::diagnostic::{Diagnostic, Place, Result};
use crate::pack::{Data, Key, Node, Section, Table, name_key};
use crate::roster::{ClassSpec, LoadedScripts, Roster};

type Kept<K, Spec> = RefCell<FxHashMap<K, Rc<Spec>>>;

/// The specs that hooks have asked for by name. The same name gives the same one each time.
#[derive(Default)]
pub(super) struct Specs {
    strategies: Kept<(Option<usize>, String), StrategySpec>,
    /// The tables among the params, by their text.
    tables: RefCell<FxHashMap<String, Value>>,
    /// Effects by their author, their class, their name and the params that they are not given each time.
    pub effects: Kept<(Option<usize>, usize, String), EffectSpec>,
}

impl LoadedScripts for Api {
    fn class(&self, section: Section, name: &str, submission: Option<usize>) -> Result<Rc<ClassSpec>> {
        let base = self
            .classes
            .base(section)
            .ok_or_else(|| Diagnostic::new(format!("`{section}` has no classes")))?;
        Ok(self.class_for(submission, base.family, name)?.spec.clone())
    }

    fn roster_of(&self, submission: usize) -> Option<&Roster> {
        self.submissions[submission].roster.get()
    }

    fn base_class(&self, section: Section) -> Option<Rc<ClassSpec>> {
        Some(self.classes.base(section)?.spec.clone())
    }

    fn classes(&self, submission: Option<usize>) -> Vec<Rc<ClassSpec>> {
        let is_in_view = |class: &Rc<Class>| class.submission.is_none() || class.submission == submission;
        let all = self.classes.all().into_iter().filter(is_in_view);
        all.filter(|class| class.pack.is_some() && class.has_name()).map(|class| class.spec.clone()).collect()
    }

    fn is_member(&self, name: &str) -> bool {
        is_reserved(Kind::Monster, name) || is_reserved(Kind::Skill, name)
    }

    fn name(&self, text: &str) -> Name {
        self.bridge.host.name(text)
    }

    fn value(&self, node: &Node) -> Result<Value> {
        Ok(match &node.data {
            Data::Bool(value) => Value::Bool(*value),
            Data::Number(value) => Value::Number(*value),
            Data::Text(text) => Value::Text(self.bridge.host.symbol(text)),
            Data::List(_) | Data::Table(_) => {
                let (tables, text) = (&self.bridge.specs.tables, node.to_string());
                if let Some(&known) = tables.borrow().get(&text) {
                    return Ok(known);
                }
                let table = self.constant(&to_lua(&self.sandbox, node, true)?)?.value();
                self.bridge.host.grow(text.len());
                tables.borrow_mut().insert(text, table);
                table
            }
        })
    }

    fn script(&self, class: &ClassSpec, params: &Table, author: Option<usize>) -> Result<Rc<Script>> {
        let (host, class) = (&self.bridge.host, self.classes.by_spec(class));
        let named = |(key, node): (&String, &Node)| Ok((host.name(key), self.value(node)?));
        let is_defined =
            |hook: &Hook| class.family.hooks.contains(&hook.into()) && class.overrides(hook.into()).is_some();
        // The battle answers for some of the host's keys, and a method of the class comes before one that yields.
        let is_kept_from_script = |key: &Key| {
            let has_member = || class.table.get::<mlua::Value>(key.name).is_ok_and(|member| !member.is_nil());
            ["tags", "strength", "usage_limit"].contains(&key.name) || (key.yields && has_member())
        };
        let own = params.iter().filter(|(name, _)| !class.key(name).is_some_and(is_kept_from_script));
        let script = host.intern(Script {
            id: ScriptId(0),
            class: class.id,
            type_name: host.name(&class.name),
            author,
            hooks: Hooks::of(&Hook::VARIANTS.iter().copied().filter(is_defined).collect::<Vec<_>>()),
            is_pure: class.pack.is_some() && class.table.is_readonly(),
            params: own.map(named).collect::<Result<_>>()?,
            state: class
                .state
                .iter()
                .map(|field| named(field).map(|(name, value)| (name, value.into())))
                .collect::<Result<_>>()?,
            given: Vec::new(),
        });
        self.bridge.charge(&self.sandbox).map(|()| script)
    }
}

impl Api {
    /// The skill of this name in `[skills]`.
    pub(super) fn listed_skill(&self, name: &str) -> Result<Rc<SkillSpec>> {
        self.reader().packs.content.find(Section::Skills, name)?;
        Ok(self.reader().skill(&Node::of_text(name, &Place::in_host()))?)
    }

    pub(super) fn named_strategy(&self, name: &str) -> Result<Rc<StrategySpec>> {
        let (strategies, key) = (&self.bridge.specs.strategies, (self.author.get(), name_key(name)));
        if let Some(known) = strategies.borrow().get(&key) {
            return Ok(known.clone());
        }
        let strategy = self.reader().strategy(&Node::of_text(name, &self.sandbox.running_line()?))?;
        // One that a test has defined lasts only as long as the test.
        if strategy.script.is_pure {
            strategies.borrow_mut().insert(key, strategy.clone());
        }
        Ok(strategy)
    }
}
