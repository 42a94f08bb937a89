//! A number for each hidden unit, and the arithmetic on it.
//!
//! The vectors have one width on every processor, so that `reduce_sum` gives the same bits on each.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, f32x16};

const LANES: usize = 16;
const PARTS: usize = 4;

/// As it is kept.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Row([[f32; LANES]; PARTS]);

impl Row {
    pub const ZERO: Self = Self([[0.0; LANES]; PARTS]);
    /// 1 for the last unit alone.
    pub const LAST: Self = {
        let mut row = Self::ZERO;
        row.0[PARTS - 1][LANES - 1] = 1.0;
        row
    };

    pub fn from_fn(mut number: impl FnMut() -> f32) -> Self {
        Self(std::array::from_fn(|_| std::array::from_fn(|_| number())))
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Wide<S> {
        let [a, b, c, d] = self.0;
        Wide([a.simd_into(simd), b.simd_into(simd), c.simd_into(simd), d.simd_into(simd)])
    }

    #[inline(always)]
    pub fn add<S: Simd>(&mut self, factor: f32, other: Wide<S>) {
        let [a, b, c, d] = self.load(other.simd()).plus(factor, other).0;
        self.0 = [a.into(), b.into(), c.into(), d.into()];
    }
}

/// As it is worked on.
#[derive(Clone, Copy)]
pub(super) struct Wide<S: Simd>([f32x16<S>; PARTS]);

impl<S: Simd> Wide<S> {
    #[inline(always)]
    pub fn simd(self) -> S {
        self.0[0].simd
    }

    #[inline(always)]
    pub fn plus(self, factor: f32, other: Self) -> Self {
        let ([a, b, c, d], [e, f, g, h]) = (self.0, other.0);
        let factor = f32x16::splat(a.simd, factor);
        Self([a + e * factor, b + f * factor, c + g * factor, d + h * factor])
    }

    /// Takes `factor` of each number for which `signs` is not above 0.
    #[inline(always)]
    pub fn scaled_where_low(mut self, signs: Self, factor: f32) -> Self {
        for (part, signs) in self.0.iter_mut().zip(&signs.0) {
            *part = signs.simd_gt(0.0).select(*part, *part * factor);
        }
        self
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f32 {
        let ([a, b, c, d], [e, f, g, h]) = (self.0, other.0);
        ((a * e + b * f) + (c * g + d * h)).reduce_sum()
    }
}
