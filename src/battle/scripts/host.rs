//! What all the battles of one engine share: the scripts, and all that has been given a number.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::fast::{Bases, Traces};
use super::profile::Profile;
use super::{Call, Dialogue, HookCost, Pace, Trace};
use crate::battle::expert::Learnt;
use crate::battle::{Battle, Hook, Hooks, Name, Script, ScriptId, Symbol, Word};
use crate::diagnostic::{Diagnostic, Result};
use crate::limits::{Limits, MEGABYTE};
use crate::random::Roll;

/// What scripts supply to a battle.
pub(crate) trait Scripts {
    /// Runs a hook, which reaches the battle only through `dialogue`. Returns what it returns.
    fn run(&self, battle: &mut Battle, dialogue: &mut Dialogue) -> Result<[Word; 2]>;

    /// The trace of the hook that has just returned this.
    fn trace(&self, dialogue: &Dialogue, returned: [Word; 2]) -> Trace;

    /// What a read-only table has under a key.
    fn look_up(&self, table: Word, key: Word) -> Result<Word>;

    /// Points `fault` at the line where a script defines a hook.
    fn point_at(&self, script: ScriptId, hook: Hook, fault: Diagnostic) -> Diagnostic;

    fn print(&self, line: &str) -> Result<()>;

    /// The result of `roll`, if a test has fixed it.
    fn fixed_roll(&self, roll: Roll) -> Option<Result<f64>>;

    /// Gives what follows a budget, unless it is part of a job that has one. Says whether it did.
    fn begin_job(&self) -> bool;

    fn end_job(&self, began: bool);

    /// Does `work`, whose own jobs have budgets of their own, while the clock of this one stands still.
    fn pause_job(&self, work: &mut dyn FnMut());

    /// Charges the job for turns, and fails once it has had its share.
    fn spend_turns(&self, turns: usize) -> Result<()>;
}

/// A class, its author, its hooks, and its params: those that it has, and those that each effect is given.
type ScriptKey = (usize, Option<usize>, Hooks, Vec<(Symbol, Word)>);

pub(crate) struct Host {
    pub(in crate::battle) scripts: Box<dyn Scripts>,
    pub limits: Limits,
    pub(super) pace: Pace,
    /// How many battles are being played, one inside a hook of the other.
    pub(in crate::battle) battles_running: Cell<u32>,
    pub has_fixed_dice: Cell<bool>,
    texts: RefCell<IndexSet<Rc<str>, FxBuildHasher>>,
    known_scripts: RefCell<IndexMap<ScriptKey, Rc<Script>, FxBuildHasher>>,
    pub(super) traces: RefCell<Traces>,
    pub(super) bases: Bases,
    /// What `Scripts::look_up` has said.
    fields: RefCell<FxHashMap<[Word; 2], Word>>,
    pub(in crate::battle) learnt: Learnt,
    profile: Profile,
    size: Cell<usize>,
}

impl Host {
    pub fn new(scripts: Box<dyn Scripts>, limits: Limits, pace: Pace) -> Self {
        Self {
            scripts,
            limits,
            pace,
            battles_running: Cell::new(0),
            has_fixed_dice: Cell::new(false),
            texts: RefCell::new(Symbol::FIRST.into_iter().map(Rc::from).collect()),
            known_scripts: RefCell::default(),
            traces: RefCell::new(Traces::new(limits.remembered_requests)),
            bases: Bases::default(),
            fields: RefCell::default(),
            learnt: Learnt::default(),
            profile: Profile::default(),
            size: Cell::new(0),
        }
    }

    pub fn symbol(&self, text: &str) -> Symbol {
        let mut texts = self.texts.borrow_mut();
        let index = texts.get_index_of(text).unwrap_or_else(|| {
            self.grow(text.len() + 64);
            texts.insert_full(text.into()).0
        });
        Symbol(index as u32)
    }

    pub fn text(&self, symbol: Symbol) -> Rc<str> {
        self.texts.borrow()[symbol.0 as usize].clone()
    }

    pub(super) fn lowercase(&self, symbol: Symbol) -> Symbol {
        let text = self.text(symbol);
        if text.chars().any(char::is_uppercase) { self.symbol(&text.to_lowercase()) } else { symbol }
    }

    pub fn name(&self, text: &str) -> Name {
        let symbol = self.symbol(text);
        Name { symbol, text: self.text(symbol) }
    }

    /// Whether this host made `name`, and not that of another engine.
    pub(in crate::battle) fn owns(&self, name: &Name) -> bool {
        self.texts.borrow().get_index(name.symbol.0 as usize).is_some_and(|text| Rc::ptr_eq(text, &name.text))
    }

    /// The one script that is like `script`, whose own id is ignored.
    pub fn intern(&self, script: Script) -> Rc<Script> {
        let params = script.params.iter().map(|(name, value)| (name.symbol, Word::from(*value)));
        let given = script.given.iter().map(|name| (name.symbol, Word::MISSING));
        let mut known = self.known_scripts.borrow_mut();
        let id = ScriptId(known.len() as u32);
        let found = known
            .entry((script.class, script.author, script.hooks, params.chain(given).collect()))
            .or_insert_with(|| {
                self.grow(512 + 64 * (script.params.len() + script.state.len()));
                Rc::new(Script { id, ..script })
            });
        found.clone()
    }

    pub fn script(&self, id: ScriptId) -> Rc<Script> {
        self.known_scripts.borrow()[id.0 as usize].clone()
    }

    #[inline(never)]
    pub(super) fn look_up(&self, table: Word, key: Word) -> Result<Word> {
        const MOST_FIELDS: usize = 100_000;
        if let Some(&value) = self.fields.borrow().get(&[table, key]) {
            return Ok(value);
        }
        let value = self.scripts.look_up(table, key)?;
        if self.fields.borrow().len() < MOST_FIELDS {
            self.fields.borrow_mut().insert([table, key], value);
        }
        Ok(value)
    }

    pub(super) fn timed<T>(&self, call: &Call, work: impl FnOnce() -> T) -> T {
        match call.hook {
            Some(hook) => self.profile.time((call.script, hook), work),
            None => work(),
        }
    }

    pub(super) fn count_call_in_luau(&self, call: &Call) {
        if let Some(hook) = call.hook.filter(|_| self.pace == Pace::Profile) {
            self.profile.costs.borrow_mut().entry((call.script, hook)).or_default().calls_in_luau += 1;
        }
    }

    /// What each hook has cost since the last time, once for each set of params.
    pub fn take_costs(&self) -> Vec<HookCost> {
        let costs = self.profile.costs.take().into_iter().map(|((script, hook), cost)| HookCost {
            class: self.script(script).type_name.text.to_string(),
            hook: hook.into(),
            reason: self.traces.borrow().reason(script, hook).map(|reason| match reason.place() {
                Some(_) => reason,
                None => self.scripts.point_at(script, hook, reason),
            }),
            ..cost
        });
        costs.collect()
    }

    /// Counts memory that lasts as long as the host.
    pub fn grow(&self, bytes: usize) {
        self.size.update(|size| size + bytes);
    }

    /// Roughly the bytes of all that has been given a number.
    pub fn size(&self) -> usize {
        self.size.get()
    }

    /// Nothing here is ever forgotten, so one who plays battles without end starts afresh when this holds.
    pub fn is_crowded(&self) -> bool {
        self.size() > self.limits.memory_megabytes.saturating_mul(MEGABYTE) / 8
    }
}
