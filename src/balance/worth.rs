//! What each move is worth to its monster.

use indexmap::IndexSet;

use super::play::{Contender, Lineup, MatchUpRun};
use super::statistics::{Confidence, Mean, PairedScore, gain};
use super::{Estimate, Lab};
use crate::battle::Team;
use crate::diagnostic::{Diagnostics, Result};

/// What an entrant's standing owes to one move.
pub(crate) struct MoveWorth {
    pub entrant: String,
    /// The entrant itself, unless that is a team.
    pub monster: String,
    pub skill: String,
    /// The entrant's standing when it passes in place of using the move.
    pub without: f64,
    /// Its real standing, less that.
    pub worth: Estimate,
    /// The health that the move adds to its lead at the end of a battle. This still tells moves
    /// apart when it would hardly ever win without any one of them.
    pub health: f64,
}

impl Lab {
    /// Plays each entrant's match-ups again for each of its moves, with a pass in that move's place.
    /// The intervals hold for all the moves at once.
    pub(crate) fn move_worths(
        &self,
        names: &[String],
        foes: &[String],
    ) -> Result<Vec<MoveWorth>, Diagnostics> {
        let (field, version, plan) = (self.field(names, foes)?, &self.version, &self.plan);
        self.workers.expect(plan, field.entrant_count * field.opponents_of(0).count());
        let teams = field.entrants().iter().map(|entrant| entrant.team(&*self.engine()?));
        let teams = teams.collect::<Result<Vec<_>>>()?;
        let confidence = Confidence::joint(teams.iter().map(|team| moves_of(team).len()).sum());
        let mut worths = Vec::new();
        for (number, (entrant, team)) in field.entrants().iter().zip(teams).enumerate() {
            let moves = moves_of(&team);
            let passing = |(member, skill)| Contender::new(&entrant.name, Lineup::Passing { member, skill });
            let variants: Vec<_> = moves.iter().cloned().map(passing).collect();
            let foes: Vec<_> = field.opponents_of(number).map(|foe| &field.contenders[foe]).collect();
            let scores = self.workers.play(plan, foes.len(), |index, batch| {
                let play = |me| batch.play(MatchUpRun { version, sides: [me, foes[index]] });
                let whole = play(entrant)?;
                let paired = |variant| Ok(PairedScore::between(&play(variant)?, &whole, plan));
                variants.iter().map(paired).collect::<Result<Vec<_>>>()
            })?;
            for (index, (member, skill)) in moves.into_iter().enumerate() {
                let scores = || scores.iter().map(|scores| &scores[index]);
                let lead: f64 =
                    scores().map(|score| score.after.health_lead() - score.before.health_lead()).sum();
                let without: Mean = scores().map(|score| score.before.mean()).sum();
                worths.push(MoveWorth {
                    entrant: entrant.name.clone(),
                    monster: team.members[member].sheet.name.text.to_string(),
                    skill,
                    without: without.estimate(confidence).value,
                    worth: gain(scores().map(PairedScore::mean).sum(), confidence),
                    health: lead / foes.len() as f64,
                });
            }
        }
        Ok(worths)
    }
}

/// Each member's number with the name of each of its moves.
fn moves_of(team: &Team) -> IndexSet<(usize, String)> {
    let members = team.members.iter().enumerate();
    members
        .flat_map(|(index, member)| {
            member.moves.iter().map(move |skill| (index, skill.sheet.name.text.to_string()))
        })
        .collect()
}
