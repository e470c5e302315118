//! Linear forms, which make differently worded expressions comparable.

use super::{BinOp, Num, UnOp};
use crate::Int;

/// `constant + Σ coefficient · atom`, where an atom is a variable or any expression that is not linear.
/// Atoms that cancel are dropped, even those that can fail.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Linear {
    /// Distinct atoms with nonzero coefficients, in order of appearance.
    pub terms: Vec<(Num, Int)>,
    /// The constant term.
    pub constant: Int,
}

impl Linear {
    /// The linear form of `num`, through `let`s.
    pub fn of(num: &Num) -> Linear {
        let atom = || Linear { terms: vec![(num.plain().clone(), Int::ONE)], constant: Int::ZERO };
        match num.plain() {
            Num::Const(value) => Linear { terms: Vec::new(), constant: value.clone() },
            Num::Unary(UnOp::Neg, inner, _) => Linear::default().plus(&Linear::of(inner), &Int::from(-1)),
            Num::Binary(BinOp::Add, a, b, _) => Linear::of(a).plus(&Linear::of(b), &Int::ONE),
            Num::Binary(BinOp::Sub, a, b, _) => Linear::of(a).plus(&Linear::of(b), &Int::from(-1)),
            Num::Binary(BinOp::Mul, a, b, _) => match (Linear::of(a), Linear::of(b)) {
                (factor, other) | (other, factor) if factor.terms.is_empty() => {
                    Linear::default().plus(&other, &factor.constant)
                }
                _ => atom(),
            },
            _ => atom(),
        }
    }

    /// `self + factor · other`.
    #[must_use]
    pub fn plus(mut self, other: &Linear, factor: &Int) -> Linear {
        self.constant = &self.constant + &(&other.constant * factor);
        for (atom, coefficient) in &other.terms {
            let added = coefficient * factor;
            match self.terms.iter_mut().find(|term| term.0 == *atom) {
                Some(term) => term.1 = &term.1 + &added,
                None => self.terms.push((atom.clone(), added)),
            }
        }
        self.terms.retain(|term| !term.1.is_zero());
        self
    }

    /// The coefficient of `atom`.
    pub fn coefficient(&self, atom: &Num) -> Int {
        self.terms.iter().find(|term| term.0 == *atom).map_or(Int::ZERO, |term| term.1.clone())
    }

    /// The form as a person would write it, with what is added before what is subtracted.
    pub fn to_num(&self) -> Num {
        let scaled = |atom: &Num, by: Int| {
            if by == Int::ONE { atom.clone() } else { Num::from(by).op(BinOp::Mul, atom.clone()) }
        };
        let mut items: Vec<_> =
            self.terms.iter().map(|(atom, by)| (by.is_negative(), scaled(atom, by.abs()))).collect();
        items.sort_by_key(|item| item.0);
        if !self.constant.is_zero() {
            let leads = !self.constant.is_negative() && items.first().is_some_and(|item| item.0);
            items
                .insert(if leads { 0 } else { items.len() }, (self.constant.is_negative(), self.constant.abs().into()));
        }
        let total = items.into_iter().fold(None, |total: Option<Num>, (minus, item)| match (total, item) {
            (Some(total), item) => Some(total.op(if minus { BinOp::Sub } else { BinOp::Add }, item)),
            (None, Num::Const(value)) if minus => Some(Num::Const(-&value)),
            (None, item) => Some(if minus { item.apply(UnOp::Neg) } else { item }),
        });
        total.unwrap_or(Num::Const(Int::ZERO))
    }
}
