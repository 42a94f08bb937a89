//! A client's choices, in the form in which it stores them. Every release must read this form.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use crate::battle::Fighter;
use crate::random::derive_seed;

/// A choice, written as `2:9f3a`: its index, and a check on what it was and what came of it.
/// A bare number is an index with no check.
#[derive(Clone, Copy)]
pub(super) struct PastChoice {
    pub index: usize,
    pub check: Option<u16>,
}

impl PastChoice {
    /// For the choice of this name, after which the battle stood so in this turn.
    pub fn new(index: usize, name: &str, turn: u32, fighters: &[Vec<Fighter>; 2]) -> Self {
        let health = fighters.iter().flatten().map(|fighter| fighter.status.hp.unsigned_abs());
        let check = name.bytes().map(u64::from).chain(health).fold(turn.into(), derive_seed);
        Self { index, check: Some(check as u16) }
    }
}

impl Serialize for PastChoice {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.check {
            Some(check) => serializer.collect_str(&format_args!("{}:{check:04x}", self.index)),
            None => self.index.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for PastChoice {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = Value::deserialize(deserializer)?;
        let bare = || Some(Self { index: value.as_u64()?.try_into().ok()?, check: None });
        let checked = || {
            let (index, check) = value.as_str()?.split_once(':')?;
            Some(Self { index: index.parse().ok()?, check: Some(u16::from_str_radix(check, 16).ok()?) })
        };
        bare().or_else(checked).ok_or_else(|| D::Error::custom("this is no choice"))
    }
}
