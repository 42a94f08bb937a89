//! The order of a table's keys, in which no address has a say.

use std::cmp::Ordering;

use mlua::{Table, Value};

use super::{Sandbox, Slot, Stack};
use crate::diagnostic::{Diagnostic, Result};

const STEPS_PER_KEY: usize = 8;

#[derive(PartialEq, PartialOrd)]
enum Rank {
    /// A list comes first, from 1; then the numbers below 1.
    Number(bool, f64),
    Text(Vec<u8>),
    Bool(bool),
    Instance(u64),
    /// What the metamethod `__order` of a host's object gives.
    Handle(u64, u64),
}

impl Sandbox {
    /// A list of a table's keys, in order.
    pub fn sorted_keys(&self, table: &Table) -> Result<Table> {
        self.with_stack(table, |stack| {
            sorted_keys(stack)?;
            stack.move_last_to(1);
            stack.truncate(1);
            Ok(())
        })
    }

    /// Gives an instance its place among a table's keys: after those that were made before it.
    pub fn enrol(&self, instance: &Table) -> Result<()> {
        self.last_serial.update(|serial| serial + 1);
        Ok(self.serials.raw_set(instance, self.last_serial.get())?)
    }
}

/// Pushes a list of the keys of the table at position 1, in order. A number at position 2 leaves
/// out the items of its list up to that one.
pub(super) fn sorted_keys(stack: &mut Stack) -> Result<usize> {
    stack.reveal(1);
    let seen = if let Slot::Number(seen) = stack.get(2) { seen } else { 0.0 };
    stack.push_table(if seen > 0.0 { 0 } else { stack.length(1).max(4) });
    // A cursor counts through the array part first.
    let mut cursor = stack.view_table(1).map_or(0, |table| table.item_count().min(seen as usize)) as i32;
    let (found, mut ranks) = (stack.top(), Vec::new());
    while stack.push_entry(1, &mut cursor) {
        if matches!(stack.get(found + 1), Slot::Number(key) if (1.0..=seen).contains(&key) && f64::from(key as i32) == key)
        {
            stack.truncate(found);
            continue;
        }
        stack.truncate(found + 1);
        ranks.push((rank(stack, found + 1)?, ranks.len() + 1));
        stack.set_item(found, ranks.len());
    }
    if !ranks.is_sorted() {
        ranks.sort_unstable_by(|a, b| a.partial_cmp(b).unwrap_or(Ordering::Equal));
        stack.push_table(ranks.len());
        for (place, (_, item)) in (1..).zip(ranks) {
            stack.push_item(found, item);
            stack.set_item(found + 1, place);
        }
    }
    Ok(1)
}

/// Pushes the first key of the table at position 1, or nil; and how many keys it has.
pub(super) fn first_key(stack: &mut Stack) -> Result<usize> {
    stack.reveal(1);
    stack.push_nil();
    let (first, mut lowest, mut cursor, mut count) = (stack.top(), None, 0, 0.0);
    while stack.push_entry(1, &mut cursor) {
        let rank = rank(stack, first + 1)?;
        if lowest.as_ref().is_none_or(|lowest| rank < *lowest) {
            lowest = Some(rank);
            stack.remove(first);
        }
        stack.truncate(first);
        count += 1.0;
    }
    stack.push_number(count);
    Ok(2)
}

fn rank(stack: &mut Stack, position: usize) -> Result<Rank> {
    let sandbox = stack.sandbox;
    sandbox.spend(STEPS_PER_KEY)?;
    let key: Value = match stack.get(position) {
        Slot::Number(number) => return Ok(Rank::Number(number < 1.0, number)),
        Slot::Text(text) => return Ok(Rank::Text(text.to_vec())),
        Slot::Bool(value) => return Ok(Rank::Bool(value)),
        _ => stack.value(position)?,
    };
    if key.is_userdata()
        && let Some((major, minor)) = sandbox.call_metamethod(&key, c"__order")?
    {
        return Ok(Rank::Handle(major, minor));
    }
    sandbox.serials.raw_get::<Option<u64>>(&key)?.map(Rank::Instance).ok_or_else(|| {
        Diagnostic::new(format!("cannot loop over a table that has a plain {} as a key", key.type_name()))
            .hint("its order would differ between runs: use strings, numbers or instances as keys, or keep a list")
    })
}
