//! `math.random` and `random`: the host's seeded dice.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::fmt::Display;
use std::rc::Rc;

use mlua::{Table, Value};

use super::Api;
use crate::diagnostic::{Diagnostic, Result};
use crate::random::{Dice, Roll};
use crate::sandbox::{Slot, Stack};

/// The dice of the `run` script, test or game that is running. While scripts load there are none.
#[derive(Default)]
pub(crate) struct ScriptDice {
    dice: RefCell<Option<Dice>>,
    /// The results that a test has fixed, for rolls in battles too.
    fixed: RefCell<Option<VecDeque<Fixed>>>,
}

#[derive(Clone, Copy)]
pub(super) enum Fixed {
    Number(f64),
    Bool(bool),
}

impl ScriptDice {
    /// Runs `work` on `dice`, which it leaves as they then are.
    pub fn with_dice<T>(&self, dice: &mut Dice, work: impl FnOnce() -> T) -> T {
        let outer = self.dice.replace(Some(dice.clone()));
        let result = work();
        if let Some(used) = self.dice.replace(outer) {
            *dice = used;
        }
        result
    }

    /// Runs `work` with fresh dice, and says whether it rolled them.
    pub fn with_seed<T>(&self, seed: u64, work: impl FnOnce() -> T) -> (T, bool) {
        let mut dice = Dice::new(seed);
        (self.with_dice(&mut dice, work), dice.was_rolled)
    }

    /// Lets `work` use them.
    pub fn borrow<T>(&self, work: impl FnOnce(&mut Dice) -> T) -> Result<T> {
        let none = || {
            Diagnostic::new("dice cannot be rolled here, as while a script loads").hint("roll them in a hook")
        };
        self.dice.borrow_mut().as_mut().map(work).ok_or_else(none)
    }

    /// The result that a test has fixed for this roll, if it has fixed the dice.
    pub(super) fn fixed_result(&self, roll: Roll) -> Option<Result<f64>> {
        let next = self.fixed.borrow_mut().as_mut()?.pop_front();
        let misfit = |next: &dyn Display| {
            Diagnostic::new(format!("the next fixed roll is {next}, which `{roll}` cannot give"))
        };
        Some(match (roll, next) {
            (Roll::Chance(_), Some(Fixed::Bool(hit))) => Ok(hit.into()),
            (Roll::Chance(odds), Some(Fixed::Number(n))) if (0.0..1.0).contains(&n) => Ok((n < odds).into()),
            (Roll::Fraction, Some(Fixed::Number(n))) if (0.0..1.0).contains(&n) => Ok(n),
            (Roll::Between(low, high), Some(Fixed::Number(n)))
                if n.fract() == 0.0 && (low.into()..=high.into()).contains(&n) =>
            {
                Ok(n)
            }
            (_, Some(Fixed::Number(number))) => Err(misfit(&number)),
            (_, Some(Fixed::Bool(hit))) => Err(misfit(&hit)),
            (_, None) => Err(Diagnostic::new(format!("the fixed dice have run out at `{roll}`"))),
        })
    }
}

impl Api {
    pub(super) fn fix_dice(&self, results: Option<VecDeque<Fixed>>) {
        self.bridge.host.has_fixed_dice.set(results.is_some());
        self.dice.fixed.replace(results);
    }

    /// Rolls the battle's dice in a battle's hook, and the script's own elsewhere.
    #[inline(always)]
    fn roll(&self, stack: &mut Stack, roll: Roll) -> Result<f64> {
        let listed = self.roll_in_hook(stack, roll).or_else(|| self.dice.fixed_result(roll));
        listed.unwrap_or_else(|| self.dice.borrow(|dice| dice.roll(roll)))
    }

    fn roll_index(&self, count: usize) -> Result<usize> {
        let roll = Roll::Between(1, count.try_into().unwrap_or(i32::MAX));
        self.sandbox.with_stack((), |stack| self.roll(stack, roll).map(|index| stack.push_number(index)))
    }
}

pub(super) fn install(api: &Rc<Api>) -> Result<()> {
    let sandbox = &api.sandbox;
    let shared = api.clone();
    let math_random = sandbox.native(move |stack| {
        let result = match stack.top() {
            0 => shared.roll(stack, Roll::Fraction)?,
            1 => shared.roll(stack, Roll::between(1.0, number(stack, 1, "math.random")?)?)?,
            _ => shared.roll(
                stack,
                Roll::between(number(stack, 1, "math.random")?, number(stack, 2, "math.random")?)?,
            )?,
        };
        stack.push_number(result);
        Ok(1)
    })?;
    sandbox.globals.raw_get::<Table>("math")?.raw_set("random", math_random)?;

    let shared = api.clone();
    let chance = sandbox.native(move |stack| {
        let result = shared.roll(stack, Roll::chance(number(stack, 1, "random.chance")?)?)?;
        stack.push_bool(result != 0.0);
        Ok(1)
    })?;
    let pick = api.function(|api, list: Table| match list.raw_len() {
        0 => Err(Diagnostic::new("`random.pick` needs a list that is not empty")),
        count => Ok(list.raw_get::<Value>(api.roll_index(count)?)?),
    })?;
    let shuffle = api.function(|api, list: Table| {
        let list = if list.is_readonly() {
            api.sandbox.lua().create_sequence_from(list.sequence_values::<Value>().flatten())?
        } else {
            list
        };
        for last in (2..=list.raw_len()).rev() {
            api.sandbox.spend(8)?;
            let other = api.roll_index(last)?;
            let (a, b): (Value, Value) = (list.raw_get(last)?, list.raw_get(other)?);
            list.raw_set(last, b).and(list.raw_set(other, a))?;
        }
        Ok(list)
    })?;
    let random =
        sandbox.lua().create_table_from([("chance", chance), ("pick", pick), ("shuffle", shuffle)])?;
    sandbox.make_strict(&random, "random")?;
    Ok(sandbox.globals.raw_set("random", random)?)
}

fn number(stack: &Stack, position: usize, function: &str) -> Result<f64> {
    match stack.get(position) {
        Slot::Number(value) => Ok(value),
        other => Err(Diagnostic::new(format!("`{function}` takes numbers, not {}", other.describe()))),
    }
}
