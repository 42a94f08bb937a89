//! Where a battle's routines live. They point at each other, and all go at once.

use std::cell::RefCell;
use std::rc::Rc;

use bumpalo::Bump;
use elsa::FrozenVec;

use super::trace::Tree;
use crate::battle::Action;

#[derive(Default)]
pub(in crate::battle) struct Arena {
    bump: Bump,
    /// What the routines use of the traces, which may let go of it.
    pub(super) trees: FrozenVec<Rc<RefCell<Tree>>>,
    pub actions: FrozenVec<Rc<Action>>,
}

impl Arena {
    #[inline(always)]
    pub fn add<T>(&self, value: T) -> &T {
        const { assert!(!std::mem::needs_drop::<T>(), "nothing in an arena is dropped") };
        self.bump.alloc(value)
    }

    #[inline(always)]
    pub fn add_list<T>(&self, length: usize, item: impl FnMut(usize) -> T) -> &[T] {
        const { assert!(!std::mem::needs_drop::<T>(), "nothing in an arena is dropped") };
        self.bump.alloc_slice_fill_with(length, item)
    }

    pub fn size(&self) -> usize {
        self.bump.allocated_bytes()
    }
}
