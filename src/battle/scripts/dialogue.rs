//! A script that is running in Lua, and making requests of a battle.

use std::rc::Rc;

use super::{Action, Call, Pace};
use crate::battle::rules::HookEvent;
use crate::battle::runner::Details;
use crate::battle::{Battle, Entity, Form, Script, ScriptId, Word};
use crate::diagnostic::{Diagnostic, Place, Result};

pub(crate) struct Dialogue {
    pub call: Call,
    /// The script whose hook this is, what the hook is given after `self`, and the params of `self`
    /// that were given to `attach`.
    pub script: Option<Rc<Script>>,
    pub arguments: [Word; 3],
    pub given: Vec<Word>,
    pub(super) event: HookEvent,
    replay: Replay,
    /// All that it has asked, if it is to be traced.
    requests: Vec<Request>,
}

pub(crate) struct Request {
    pub action: Action,
    pub arguments: Vec<Word>,
    pub answer: Word,
}

/// A hook's code has come some way. Lua runs the hook from its start, and is fed the answers so far
/// without their effects being repeated.
#[derive(Default)]
pub(super) struct Replay {
    answers: std::vec::IntoIter<Word>,
    /// What the request after those failed with.
    fault: Option<Diagnostic>,
    pub is_learning: bool,
}

impl Replay {
    pub fn new(answers: Vec<Word>, fault: Option<Diagnostic>, is_learning: bool) -> Self {
        Self { answers: answers.into_iter(), fault, is_learning }
    }
}

impl Dialogue {
    /// A hook that asks more than this in one call is unlikely to take the same path again.
    const MOST_REQUESTS: usize = 500;

    pub(super) fn new(battle: &mut Battle, call: &Call, event: &HookEvent, replay: Replay) -> Result<Self> {
        let (script, arguments) = (battle.host.script(call.script), battle.arguments(call, event));
        let mut dialogue = Self {
            call: *call,
            script: Some(script.clone()),
            arguments,
            given: Vec::new(),
            event: *event,
            replay,
            requests: Vec::new(),
        };
        // They are read now, since a hook that attaches its own effect again still has the old ones.
        for index in script.state.len()..script.state.len() + script.given.len() {
            let value = dialogue.ask(battle, &Action::State(index as u16), &[call.this.into()], || None)?;
            dialogue.given.push(value);
        }
        Ok(dialogue)
    }

    /// Lets a script that is in no hook make requests.
    pub fn outside<T>(battle: &mut Battle, work: impl FnOnce(&mut Battle, &mut Dialogue) -> T) -> T {
        let [me, foe] = battle.position.leads;
        let call = Call { hook: None, script: ScriptId(0), this: Entity::Field, strength: 0, me, foe };
        let (arguments, event, replay) = ([Word::NIL; 3], HookEvent::default(), Replay::default());
        let mut dialogue = Dialogue {
            call,
            script: None,
            arguments,
            given: Vec::new(),
            event,
            replay,
            requests: Vec::new(),
        };
        battle.runner.chance.follow_test(battle.host.has_fixed_dice.get());
        let result = work(battle, &mut dialogue);
        battle.position.free_ended_effects();
        result
    }

    /// Answers a request that was made at `place`, which is looked up only to explain it.
    #[inline]
    pub fn ask(
        &mut self,
        battle: &mut Battle,
        action: &Action,
        arguments: &[Word],
        place: impl FnOnce() -> Option<Place>,
    ) -> Result<Word> {
        let answer =
            self.replay.answers.next().map_or_else(|| self.ask_anew(battle, action, arguments, place), Ok)?;
        if self.replay.is_learning && self.requests.len() < Self::MOST_REQUESTS {
            self.requests.push(Request { action: action.clone(), arguments: arguments.to_vec(), answer });
        }
        Ok(answer)
    }

    /// What it has asked, and whether that is all.
    pub fn requests(&self) -> (&[Request], bool) {
        (&self.requests, self.requests.len() < Self::MOST_REQUESTS)
    }

    #[inline]
    fn ask_anew(
        &mut self,
        battle: &mut Battle,
        action: &Action,
        arguments: &[Word],
        place: impl FnOnce() -> Option<Place>,
    ) -> Result<Word> {
        if let Some(fault) = self.replay.fault.take() {
            return Err(fault);
        } else if self.replay.is_learning && *action == Action::Fraction && battle.is_enumerating() {
            battle.runner.chance.start_over();
            return Ok(Word::number(0.5));
        } else if battle.runner.budget.work_left < 0 {
            battle.charge()?;
        }
        if battle.has_log() && battle.host.pace == Pace::Explain {
            return battle.answer_and_explain(&self.call, &mut self.event, (action, arguments), place());
        }
        battle.answer(&self.call, &mut self.event, action, arguments)
    }

    pub fn narrate(&self, battle: &mut Battle, subject: Word, words: &str) -> Result<()> {
        battle.narrate(&self.call, subject, words)
    }

    pub fn print(&self, battle: &Battle, line: &str) -> Result<()> {
        battle.print(&self.call, line)
    }

    /// What `tostring` gives for a handle.
    pub fn describe(&self, battle: &mut Battle, subject: Word, form: Form) -> Result<String> {
        battle.runner.scope.seen = Details::ALL;
        match battle.entity(subject)? {
            Entity::Skill(skill) if form == Form::Own => Ok(battle.labelled_status(skill)?.to_string()),
            entity => Ok(battle.describe(entity)),
        }
    }
}
