//! Reads skills, effects, strategies and monsters, from content and from Lua alike.

use std::fmt::Display;
use std::rc::Rc;

use strum::{VariantArray, VariantNames};

use super::families::{EFFECT, RULES, SKILL, STRATEGY};
use crate::api::Api;
use crate::api::class::{Class, Family};
use crate::api::convert::to_lua;
use crate::battle::{
    EffectSpec, Hook, Hooks, MonsterSpec, Name, Script, ScriptId, Sheet, SkillSpec, Stacking, StrategySpec,
    Symbol, Value,
};
use crate::diagnostic::{Diagnostic, Diagnostics, Place, Result};
use crate::limits::exceeded;
use crate::pack::{Data, Fields, Node, Section, Table};

/// Keys to read, for the thing of this name that is written at this place.
#[derive(Clone, Copy)]
pub(super) struct Written<'a> {
    pub name: &'a str,
    pub table: &'a Table,
    pub place: &'a Place,
}

impl<'a> From<&'a crate::pack::Entry> for Written<'a> {
    fn from(entry: &'a crate::pack::Entry) -> Self {
        Self { name: &entry.name, table: &entry.table, place: &entry.place }
    }
}

/// The params that the host keeps to itself. The rest, and a skill's strength, are the script's.
const HOSTS_PARAMS: [&str; 2] = ["tags", "usage_limit"];

