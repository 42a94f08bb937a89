//! What a tournament's page tells of a match-up that is chosen: what its moves do, and a typical battle.

use indexmap::IndexSet;
use serde_json::{Map, Value, json};

use crate::balance::{Lab, MatchUp, Odds, Plan, ShownTurn, Standing};
use crate::battle::{Event, Moment};
use crate::diagnostic::Diagnostics;
use crate::report::balance::odds::DamageRow;
use crate::report::balance::words;

/// The most match-ups that a page tells of, which keeps it small.
const MOST_TOLD: usize = 400;
/// Each is played again, no more often than this.
const BATTLES: u32 = 100;
/// A long battle shows so many turns from its start, and from its end.
const SHOWN_TURNS: [usize; 2] = [45, 15];
const MOST_LINES_A_TURN: usize = 30;

/// The address of a match-up in the page. It is the same from either side.
fn key(sides: [&Standing; 2]) -> String {
    let [one, two] = sides.map(|side| side.number);
    format!("{}-{}", one.min(two), one.max(two))
}

/// A line of the transcript, without the health that the page draws. So most lines recur, and are stored once.
fn line(moment: &Moment) -> Option<String> {
    match &moment.event {
        Event::Start { .. } => Some("The battle begins".to_owned()),
        Event::Use { user, skill, target, other_targets } => {
            let spent = if skill.usage_left == 0 { ", which has no uses left," } else { "" };
            let targets = words::list([target].into_iter().chain(other_targets).map(|target| &*target.name));
            Some(format!("{} uses {}{spent} on {targets}", user.name, skill.name))
        }
        _ => moment.line().map(|line| line.chars().take(200).collect()),
    }
}

/// The first so many of `match_ups`, by their keys, and the lines that their battles refer to by number.
pub fn told<'a>(lab: &Lab, match_ups: impl Iterator<Item = MatchUp<'a>>) -> Result<Value, Diagnostics> {
    let mut seen = IndexSet::new();
    let chosen: Vec<_> =
        match_ups.filter(|match_up| seen.insert(key(match_up.sides))).take(MOST_TOLD).collect();
    // A foe comes after an entrant, as it did in the tournament: each side may have its own strategy.
    let sides = |MatchUp { sides: [one, two], .. }: &MatchUp<'a>| {
        if one.number < two.number { [*one, *two] } else { [*two, *one] }
    };
    let names: Vec<_> =
        chosen.iter().map(|match_up| sides(match_up).map(|side| side.name.as_str())).collect();
    let all_odds =
        lab.odds_of(&Plan { battles: lab.plan.battles.min(BATTLES), ..lab.plan.clone() }, &names)?;
    let (mut lines, mut told) = (IndexSet::new(), Map::new());
    for (key, odds) in seen.into_iter().zip(&all_odds) {
        told.insert(key, tell(lab, odds, &mut lines)?);
    }
    Ok(json!({ "lines": Vec::from_iter(lines), "match_ups": told }))
}

fn tell(lab: &Lab, odds: &Odds, lines: &mut IndexSet<String>) -> Result<Value, Diagnostics> {
    let Some(battle) = &odds.typical_battle else { return Ok(Value::Null) };
    let mut showing = lab.show(&battle.rerun, battle.first)?;
    let gap = showing.shorten(SHOWN_TURNS);
    // Its number, each side's health and the most that it can have, and its lines.
    let turn = |ShownTurn { events, health }: &ShownTurn| {
        let lines = events
            .iter()
            .filter_map(line)
            .take(MOST_LINES_A_TURN)
            .map(|line| lines.insert_full(line).0 as i64);
        let number = events.last().map_or(0, |moment| moment.turn.into());
        [number].into_iter().chain(health.concat()).chain(lines).collect::<Vec<_>>()
    };
    let mean = |total| (odds.mean(total) * 10.0).round() / 10.0;
    let moves = odds.damage_rows().map(|DamageRow { side, member, source, tally, damage }| {
        let label = member.map_or(source.clone(), |member| format!("{member}: {source}"));
        json!([side as usize, label, tally.map(|tally| mean(tally.uses)), mean(damage)])
    });
    Ok(json!({
        "names": odds.labels(),
        "battles": odds.score.battles(),
        "length": mean(odds.score.turns()),
        "moves": moves.collect::<Vec<_>>(),
        "ending": odds.ending(battle),
        "command": battle.command(),
        "gap": gap,
        "turns": showing.turns.iter().map(turn).collect::<Vec<_>>(),
    }))
}
