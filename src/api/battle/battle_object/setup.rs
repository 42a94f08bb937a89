//! Sets up a battle from a script's arguments: its two sides and its options.

use std::rc::Rc;

use mlua::{Table, Value};

use super::BattleObject;
use crate::api::Api;
use crate::api::battle::stage::{Seat, Stage, seat, spec_at};
use crate::api::convert::number;
use crate::battle::{Battle, Kind, MonsterSpec, Relocation, Side, Team, Terms};
use crate::diagnostic::{Diagnostic, Result, did_you_mean};
use crate::roster::check_has_moves;
use crate::sandbox::names;

/// A side, and where those of its members are that a script has handles to.
struct Entrant {
    team: Team,
    seats: Vec<Option<Seat>>,
}

impl Api {
    pub(super) fn monster_seat(&self, value: &Value) -> Result<Seat> {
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
            return Ok((self.reader().monster(&name.to_string_lossy())?, None));
        }
        let seat = self.monster_seat(value)?;
        Ok((spec_at(&seat)?, Some(seat)))
    }

    /// A monster, the name of a monster or a team, or a list of monsters that may have a `name`.
    fn entrant(&self, value: &Value) -> Result<Entrant> {
        match value {
            Value::String(name) => {
                Ok(Entrant { team: self.reader().team(&name.to_string_lossy())?, seats: Vec::new() })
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

    /// Puts the rules and the strategy in `terms`, and returns the seed.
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
            let strategies =
                self.each_value(&strategy.unwrap_or_default(), |one| self.strategy_from(one, &place))?;
            terms.force(&strategies)?;
        }
        options.raw_get::<Option<Value>>("seed")?.map(read_seed).transpose()
    }

    /// A battle that has yet to start, and the seed to start it with.
    pub(super) fn new_battle(
        self: &Rc<Self>,
        (one, two, options): (Value, Value, Option<Value>),
    ) -> Result<(BattleObject, u64)> {
        self.sandbox.refuse_if_pure("the functions of `Battle`")?;
        // Setting one up costs about as much as this many turns.
        self.sandbox.spend_turns(30)?;
        let (entrants, mut terms) =
            ([self.entrant(&one)?, self.entrant(&two)?], self.reader().roster()?.terms.clone());
        let seed = match options {
            None => None,
            Some(Value::Table(options)) => self.read_options(&options, &mut terms)?,
            _ => return Err(Diagnostic::new("the options of a battle are a table, such as `{ seed = 7 }`")),
        };
        let teams = entrants.each_ref().map(|entrant| entrant.team.clone());
        let battle = Battle::new(self.door.host.clone(), teams, &terms, true);
        let seats = Side::BOTH.into_iter().flat_map(|side| battle.members(side).zip(&entrants[side].seats));
        let seats: Vec<_> = seats.filter_map(|(to, seat)| Some((to, seat.as_ref()?))).collect();
        let stage = Stage::new(self, battle, seed.is_none());
        for (index, &(to, (source, from))) in seats.iter().enumerate() {
            // One that is entered twice fights a copy of itself.
            let mut earlier = seats[..index].iter();
            if !earlier.any(|(_, (other, monster))| Rc::ptr_eq(other, source) && monster == from) {
                let relocation = Relocation::new((&*source.read()?, *from), (&*stage.read()?, to));
                stage.take_handles(source, &relocation);
            }
        }
        let seed = seed.map_or_else(|| self.dice.borrow(|dice| dice.next_seed()), Ok)?;
        Ok((BattleObject { api: self.clone(), stage }, seed))
    }
}

fn read_seed(seed: Value) -> Result<u64> {
    let is_seed = |seed: &f64| seed.fract() == 0.0 && (0.0..=2f64.powi(53)).contains(seed);
    let seed = number(&seed).filter(is_seed).map(|seed| seed as u64);
    seed.ok_or_else(|| Diagnostic::new("a seed is a whole number of 0 or more"))
}
