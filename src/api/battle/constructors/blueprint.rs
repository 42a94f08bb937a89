//! Effects, rules and strategies as scripts give them: by name, by class, or made with `new`.

use std::rc::Rc;

use mlua::{Table, UserData, Value};

use super::take_name;
use crate::api::Api;
use crate::api::battle::families::{EFFECT, RULES, STRATEGY};
use crate::api::class::{Class, Family};
use crate::api::convert::{to_node, to_table};
use crate::battle::{EffectSpec, SpecId, StrategySpec};
use crate::diagnostic::{Diagnostic, Place, Result};
use crate::pack::{self, Node, Section};
use crate::roster::Written;

/// What `new` gives for an effect, a rule or a strategy: a class and its keys, for a battle to use.
#[derive(Clone)]
pub(crate) struct Blueprint {
    class: Rc<Class>,
    name: String,
    table: pack::Table,
}

impl UserData for Blueprint {}

impl Blueprint {
    pub fn construct(api: &Rc<Api>, class: &Rc<Class>, fields: Table) -> Result<Value> {
        let place = api.sandbox.running_line()?;
        let mut table = to_table(&api.sandbox, &fields, &place)?;
        let blueprint = Self { class: class.clone(), name: take_name(&mut table, &class.name)?, table };
        // Read now, so that a wrong key is reported where it is written.
        if class.family.name == STRATEGY.name {
            blueprint.strategy(api, &place).map(drop)?
        } else {
            blueprint.effect(api, &place).map(drop)?
        }
        api.door.host.grow(blueprint.table.values().map(Node::size).sum());
        Ok(Value::UserData(api.sandbox.lua().create_userdata(blueprint)?))
    }

    /// What a script means by a name, a class or a blueprint of this family.
    fn of(api: &Api, value: &Value, family: &'static Family, section: Section) -> Result<Self> {
        let found = match value {
            Value::String(name) => {
                let found = api.reader().look_up(section, &name.to_string_lossy())?;
                Some(Self {
                    class: api.classes.by_spec(&found.class),
                    name: found.name,
                    table: found.table.into_owned(),
                })
            }
            Value::Table(table) => api.classes.of(table).map(|class| Self {
                name: class.name.clone(),
                class,
                table: pack::Table::new(),
            }),
            Value::UserData(object) => object.borrow::<Self>().ok().map(|found| found.clone()),
            _ => None,
        };
        found.filter(|found| found.class.family.name == family.name).ok_or_else(|| {
            let (article, noun) = (if family.name == EFFECT.name { "an" } else { "a" }, family.noun);
            let found = value.type_name();
            Diagnostic::new(format!("expected the name or the class of {article} {noun}, found {found}"))
        })
    }

    fn effect(&self, api: &Api, place: &Place) -> Result<Rc<EffectSpec>> {
        Ok(api.reader().effect_spec(&self.class, Written { name: &self.name, table: &self.table, place })?)
    }

    fn strategy(&self, api: &Api, place: &Place) -> Result<Rc<StrategySpec>> {
        Ok(api
            .reader()
            .strategy_spec(&self.class, Written { name: &self.name, table: &self.table, place })?)
    }
}

impl Api {
    pub(super) fn effect_from(&self, value: &Value, place: &Place) -> Result<Rc<EffectSpec>> {
        if self.is_content(value) {
            return Ok(self.reader().effect(&to_node(&self.sandbox, value, place)?)?);
        }
        Blueprint::of(self, value, &EFFECT, Section::Effects)?.effect(self, place)
    }

    pub(crate) fn rule_from(&self, value: &Value, place: &Place) -> Result<Rc<EffectSpec>> {
        if self.is_content(value) {
            return Ok(self.reader().rule(&to_node(&self.sandbox, value, place)?)?);
        }
        Blueprint::of(self, value, &RULES, Section::Rules)?.effect(self, place)
    }

    pub(crate) fn strategy_from(&self, value: &Value, place: &Place) -> Result<Rc<StrategySpec>> {
        if self.is_content(value) {
            return Ok(self.reader().strategy(&to_node(&self.sandbox, value, place)?)?);
        }
        Blueprint::of(self, value, &STRATEGY, Section::Strategies)?.strategy(self, place)
    }

    pub(crate) fn effect_name(&self, effect: &Value) -> Result<String> {
        Ok(Blueprint::of(self, effect, &EFFECT, Section::Effects)?.name)
    }

    /// The number of the effect that `attach(effect, params)` means: the same one for the same arguments.
    pub(crate) fn effect_to_attach(
        &self,
        effect: &Value,
        params: &Value,
        place: Option<Place>,
    ) -> Result<SpecId> {
        let place = place.unwrap_or_else(Place::in_host);
        let mut blueprint = Blueprint::of(self, effect, &EFFECT, Section::Effects)?;
        match params {
            Value::Nil => {}
            Value::Table(params) => blueprint.table.extend(to_table(&self.sandbox, params, &place)?),
            _ => return Err(Diagnostic::new("the params of `attach` are a table, such as `{ turns = 3 }`")),
        }
        let keys = blueprint.table.iter().map(|(key, node)| format!("\n{key:?}={node}"));
        let key = (blueprint.class.id, keys.fold(format!("{:?}", blueprint.name), |text, key| text + &key));
        if let Some(&known) = self.door.attached.borrow().get(&key) {
            return Ok(known);
        }
        let id = self.door.host.add_effect(blueprint.effect(self, &place)?);
        self.door.host.grow(key.1.len());
        self.door.attached.borrow_mut().insert(key, id);
        Ok(id)
    }
}
