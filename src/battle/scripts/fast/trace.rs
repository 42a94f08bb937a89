//! The paths that each hook has been seen to take, which branch at guards and come together again at joins.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Operator, Test};
use crate::battle::{Action, Hook, ScriptId, Value, Word};
use crate::diagnostic::{Diagnostic, Place};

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
    /// All paths that come with this shape go on alike. Their registers start afresh, with these after the arguments.
    Join(Rc<[u64]>, Rc<[Operand]>),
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
    pub places: Vec<Option<Place>>,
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
    /// Where a guard's path goes on if it fails, once it has been seen to; and where a join's does.
    pub otherwise: Option<u32>,
}

/// The paths of one hook. They start at the first node.
#[derive(Default)]
pub(super) struct Tree {
    pub nodes: Vec<Node>,
    /// The node that each shape goes on at, and the room that joins take, counted in nodes.
    shapes: FxHashMap<Rc<[u64]>, u32>,
    size_of_joins: usize,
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
    /// The hooks that have had a new path when there was no room for it.
    refused: RefCell<FxHashSet<(ScriptId, Hook)>>,
    size: usize,
    most: usize,
}

impl Traces {
    /// Tracing a path takes about as long as Lua takes for so many calls.
    const CALLS_FOR_A_PATH: u64 = 16;

    pub fn new(most: usize) -> Self {
        Self {
            trees: FxHashMap::default(),
            choices: 0,
            refused: RefCell::default(),
            size: 0,
            most: most.min(u32::MAX as usize / 2),
        }
    }

    /// A hook's tree, if it has one to fold.
    pub(super) fn tree(&self, script: ScriptId, hook: Hook) -> Option<Rc<RefCell<Tree>>> {
        let is_usable = |tree: &Tree| !tree.is_given_up && !tree.nodes.is_empty();
        self.trees.get(&(script, hook)).filter(|tree| is_usable(&tree.borrow())).cloned()
    }

    /// Whether a new path of this hook would be kept.
    pub fn has_room(&self, script: ScriptId, hook: Hook) -> bool {
        if self.size >= self.most {
            self.refused.borrow_mut().insert((script, hook));
            return false;
        }
        self.trees.get(&(script, hook)).is_none_or(|tree| !tree.borrow().is_given_up)
    }

    /// Why some of this hook's calls are left to Lua, if any are.
    pub fn reason(&self, script: ScriptId, hook: Hook) -> Option<Diagnostic> {
        let full = || Diagnostic::new("the limit `remembered_requests` has been reached");
        let own = self.trees.get(&(script, hook)).and_then(|tree| tree.borrow().reason.clone());
        own.or_else(|| self.refused.borrow().contains(&(script, hook)).then(full))
    }

