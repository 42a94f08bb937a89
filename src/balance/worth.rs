//! What each move is worth to its monster.

use indexmap::IndexSet;

use super::play::{Contender, Lineup, MatchUpRun};
use super::statistics::{Confidence, Mean, PairedScore, gain};
use super::{Estimate, Lab};
use crate::battle::{Hook, MonsterSpec, Side, Team, Terms};
use crate::diagnostic::{Diagnostics, Result};

/// What an entrant's standing owes to one move.
pub(crate) struct MoveWorth {
    pub entrant: String,
    /// The entrant itself, unless that is a team.
    pub monster: String,
    pub skill: String,
    /// Whether its monster learnt to play without it, and did not just pass in its place.
    pub is_restricted: bool,
    /// The entrant's standing without the move.
    pub without: f64,
    /// Its real standing, less that.
    pub worth: Estimate,
    /// The foe against which it is worth most, and its worth there.
    pub best: (String, Estimate),
    /// The health that the move adds to its lead at the end of a battle. This still tells moves
    /// apart when it would hardly ever win without any one of them.
    pub health: f64,
}

impl MoveWorth {
    /// Whether it is surely worth using in some match-up.
    pub fn is_useful(&self) -> bool {
        self.worth.is_above(0.0) || self.best.1.is_above(0.0)
    }
}

/// Entrants are played a few at a time, so that no more match-ups than this are held at once.
const MOST_MATCH_UPS: usize = 1 << 12;

/// An entrant, its foes, and itself without each of its moves.
struct Trial<'a> {
    entrant: &'a Contender,
    foes: Vec<&'a Contender>,
    variants: Vec<Variant>,
}

struct Variant {
    contender: Contender,
    monster: String,
    skill: String,
    is_restricted: bool,
}

impl Variant {
    fn of(team: &Team, member: usize, skill: String, terms: &Terms) -> Self {
        let monster = &team.members[member];
        let is_restricted = learns_every_choice(monster, terms);
        let has_others = monster.moves.iter().any(|own| *own.sheet.name.text != *skill);
        // For a learner, a pass would be a choice that it never had, and may be a good one.
        let lineup = if is_restricted && has_others {
            Lineup::Without { member, skill: skill.clone() }
        } else {
            Lineup::Passing { member, skill: skill.clone() }
        };
        let contender = Contender::new(team.name(), lineup);
        Self { contender, monster: monster.sheet.name.text.to_string(), skill, is_restricted }
    }
}

impl Trial<'_> {
    /// `scores` has, for each foe, each variant's battles beside the entrant's.
    fn worths(&self, scores: &[Vec<PairedScore>], confidence: Confidence) -> Vec<MoveWorth> {
        let worth = |(index, variant): (usize, &Variant)| {
            let scores = || scores.iter().map(|scores| &scores[index]);
            let lead: f64 =
                scores().map(|score| score.after.health_lead() - score.before.health_lead()).sum();
            let without: Mean = scores().map(|score| score.before.mean()).sum();
            let against = self.foes.iter().zip(scores().map(|score| gain(score.mean(), confidence)));
            let (foe, best) = against.min_by(|one, two| two.1.value.total_cmp(&one.1.value))?;
            Some(MoveWorth {
                entrant: self.entrant.name.clone(),
                monster: variant.monster.clone(),
                skill: variant.skill.clone(),
                is_restricted: variant.is_restricted,
                without: without.estimate(confidence).value,
                worth: gain(scores().map(PairedScore::mean).sum(), confidence),
                best: (foe.name.clone(), best),
                health: lead / self.foes.len() as f64,
            })
        };
        self.variants.iter().enumerate().filter_map(worth).collect()
    }
}

impl Lab {
    /// Plays each entrant's match-ups again without each of its moves. The intervals all hold at once.
    pub(crate) fn move_worths(
        &self,
        names: &[String],
        foes: &[String],
    ) -> Result<Vec<MoveWorth>, Diagnostics> {
        let (field, version, plan) = (self.field(names, foes)?, &self.version, &self.plan);
        let foe_count = field.opponents_of(0).count();
        self.workers.expect(plan, field.entrant_count * foe_count);
        let terms = self.engine()?.terms(&plan.rules, &plan.strategies)?;
        let mut trials = Vec::new();
        for (number, entrant) in field.entrants().iter().enumerate() {
            let team = entrant.team(&*self.engine()?)?;
            let variant = |(member, skill)| Variant::of(&team, member, skill, &terms);
            let foes = field.opponents_of(number).map(|foe| &field.contenders[foe]).collect();
            trials.push(Trial {
                entrant,
                foes,
                variants: moves_of(&team).into_iter().map(variant).collect(),
            });
        }
        let move_count: usize = trials.iter().map(|trial| trial.variants.len()).sum();
        let confidence = Confidence::joint(move_count * (foe_count + usize::from(foe_count > 1)));
        let mut worths = Vec::new();
        for group in trials.chunks(MOST_MATCH_UPS.div_ceil(foe_count)) {
            let scores = self.workers.play(plan, group.len() * foe_count, |index, batch| {
                let Trial { entrant, foes, variants } = &group[index / foe_count];
                let play = |me| batch.play(MatchUpRun { version, sides: [me, foes[index % foe_count]] });
                let whole = play(entrant)?;
                let paired =
                    variants.iter().map(|one| Ok(PairedScore::between(&play(&one.contender)?, &whole, plan)));
                paired.collect::<Result<Vec<_>>>()
            })?;
            for (trial, scores) in group.iter().zip(scores.chunks(foe_count)) {
                worths.extend(trial.worths(scores, confidence));
            }
        }
        Ok(worths)
    }
}

/// A script that chooses may count on its monster's moves keeping their places.
fn learns_every_choice(monster: &MonsterSpec, terms: &Terms) -> bool {
    terms.chooser(monster, Side::One).is_some_and(|strategy| !strategy.script.hooks.has(Hook::Choose))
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
