//! A hook that is running in Lua, and what it has asked so far.

use super::tree::{Path, Tree};
use super::{Answer, Battle, Call, Entity, Hook, Pace, Request, Role, ScriptId, Trigger, Value, Word};
use crate::diagnostic::{Diagnostic, Place, Result};
use crate::random::Roll;

pub(crate) struct Dialogue {
    pub call: Call,
    pub(super) trigger: Trigger,
    /// Kept for as long as the hook seems worth remembering.
    pub(super) recital: Option<Box<Recital>>,
}

/// What a hook has asked and been told: at first, on its way down the tree.
#[derive(Default)]
pub(super) struct Recital {
    pub path: Path,
    /// How much of the path the script has been through.
    pub heard: usize,
    /// What the first request beyond the path failed with.
    pub fault: Option<Diagnostic>,
}

impl Dialogue {
    /// Lets a script that is in no hook make requests.
    pub fn outside<T>(battle: &mut Battle, work: impl FnOnce(&mut Battle, &mut Dialogue) -> T) -> T {
        let [me, foe] = battle.active;
        // No hook has the field as its `self`, which is how `script` knows that the other two mean nothing.
        let call = battle.new_call(Hook::Countdown, ScriptId(0), Entity::Field, me, foe);
        let result = work(battle, &mut Dialogue { call, trigger: Trigger::default(), recital: None });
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
        if self.recital.is_some() || battle.log.is_some() {
            return self.ask_with_care(battle, request, place);
        }
        battle.answer_for_lua(&self.call, &mut self.trigger, request)
    }

    #[inline(never)]
    fn ask_with_care(
        &mut self,
        battle: &mut Battle,
        request: &Request,
        place: impl FnOnce() -> Option<Place>,
    ) -> Result<Word> {
        let Self { call, trigger, recital } = self;
        if let Some(answer) = recital.as_mut().and_then(|recital| recital.repeat(request)) {
            return answer;
        } else if battle.host.pace == Pace::Explain && battle.log.is_some() {
            return battle.answer_and_explain(call, trigger, request, place());
        }
        let answer = battle.answer_for_lua(call, trigger, request)?;
        recital.iter_mut().for_each(|recital| recital.path.push((*request, answer)));
        recital.take_if(|recital| {
            *request == Request::Roll(Roll::Fraction) || recital.path.len() > Tree::LONGEST
        });
        Ok(answer)
    }

    /// The script whose hook this is, unless the request comes from outside.
    pub fn script(&self) -> Option<ScriptId> {
        (self.call.this != Entity::Field).then_some(self.call.script)
    }

    pub fn role(&self, battle: &mut Battle, entity: Entity) -> Result<Role> {
        battle.role(&self.call, entity)
    }

    pub fn value_of(&self, battle: &Battle, answer: Answer) -> Result<Value> {
        battle.value_of(&self.call, answer)
    }
}

impl Recital {
    /// What came of this request before, if the script has not yet caught up.
    fn repeat(&mut self, request: &Request) -> Option<Result<Word>> {
        self.heard += 1;
        match self.path.get(self.heard - 1) {
            Some((before, answer)) if before == request => Some(Ok(*answer)),
            Some(_) => Some(Err(Diagnostic::new("this hook did not do the same again on the same answers"))),
            None => self.fault.take().map(Err),
        }
    }
}
