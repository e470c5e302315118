//! Values of sets, and membership.

use std::ops::ControlFlow;

use num_prime::nt_funcs::{factorize64, is_prime64};
use whowins_budget::Budget;

use super::arithmetic::guard;
use super::calculator::{Calculator, Remembered, unbound};
use super::members::{Members, Step};
use crate::{Clause, Diagnostic, Error, Int, IntSet, Node, Num, ParamValue, Set, Span};

/// The members of a set that depends on nothing, where they come quickly and without an error.
pub(crate) fn closed_set(set: &Set, budget: &Budget) -> Option<IntSet> {
    let mut bound = Vec::new();
    for node in Node::Set(set).walk() {
        match node {
            Node::Set(Set::Comprehension(_, clauses)) => {
                bound.extend(
                    clauses
                        .iter()
                        .filter_map(|clause| if let Clause::For(slot, _) = clause { Some(*slot) } else { None }),
                );
            }
            Node::Num(Num::Local(slot)) if bound.contains(slot) => {}
            Node::Num(Num::Var(_) | Num::Param(_) | Num::Local(_)) | Node::Set(Set::Param(_)) => return None,
            _ => {}
        }
    }
    Calculator::new(&[], &budget.with_steps(100_000)).set(set).ok()
}

/// Primality is certain only below 2⁶⁴, and a probable answer is not good enough.
fn beyond_words(span: Span, value: &Int) -> Diagnostic {
    let message = format!("{} is too large to test for primality or to factor", value.brief());
    Diagnostic::at(span, message)
        .hint("`primes` and `divisors` work below 2**64, and beyond that only for numbers with small factors")
}

impl Calculator {
    /// The members of a finite set.
    pub fn set(&mut self, set: &Set) -> Result<IntSet, Error> {
        let members = self.members(set, None)?;
        if let Some(runs) = members.runs() {
            return Ok(IntSet::from_runs(runs));
        }
        let mut runs = Vec::new();
        let mut room = self.meter.budget().reservation();
        let cost = members.cost();
        for member in members {
            self.meter.tick(cost)?;
            room.grow(member.heap_bytes())?;
            room.push(&mut runs, (member.clone(), member))?;
        }
        Ok(IntSet::from_runs(runs))
    }

    pub(super) fn greatest(&mut self, set: &Set) -> Result<Option<Int>, Error> {
        let members = self.members(set, None)?;
        if let Some(mut runs) = members.runs() {
            return Ok(runs.pop().map(|run| run.1));
        }
        if let (Step::Square(_), Some(root)) = (&members.step, members.last.isqrt()) {
            return Ok(Some(&root * &root).filter(|square| !square.is_zero()));
        }
        if let (Step::Prime, Some(last)) = (&members.step, members.last.to_u64()) {
            return Ok((2..=last).rev().find(|&n| is_prime64(n)).map(Int::from));
        }
        let mut last = None;
        let cost = members.cost();
        for member in members {
            self.meter.tick(cost + member.bits() / 64)?;
            last = Some(member);
        }
        Ok(last)
    }

    /// The members up to `cap`, which an infinite set needs.
    pub(super) fn members(&mut self, set: &Set, cap: Option<&Int>) -> Result<Members, Error> {
        let last = || cap.cloned().ok_or_else(unbound);
        let known = match set {
            Set::Range(low, high) => {
                let low = self.num(low)?;
                let high = self.num(high)?;
                return Ok(Members::new(low, cap.filter(|&cap| *cap < high).cloned().unwrap_or(high), Step::One));
            }
            Set::Squares => return Ok(Members::new(1, last()?, Step::Square(3.into()))),
            Set::Primes(_) => return Ok(Members::new(2, last()?, Step::Prime)),
            Set::Fibonacci => return Ok(Members::new(1, last()?, Step::Fibonacci(Int::ONE))),
            Set::Powers(base, at) => return Ok(Members::new(1, last()?, Step::Times(self.base(base, at.0)?))),
            Set::Upto(inner, bound) => {
                let bound = self.num(bound)?;
                return self.members(inner, Some(cap.map_or(&bound, |cap| cap.min(&bound))));
            }
            Set::If(test, yes, no) => {
                let chosen = if self.cond(test)? { yes } else { no };
                return self.members(chosen, cap);
            }
            Set::Let(named) if matches!(named.body, Set::Range(..) | Set::Upto(..)) || !set.is_finite() => {
                return self.members(&named.body, cap);
            }
            Set::Let(named) => match self.recall(named.index) {
                Some(Remembered::Members(known)) => known.clone(),
                _ => {
                    let known = self.set(&named.body)?;
                    self.remember(named.index, Remembered::Members(known.clone()));
                    known
                }
            },
            Set::Const(known) => known.clone(),
            Set::Param(index) => match self.params.get(*index) {
                Some(ParamValue::Set(known)) => known.clone(),
                _ => return Err(unbound()),
            },
            Set::List(items) => self.list(items)?,
            Set::Comprehension(item, clauses) => self.comprehension(item, clauses)?,
            Set::Divisors(of, at) => {
                let value = self.num(of)?;
                self.divisors(value, at.0)?
            }
            Set::Digits(of, base, at) => self.digits(of, base, at.0)?,
        };
        Ok(Members::of(known, cap))
    }

