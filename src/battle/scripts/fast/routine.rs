//! The form in which a battle runs a hook: a tree of small closures, each of which jumps to the next.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use super::code::{Fork, Point};
use super::trace::Tree;
use crate::battle::rules::HookEvent;
use crate::battle::scripts::Call;
use crate::battle::{Battle, EffectId, Entity};
use crate::diagnostic::Result;

/// A hook, folded for one site.
pub(super) struct Routine {
    call: Call,
    pub tree: Rc<RefCell<Tree>>,
    /// The effects of one script share their routine, which is told each time whose it is.
    pub effect: Cell<EffectId>,
    pub first: Link,
    /// The one of `Code::sequels` that is to run next, and whether one is running.
    sequel: Cell<Option<u32>>,
    is_in_sequel: Cell<bool>,
}

impl Routine {
    pub fn new(call: Call, tree: Rc<RefCell<Tree>>) -> Self {
        Self {
            call,
            tree,
            effect: EffectId::new(0, 0).into(),
            first: Link::default(),
            sequel: None.into(),
            is_in_sequel: false.into(),
        }
    }

    #[inline(always)]
    pub fn call(&self) -> Call {
        Call { this: self.this(), ..self.call }
    }

    #[inline(always)]
    pub fn this(&self) -> Entity {
        if let Entity::Effect(_) = self.call.this {
            Entity::Effect(self.effect.get())
        } else {
            self.call.this
        }
    }

    #[inline(always)]
    pub fn run_for(self: Rc<Self>, this: Entity, battle: &mut Battle, event: &mut HookEvent) -> Result<()> {
        if let Entity::Effect(effect) = this {
            self.effect.set(effect);
        }
        self.run(battle, event)
    }

    #[inline(always)]
    pub fn run(self: Rc<Self>, battle: &mut Battle, event: &mut HookEvent) -> Result<()> {
        self.first.follow(battle, &self, event)
    }

    /// Goes on with a later part of a long path. Each part returns here, so the stack stays short.
    pub fn run_sequel(&self, index: u32, battle: &mut Battle, event: &mut HookEvent) -> Result<()> {
        self.sequel.set(Some(index));
        if self.is_in_sequel.replace(true) {
            return Ok(());
        }
        let mut indexes = std::iter::from_fn(|| self.sequel.take());
        let outcome = indexes
            .try_for_each(|index| battle.code.sequels[index as usize].clone().follow(battle, self, event));
        self.is_in_sequel.set(false);
        outcome
    }
}

/// A way on: to an instruction, or else to a fork that is yet to be folded, or else to the hook's end.
#[derive(Default)]
pub(super) struct Link {
    pub instruction: OnceCell<Box<dyn Instruction>>,
    pub fork: Cell<Option<Fork>>,
}

impl Link {
    pub fn to(fork: Option<Fork>) -> Self {
        Self { instruction: OnceCell::new(), fork: fork.into() }
    }

    #[inline(always)]
    pub fn follow(&self, battle: &mut Battle, routine: &Routine, event: &mut HookEvent) -> Result<()> {
        match self.instruction.get() {
            Some(instruction) => instruction.run(battle, routine, event),
            None if self.fork.get().is_none() => Ok(()),
            None => self.take_fork(battle, routine, event),
        }
    }
}

pub(super) trait Instruction {
    /// Runs it, and all that follow it.
    fn run(&self, battle: &mut Battle, routine: &Routine, event: &mut HookEvent) -> Result<()>;

    fn next(&self) -> &Link;
}

/// What an instruction does.
pub(super) trait Work<T>: Fn(&mut Battle, &Routine, &mut HookEvent) -> T + 'static {}

impl<T, F: Fn(&mut Battle, &Routine, &mut HookEvent) -> T + 'static> Work<T> for F {}

/// An instruction's work in two forms, which both say whether all is as its path expects.
/// The `quick` one calls nothing, so it need save no registers. Where it gives up, it has changed nothing.
pub(super) struct Closures<Quick, Full> {
    pub quick: Quick,
    pub full: Full,
    pub next: Link,
    pub otherwise: Link,
    /// Where in the traces it comes from.
    pub origin: Point,
}

impl<Quick: Work<Option<bool>>, Full: Work<Result<bool>>> Instruction for Closures<Quick, Full> {
    fn run(&self, battle: &mut Battle, routine: &Routine, event: &mut HookEvent) -> Result<()> {
        match (self.quick)(battle, routine, event) {
            Some(true) => self.next.follow(battle, routine, event),
            Some(false) => {
                // A branch lets the processor go on before it knows.
                std::hint::cold_path();
                self.otherwise.follow(battle, routine, event)
            }
            None => {
                std::hint::cold_path();
                self.run_in_full(battle, routine, event)
            }
        }
    }

    fn next(&self) -> &Link {
        &self.next
    }
}

impl<Quick, Full: Work<Result<bool>>> Closures<Quick, Full> {
    #[inline(never)]
    fn run_in_full(&self, battle: &mut Battle, routine: &Routine, event: &mut HookEvent) -> Result<()> {
        match (self.full)(battle, routine, event) {
            Ok(true) => self.next.follow(battle, routine, event),
            Ok(false) => self.otherwise.follow(battle, routine, event),
            Err(fault) => battle.leave_at(&self.origin, Some(fault), routine, event),
        }
    }
}

/// Work that sees to all the rest of its hook, so its link leads nowhere.
pub(super) struct Last<W>(pub W, pub Link);

impl<W: Work<Result<()>>> Instruction for Last<W> {
    fn run(&self, battle: &mut Battle, routine: &Routine, event: &mut HookEvent) -> Result<()> {
        self.0(battle, routine, event)
    }

    fn next(&self) -> &Link {
        &self.1
    }
}
