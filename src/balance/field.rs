//! Who meets whom in a tournament.

use super::Lab;
use super::play::Contender;
use super::statistics::Mean;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::limits::exceeded;

/// Entrants who meet each other; or, if there are foes, who meet only those.
#[derive(Clone, Debug)]
pub(super) struct Field {
    /// The entrants, and then the foes.
    pub contenders: Vec<Contender>,
    pub entrant_count: usize,
}

impl Field {
    pub fn entrants(&self) -> &[Contender] {
        &self.contenders[..self.entrant_count]
    }

    fn has_foes(&self) -> bool {
        self.entrant_count < self.contenders.len()
    }

    /// The numbers of those whom a contender meets.
    pub fn opponents_of(&self, one: usize) -> impl Iterator<Item = usize> + Clone + use<> {
        let meets_foes = self.has_foes() && one < self.entrant_count;
        let opponents =
            if meets_foes { self.entrant_count..self.contenders.len() } else { 0..self.entrant_count };
        opponents.filter(move |&two| two != one)
    }

    /// The numbers of the two in each match-up, the lower first.
    pub fn pairs(&self) -> Vec<[usize; 2]> {
        let below =
            |high| self.opponents_of(high).take_while(move |&low| low < high).map(move |low| [low, high]);
        (0..self.contenders.len()).flat_map(below).collect()
    }

    /// Where two that meet are among the `pairs`.
    pub fn pair_number(&self, one: usize, two: usize) -> usize {
        let (low, high) = (one.min(two), one.max(two));
        low + if self.has_foes() {
            (high - self.entrant_count) * self.entrant_count
        } else {
            high * (high - 1) / 2
        }
    }

    /// Each contender's mean over its match-ups, given each pair's result from the side of either.
    pub fn means(&self, results: impl Iterator<Item = [Mean; 2]>) -> Vec<Mean> {
        let mut means = vec![Mean::default(); self.contenders.len()];
        for ([one, two], [ones, twos]) in self.pairs().into_iter().zip(results) {
            means[one] += ones;
            means[two] += twos;
        }
        means
    }
}

impl Lab {
    /// Those of these names, each once, if they can make a tournament.
    pub(super) fn field(&self, names: &[impl AsRef<str>], foes: &[String]) -> Result<Field, Diagnostics> {
        let (entrants, foes) = (self.distinct(names)?, self.distinct(foes)?);
        let most = self.version.packs.limits.entrants;
        if entrants.len() < if foes.is_empty() { 2 } else { 1 } {
            return Err(Diagnostic::new("a tournament needs two monsters or teams, or more").into());
        }
        if entrants.len() + foes.len() > most {
            return Err(exceeded("this tournament has too many entrants", "entrants", most).into());
        }
        if self.plan.strategies.len() > 1 && foes.is_empty() {
            let hint = "for a tournament under each, use --strategies; to try one against another, use `sim`";
            return Err(Diagnostic::new("everyone in a tournament has the same strategy").hint(hint).into());
        }
        Ok(Field { entrant_count: entrants.len(), contenders: [entrants, foes].concat() })
    }

    pub(super) fn distinct(&self, names: &[impl AsRef<str>]) -> Result<Vec<Contender>, Diagnostics> {
        let (mut contenders, mut seen) = (self.contenders(names)?, rustc_hash::FxHashSet::default());
        contenders.retain(|contender| seen.insert(contender.name.clone()));
        Ok(contenders)
    }
}
