//! Bounds of linear forms, by a few steps of Fourier–Motzkin elimination.
//!
//! An atom is eliminated by an inequality that was learned, or by one that its operation implies, such as
//! `min(a, b) <= a`.

use whowins_rules::{BinOp, Int, Linear, Num, UnOp};

use super::Facts;
use crate::linear::{Algebra, difference};
use crate::{End, Extent};

impl Facts {
    /// An upper bound of `form`, from up to `depth` inequalities.
    pub(super) fn upper_bound(&self, form: &Linear, depth: u32) -> End {
        self.lower_bound(&form.negate(), depth).negated()
    }

    /// A lower bound of `form`, from up to `depth` inequalities.
    pub(super) fn lower_bound(&self, form: &Linear, depth: u32) -> End {
        let mut best = self.rough_form_range(form).low;
        if depth == 0 || !self.afford_deeper((10 + self.inequalities.len()) * form.terms.len()) {
            return best;
        }
        for (atom, coefficient) in &form.terms {
            for inequality in self.inequalities.iter().chain(&self.implied_by(atom)) {
                let weight = inequality.coefficient(atom);
                let cancels = !weight.is_zero() && weight.is_negative() == coefficient.is_negative();
                if cancels && self.afford_deeper(10 * form.terms.len()) {
                    // |weight|·form ≥ |weight|·form − |coefficient|·inequality, in which the atom cancels.
                    let rest = form.scale(&weight.abs()).subtract(&inequality.scale(&coefficient.abs()));
                    best = best.max(self.lower_bound(&rest, depth - 1).ceil_div(&weight.abs().into()));
                }
            }
            if let Num::If(_, a, b) | Num::Binary(BinOp::Min | BinOp::Max, a, b, _) = atom {
                let where_it_is = |value: &Num| self.lower_bound(&form.assign(atom, &Linear::of(value)), depth - 1);
                best = best.max(where_it_is(a).min(where_it_is(b)));
            }
        }
        best
    }

    fn is_at_least(&self, num: &Num, least: i64) -> bool {
        self.rough_range(num).at_least(least)
    }

    /// Forms that are at least 0 by the meaning of `atom`.
    fn implied_by(&self, atom: &Num) -> Vec<Linear> {
        let at_most = |bound: &Num| difference(bound, atom);
        let at_least = |bound: &Num| difference(atom, bound);
        let at_most_each_from = |least: i64, operands: [&Num; 2]| {
            operands.into_iter().filter(|operand| self.is_at_least(operand, least)).map(at_most).collect()
        };
        match atom {
            Num::Of(data) if let Some(Extent::Number(bound)) = self.stored_extent(data) => {
                bound.floor.iter().map(at_least).chain(bound.cap.iter().map(at_most)).collect()
            }
            Num::Unary(UnOp::Abs, a, _) => vec![at_least(a), at_least(&times(a, &Int::from(-1)))],
            Num::Unary(UnOp::Isqrt | UnOp::Popcount, a, _) if self.is_at_least(a, 0) => {
                let at_most_half = difference(a, &times(atom, &Int::from(2))).offset(1);
                vec![at_most(a), at_most_half]
            }
            Num::Binary(op, a, b, _) => match op {
                BinOp::Min => vec![at_most(a), at_most(b)],
                BinOp::Max => vec![at_least(a), at_least(b)],
                BinOp::Mul => [self.implied_by_product(atom, a, b), self.implied_by_product(atom, b, a)].concat(),
                BinOp::Div => self.implied_by_quotient(atom, a, b),
                BinOp::Shr => self.implied_by_quotient(atom, a, &Num::from(2).op(BinOp::Pow, (**b).clone())),
                BinOp::Mod if self.is_at_least(b, 1) => self.implied_by_remainder(atom, a, b),
                BinOp::And => at_most_each_from(0, [a, b]),
                BinOp::Gcd => at_most_each_from(1, [a, b]),
                BinOp::Or if self.is_at_least(a, 0) && self.is_at_least(b, 0) => vec![at_least(a), at_least(b)],
                _ => Vec::new(),
            },
            _ => Vec::new(),
        }
    }

    /// A product lies between a natural factor's multiples by the two ends of the other.
    fn implied_by_product(&self, product: &Num, factor: &Num, other: &Num) -> Vec<Linear> {
        if !self.is_at_least(factor, 0) {
            return Vec::new();
        }
        let other = self.rough_range(other);
        let from_below = other.low.finite().map(|low| difference(product, &times(factor, low)));
        let from_above = other.high.finite().map(|high| difference(&times(factor, high), product));
        from_below.into_iter().chain(from_above).collect()
    }

    fn implied_by_quotient(&self, quotient: &Num, dividend: &Num, divisor: &Num) -> Vec<Linear> {
        let divisors = self.rough_range(divisor);
        let Some(least) = divisors.low.finite().filter(|_| divisors.at_least(1)) else { return Vec::new() };
        let remainder = difference(dividend, &times(quotient, least));
        if divisors.only().is_some() {
            vec![remainder.negate().offset(least - 1), remainder]
        } else if self.is_at_least(dividend, 0) {
            vec![remainder]
        } else {
            Vec::new()
        }
    }

    /// The divisor is positive.
    fn implied_by_remainder(&self, remainder: &Num, dividend: &Num, divisor: &Num) -> Vec<Linear> {
        let mut forms = vec![difference(divisor, remainder).offset(-1)];
        if self.is_at_least(dividend, 0) {
            forms.push(difference(dividend, remainder));
        }
        if let Some(constant) = divisor.constant() {
            let quotient = dividend.clone().op(BinOp::Div, divisor.clone());
            let zero = difference(dividend, &times(&quotient, constant)).subtract(&Linear::of(remainder));
            forms.extend([zero.clone(), zero.negate()]);
        }
        forms
    }
}

fn times(num: &Num, factor: &Int) -> Num {
    num.clone().op(BinOp::Mul, factor.clone())
}
