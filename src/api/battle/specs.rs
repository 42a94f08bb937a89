//! Gives the roster the scripts' classes, and its values the form that a battle keeps.

use std::rc::Rc;

use strum::VariantArray;

use super::members::is_reserved;
use crate::api::Api;
use crate::api::class::Class;
use crate::api::convert::to_lua;
use crate::battle::{Hook, Hooks, Kind, Name, Script, ScriptId, SpecId, Value};
use crate::diagnostic::{Diagnostic, Place, Result};
use crate::pack::{Data, Node, Section, Table, name_key};
use crate::roster::{ClassSpec, LoadedScripts, Roster};

/// The params that the host keeps to itself. The rest, and a skill's strength, are the script's.
const HOSTS_PARAMS: [&str; 2] = ["tags", "usage_limit"];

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
        self.door.host.name(text)
    }

    fn value(&self, node: &Node) -> Result<Value> {
        Ok(match &node.data {
            Data::Bool(value) => Value::Bool(*value),
            Data::Number(value) => Value::Number(*value),
            Data::Text(text) => Value::Text(self.door.host.symbol(text)),
            Data::List(_) | Data::Table(_) => {
                let (mut tables, text) = (self.door.tables.borrow_mut(), node.to_string());
                let index = match tables.get_index_of(&text) {
                    Some(index) => index,
                    None => {
                        self.door.host.grow(text.len());
                        tables.insert_full(text, self.sandbox.pin(to_lua(&self.sandbox, node, true)?)?).0
                    }
                };
                Value::Table(index as u32)
            }
        })
    }

    fn script(&self, class: &ClassSpec, params: &Table, _author: Option<usize>) -> Result<Rc<Script>> {
        let (host, class) = (&self.door.host, self.classes.by_spec(class));
        let named = |(key, node): (&String, &Node)| Ok((host.name(key), self.value(node)?));
        let is_defined =
            |hook: &Hook| class.family.hooks.contains(&hook.into()) && class.overrides(hook.into()).is_some();
        let own = params.iter().filter(|(key, _)| !HOSTS_PARAMS.contains(&key.as_str()));
        let script = host.intern(Script {
            id: ScriptId(0),
            class: class.id,
            type_name: host.name(&class.name),
            hooks: Hooks::of(&Hook::VARIANTS.iter().copied().filter(is_defined).collect::<Vec<_>>()),
            is_pure: class.pack.is_some() && class.table.is_readonly(),
            params: own.map(named).collect::<Result<_>>()?,
            state: class.state.iter().map(named).collect::<Result<_>>()?,
        });
        self.door.charge(&self.sandbox).map(|()| script)
    }
}

impl Api {
    /// The number of the skill of this name in `[skills]`.
    pub(super) fn numbered_skill(&self, name: &str) -> Result<SpecId> {
        let key = name_key(name);
        if let Some(&known) = self.door.listed_skills.borrow().get(&key) {
            return Ok(known);
        }
        self.packs.content.find(Section::Skills, name)?;
        let id = self.door.host.add_skill(self.reader().skill(&Node::of_text(name, &Place::in_host()))?);
        self.door.listed_skills.borrow_mut().insert(key, id);
        Ok(id)
    }
}
