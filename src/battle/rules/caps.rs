//! Holds each side to the rules' caps, by whatever means it gains. What would go past one does not happen.
//!
//! Rules themselves are not held to them. So that no side can gain in the other's name, none can act for the other.

use super::HookEvent;
use crate::battle::runner::Details;
use crate::battle::scripts::Call;
use crate::battle::setup::Gain;
use crate::battle::{Action, Battle, Entity, Event, Hook, MonsterId, Property, Side, SkillId, Symbol, Word};

/// How many times as much, or as little, the sides' hooks can make a stat.
const STAT_FACTOR: f64 = 4.0;
/// The effects that one side can have attached, so that it cannot leave the other no room.
const MOST_EFFECTS: usize = 100;

impl Battle {
    #[inline(always)]
    pub(in crate::battle) fn has_caps(&self) -> bool {
        self.position.gained.is_some()
    }

    /// Says whether `side` may gain so much more, and counts it if so.
    fn claim(&mut self, side: Side, gain: Gain, amount: f64) -> bool {
        if matches!(gain, Gain::Uses) && self.setup.caps.is_some() {
            self.runner.scope.seen = Details::ALL;
        }
        let (Some(caps), Some(gained)) =
            (&self.setup.caps, self.position.gained.as_deref_mut().filter(|_| amount > 0.0))
        else {
            return true;
        };
        if std::mem::replace(&mut gained.turn, self.position.turn) != gained.turn {
            gained.in_turn = Default::default();
        }
        let (kind, in_turn, in_battle) =
            (gain as usize, &mut gained.in_turn[side], &mut gained.in_battle[side]);
        // Time comes in fractions, which need not add up exactly.
        if in_turn[kind] + amount > caps.per_turn[kind] + 1e-9
            || in_battle[kind] + amount > caps.per_battle[kind] + 1e-9
        {
            let words = |battle: &Self| format!("the rules allow {} no more {gain}", battle.side_name(side));
            self.record(|battle| Event::Narration { subject: None, words: words(battle).into() });
            return false;
        }
        in_turn[kind] += amount;
        if caps.per_battle[kind].is_finite() {
            in_battle[kind] += amount;
            // It cannot go on for ever, so it is no stalemate.
            self.position.is_calm_broken = true;
        }
        true
    }

    /// The side that a skill or an effect works for. A rule works for none.
    fn side_of(&self, script: Entity, me: MonsterId) -> Option<Side> {
        match script {
            Entity::Skill(_) => Some(self[me].side),
            Entity::Effect(effect) => self[effect].source.map(|source| self[source].side),
            _ => None,
        }
    }

    /// Whether a change of health may be made, before any hook has had its say.
    #[cold]
    pub(super) fn allows_health(
        &mut self,
        target: MonsterId,
        amount: i32,
        by: Entity,
        me: MonsterId,
    ) -> bool {
        match self.side_of(by, me) {
            Some(side) if side == self[target].side => {
                amount < 0 || {
                    let wounds = self[target].max_hp - self.runner.scope.leeway.tell(&self[target]);
                    self.claim(side, Gain::Healing, amount.min(wounds).into())
                }
            }
            Some(side) => self.claim(side, Gain::Damage, -f64::from(amount)),
            None => true,
        }
    }

