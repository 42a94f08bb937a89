//! What all the battles of one engine share: the scripts, and all that has been given a number.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::tree::{Lesson, Tree};
use super::value::Symbols;
use super::{Battle, Dialogue, EffectSpec, Hook, Name, Script, ScriptId, SkillSpec, Symbol, Value, Word};
use crate::diagnostic::{Diagnostic, Result};
use crate::limits::{Limits, MEGABYTE};
use crate::random::Roll;

/// What scripts supply to a battle.
pub(crate) trait Scripts {
    /// Runs a hook, which reaches the battle only through `dialogue`. Returns what it returns.
    fn run(&self, battle: &mut Battle, dialogue: &mut Dialogue) -> Result<Word>;

    /// Points `fault` at the line where a script defines a hook.
    fn point_at(&self, script: ScriptId, hook: Hook, fault: Diagnostic) -> Diagnostic;

    fn print(&self, line: &str) -> Result<()>;

    /// The result of `roll`, if a test has fixed it.
    fn fixed_roll(&self, roll: Roll) -> Option<Result<f64>>;

    /// Gives what follows a budget, unless it is part of a job that has one. Says whether it did.
    fn begin_job(&self) -> bool;

    fn end_job(&self, began: bool);

    /// Charges the job for turns, and fails once it has had its share.
    fn spend_turns(&self, turns: usize) -> Result<()>;
}

/// How much a host does besides running scripts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Pace {
    /// Remembers what hooks do, and skips Lua for a call seen before. Only the speed shows it.
    #[default]
    Remember,
    /// Runs every hook in Lua.
    Plain,
    /// Runs every hook in Lua, and adds an event for each roll and change, with its script's line.
    Explain,
}

/// The number of a skill or an effect that a script has asked for by name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SpecId(u32);

pub(crate) struct Host {
    pub(super) scripts: Box<dyn Scripts>,
    pub limits: Limits,
    pub(super) pace: Pace,
    pub(super) tree: RefCell<Tree>,
    /// What the tree is to learn once no hook is walking it.
    lessons: RefCell<Vec<Lesson>>,
    /// How many hooks are running, one inside the other.
    pub(super) depth: Cell<usize>,
    pub has_fixed_dice: Cell<bool>,
    symbols: RefCell<Symbols>,
    known: RefCell<Known>,
    size: Cell<usize>,
}

#[derive(Default)]
struct Known {
    scripts: Vec<Rc<Script>>,
    by_key: FxHashMap<Vec<u64>, ScriptId>,
    by_strength: FxHashMap<(ScriptId, i32), ScriptId>,
    skills: Vec<Rc<SkillSpec>>,
    effects: Vec<Rc<EffectSpec>>,
}

impl Host {
    pub fn new(scripts: Box<dyn Scripts>, limits: Limits, pace: Pace) -> Self {
        Self {
            scripts,
            limits,
            pace,
            tree: RefCell::new(Tree::new(limits.remembered_requests)),
            lessons: RefCell::default(),
            depth: Cell::new(0),
            has_fixed_dice: Cell::new(false),
            symbols: RefCell::default(),
            known: RefCell::default(),
            size: Cell::new(0),
        }
    }

    pub fn symbol(&self, text: &str) -> Symbol {
        let (symbol, is_new) = self.symbols.borrow_mut().intern(text);
        self.grow(if is_new { text.len() + 64 } else { 0 });
        symbol
    }

    pub fn text(&self, symbol: Symbol) -> Rc<str> {
        self.symbols.borrow().text(symbol)
    }

    pub fn name(&self, text: &str) -> Name {
        let symbol = self.symbol(text);
        Name { symbol, text: self.text(symbol) }
    }

    /// The one script that is like `script`, whose own id is ignored.
    pub fn intern(&self, script: Script) -> Rc<Script> {
        let values = script.params.iter().map(|(_, value)| Word::from(value.constant()).0);
        let key: Vec<u64> = [script.class as u64, script.hooks.0.into()].into_iter().chain(values).collect();
        let Known { scripts, by_key, .. } = &mut *self.known.borrow_mut();
        let id = *by_key.entry(key).or_insert_with(|| {
            let id = ScriptId(scripts.len() as u32);
            self.grow(512 + 64 * (script.params.len() + script.state.len()));
            scripts.push(Rc::new(Script { id, ..script }));
            id
        });
        scripts[id.0 as usize].clone()
    }

    pub fn script(&self, id: ScriptId) -> Rc<Script> {
        self.known.borrow().scripts[id.0 as usize].clone()
    }

    /// A skill's script at another strength.
    pub(super) fn with_strength(&self, id: ScriptId, strength: i32) -> ScriptId {
        if let Some(&found) = self.known.borrow().by_strength.get(&(id, strength)) {
            return found;
        }
        let mut script = Script::clone(&self.script(id));
        script.params[0].1 = Value::number(strength);
        let found = self.intern(script).id;
        self.grow(32);
        self.known.borrow_mut().by_strength.insert((id, strength), found);
        found
    }

    pub fn add_skill(&self, skill: Rc<SkillSpec>) -> SpecId {
        let skills = &mut self.known.borrow_mut().skills;
        skills.push(skill);
        SpecId(skills.len() as u32 - 1)
    }

    pub fn add_effect(&self, effect: Rc<EffectSpec>) -> SpecId {
        self.grow(512 + 8 * effect.sheet.tags.len());
        let effects = &mut self.known.borrow_mut().effects;
        effects.push(effect);
        SpecId(effects.len() as u32 - 1)
    }

    pub(super) fn skill(&self, id: SpecId) -> Rc<SkillSpec> {
        self.known.borrow().skills[id.0 as usize].clone()
    }

    pub(super) fn effect(&self, id: SpecId) -> Rc<EffectSpec> {
        self.known.borrow().effects[id.0 as usize].clone()
    }

    pub(super) fn teach(&self, lesson: Lesson) {
        let mut lessons = self.lessons.borrow_mut();
        // One that is dropped is only learnt later.
        if lessons.len() < 1000 {
            lessons.push(lesson);
        }
        drop(lessons);
        self.learn_lessons();
    }

    #[inline]
    pub(super) fn learn_lessons(&self) {
        if !self.lessons.borrow().is_empty()
            && let Ok(mut tree) = self.tree.try_borrow_mut()
        {
            self.lessons.borrow_mut().drain(..).for_each(|lesson| tree.learn(lesson));
        }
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
            || self.tree.borrow().is_full()
    }
}
