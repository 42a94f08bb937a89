//! The engines that one thread plays on.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use crate::battle::Pace;
use crate::diagnostic::Diagnostics;
use crate::engine::{Engine, Options};
use crate::pack::Packs;

/// The last used comes first. A comparison needs two.
#[derive(Default)]
pub(super) struct Engines(RefCell<Vec<Rc<Engine>>>);

impl Engines {
    pub fn get(&self, packs: &Arc<Packs>, has_printed: &Arc<AtomicBool>) -> Result<Rc<Engine>, Diagnostics> {
        let mut engines = self.0.borrow_mut();
        let engine = match engines.iter().position(|engine| Arc::ptr_eq(engine.packs(), packs)) {
            Some(index) => engines.remove(index),
            None => {
                engines.truncate(1);
                let has_printed = has_printed.clone();
                let printer = Rc::new(move |_, _: &str| has_printed.store(true, Relaxed));
                let pace = if packs.limits.remembered_requests == 0 { Pace::Plain } else { Pace::Remember };
                Rc::new(Engine::new(packs.clone(), Options { printer, pace })?)
            }
        };
        engines.insert(0, engine.clone());
        Ok(engine)
    }

    pub fn discard_last_used(&self) {
        self.0.borrow_mut().remove(0);
    }
}
