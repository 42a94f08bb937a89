//! Most `stat` hooks, such as a burn's, make the same of a stat each time. Then they need not run again.

use super::code::Instruction;
use super::site::Site;
use crate::battle::rules::HookEvent;
use crate::battle::scripts::Call;
use crate::battle::{Battle, Entity, Hook, MonsterId, Symbol};

/// All that such a hook's result depends on.
#[derive(Clone, Copy, PartialEq, Default)]
pub(in crate::battle) struct Question {
    /// As `Monster::stat_scripts`, and never 0.
    scripts: u64,
    base: u64,
    name: u32,
    monsters: [u16; 2],
}

/// The answers to recent questions. NaN is for one whose hooks look at what changes.
pub(super) struct Memos([(Question, f64); Memos::COUNT]);

impl Memos {
    const COUNT: usize = 64;
}

impl Question {
    #[inline(always)]
    fn index(self) -> usize {
        let mixed = self.scripts ^ self.base ^ u64::from(self.name) << 8 ^ u64::from(self.monsters[0]) << 24;
        (mixed.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 58) as usize
    }
}

impl Battle {
    /// None, where hooks must run: there are too many to tell apart, or a cap or the limit on depth has a say.
    #[inline(always)]
    pub(in crate::battle) fn stat_question(
        &self,
        me: MonsterId,
        name: Symbol,
        base: f64,
    ) -> Option<Question> {
        let monsters = [me.0.try_into().ok()?, self.position.foe_of(me).0.try_into().ok()?];
        let is_free = !self.has_caps() && (self.runner.scope.depth as usize) < self.host.limits.hook_depth;
        let scripts = self[me].stat_scripts.key().filter(|_| is_free)?;
        Some(Question { scripts, base: base.to_bits(), name: name.0, monsters })
    }

    #[inline(always)]
    pub(in crate::battle) fn recall(&self, question: Question) -> Option<f64> {
        let (known, answer) = self.code.memos.as_ref()?.0[question.index()];
        (known == question).then_some(answer)
    }

    /// Keeps what the hooks that have just run made of `event`, once all of them have code.
    #[cold]
    pub(in crate::battle) fn memorise(&mut self, question: Question, me: MonsterId, event: &HookEvent) {
        let mut is_constant = true;
        let listeners = self.position.listeners.iter();
        for listener in listeners
            .filter(|listener| listener.hooks.has(Hook::Stat) && listener.concerns(me, self[me].side))
        {
            let call = Call::new(
                Hook::Stat,
                listener.script,
                Entity::Effect(listener.effect),
                me,
                self.position.foe_of(me),
            );
            let Some(start) = self.code.recent_start(Site::new(&call, event, self.runner.scope.depth + 1))
            else {
                return;
            };
            let mut code = self.code.instructions[start as usize..].iter();
            is_constant &=
                matches!(code.find(|instruction| !instruction.is_arithmetic()), Some(Instruction::End));
        }
        let memos =
            self.code.memos.get_or_insert_with(|| Box::new(Memos([Default::default(); Memos::COUNT])));
        memos.0[question.index()] = (question, if is_constant { event.amount } else { f64::NAN });
    }
}

impl Instruction {
    /// Whether it works on nothing but constants and the event's amount.
    fn is_arithmetic(self) -> bool {
        use Instruction::*;
        matches!(
            self,
            Add(..)
                | Subtract(..)
                | Multiply(..)
                | Divide(..)
                | Min(..)
                | Max(..)
                | Floor(..)
                | Negate(..)
                | Snap(..)
                | Compute(..)
                | Amount(_)
                | SetAmount(..)
        )
    }
}
