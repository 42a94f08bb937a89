//! A whole class: each submission marked by the teacher's tests, and a contest among them.

mod grade;
mod threads;

pub(crate) use grade::{Grades, Mark};
