//! Finds or folds a call's code, and hands over to Lua where that ends or fails.

use std::rc::Rc;

use super::code::{Code, Fork, ForkKind, Point, Target};
use super::fold::Folder;
use super::site::Site;
use crate::battle::rules::HookEvent;
use crate::battle::runner::too_many_outcomes;
use crate::battle::scripts::{Call, Pace, Replay};
use crate::battle::{Action, Battle, Word};
use crate::diagnostic::{Diagnostic, Result};

impl Battle {
    /// Runs a call whose code is not at hand.
    #[inline(never)]
    pub(super) fn run_afresh(&mut self, call: &Call, event: &mut HookEvent) -> Result<()> {
        let (host, site) = (Rc::clone(&self.host), Site::new(call, event, self.runner.scope.depth));
        host.timed(call, || match self.start_of(site, call, event) {
            Some(start) => self.run_on(start, call, event),
            None => {
                let is_new =
                    call.hook.is_some_and(|hook| host.traces.borrow().root(call.script, hook).is_none());
                self.run_in_lua(call, event, Replay::new(Vec::new(), None, is_new && self.may_learn(call)))
            }
        })
    }

    /// Where a site's code starts. It is folded now if there is a trace, and room.
    fn start_of(&mut self, site: Site, call: &Call, event: &mut HookEvent) -> Option<Target> {
        let host = Rc::clone(&self.host);
        let start = self.code.starts.get(&site).copied().or_else(|| {
            let traces = host.traces.borrow();
            let root = traces.root(call.script, call.hook?)?;
            if self.code.is_full() {
                (self.runner.scope.depth == 1).then(|| self.code = Code::default())?;
            }
            let start = Folder::fold_root(self, &traces, call, event, root);
            self.code.starts.insert(site, start);
            Some(start)
        })?;
        if host.pace != Pace::Profile {
            self.code.keep_at_hand(site, start);
        }
        Some(start)
    }

    fn may_learn(&self, call: &Call) -> bool {
        matches!(self.host.pace, Pace::Remember | Pace::Profile)
            && self.host.script(call.script).is_pure
            && call.hook.is_some_and(|hook| self.host.traces.borrow().has_room(call.script, hook))
    }

    /// Folds the way on from a fork. If there is none yet, it gives what Lua needs to find it.
    #[cold]
    pub(super) fn take_fork(
        &mut self,
        target: Target,
        call: &Call,
        event: &mut HookEvent,
    ) -> Result<Target, Replay> {
        let (host, fork) = (Rc::clone(&self.host), self.code.forks[(target ^ Fork::MARK) as usize]);
        let traces = host.traces.borrow();
        let (node, last) = match fork.kind {
            ForkKind::Failed(last) => (traces.nodes[fork.point.node as usize].otherwise, last),
            ForkKind::Again | ForkKind::Guess { .. } => (Some(fork.point.node), None),
        };
        match node.filter(|_| !self.code.is_full()) {
            Some(node) => Ok(Folder::fold_fork(self, &traces, call, event, (fork, node))),
            None => {
                let is_learning = node.is_none() && self.may_learn(call);
                // So that the next call finds that the code is full, or that its hook is given up.
                if node.is_some() || call.hook.is_some_and(|hook| traces.root(call.script, hook).is_none()) {
                    self.code.forget_starts();
                }
                Err(self.replay(fork.point, last, None, is_learning))
            }
        }
    }

    /// Hands over at an instruction. Its fault is fed to the script, so that it is reported at its line.
    #[cold]
    pub(super) fn leave_at(
        &mut self,
        at: Target,
        fault: Option<Diagnostic>,
        call: &Call,
        event: &mut HookEvent,
    ) -> Result<()> {
        let replay = self.replay(self.code.origins[at as usize], None, fault, false);
        self.run_in_lua(call, event, replay)
    }

    /// The answers that a hook has had before `point`. `last` stands in for that of the last register.
    fn replay(
        &mut self,
        point: Point,
        last: Option<Word>,
        mut fault: Option<Diagnostic>,
        is_learning: bool,
    ) -> Replay {
        let (code, mut asked) = (&self.code, self.host.traces.borrow().answers_before(point.node));
        // Lua would compare a fraction without telling, so it cannot be given one that is being gone through.
        let fraction =
            asked.iter().position(|(_, action)| **action == Action::Fraction && self.is_enumerating());
        if let Some(index) = fraction.filter(|_| !is_learning && fault.is_none()) {
            asked.truncate(index);
            fault = Some(too_many_outcomes());
        }
        let answer = |&(register, _): &(usize, _)| {
            let last = last.filter(|_| register + 1 == point.count as usize);
            last.unwrap_or_else(|| code.value(code.known[point.first as usize + register]))
        };
        let answers = asked.iter().map(answer).collect();
        if fraction.is_some() && is_learning {
            self.runner.chance.start_over();
        }
        Replay::new(answers, fault, is_learning)
    }
}
