//! A contest's page, for a projector: the leaderboard, a knockout, and battles to watch.

use indexmap::IndexSet;
use serde_json::{Value, json};

use super::render::render;
use crate::balance::{Showing, ShownTurn, reseat};
use crate::battle::{Event, Moment};
use crate::classroom::Contest;
use crate::diagnostic::Result;
use crate::report::balance::words::{self, percent};
use crate::report::marks::one_line;

/// A long battle shows so many turns from its start, and from its end.
const SHOWN_TURNS: [usize; 2] = [60, 20];
const MOST_LINES_A_TURN: usize = 5;

impl Contest {
    pub fn page(&self) -> Result<String> {
        let (standings, mut meetings) = (self.standings(), IndexSet::new());
        let mut rounds = Vec::new();
        for round in self.knockout() {
            let title = match round.len() {
                1 => "Final",
                2 => "Semi-finals",
                _ => "Quarter-finals",
            };
            let meeting = |&meeting: &[usize; 2]| {
                // The higher in the standings is on top, so that the page does not give the winner away.
                let mut sides = meeting.map(|place| (place, &standings[place].name, place == meeting[0]));
                sides.sort();
                json!({ "battle": meetings.insert_full(meeting).0, "sides": sides })
            };
            rounds.push(json!({ "title": title, "meetings": round.iter().map(meeting).collect::<Vec<_>>() }));
        }
        let rows = standings.iter().enumerate().map(|(place, standing)| {
            json!({
                "name": standing.name,
                "champion": self.entrant(standing.number).0,
                "rate": percent(standing.win_rate.value),
                "width": (standing.win_rate.value * 1e3).round() / 10.0,
                "battle": meetings.insert_full(self.best_win(place)).0,
            })
        });
        let rows: Vec<_> = rows.collect();
        let (meetings, mut lines) = (Vec::from_iter(meetings), IndexSet::new());
        let battle = |(meeting, showing): (&[usize; 2], Showing)| {
            json!({
                "names": meeting.map(|place| &standings[place].name),
                "champions": meeting.map(|place| self.entrant(standings[place].number).0),
                "rate": percent(self.win_rate(*meeting)),
                "fault": showing.fault.as_ref().map(one_line),
                "turns": turns(showing, &mut lines),
            })
        };
        let battles: Vec<_> = meetings.iter().zip(self.show(&meetings)?).map(battle).collect();
        let context = json!({
            "title": self.title(),
            "conditions": words::conditions(&self.conditions),
            "rows": rows,
            "rounds": rounds,
            "forfeits": self.forfeits().collect::<Vec<_>>(),
            "excluded": self.exclusions().collect::<Vec<_>>(),
            "data": { "battles": battles, "lines": Vec::from_iter(lines) },
        });
        render("contest.html", context)
    }
}

/// For each turn: its number, which of the two acts in it, their health, and its lines by their numbers.
fn turns(mut showing: Showing, lines: &mut IndexSet<String>) -> Vec<Value> {
    showing.shorten(SHOWN_TURNS);
    let turn = |ShownTurn { events, health }: &ShownTurn| {
        let actor = events.iter().find_map(|moment| match &moment.event {
            Event::Use { user, .. } => Some(reseat(user.side, showing.first) as usize),
            _ => None,
        });
        let told =
            events.iter().filter_map(line).take(MOST_LINES_A_TURN).map(|line| lines.insert_full(line).0);
        json!([events[events.len() - 1].turn, actor, health, told.collect::<Vec<_>>()])
    };
    showing.turns.iter().map(turn).collect()
}

/// A line of the transcript, without what the page draws.
fn line(moment: &Moment) -> Option<String> {
    match &moment.event {
        Event::Start { .. } | Event::Win { .. } => None,
        Event::Use { skill, .. } if skill.usage_left == 0 => {
            Some(format!("{:.60} has no uses left", skill.name))
        }
        Event::Use { skill, .. } => Some(format!("{:.60}!", skill.name)),
        _ => moment.line().map(|line| line.trim().chars().take(120).collect()),
    }
}
