//! Traces a hook: follows its bytecode along the path that Luau has just taken, with the answers that
//! Luau had, and writes down what depends on those answers. Each request must come out just as Luau
//! made it. What cannot be followed ends the trace, and is left to Luau.

mod builtin;
mod calls;
mod constants;
mod flow;
mod follow;
mod handles;
mod join;
mod lists;
mod numbers;
mod symbolic;
mod tables;
mod values;
mod words;

use std::slice;

pub(super) use builtin::find_builtins;
use calls::Position;
pub(crate) use constants::Constants;
pub(super) use symbolic::Builtin;
use symbolic::{Symbolic, Upvalue};
use values::Register;

use crate::api::Api;
use crate::battle::{Dialogue, Operand, Request, Script, Step, Trace, Word, Worth};
use crate::diagnostic::{Diagnostic, Place};

/// Why a trace ends before its hook does.
enum Stop {
    /// The hook does something that a trace cannot.
    Unfollowed(String),
    TooLong,
    /// The trace has gone otherwise than Luau did, so nothing that it adds can be trusted.
    Astray,
}

type Followed<T> = Result<T, Stop>;

impl From<Diagnostic> for Stop {
    fn from(fault: Diagnostic) -> Self {
        Stop::Unfollowed(fault.message().to_owned())
    }
}

impl From<mlua::Error> for Stop {
    fn from(error: mlua::Error) -> Self {
        Diagnostic::from(error).into()
    }
}

fn unfollowed<T>(what: &str) -> Followed<T> {
    Err(Stop::Unfollowed(format!("it {what}")))
}

struct Tracer<'a> {
    api: &'a Api,
    script: &'a Script,
    /// The requests that Luau made and the trace has yet to, and whether that is all of them.
    requests: slice::Iter<'a, Request>,
    has_all_requests: bool,
    steps: Vec<Step>,
    /// The line of each step.
    places: Vec<Option<Place>>,
    registers: Vec<Register>,
    /// Those of them that steps can name since the last join, in their order; and how many guards have come since.
    in_use: Vec<u16>,
    forks: usize,
    /// The params that `attach` gave `self`.
    given: Vec<Symbolic>,
    /// The registers of the functions that are running, and those of them that closures share.
    stack: Vec<Symbolic>,
    open_upvalues: Vec<Upvalue>,
    /// The functions that wait for one that they have called themselves, and how many calls are running in all.
    callers: Vec<Position>,
    depth: usize,
    instructions_left: usize,
    /// Where it stopped.
    place: Option<Place>,
}

impl Api {
    /// The trace of the hook that has just returned this in `dialogue`.
    pub(super) fn trace(&self, dialogue: &Dialogue, returned: [Word; 2]) -> Result<Trace, Diagnostic> {
        let (script, hook) = dialogue
            .script
            .as_deref()
            .zip(dialogue.call.hook)
            .ok_or_else(|| Diagnostic::new("it is no hook"))?;
        let (requests, has_all_requests) = dialogue.requests();
        let arguments = [dialogue.call.this.into()].into_iter().chain(dialogue.arguments);
        let mut tracer = Tracer {
            api: self,
            script,
            requests: requests.iter(),
            has_all_requests,
            steps: Vec::new(),
            // Only a judge's reason has more than one type.
            registers: arguments
                .map(|value| Register::new(value, value.entity().is_some() || !hook.has_result()))
                .collect(),
            places: Vec::new(),
            in_use: (0..Trace::ARGUMENTS as u16).collect(),
            forks: 0,
            callers: Vec::new(),
            given: Vec::new(),
            stack: Vec::new(),
            open_upvalues: Vec::new(),
            depth: 0,
            instructions_left: 20_000,
            place: None,
        };
        let function = self.hook_function(script, hook)?;
        let followed =
            tracer.follow_hook(&function, hook.argument_count(), hook.has_result().then_some(returned));
        let worth = match followed {
            Ok(()) | Err(Stop::Unfollowed(_)) => Worth::All,
            Err(Stop::TooLong) => Worth::ItsFork,
            Err(Stop::Astray) => Worth::Nothing,
        };
        let reason = followed.err().map(|stop| {
            tracer.steps.push(Step::Leave);
            let reason = Diagnostic::new(match stop {
                Stop::Unfollowed(reason) => reason,
                Stop::TooLong => "it does too much in one call".to_owned(),
                Stop::Astray => "its trace differed from what Luau did".to_owned(),
            });
            reason.maybe_at(tracer.place.as_ref())
        });
        Ok(Trace { steps: tracer.steps, places: tracer.places, reason, worth })
    }
}

impl Tracer<'_> {
    fn follow_hook(
        &mut self,
        function: &mlua::Function,
        count: usize,
        returned: Option<[Word; 2]>,
    ) -> Followed<()> {
        self.read_given()?;
        let function = Symbolic::Known(self.api.constant(&mlua::Value::Function(function.clone()))?);
        let results = self.call(function, (0..=count as u16).map(Symbolic::Varying).collect())?;
        let mut operands = [Operand::Constant(Word::NIL); 2];
        for (index, expected) in returned.into_iter().flatten().enumerate() {
            operands[index] = self.operand(results.get(index).unwrap_or(&Symbolic::NIL))?;
            if !self.is_as_in_luau(operands[index], expected) {
                return Err(Stop::Astray);
            }
        }
        if !self.has_all_requests {
            return Err(Stop::TooLong);
        } else if self.requests.next().is_some() {
            return Err(Stop::Astray);
        }
        // A join that has nothing after it to share would only keep the last request from ending the routine.
        if operands == [Operand::Constant(Word::NIL); 2] {
            self.steps.pop_if(|step| matches!(step, Step::Join(..)));
        }
        self.add(Step::Return(operands))
    }

    fn add(&mut self, step: Step) -> Followed<()> {
        const MOST_STEPS: usize = 2_000;
        self.steps.push(step);
        if self.steps.len() > MOST_STEPS { Err(Stop::TooLong) } else { Ok(()) }
    }
}
