//! Numbers as polynomials.

use num_bigint::BigInt;
use num_traits::{One, Signed};
use whowins_arith::{Poly, Prop};
use whowins_rules::{BinOp, Num, Set, UnOp};

use super::{DEFINITION, Encoder, Operation};
use crate::error::{Error, Result};
use crate::laws::factors::Factor;

/// A product with more terms than this, or of a higher degree, is an unknown.
const MOST_TERMS: usize = 64;
const HIGHEST_DEGREE: usize = 4;
/// Nothing is multiplied out beyond so many bits.
const MOST_BITS: u64 = 256;
/// Below this, `xor` is known exactly.
const SMALL_XOR: u32 = 4;

impl Encoder {
    pub(super) fn num(&mut self, num: &Num) -> Result<Poly> {
        self.meter.tick(30)?;
        Ok(match num {
            Num::Const(value) => Poly::of(value.to_big().into_owned()),
            Num::Local(slot) if let Some((_, value)) = self.bound.iter().rfind(|(bound, _)| bound == slot) => {
                value.clone()
            }
            Num::Var(_) | Num::Param(_) | Num::Local(_) => self.named(num),
            Num::Let(named) => self.num(&named.body)?,
            Num::Unary(op, a, _) => {
                let a = self.num(a)?;
                self.unary(*op, &a)?
            }
            Num::Binary(op, a, b, _) => {
                let (a, b) = (self.num(a)?, self.num(b)?);
                self.binary(*op, &a, &b)?
            }
            Num::If(test, yes, no) => {
                let (test, yes, no) = (self.cond(test)?, self.num(yes)?, self.num(no)?);
                self.choice(test, &yes, &no)?
            }
            Num::Least(set, _) | Num::Greatest(set, _) => match Factor::of(num) {
                Some(Factor::LeastPrime(of)) => self.num(of).and_then(|of| self.least_prime(&of))?,
                Some(Factor::OddOneOut(of, modulus)) => self.num(of).and_then(|of| self.odd_one_out(&of, modulus))?,
                Some(Factor::Without(of, prime)) => self.num(of).and_then(|of| self.without(&of, prime))?,
                None => self.extreme(num, set)?,
            },
            Num::Of(_) => return Err(Error::data()),
        })
    }

    /// The unknown for an expression, the same wherever it stands.
    fn named(&mut self, num: &Num) -> Poly {
        if let Some((_, known)) = self.names.iter().find(|(name, _)| name == num) {
            return known.clone();
        }
        let unknown = self.problem.number();
        self.names.push((num.clone(), unknown.clone()));
        unknown
    }

    fn choice(&mut self, test: Prop, yes: &Poly, no: &Poly) -> Result<Poly> {
        match test {
            Prop::FALSE => Ok(no.clone()),
            _ if test == Prop::TRUE || yes == no => Ok(yes.clone()),
            _ => self.applied(Operation::Choice(test), &[yes, no], |this, result| {
                for (test, value) in [(test, yes), (!test, no)] {
                    let is_it = this.problem.equal(result, value);
                    this.problem.assert(&[test], &[is_it], DEFINITION);
                }
                Ok(())
            }),
        }
    }

    /// The least or the greatest member of a set. Where it holds one of a few likely numbers, so it does the result, and
    /// that number is not beyond the result.
    fn extreme(&mut self, num: &Num, set: &Set) -> Result<Poly> {
        let result = if self.bound.is_empty() { self.named(num) } else { self.problem.number() };
        let is_least = matches!(num, Num::Least(..));
        let mut likely = vec![&result + &Poly::of(if is_least { -1 } else { 1 })];
        for member in super::defined::likely_members(set) {
            likely.push(self.num(&member)?);
        }
        let is_member = self.contains(set, &result)?;
        for other in &likely {
            let holds_other = self.contains(set, other)?;
            let is_extreme =
                if is_least { self.problem.at_most(&result, other) } else { self.problem.at_most(other, &result) };
            self.problem.assert(&[holds_other], &[is_member, is_extreme], DEFINITION);
        }
        Ok(result)
    }

