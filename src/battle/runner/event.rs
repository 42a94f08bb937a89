//! What happened in a battle. The transcript and the JSON are both made from these.

use std::fmt;
use std::rc::Rc;

use serde::Serialize;

use crate::battle::{DrawReason, Side};

/// A monster or a side at one moment. It displays as `C 38/40`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[allow(missing_docs, reason = "the names of the fields say what they are")]
#[non_exhaustive]
pub struct Status {
    pub name: Rc<str>,
    pub hp: i64,
    pub max_hp: i64,
    pub side: Side,
    /// A monster's place in its side, counted from 1, if the side has others.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub member: Option<usize>,
    /// What a transcript calls it where its name alone would not do, such as `Goblin #2`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<Rc<str>>,
}

impl Status {
    /// Its label, or else its name.
    pub fn title(&self) -> &str {
        self.label.as_ref().unwrap_or(&self.name)
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}/{}", self.title(), self.hp, self.max_hp)
    }
}

/// A skill at one moment. It displays as `recursion 3/4`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[allow(missing_docs, reason = "the names of the fields say what they are")]
pub struct SkillStatus {
    pub name: Rc<str>,
    pub usage_left: i32,
    pub usage_limit: i32,
    /// What its class's own `tostring` made of it.
    #[serde(skip)]
    pub label: Option<Rc<str>>,
}

impl fmt::Display for SkillStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.label {
            Some(label) => f.write_str(label),
            None => write!(f, "{} {}/{}", self.name, self.usage_left, self.usage_limit),
        }
    }
}

