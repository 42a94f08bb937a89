//! A battle as a client sees it.

use std::rc::Rc;

use serde::Serialize;

use crate::battle::{Battle, Choice, Decision, Fighter, Moment, Outcome, Side, Status};
use crate::report::offer::Offer;

/// All but its `history`, which is kept as JSON.
#[derive(Serialize)]
pub(super) struct View<'a> {
    battle: u64,
    seed: u64,
    events: &'a [Moment],
    monsters: Vec<Monster<'a>>,
    outcome: Option<&'static str>,
    winner: Option<&'a str>,
    winning_side: Option<Side>,
    decision: Option<Pending<'a>>,
}

#[derive(Serialize)]
struct Monster<'a> {
    #[serde(flatten)]
    status: &'a Status,
    is_in: bool,
    effects: Vec<Effect<'a>>,
}

#[derive(Serialize)]
struct Effect<'a> {
    name: &'a Rc<str>,
    turns: Option<u32>,
}

/// Here and in its choices, an `index` is one into `monsters`.
#[derive(Serialize)]
struct Pending<'a> {
    side: Side,
    monster: &'a str,
    index: usize,
    choices: Vec<Offered<'a>>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Offered<'a> {
    Move { r#move: &'a str, target: Option<&'a str>, index: Option<usize>, usage_left: i32, is_usable: bool },
    Switch { switch: Option<&'a str>, target: (), index: Option<usize>, is_usable: bool },
}

impl<'a> View<'a> {
    pub fn new(
        id: u64,
        battle: &'a Battle,
        fighters: &'a [Vec<Fighter>; 2],
        pending: Option<(Decision, &'a [Offer])>,
    ) -> Self {
        let winning_side = battle.outcome().and_then(Outcome::winner);
        let monster = |fighter: &'a Fighter| Monster {
            status: &fighter.status,
            is_in: fighter.is_active,
            effects: fighter.effects.iter().map(|(name, turns)| Effect { name, turns: *turns }).collect(),
        };
        Self {
            battle: id,
            seed: battle.seed(),
            events: battle.events(),
            monsters: fighters.iter().flatten().map(monster).collect(),
            outcome: battle.outcome().map(Outcome::word),
            winner: winning_side.map(|side| battle.team(side).name()),
            winning_side,
            decision: pending.map(|(decision, offers)| Pending::new(decision, offers, fighters)),
        }
    }
}

impl<'a> Pending<'a> {
    fn new(
        Decision { side, member }: Decision,
        offers: &'a [Offer],
        fighters: &'a [Vec<Fighter>; 2],
    ) -> Self {
        let index_of = |side, member| if side == Side::One { member } else { fighters[0].len() + member };
        let offered = |offer: &'a Offer| {
            let (whom, is_usable) = (offer.whom.as_ref().map(Status::title), offer.is_usable);
            let index = match offer.choice {
                Choice::Move(_) => None,
                Choice::MoveOn(_, side, member) => Some(index_of(side, member)),
                Choice::Switch(member) => Some(index_of(side, member)),
            };
            match &offer.skill {
                Some(skill) => Offered::Move {
                    r#move: &skill.name,
                    target: whom,
                    index,
                    usage_left: skill.usage_left,
                    is_usable,
                },
                None => Offered::Switch { switch: whom, target: (), index, is_usable },
            }
        };
        let monster = fighters[side][member].status.title();
        Self { side, monster, index: index_of(side, member), choices: offers.iter().map(offered).collect() }
    }
}
