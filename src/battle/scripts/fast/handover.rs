//! Finds or folds a call's routine, and hands over to Lua where that ends or fails.

use std::rc::Rc;

use super::code::{Code, Fork, ForkKind, Point};
use super::fold::Folder;
use super::routine::{Link, Routine};
use super::site::Site;
use super::trace::Tree;
use crate::battle::rules::HookEvent;
use crate::battle::runner::too_many_outcomes;
use crate::battle::scripts::{Call, Pace, Replay};
use crate::battle::{Action, Battle, Word};
use crate::diagnostic::{Diagnostic, Result};

impl Link {
    /// Folds the way on from here and takes it. If no trace goes this way yet, Lua does.
    #[cold]
    #[inline(never)]
    pub(super) fn take_fork(
        &self,
        battle: &mut Battle,
        routine: &Routine,
        event: &mut HookEvent,
    ) -> Result<()> {
        match self.fork.get().map_or(Ok(()), |fork| battle.fold_fork((self, fork), routine, event)) {
            Ok(()) => self.follow(battle, routine, event),
            Err(replay) => battle.run_in_lua(&routine.call(), event, replay),
        }
    }
}

impl Battle {
    /// Runs a call whose routine is not at hand.
    #[inline(never)]
    pub(super) fn run_afresh(&mut self, call: &Call, event: &mut HookEvent) -> Result<()> {
        // So no routine is ever at hand for a depth that is too great.
        self.check_depth(self.runner.scope.depth - 1).map_err(|fault| self.blame(call, fault))?;
        let (host, site) = (Rc::clone(&self.host), Site::new(call, event, self.runner.scope.depth));
        host.timed(call, || match self.routine_of(site, call, event) {
            Some(routine) => routine.run_for(call.this, self, event),
            None => {
                let is_new =
                    call.hook.is_some_and(|hook| host.traces.borrow().tree(call.script, hook).is_none());
                self.run_in_lua(call, event, Replay::new(Vec::new(), None, is_new && self.may_learn(call)))
            }
        })
    }

    /// A site's routine. It is folded now if there is a trace, and room.
    fn routine_of(&mut self, site: Site, call: &Call, event: &mut HookEvent) -> Option<Rc<Routine>> {
        let host = Rc::clone(&self.host);
        let routine = self.code.routines.get(&site).cloned().or_else(|| {
            let tree = host.traces.borrow().tree(call.script, call.hook?)?;
            if self.code.is_full() {
                (self.runner.scope.depth == 1).then(|| self.code = Code::default())?;
            }
            let routine = Rc::new(Routine::new(*call, tree));
            Folder::new(self, &routine.tree.borrow(), (call, event), &routine.first, 0).fold_root();
            self.code.routines.insert(site, routine.clone());
            Some(routine)
        })?;
        if host.pace != Pace::Profile {
            self.code.keep_at_hand(site, routine.clone());
        }
        Some(routine)
    }

    fn may_learn(&self, call: &Call) -> bool {
        matches!(self.host.pace, Pace::Remember | Pace::Profile)
            && self.host.script(call.script).is_pure
            && call.hook.is_some_and(|hook| self.host.traces.borrow().has_room(call.script, hook))
    }

    /// Folds the way on from a fork. If there is none yet, it gives what Lua needs to find it.
    fn fold_fork(
        &mut self,
        (link, fork): (&Link, Fork),
        routine: &Routine,
        event: &mut HookEvent,
    ) -> Result<(), Replay> {
        let (tree, call) = (routine.tree.borrow(), &routine.call());
        let node = match fork.kind {
            ForkKind::Failed(_) => tree.nodes[fork.point.node as usize].otherwise,
            ForkKind::Onward | ForkKind::Again | ForkKind::Guess(_) => Some(fork.point.node),
        };
        if let Some(node) = node.filter(|_| !self.code.is_full()) {
            Folder::new(self, &tree, (call, event), link, node).fold_fork(fork);
            return Ok(());
        }
        let is_learning = node.is_none() && self.may_learn(call);
        let newest = call.hook.and_then(|hook| self.host.traces.borrow().tree(call.script, hook));
        // So that the next call finds that the code is full, or that this tree is no more.
        if node.is_some() || newest.is_none_or(|newest| !Rc::ptr_eq(&newest, &routine.tree)) {
            self.code.forget_routines();
        }
        let differing = match fork.kind {
            ForkKind::Failed(Some(last)) => Some((fork.point.count as usize - 1, last.into())),
            ForkKind::Guess(guess) => Some((guess.register.into(), self.code[guess.slot])),
            ForkKind::Failed(None) | ForkKind::Onward | ForkKind::Again => None,
        };
        Err(self.replay((&tree, fork.point), differing, None, is_learning))
    }

    /// Hands over at an instruction. Its fault is fed to the script, so that it is reported at its line.
    #[cold]
    #[inline(never)]
    pub(super) fn leave_at(
        &mut self,
        point: &Point,
        fault: Option<Diagnostic>,
        routine: &Routine,
        event: &mut HookEvent,
    ) -> Result<()> {
        let replay = self.replay((&routine.tree.borrow(), *point), None, fault, false);
        self.run_in_lua(&routine.call(), event, replay)
    }

    /// The answers that a hook has had before `point`. One register may be `differing` from what is known there.
    fn replay(
        &mut self,
        (tree, point): (&Tree, Point),
        differing: Option<(usize, Word)>,
        mut fault: Option<Diagnostic>,
        is_learning: bool,
    ) -> Replay {
        let (code, mut asked) = (&self.code, tree.answers_before(point.node));
        // Lua would compare a fraction without telling, so it cannot be given one that is being gone through.
        let fraction =
            asked.iter().position(|(_, action)| **action == Action::Fraction && self.is_enumerating());
        if let Some(index) = fraction.filter(|_| !is_learning && fault.is_none()) {
            asked.truncate(index);
            fault = Some(too_many_outcomes());
        }
        let answer = |&(register, _): &(usize, _)| match differing {
            Some((differing, word)) if differing == register => word,
            _ => code.value(code.known[point.first as usize + register]),
        };
        let answers = asked.iter().map(answer).collect();
        if fraction.is_some() && is_learning {
            self.runner.chance.start_over();
        }
        Replay::new(answers, fault, is_learning)
    }
}
