//! The one rule by which a product that is mathematically whole, or a half, comes out so.

/// Numbers of this size are half a unit apart, so adding it rounds without a call or a branch, and
/// leaves the number of halves in the lowest bits.
const HALVES: f64 = (3u64 << 50) as f64;

/// `value`, or the whole number or half that it misses only by the error of binary fractions:
/// 45 × 1.4 is 62.99999999999999, and snaps to 63.
#[inline]
pub(crate) fn snap(value: f64) -> f64 {
    let nearest = (value + HALVES) - HALVES;
    // Some fifty roundings' worth; and near 0, what a difference of larger numbers leaves over.
    let error = (value.abs() * 1e-14).clamp(1e-10, 1e-3);
    if (value - nearest).abs() <= error { nearest } else { value }
}

/// An amount that hooks have worked on, as the nearest whole number of 0 or more. A half goes up.
#[inline]
pub(crate) fn whole(amount: f64) -> i32 {
    let halves = (amount + HALVES).to_bits() as i32;
    if halves >= 0 && f64::from(halves) == 2.0 * amount {
        return halves - halves / 2;
    }
    std::hint::cold_path();
    (snap(amount).max(0.0) + 0.5) as i32
}
