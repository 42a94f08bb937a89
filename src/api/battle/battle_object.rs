//! The global `Battle`, and the battles that scripts step, finish and copy.

use std::rc::Rc;

use mlua::{AnyUserData, IntoLua, Lua, MetaMethod, Table, UserData, UserDataMethods, UserDataRef, Value};

use super::constructors::check_has_moves;
use super::session::Session;
use super::stage::{Seat, Stage, face_off, seat, spec_at};
use crate::api::Api;
use crate::api::difference::number;
use crate::battle::{
    Battle, Dialogue, Entity, Kind, Moment, MonsterSpec, Outcome, Relocation, Side, Team, Terms,
};
use crate::diagnostic::{Diagnostic, Result, did_you_mean, printable};
use crate::sandbox::{View, names};

pub(crate) const BATTLE_FIELDS: [&str; 9] =
    ["turn", "outcome", "winner", "events", "seed", "one", "two", "actor", "field"];
pub(crate) const BATTLE_METHODS: [&str; 3] = ["step", "finish", "copy"];

struct BattleObject {
    api: Rc<Api>,
    stage: Rc<Stage>,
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
            let battle = battle.stage.read()?;
            Ok(format!("{} vs. {}", battle.status(Side::One), battle.status(Side::Two)))
        });
        methods.add_meta_method("__order", |_, battle, ()| {
            Ok((battle.stage.serial << 16, u64::from(u32::MAX) << 17))
        });
    }
}

impl BattleObject {
    fn member(&self, object: &AnyUserData, name: &str) -> Result<Value> {
        let Self { api, stage } = self;
        if BATTLE_METHODS.contains(&name) {
            return Ok(api.sandbox.globals.raw_get::<Table>("Battle")?.raw_get(name)?);
        }
        let (lua, battle) = (api.sandbox.lua(), stage.read()?);
        Ok(match name {
            "turn" => Value::Number(battle.turn().into()),
            "seed" => Value::Number(battle.seed() as f64),
            "outcome" => battle.outcome().map(Outcome::word).into_lua(&lua)?,
            "winner" => self.winner()?,
            "one" => self.side(Side::One)?,
            "two" => self.side(Side::Two)?,
            "actor" if battle.outcome().is_some() => Value::Nil,
            "actor" => api.held(stage, Entity::Monster(battle.active[battle.next_to_act()]))?,
            "field" => api.held(stage, Entity::Field)?,
            "events" => Value::Table(self.events(object, battle.events())?),
            _ => {
                let hint = did_you_mean(name, BATTLE_FIELDS.iter().chain(&BATTLE_METHODS));
                return Err(Diagnostic::new(format!("a battle has no member `{name}`")).maybe_hint(hint));
            }
        })
    }

    /// A side as it was given: a monster, or a team.
    fn side(&self, side: Side) -> Result<Value> {
        let battle = self.stage.read()?;
        self.api.held(
            &self.stage,
            if battle.teams[side].is_lone_monster {
                Entity::Monster(battle.active[side])
            } else {
                Entity::Side(side)
            },
        )
    }

