//! The global `Battle`, and the battles that scripts step, finish and copy.

mod knockout;
mod setup;

use std::rc::Rc;

pub(crate) use knockout::Bout;
use mlua::{
    AnyUserData, Function, IntoLua, Lua, MetaMethod, Table, UserData, UserDataMethods, UserDataRef, Value,
};

use super::held::HeldBattle;
use crate::api::Api;
use crate::battle::{Battle, Dialogue, Entity, Moment, Outcome, Side, Word};
use crate::diagnostic::{Diagnostic, Result, did_you_mean, printable};
use crate::pack::Section;
use crate::sandbox::Stack;

pub(crate) const BATTLE_FIELDS: [&str; 9] =
    ["turn", "outcome", "winner", "events", "seed", "one", "two", "actor", "field"];
pub(crate) const BATTLE_METHODS: [&str; 3] = ["step", "finish", "copy"];

struct BattleObject {
    api: Rc<Api>,
    held: Rc<HeldBattle>,
}

impl UserData for BattleObject {
    fn add_methods<M: UserDataMethods<Self>>(methods: &mut M) {
        methods.add_meta_function(MetaMethod::Index, |_, (object, name): (AnyUserData, String)| {
            Ok(object.borrow::<Self>()?.member(&object, &name)?)
        });
        methods.add_meta_function(MetaMethod::NewIndex, |_, ()| -> mlua::Result<()> {
            Err(Diagnostic::new("the fields of a battle are read-only").into())
        });
        methods.add_meta_method(MetaMethod::ToString, |_, battle, ()| {
            let battle = battle.held.read()?;
            Ok(format!("{} vs. {}", battle.status(Side::One), battle.status(Side::Two)))
        });
        methods.add_meta_method("__order", |_, battle, ()| Ok((battle.held.serial, 1u64 << 40)));
    }
}

impl BattleObject {
    fn member(&self, object: &AnyUserData, name: &str) -> Result<Value> {
        let Self { api, held } = self;
        if BATTLE_METHODS.contains(&name) {
            return Ok(api.sandbox.globals.raw_get::<Table>("Battle")?.raw_get(name)?);
        }
        let (lua, battle) = (api.sandbox.lua(), held.read()?);
        Ok(match name {
            "turn" => Value::Number(battle.turn().into()),
            "seed" => Value::Number(battle.seed() as f64),
            "outcome" => battle.outcome().map(Outcome::word).into_lua(&lua)?,
            "winner" => self.winner()?,
            "one" => self.side(Side::One)?,
            "two" => self.side(Side::Two)?,
            "actor" => {
                battle.actor().map_or(Ok(Value::Nil), |actor| held.value(api, Entity::Monster(actor)))?
            }
            "field" => held.value(api, Entity::Field)?,
            "events" => Value::Table(self.events(object, battle.events())?),
            _ => {
                let hint = did_you_mean(name, BATTLE_FIELDS.iter().chain(&BATTLE_METHODS));
                return Err(Diagnostic::new(format!("a battle has no member `{name}`")).maybe_hint(hint));
            }
        })
    }

    /// A side as it was given: a monster, or a team.
    fn side(&self, side: Side) -> Result<Value> {
        let battle = self.held.read()?;
        let lone = battle.position().members(side).next().filter(|_| battle.team(side).is_lone_monster);
        self.held.value(&self.api, lone.map_or(Entity::Side(side), Entity::Monster))
    }

    fn winner(&self) -> Result<Value> {
        self.held.read()?.outcome().and_then(Outcome::winner).map_or(Ok(Value::Nil), |side| self.side(side))
    }

    /// One list that grows, so that reading it after every step costs only the new events.
    fn events(&self, object: &AnyUserData, events: &[Moment]) -> Result<Table> {
        let lua = self.api.sandbox.lua();
        let list = object.user_value::<Option<Table>>()?.map_or_else(|| lua.create_table(), Ok)?;
        object.set_user_value(&list)?;
        list.set_readonly(false);
        for moment in events.iter().skip(list.raw_len()) {
            self.api.sandbox.spend(200)?;
            list.raw_push(json_to_lua(&lua, serde_json::to_value(moment).unwrap_or_default())?)?;
        }
        list.set_readonly(true);
        Ok(list)
    }

    /// Makes one choice, and says whether there are more.
    fn step(&self, chosen: (Value, Value)) -> Result<bool> {
        self.held.change(&self.api, |battle| {
            let chosen = self.read_choice(battle, chosen)?;
            battle.step_with(|_| chosen)?;
            Ok(battle.outcome().is_none())
        })
    }

    /// A script's choice and target, as `battle` knows them.
    fn read_choice(&self, battle: &mut Battle, chosen: (Value, Value)) -> Result<[Word; 2]> {
        if chosen.0.is_nil() && chosen.1.is_nil() {
            return Ok([Word::NIL; 2]);
        }
        let api = &self.api;
        let read = |stack: &mut Stack| Ok([api.word(stack, 1)?, api.word(stack, 2)?]);
        Dialogue::outside(battle, |battle, dialogue| {
            api.bridge.lend(battle, dialogue, || api.sandbox.run_on_stack(chosen, read))
        })
    }