impl Api {
    /// A reader for the keys of a thing in `section`. It passes over those that an earlier pack wrote
    /// for a class or a stat that has since been replaced, and that no longer fit: a user's own
    /// `shield` must not break the base pack's monsters.
    fn fields<'a>(
        &self,
        what: &'a dyn Display,
        written: Written<'a>,
        section: Section,
        class: Option<&Class>,
    ) -> Fields<'a> {
        let mut fields = Fields::new(what, written.table, written.place);
        for (key, node) in written.table {
            let misfits_class =
                class.filter(|class| class.params.get(key).is_none_or(|default| node.like(default).is_err()));
            let replacer = misfits_class
                .filter(|class| class.replaced.borrow().contains(key))
                .and_then(|class| class.pack);
            let stat =
                self.door.roster.stats.get().into_iter().flatten().find(|stat| *stat.name.text == **key);
            let redeclarer = stat
                .filter(|stat| !stat.is_for(section) || stat.check(node).is_err())
                .and_then(|stat| stat.redeclared_by);
            if replacer.or(redeclarer).is_some_and(|pack| self.packs.is_from_before(node, pack)) {
                fields.pass_over(key);
            }
        }
        if class.is_some() {
            fields.optional("type", Node::text);
        }
        fields
    }

    /// The class that the key `type` names, which is `default` if it is left out.
    fn class_of(&self, family: &Family, written: Written, default: &str) -> Result<Rc<Class>> {
        match written.table.get("type") {
            Some(node) => self.class(family, node.text()?).map_err(|fault| fault.at(&node.place)),
            None => self.class(family, default).map_err(|fault| fault.at(written.place)),
        }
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
            turn_limit = fields.faults.keep(params["turn_limit"].whole(1)).map(i32::unsigned_abs);
        } else {
            // `self.turns` is what is left of them, not the param.
            turns = params
                .shift_remove("turns")
                .and_then(|node| fields.faults.keep(node.whole(0)))
                .unwrap_or(0)
                .unsigned_abs();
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

    /// What a name stands for: the entry of that name, or else the class; and the keys to read it with.
    pub(super) fn look_up(
        &self,
        family: &Family,
        section: Section,
        name: &str,
    ) -> Result<(Rc<Class>, String, Table)> {
        let Some(entry) = self.packs.content.get(section, name) else {
            let class = self.class(family, name).map_err(|fault| {
                let entries = self.packs.content.entries(section).map(|entry| entry.name.clone());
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
        (family, section): (&Family, Section),
        node: &Node,
        read: impl FnOnce(&Class, Written) -> Result<T, Diagnostics>,
    ) -> Result<T, Diagnostics> {
        let changes = node.table().ok();
        let needs_type =
            || Diagnostic::new(format!("this {} needs the key `type`", family.noun)).at(&node.place);
        let name = changes.map_or(Ok(node), |changes| changes.get("type").ok_or_else(needs_type))?;
        let (class, name, mut table) =
            self.look_up(family, section, name.text()?).map_err(|fault| fault.at(&name.place))?;
        table.extend(changes.cloned().unwrap_or_default());
        read(&class, Written { name: &name, table: &table, place: &node.place })
    }

    pub(crate) fn effect(&self, node: &Node) -> Result<Rc<EffectSpec>, Diagnostics> {
        self.named_or_inline((&EFFECT, Section::Effects), node, |class, written| {
            self.effect_spec(class, written)
        })
    }

    pub(crate) fn rule(&self, node: &Node) -> Result<Rc<EffectSpec>, Diagnostics> {
        self.named_or_inline((&RULES, Section::Rules), node, |class, written| {
            self.effect_spec(class, written)
        })
    }

    pub(crate) fn strategy(&self, node: &Node) -> Result<Rc<StrategySpec>, Diagnostics> {
        self.named_or_inline((&STRATEGY, Section::Strategies), node, |class, written| {
            self.strategy_spec(class, written)
        })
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
        let mut name = table.shift_remove("name");
        if let Some(parent) = table.shift_remove("extends") {
            let entry = self
                .packs
                .content
                .find(Section::Skills, parent.text()?)
                .map_err(|fault| fault.at(&parent.place))?;
            table = entry.table.clone().into_iter().chain(table).collect();
            name.get_or_insert_with(|| Node::new(Data::Text(entry.name.clone()), &parent.place));
        }
        let name = name.as_ref().or(table.get("type")).map_or(Ok("attack"), Node::text)?;
        self.skill_spec(None, Written { name, table: &table, place: &node.place })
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
        let declared = self.door.roster.stats.get().into_iter().flatten().filter(|stat| stat.is_for(section));
        let stats = declared.map(|stat| {
            let node = fields.optional(&stat.name.text, |node| stat.check(node).cloned());
            let value = fields.faults.keep(self.value(node.as_ref().unwrap_or(&stat.default)));
            (stat.name.symbol, value.unwrap_or(Value::Nil))
        });
        Sheet { name: host.name(name), description, stats: stats.collect(), tags: tags.unwrap_or_default() }
    }

    fn script(&self, class: &Class, params: &Table) -> Result<Rc<Script>> {
        let host = &self.door.host;
        let named = |(key, node): (&String, &Node)| {
            Ok::<(Name, Value), Diagnostic>((host.name(key), self.value(node)?))
        };
        let is_defined =
            |hook: &Hook| class.family.hooks.contains(&hook.into()) && class.overrides(hook.into()).is_some();
        let is_pure = class.pack.is_some() && class.table.is_readonly();
        let script = Script {
            id: ScriptId(0),
            class: class.id,
            type_name: host.name(&class.name),
            hooks: Hooks::of(&Hook::VARIANTS.iter().copied().filter(is_defined).collect::<Vec<_>>()),
            is_pure,
            params: params
                .iter()
                .filter(|(key, _)| !HOSTS_PARAMS.contains(&key.as_str()))
                .map(named)
                .collect::<Result<_>>()?,
            state: class.state.iter().map(named).collect::<Result<_>>()?,
        };
        let script = host.intern(script);
        self.door.charge(&self.sandbox).map(|()| script)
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
}

fn read_stacking(node: &Node) -> Result<Stacking> {
    let word = node.text()?;
    word.parse().map_err(|_| Diagnostic::unknown("stacking rule", word, Stacking::VARIANTS).at(&node.place))
}