    pub(super) fn unary(&mut self, op: UnOp, a: &Poly) -> Result<Poly> {
        match op {
            UnOp::Neg => Ok(-a),
            UnOp::Abs => self.binary(BinOp::Max, a, &-a),
            UnOp::Isqrt => self.applied(Operation::Unary(op), &[a], |this, root| {
                let (problem, next) = (&mut this.problem, root + &Poly::of(1));
                let fits =
                    [problem.at_least(root, 0), problem.at_most(&(root * root), a), problem.less(a, &(&next * &next))];
                let is_natural = problem.at_least(a, 0);
                problem.assert(&[is_natural], &fits, DEFINITION);
                Ok(())
            }),
            UnOp::Popcount => self.applied(Operation::Unary(op), &[a], |this, count| {
                let is_power = this.is_power(&Poly::of(2), a)?;
                let problem = &mut this.problem;
                let (is_one, is_none, is_zero) = (problem.is(count, 1), problem.is(count, 0), problem.is(a, 0));
                let known =
                    [problem.at_least(count, 0), problem.same(is_one, is_power), problem.same(is_none, is_zero)];
                let is_natural = problem.at_least(a, 0);
                problem.assert(&[is_natural], &known, "bits");
                Ok(())
            }),
        }
    }

    pub(super) fn binary(&mut self, op: BinOp, a: &Poly, b: &Poly) -> Result<Poly> {
        self.meter.tick(10 * (a.terms().len() + b.terms().len()) as u64)?;
        let small = b.constant().and_then(|count| u64::try_from(count).ok()).filter(|&count| count <= MOST_BITS);
        let mask = b
            .constant()
            .map(|mask| mask + 1)
            .filter(|size: &BigInt| size.is_positive() && size.magnitude().count_ones() == 1);
        Ok(match op {
            BinOp::Add => a + b,
            BinOp::Sub => a - b,
            BinOp::Mul if is_modest(a, b) => a * b,
            BinOp::Div => self.quotient(a, b)?,
            BinOp::Mod => {
                let quotient = self.quotient(a, b)?;
                a - &self.binary(BinOp::Mul, &quotient, b)?
            }
            BinOp::Min | BinOp::Max => {
                let (a, b) = (a.min(b), a.max(b));
                let is_sorted = self.problem.at_most(a, b);
                self.choice(is_sorted.is(op == BinOp::Min), a, b)?
            }
            BinOp::Pow if let Some(count) = small => {
                (0..count).try_fold(Poly::of(1), |power, _| self.binary(BinOp::Mul, &power, a))?
            }
            BinOp::Pow if self.is_count_of_zeros(&(b - &Poly::of(1))) => {
                let lower = self.binary(op, a, &(b - &Poly::of(1)))?;
                self.binary(BinOp::Mul, &lower, a)?
            }
            BinOp::Pow => self.applied(Operation::Binary(op), &[a, b], |this, power| {
                let given = [this.problem.at_least(a, 2), this.problem.at_least(b, 0)];
                let (is_one, is_first) = (this.problem.is(power, 1), this.problem.is(b, 0));
                let (is_base, is_second) = (this.problem.equal(power, a), this.problem.is(b, 1));
                let known = [
                    this.is_power(a, power)?,
                    this.problem.less(b, power),
                    this.problem.same(is_one, is_first),
                    this.problem.same(is_base, is_second),
                ];
                this.problem.assert(&given, &known, "powers");
                let is_unit = this.problem.is(a, 1);
                this.problem.assert(&[is_unit, given[1]], &[is_one], "powers");
                Ok(())
            })?,
            BinOp::Shl | BinOp::Shr => {
                let scale = self.binary(BinOp::Pow, &Poly::of(2), b)?;
                self.binary(if op == BinOp::Shl { BinOp::Mul } else { BinOp::Div }, a, &scale)?
            }
            BinOp::And if let Some(size) = mask => self.problem.remainder(a, &size),
            BinOp::Gcd => self.gcd(a.min(b), a.max(b))?,
            BinOp::Xor => self.xor(a.min(b), a.max(b))?,
            BinOp::Zeros => self.zeros(a, b)?,
            BinOp::Mul => self.applied(Operation::Binary(op), &[a.min(b), a.max(b)], |_, _| Ok(()))?,
            BinOp::And | BinOp::Or => self.applied(Operation::Binary(op), &[a.min(b), a.max(b)], |this, result| {
                let problem = &mut this.problem;
                let (given, then) = ([problem.at_least(a, 0), problem.at_least(b, 0)], problem.at_least(result, 0));
                problem.assert(&given, &[then], "bits");
                Ok(())
            })?,
        })
    }

