//! Sets up a battle from a script's arguments: its two sides and its options.

use std::rc::Rc;

use mlua::{Table, Value};

use super::BattleObject;
use crate::api::Api;
use crate::api::battle::held::{HeldBattle, Seat};
use crate::api::battle::loose::{seat, spec_at};
use crate::api::convert::{check_options, number};
use crate::battle::{Battle, Kind, MonsterId, MonsterSpec, Team, Terms};
use crate::diagnostic::{Diagnostic, Result};
use crate::roster::check_has_moves;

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

    /// A monster, the name of a monster or a team, or a list of monsters that may have a `name` and `active`.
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
                let active = list.raw_get::<Option<Value>>("active")?.map_or(Ok(1), read_active)?;
                let team =
                    Team { name: self.bridge.host.name(&name), members, active, is_lone_monster: false };
                Ok(Entrant { team, seats })
            }
            _ => self
                .member(value)
                .map(|(monster, seat)| Entrant { team: Team::lone(monster), seats: vec![seat] }),
        }
    }

    /// Puts the rules and the strategy in `terms`, and returns the seed and whether to carry.
    fn read_options(&self, options: &Table, terms: &mut Terms) -> Result<(Option<u64>, bool)> {
        check_options("a battle", options, &["carry", "rules", "seed", "strategy"])?;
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
        let carries = match options.raw_get("carry")? {
            Value::Nil => false,
            Value::Boolean(carries) => carries,
            other => {
                return Err(Diagnostic::new(format!(
                    "`carry` is true or false, not a {}",
                    other.type_name()
                )));
            }
        };
        Ok((options.raw_get::<Option<Value>>("seed")?.map(read_seed).transpose()?, carries))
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
        let (seed, carries) = match options {
            None => (None, false),
            Some(Value::Table(options)) => self.read_options(&options, &mut terms)?,
            _ => return Err(Diagnostic::new("the options of a battle are a table, such as `{ seed = 7 }`")),
        };
        let teams = entrants.each_ref().map(|entrant| entrant.team.clone());
        let firsts = [0, teams[0].members.len() as u32];
        let seats = firsts
            .into_iter()
            .zip(&entrants)
            .flat_map(|(first, entrant)| (first..).map(MonsterId).zip(&entrant.seats));
        let seats: Vec<_> = seats.filter_map(|(to, seat)| Some((to, seat.as_ref()?))).collect();
        let held =
            HeldBattle::new(self, Battle::new(self.bridge.host.clone(), teams, &terms, true), seed.is_none());
        for (index, &(to, (source, from))) in seats.iter().enumerate() {
            let pairs = held.enter(self, |battle| {
                let source = &*source.read()?;
                if carries {
                    battle.carry(source, *from, to)
                } else {
                    Ok(battle.counterparts(source, *from, to))
                }
            })?;
            // One that is entered twice fights a copy of itself.
            if !seats[..index]
                .iter()
                .any(|(_, (other, monster))| Rc::ptr_eq(other, source) && monster == from)
            {
                held.take_handles(source, &pairs);
            }
        }
        let seed = seed.map_or_else(|| self.dice.borrow(|dice| dice.next_seed()), Ok)?;
        Ok((BattleObject { api: self.clone(), held }, seed))
    }
}

fn read_seed(seed: Value) -> Result<u64> {
    let is_seed = |seed: &f64| seed.fract() == 0.0 && (0.0..=2f64.powi(53)).contains(seed);
    let seed = number(&seed).filter(is_seed).map(|seed| seed as u64);
    seed.ok_or_else(|| Diagnostic::new("a seed is a whole number of 0 or more"))
}

fn read_active(active: Value) -> Result<usize> {
    let count = number(&active).filter(|count| count.fract() == 0.0 && *count >= 1.0);
    count
        .map(|count| count as usize)
        .ok_or_else(|| Diagnostic::new("`active` is a whole number of 1 or more"))
}
