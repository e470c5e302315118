//! A number over the variables, with what it costs to read and its values on the examples.

use num_integer::Integer;
use whowins_rules::{BinOp, Int, Num, UnOp};

/// What a name, a small constant or a plain operator costs. Others cost a little more, which breaks ties.
pub(super) const WORD: u32 = 10;
/// The most that a term with one operation costs, and one with two.
pub(super) const SHORT: u32 = 35;
pub(super) const LONG: u32 = 55;

#[derive(Clone, Debug)]
pub(crate) struct Term {
    pub num: Num,
    pub cost: u32,
    pub values: Vec<i64>,
    /// One bit for each variable that stands in it by itself, outside a product or a fold.
    pub(super) variables: u64,
}

/// What writing `op` costs.
pub(super) fn cost_of(op: BinOp) -> u32 {
    if matches!(op, BinOp::Add | BinOp::Sub | BinOp::Mod) { WORD } else { WORD + 1 }
}

impl Term {
    pub(super) fn leaf(num: Num, values: Vec<i64>) -> Term {
        let (cost, variables) = match &num {
            Num::Var(index) => (WORD, 1 << (index % 64)),
            Num::Const(value) if value.abs() > 2.into() => (WORD + 1, 0),
            _ => (WORD, 0),
        };
        Term { num, cost, values, variables }
    }

    pub(super) fn constant(value: i64, examples: usize) -> Term {
        Term::leaf(value.into(), vec![value; examples])
    }

    /// `None` where it fails or overflows on an example.
    pub(super) fn op(&self, op: BinOp, other: &Term) -> Option<Term> {
        let each = |apply: fn(i64, i64) -> Option<i64>| {
            let mut values = Vec::with_capacity(self.values.len());
            for (&a, &b) in self.values.iter().zip(&other.values) {
                values.push(apply(a, b)?);
            }
            Some(values)
        };
        let values = match op {
            BinOp::Add => each(i64::checked_add),
            BinOp::Sub => each(i64::checked_sub),
            BinOp::Mul => each(i64::checked_mul),
            BinOp::Div => each(|a, b| (b > 0).then(|| a.div_euclid(b))),
            BinOp::Mod => each(|a, b| (b > 0).then(|| a.rem_euclid(b))),
            BinOp::And => each(|a, b| Some(a & b)),
            BinOp::Or => each(|a, b| Some(a | b)),
            BinOp::Xor => each(|a, b| Some(a ^ b)),
            BinOp::Min => each(|a, b| Some(a.min(b))),
            BinOp::Max => each(|a, b| Some(a.max(b))),
            BinOp::Gcd => each(|a, b| i64::try_from(a.unsigned_abs().gcd(&b.unsigned_abs())).ok()),
            BinOp::Zeros => each(|a, b| (a >= 0 && b >= 2).then(|| Int::from(a).zeros(&b.into()) as i64)),
            BinOp::Pow | BinOp::Shl | BinOp::Shr => None,
        }?;
        let num = match &self.num {
            Num::Binary(BinOp::Sub, whole, taken, _) if op == BinOp::Add && **taken == other.num => Num::clone(whole),
            num => num.clone().op(op, other.num.clone()),
        };
        Some(Term {
            num,
            cost: self.cost + other.cost + cost_of(op),
            values,
            variables: self.variables | other.variables,
        })
    }

    /// `self + offset`, written with the right sign.
    pub(super) fn plus(&self, offset: i64) -> Option<Term> {
        let op = match offset {
            0 => return Some(self.clone()),
            ..0 => BinOp::Sub,
            _ => BinOp::Add,
        };
        self.op(op, &Term::constant(offset.checked_abs()?, self.values.len()))
    }

    /// `max(self, least)`, or just itself where it is never less.
    pub(super) fn at_least(&self, least: i64) -> Option<Term> {
        if self.values.iter().all(|&value| value >= least) {
            return Some(self.clone());
        }
        // It only spares an error, and so is nearly free.
        Some(Term { cost: self.cost + 2, ..self.op(BinOp::Max, &Term::constant(least, self.values.len()))? })
    }

    pub(super) fn apply(&self, op: UnOp) -> Option<Term> {
        let apply = |&value: &i64| match op {
            UnOp::Neg => value.checked_neg(),
            UnOp::Abs => value.checked_abs(),
            UnOp::Isqrt => value.checked_isqrt(),
            UnOp::Popcount => (value >= 0).then(|| value.count_ones().into()),
        };
        let values = self.values.iter().map(apply).collect::<Option<_>>()?;
        Some(Term { num: self.num.clone().apply(op), cost: self.cost + WORD + 2, values, variables: self.variables })
    }
}
