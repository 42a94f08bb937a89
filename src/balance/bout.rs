//! The battles of one match-up: who plays, in which seats, and on which seeds.

use std::rc::Rc;

use super::{Edition, Plan};
use crate::battle::{Battle, Pace, Side, Status, Team};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::{Engine, Options};
use crate::pack::name_key;
use crate::random::{derive_seed, named_seed};

/// A monster or a team, as any thread can ask its own engine for it.
#[derive(Clone, Debug)]
pub(crate) struct Contender {
    pub name: String,
    /// Its members' together.
    pub max_hp: i64,
    /// The member, and the name of the move, that passes in place of using it.
    passes: Option<(usize, String)>,
    /// What its name adds to a seed.
    key: u64,
}

/// A move with no uses. It costs its turn in a cycle, and a strategy that can choose goes without it.
const PASS: &str = "{ name = 'pass', strength = 0, usage_limit = 0 }";

impl Contender {
    pub(super) fn new(team: &Team) -> Self {
        Self {
            name: team.name().to_owned(),
            max_hp: team.members.iter().map(|member| i64::from(member.max_hp)).sum(),
            passes: None,
            key: named_seed(0, &name_key(team.name())),
        }
    }

    pub(super) fn passing(&self, passes: (usize, String)) -> Self {
        Self { passes: Some(passes), ..self.clone() }
    }

    fn team(&self, engine: &Engine) -> Result<Team> {
        let mut team = engine.team(&self.name)?;
        if let Some((member, name)) = &self.passes {
            let pass = engine.inline_skill("--skills", PASS)?;
            let moves = Rc::make_mut(&mut team.members[*member]).moves.iter_mut();
            for skill in moves.filter(|skill| *skill.sheet.name.text == **name) {
                *skill = pass.clone();
            }
        }
        Ok(team)
    }
}

/// A battle that has just ended.
pub(super) struct Played<'a> {
    pub battle: &'a Battle,
    /// Its number in its match-up.
    pub index: u32,
    /// The contender that had the first seat.
    pub first: Side,
    /// The contender that won.
    pub winner: Option<Side>,
}

/// Turns a contender into its seat, or a seat into its contender, when `first` has the first seat.
pub(super) fn reseat(side: Side, first: Side) -> Side {
    if side == first { Side::One } else { Side::Two }
}

impl Played<'_> {
    /// The first contender's: 2 for a win, 1 for a draw.
    pub fn points(&self) -> u8 {
        self.winner.map_or(1, |winner| 2 * u8::from(winner == Side::One))
    }

    pub fn status(&self, contender: Side) -> Status {
        self.battle.status(reseat(contender, self.first))
    }
}

/// What is kept of a match-up's battles.
pub(super) trait Record {
    fn add_battle(&mut self, played: &Played);

    /// Sees a `Battle` for the last time, when its tallies are complete.
    fn add_tallies(&mut self, _battle: &Battle, _first: Side) {}
}

/// Two contenders, in one edition.
#[derive(Clone, Copy)]
pub(super) struct Bout<'a> {
    pub edition: &'a Edition,
    pub sides: [&'a Contender; 2],
}

impl Bout<'_> {
    /// The source of the seeds of the battles in which `first` has the first seat. Only the names
    /// decide it, so match-ups are independent, and each is the same in every command and roster.
    pub fn stream(&self, plan: &Plan, first: Side) -> u64 {
        let [one, two] = [first, first.other()].map(|side| self.sides[side].key);
        let is_second_mirror = one == two && first == Side::Two;
        derive_seed(derive_seed(plan.seed, one), two + u64::from(is_second_mirror))
    }

    pub fn seat(&self, engine: &Engine, plan: &Plan, first: Side) -> Result<Battle> {
        let terms = engine.terms(&plan.rules, &plan.strategies)?;
        let terms = if first == Side::One { terms } else { terms.swapped() };
        Ok(engine.match_up(
            &self.sides[first].team(engine)?,
            &self.sides[first.other()].team(engine)?,
            &terms,
        ))
    }

    /// The command that plays one of the battles again. An exact one needs no seed.
    pub fn command(&self, plan: &Plan, first: Side, seed: Option<u64>) -> String {
        let mut strategies = plan.strategies.clone();
        if first == Side::Two {
            strategies.reverse();
        }
        let seed = seed.map(|seed| seed.to_string()).unwrap_or_default();
        let options =
            [("--seed", seed), ("--rules", plan.rules.join(",")), ("--strategy", strategies.join(","))];
        let mut words = vec!["codemon", "battle", &self.sides[first].name, &self.sides[first.other()].name];
        words.extend(
            options.iter().filter(|(_, value)| !value.is_empty()).flat_map(|(name, value)| [*name, value]),
        );
        words.extend(self.edition.arguments.iter().map(String::as_str));
        crate::shell::command_line(words)
    }

    /// The report of a battle that failed. It is played again by a fresh engine that remembers
    /// nothing, so that the report does not depend on what the thread had played before.
    #[cold]
    pub fn explain(&self, plan: &Plan, first: Side, seed: u64, fault: Diagnostic) -> Diagnostic {
        let engine =
            Engine::new(self.edition.packs.clone(), Options { pace: Pace::Plain, ..Options::default() });
        let replayed = engine.ok().and_then(|engine| self.seat(&engine, plan, first).ok()?.play(seed).err());
        let mut fault = replayed.unwrap_or(fault);
        let mut command = self.command(plan, first, Some(seed));
        for Contender { name, passes, .. } in self.sides {
            if let Some((_, skill)) = passes {
                fault =
                    fault.note(format!("it happens when {name} has the move {PASS} in place of `{skill}`"));
            }
        }
        if let Some(patch) = &self.edition.trial {
            fault = fault.note("it happens with these values; save them as trial.toml:");
            fault = patch.lines().fold(fault, |fault, line| fault.note(format!("  {line}")));
            command += " --pack trial.toml";
        }
        fault.note(format!("repeat it with: {command}"))
    }
}
