//! The best few of many moves, or of many monsters for a team.

use super::play::{Contender, Lineup};
use super::{Conditions, Estimate, Lab, Performance, Plan, Score};
use crate::diagnostic::{Diagnostic, Diagnostics, Result};
use crate::limits::exceeded;
use crate::pack::Section;
use crate::random::{Dice, named_seed};

/// What to choose from, how many, and against whom.
pub(crate) struct Selection {
    /// The monster whose moves are chosen. With none, the members of a team are.
    pub monster: Option<String>,
    /// A candidate keeps their order. If there are none, they are the monster's own moves.
    pub from: Vec<String>,
    pub choose: Option<usize>,
    /// How many of a team are in at once.
    pub active: usize,
    /// With none, teams meet each other.
    pub foes: Vec<String>,
}

pub(crate) struct Best {
    pub selection: Selection,
    pub conditions: Conditions,
    pub candidate_count: usize,
    /// The best first, as measured on seeds that had no part in choosing them.
    pub finalists: Vec<Candidate>,
    /// The monster with the moves that it has now.
    pub present: Option<Candidate>,
    /// The team that does best against the first of the finalists, with its win rate against that one.
    pub counter: Option<Candidate>,
}

pub(crate) struct Candidate {
    pub names: Vec<String>,
    pub win_rate: Estimate,
    /// The named foe against which it does worst, and its win rate there.
    pub worst_foe: Option<(String, Estimate)>,
}

const FINALISTS: usize = 10;
/// No candidate is dropped on fewer battles than this, unless the final itself has fewer.
const FEWEST_BATTLES: usize = 100;
/// Candidates are played a few at a time, so that no more scores than this are held at once.
const MOST_SCORES: usize = 1 << 16;

/// Each way to take `choose` of `items`, in their order.
fn combinations(items: &[String], choose: usize) -> Vec<Vec<String>> {
    if choose == 0 {
        return vec![Vec::new()];
    }
    let ending_at = |last: usize| {
        let mut starts = combinations(&items[..last], choose - 1);
        starts.iter_mut().for_each(|start| start.push(items[last].clone()));
        starts
    };
    (choose - 1..items.len()).flat_map(ending_at).collect()
}

impl Lab {
    pub(crate) fn best(&self, mut selection: Selection) -> Result<Best, Diagnostics> {
        let candidates = self.candidates(&mut selection)?;
        let named = self.distinct(&selection.foes)?;
        selection.foes = named.iter().map(|foe| foe.name.clone()).collect();
        let is_team = selection.monster.is_none();
        let foes = match &named[..] {
            [] if is_team && candidates.len() > 1 => &candidates,
            [] => {
                return Err(Diagnostic::new("there is nobody to play against")
                    .hint("name foes with --against")
                    .into());
            }
            _ => &named,
        };
        let members =
            self.contenders(if is_team { &selection.from } else { selection.monster.as_slice() })?;
        let conditions = self.conditions(&self.version, &[&members, &named, &candidates[..1]].concat())?;

        let in_final = self.plan.battle_count() as usize * named.len().max(1);
        let races = [in_final].into_iter().chain(is_team.then_some(self.plan.battle_count() as usize));
        let heats =
            |in_final| halvings(candidates.len()).map(move |left| left * heat_battles(left, in_final));
        let battles: usize =
            races.map(|in_final| heats(in_final).sum::<usize>() + FINALISTS * in_final).sum();
        self.workers.expect(&self.plan, battles / self.plan.battle_count() as usize);

        let finalists = self.race(candidates.iter().collect(), foes, in_final, &self.plan)?;
        let fresh = self.plan.with_fresh_seed();
        let mut ranked = Vec::new();
        for finalist in finalists {
            ranked.push((finalist, self.measure(finalist, foes, in_final, &fresh)?));
        }
        ranked.sort_by(|one, two| two.1.win_rate.value.total_cmp(&one.1.win_rate.value));
        let present = (!is_team).then(|| self.measure(&members[0], foes, in_final, &fresh)).transpose()?;
        let counter =
            (is_team && candidates.len() > 1).then(|| self.counter(ranked[0].0, &candidates)).transpose()?;
        let finalists = ranked.into_iter().map(|(_, candidate)| candidate).collect();
        Ok(Best { selection, conditions, candidate_count: candidates.len(), finalists, present, counter })
    }

    /// Every way to choose. It also spells out the selection, with each name as its pack has it.
    fn candidates(
        &self,
        Selection { monster, from, choose, active, .. }: &mut Selection,
    ) -> Result<Vec<Contender>, Diagnostics> {
        let (engine, limits, mut faults) =
            (self.engine()?, &self.version.packs.limits, Diagnostics::default());
        let find =
            |name: &str| engine.packs().content.find(Section::Monsters, name).map(|entry| entry.name.clone());
        *monster = monster.as_deref().map(find).transpose()?;
        let spec =
            monster.as_ref().map(|name| engine.team(name)).transpose()?.map(|team| team.members[0].clone());
        if let Some(spec) = spec.as_ref().filter(|_| from.is_empty()) {
            from.extend(spec.moves.iter().map(|skill| skill.sheet.name.text.to_string()));
        }
        let spelt = |name: &String| match &spec {
            Some(spec) => engine.move_for(spec, name).map(|skill| skill.sheet.name.text.to_string()),
            None => find(name),
        };
        let names: indexmap::IndexSet<_> = from.iter().filter_map(|name| faults.keep(spelt(name))).collect();
        *from = faults.or(names)?.into_iter().collect();
        let choose = *choose.get_or_insert(spec.map_or(3, |spec| spec.moves.len()));
        if choose > from.len() {
            let fault = Diagnostic::new(format!("cannot choose {choose} of {}", from.len()));
            return Err(fault.hint("name more with --from, or lower --choose").into());
        }
        if choose > limits.team_size {
            return Err(exceeded("these are too many to choose", "team_size", limits.team_size).into());
        }
        let count = statrs::function::factorial::binomial(from.len() as u64, choose as u64);
        if count > limits.candidates as f64 {
            let what = format!("there are too many ways to choose {choose} of {}", from.len());
            return Err(exceeded(what, "candidates", limits.candidates)
                .hint("name fewer with --from")
                .into());
        }
        let contender = |names: Vec<String>| match &monster {
            Some(monster) => Contender::new(monster, Lineup::Moves(names)),
            None => Contender::new(&names.join("+"), Lineup::Members { names, active: *active }),
        };
        Ok(combinations(from, choose).into_iter().map(contender).collect())
    }

