//! A whole class: each submission marked by the teacher's tests, and a contest among them.

mod admission;
mod contest;
mod grade;
mod knockout;
mod pairing;
mod threads;

pub(crate) use contest::Contest;
pub(crate) use grade::{Grades, Mark};
