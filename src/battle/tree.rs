//! Remembers what hooks do, as trees of requests that branch on each answer.

use strum::EnumCount;

use super::{Answer, Hook, Request, ScriptId, Value};

/// A step of a hook: a node, or one of the constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Step(u32);

impl Step {
    /// The hook returns nothing.
    pub const DONE: Step = Step(u32::MAX);
    /// The hook has not been seen to get here.
    pub const UNKNOWN: Step = Step(u32::MAX - 1);
    /// The hook is not worth remembering.
    pub const IN_LUA: Step = Step(u32::MAX - 2);
    /// Marks the index of a hook's result.
    const RETURNS: u32 = 1 << 31;
}

struct Node {
    request: Request,
    /// An open-addressed table whose length is a power of two. Most hold one edge, and looking one
    /// up takes no branch that depends on which it is, so dice cost no mispredictions.
    edges: Box<[Edge]>,
}

#[derive(Clone, Copy)]
struct Edge {
    key: u64,
    to: Step,
}

/// No answer has this key.
const VACANT: Edge = Edge { key: u64::MAX, to: Step::UNKNOWN };

/// What only growing the tree needs of a node.
struct Origin {
    parent: Option<(Step, Answer)>,
    edges: u32,
}

pub(super) struct Tree {
    roots: Vec<[Step; Hook::COUNT]>,
    nodes: Vec<Node>,
    origins: Vec<Origin>,
    results: Vec<Answer>,
    /// The edges under each root, and in all.
    sizes: Vec<[u32; Hook::COUNT]>,
    size: usize,
    most: usize,
}

impl Tree {
    /// A hook that asks more than this in one call is unlikely to ask the same again.
    pub const LONGEST: usize = 200;

    pub fn new(most: usize) -> Self {
        let most = most.min(Step::RETURNS as usize / 2);
        Self {
            roots: Vec::new(),
            nodes: Vec::new(),
            origins: Vec::new(),
            results: Vec::new(),
            sizes: Vec::new(),
            size: 0,
            most,
        }
    }

    pub fn add_script(&mut self, is_remembered: bool) {
        self.roots.push([if is_remembered { Step::UNKNOWN } else { Step::IN_LUA }; Hook::COUNT]);
        self.sizes.push([0; Hook::COUNT]);
    }

    pub fn is_full(&self) -> bool {
        self.size > self.most
    }

    #[inline]
    pub fn root(&self, script: ScriptId, hook: Hook) -> Step {
        self.roots[script.0 as usize][hook as usize]
    }

    /// What the hook asks at `step`, unless it has come to an end.
    #[inline]
    pub fn request(&self, step: Step) -> Option<Request> {
        self.nodes.get(step.0 as usize).map(|node| node.request)
    }

    /// What the hook returns at `step`, if that is where it does.
    pub fn result(&self, step: Step) -> Option<Answer> {
        if step == Step::DONE {
            Some(Value::Nil)
        } else {
            self.results.get((step.0 ^ Step::RETURNS) as usize).copied()
        }
    }

    /// Where the hook goes from `step` on this answer.
    #[inline]
    pub fn next(&self, step: Step, answer: Answer) -> Step {
        let (edges, key) = (&self.nodes[step.0 as usize].edges, answer.key());
        let mut at = hash(key);
        loop {
            let edge = edges[at & (edges.len() - 1)];
            if edge.key == key {
                return edge.to;
            } else if edge.key == VACANT.key || edges.len() == 1 {
                return Step::UNKNOWN;
            }
            at += 1;
        }
    }

    /// The requests and answers that lead to `step`.
    pub fn path_to(&self, mut step: Step) -> Vec<(Request, Answer)> {
        let mut path = Vec::new();
        while let Some((parent, answer)) = self.origins[step.0 as usize].parent {
            path.push((self.nodes[parent.0 as usize].request, answer));
            step = parent;
        }
        path.reverse();
        path
    }

    /// From now on this hook runs in Lua.
    pub fn give_up(&mut self, script: ScriptId, hook: Hook) {
        self.roots[script.0 as usize][hook as usize] = Step::IN_LUA;
    }

    /// Adds one whole call of a hook.
    pub fn learn(&mut self, script: ScriptId, hook: Hook, path: &[(Request, Answer)], result: Answer) {
        let (row, column) = (script.0 as usize, hook as usize);
        if self.is_full() || self.roots[row][column] == Step::IN_LUA {
            return;
        }
        let size_before = self.size;
        let (mut step, mut parent) = (self.roots[row][column], None);
        for asked in path.iter().map(Some).chain([None]) {
            if step == Step::UNKNOWN {
                step = match asked {
                    Some(&(request, _)) => self.add_node(request, parent),
                    None => self.add_result(result),
                };
                match parent {
                    Some((from, answer)) => self.add_edge(from, Edge { key: Answer::key(answer), to: step }),
                    None => self.roots[row][column] = step,
                }
            }
            let Some(&(_, answer)) = asked.filter(|(request, _)| self.request(step) == Some(*request)) else {
                break;
            };
            (parent, step) = (Some((step, answer)), self.next(step, answer));
        }
        self.sizes[row][column] += (self.size - size_before) as u32;
        if self.sizes[row][column] as usize > self.most / 8 {
            self.give_up(script, hook);
        }
    }

    fn add_node(&mut self, request: Request, parent: Option<(Step, Answer)>) -> Step {
        self.nodes.push(Node { request, edges: Box::new([VACANT]) });
        self.origins.push(Origin { parent, edges: 0 });
        Step(self.nodes.len() as u32 - 1)
    }

    fn add_result(&mut self, result: Answer) -> Step {
        if result == Value::Nil {
            return Step::DONE;
        }
        self.results.push(result);
        Step((self.results.len() as u32 - 1) | Step::RETURNS)
    }

    fn add_edge(&mut self, from: Step, edge: Edge) {
        let (edges, count) =
            (&mut self.nodes[from.0 as usize].edges, &mut self.origins[from.0 as usize].edges);
        *count += 1;
        self.size += 1;
        if *count > 1 && *count as usize * 2 > edges.len() {
            let old = std::mem::replace(edges, vec![VACANT; (edges.len() * 2).max(8)].into());
            old.iter().filter(|edge| edge.key != VACANT.key).for_each(|&edge| insert(edges, edge));
        }
        insert(edges, edge);
    }
}

fn insert(edges: &mut [Edge], edge: Edge) {
    let mut at = hash(edge.key);
    while edges[at & (edges.len() - 1)].key != VACANT.key {
        at += 1;
    }
    edges[at & (edges.len() - 1)] = edge;
}

/// Small whole numbers differ only in their top bits, which this brings down.
#[inline]
fn hash(key: u64) -> usize {
    ((key ^ key >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as usize
}
