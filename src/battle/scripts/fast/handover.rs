//! Finds or folds a call's routine, and hands over to Lua where that ends or fails.

use std::rc::Rc;

use super::code::{Code, Tables};
use super::fold::Folder;
use super::point::{Fork, ForkKind, Point};
use super::routine::{AtHand, Link, Routine};
use super::site::Site;
use crate::battle::rules::HookEvent;
use crate::battle::runner::too_many_outcomes;
use crate::battle::scripts::{Call, Pace, Replay};
use crate::battle::{Action, Battle, Entity, Word};
use crate::diagnostic::{Diagnostic, Result};

impl Battle {
    /// Runs a hook, which the depth already counts. A caller that has the routines `at_hand` saves taking hold of them.
    #[inline(always)]
    pub(in crate::battle::scripts) fn run_code(
        &mut self,
        call: Call,
        event: &mut HookEvent,
        at_hand: Option<&AtHand>,
    ) -> Result<()> {
        if let Entity::Effect(effect) = call.this {
            event.hearer = effect;
        }
        let site = Site::new(&call, event, self.runner.scope.depth);
        if let Some(entry) = at_hand.and_then(|at_hand| at_hand.get(site)) {
            return entry.open(call.hook, event).run(self, event, event.amount);
        } else if at_hand.is_none()
            && let Some(routines) = self.code.0.clone()
            && let Some(first) = routines.with_dependent(
                #[inline(always)]
                |_, tables| tables.at_hand.get(site).map(|entry| entry.open(call.hook, event)),
            )
        {
            return first.run(self, event, event.amount);
        }
        std::hint::cold_path();
        self.run_afresh(&{ call }, event)
    }

    /// Runs a call whose routine is not at hand.
    #[inline(never)]
    fn run_afresh(&mut self, call: &Call, event: &mut HookEvent) -> Result<()> {
        // So no routine is ever at hand for a depth that is too great.
        self.check_depth(self.runner.scope.depth - 1).map_err(|fault| self.blame(call, fault))?;
        self.keep_code_small();
        let site = Site::new(call, event, self.runner.scope.depth);
        self.with_tables(|battle, tables| {
            let entry = &tables.routine((site, call), |routine| battle.prepare(routine)).entry;
            tables.at_hand.keep(entry);
            entry.open(call.hook, event).run(battle, event, event.amount)
        })
    }

    /// Holds on to the routines for as long as `work` runs them.
    #[inline(always)]
    pub(in crate::battle) fn with_tables<T>(&mut self, work: impl FnOnce(&mut Self, &Tables) -> T) -> T {
        self.code.routines(self.position.monsters.len()).with_dependent(|_, tables| work(self, tables))
    }

    pub(super) fn keep_code_small(&mut self) {
        if self.code.size() > Code::MOST_BYTES {
            self.forget_code();
        }
    }

    fn forget_code(&mut self) {
        self.code = Code::default();
        // Plain turns hold on to the routines until then.
        self.call_for_review();
    }

