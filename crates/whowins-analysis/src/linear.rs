//! The algebra of linear forms, on which all reasoning about inequalities here is built.
//!
//! There is one normal form: an inequality is a form that is at least 0. There is one way to bound a form:
//! [`Algebra::range`].

use whowins_rules::{CmpOp, Int, Linear, Node, Num};

use crate::{End, Interval};

pub(crate) fn constant(value: impl Into<Int>) -> Linear {
    Linear { terms: Vec::new(), constant: value.into() }
}

/// `a - b`.
pub(crate) fn difference(a: &Num, b: &Num) -> Linear {
    Linear::of(a).subtract(&Linear::of(b))
}

/// The form that is at least 0 exactly when `a OP b`, or `None` for `==` and `!=`.
pub(crate) fn slack(a: &Num, op: CmpOp, b: &Num) -> Option<Linear> {
    match op {
        CmpOp::Ge => Some(difference(a, b)),
        CmpOp::Gt => Some(difference(a, b).offset(-1)),
        CmpOp::Le => Some(difference(b, a)),
        CmpOp::Lt => Some(difference(b, a).offset(-1)),
        CmpOp::Eq | CmpOp::Ne => None,
    }
}

/// Whether an atom is a coordinate or a loop's variable.
pub(crate) fn is_variable(atom: &Num) -> bool {
    matches!(atom, Num::Var(_) | Num::Local(_))
}

/// What [`Linear`] leaves to its users.
pub(crate) trait Algebra: Sized {
    fn add(self, other: &Self) -> Self;
    fn subtract(self, other: &Self) -> Self;
    fn offset(self, amount: impl Into<Int>) -> Self;
    fn scale(&self, factor: &Int) -> Self;
    fn negate(&self) -> Self;
    /// Without the term in `atom`.
    fn omit(&self, atom: &Num) -> Self;
    /// With `value` in place of `atom`.
    fn assign(&self, atom: &Num, value: &Self) -> Self;
    /// The value of `atom` that makes it zero, where its coefficient is 1 or -1.
    fn solve_for(&self, atom: &Num) -> Option<Self>;
    /// Whether all its atoms are variables.
    fn is_over_variables(&self) -> bool;
    /// Holds all its values, given an interval for each atom.
    fn range(&self, atom_range: impl Fn(&Num) -> Interval) -> Interval;
}

impl Algebra for Linear {
    fn add(self, other: &Linear) -> Linear {
        self.plus(other, &Int::ONE)
    }

    fn subtract(self, other: &Linear) -> Linear {
        self.plus(other, &Int::from(-1))
    }

    fn offset(mut self, amount: impl Into<Int>) -> Linear {
        self.constant = &self.constant + &amount.into();
        self
    }

    fn scale(&self, factor: &Int) -> Linear {
        Linear::default().plus(self, factor)
    }

    fn negate(&self) -> Linear {
        self.scale(&Int::from(-1))
    }

    fn omit(&self, atom: &Num) -> Linear {
        let terms = self.terms.iter().filter(|(other, _)| other != atom).cloned().collect();
        Linear { terms, constant: self.constant.clone() }
    }

    fn assign(&self, atom: &Num, value: &Linear) -> Linear {
        self.omit(atom).plus(value, &self.coefficient(atom))
    }

    fn solve_for(&self, atom: &Num) -> Option<Linear> {
        let sign = self.coefficient(atom);
        (sign.abs() == Int::ONE).then(|| self.omit(atom).scale(&-&sign))
    }

    fn is_over_variables(&self) -> bool {
        self.terms.iter().all(|(atom, _)| is_variable(atom))
    }

    fn range(&self, atom_range: impl Fn(&Num) -> Interval) -> Interval {
        let mut total = Interval::point(&self.constant);
        for (atom, coefficient) in &self.terms {
            let range = atom_range(atom);
            if range.is_empty() {
                return Interval::EMPTY;
            }
            let (lowering, raising) =
                if coefficient.is_negative() { (range.high, range.low) } else { (range.low, range.high) };
            let factor = End::from(coefficient.clone());
            total = Interval::new(total.low.plus(&lowering.times(&factor)), total.high.plus(&raising.times(&factor)));
        }
        total
    }
}

/// `base + step · counter`, where the base does not use the counter.
pub struct Affine {
    /// The value where the counter is 0.
    pub base: Num,
    /// What one more adds; less than 2³⁰ either way.
    pub step: i64,
}

impl Affine {
    pub(crate) fn of(form: &Linear, counter: &Num) -> Option<Affine> {
        let step = form.coefficient(counter).to_i64().filter(|step| step.unsigned_abs() < 1 << 30)?;
        let base = form.omit(counter).to_num();
        (!Node::Num(&base).mentions(counter)).then_some(Affine { base, step })
    }

    /// Its value for that value of the counter.
    pub fn at(&self, counter: &Num) -> Num {
        Linear::of(&self.base).plus(&Linear::of(counter), &self.step.into()).to_num()
    }
}
