//! What each move is worth to its monster.

use indexmap::IndexSet;

use super::bout::{Bout, Contender};
use super::estimate::{Confidence, Mean};
use super::shift::{Run, Shift, gain};
use super::{Estimate, Lab};
use crate::battle::Team;
use crate::diagnostic::{Diagnostics, Result};

/// What an entrant's standing owes to one move.
pub(crate) struct Worth {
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
    pub(crate) fn skill_worths(&self, names: &[String]) -> Result<Vec<Worth>, Diagnostics> {
        let entrants = self.entrants(names)?;
        self.crew.expect_rounds(entrants.len());
        let (edition, plan) = (&self.edition, &self.plan);
        let engine = self.engine()?;
        let teams = entrants.iter().map(|entrant| engine.team(&entrant.name)).collect::<Result<Vec<_>>>()?;
        drop(engine);
        let confidence = Confidence::joint(teams.iter().map(|team| moves_of(team).len()).sum());
        let mut worths = Vec::new();
        for (entrant, team) in entrants.iter().zip(teams) {
            let moves = moves_of(&team);
            let variants: Vec<_> = moves.iter().map(|passes| entrant.passing(passes.clone())).collect();
            let foes: Vec<_> = entrants.iter().filter(|foe| foe.name != entrant.name).collect();
            let shifts = self.crew.play(plan, foes.len(), |index, batch| {
                let play = |me: &Contender| Run::play(batch, Bout { edition, sides: [me, foes[index]] });
                let whole = play(entrant)?;
                let shift = |variant| Ok(Shift::between(&play(variant)?, &whole, plan));
                variants.iter().map(shift).collect::<Result<Vec<_>>>()
            })?;
            for (index, (member, skill)) in moves.into_iter().enumerate() {
                let shifts = || shifts.iter().map(|shifts| &shifts[index]);
                let lead: f64 =
                    shifts().map(|shift| shift.after.health_lead() - shift.before.health_lead()).sum();
                worths.push(Worth {
                    entrant: entrant.name.clone(),
                    monster: team.members[member].sheet.name.text.to_string(),
                    skill,
                    without: shifts()
                        .map(|shift| shift.before.mean())
                        .sum::<Mean>()
                        .estimate(confidence)
                        .value,
                    worth: gain(shifts().map(Shift::mean).sum(), confidence),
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
