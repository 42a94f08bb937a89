//! What content means by a skill, an effect, a rule or a strategy: a name, or keys written in place.

use std::rc::Rc;

use super::Written;
use crate::api::Api;
use crate::api::battle::families::{EFFECT, RULES, STRATEGY};
use crate::api::class::{Class, Family};
use crate::battle::{EffectSpec, SkillSpec, StrategySpec};
use crate::diagnostic::{Diagnostic, Diagnostics, Result};
use crate::pack::{Data, Node, Section, Table};

impl Api {
    /// What a name stands for: the entry of that name, or else the class; and the keys to read it with.
    pub(crate) fn look_up(
        &self,
        family: &Family,
        section: Section,
        name: &str,
    ) -> Result<(Rc<Class>, String, Table)> {
        let Some(entry) = self.packs.content.get(section, name) else {
            let class = self.class(family, name).map_err(|fault| {
                let entries = self.packs.content.names(section).cloned();
                let names = entries
                    .chain(self.classes.named(family.name).into_iter().map(|class| class.name.clone()));
                if fault.place().is_some() { fault } else { Diagnostic::unknown(family.noun, name, names) }
            })?;
            return Ok((class.clone(), class.name.clone(), Table::new()));
        };
        Ok((self.class_of(family, entry.into(), name)?, entry.name.clone(), entry.table.clone()))
    }

    /// Reads a name, or a table whose `type` is the name and whose other keys change it.
    fn named_or_inline<T>(
        &self,
        family: &Family,
        section: Section,
        node: &Node,
        read: fn(&Api, &Class, Written) -> Result<T, Diagnostics>,
    ) -> Result<T, Diagnostics> {
        let changes = node.table().ok();
        let needs_type =
            || Diagnostic::new(format!("this {} needs the key `type`", family.noun)).at(&node.place);
        let name = changes.map_or(Ok(node), |changes| changes.get("type").ok_or_else(needs_type))?;
        let (class, name, mut table) =
            self.look_up(family, section, name.text()?).map_err(|fault| fault.at(&name.place))?;
        table.extend(changes.cloned().unwrap_or_default());
        read(self, &class, Written { name: &name, table: &table, place: &node.place })
    }

    pub(crate) fn effect(&self, node: &Node) -> Result<Rc<EffectSpec>, Diagnostics> {
        self.named_or_inline(&EFFECT, Section::Effects, node, Self::effect_spec)
    }

    pub(crate) fn rule(&self, node: &Node) -> Result<Rc<EffectSpec>, Diagnostics> {
        self.named_or_inline(&RULES, Section::Rules, node, Self::effect_spec)
    }

    pub(crate) fn strategy(&self, node: &Node) -> Result<Rc<StrategySpec>, Diagnostics> {
        self.named_or_inline(&STRATEGY, Section::Strategies, node, Self::strategy_spec)
    }

    /// A move: the name of a skill, or a skill's keys, which may extend one.
    pub(crate) fn skill(&self, node: &Node) -> Result<Rc<SkillSpec>, Diagnostics> {
        let Data::Table(keys) = &node.data else {
            return self.listed_skill(
                node.text().map_err(|_| node.expected("a skill's name, or its keys"))?,
                &node.place,
            );
        };
        let mut table = keys.clone();
        let own_name = table.shift_remove("name");
        let parent = self.packs.content.inherit(Section::Skills, &mut table)?;
        let name = match (&own_name, parent) {
            (Some(name), _) => name.text()?,
            (None, Some(parent)) => &parent.name,
            (None, None) => table.get("type").map_or(Ok("attack"), Node::text)?,
        };
        self.skill_spec(None, Written { name, table: &table, place: &node.place })
    }
}
