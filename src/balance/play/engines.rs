//! The engines that one thread plays on.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use crate::battle::{HookCost, Pace};
use crate::diagnostic::Diagnostics;
use crate::engine::{Engine, Options};
use crate::pack::Packs;

/// What the engines of all threads have to tell, besides results.
#[derive(Default)]
pub(crate) struct Notes {
    pub has_printed: AtomicBool,
    /// What each hook has cost, if hooks are being timed.
    pub costs: Option<Mutex<Vec<HookCost>>>,
}

impl Notes {
    /// Adds what the hooks of `engine` have cost since the last time.
    pub(super) fn take_from(&self, engine: &Engine) {
        let Some(Ok(mut costs)) = self.costs.as_ref().map(Mutex::lock) else { return };
        for cost in engine.take_costs() {
            match costs.iter_mut().find(|sum| (&sum.class, sum.hook) == (&cost.class, cost.hook)) {
                Some(sum) => sum.add(cost),
                None => costs.push(cost),
            }
        }
    }
}

/// The last used comes first. A comparison needs two.
#[derive(Default)]
pub(super) struct Engines(RefCell<Vec<Rc<Engine>>>);

impl Engines {
    pub fn get(&self, packs: &Arc<Packs>, notes: &Arc<Notes>) -> Result<Rc<Engine>, Diagnostics> {
        let mut engines = self.0.borrow_mut();
        let engine = match engines.iter().position(|engine| Arc::ptr_eq(engine.packs(), packs)) {
            Some(index) => engines.remove(index),
            None => {
                engines.truncate(1);
                let (pace, notes) =
                    (if notes.costs.is_some() { Pace::Profile } else { Pace::Remember }, notes.clone());
                let printer = Rc::new(move |_, _: &str| notes.has_printed.store(true, Relaxed));
                Rc::new(Engine::for_battles(packs.clone(), Options { printer, pace })?)
            }
        };
        engines.insert(0, engine.clone());
        Ok(engine)
    }

    pub fn discard_last_used(&self) {
        self.0.borrow_mut().remove(0);
    }
}
