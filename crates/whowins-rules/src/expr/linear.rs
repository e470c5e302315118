//! Linear forms, which make differently worded expressions comparable.

use super::{BinOp, CmpOp, Cond, Num, UnOp};
use crate::Int;

/// Forms are not metered, so a sum of more atoms than this, or a product of more bits, is an atom itself.
const MOST_TERMS: usize = 512;
const MOST_BITS: u64 = 1 << 14;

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
        let form = match num.plain() {
            Num::Const(value) => Some(Linear { terms: Vec::new(), constant: value.clone() }),
            Num::Unary(UnOp::Neg, inner, _) => Some(Linear::default().minus(&Linear::of(inner))),
            Num::Binary(BinOp::Add, a, b, _) => Some(Linear::of(a).plus(&Linear::of(b), &Int::ONE)),
            Num::Binary(BinOp::Sub, a, b, _) => Some(Linear::of(a).minus(&Linear::of(b))),
            Num::Binary(BinOp::Mul, a, b, _) => Linear::product(&Linear::of(a), &Linear::of(b)),
            _ => None,
        };
        let atom = || Linear { terms: vec![(num.plain().clone(), Int::ONE)], constant: Int::ZERO };
        form.filter(|form| form.terms.len() <= MOST_TERMS).unwrap_or_else(atom)
    }

    /// Forms that are natural wherever `test` holds.
    pub fn natural_where(test: &Cond) -> Vec<Linear> {
        let gap = |less: &Num, more: &Num, least: i64| {
            let mut form = Linear::of(more).minus(&Linear::of(less));
            form.constant = &form.constant - least;
            form
        };
        match test {
            Cond::And(tests) => tests.iter().flat_map(Linear::natural_where).collect(),
            Cond::Compare(CmpOp::Le, a, b) | Cond::Compare(CmpOp::Ge, b, a) => vec![gap(a, b, 0)],
            Cond::Compare(CmpOp::Lt, a, b) | Cond::Compare(CmpOp::Gt, b, a) => vec![gap(a, b, 1)],
            Cond::Compare(CmpOp::Eq, a, b) => vec![gap(a, b, 0), gap(b, a, 0)],
            _ => Vec::new(),
        }
    }

    /// The product, where one side is a constant.
    fn product(a: &Linear, b: &Linear) -> Option<Linear> {
        let (factor, form) = if a.terms.is_empty() { (a, b) } else { (b, a) };
        let bits = form.terms.iter().map(|(_, by)| by.bits()).fold(form.constant.bits(), u64::max);
        let is_linear = factor.terms.is_empty() && factor.constant.bits() + bits <= MOST_BITS;
        is_linear.then(|| Linear::default().plus(form, &factor.constant))
    }

    /// `self − other`.
    #[must_use]
    pub fn minus(self, other: &Linear) -> Linear {
        self.plus(other, &Int::from(-1))
    }

    /// `self + factor · other`.
    #[must_use]
    pub fn plus(mut self, other: &Linear, factor: &Int) -> Linear {
        self.constant = &self.constant + &(&other.constant * factor);
        for (atom, coefficient) in &other.terms {
            let added = coefficient * factor;
            match self.terms.iter_mut().find(|(known, _)| known == atom) {
                Some((_, by)) => *by = &*by + &added,
                None => self.terms.push((atom.clone(), added)),
            }
        }
        self.terms.retain(|(_, by)| !by.is_zero());
        self
    }

    /// The coefficient of `atom`.
    pub fn coefficient(&self, atom: &Num) -> Int {
        self.terms.iter().find(|(known, _)| known == atom).map_or(Int::ZERO, |(_, by)| by.clone())
    }

    /// The form as a person would write it, with what is added before what is subtracted.
    pub fn to_num(&self) -> Num {
        let scaled = |atom: &Num, by: Int| {
            if by == Int::ONE { atom.clone() } else { Num::from(by).op(BinOp::Mul, atom.clone()) }
        };
        let mut added = Vec::new();
        let mut subtracted = Vec::new();
        for (atom, by) in &self.terms {
            if by.is_negative() { &mut subtracted } else { &mut added }.push(scaled(atom, by.abs()));
        }
        let constant = Num::from(self.constant.abs());
        let constant_leads = added.is_empty() && (subtracted.is_empty() || self.constant > Int::ZERO);
        let mut added = added.into_iter();
        let mut subtracted = subtracted.into_iter();
        let first =
            if constant_leads { None } else { added.next().or_else(|| Some(subtracted.next()?.apply(UnOp::Neg))) };
        let mut total = first.unwrap_or_else(|| self.constant.clone().into());
        total = added.fold(total, |total, item| total.op(BinOp::Add, item));
        total = subtracted.fold(total, |total, item| total.op(BinOp::Sub, item));
        match &self.constant {
            value if constant_leads || value.is_zero() => total,
            value => total.op(if value.is_negative() { BinOp::Sub } else { BinOp::Add }, constant),
        }
    }
}