    fn quotient(&mut self, a: &Poly, b: &Poly) -> Result<Poly> {
        if let Some(divisor) = b.constant().filter(BigInt::is_positive) {
            return Ok(if divisor.is_one() { a.clone() } else { self.problem.quotient(a, &divisor) });
        }
        self.applied(Operation::Binary(BinOp::Div), &[a, b], |this, quotient| {
            let remainder = a - &this.binary(BinOp::Mul, quotient, b)?;
            for (b, remainder) in [(b.clone(), remainder.clone()), (-b, -&remainder)] {
                let fits = [this.problem.at_least(&remainder, 0), this.problem.less(&remainder, &b)];
                let is_positive = this.problem.at_least(&b, 1);
                this.problem.assert(&[is_positive], &fits, DEFINITION);
            }
            this.terms.note_divisor(b);
            Ok(())
        })
    }

    /// The base to that power divides a positive number, and leaves one that the base does not.
    fn zeros(&mut self, of: &Poly, base: &Poly) -> Result<Poly> {
        self.applied(Operation::Binary(BinOp::Zeros), &[of, base], |this, zeros| {
            // Where it is an error, any value will do.
            let is_natural = this.problem.at_least(zeros, 0);
            this.problem.assert(&[], &[is_natural], "zeros");
            let (is_zero, has_none) = (this.problem.is(of, 0), this.problem.is(zeros, 0));
            this.problem.assert(&[is_zero], &[has_none], "zeros");
            let power = this.binary(BinOp::Pow, base, zeros)?;
            let rest = this.binary(BinOp::Div, of, &power)?;
            let known = [this.divides(&power, of)?, !this.divides(base, &rest)?];
            let given = [this.problem.at_least(of, 1), this.problem.at_least(base, 2)];
            this.problem.assert(&given, &known, "zeros");
            Ok(())
        })
    }

    fn is_count_of_zeros(&self, value: &Poly) -> bool {
        self.known
            .iter()
            .any(|((operation, _), result)| *operation == Operation::Binary(BinOp::Zeros) && result == value)
    }

    fn xor(&mut self, a: &Poly, b: &Poly) -> Result<Poly> {
        if *a == Poly::default() {
            return Ok(b.clone());
        }
        self.applied(Operation::Binary(BinOp::Xor), &[a, b], |this, result| {
            let problem = &mut this.problem;
            let (is_zero, are_equal) = (problem.is(result, 0), problem.equal(a, b));
            let known = [
                problem.same(is_zero, are_equal),
                problem.between(&(a - b), result, &(a + b)),
                problem.at_most(&(b - a), result),
                problem.has_residue(&(&(a + b) - result), 2, 0),
            ];
            let are_natural = [problem.at_least(a, 0), problem.at_least(b, 0)];
            problem.assert(&are_natural, &known, "bits");
            for (x, y) in (1..SMALL_XOR).flat_map(|x| (1..SMALL_XOR).map(move |y| (x, y))) {
                let (given, then) = ([problem.is(a, x), problem.is(b, y)], problem.is(result, x ^ y));
                problem.assert(&given, &[then], "bits");
            }
            Ok(())
        })
    }
}

/// Whether the product is worth multiplying out.
fn is_modest(a: &Poly, b: &Poly) -> bool {
    let bits = |poly: &Poly| poly.terms().map(|(_, by)| by.bits()).max().unwrap_or(0);
    a.terms().len() * b.terms().len() <= MOST_TERMS
        && a.degree() + b.degree() <= HIGHEST_DEGREE
        && bits(a) + bits(b) <= MOST_BITS
}
