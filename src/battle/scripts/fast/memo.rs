//! Most `stat` hooks, such as a burn's or a stage's, go by nothing but the stat and their own state.
//! Then they need not run again until that changes.

use std::cell::RefCell;
use std::hash::{Hash, Hasher};

use rustc_hash::FxHashMap;

use crate::battle::position::Monster;
use crate::battle::{Battle, Entity, Hook, MonsterId, SkillId, Symbol};
use crate::diagnostic::Result;

/// Gives a number to each *basis*: a monster, its foe, and the scripts and state of the `stat` hooks that concern it.
#[derive(Default)]
pub(in crate::battle::scripts) struct Bases(RefCell<Numbering>);

#[derive(Default)]
struct Numbering {
    numbers: FxHashMap<Basis, u64>,
    /// No number is given twice, so those that are known can be forgotten at any time.
    last: u64,
    words_held: usize,
    basis: Basis,
}

/// It is compared word by word: a slice is read many words at a time, which is slow just after they were written.
#[derive(Clone, Default, Eq)]
struct Basis(Vec<u64>);

impl PartialEq for Basis {
    fn eq(&self, other: &Self) -> bool {
        self.0.iter().eq(&other.0)
    }
}

impl Hash for Basis {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.hash(hasher);
    }
}

impl Bases {
    const MOST_WORDS: usize = 200_000;

    fn number(&self, write: impl FnOnce(&mut Vec<u64>)) -> u64 {
        let Numbering { numbers, last, words_held, basis } = &mut *self.0.borrow_mut();
        basis.0.clear();
        write(&mut basis.0);
        numbers.get(basis).copied().unwrap_or_else(|| {
            if *words_held > Self::MOST_WORDS {
                (*numbers, *words_held) = Default::default();
            }
            *last += 1;
            *words_held += basis.0.len() + 8;
            numbers.insert(basis.clone(), *last);
            *last
        })
    }
}

/// All that such hooks' result depends on: the basis, the stat's value, and its name and skill.
#[derive(Clone, Copy)]
struct Question([u64; 3]);

impl Question {
    const NONE: Question = Question([u64::MAX - 1; 3]);

    #[inline(always)]
    fn index(self, count: usize) -> usize {
        let [basis, base, stat] = self.0;
        let mixed = (basis << 12) ^ base ^ stat;
        (mixed.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - Memos::MOST.ilog2())) as usize
            & count.wrapping_sub(1)
    }
}

#[derive(Default)]
pub(in crate::battle) struct Memos {
    /// The answers to recent questions. There are none, or a power of two.
    answers: Vec<(Question, f64)>,
    /// Whether a hook has gone by anything else since this was cleared.
    pub has_looked_further: bool,
}

/// A copy of a battle works its stats out again.
impl Clone for Memos {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Memos {
    const MOST: usize = 4096;

    fn keep(&mut self, question: Question, answer: f64, monsters: usize) {
        if self.answers.is_empty() {
            // A basis is of a monster and its foe.
            let count = monsters.saturating_pow(2).saturating_mul(64).min(Self::MOST).next_power_of_two();
            self.answers = vec![(Question::NONE, 0.0); count];
        }
        let index = question.index(self.answers.len());
        self.answers[index] = (question, answer);
    }

    pub fn size(&self) -> usize {
        size_of_val(&*self.answers)
    }
}

impl Battle {
    #[inline(always)]
    fn question(&self, me: MonsterId, (name, base): (Symbol, f64), skill: Option<SkillId>) -> Question {
        let stat = u64::from(skill.map_or(u32::MAX, |skill| skill.0)) << 32 | u64::from(name.0);
        Question([self[me].stat_basis, base.to_bits(), stat])
    }

    /// What the hooks would make of a stat, if that is known and the limit on depth would let them run.
    #[inline(always)]
    pub(in crate::battle) fn recall_stat(
        &self,
        me: MonsterId,
        stat: (Symbol, f64),
        skill: Option<SkillId>,
    ) -> Option<f64> {
        let question = self.question(me, stat, skill);
        let (known, answer) = self.memos.answers.get(question.index(self.memos.answers.len()))?;
        let is_known = known.0.iter().zip(question.0).all(|(known, asked)| *known == asked);
        (is_known && (self.runner.scope.depth as usize) < self.host.limits.hook_depth).then_some(*answer)
    }

    /// Has `run_hooks` work a stat out if that is needed, and keeps the answer if it will hold again.
    #[inline(always)]
    pub(in crate::battle) fn memorise_stat(
        &mut self,
        me: MonsterId,
        stat: (Symbol, f64),
        skill: Option<SkillId>,
        run_hooks: impl FnOnce(&mut Self) -> Result<f64>,
    ) -> Result<f64> {
        if self[me].stat_basis == Monster::NEW_BASIS {
            self.number_basis(me);
            if let Some(answer) = self.recall_stat(me, stat, skill) {
                return Ok(answer);
            }
        }
        // Caps have a say of their own each time.
        self.memos.has_looked_further = self.has_caps();
        let (answer, question) = (run_hooks(self)?, self.question(me, stat, skill));
        if !self.memos.has_looked_further {
            self.memos.keep(question, answer, self.position.monsters.len());
        }
        Ok(answer)
    }

    pub(super) fn number_basis(&mut self, me: MonsterId) {
        let (position, Monster { side, hooks, .. }) = (&self.position, self[me]);
        let write = |basis: &mut Vec<u64>| {
            basis.push(u64::from(me.0) << 32 | u64::from(position.foe_of(me).0));
            for listener in &position.listeners {
                if listener.hooks.has(Hook::Stat) && listener.audience.has(me, side) {
                    basis.push(listener.script.0.into());
                    let state = &position.state[position.state_range(Entity::Effect(listener.effect))];
                    state.iter().for_each(|word| basis.push(word.0));
                }
            }
        };
        self[me].stat_basis =
            if hooks.has(Hook::Stat) { self.host.bases.number(write) } else { Monster::NO_BASIS };
    }
}