/// One thing that happened. A holder or subject of `None` is the field.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[allow(missing_docs, reason = "the fields are described with the JSON in the manual")]
#[non_exhaustive]
pub enum Event {
    /// The battle begins.
    Start { one: Status, two: Status },
    /// A monster uses a skill. Health and uses are as they were before it acted.
    Use {
        user: Status,
        skill: SkillStatus,
        target: Status,
        /// The rest of the targets of a skill that is aimed at all.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        other_targets: Vec<Status>,
    },
    /// A skill that raises the fallen finds none.
    NoTarget { user: Status, skill: Rc<str> },
    /// A monster has chosen to give way to one that can no longer come in.
    NoSwitch { user: Status, monster: Status },
    /// All have chosen, and a round is played.
    Round { round: u32 },
    /// A new member comes in beside the others.
    Summon { team: Rc<str>, monster: Status },
    /// A monster applies a skill that need not be its own.
    Cast { user: Status, skill: Rc<str> },
    /// Health has changed. It `is_evident` if the turn's own line accounts for it.
    Health {
        monster: Status,
        change: i32,
        skill: Option<Rc<str>>,
        effect: Option<Rc<str>>,
        #[serde(skip)]
        is_evident: bool,
    },
    /// An effect changes an amount of damage or healing.
    Modify { monster: Status, effect: Rc<str>, from: f64, to: f64, is_healing: bool },
    /// An effect stops the monster's own turn or skill, or something that was aimed at it.
    Cancel { monster: Status, effect: Rc<str>, what: Rc<str>, hook: &'static str },
    /// An effect starts, or is refreshed.
    Attach { holder: Option<Status>, effect: Rc<str>, turns: Option<u32> },
    /// An effect ends.
    Detach { holder: Option<Status>, effect: Rc<str> },
    /// A monster is down.
    Faint {
        monster: Status,
        #[serde(skip)]
        is_in_team: bool,
    },
    /// A member of a team comes in.
    Switch { team: Rc<str>, monster: Status },
    /// A script's own words.
    Narration { subject: Option<Status>, words: Rc<str> },
    /// A roll or a change that a hook made, and its script's line.
    Explanation { by: Rc<str>, hook: &'static str, what: Rc<str>, place: Rc<str> },
    /// A side has won.
    Win { winner: Status },
    /// Neither has.
    Draw { reason: DrawReason },
}

/// An event, and the turn in which it happened: 0 before the first.
#[derive(Clone, Debug, PartialEq)]
pub struct Moment {
    /// The turn.
    pub turn: u32,
    /// The event.
    pub event: Event,
}

impl Moment {
    /// Its line of the transcript. One that the lines around it make plain has none.
    pub fn line(&self) -> Option<String> {
        let short = |amount: &f64| (amount * 100.0).round() / 100.0 + 0.0;
        Some(match &self.event {
            Event::Start { one, two } => format!("{one} vs. {two}"),
            Event::Use { user, skill, target, other_targets } => other_targets
                .iter()
                .fold(format!("{user} uses {skill} on {target}"), |line, other| format!("{line}, {other}")),
            Event::NoTarget { user, skill } => format!("{user} has no one to use {skill} on"),
            Event::NoSwitch { user, monster } => {
                format!("{user} stays in: {} cannot take its place", monster.title())
            }
            Event::Round { round } => format!("Round {round}"),
            Event::Summon { team, monster } => format!("  {monster} joins {team}"),
            Event::Cast { user, skill } => format!("  {} casts {skill}", user.title()),
            Event::Health { is_evident: true, .. } | Event::Faint { is_in_team: false, .. } => return None,
            Event::Health { monster, change, skill, effect, .. } => {
                let verb = if *change < 0 { "loses" } else { "regains" };
                let word = if *change < 0 { "to" } else { "from" };
                let cause = effect
                    .as_ref()
                    .or(skill.as_ref())
                    .map(|cause| format!(" {word} {cause}"))
                    .unwrap_or_default();
                format!("  {} {verb} {} HP{cause}", monster.title(), change.unsigned_abs())
            }
            Event::Modify { monster, effect, from, to, is_healing } => {
                let what = if *is_healing { "healing of" } else { "damage to" };
                format!(
                    "  {effect} changes the {what} {} from {} to {}",
                    monster.title(),
                    short(from),
                    short(to)
                )
            }
            Event::Cancel { monster, effect, hook: "before_turn", .. } => {
                format!("{monster} loses its turn: {effect}")
            }
            Event::Cancel { monster, effect, what, hook: "before_skill" } => {
                format!("{monster} cannot use {what}: {effect}")
            }
            Event::Cancel { monster, effect, what, .. } => {
                format!("  {effect} keeps {what} from {}", monster.title())
            }
            Event::Attach { holder, effect, turns } => {
                let turns = turns
                    .map(|turns| format!(" for {turns} turn{}", if turns == 1 { "" } else { "s" }))
                    .unwrap_or_default();
                match holder {
                    Some(holder) => format!("  {} gains {effect}{turns}", holder.title()),
                    None => format!("  {effect} begins{turns}"),
                }
            }
            Event::Detach { holder: Some(holder), effect } => {
                format!("  {effect} ends for {}", holder.title())
            }
            Event::Detach { holder: None, effect } => format!("  {effect} ends"),
            Event::Faint { monster, .. } => format!("  {} faints", monster.title()),
            Event::Switch { team, monster } => format!("{team} sends in {monster}"),
            Event::Narration { subject: Some(subject), words } => format!("  {} {words}", subject.title()),
            Event::Narration { subject: None, words } => format!("  {words}"),
            Event::Explanation { by, hook, what, place } => format!("    | {by}:{hook} {what} ({place})"),
            Event::Win { winner } => format!("{winner} wins!"),
            Event::Draw { reason: DrawReason::DoubleKnockout } => "Draw: both sides are down".to_owned(),
            Event::Draw { reason: DrawReason::Stalemate } => "Draw: nothing can change any more".to_owned(),
            Event::Draw { reason: DrawReason::TurnLimit } => {
                format!("Draw: the limit of {} turns is reached", self.turn)
            }
        })
    }
}

/// The event's own fields, with `turn`, and `text` for its line.
impl Serialize for Moment {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Flat<'a> {
            turn: u32,
            #[serde(flatten)]
            event: &'a Event,
            text: Option<String>,
        }
        Flat { turn: self.turn, event: &self.event, text: self.line() }.serialize(serializer)
    }
}
