//! Effects, rules and strategies as scripts give them: by name, by class, or made with `new`.

use std::rc::Rc;

use mlua::{Table, UserData, Value};

use super::take_name;
use crate::api::Api;
use crate::api::class::Class;
use crate::api::convert::{to_node, to_table};
use crate::battle::{EffectSpec, Script, StrategySpec, Symbol, Word};
use crate::diagnostic::{Diagnostic, Place, Result};
use crate::pack::{self, Data, Node, Section};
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
        if class.section == Some(Section::Strategies) {
            blueprint.strategy(api, &place).map(drop)?
        } else {
            blueprint.effect(api, &place).map(drop)?
        }
        api.bridge.host.grow(blueprint.table.values().map(Node::size).sum());
        Ok(Value::UserData(api.sandbox.lua().create_userdata(blueprint)?))
    }

    /// What a script means by a name, a class or a blueprint of this section.
    fn of(api: &Api, value: &Value, section: Section) -> Result<Self> {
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
        found.filter(|found| found.class.section == Some(section)).ok_or_else(|| {
            let (article, noun) = (if section == Section::Effects { "an" } else { "a" }, section.noun());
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
        Blueprint::of(self, value, Section::Effects)?.effect(self, place)
    }

    pub(crate) fn rule_from(&self, value: &Value, place: &Place) -> Result<Rc<EffectSpec>> {
        if self.is_content(value) {
            return Ok(self.reader().rule(&to_node(&self.sandbox, value, place)?)?);
        }
        Blueprint::of(self, value, Section::Rules)?.effect(self, place)
    }

    pub(crate) fn strategy_from(&self, value: &Value, place: &Place) -> Result<Rc<StrategySpec>> {
        if self.is_content(value) {
            return Ok(self.reader().strategy(&to_node(&self.sandbox, value, place)?)?);
        }
        Blueprint::of(self, value, Section::Strategies)?.strategy(self, place)
    }

    /// The name of the effect, or if it `may_be_rule` of the rule, that a script means.
    pub(crate) fn effect_name(&self, effect: &Value, may_be_rule: bool) -> Result<Symbol> {
        let rule = || Blueprint::of(self, effect, Section::Rules).ok().filter(|_| may_be_rule);
        self.symbol(&Blueprint::of(self, effect, Section::Effects).or_else(|fault| rule().ok_or(fault))?.name)
    }

    /// The effect that `attach(effect, params)` means, and the numbers that go with it: its turns or
    /// nil, and the params that its script is given. Numbers apart, the same arguments give the same spec.
    pub(crate) fn effect_to_attach(
        &self,
        effect: &Value,
        params: &Value,
        place: impl FnOnce() -> Option<Place>,
    ) -> Result<(Rc<EffectSpec>, Vec<Word>)> {
        let place = place().unwrap_or_else(Place::in_host);
        let mut blueprint = Blueprint::of(self, effect, Section::Effects)?;
        let mut params = match params {
            Value::Nil => pack::Table::new(),
            Value::Table(params) => to_table(&self.sandbox, params, &place)?,
            _ => return Err(Diagnostic::new("the params of `attach` are a table, such as `{ turns = 3 }`")),
        };
        let turns = params.get("turns").and_then(|turns| turns.whole(0).ok());
        let (class, mut given, mut numbers) =
            (&blueprint.class, Vec::new(), vec![Word::maybe(turns.map(Word::number))]);
        params.retain(|name, node| {
            let is_free = |default: &Node| {
                default.number().is_ok() && class.key(name).is_none() && class.referent(name).is_none()
            };
            match node.data {
                Data::Number(number) if class.params.get(name).is_some_and(is_free) => {
                    given.push(self.bridge.host.name(name));
                    numbers.push(Word::number(number));
                    false
                }
                _ => name != "turns" || turns.is_none(),
            }
        });
        blueprint.table.extend(params);
        let keys = blueprint.table.iter().map(|(key, node)| format!("\n{key:?}={node}"));
        let keys = keys.chain(given.iter().map(|name| format!("\n{:?}", name.text)));
        let key = (
            self.author.get(),
            blueprint.class.id,
            keys.fold(format!("{:?}", blueprint.name), |text, key| text + &key),
        );
        if let Some(known) = self.bridge.specs.effects.borrow().get(&key) {
            return Ok((known.clone(), numbers));
        }
        let mut spec = Rc::unwrap_or_clone(blueprint.effect(self, &place)?);
        let mut script = Script { given, ..Script::clone(&spec.script) };
        script.params.retain(|(param, _)| script.given.iter().all(|given| given.symbol != param.symbol));
        spec.script = self.bridge.host.intern(script);
        self.bridge.host.grow(512 + key.2.len());
        self.bridge.charge(&self.sandbox)?;
        Ok((self.bridge.specs.effects.borrow_mut().entry(key).or_insert(Rc::new(spec)).clone(), numbers))
    }
}
