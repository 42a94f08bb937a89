//! `CodeMonster.new`, `Skill.new` and their kin: the content that scripts make themselves.

mod blueprint;

use std::ops::Range;
use std::rc::Rc;

pub(super) use blueprint::Blueprint;
use mlua::{Table, Value};

use super::handle::Handle;
use super::held::HeldBattle;
use super::members::methods;
use super::methods::method_function;
use crate::api::Api;
use crate::api::class::Class;
use crate::api::convert::{to_node, to_table};
use crate::battle::{Entity, Form, Kind, MonsterId, MonsterSpec, Sheet, SkillId, SkillSpec};
use crate::diagnostic::{Diagnostic, Place, Result};
use crate::pack::{self, Section};
use crate::roster::Written;

/// The id of a monster that has just been made.
const FIRST: MonsterId = MonsterId(0);

fn take_name(table: &mut pack::Table, default: &str) -> Result<String> {
    table.shift_remove("name").map_or(Ok(default.to_owned()), |name| name.text().map(str::to_owned))
}

impl Api {
    /// Whether `value` is content as TOML would have it, and not a class or an object.
    fn is_content(&self, value: &Value) -> bool {
        value.as_table().is_some_and(|table| self.classes.of(table).is_none())
    }

    fn skill_from(&self, value: &Value, place: &Place) -> Result<Rc<SkillSpec>> {
        match self.handle_of(value)?.and_then(|handle| handle.spot()) {
            Some((held, entity @ Entity::Skill(skill))) if held.read()?.position().has(entity) => {
                Ok(held.read()?.position().skill_spec(skill).clone())
            }
            _ if value.is_table() && !self.is_content(value) => {
                Err(Diagnostic::new("a move is a skill, not a class")
                    .hint("make one with `Class.new({ ... })`"))
            }
            _ => Ok(self.reader().skill(&to_node(&self.sandbox, value, place)?)?),
        }
    }

    /// Reads each item of a Lua list; a value that is no list is a list of one.
    pub(super) fn each_value<T>(&self, list: &Value, read: impl Fn(&Value) -> Result<T>) -> Result<Vec<T>> {
        match list {
            Value::Nil => Ok(Vec::new()),
            Value::Table(items) if self.is_content(list) && (items.raw_len() > 0 || items.is_empty()) => {
                self.reader().check_size(items.raw_len())?;
                items.sequence_values().map(|item| read(&item?)).collect()
            }
            lone => Ok(vec![read(lone)?]),
        }
    }

    /// A monster outside any battle, facing nobody.
    fn loose_monster(&self, monster: Rc<MonsterSpec>) -> Result<Rc<HeldBattle>> {
        let held = self.loose_battle([monster, self.nobody(Vec::new())]);
        held.change(self, |battle| battle.equip(FIRST).and_then(|()| battle.settle_max_hp(FIRST)))?;
        Ok(held)
    }

    /// Makes the skills among `moves` that have no owner those of the new monster, as they stand.
    fn take_over_skills(&self, monster: &Rc<HeldBattle>, moves: &Value) -> Result<()> {
        for (index, handle) in (0..).zip(self.each_value(moves, |item| self.handle_of(item))?) {
            let Some(skill) =
                handle.as_deref().and_then(Handle::held).filter(|skill| skill.is_unowned.take())
            else {
                continue;
            };
            let (source, old) = skill.spot.borrow().clone();
            let pair = (old, Entity::Skill(SkillId(index)));
            monster.change(self, |battle| {
                source.read().map(|source| battle.copy_state(&source, pair.0, pair.1, &[pair]))
            })?;
            monster.take_handles(&source, &[pair]);
        }
        Ok(())
    }

    fn nobody(&self, moves: Vec<Rc<SkillSpec>>) -> Rc<MonsterSpec> {
        let (name, description) = (self.bridge.host.name("nobody"), self.bridge.host.symbol(""));
        let sheet = Sheet { name, description, tags: Vec::new(), stats: Vec::new() };
        Rc::new(MonsterSpec {
            sheet,
            max_hp: 1,
            speed_score: 1.0,
            image: None,
            moves,
            effects: Vec::new(),
            strategy: None,
        })
    }