    /// Successive halving: each heat drops the worse half by all its battles so far, and any others that
    /// are surely out of the final. The next plays the rest more often. Within a heat, all meet the same foes.
    fn race<'a>(
        &self,
        candidates: Vec<&'a Contender>,
        foes: &[Contender],
        in_final: usize,
        plan: &Plan,
    ) -> Result<Vec<&'a Contender>> {
        let mut leads: Vec<_> = candidates.into_iter().map(|candidate| (candidate, 0.0)).collect();
        let mut played = 0.0;
        while leads.len() > FINALISTS {
            let seed = named_seed(plan.seed, &format!("heat of {}", leads.len()));
            let battles = heat_battles(leads.len(), in_final);
            let foes = sample(foes, battles.div_ceil(2), seed);
            let plan = Plan { seed, ..plan.spread(battles, foes.len()) };
            for group in leads.chunks_mut(MOST_SCORES.div_ceil(foes.len())) {
                let sides = |index: usize| [group[index / foes.len()].0, foes[index % foes.len()]];
                let scores = self.scores(&self.version, &plan, group.len() * foes.len(), sides)?;
                for ((_, lead), scores) in group.iter_mut().zip(scores.chunks(foes.len())) {
                    *lead += scores.iter().map(Score::lead).sum::<f64>() * f64::from(plan.battles);
                }
            }
            leads.sort_by(|one, two| two.1.total_cmp(&one.1));
            leads.truncate(leads.len().div_ceil(2).max(FINALISTS));
            // A battle moves a lead by 1 at most, so this is three standard errors of a gap, or more.
            played += f64::from(plan.battles) * foes.len() as f64;
            let least = leads[FINALISTS - 1].1 - 3.0 * f64::sqrt(2.0 * played);
            leads.retain(|&(_, lead)| lead >= least);
        }
        Ok(leads.into_iter().map(|(candidate, _)| candidate).collect())
    }

    /// Plays about so many `battles` against all the foes but itself.
    fn measure(
        &self,
        candidate: &Contender,
        foes: &[Contender],
        battles: usize,
        plan: &Plan,
    ) -> Result<Candidate> {
        let is_itself = |foe: &Contender| foe == candidate && foe.lineup != Lineup::AsWritten;
        let foes: Vec<_> = foes.iter().filter(|foe| !is_itself(foe)).collect();
        let plan = plan.spread(battles, foes.len());
        let scores = self.scores(&self.version, &plan, foes.len(), |index| [candidate, foes[index]])?;
        let worst = foes.iter().zip(&scores).min_by(|one, two| one.1.lead().total_cmp(&two.1.lead()));
        let worst = worst.filter(|(foe, _)| foes.len() > 1 && foe.lineup == Lineup::AsWritten);
        let names = match &candidate.lineup {
            Lineup::Moves(names) | Lineup::Members { names, .. } => names.clone(),
            _ => candidate.team(&*self.engine()?)?.members[0]
                .moves
                .iter()
                .map(|skill| skill.sheet.name.text.to_string())
                .collect(),
        };
        let worst_foe = worst.map(|(foe, score)| (foe.name.clone(), score.win_rate()));
        Ok(Candidate { names, win_rate: Performance::of(&scores).win_rate, worst_foe })
    }

    /// The candidate that does best against `team`. It is chosen on some seeds, and measured on others.
    fn counter(&self, team: &Contender, candidates: &[Contender]) -> Result<Candidate> {
        let (foes, battles) = (std::slice::from_ref(team), self.plan.battle_count() as usize);
        let others =
            self.race(candidates.iter().filter(|other| *other != team).collect(), foes, battles, &self.plan)?;
        let scores = self.scores(&self.version, &self.plan, others.len(), |index| [others[index], team])?;
        let best = (0..others.len()).max_by(|&one, &two| scores[one].lead().total_cmp(&scores[two].lead()));
        self.measure(others[best.unwrap_or(0)], foes, battles, &self.plan.with_fresh_seed())
    }
}

/// How many battles each of the candidates that are `left` gets in a heat.
fn heat_battles(left: usize, in_final: usize) -> usize {
    (in_final * FINALISTS / 4 / left).max(FEWEST_BATTLES).min(in_final)
}

/// How many candidates start each heat.
fn halvings(candidates: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(candidates), |left| Some(left.div_ceil(2)))
        .take_while(|&left| left > FINALISTS)
}

/// All of `foes`; or, if they are more, `most` of them at random.
fn sample(foes: &[Contender], most: usize, seed: u64) -> Vec<&Contender> {
    let (mut dice, mut foes) = (Dice::new(seed), Vec::from_iter(foes));
    for index in 0..most.min(foes.len()) {
        let other = dice.between(index as i32, foes.len() as i32 - 1);
        foes.swap(index, other as usize);
    }
    foes.truncate(most);
    foes
}
