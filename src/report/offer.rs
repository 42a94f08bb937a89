//! The choices of a pending decision, described for a person or a program that is to make one.

use crate::battle::{Battle, Choice, Decision, Fighter, Side, SkillStatus, Status};
use crate::diagnostic::Result;

pub(crate) struct Offer {
    pub choice: Choice,
    /// None, for a switch.
    pub skill: Option<SkillStatus>,
    /// The member to switch to, or the target of a move that has several to choose among.
    pub whom: Option<Status>,
    pub is_usable: bool,
}

impl Offer {
    /// One for each of the battle's `choices`. `fighters` are those of its two sides.
    pub fn all(battle: &mut Battle, decision: Decision, fighters: &[Vec<Fighter>; 2]) -> Result<Vec<Self>> {
        let moves = &fighters[decision.side][decision.member].moves;
        let status = |side: Side, member: usize| Some(fighters[side][member].status.clone());
        let choices = battle.choices();
        let describe = |choice| {
            let (index, whom) = match choice {
                Choice::Move(index) => (Some(index), None),
                Choice::MoveOn(index, side, member) => (Some(index), status(side, member)),
                Choice::Switch(member) => (None, status(decision.side, member)),
            };
            let is_usable = index.map_or(Ok(true), |index| battle.is_usable(index))?;
            Ok(Self { choice, skill: index.map(|index| moves[index].0.clone()), whom, is_usable })
        };
        choices.into_iter().map(describe).collect()
    }

    /// Such as `lint on Hack #2`; for a switch, the member's name.
    pub fn name(&self) -> String {
        match (&self.skill, self.whom.as_ref().map(Status::title)) {
            (Some(skill), Some(target)) => format!("{} on {target}", skill.name),
            (Some(skill), None) => skill.name.to_string(),
            (None, member) => member.unwrap_or_default().to_owned(),
        }
    }

    /// Its line of a menu.
    pub fn label(&self) -> String {
        let whom = self.whom.as_ref().map(Status::to_string);
        let Some(skill) = &self.skill else { return format!("switch to {}", whom.unwrap_or_default()) };
        let target = whom.map(|target| format!(" on {target}")).unwrap_or_default();
        format!("{skill}{target}{}", if self.is_usable { "" } else { " (would do nothing)" })
    }
}
