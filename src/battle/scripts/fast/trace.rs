//! The paths that each hook has been seen to take, as a tree that branches at guards.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Operator, Test};
use crate::battle::{Action, Hook, ScriptId, Word};
use crate::diagnostic::Diagnostic;

/// The first registers hold `self` and the hook's arguments. Each step that gives a value has the next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Operand {
    Register(u16),
    Constant(Word),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Step {
    Ask(Rc<Action>, Rc<[Operand]>),
    Compute(Operator, [Operand; 2]),
    /// A read-only table, and a key.
    LookUp([Operand; 2]),
    /// The path goes on only if the test comes out so.
    Guard(Test, [Operand; 2], bool),
    /// Only Lua has the words, so in a battle that keeps a transcript the path ends here.
    Narrate,
    Return([Operand; 2]),
    /// From here on, only Lua can run it.
    Leave,
}

/// One whole call of a hook.
pub(crate) struct Trace {
    /// The last is `Return` or `Leave`.
    pub steps: Vec<Step>,
    /// Why it leaves, if it does.
    pub reason: Option<Diagnostic>,
    pub worth: Worth,
}

/// How much of a trace is worth keeping.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Worth {
    All,
    /// Only that its path is one for Lua.
    ItsFork,
    /// Nothing, and nothing else of its hook can be trusted either.
    Nothing,
}

/// The step after a node is the next node.
pub(super) struct Node {
    pub step: Step,
    pub previous: Option<u32>,
    /// Where a guard's path goes on if it fails, once it has been seen to.
    pub otherwise: Option<u32>,
}

/// The paths of one hook. They start at the first node.
#[derive(Default)]
pub(super) struct Tree {
    pub nodes: Vec<Node>,
    paths: u64,
    /// How many choices strategies had made when it got its first path.
    choices_before: u64,
    is_given_up: bool,
    reason: Option<Diagnostic>,
}

pub(in crate::battle) struct Traces {
    /// A routine keeps the tree that it comes from, though another may take its place here.
    trees: FxHashMap<(ScriptId, Hook), Rc<RefCell<Tree>>>,
    /// How many choices strategies have made.
    pub choices: u64,
    size: usize,
    most: usize,
}

impl Traces {
    /// Tracing a path takes about as long as Lua takes for so many calls.
    const CALLS_FOR_A_PATH: u64 = 16;

    pub fn new(most: usize) -> Self {
        Self { trees: FxHashMap::default(), choices: 0, size: 0, most: most.min(u32::MAX as usize / 2) }
    }

    /// A hook's tree, if it has one to fold.
    pub(super) fn tree(&self, script: ScriptId, hook: Hook) -> Option<Rc<RefCell<Tree>>> {
        let is_usable = |tree: &Tree| !tree.is_given_up && !tree.nodes.is_empty();
        self.trees.get(&(script, hook)).filter(|tree| is_usable(&tree.borrow())).cloned()
    }

    /// Whether a new path of this hook would be kept.
    pub fn has_room(&self, script: ScriptId, hook: Hook) -> bool {
        self.size < self.most && self.trees.get(&(script, hook)).is_none_or(|tree| !tree.borrow().is_given_up)
    }

    /// Why some of this hook's calls are left to Lua, if any are.
    pub fn reason(&self, script: ScriptId, hook: Hook) -> Option<Diagnostic> {
        let full = || Diagnostic::new("the limit `remembered_requests` has been reached");
        let own = self.trees.get(&(script, hook)).and_then(|tree| tree.borrow().reason.clone());
        own.or_else(|| (self.size >= self.most).then(full))
    }

    /// Adds what is new in `trace` to its hook's tree. A strategy takes new paths for each match-up,
    /// so its tree starts afresh when it is full, if those have paid for themselves.
    pub fn learn(&mut self, script: ScriptId, hook: Hook, trace: Trace) {
        let place = self.trees.entry((script, hook)).or_default();
        let mut tree = place.borrow_mut();
        self.size -= tree.nodes.len();
        if tree.paths == 0 {
            tree.choices_before = self.choices;
        }
        tree.learn(trace);
        if tree.nodes.len() <= self.most / 8 {
            self.size += tree.nodes.len();
            return;
        }
        let mut fresh = Tree::default();
        if hook != Hook::Choose || self.choices - tree.choices_before < Self::CALLS_FOR_A_PATH * tree.paths {
            fresh.give_up(Some(Diagnostic::new("it takes too many different paths")));
        }
        drop(tree);
        *place = Rc::new(fresh.into());
    }
}

impl Tree {
    /// A hook that meets more values than this in one place is meeting new ones all the time.
    const MOST_VALUES: usize = 64;

    fn give_up(&mut self, reason: Option<Diagnostic>) {
        (self.is_given_up, self.reason) = (true, reason);
    }

    fn learn(&mut self, Trace { mut steps, reason, worth }: Trace) {
        if worth == Worth::Nothing {
            return self.give_up(reason);
        }
        let (mut at, mut fork, mut shared, mut values) = (self.nodes.first().map(|_| 0), None, 0, 0);
        while let Some((id, step)) = at.zip(steps.get(shared)) {
            let node = &self.nodes[id as usize];
            match (&node.step, step) {
                (Step::Return(_) | Step::Leave, _) => return,
                (known, new) if known == new => (at, shared, values) = (Some(id + 1), shared + 1, 0),
                (Step::Guard(test, operands, _), Step::Guard(new_test, new_operands, _))
                    if test == new_test && operands[0] == new_operands[0] =>
                {
                    // The same guard has come out the other way, or one for another value has failed.
                    shared += usize::from(operands == new_operands);
                    (at, fork, values) = (node.otherwise, Some(id), values + 1);
                }
                _ => return self.give_up(reason.or(Some(Diagnostic::new("its paths do not fit together")))),
            }
        }
        self.reason = self.reason.take().or(reason);
        let mut new = steps.split_off(shared);
        if values > Self::MOST_VALUES {
            self.reason = Some(Diagnostic::new("it looks up or names too many different values"));
        }
        if worth == Worth::ItsFork || values > Self::MOST_VALUES {
            new = vec![Step::Leave];
        }
        let first = self.nodes.len() as u32;
        match fork {
            Some(guard) => self.nodes[guard as usize].otherwise = Some(first),
            None => self.is_given_up = new[0] == Step::Leave,
        }
        let previous = [fork].into_iter().chain((first..).map(Some));
        self.nodes.extend(new.into_iter().zip(previous).map(|(step, previous)| Node {
            step,
            previous,
            otherwise: None,
        }));
        self.paths += 1;
    }

    /// The registers of the requests that come before a node, in order.
    pub(super) fn answers_before(&self, node: u32) -> Vec<(usize, Rc<Action>)> {
        let earlier =
            std::iter::successors(self.nodes[node as usize].previous, |&id| self.nodes[id as usize].previous);
        let mut steps: Vec<_> = earlier.map(|id| &self.nodes[id as usize].step).collect();
        steps.retain(|step| matches!(step, Step::Ask(..) | Step::Compute(..) | Step::LookUp(_)));
        let registers = (Trace::ARGUMENTS..).zip(steps.into_iter().rev());
        registers
            .filter_map(
                |(register, step)| {
                    if let Step::Ask(action, _) = step { Some((register, action.clone())) } else { None }
                },
            )
            .collect()
    }
}

impl Trace {
    /// How many registers are filled before the first step.
    pub const ARGUMENTS: usize = 4;

    pub fn failed(reason: Diagnostic) -> Self {
        Self { steps: vec![Step::Leave], reason: Some(reason), worth: Worth::Nothing }
    }
}
