//! Follows the library's functions for numbers that take more than one operator.

use super::symbolic::Symbolic;
use super::{Followed, Tracer};
use crate::battle::{Operator, Test};

impl Tracer<'_> {
    pub(super) fn lerp(&mut self, from: &Symbolic, to: &Symbolic, share: &Symbolic) -> Followed<Symbolic> {
        let whole_way = self.compute(Operator::Subtract, to, from)?;
        let way = self.compute(Operator::Multiply, &whole_way, share)?;
        if self.test(Test::Equal, share, &Symbolic::number(1))? {
            return Ok(to.clone());
        }
        self.compute(Operator::Add, from, &way)
    }

    /// Whether these are numbers whose bits are the same on every processor.
    pub(super) fn have_bits(&mut self, values: &[Symbolic]) -> Followed<bool> {
        for value in values {
            if !self.is_number(value)? {
                return Ok(false);
            }
            let size = self.apply(Operator::Abs, value)?;
            if !self.test(Test::Less, &size, &Symbolic::number(i64::MAX as f64))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// None, if it is no ordinary shift.
    pub(super) fn shift(
        &mut self,
        operator: Operator,
        value: &Symbolic,
        places: &Symbolic,
    ) -> Followed<Option<Symbolic>> {
        let (places, all) = (self.sure_value(places)?.float(), Symbolic::number(u32::MAX));
        if !(0.0..32.0).contains(&places) || !self.have_bits(std::slice::from_ref(value))? {
            return Ok(None);
        }
        let bits = self.compute(Operator::BitAnd, value, &all)?;
        let shifted = self.compute(operator, &bits, &Symbolic::number(1u32 << places as u32))?;
        self.compute(Operator::BitAnd, &shifted, &all).map(Some)
    }
}
