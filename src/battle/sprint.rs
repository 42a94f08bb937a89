//! Runs of turns in which there is nothing to hear, choose or record. They are the turns of `turn`
//! with those steps left out, in a loop that calls nothing, which makes them twice as fast.

use std::rc::Rc;

use super::tree::{Step, Tree};
use super::{Battle, Entity, Hook, Hooks, Mode, Side, SkillId, Trigger, Word};
use crate::diagnostic::Result;

/// Where a sprint has left a turn.
enum Halt {
    /// It is not a plain one, and has not begun.
    Before,
    /// In the skill's hook: at this step, or just past it with an answer not seen before.
    Within(SkillId, Step, Option<Word>),
    /// It needs a review.
    After,
}

impl Battle {
    #[inline(always)]
    pub(super) fn is_plain(&self) -> bool {
        let has_chooser =
            || self.real.is_none() && self.active.iter().any(|&monster| self[monster].strategy.is_some());
        self.hooks == Hooks::default()
            && self.log.is_none()
            && self.mode == Mode::Acting
            && !self.host.has_fixed_dice.get()
            && !has_chooser()
    }

    /// Plays turns for as long as they are plain. Says whether it played any.
    #[inline(always)]
    pub(super) fn sprint(&mut self, last_turn: u32) -> Result<bool> {
        let (host, first_turn) = (Rc::clone(&self.host), self.turn);
        let halt = self.play_plain_turns(&host.tree.borrow(), last_turn);
        match halt {
            Halt::Before => self.acting = None,
            Halt::Within(skill, step, answer) => self.finish_plain_turn(skill, step, answer)?,
            Halt::After => {
                self.acting = None;
                self.review(true)?;
            }
        }
        Ok(self.turn > first_turn)
    }

    #[inline(never)]
    fn play_plain_turns(&mut self, tree: &Tree, last_turn: u32) -> Halt {
        while self.turn < last_turn {
            // A copy of the turn for each side: the processor guesses a branch, but waits for a value.
            let halt = match self.next_to_act() {
                Side::One => self.play_plain_turn(tree, Side::One),
                Side::Two => self.play_plain_turn(tree, Side::Two),
            };
            if let Some(halt) = halt {
                return halt;
            }
        }
        Halt::Before
    }

    #[inline(always)]
    fn play_plain_turn(&mut self, tree: &Tree, side: Side) -> Option<Halt> {
        let (me, foe) = (self.active[side], self.active[side.other()]);
        let index = self[me].next_move;
        let skill = SkillId::new(me, index);
        let (hooks, script, strength) = (self[skill].hooks, self[skill].script, self[skill].strength);
        if hooks.has(Hook::UseSkill) {
            return Some(Halt::Before);
        }
        self.begin_turn(me);
        let monster = &mut self[me];
        monster.next_turn_time += monster.speed_score;
        monster.continue_after(index);
        if !self.spend_use(skill) {
            self[skill].wasted += 1;
            return (!self.passes_at_a_glance(side)).then_some(Halt::After);
        }
        self.acting = Some(skill);
        if hooks.has(Hook::ApplyChanges) {
            let mut step = tree.root(script, Hook::ApplyChanges);
            while let Some(node) = tree.node(step) {
                let answer = self.answer_at_once::<true>([me, foe], &node.request);
                if answer == Word::NONE {
                    break;
                }
                match node.next(answer) {
                    Step::UNKNOWN => return Some(Halt::Within(skill, step, Some(answer))),
                    next => step = next,
                }
            }
            if step != Step::DONE {
                return Some(Halt::Within(skill, step, None));
            }
        } else {
            self.adjust_health_unheard(foe, -strength);
        }
        self.count_use(skill, me);
        (!self.passes_at_a_glance(side)).then_some(Halt::After)
    }

    #[inline(always)]
    fn finish_plain_turn(&mut self, skill: SkillId, step: Step, answer: Option<Word>) -> Result<()> {
        let me = skill.monster();
        let (side, foe) = (self[me].side, self.foe_of(me));
        let call = self.new_call(Hook::ApplyChanges, self[skill].script, Entity::Skill(skill), me, foe);
        let outcome = match answer {
            None => self.run_hook_from(Some(step), &call, &mut Trigger::default()),
            Some(answer) => {
                let outcome = self.resume_in_lua(&call, &mut Trigger::default(), step, Ok(answer));
                self.forget_roles(&call, outcome)
            }
        };
        self.acting = None;
        outcome?;
        self.after_skill(skill, foe)?;
        self.end_turn(side, me)
    }
}
