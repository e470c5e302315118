//! Values of sets, and membership.

use std::ops::ControlFlow;

use num_prime::nt_funcs::is_prime64;
use whowins_budget::{Reservation, Stop};
use whowins_words::words;

use super::arithmetic::guard;
use super::calculator::{Calculator, unbound};
use super::functions::mistyped;
use super::members::{Members, Step};
use crate::{Clause, Datum, Error, Int, IntSet, Num, ParamValue, Set, Span};

/// The runs of a set that is being built, and what pays for them.
struct Pile {
    runs: Vec<(Int, Int)>,
    room: Reservation,
}

impl Pile {
    fn add(&mut self, low: Int, high: Int) -> Result<(), Stop> {
        if high.heap_bytes() > 0 {
            self.room.grow(high.heap_bytes())?;
        }
        self.room.push(&mut self.runs, (low, high))
    }
}

impl Calculator {
    fn pile(&self) -> Pile {
        Pile { runs: Vec::new(), room: self.meter.budget().reservation() }
    }

    fn finish(&mut self, pile: Pile) -> Result<IntSet, Error> {
        Ok(IntSet::paid_for(pile.runs, pile.room, &mut self.meter)?)
    }

    /// The members of a finite set.
    pub fn set(&mut self, set: &Set) -> Result<IntSet, Error> {
        let members = self.members(set, None)?;
        if let Some(whole) = members.whole() {
            return Ok(whole);
        }
        let mut pile = self.pile();
        if let Some(runs) = members.runs() {
            for (low, high) in runs {
                self.meter.tick(1)?;
                pile.add(low.clone(), high.min(&members.last).clone())?;
            }
        } else {
            let cost = members.cost();
            for member in members {
                self.meter.tick(cost + member.bits() / 64)?;
                pile.add(member.clone(), member)?;
            }
        }
        self.finish(pile)
    }

    pub(super) fn greatest(&mut self, set: &Set) -> Result<Option<Int>, Error> {
        let mut members = self.members(set, None)?;
        self.charge(&members.last)?;
        if let Step::One = members.step {
            return Ok(members.next().map(|_| members.last));
        }
        if let Some(runs) = members.runs() {
            return Ok(runs.last().map(|(_, high)| high.min(&members.last).clone()));
        }
        if let (Step::Square(_), Some(root)) = (&members.step, members.last.isqrt()) {
            return Ok(Some(&root * &root).filter(|square| !square.is_zero()));
        }
        if let (Step::Prime, Some(last)) = (&members.step, members.last.to_u64()) {
            self.meter.tick(members.cost())?;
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
            Set::Let(named) => self.kept_set(named)?,
            Set::Const(known) => known.clone(),
            Set::Param(index) => match self.params.get(*index) {
                Some(ParamValue::Set(known)) => known.clone(),
                _ => return Err(unbound()),
            },
            Set::Of(data) => match self.data(data)? {
                Datum::Set(known) => known,
                _ => return Err(mistyped()),
            },
            Set::List(items) => self.list(items)?,
            Set::Comprehension(item, clauses) => self.comprehension(item, clauses)?,
            Set::Divisors(of, at) => {
                let value = self.num(of)?;
                self.divisors(&value, at.0)?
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
                self.charge(&of)?;
                positive && of > Int::ZERO && of.div_mod(value).is_some_and(|(_, rest)| rest.is_zero())
            }
            Set::Squares => positive && value.isqrt().is_some_and(|root| &root * &root == *value),
            Set::Primes(at) => self.is_prime(value, at.0)?,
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
            Err(guard(span, words!("the base {} is below 2", "进制或底数 {} 小于 2", base.brief())).into())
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

    pub(super) fn comprehension(&mut self, item: &Num, clauses: &[Clause]) -> Result<IntSet, Error> {
        let mut pile = self.pile();
        let _ = self.run(clauses, &mut |this| {
            let member = this.num(item)?;
            pile.add(member.clone(), member)?;
            Ok(ControlFlow::Continue(()))
        })?;
        self.finish(pile)
    }

    fn digits(&mut self, of: &Num, base: &Num, span: Span) -> Result<IntSet, Error> {
        let mut rest = self.num(of)?;
        let base = self.base(base, span)?;
        if rest.is_negative() {
            return Err(guard(
                span,
                words!("`digits` of the negative number {}", "对负数 {} 求 `digits`", rest.brief()),
            )
            .into());
        }
        // Equal digits are kept once, so this holds no more bits than the number does.
        let mut digits = std::collections::BTreeSet::new();
        while let Some((quotient, digit)) = rest.div_mod(&base).filter(|_| digits.is_empty() || !rest.is_zero()) {
            self.meter.tick(2 + rest.bits() / 64 * (1 + base.bits() / 1024))?;
            digits.insert(digit);
            rest = quotient;
        }
        Ok(digits.into_iter().collect())
    }
}
