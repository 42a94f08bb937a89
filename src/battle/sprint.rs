//! Runs of turns in which there is nothing to hear, choose or record. They are the turns of `turn`
//! with those steps left out, in a loop that calls nothing, which makes them twice as fast.

use std::rc::Rc;

use super::tree::{Step, Tree};
use super::{
    Battle, Entity, Hook, Hooks, Mode, Monster, MonsterId, Move, Property, Request, Role, SkillId, Trigger,
    Word,
};
use crate::diagnostic::Result;
use crate::random::Dice;

/// Where a sprint has left a turn.
enum Halt {
    /// It is not a plain one, and has not begun.
    Before,
    /// In the skill's hook: at this step, or just past it with an answer not seen before.
    Within(SkillId, Step, Option<Word>),
    /// It needs a review.
    After,
}

/// All of a battle that a plain turn touches, besides its two monsters.
struct Ring<'a> {
    tree: &'a Tree,
    moves: &'a mut [Move],
    dice: &'a mut Dice,
    turn: u32,
    now: &'a mut f64,
    calm_turns: &'a mut [u32; 2],
}

impl Battle {
    #[inline(always)]
    pub(super) fn is_plain(&self) -> bool {
        let [one, two] = self.active;
        self.hooks == Hooks::default()
            && self.log.is_none()
            && self.mode == Mode::Acting
            && !(self.is_stirred || self.needs_review || self.host.has_fixed_dice.get())
            && (self.real.is_some() || (self[one].strategy.is_none() && self[two].strategy.is_none()))
    }

    /// Plays turns for as long as they are plain. Says whether it played any.
    #[inline(always)]
    pub(super) fn sprint(&mut self, last_turn: u32) -> Result<bool> {
        let (host, first_turn) = (Rc::clone(&self.host), self.turn);
        let halt = self.play_plain_turns(&host.tree.borrow(), last_turn.min(self.next_review));
        match halt {
            Halt::Within(skill, step, answer) => self.finish_plain_turn(skill, step, answer)?,
            Halt::Before if self.turn == first_turn || self.turn < self.next_review => {}
            Halt::Before | Halt::After => self.review(true)?,
        }
        Ok(self.turn > first_turn)
    }

    #[inline(never)]
    fn play_plain_turns(&mut self, tree: &Tree, last_turn: u32) -> Halt {
        let Self { monsters, moves, dice, now, calm_turns, active: [first, second], .. } = self;
        let Ok([one, two]) = monsters.get_disjoint_mut([first.0 as usize, second.0 as usize]) else {
            return Halt::Before;
        };
        let mut ring = Ring { tree, moves, dice, turn: self.turn, now, calm_turns };
        let mut halt = None;
        while halt.is_none() && ring.turn < last_turn {
            // A copy of the turn for each side: the processor guesses a branch, but waits for a value.
            halt =
                if two.is_before(one) { ring.play(*second, two, one) } else { ring.play(*first, one, two) };
        }
        self.turn = ring.turn;
        halt.unwrap_or(Halt::Before)
    }

    #[inline(always)]
    fn finish_plain_turn(&mut self, skill: SkillId, step: Step, answer: Option<Word>) -> Result<()> {
        let me = skill.monster();
        let (side, foe) = (self[me].side, self.foe_of(me));
        (self.acting, self.is_stirred) = (Some(skill), true);
        self.needs_review = !self[me].is_alive() || !self[foe].is_alive();
        let call = self.new_call(Hook::ApplyChanges, self[skill].script, Entity::Skill(skill), me, foe);
        let outcome = self.run_hook_on(step, answer, &call, &mut Trigger::default());
        self.acting = None;
        outcome?;
        self.after_skill(skill, foe)?;
        self.end_turn(side, me)
    }
}

impl Ring<'_> {
    #[inline(always)]
    fn play(&mut self, id: MonsterId, me: &mut Monster, foe: &mut Monster) -> Option<Halt> {
        let index = me.next_move;
        let skill = &mut self.moves[index as usize];
        let mut step = self.tree.root(skill.script, Hook::ApplyChanges);
        if step == Step::IN_LUA || skill.hooks.has(Hook::UseSkill) {
            return Some(Halt::Before);
        }
        self.turn += 1;
        *self.now = me.next_turn_time;
        me.next_turn_time += me.speed_score;
        me.continue_after(index);
        if !skill.spend_use() {
            skill.wasted += 1;
            self.calm_turns[me.side] += 1;
            return me.has_come_round(self.calm_turns[me.side]).then_some(Halt::After);
        }
        *self.calm_turns = [0; 2];
        if skill.hooks.has(Hook::ApplyChanges) {
            while step != Step::DONE {
                let Some((node, answer)) = self
                    .tree
                    .node(step)
                    .and_then(|node| Some((node, answer(&node.request, skill, me, foe, self.dice)?)))
                else {
                    return Some(Halt::Within(SkillId::new(id, index), step, None));
                };
                match node.next(answer) {
                    Step::UNKNOWN => return Some(Halt::Within(SkillId::new(id, index), step, Some(answer))),
                    next => step = next,
                }
            }
        } else {
            skill.take_credit(foe.side, foe.change_health(-skill.strength));
        }
        skill.uses += 1;
        me.last_skill = Some(SkillId::new(id, index));
        (!me.is_alive() || !foe.is_alive()).then_some(Halt::After)
    }
}

/// Answers the requests that concern only the two monsters and the dice.
#[inline(always)]
fn answer(
    request: &Request,
    skill: &mut Move,
    me: &mut Monster,
    foe: &mut Monster,
    dice: &mut Dice,
) -> Option<Word> {
    let of = move |role: Role| match role.slot {
        Role::ME_SLOT => Some(me),
        Role::FOE_SLOT => Some(foe),
        _ => None,
    };
    Some(match *request {
        Request::AdjustHealth(role, amount) => {
            let target = of(role).filter(|target| target.is_alive())?;
            let change = target.change_health(amount);
            skill.take_credit(target.side, change);
            Word::whole(change)
        }
        Request::Delay(role, time) => {
            of(role)?.next_turn_time += time;
            Word::NIL
        }
        Request::Roll(ref roll) => Word::rolled(dice, roll),
        Request::Read(role, Property::Hp) => Word::whole(of(role)?.hp),
        Request::Read(role, Property::MaxHp) => Word::whole(of(role)?.max_hp),
        Request::Read(role, Property::SpeedScore) => Word::number(of(role)?.speed_score),
        _ => return None,
    })
}
