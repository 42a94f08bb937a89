//! One battle, as a transcript and as JSON.

use anstyle::{AnsiColor, Style};
use serde::Serialize;

use super::{BAR_WIDTH, Cell, Table, bar};
use crate::battle::{Battle, DrawReason, Event, Moment, Outcome, Side, Status};
use crate::diagnostic::printable;

fn side_style(side: Side) -> Style {
    if side == Side::One { AnsiColor::Cyan } else { AnsiColor::Yellow }.on_default()
}

/// An event's line of the transcript, in a terminal's colours.
pub(crate) fn styled_line(moment: &Moment) -> Option<String> {
    let style = match &moment.event {
        Event::Start { .. } | Event::Round { .. } | Event::Draw { .. } => Style::new().bold(),
        Event::Win { winner } => side_style(winner.side).bold(),
        Event::Use { user: monster, .. } | Event::Switch { monster, .. } => side_style(monster.side),
        Event::NoTarget { user, .. } | Event::NoSwitch { user, .. } => side_style(user.side),
        Event::Summon { monster, .. } => side_style(monster.side),
        Event::Cancel { monster, hook: "before_turn" | "before_skill", .. } => side_style(monster.side),
        Event::Health { change: ..0, .. } | Event::Faint { .. } => AnsiColor::Red.on_default(),
        Event::Health { .. } => AnsiColor::Green.on_default(),
        Event::Explanation { .. } => Style::new().dimmed(),
        _ => Style::new(),
    };
    moment.line().map(|line| format!("{style}{}{style:#}", printable(&line)))
}

/// A bar for each monster's health, with its effects.
pub(crate) fn health_bars(battle: &Battle) -> String {
    let mut table = Table::default();
    for fighter in Side::BOTH.into_iter().flat_map(|side| battle.fighters(side)) {
        let (name, Status { hp, max_hp, .. }) = (fighter.status.title(), &fighter.status);
        // Rounded up, so that only a monster that is down has an empty bar.
        let full = (hp.unsigned_abs() * BAR_WIDTH as u64).div_ceil(max_hp.unsigned_abs());
        let effects = fighter
            .effects
            .iter()
            .map(|(name, turns)| turns.map_or(name.to_string(), |turns| format!("{name} ({turns})")));
        let marker = if fighter.is_active && *hp > 0 { ">" } else { " " };
        table.push([
            format!("{marker} {name}").into(),
            bar(full as usize).into(),
            Cell::number(format!("{hp}/{max_hp}")),
            effects.collect::<Vec<_>>().join(", ").into(),
        ]);
    }
    table.text("")
}

#[derive(Serialize)]
struct Report<'a> {
    outcome: Option<&'static str>,
    winner: Option<&'a str>,
    winning_side: Option<Side>,
    reason: Option<DrawReason>,
    turns: u32,
    seed: u64,
    rolled_dice: bool,
    monsters: Vec<Status>,
    events: &'a [Moment],
}

pub(crate) fn json(battle: &Battle) -> String {
    let winning_side = battle.outcome().and_then(Outcome::winner);
    super::json(&Report {
        outcome: battle.outcome().map(Outcome::word),
        winner: winning_side.map(|side| battle.team(side).name()),
        winning_side,
        reason: if let Some(Outcome::Draw(reason)) = battle.outcome() { Some(reason) } else { None },
        turns: battle.turn(),
        seed: battle.seed(),
        rolled_dice: battle.rolled_dice(),
        monsters: Side::BOTH
            .into_iter()
            .flat_map(|side| battle.fighters(side))
            .map(|fighter| fighter.status)
            .collect(),
        events: battle.events(),
    })
}
