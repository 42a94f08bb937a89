//! A hook that is running in Lua, and what it has asked so far.

use std::rc::Rc;

use super::tree::{Path, Tree};
use super::{
    Answer, Battle, Call, Entity, Hook, Pace, Request, Role, Script, ScriptId, Trigger, Value, Word,
};
use crate::diagnostic::{Diagnostic, Place, Result};
use crate::random::Roll;

pub(crate) struct Dialogue {
    pub call: Call,
    pub(super) trigger: Trigger,
    /// The script whose hook it is, if it is a hook.
    pub script: Option<Rc<Script>>,
    pub(super) path: Path,
    /// How much of the path the script has been through.
    pub(super) heard: usize,
    /// What the first request beyond the path failed with.
    pub(super) fault: Option<Diagnostic>,
    pub(super) is_learning: bool,
}

impl Dialogue {
    /// Lets a script that is in no hook make requests.
    pub fn outside<T>(battle: &mut Battle, work: impl FnOnce(&mut Battle, &mut Dialogue) -> T) -> T {
        let [me, foe] = battle.active;
        let call = battle.new_call(Hook::Countdown, ScriptId(0), Entity::Field, me, foe);
        let trigger = Trigger::default();
        let mut dialogue = Dialogue {
            call,
            trigger,
            script: None,
            path: Vec::new(),
            heard: 0,
            fault: None,
            is_learning: false,
        };
        let result = work(battle, &mut dialogue);
        battle.roles.truncate(call.first_role as usize);
        battle.free_ended_effects();
        result
    }

    /// Answers a request that was made at `place`, which is looked up only to explain it.
    #[inline(always)]
    pub fn ask(
        &mut self,
        battle: &mut Battle,
        request: &Request,
        place: impl FnOnce() -> Option<Place>,
    ) -> Result<Word> {
        if self.is_learning {
            self.ask_and_learn(battle, request)
        } else if battle.host.pace == Pace::Explain && battle.log.is_some() {
            battle.answer_and_explain(&self.call, &mut self.trigger, request, place())
        } else {
            battle.answer_for_lua(&self.call, &mut self.trigger, request)
        }
    }

    fn ask_and_learn(&mut self, battle: &mut Battle, request: &Request) -> Result<Word> {
        self.heard += 1;
        match self.path.get(self.heard - 1) {
            Some((before, answer)) if before == request => return Ok(*answer),
            Some(_) => {
                return Err(Diagnostic::new("this hook did not do the same again on the same answers"));
            }
            None => self.fault.take().map_or(Ok(()), Err)?,
        }
        let answer = battle.answer_for_lua(&self.call, &mut self.trigger, request)?;
        self.path.push((*request, answer));
        self.is_learning = *request != Request::Roll(Roll::Fraction) && self.path.len() <= Tree::LONGEST;
        Ok(answer)
    }

    pub fn role(&self, battle: &mut Battle, entity: Entity) -> Result<Role> {
        battle.role(&self.call, entity)
    }

    pub fn value_of(&self, battle: &Battle, answer: Answer) -> Result<Value> {
        battle.value_of(&self.call, answer)
    }
}