    fn finish(&self) -> Result<Value> {
        self.held.change(&self.api, Battle::finish)?;
        self.winner()
    }

    fn copy(&self) -> Result<Self> {
        Ok(Self { api: self.api.clone(), held: self.held.copy(&self.api)? })
    }
}

fn json_to_lua(lua: &Lua, json: serde_json::Value) -> mlua::Result<Value> {
    Ok(match json {
        serde_json::Value::Null => Value::Nil,
        serde_json::Value::Array(items) => {
            let items: mlua::Result<Vec<_>> = items.into_iter().map(|item| json_to_lua(lua, item)).collect();
            Value::Table(lua.create_sequence_from(items?)?)
        }
        serde_json::Value::Bool(value) => Value::Boolean(value),
        serde_json::Value::Number(number) => Value::Number(number.as_f64().unwrap_or_default()),
        serde_json::Value::String(text) => text.into_lua(lua)?,
        serde_json::Value::Object(fields) => {
            let table = lua.create_table()?;
            fields.into_iter().try_for_each(|(key, value)| table.raw_set(key, json_to_lua(lua, value)?))?;
            Value::Table(table)
        }
    })
}

impl Api {
    /// Does `work`, and prints what happened in it even if it failed.
    fn narrated<T>(&self, held: &Rc<HeldBattle>, work: impl FnOnce(&mut Battle) -> Result<T>) -> Result<T> {
        held.change(self, |battle| {
            let earlier = battle.events().len();
            let result = work(battle);
            let mut lines = battle.events().iter().skip(earlier).filter_map(Moment::line);
            lines.try_for_each(|line| self.print(&printable(&line))).and(result)
        })
    }

    fn do_one_turn(&self, one: &Value, two: &Value) -> Result<()> {
        self.sandbox.refuse_if_pure("the functions of `Battle`")?;
        let (one, two) = (self.monster_seat(one)?, self.monster_seat(two)?);
        let is_together = Rc::ptr_eq(&one.0, &two.0);
        if is_together && one.1 == two.1 {
            return Err(Diagnostic::new("a monster cannot take a turn against itself"));
        }
        let is_ready = is_together
            && one.0.read().is_ok_and(|battle| {
                Side::BOTH.map(|side| battle.position().lead(side)) == [one.1, two.1]
                    && battle.outcome().is_none()
            });
        let held = if is_ready { one.0 } else { self.face_off([&one, &two])? };
        self.narrated(&held, Battle::do_one_turn)?;
        held.enter(self, |battle| {
            // No one can ask for the events of loose monsters once they have been printed.
            if battle.is_loose() {
                battle.forget_events();
            }
            Ok(())
        })
    }
}

fn battle_method<R: IntoLua + 'static>(
    api: &Rc<Api>,
    body: fn(&BattleObject, (Value, Value)) -> Result<R>,
) -> Result<Function> {
    api.function(move |_, (object, first, second): (Value, Value, Value)| {
        let battle: Option<UserDataRef<BattleObject>> =
            object.as_userdata().and_then(|object| object.borrow().ok());
        let battle = battle.ok_or_else(|| {
            Diagnostic::new("this is a method of a battle")
                .hint("call it with a colon, as in `battle:step()`")
        })?;
        body(&battle, (first, second))
    })
}

pub(super) fn install(api: &Rc<Api>) -> Result<()> {
    let new = api.function(|api, arguments| {
        let (object, seed) = api.new_battle(arguments)?;
        object.held.change(api, |battle| battle.start(seed)).map(|()| object)
    })?;
    let battle = api.function(|api, arguments| {
        let (object, seed) = api.new_battle(arguments)?;
        api.narrated(&object.held, |battle| battle.play(seed))?;
        object.winner()
    })?;
    let class = api.sandbox.lua().create_table_from([
        ("new", new),
        ("battle", battle),
        ("do_one_turn", api.function(|api, (one, two)| api.do_one_turn(&one, &two))?),
        ("teams", api.function(|api, ()| Ok(api.names_in(Section::Teams, 0..usize::MAX)))?),
        ("own_teams", api.function(|api, ()| Ok(api.names_in(Section::Teams, api.packs.own())))?),
        ("knockout", api.function(|api, ()| api.knockout_table())?),
        ("step", battle_method(api, BattleObject::step)?),
        ("finish", battle_method(api, |battle, _| battle.finish())?),
        ("copy", battle_method(api, |battle, _| battle.copy())?),
    ])?;
    api.sandbox.make_strict(&class, "Battle")?;
    Ok(api.sandbox.globals.raw_set("Battle", class)?)
}