    fn new_monster(&self, fields: &Value) -> Result<Value> {
        self.sandbox.refuse_if_pure("`CodeMonster.new`")?;
        let usage = || {
            Diagnostic::new("`new` takes one table of keys")
                .hint("write `CodeMonster.new({ name = ..., max_hp = ... })`, with a dot")
        };
        let class: Table = self.sandbox.globals.raw_get("CodeMonster")?;
        let fields = fields.as_table().filter(|&fields| *fields != class).ok_or_else(usage)?;
        let place = self.sandbox.running_line()?;
        // These three may hold objects and classes, which content cannot.
        let plain = self.sandbox.lua().create_table_from(fields.pairs::<Value, Value>().flatten())?;
        let [moves, effects, strategy] = ["moves", "effects", "strategy"].map(|key| {
            plain
                .raw_get::<Option<Value>>(key)
                .and_then(|value| plain.raw_set(key, Value::Nil).map(|()| value))
        });
        let mut table = to_table(&self.sandbox, &plain, &place)?;
        let parent = self.packs.content.inherit(Section::Monsters, &mut table)?;
        let name = take_name(&mut table, parent.map_or("monster", |parent| &parent.name))?;
        let mut monster =
            self.reader().monster_spec(Written { name: &name, table: &table, place: &place })?;
        let moves = moves?;
        if let Some(moves) = &moves {
            monster.moves = self.each_value(moves, |item| self.skill_from(item, &place))?;
        }
        if let Some(effects) = effects? {
            monster.effects = self.each_value(&effects, |item| self.effect_from(item, &place))?;
        }
        if let Some(strategy) = strategy? {
            monster.strategy = Some(self.strategy_from(&strategy, &place)?);
        }
        let held = self.loose_monster(Rc::new(monster))?;
        self.take_over_skills(&held, &moves.unwrap_or_default())?;
        held.value(self, Entity::Monster(FIRST))
    }

    pub(super) fn names_in(&self, section: Section, packs: Range<usize>) -> Vec<String> {
        let entries = self.packs.content.entries(section).filter(|entry| !entry.is_team_only());
        entries.filter(|entry| packs.contains(&entry.pack)).map(|entry| entry.name.clone()).collect()
    }

    fn named_monster(&self, name: &Value) -> Result<Value> {
        self.sandbox.refuse_if_pure("`CodeMonster.named`")?;
        let usage = || {
            Diagnostic::new("`named` takes the name of a monster")
                .hint("write `CodeMonster.named(\"C\")`, with a dot")
        };
        let monster = self.reader().monster(&name.as_string().ok_or_else(usage)?.to_string_lossy())?;
        self.loose_monster(monster)?.value(self, Entity::Monster(FIRST))
    }
}

/// `Skill.new`: the one move of a monster that nobody sees.
pub(super) fn new_skill(api: &Rc<Api>, class: &Rc<Class>, fields: Table) -> Result<Value> {
    let place = api.sandbox.running_line()?;
    let node = to_node(&api.sandbox, &Value::Table(fields), &place)?;
    let skill = if class.parent.is_none() {
        api.reader().skill(&node)?
    } else {
        let mut table = node.table()?.clone();
        let name = take_name(&mut table, &class.name)?;
        if let Some(other) = table.get("type").filter(|other| other.text().ok() != Some(&class.name)) {
            return Err(Diagnostic::new(format!(
                "this skill is of the class `{}`, so its `type` cannot be {other}",
                class.name
            )));
        }
        api.reader().skill_spec(class, Written { name: &name, table: &table, place: &place })?
    };
    let value = api.loose_monster(api.nobody(vec![skill]))?.value(api, Entity::Skill(SkillId(0)))?;
    api.handle_of(&value)?
        .as_deref()
        .and_then(Handle::held)
        .into_iter()
        .for_each(|skill| skill.is_unowned.set(true));
    Ok(value)
}

pub(super) fn install(api: &Rc<Api>) -> Result<()> {
    let class = api.sandbox.lua().create_table()?;
    class.raw_set("new", api.function(|api, fields| api.new_monster(&fields))?)?;
    class.raw_set("named", api.function(|api, name| api.named_monster(&name))?)?;
    class.raw_set(
        "names",
        api.function(|api, ()| Ok(api.names_in(Section::Monsters, 0..api.packs.list.len())))?,
    )?;
    class.raw_set(
        "own_names",
        api.function(|api, ()| Ok(api.names_in(Section::Monsters, api.packs.own())))?,
    )?;
    for &method in methods(Kind::Monster) {
        class.raw_set(<&str>::from(method), method_function(api, method, Form::Own)?)?;
    }
    api.sandbox.make_strict(&class, "CodeMonster")?;
    Ok(api.sandbox.globals.raw_set("CodeMonster", class)?)
}