    /// Whether a set, finite or not, holds `value`.
    pub fn contains(&mut self, set: &Set, value: &Int) -> Result<bool, Error> {
        self.meter.tick(1)?;
        self.charge(value)?;
        let positive = *value > Int::ZERO;
        Ok(match set.plain() {
            Set::Const(known) => known.contains(value),
            Set::Range(low, high) => (self.num(low)?..=self.num(high)?).contains(value),
            Set::Upto(inner, bound) => (*value <= self.num(bound)?) & self.contains(inner, value)?,
            Set::If(test, yes, no) => {
                let chosen = if self.cond(test)? { yes } else { no };
                self.contains(chosen, value)?
            }
            Set::Divisors(of, _) => {
                let of = self.num(of)?;
                positive && of > Int::ZERO && of.div_mod(value).is_some_and(|(_, rest)| rest.is_zero())
            }
            Set::Squares => positive && value.isqrt().is_some_and(|root| &root * &root == *value),
            Set::Primes(at) => match value.to_u64() {
                Some(word) => is_prime64(word),
                None if !positive || (2..1000).any(|factor| value.gcd(&factor.into()) != Int::ONE) => false,
                None => return Err(beyond_words(at.0, value).into()),
            },
            Set::Fibonacci | Set::Powers(..) => {
                for member in self.members(set, Some(value))? {
                    self.meter.tick(1 + member.bits() / 64)?;
                    if member == *value {
                        return Ok(true);
                    }
                }
                false
            }
            _ => self.set(set)?.contains(value),
        })
    }

    fn base(&mut self, base: &Num, span: Span) -> Result<Int, Error> {
        let base = self.num(base)?;
        if base < Int::from(2) {
            Err(guard(span, format!("the base {} is below 2", base.brief())).into())
        } else {
            Ok(base)
        }
    }

    fn list(&mut self, items: &[(Num, Option<Num>)]) -> Result<IntSet, Error> {
        self.meter.tick(5 + items.len() as u64)?;
        let mut runs = Vec::with_capacity(items.len());
        for (low, high) in items {
            let low = self.num(low)?;
            let high = high.as_ref().map_or_else(|| Ok(low.clone()), |high| self.num(high))?;
            runs.push((low, high));
        }
        Ok(IntSet::from_runs(runs))
    }

    fn comprehension(&mut self, item: &Num, clauses: &[Clause]) -> Result<IntSet, Error> {
        let mut runs = Vec::new();
        let mut room = self.meter.budget().reservation();
        let _ = self.run(clauses, &mut |this| {
            let member = this.num(item)?;
            // The list is copied once more when it becomes a set.
            room.grow(member.heap_bytes() + size_of::<(Int, Int)>() as u64)?;
            room.push(&mut runs, (member.clone(), member))?;
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(IntSet::from_runs(runs))
    }

    fn divisors(&mut self, value: Int, span: Span) -> Result<IntSet, Error> {
        if value < Int::ONE {
            return Ok(IntSet::default());
        }
        let mut rest = value.clone();
        let mut factors = std::collections::BTreeMap::new();
        let mut small = 2u64;
        while rest.to_u64().is_none() {
            self.charge(&rest)?;
            match rest.div_mod(&small.into()) {
                Some((quotient, left)) if left.is_zero() => {
                    rest = quotient;
                    *factors.entry(small).or_insert(0) += 1;
                }
                _ if small < 1 << 16 => small += 1,
                _ => return Err(beyond_words(span, &value).into()),
            }
        }
        for (prime, times) in rest.to_u64().filter(|&rest| rest > 1).map(factorize64).unwrap_or_default() {
            *factors.entry(prime).or_insert(0) += times;
        }
        let count = factors.values().fold(1u64, |count, &times| count.saturating_mul(times as u64 + 1));
        let _room = self.meter.budget().reserve(count.saturating_mul(80 + value.heap_bytes()))?;
        self.meter.tick(20 + count.saturating_mul(4))?;
        let mut divisors = vec![Int::ONE];
        for (prime, times) in factors {
            for index in 0..divisors.len() * times {
                divisors.push(&divisors[index] * &Int::from(prime));
            }
        }
        Ok(divisors.into_iter().collect())
    }

    fn digits(&mut self, of: &Num, base: &Num, span: Span) -> Result<IntSet, Error> {
        let mut rest = self.num(of)?;
        let base = self.base(base, span)?;
        if rest.is_negative() {
            return Err(guard(span, format!("`digits` of the negative number {}", rest.brief())).into());
        }
        let mut digits = Vec::new();
        while let Some((quotient, digit)) = rest.div_mod(&base).filter(|_| digits.is_empty() || !rest.is_zero()) {
            self.meter.tick(2 + rest.bits() / 64)?;
            digits.push(digit);
            rest = quotient;
        }
        Ok(digits.into_iter().collect())
    }
}
