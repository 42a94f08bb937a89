//! Follows the library's functions for lists.

use super::symbolic::{Symbolic, Table};
use super::{Followed, Tracer, unfollowed};
use crate::battle::{Action, Test, Word};

impl Tracer<'_> {
    pub(super) fn items(&mut self, list: &Symbolic) -> Followed<Vec<Symbolic>> {
        (1..=self.length(list)?)
            .map(|index| self.spend().and_then(|()| self.index(list, &Symbolic::number(index))))
            .collect()
    }

    pub(super) fn items_between(
        &mut self,
        list: &Symbolic,
        first: &Symbolic,
        last: &Symbolic,
    ) -> Followed<Vec<Symbolic>> {
        let [first, last] = [self.sure_value(first)?.float(), self.sure_value(last)?.float()];
        if first.fract() != 0.0 || last.fract() != 0.0 || first.abs().max(last.abs()) > 1e6 {
            return unfollowed("unpacks between what are no small whole numbers");
        }
        // It has no metatable, if it has keys to go through.
        self.keys(list)?;
        (first as i32..=last as i32)
            .map(|index| self.spend().and_then(|()| self.index(list, &Symbolic::number(index))))
            .collect()
    }

    fn set_items(&mut self, list: &Symbolic, items: impl IntoIterator<Item = Symbolic>) -> Followed<()> {
        (1u32..).zip(items).try_for_each(|(index, item)| self.assign(list, &Symbolic::number(index), item))
    }

    /// The index, from 0, of a `place` in a list that has `count` of them. Without one it is the last.
    fn place_among(&mut self, count: usize, place: Option<&Symbolic>) -> Followed<usize> {
        let place = place.map_or(Ok(count as f64), |place| self.sure_value(place).map(Word::float))?;
        if !(1.0..=count as f64).contains(&place) || place.fract() != 0.0 {
            return unfollowed("inserts or removes outside a list");
        }
        Ok(place as usize - 1)
    }

    pub(super) fn insert(
        &mut self,
        list: &Symbolic,
        place: Option<&Symbolic>,
        value: &Symbolic,
    ) -> Followed<()> {
        let mut items = self.items(list)?;
        items.insert(self.place_among(items.len() + 1, place)?, value.clone());
        self.set_items(list, items)
    }

    pub(super) fn remove(&mut self, list: &Symbolic, place: Option<&Symbolic>) -> Followed<Vec<Symbolic>> {
        let mut items = self.items(list)?;
        if items.is_empty() && place.is_none() {
            return Ok(Vec::new());
        }
        let removed = items.remove(self.place_among(items.len(), place)?);
        self.set_items(list, items.into_iter().chain([Symbolic::NIL]))?;
        Ok(vec![removed])
    }

    pub(super) fn find(&mut self, list: &Symbolic, wanted: &Symbolic) -> Followed<Symbolic> {
        for index in (1..=self.length(list)?).map(Symbolic::number) {
            self.spend()?;
            let item = self.index(list, &index)?;
            if self.is_nil(&item)? {
                break;
            } else if self.is_equal(&item, wanted)? {
                return Ok(index);
            }
        }
        Ok(Symbolic::NIL)
    }

    pub(super) fn copy(&mut self, table: &Symbolic) -> Followed<Symbolic> {
        let copy = Symbolic::list([]);
        for key in self.keys(table)?.into_iter().map(Symbolic::Known) {
            self.spend()?;
            let value = self.index(table, &key)?;
            self.assign(&copy, &key, value)?;
        }
        Ok(copy)
    }

    pub(super) fn shuffle(&mut self, list: &Symbolic) -> Followed<Symbolic> {
        let mut items = self.items(list)?;
        for last in (2..=items.len()).rev() {
            let place = self.ask(Action::Between, &[Symbolic::number(1), Symbolic::number(last as u32)])?;
            items.swap(last - 1, self.place_among(last, Some(&place))?);
        }
        match list {
            Symbolic::Table(table) if !table.borrow().is_read_only => {
                self.set_items(list, items).map(|()| list.clone())
            }
            _ => Ok(Symbolic::list(items)),
        }
    }

    /// Luau's own `sort` sorts the items' indices, so that the comparisons and the order of equals are its own.
    pub(super) fn sort(&mut self, sort: Word, list: &Symbolic, precedes: Option<&Symbolic>) -> Followed<()> {
        let (api, items) = (self.api, self.items(list)?);
        let mlua::Value::Function(function) = api.constant_value(sort)? else { return self.leave_call(sort) };
        let Symbolic::Table(table) = list else { return self.leave_call(sort) };
        let lua = api.sandbox.lua();
        let order = lua.create_sequence_from(0..items.len())?;
        // Luau's list is half sorted meanwhile, so a comparison that looks at it must end the trace.
        let fields = table.replace(Table { metatable: Some(Word::NIL), ..Table::list([]) });
        let mut answer = Ok(false);
        let sorted = lua.scope(|scope| {
            let compare = scope.create_function_mut(|_, (a, b): (usize, usize)| {
                if answer.is_ok() {
                    answer = self.precedes(precedes, &items[a], &items[b]);
                }
                Ok(matches!(answer, Ok(true)))
            })?;
            Ok(api.sandbox.call::<()>(&function, (&order, compare)))
        });
        answer?;
        sorted??;
        if !table.replace(fields).fields.is_empty() {
            return unfollowed("changes a list while it sorts it");
        }
        let order = order.sequence_values().collect::<mlua::Result<Vec<usize>>>()?;
        self.set_items(list, order.into_iter().map(|index| items[index].clone()))
    }

    fn precedes(&mut self, precedes: Option<&Symbolic>, a: &Symbolic, b: &Symbolic) -> Followed<bool> {
        self.spend()?;
        match precedes {
            Some(precedes) if self.is_truthy(precedes)? => {
                let answer = self.call_for_one(precedes.clone(), vec![a.clone(), b.clone()])?;
                self.is_truthy(&answer)
            }
            _ => self.compare(Test::Less, a, b),
        }
    }
}