    /// Adds what is new in `trace` to its hook's tree. A strategy takes new paths for each match-up,
    /// so its tree starts afresh when it is full, if those have paid for themselves.
    pub fn learn(&mut self, script: ScriptId, hook: Hook, trace: Trace) {
        let place = self.trees.entry((script, hook)).or_default();
        let mut tree = place.borrow_mut();
        self.size -= tree.size();
        if tree.paths == 0 {
            tree.choices_before = self.choices;
        }
        tree.learn(trace);
        if tree.size() <= self.most / 8 {
            self.size += tree.size();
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
    fn size(&self) -> usize {
        self.nodes.len() + self.size_of_joins
    }

    fn give_up(&mut self, reason: Option<Diagnostic>) {
        (self.is_given_up, self.reason) = (true, reason);
    }

    fn learn(&mut self, Trace { steps, places, reason, worth }: Trace) {
        if worth == Worth::Nothing {
            return self.give_up(reason);
        }
        self.paths += 1;
        // The node that the next step is, if it is known; or else the one that it comes after.
        let (mut at, mut previous) = (self.nodes.first().map(|_| 0), None);
        for (index, step) in steps.into_iter().enumerate() {
            let mut values = 0;
            // A guard for another value has failed.
            while let Some(id) = at
                && let (Step::Guard(test, known, _), Step::Guard(new_test, new, _)) =
                    (&self.nodes[id as usize].step, &step)
                && (test, known[0]) == (new_test, new[0])
                && known[1] != new[1]
            {
                (at, previous, values) = (self.nodes[id as usize].otherwise, Some(id), values + 1);
            }
            let Some(id) = at else {
                if values > step.most_values() {
                    let reason = Diagnostic::new("it looks up or names too many different values");
                    return self
                        .leave(previous, Some(reason.maybe_at(places.get(index).and_then(Option::as_ref))));
                } else if worth == Worth::ItsFork || step == Step::Leave {
                    return self.leave(previous, reason);
                }
                (at, previous) = self.add(step, previous);
                continue;
            };
            let node = &self.nodes[id as usize];
            at = match (&node.step, &step) {
                (Step::Return(_) | Step::Leave, _) => return,
                (Step::Join(..), _) if node.step == step => node.otherwise,
                (known, new) if known == new => Some(id + 1),
                (&Step::Guard(test, operands, outcome), _)
                    if step == Step::Guard(test, operands, !outcome) =>
                {
                    node.otherwise
                }
                _ => return self.give_up(reason.or(Some(Diagnostic::new("its paths do not fit together")))),
            };
            previous = Some(id);
        }
    }

    fn leave(&mut self, previous: Option<u32>, reason: Option<Diagnostic>) {
        self.add(Step::Leave, previous);
        self.is_given_up |= previous.is_none();
        self.reason = self.reason.take().or(reason);
    }

    /// Gives the node that comes next, if that is known already, and the new one.
    fn add(&mut self, mut step: Step, previous: Option<u32>) -> (Option<u32>, Option<u32>) {
        let (id, mut otherwise) = (self.nodes.len() as u32, None);
        // The last node of all is a guard or a join only in the path that is being added.
        if let Some(guard) = previous.filter(|&previous| previous + 1 != id) {
            self.nodes[guard as usize].otherwise = Some(id);
        }
        if let Step::Join(shape, carried) = &mut step {
            let mut bytes = size_of_val(&**carried);
            if let Some((known, _)) = self.shapes.get_key_value(shape) {
                *shape = known.clone();
            } else {
                bytes += size_of_val(&**shape);
            }
            self.size_of_joins += bytes / (2 * size_of::<Node>());
            otherwise = Some(*self.shapes.entry(shape.clone()).or_insert(id + 1));
        }
        self.nodes.push(Node { step, previous, otherwise });
        (otherwise.filter(|&next| next <= id), Some(id))
    }

    /// The registers of the requests between the last join and a node, the last first.
    pub(super) fn answers_before(&self, node: u32) -> Vec<(usize, Rc<Action>)> {
        let (mut register, mut givers) = (Trace::ARGUMENTS, Vec::new());
        let previous = |&id: &u32| self.nodes[id as usize].previous;
        for id in std::iter::successors(previous(&node), previous) {
            match &self.nodes[id as usize].step {
                Step::Ask(action, _) => givers.push(Some(action)),
                Step::Compute(..) | Step::LookUp(_) => givers.push(None),
                Step::Join(_, carried) => {
                    register += carried.len();
                    break;
                }
                Step::Guard(..) | Step::Narrate | Step::Return(_) | Step::Leave => {}
            }
        }
        let registers = (register..register + givers.len()).rev();
        registers.zip(givers).filter_map(|(register, action)| Some((register, action?.clone()))).collect()
    }
}

impl Step {
    /// A guard that meets more values than this is meeting new ones all the time. A roster has many names, though.
    fn most_values(&self) -> usize {
        match self {
            Step::Guard(_, [_, Operand::Constant(value)], _) if matches!(value.value(), Value::Text(_)) => {
                512
            }
            _ => 64,
        }
    }
}

impl Trace {
    /// How many registers are filled before the first step.
    pub const ARGUMENTS: usize = 4;

    pub fn failed(reason: Diagnostic) -> Self {
        Self { steps: vec![Step::Leave], places: Vec::new(), reason: Some(reason), worth: Worth::Nothing }
    }
}
