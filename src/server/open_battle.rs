//! One battle of a client's, which always stands at a decision of the client's or at its end.

use std::rc::Rc;

use super::history::PastChoice;
use super::rpc::{Code, Error};
use super::view::View;
use crate::battle::{Battle, Choice, Decision, Fighter, Side};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::Engine;
use crate::report::compact_json;
use crate::report::offer::Offer;

pub(super) struct OpenBattle {
    battle: Battle,
    engine: Rc<Engine>,
    /// Whether the client plays each side.
    players: [bool; 2],
    fighters: [Vec<Fighter>; 2],
    decision: Option<Decision>,
    offers: Vec<Offer>,
    /// The choices as JSON, each followed by a comma. Every view repeats them, so each is written only once.
    history: String,
    /// How much of that has been played. The rest are hidden until their round is.
    played: usize,
}

impl OpenBattle {
    pub fn new(engine: Rc<Engine>, battle: Battle, players: [bool; 2]) -> Result<Self> {
        let (fighters, offers, history) = Default::default();
        let mut open = Self { battle, engine, players, fighters, decision: None, offers, history, played: 0 };
        open.play_on(None).map(|()| open)
    }

    /// Makes the choices of an earlier battle again.
    pub fn resume(&mut self, history: &[PastChoice]) -> Result<(), Error> {
        for (entry, number) in history.iter().zip(1..) {
            let misfit = |cause: &str| {
                let fault = Diagnostic::new(format!("choice {number} of this history does not fit: {cause}"));
                Error(Code::HistoryMisfit, fault.hint("a history needs the packs, sides, rules, strategy, players and seed that it was made with"))
            };
            self.check_choice(entry.index).map_err(|fault| misfit(fault.message()))?;
            let name = self.offers[entry.index].name();
            if self.choose(entry.index)?.check != entry.check && entry.check.is_some() {
                return Err(misfit(&format!("it is now `{name}`, and the battle goes another way")));
            }
        }
        Ok(())
    }

    pub fn check_choice(&self, index: usize) -> Result<()> {
        match self.offers.len() {
            0 => Err(Diagnostic::new("the battle is over")),
            count if index < count => Ok(()),
            count => {
                Err(Diagnostic::new(format!("there is no choice {index}: they go from 0 to {}", count - 1)))
            }
        }
    }

    /// The win rate that `expert` gives the chooser after each choice.
    pub fn hint(&self) -> Result<Vec<f64>> {
        // On a copy, so that a script's fault in a line that is only tried leaves the battle sound.
        self.battle.clone().expert_odds()
    }

    /// Makes a choice that has passed `check_choice`.
    pub fn choose(&mut self, index: usize) -> Result<PastChoice> {
        let (offer, turn) = (self.offers.swap_remove(index), self.battle.turn());
        self.play_on(Some(offer.choice))?;
        let entry = PastChoice::new(index, &offer.name(), self.battle.turn(), &self.fighters);
        self.history += &(compact_json(&entry) + ",");
        if self.battle.turn() > turn || self.decision.is_none() {
            self.played = self.history.len();
        }
        Ok(entry)
    }

    /// Makes `choice`, and lets the strategies play until the client has another. That is one job.
    fn play_on(&mut self, choice: Option<Choice>) -> Result<()> {
        let Self { battle, engine, players, fighters, decision, offers, .. } = self;
        engine.job(|| {
            if choice.is_some() {
                battle.step(choice)?;
            }
            *decision = battle.decision()?;
            while decision.is_some_and(|decision| !players[decision.side]) {
                battle.step(None)?;
                *decision = battle.decision()?;
            }
            *fighters = Side::BOTH.map(|side| battle.fighters(side));
            *offers = decision.map_or(Ok(Vec::new()), |decision| Offer::all(battle, decision, fighters))?;
            Ok(())
        })
    }

    /// As JSON. Each event is in only one view.
    pub fn view(&mut self, id: u64) -> String {
        let pending = self.decision.map(|decision| (decision, &self.offers[..]));
        let mut view = compact_json(&View::new(id, &self.battle, &self.fighters, pending));
        view.pop();
        view.extend([r#","history":["#, self.history[..self.played].trim_end_matches(','), "]}"]);
        self.battle.forget_events();
        view
    }
}
