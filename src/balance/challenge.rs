//! How far a learnt strategy is from the best play, which no interval shows.

use super::play::{Contender, Lineup, MatchUpRun};
use super::statistics::{Confidence, PairedScore, gain};
use super::{Estimate, Lab};
use crate::battle::Side;
use crate::diagnostic::{Diagnostics, Result};

impl Lab {
    /// If both sides learn, what each gains when it starts afresh and practises against the other's learnt play.
    pub(super) fn challenges(&self, names: &[String; 2]) -> Result<Option<[Estimate; 2]>, Diagnostics> {
        let (version, plan, usual) = (&self.version, &self.plan, self.contenders(names)?);
        let run = |sides| MatchUpRun { version, sides };
        let battle = run([&usual[0], &usual[1]]).battle(&*self.engine()?, plan, Side::One, false)?;
        if !Side::BOTH.into_iter().all(|side| battle.learns(side)) {
            return Ok(None);
        }
        let fresh = names.each_ref().map(|name| Contender::new(name, Lineup::Challenging));
        let scores = self.workers.play(plan, 1, |_, batch| {
            let before = batch.play(run([&usual[0], &usual[1]]))?;
            let paired = |sides| Ok(PairedScore::between(&before, &batch.play(run(sides))?, plan));
            [[&fresh[0], &usual[1]], [&usual[0], &fresh[1]]]
                .into_iter()
                .map(paired)
                .collect::<Result<Vec<_>>>()
        })?;
        let own = [scores[0][0], scores[0][1].reversed()];
        Ok(Some(own.map(|score| gain(score.mean_of_these_players(), Confidence::joint(2)))))
    }
}
