//! Conditions, and membership in sets.

use whowins_arith::{Poly, Prop};
use whowins_rules::{BinOp, Clause, CmpOp, Cond, Num, Set, UnOp};
use whowins_words::words;

use super::{DEFINITION, Encoder};
use crate::error::{Error, Result};

/// A known set with more runs than this is too large to write out.
const MOST_RUNS: usize = 512;

impl Encoder {
    pub(super) fn cond(&mut self, cond: &Cond) -> Result<Prop> {
        self.meter.tick(100)?;
        Ok(match cond {
            Cond::Const(holds) => Prop::TRUE.is(*holds),
            Cond::Let(named) => self.cond(&named.body)?,
            Cond::Not(inner) => !self.cond(inner)?,
            Cond::And(items) | Cond::Or(items) => {
                let items = items.iter().map(|item| self.cond(item)).collect::<Result<Vec<_>>>()?;
                if matches!(cond, Cond::And(_)) { self.problem.all(items) } else { self.problem.any(items) }
            }
            Cond::Compare(op, a, b) => {
                let (a, b) = (self.num(a)?, self.num(b)?);
                match op {
                    CmpOp::Eq | CmpOp::Ne => self.problem.equal(&a, &b).is(*op == CmpOp::Eq),
                    CmpOp::Le | CmpOp::Gt => self.problem.at_most(&a, &b).is(*op == CmpOp::Le),
                    CmpOp::Lt | CmpOp::Ge => self.problem.less(&a, &b).is(*op == CmpOp::Lt),
                }
            }
            Cond::In(value, set) => self.num(value).and_then(|value| self.contains(set, &value))?,
            Cond::If(test, yes, no) => {
                let (test, yes, no) = (self.cond(test)?, self.cond(yes)?, self.cond(no)?);
                self.problem.choice(test, yes, no)
            }
            Cond::Of(_) => return Err(Error::data()),
        })
    }

    pub(super) fn contains(&mut self, set: &Set, value: &Poly) -> Result<Prop> {
        self.meter.tick(100)?;
        let all = match set {
            Set::Const(known) if known.runs().len() > MOST_RUNS => {
                return Err(Error::Outside(words!("a very large set", "很大的集合")));
            }
            Set::Const(known) => {
                let runs = known.runs().iter().map(|(low, high)| (Num::Const(low.clone()), Some(high.clone().into())));
                vec![self.contains(&Set::List(runs.collect()), value)?]
            }
            Set::Let(named) => vec![self.contains(&named.body, value)?],
            Set::Range(low, high) => vec![self.in_range(low, high, value)?],
            Set::List(items) => {
                let runs = items.iter().map(|(low, high)| self.in_range(low, high.as_ref().unwrap_or(low), value));
                let runs = runs.collect::<Result<Vec<_>>>()?;
                vec![self.problem.any(runs)]
            }
            Set::Upto(inner, cap) => {
                let cap = self.num(cap)?;
                vec![self.problem.at_most(value, &cap), self.contains(inner, value)?]
            }
            Set::If(test, yes, no) => {
                let (test, yes, no) = (self.cond(test)?, self.contains(yes, value)?, self.contains(no, value)?);
                vec![self.problem.choice(test, yes, no)]
            }
            Set::Comprehension(item, clauses) => vec![self.is_item(item, clauses, value)?],
            Set::Divisors(of, _) => {
                let of = self.num(of)?;
                vec![self.problem.at_least(&of, 1), self.divides(value, &of)?]
            }
            Set::Digits(of, base, _) => vec![self.is_digit(of, base, value)?],
            Set::Squares => {
                let root = self.unary(UnOp::Isqrt, value)?;
                vec![self.problem.at_least(value, 1), self.problem.equal(&(&root * &root), value)]
            }
            Set::Primes(_) => vec![self.is_prime(value)?],
            Set::Powers(base, _) => vec![self.num(base).and_then(|base| self.is_power(&base, value))?],
            Set::Fibonacci => vec![self.problem.at_least(value, 1), self.problem.truth()],
            Set::Param(_) | Set::Of(_) => return Err(Error::data()),
        };
        Ok(self.problem.all(all))
    }

    fn in_range(&mut self, low: &Num, high: &Num, value: &Poly) -> Result<Prop> {
        let (low, high) = (self.num(low)?, self.num(high)?);
        Ok(self.problem.between(&low, value, &high))
    }

    /// Exact where the item is the variable of the only loop. Else it is only known that a member comes from some round.
    fn is_item(&mut self, item: &Num, clauses: &[Clause], value: &Poly) -> Result<Prop> {
        let slots: Vec<usize> = clauses.iter().flat_map(Clause::slots).collect();
        let is_filter = matches!(slots[..], [slot] if *item == Num::Local(slot));
        let outside = self.bound.len();
        let mut holds = Vec::new();
        for clause in clauses {
            holds.push(match clause {
                Clause::If(test) => self.cond(test)?,
                Clause::For(slot, set) => {
                    let member = if is_filter { value.clone() } else { self.problem.number() };
                    let is_member = self.contains(set, &member)?;
                    self.bound.push((*slot, member));
                    is_member
                }
                Clause::Each(..) => return Err(Error::data()),
            });
        }
        let item = self.num(item)?;
        holds.push(self.problem.equal(&item, value));
        self.bound.truncate(outside);
        if is_filter {
            return Ok(self.problem.all(holds));
        }
        let is_member = self.problem.truth();
        self.problem.assert(&[is_member], &holds, DEFINITION);
        Ok(is_member)
    }

    /// A digit is below the base and at most the number, and the last one is a digit.
    fn is_digit(&mut self, of: &Num, base: &Num, value: &Poly) -> Result<Prop> {
        let (of, base) = (self.num(of)?, self.num(base)?);
        let last = self.binary(BinOp::Mod, &of, &base)?;
        let problem = &mut self.problem;
        let (is_digit, is_last) = (problem.truth(), problem.equal(value, &last));
        let is_defined = [problem.at_least(&of, 0), problem.at_least(&base, 2)];
        let is_defined = problem.all(is_defined);
        let is_small = [problem.between(&Poly::default(), value, &of), problem.less(value, &base)];
        problem.assert(&[is_defined, is_digit], &is_small, "digits");
        problem.assert(&[is_defined, is_last], &[is_digit], "digits");
        Ok(is_digit)
    }
}
