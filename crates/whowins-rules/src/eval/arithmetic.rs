//! What each operation means, and when it is an error.

use whowins_words::{Words, words};

use crate::limits::MAX_BITS;
use crate::{BinOp, Diagnostic, Int, Span, UnOp};

pub(crate) fn too_large(span: Span) -> Diagnostic {
    let hint = words!(
        "a number may have up to {MAX_BITS} bits, which is about 315,000 digits",
        "一个数最多有 {MAX_BITS} 个二进制位，约合 315,000 位十进制数字"
    );
    Diagnostic::at(span, words!("this number is too large", "这个数太大了")).hint(hint)
}

pub(super) fn guard(span: Span, message: Words) -> Diagnostic {
    Diagnostic::at(span, message).hint(words!(
        "guard it with a condition to its left, such as an earlier `if` clause",
        "在它左边加上条件来排除这种情况，比如靠前的 `if` 子句"
    ))
}

pub(crate) fn unary(op: UnOp, a: &Int, span: Span) -> Result<Int, Diagnostic> {
    let negative =
        |name: &str| guard(span, words!("`{name}` of the negative number {}", "对负数 {} 求 `{name}`", a.brief()));
    match op {
        UnOp::Neg => Ok(-a),
        UnOp::Abs => Ok(a.abs()),
        UnOp::Isqrt => a.isqrt().ok_or_else(|| negative("isqrt")),
        UnOp::Popcount if a.is_negative() => Err(negative("popcount")),
        UnOp::Popcount => Ok(a.popcount().into()),
    }
}

#[inline]
pub(crate) fn binary(op: BinOp, a: &Int, b: &Int, span: Span) -> Result<Int, Diagnostic> {
    let divided = || a.div_mod(b).ok_or_else(|| guard(span, words!("division by zero", "除以零")));
    let value = match op {
        BinOp::Add => a + b,
        BinOp::Sub => a - b,
        BinOp::Mul => a * b,
        BinOp::Div => divided().map(|(quotient, _)| quotient)?,
        BinOp::Mod => divided().map(|(_, remainder)| remainder)?,
        BinOp::Pow | BinOp::Shl | BinOp::Shr => scaled(op, a, b, span)?,
        BinOp::And => a & b,
        BinOp::Or => a | b,
        BinOp::Xor => a ^ b,
        BinOp::Min => a.min(b).clone(),
        BinOp::Max => a.max(b).clone(),
        BinOp::Gcd => a.gcd(b),
        BinOp::Zeros if a.is_negative() => {
            return Err(guard(span, words!("`zeros` of the negative number {}", "对负数 {} 求 `zeros`", a.brief())));
        }
        BinOp::Zeros if *b < Int::from(2) => {
            return Err(guard(span, words!("the base {} is below 2", "进制或底数 {} 小于 2", b.brief())));
        }
        BinOp::Zeros => a.zeros(b).into(),
    };
    if value.bits() > MAX_BITS { Err(too_large(span)) } else { Ok(value) }
}

/// Powers and shifts, refused before they are computed where the result must be too large.
fn scaled(op: BinOp, a: &Int, by: &Int, span: Span) -> Result<Int, Diagnostic> {
    if by.is_negative() {
        let what = if op == BinOp::Pow { words!("exponent", "指数") } else { words!("shift", "移位的位数") };
        return Err(guard(span, words!("the {what} {} is negative", "{what} {} 是负数", by.brief())));
    }
    let count = by.to_u64().unwrap_or(u64::MAX);
    Ok(match op {
        BinOp::Shr => a.shifted_right(count),
        BinOp::Shl if a.is_zero() => Int::ZERO,
        BinOp::Shl if count <= MAX_BITS => a.shifted_left(count),
        // For 0, 1 and -1 only the exponent's parity matters.
        BinOp::Pow if a.bits() <= 1 => a.pow(if by.is_zero() { 0 } else { 2 - u32::from(by.is_odd()) }),
        BinOp::Pow if (a.bits() - 1).saturating_mul(count) <= MAX_BITS => a.pow(count as u32),
        _ => return Err(too_large(span)),
    })
}