    /// What only some battles do around a hook is a part of its routine, so the others never ask.
    pub(super) fn prepare<'a>(&self, routine: &'a Routine<'a>) {
        let (Routine { arena, call, .. }, mut link) = (routine, &routine.entry.first);
        if matches!(call.this, Entity::Effect(_)) && (self.runner.keeps_events || self.has_caps()) {
            let rest = arena.add(Link::to_the_end());
            link.lead_to(arena, move |battle, event| {
                battle.supervise(&routine.call(event), event, |battle, event| rest.follow(battle, event))
            });
            link = rest;
        }
        if self.host.pace == Pace::Profile {
            let rest = arena.add(Link::to_the_end());
            link.lead_to(arena, move |battle, event| {
                Rc::clone(&battle.host).timed(&routine.call(event), || rest.follow(battle, event))
            });
            link = rest;
        }
        link.lead_to(arena, move |battle, event| battle.take_root(link, routine, event));
    }

    /// Folds a routine's first path and takes it. Until its hook has a trace, Lua runs it.
    fn take_root<'a>(
        &mut self,
        link: &'a Link<'a>,
        routine: &'a Routine<'a>,
        event: &mut HookEvent,
    ) -> Result<()> {
        let call = routine.call(event);
        let Some(tree) = call.hook.and_then(|hook| self.host.traces.borrow().tree(call.script, hook)) else {
            return self.run_in_lua(&call, event, Replay::new(Vec::new(), None, self.may_learn(&call)));
        };
        Folder::fold_root(self, (routine, routine.arena.trees.push_get(tree)), link, event);
        link.follow_afresh(self, event)
    }

    fn may_learn(&self, call: &Call) -> bool {
        matches!(self.host.pace, Pace::Remember | Pace::Profile)
            && self.host.script(call.script).is_pure
            && call.hook.is_some_and(|hook| self.host.traces.borrow().has_room(call.script, hook))
    }

    /// Folds the way on from a fork and takes it. If no trace goes this way yet, Lua does.
    #[inline(never)]
    pub(super) fn take_fork<'a>(
        &mut self,
        link: &'a Link<'a>,
        fork: Fork<'a>,
        event: &mut HookEvent,
    ) -> Result<()> {
        let (Fork { point, kind, .. }, call) = (fork, fork.point.path.routine.call(event));
        let node = match kind {
            ForkKind::Failed(_) => point.path.tree.borrow().nodes[point.node as usize].otherwise,
            ForkKind::Onward | ForkKind::Again | ForkKind::Guess(_) => Some(point.node),
        };
        if let Some(node) = node {
            self.keep_code_small();
            Folder::fold_fork(self, (fork, node), link, event);
            return link.follow_afresh(self, event);
        }
        let newest = call.hook.and_then(|hook| self.host.traces.borrow().tree(call.script, hook));
        if newest.is_none_or(|newest| !std::ptr::eq(&*newest, point.path.tree)) {
            self.forget_code();
        }
        let last = if let ForkKind::Failed(last) = kind { last } else { None };
        let replay = self.replay(point, last, None, self.may_learn(&call));
        self.run_in_lua(&call, event, replay)
    }

    /// Hands over at an instruction. Its fault is fed to the script, so that it is reported at its line.
    #[cold]
    #[inline(never)]
    pub(super) fn leave_at(
        &mut self,
        point: &Point,
        fault: Option<Diagnostic>,
        event: &mut HookEvent,
    ) -> Result<()> {
        let replay = self.replay(*point, None, fault, false);
        self.run_in_lua(&point.path.routine.call(event), event, replay)
    }

    /// The answers that a hook has had before a point. The `last` register may differ from what is known there.
    fn replay(
        &mut self,
        point: Point,
        mut last: Option<bool>,
        mut fault: Option<Diagnostic>,
        is_learning: bool,
    ) -> Replay {
        let mut asked = Vec::new();
        for Point { path, node, count } in std::iter::successors(Some(point), |point| point.path.join) {
            let last = last.take();
            let answer = |register: usize| match last {
                Some(last) if register + 1 == count as usize => Word::from(last),
                _ => path.known.get()[register].value(),
            };
            let answers = path.tree.borrow().answers_before(node).into_iter();
            asked.extend(answers.map(|(register, action)| (answer(register), action)));
        }
        asked.reverse();
        // Lua would compare a fraction without telling, so it cannot be given one that is being gone through.
        let fraction =
            asked.iter().position(|(_, action)| **action == Action::Fraction && self.is_enumerating());
        if let Some(index) = fraction.filter(|_| !is_learning && fault.is_none()) {
            asked.truncate(index);
            fault = Some(too_many_outcomes());
        }
        let answers = asked.into_iter().map(|(answer, _)| answer).collect();
        if fraction.is_some() && is_learning {
            self.runner.chance.start_over();
        }
        Replay::new(answers, fault, is_learning)
    }
}