    fn winner(&self) -> Result<Value> {
        self.stage.read()?.outcome().and_then(Outcome::winner).map_or(Ok(Value::Nil), |side| self.side(side))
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

    /// Plays one turn, and says whether there are more.
    fn step(&self, choice: Value) -> Result<bool> {
        let Self { api, stage } = self;
        stage.change(api, |battle| {
            let mut chosen = Ok(crate::battle::Value::Nil);
            if !choice.is_nil() {
                Dialogue::outside(battle, |battle, dialogue| {
                    let read = |stack: &mut crate::sandbox::Stack| {
                        let answer = Session::current(api).answer_from(&View::new(stack, 1))?;
                        chosen = api
                            .door
                            .with(|battle, dialogue| dialogue.value_of(battle, answer))
                            .unwrap_or(Ok(crate::battle::Value::Nil));
                        Ok(())
                    };
                    api.door.lend(battle, dialogue, || api.sandbox.with_stack::<()>(&choice, read))
                })?;
            }
            battle.step_with(chosen?)?;
            Ok(battle.outcome().is_none())
        })
    }

    fn finish(&self) -> Result<Value> {
        self.stage.change(&self.api, Battle::finish)?;
        self.winner()
    }
}

fn json_to_lua(lua: &Lua, json: serde_json::Value) -> mlua::Result<Value> {
    Ok(match json {
        serde_json::Value::Null | serde_json::Value::Array(_) => Value::Nil,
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

/// A side, and where those of its members are that a script has handles to.
struct Entrant {
    team: Team,
    seats: Vec<Option<Seat>>,
}

impl Api {
    fn monster_seat(&self, value: &Value) -> Result<Seat> {
        let handle = self.handle_of(value)?.filter(|handle| handle.kind() == Kind::Monster);
        let wrong = || {
            Diagnostic::new(format!("expected a monster, found {}", value.type_name()))
                .hint("the functions of `Battle` are called with a dot")
        };
        let seat = handle.as_deref().and_then(seat).ok_or_else(wrong)?;
        check_has_moves(&*spec_at(&seat)?).map(|()| seat)
    }

    fn member(&self, value: &Value) -> Result<(Rc<MonsterSpec>, Option<Seat>)> {
        if let Value::String(name) = value {
            let entry = self.packs.content.find(crate::pack::Section::Monsters, &name.to_string_lossy())?;
            return Ok((self.team(&entry.name)?.members[0].clone(), None));
        }
        let seat = self.monster_seat(value)?;
        Ok((spec_at(&seat)?, Some(seat)))
    }

    /// A monster, the name of a monster or a team, or a list of monsters that may have a `name`.
    fn entrant(&self, value: &Value) -> Result<Entrant> {
        match value {
            Value::String(name) => {
                Ok(Entrant { team: self.team(&name.to_string_lossy())?, seats: Vec::new() })
            }
            Value::Table(list) if list.raw_len() > 0 => {
                let (members, seats): (Vec<_>, _) =
                    self.each_value(value, |item| self.member(item))?.into_iter().unzip();
                let name = list
                    .raw_get::<Option<String>>("name")?
                    .unwrap_or_else(|| format!("Team {}", members[0].sheet.name.text));
                Ok(Entrant {
                    team: Team { name: self.door.host.name(&name), members, is_lone_monster: false },
                    seats,
                })
            }
            _ => self
                .member(value)
                .map(|(monster, seat)| Entrant { team: Team::lone(monster), seats: vec![seat] }),
        }
    }

    fn read_options(&self, options: &Table, terms: &mut Terms) -> Result<Option<u64>> {
        const KEYS: [&str; 3] = ["rules", "seed", "strategy"];
        if let Some(key) = names(options).into_iter().filter(|key| !KEYS.contains(&key.as_str())).min() {
            return Err(Diagnostic::new(format!("a battle takes no option `{key}`"))
                .maybe_hint(did_you_mean(&key, KEYS)));
        }
        let (rules, strategy) =
            (options.raw_get::<Option<Value>>("rules")?, options.raw_get::<Option<Value>>("strategy")?);
        if rules.is_some() || strategy.is_some() {
            let place = self.sandbox.running_line()?;
            if let Some(rules) = rules {
                terms.rules = self.each_value(&rules, |rule| self.rule_from(rule, &place))?;
            }
            terms.force(&self.each_value(&strategy.unwrap_or_default(), |strategy| {
                self.strategy_from(strategy, &place)
            })?)?;
        }
        let is_seed = |seed: &f64| seed.fract() == 0.0 && (0.0..=2f64.powi(53)).contains(seed);
        let seed = options.raw_get::<Option<Value>>("seed")?.map(|seed| number(&seed).filter(is_seed));
        seed.map(|seed| {
            seed.map(|seed| seed as u64)
                .ok_or_else(|| Diagnostic::new("a seed is a whole number of 0 or more"))
        })
        .transpose()
    }

    /// A battle that has yet to start, and the seed to start it with.
    fn new_battle(
        self: &Rc<Self>,
        (one, two, options): (Value, Value, Option<Value>),
    ) -> Result<(BattleObject, u64)> {
        self.sandbox.refuse_if_pure("the functions of `Battle`")?;
        // Setting one up costs about as much as this many turns.
        self.sandbox.spend_turns(30)?;
        let (entrants, mut terms) = ([self.entrant(&one)?, self.entrant(&two)?], self.terms());
        let not_a_table = || Diagnostic::new("the options of a battle are a table, such as `{ seed = 7 }`");
        let seed = options
            .map(|options| self.read_options(options.as_table().ok_or_else(not_a_table)?, &mut terms))
            .transpose()?
            .flatten();
        let battle = Battle::new(
            self.door.host.clone(),
            entrants.each_ref().map(|entrant| entrant.team.clone()),
            &terms,
            true,
        );
        let seats = Side::BOTH.into_iter().flat_map(|side| battle.members(side).zip(&entrants[side].seats));
        let seats: Vec<_> = seats.filter_map(|(to, seat)| Some((to, seat.as_ref()?))).collect();
        let stage = Stage::new(self, battle, seed.is_none());
        for (index, &(to, (source, from))) in seats.iter().enumerate() {
            // One that is entered twice fights a copy of itself.
            if !seats[..index]
                .iter()
                .any(|(_, (other, monster))| Rc::ptr_eq(other, source) && monster == from)
            {
                let relocation = Relocation::new((&*source.read()?, *from), (&*stage.read()?, to));
                stage.take_handles(source, &relocation);
            }
        }
        let seed = seed.map_or_else(|| self.dice.borrow(|dice| dice.next_seed()), Ok)?;
        Ok((BattleObject { api: self.clone(), stage }, seed))
    }

    /// Does `work`, and prints what happened in it even if it failed.
    fn narrated<T>(&self, stage: &Rc<Stage>, work: impl FnOnce(&mut Battle) -> Result<T>) -> Result<T> {
        stage.change(self, |battle| {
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
            && one.0.read().is_ok_and(|battle| battle.active == [one.1, two.1] && battle.outcome().is_none());
        let stage = if is_ready { one.0 } else { face_off(self, [&one, &two])? };
        self.narrated(&stage, Battle::do_one_turn)?;
        stage.enter(self, |battle| Ok(battle.forget_events_on_a_bench()))
    }
}

fn battle_method<A: mlua::FromLua + 'static, R: IntoLua>(
    api: &Rc<Api>,
    body: fn(&BattleObject, A) -> Result<R>,
) -> Result<mlua::Function>
where
    R: 'static,
{
    api.function(move |_, (object, argument): (Value, A)| {
        let battle: Option<UserDataRef<BattleObject>> =
            object.as_userdata().and_then(|object| object.borrow().ok());
        let battle = battle.ok_or_else(|| {
            Diagnostic::new("this is a method of a battle")
                .hint("call it with a colon, as in `battle:step()`")
        })?;
        body(&battle, argument)
    })
}

pub(super) fn install(api: &Rc<Api>) -> Result<()> {
    let class = api.sandbox.lua().create_table()?;
    class.raw_set(
        "new",
        api.function(|api, arguments| {
            let (object, seed) = api.new_battle(arguments)?;
            object.stage.change(api, |battle| battle.start(seed)).map(|()| object)
        })?,
    )?;
    class.raw_set(
        "battle",
        api.function(|api, arguments| {
            let (object, seed) = api.new_battle(arguments)?;
            api.narrated(&object.stage, |battle| battle.play(seed))?;
            object.winner()
        })?,
    )?;
    class.raw_set("do_one_turn", api.function(|api, (one, two)| api.do_one_turn(&one, &two))?)?;
    class.raw_set("step", battle_method(api, BattleObject::step)?)?;
    class.raw_set("finish", battle_method(api, |battle, _: Value| battle.finish())?)?;
    class.raw_set(
        "copy",
        battle_method(api, |battle, _: Value| {
            Ok(BattleObject { api: battle.api.clone(), stage: battle.stage.copy(&battle.api)? })
        })?,
    )?;
    api.sandbox.make_strict(&class, "Battle")?;
    Ok(api.sandbox.globals.raw_set("Battle", class)?)
}
