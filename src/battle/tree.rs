//! Remembers what hooks do, as trees of requests that branch on each answer.

use strum::EnumCount;

use super::{Hook, Property, Request, ScriptId, Word};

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

pub(super) struct Node {
    pub request: Request,
    /// The edge that it nearly always takes, if it has one, which the processor then predicts.
    usual: Edge,
    /// All the others, in an open-addressed table whose length is a power of two. Looking one up
    /// takes no branch that depends on which it is, so dice cost no mispredictions.
    others: Box<[Edge]>,
}

impl Node {
    /// Where the hook goes on this answer.
    #[inline(always)]
    pub fn next(&self, answer: Word) -> Step {
        if self.usual.answer == answer {
            return self.usual.to;
        }
        let mut at = hash(answer);
        loop {
            match self.others.get(at & self.others.len().wrapping_sub(1)) {
                Some(edge) if edge.answer == answer => return edge.to,
                Some(edge) if edge.answer != Word::NONE => at += 1,
                _ => return Step::UNKNOWN,
            }
        }
    }

    /// Whether the first answer, of which it has `seen` others, is likely to be nearly all of them.
    fn is_usual(&self, answer: Word, seen: u32) -> bool {
        match self.request {
            Request::AdjustHealth(_, amount) => answer == Word::whole(amount),
            Request::Roll(_) | Request::Read(_, Property::Hp) => false,
            _ => seen == 0,
        }
    }
}

#[derive(Clone, Copy)]
struct Edge {
    answer: Word,
    to: Step,
}

const VACANT: Edge = Edge { answer: Word::NONE, to: Step::UNKNOWN };

/// What only growing the tree needs of a node.
struct Origin {
    parent: Option<(Step, Word)>,
    edges: u32,
}

/// The requests of one call, and the answers that it got.
pub(super) type Path = Vec<(Request, Word)>;

/// One whole call of a hook. With no path, the hook is not worth remembering.
pub(super) struct Lesson {
    pub script: ScriptId,
    pub hook: Hook,
    pub path: Option<Path>,
    pub result: Word,
}

pub(super) struct Tree {
    roots: Vec<[Step; Hook::COUNT]>,
    nodes: Vec<Node>,
    origins: Vec<Origin>,
    results: Vec<Word>,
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

    pub fn is_full(&self) -> bool {
        self.size > self.most
    }

    #[inline(always)]
    pub fn root(&self, script: ScriptId, hook: Hook) -> Step {
        self.roots.get(script.0 as usize).map_or(Step::UNKNOWN, |roots| roots[hook as usize])
    }

    /// The node at `step`, unless the hook has come to an end.
    #[inline(always)]
    pub fn node(&self, step: Step) -> Option<&Node> {
        self.nodes.get(step.0 as usize)
    }

    /// What the hook returns at `step`, if that is where it does.
    pub fn result(&self, step: Step) -> Option<Word> {
        if step == Step::DONE {
            Some(Word::NIL)
        } else {
            self.results.get((step.0 ^ Step::RETURNS) as usize).copied()
        }
    }

    /// The requests and answers that lead to `step`.
    pub fn path_to(&self, mut step: Step) -> Path {
        let mut path = Vec::new();
        while let Some((parent, answer)) = self.origins[step.0 as usize].parent {
            path.push((self.nodes[parent.0 as usize].request, answer));
            step = parent;
        }
        path.reverse();
        path
    }

    /// From now on this hook runs in Lua.
    fn give_up(&mut self, script: ScriptId, hook: Hook) {
        self.roots[script.0 as usize][hook as usize] = Step::IN_LUA;
    }

    pub fn learn(&mut self, Lesson { script, hook, path, result }: Lesson) {
        let rows = self.roots.len().max(script.0 as usize + 1);
        self.roots.resize(rows, [Step::UNKNOWN; Hook::COUNT]);
        self.sizes.resize(rows, [0; Hook::COUNT]);
        let Some(path) = path else { return self.give_up(script, hook) };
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
                    Some((from, answer)) => self.add_edge(from, Edge { answer, to: step }),
                    None => self.roots[row][column] = step,
                }
            }
            let Some((node, &(_, answer))) =
                self.node(step).zip(asked).filter(|(node, asked)| node.request == asked.0)
            else {
                break;
            };
            (parent, step) = (Some((step, answer)), node.next(answer));
        }
        self.sizes[row][column] += (self.size - size_before) as u32;
        if self.sizes[row][column] as usize > self.most / 8 {
            self.give_up(script, hook);
        }
    }

    fn add_node(&mut self, request: Request, parent: Option<(Step, Word)>) -> Step {
        self.nodes.push(Node { request, usual: VACANT, others: Box::default() });
        self.origins.push(Origin { parent, edges: 0 });
        Step(self.nodes.len() as u32 - 1)
    }

    fn add_result(&mut self, result: Word) -> Step {
        if result == Word::NIL {
            return Step::DONE;
        }
        self.results.push(result);
        Step((self.results.len() as u32 - 1) | Step::RETURNS)
    }

    fn add_edge(&mut self, from: Step, edge: Edge) {
        let (node, count) = (&mut self.nodes[from.0 as usize], &mut self.origins[from.0 as usize].edges);
        let is_usual = node.is_usual(edge.answer, *count);
        *count += 1;
        self.size += 1;
        if is_usual {
            node.usual = edge;
            return;
        }
        let (count, length) = (*count as usize, node.others.len());
        let collides = || node.others[hash(edge.answer) & (length - 1)].answer != Word::NONE;
        if count * 3 > length * 2 || (count * 4 > length && collides()) {
            let old = std::mem::replace(&mut node.others, vec![VACANT; (length * 2).max(4)].into());
            old.iter()
                .filter(|edge| edge.answer != Word::NONE)
                .for_each(|&edge| insert(&mut node.others, edge));
        }
        insert(&mut node.others, edge);
    }
}

fn insert(edges: &mut [Edge], edge: Edge) {
    let mut at = hash(edge.answer);
    while edges[at & (edges.len() - 1)].answer != Word::NONE {
        at += 1;
    }
    edges[at & (edges.len() - 1)] = edge;
}

/// Whole numbers that are near each other, as rolls and health are, never collide. A collision is a
/// branch that nothing predicts, and it would spoil the predictions of the others.
#[inline(always)]
fn hash(Word(word): Word) -> usize {
    (word as u32).wrapping_add(((word >> 32) as u32).wrapping_mul(0x9e37_79b9) >> 12) as usize
}
