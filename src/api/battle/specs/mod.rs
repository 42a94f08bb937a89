//! Reads the keys of skills, effects, strategies and monsters, from content and from Lua alike.

mod names;
mod script;
mod stats;

use std::fmt::Display;
use std::rc::Rc;

pub(super) use stats::Stat;
use strum::VariantNames;

use super::families::{EFFECT, RULES, SKILL};
use crate::api::Api;
use crate::api::class::{Class, Family};
use crate::battle::{EffectSpec, MonsterSpec, Sheet, SkillSpec, Stacking, StrategySpec, Symbol, Value};
use crate::diagnostic::{Diagnostic, Diagnostics, Place, Result};
use crate::limits::exceeded;
use crate::pack::{Entry, Fields, Node, Section, Table};

/// Keys to read, for the thing of this name that is written at this place.
#[derive(Clone, Copy)]
pub(super) struct Written<'a> {
    pub name: &'a str,
    pub table: &'a Table,
    pub place: &'a Place,
}

impl<'a> From<&'a Entry> for Written<'a> {
    fn from(entry: &'a Entry) -> Self {
        Self { name: &entry.name, table: &entry.table, place: &entry.place }
    }
}

impl Api {
    /// A reader for the keys of a thing in `section`, without those that are outdated.
    fn fields<'a>(
        &self,
        what: &'a dyn Display,
        written: Written<'a>,
        section: Section,
        class: Option<&Class>,
    ) -> Fields<'a> {
        let mut fields = Fields::new(what, written.table, written.place);
        for (key, node) in written.table {
            if self.is_outdated(key, node, section, class) {
                fields.pass_over(key);
            }
        }
        if class.is_some() {
            fields.optional("type", Node::text);
        }
        fields
    }

    /// Whether an earlier pack wrote this key for a class or a stat that has since been replaced, and
    /// it no longer fits: a user's own `shield` must not break the base pack's monsters.
    fn is_outdated(&self, key: &String, node: &Node, section: Section, class: Option<&Class>) -> bool {
        let fits = |class: &Class| class.params.get(key).is_some_and(|default| node.like(default).is_ok());
        let class = class.filter(|class| !fits(class) && class.replaced.borrow().contains(key));
        let stat = self.stats().iter().find(|stat| *stat.name.text == **key);
        let stat = stat.filter(|stat| !stat.is_for(section) || stat.check(node).is_err());
        let replacer = class.and_then(|class| class.pack).or(stat.and_then(|stat| stat.redeclared_by));
        replacer.is_some_and(|pack| self.packs.is_from_before(node, pack))
    }

    /// The class that the key `type` names, which is `default` if it is left out.
    fn class_of(&self, family: &Family, written: Written, default: &str) -> Result<Rc<Class>> {
        match written.table.get("type") {
            Some(node) => {
                let name = node.text()?;
                self.class(family, name)
                    .map_err(|fault| fault.at(&node.place).maybe_hint(self.effect_hint(family, name)))
            }
            None => self.class(family, default).map_err(|fault| fault.at(written.place)),
        }
    }

    /// What to write for a skill whose `type` names an effect.
    fn effect_hint(&self, family: &Family, name: &str) -> Option<String> {
        let is_effect =
            || self.packs.content.get(Section::Effects, name).is_some() || self.classes.has(&EFFECT, name);
        (family.name == SKILL.name && is_effect()).then(|| {
            format!("`{name}` is an effect: attach it with `type = \"inflict\", effect = \"{name}\"`")
        })
    }

    /// A skill of `class`, or of the class that its `type` names.
    pub(super) fn skill_spec(
        &self,
        class: Option<Rc<Class>>,
        written: Written,
    ) -> Result<Rc<SkillSpec>, Diagnostics> {
        let class = class.map_or_else(|| self.class_of(&SKILL, written, "attack"), Ok)?;
        let what = format!("skill `{}`", written.name);
        let mut fields = self.fields(&what, written, Section::Skills, Some(&class));
        let params = class.read_params(&mut fields);
        let [strength, usage_limit] =
            ["strength", "usage_limit"].map(|key| fields.faults.keep(params[key].whole(0)).unwrap_or(0));
        let sheet =
            self.sheet(written.name, class.summary(), Section::Skills, params.get("tags"), &mut fields);
        fields.finish()?;
        Ok(Rc::new(SkillSpec { sheet, script: self.script(&class, &params)?, strength, usage_limit }))
    }

    /// An effect or a rule.
    pub(super) fn effect_spec(&self, class: &Class, written: Written) -> Result<Rc<EffectSpec>, Diagnostics> {
        let what = format!("{} `{}`", class.family.noun, written.name);
        let mut fields = self.fields(&what, written, Section::Effects, Some(class));
        let mut params = class.read_params(&mut fields);
        let is_rule = class.family.name == RULES.name;
        let priority = fields.faults.keep(params["priority"].whole(i32::MIN)).unwrap_or(0);
        let (mut turns, mut stacking, mut turn_limit) = (0, Stacking::Stack, None);
        if is_rule {
            let set = Some(&params["turn_limit"]).filter(|node| !RULES.is_default(node));
            turn_limit = set.and_then(|node| fields.faults.keep(node.whole(1))).map(i32::unsigned_abs);
        } else {
            // `self.turns` is what is left of them, not the param.
            let param = params.shift_remove("turns");
            turns = param.and_then(|node| fields.faults.keep(node.whole(0))).map_or(0, i32::unsigned_abs);
            stacking = fields.faults.keep(read_stacking(&params["stacking"])).unwrap_or_default();
        }
        let sheet =
            self.sheet(written.name, class.summary(), Section::Effects, params.get("tags"), &mut fields);
        fields.finish()?;
        Ok(Rc::new(EffectSpec {
            sheet,
            script: self.script(class, &params)?,
            priority,
            turns,
            stacking,
            is_rule,
            turn_limit,
        }))
    }

    pub(super) fn strategy_spec(
        &self,
        class: &Class,
        written: Written,
    ) -> Result<Rc<StrategySpec>, Diagnostics> {
        let what = format!("strategy `{}`", written.name);
        let mut fields = self.fields(&what, written, Section::Strategies, Some(class));
        let params = class.read_params(&mut fields);
        let sheet = self.sheet(written.name, class.summary(), Section::Strategies, None, &mut fields);
        fields.finish()?;
        Ok(Rc::new(StrategySpec { sheet, script: self.script(class, &params)? }))
    }

    /// A monster, which may have no moves until it enters a roster or a battle.
    pub(super) fn monster_spec(&self, written: Written) -> Result<MonsterSpec, Diagnostics> {
        let what = format!("monster `{}`", written.name);
        let mut fields = self.fields(&what, written, Section::Monsters, None);
        let tags = fields.optional("tags", Result::<_>::Ok);
        let monster = MonsterSpec {
            max_hp: fields.required("max_hp", |node| node.whole(1)),
            speed_score: fields.required("speed_score", Node::positive),
            moves: fields
                .optional("moves", |node| self.each(node, |item| self.skill(item)))
                .unwrap_or_default(),
            effects: fields
                .optional("effects", |node| self.each(node, |item| self.effect(item)))
                .unwrap_or_default(),
            strategy: fields.optional("strategy", |node| self.strategy(node)),
            image: fields.optional("image", |node| self.image_name(node)),
            sheet: self.sheet(written.name, "", Section::Monsters, tags, &mut fields),
        };
        fields.finish().map(|()| monster)
    }

    fn image_name(&self, node: &Node) -> Result<Symbol> {
        self.packs.image(node.text()?).map_err(|fault| fault.at(&node.place))?;
        Ok(self.door.host.symbol(node.text()?))
    }

    /// Reads each item of a list, and reports all that are wrong.
    pub(super) fn each<T>(
        &self,
        list: &Node,
        read: impl Fn(&Node) -> Result<T, Diagnostics>,
    ) -> Result<Vec<T>, Diagnostics> {
        self.check_size(list.one_or_many().len()).map_err(|fault| fault.at(&list.key_place))?;
        let mut faults = Diagnostics::default();
        let items = list.one_or_many().iter().filter_map(|item| faults.keep(read(item))).collect();
        faults.or(items)
    }

    pub(super) fn check_size(&self, items: usize) -> Result<()> {
        // Two teams of this size, each member with this many moves, is what a `SkillId` can number.
        let most = self.sandbox.limits.team_size.min(700);
        if items > most { Err(exceeded("this list is too long", "team_size", most)) } else { Ok(()) }
    }

    /// `summary` stands in for a `description` that is left out.
    fn sheet<'a>(
        &'a self,
        name: &str,
        summary: &str,
        section: Section,
        tags: Option<&Node>,
        fields: &mut Fields<'a>,
    ) -> Sheet {
        let host = &self.door.host;
        let description = host.symbol(fields.optional("description", Node::text).unwrap_or(summary));
        let tags = tags.and_then(|tags| {
            fields.faults.keep(self.each(tags, |tag| Ok(host.symbol(&tag.text()?.to_lowercase()))))
        });
        let declared = self.stats().iter().filter(|stat| stat.is_for(section));
        let stats = declared.map(|stat| {
            let node = fields.optional(&stat.name.text, |node| stat.check(node).cloned());
            let value = fields.faults.keep(self.value(node.as_ref().unwrap_or(&stat.default)));
            (stat.name.symbol, value.unwrap_or(Value::Nil))
        });
        Sheet { name: host.name(name), description, stats: stats.collect(), tags: tags.unwrap_or_default() }
    }
}

fn read_stacking(node: &Node) -> Result<Stacking> {
    let word = node.text()?;
    word.parse().map_err(|_| Diagnostic::unknown("stacking rule", word, Stacking::VARIANTS).at(&node.place))
}
