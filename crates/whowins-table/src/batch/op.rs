//! The operations on columns.

use whowins_rules::{BinOp, Int};

use super::LIMIT;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Op {
    Add,
    Sub,
    Mul,
    And,
    Or,
    Xor,
    Min,
    Max,
    /// By 0 to 63.
    Shl,
    Shr,
    /// Of numbers within ± [`FLOAT`], by a positive one.
    Div,
    Mod,
    AtMost,
    Equal,
    /// The second where the first is 1, and the third where it is 0.
    Select,
    /// Of a natural number.
    Isqrt,
    Popcount,
    /// The lowest and the highest set bit of a positive number.
    LowBit,
    HighBit,
    /// One lane at a time, for any operands: ± [`LIMIT`] where the result is too large, 0 where there is none.
    Saturating(BinOp),
}

/// Floating point divides whole numbers of this size exactly.
pub(super) const FLOAT: i64 = 1 << 50;

pub(super) fn saturating(op: BinOp, a: i64, b: i64) -> i64 {
    let value = match op {
        BinOp::Add => a.saturating_add(b),
        BinOp::Sub => a.saturating_sub(b),
        BinOp::Mul => a.saturating_mul(b),
        BinOp::Div | BinOp::Mod if b == 0 => 0,
        BinOp::Div => a / b - i64::from(a % b != 0 && (a < 0) != (b < 0)),
        BinOp::Mod => a % b + if a % b != 0 && (a < 0) != (b < 0) { b } else { 0 },
        BinOp::Pow | BinOp::Shl | BinOp::Shr if b < 0 => 0,
        // Beyond 64 only the exponent's parity matters.
        BinOp::Pow => a.saturating_pow(b.min(64 + b % 2) as u32),
        BinOp::Shl => a.saturating_mul(1 << b.min(62)),
        BinOp::Shr => a >> b.min(63),
        BinOp::And => a & b,
        BinOp::Or => a | b,
        BinOp::Xor => a ^ b,
        BinOp::Min => a.min(b),
        BinOp::Max => a.max(b),
        BinOp::Gcd => gcd(a.unsigned_abs(), b.unsigned_abs()) as i64,
        BinOp::Zeros => Int::from(a).zeros(&b.into()) as i64,
    };
    value.clamp(-LIMIT, LIMIT)
}

fn gcd(mut a: u64, mut b: u64) -> u64 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

/// Adding this to a small whole number puts it into the low bits, which every vector set can convert.
const SHIFT: f64 = (3u64 << 51) as f64;

struct Division {
    quotient: i64,
    remainder: i64,
}

#[inline(always)]
fn divide(a: i64, b: i64) -> Division {
    let float = |value: i64| f64::from_bits((value as u64).wrapping_add(SHIFT.to_bits())) - SHIFT;
    let whole = |value: f64| (value + SHIFT).to_bits().wrapping_sub(SHIFT.to_bits()) as i64;
    let nearest = float(a) / float(b) + SHIFT - SHIFT;
    let rest = whole(float(a) - nearest * float(b));
    // All ones where the nearest quotient was one too many.
    let is_over = rest >> 63;
    Division { quotient: whole(nearest).wrapping_add(is_over), remainder: rest.wrapping_add(b & is_over) }
}

impl Op {
    /// Applies it to lanes in groups of eight. Lanes past the last may hold anything, so nothing here can panic.
    #[inline(always)]
    pub(super) fn apply(self, out: &mut [[i64; 8]], [a, b, c]: [&[[i64; 8]]; 3]) {
        macro_rules! each {
            (|$a:pat_param, $b:pat_param, $c:pat_param| $value:expr) => {
                for (((out, a), b), c) in out.iter_mut().zip(a).zip(b).zip(c) {
                    let mut values = [0; 8];
                    for i in 0..8 {
                        let ($a, $b, $c) = (a[i], b[i], c[i]);
                        values[i] = $value;
                    }
                    *out = values;
                    // Keeps the compiler from vectorising across groups, with gathers.
                    std::hint::black_box(());
                }
            };
        }
        match self {
            Op::Add => each!(|a, b, _| a.wrapping_add(b)),
            Op::Sub => each!(|a, b, _| a.wrapping_sub(b)),
            Op::Mul => each!(|a, b, _| a.wrapping_mul(b)),
            Op::And => each!(|a, b, _| a & b),
            Op::Or => each!(|a, b, _| a | b),
            Op::Xor => each!(|a, b, _| a ^ b),
            Op::Min => each!(|a, b, _| a.min(b)),
            Op::Max => each!(|a, b, _| a.max(b)),
            Op::Shl => each!(|a, b, _| a.wrapping_shl(b as u32)),
            Op::Shr => each!(|a, b, _| a.wrapping_shr(b as u32)),
            Op::Div => each!(|a, b, _| divide(a, b).quotient),
            Op::Mod => each!(|a, b, _| divide(a, b).remainder),
            Op::AtMost => each!(|a, b, _| i64::from(a <= b)),
            Op::Equal => each!(|a, b, _| i64::from(a == b)),
            Op::Select => each!(|a, b, c| c ^ (b ^ c) & a.wrapping_neg()),
            Op::Isqrt => each!(|a, _, _| (a as u64).isqrt() as i64),
            Op::Popcount => each!(|a, _, _| i64::from(a.count_ones())),
            Op::LowBit => each!(|a, _, _| i64::from(a.trailing_zeros())),
            Op::HighBit => each!(|a, _, _| 63 - i64::from(a.leading_zeros())),
            Op::Saturating(op) => each!(|a, b, _| saturating(op, a.clamp(-LIMIT, LIMIT), b.clamp(-LIMIT, LIMIT))),
        }
    }
}
