//! Luau's arithmetic and comparisons, to the bit.

use crate::battle::Word;
use crate::rounding::snap;

/// Those that take one number ignore the second.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
    Power,
    Min,
    Max,
    Fmod,
    LogTo,
    /// These three are for numbers that 64 bits can hold.
    BitAnd,
    BitOr,
    BitXor,
    Negate,
    Floor,
    Ceil,
    Round,
    Abs,
    Sign,
    Sqrt,
    Exp,
    Log,
    Log10,
    Sin,
    Cos,
    Atan,
    /// The two results of `math.modf`.
    WholePart,
    FractionalPart,
    Snap,
}

impl Operator {
    #[inline(always)]
    pub fn apply(self, a: Word, b: Word) -> Word {
        let (a, b) = (a.float(), b.float());
        Word::number(match self {
            Operator::Add => a + b,
            Operator::Subtract => a - b,
            Operator::Multiply => a * b,
            Operator::Divide => a / b,
            Operator::Modulo => a - floor(a / b) * b,
            Operator::Power => a.powf(b),
            Operator::Min if b < a => b,
            Operator::Max if b > a => b,
            Operator::Min | Operator::Max => a,
            Operator::Fmod => a % b,
            Operator::LogTo if b == 2.0 => a.log2(),
            Operator::LogTo if b == 10.0 => a.log10(),
            Operator::LogTo => a.ln() / b.ln(),
            Operator::BitAnd => (bits(a) & bits(b)).into(),
            Operator::BitOr => (bits(a) | bits(b)).into(),
            Operator::BitXor => (bits(a) ^ bits(b)).into(),
            Operator::Negate => -a,
            Operator::Floor => floor(a),
            Operator::Ceil => -floor(-a),
            Operator::Round => a.round(),
            Operator::Abs => a.abs(),
            Operator::Sign => f64::from(i8::from(a > 0.0) - i8::from(a < 0.0)),
            Operator::Sqrt => a.sqrt(),
            Operator::Exp => a.exp(),
            Operator::Log => a.ln(),
            Operator::Log10 => a.log10(),
            Operator::Sin => a.sin(),
            Operator::Cos => a.cos(),
            Operator::Atan => a.atan2(1.0),
            Operator::WholePart => a.trunc(),
            Operator::FractionalPart => (if a.is_infinite() { 0.0 } else { a.fract() }).copysign(a),
            Operator::Snap => snap(a),
        })
    }
}

fn bits(number: f64) -> u32 {
    number as i64 as u32
}

/// `f64::floor` is a call on the oldest x86-64, which is what a plain build is for.
#[inline(always)]
fn floor(number: f64) -> f64 {
    // From here on every number is whole, so adding this rounds.
    const WHOLE: f64 = (1u64 << 52) as f64;
    let shift = WHOLE.copysign(number);
    let nearest = ((number + shift) - shift).copysign(number);
    let floor = nearest - if nearest > number { 1.0 } else { 0.0 };
    if number.abs() < WHOLE { floor } else { number }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Test {
    Less,
    LessOrEqual,
    /// Lua's `==`.
    Equal,
    /// Of the first alone.
    Truthy,
    /// The first has the type of the second, or is that very value. A script does not ask these, but
    /// its trace holds only if they do.
    SameType,
    Identical,
}

impl Test {
    #[inline(always)]
    pub fn holds(self, a: Word, b: Word) -> bool {
        match self {
            Test::Less => a.float() < b.float(),
            Test::LessOrEqual => a.float() <= b.float(),
            Test::Equal => a.float() == b.float() || (a == b && !a.is_number()),
            Test::Truthy => a.is_truthy(),
            Test::SameType => a.tag() == b.tag(),
            Test::Identical => a == b,
        }
    }
}
