//! What has been learnt of match-ups, kept so that none is learnt twice.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use super::challenge::Lesson;
use crate::limits::MEGABYTE;

/// A match-up, and an amount of practice.
#[derive(PartialEq)]
pub(super) struct Subject {
    /// What stays the same from one version of the packs to the next.
    pub title: String,
    /// All that the two teams and the rules are made of.
    pub content: String,
}

/// The lessons of one version of the packs, which threads can share.
#[derive(Default)]
pub(crate) struct Learnt {
    lessons: Mutex<VecDeque<(Subject, Arc<Lesson>)>>,
    /// If this version is one of a series, the lessons of the one before it, by title.
    earlier: Option<FxHashMap<String, Arc<Lesson>>>,
}

impl Learnt {
    /// Beyond this the oldest are forgotten, but not in a series: the next version starts from them.
    const MOST_BYTES: usize = 16 * MEGABYTE;

    /// For one of a series of versions that differ little. A match-up starts from what `earlier` knows of it.
    pub fn after(earlier: Option<&Self>) -> Arc<Self> {
        let mut known = FxHashMap::default();
        if let Some(lessons) = earlier.map(Self::lessons) {
            known.extend(lessons.iter().map(|(subject, lesson)| (subject.title.clone(), lesson.clone())));
        }
        Arc::new(Self { lessons: Mutex::default(), earlier: Some(known) })
    }

    fn lessons(&self) -> MutexGuard<'_, VecDeque<(Subject, Arc<Lesson>)>> {
        self.lessons.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn find(&self, subject: &Subject) -> Option<Arc<Lesson>> {
        self.lessons().iter().find(|known| known.0 == *subject).map(|known| known.1.clone())
    }

    pub(super) fn find_earlier(&self, subject: &Subject) -> Option<&Lesson> {
        self.earlier.as_ref()?.get(&subject.title).map(Arc::as_ref)
    }

    pub(super) fn keep(&self, subject: Subject, lesson: Arc<Lesson>) {
        let (mut lessons, mut bytes) = (self.lessons(), 0);
        lessons.retain(|(subject, lesson)| {
            bytes += subject.content.len() + lesson.network.size();
            bytes < Self::MOST_BYTES || self.earlier.is_some()
        });
        lessons.push_front((subject, lesson));
    }
}