    /// Whether a script's request may be carried out. One that makes no sense is, and so fails.
    #[cold]
    pub(in crate::battle) fn allows_request(
        &mut self,
        call: &Call,
        action: &Action,
        [subject, first]: [Word; 2],
    ) -> bool {
        let Some(side) = self.side_of(call.this, call.me) else { return true };
        let known = |word: Word| word.entity().filter(|&entity| self.position.has(entity));
        let owner = |word| match known(word)? {
            Entity::Monster(id) => Some(self[id].side),
            Entity::Skill(id) => Some(self[self[id].owner].side),
            Entity::Side(side) => Some(side),
            effect @ Entity::Effect(_) => self.side_of(effect, call.me),
            _ => None,
        };
        let is_others = |word| owner(word) == Some(side.other());
        let for_own = |change: f64| if is_others(subject) { -change } else { change };
        let (gain, amount) = match (action, known(subject)) {
            (Action::Delay, Some(Entity::Monster(id))) => {
                (Gain::Time, for_own(-first.float() / self[id].speed_score))
            }
            (Action::Write(Property::NextTurnTime), Some(Entity::Monster(id))) => {
                (Gain::Time, for_own((self[id].next_turn_time - first.float()) / self[id].speed_score))
            }
            (Action::Write(Property::UsageLeft), Some(Entity::Skill(id))) => {
                (Gain::Uses, for_own(first.float() - f64::from(self[id].usage_left)))
            }
            (Action::Refresh(_), Some(Entity::Skill(id))) => (Gain::Uses, for_own(self.uses_spent(id))),
            (Action::Switch, _) if is_others(subject) => (Gain::Time, 1.0),
            (Action::Summon(spec), _) => {
                return !is_others(subject)
                    && self.claim(side, Gain::Healing, spec.max_hp.into())
                    && self.claim(side, Gain::Summons, 1.0);
            }
            (Action::UseSkill(_) | Action::ApplyChanges(_), _) => {
                return !is_others(subject) && !is_others(first);
            }
            (Action::Cast(_) | Action::TakeTurn | Action::SetState(_) | Action::SetNamed(_), _) => {
                return !is_others(subject);
            }
            (Action::Attach(_), _) => {
                let effects = self.position.listeners.iter().map(|listener| Entity::Effect(listener.effect));
                return effects.filter(|&effect| self.side_of(effect, call.me) == Some(side)).count()
                    < MOST_EFFECTS;
            }
            _ => return true,
        };
        self.claim(side, gain, amount)
    }

    fn uses_spent(&self, skill: SkillId) -> f64 {
        f64::from(self.position.skill_spec(skill).usage_limit) - f64::from(self[skill].usage_left)
    }

    /// Whether what an effect's hook has done to its event may stand.
    #[cold]
    pub(super) fn allows_influence(&mut self, call: &Call, before: &HookEvent, after: &HookEvent) -> bool {
        let (Some(side), Some(hook)) = (self.side_of(call.this, call.me), call.hook) else { return true };
        let is_own = |id: MonsterId| self[id].side == side;
        let rise = if after.is_cancelled { 0.0 } else { after.amount.max(0.0) } - before.amount.max(0.0);
        let is_diverted =
            after.is_cancelled || (after.cause.skill, after.target) != (before.cause.skill, before.target);
        let is_others = |id: MonsterId| !is_own(id);
        let is_turned_back = after.target != before.target
            && [after.target, after.cause.source].iter().all(|id| id.is_some_and(is_others));
        let (gain, amount) = match (hook, before.target.is_some_and(is_own)) {
            (Hook::BeforeDealing | Hook::BeforeTaking, true) => (Gain::Healing, -rise),
            (Hook::BeforeDealing | Hook::BeforeTaking, false) => (Gain::Damage, rise),
            (Hook::BeforeHealing, true) => (Gain::Healing, rise),
            // What a side does to itself is under no cap, so the other may not turn its skills on it.
            (Hook::BeforeSkill | Hook::BeforeTargeting, _) if is_turned_back => return false,
            (Hook::BeforeTurn | Hook::BeforeSkill, _) if is_diverted && !is_own(call.me) => (Gain::Time, 1.0),
            (Hook::Stat, _) if before.stat == Some(Symbol::MAX_HP) => return false,
            // Made too strong, the other side's skills would go past the cap.
            (Hook::Stat, _) if before.stat == Some(Symbol::STRENGTH) => {
                return is_own(call.me) || rise <= 0.0;
            }
            _ => return true,
        };
        self.claim(side, gain, amount)
    }

    fn has_sides_stat_hooks(&self) -> bool {
        self.position
            .listeners
            .iter()
            .any(|listener| listener.hooks.has(Hook::Stat) && !self[listener.effect].spec.is_rule)
    }

    /// A stat that hooks have made `value`, within its bounds.
    #[cold]
    pub(super) fn capped_stat(&self, base: f64, value: f64) -> f64 {
        if base > 0.0 && self.has_sides_stat_hooks() {
            value.clamp(base / STAT_FACTOR, base * STAT_FACTOR)
        } else {
            value
        }
    }

    /// The time until the next turn of `me`, whose speed score hooks have made `score`.
    #[cold]
    pub(super) fn capped_wait(&mut self, me: MonsterId, score: f64) -> f64 {
        let (base, side) = (self[me].speed_score, self[me].side);
        let gainer = if score < base { side } else { side.other() };
        if !self.has_sides_stat_hooks() || self.claim(gainer, Gain::Time, (score - base).abs() / base) {
            score
        } else {
            base
        }
    }
}
