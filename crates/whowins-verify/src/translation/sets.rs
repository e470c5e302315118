//! Membership, and loops.

use num_traits::ToPrimitive;
use whowins_logic::{Form, Formula, Pattern};
use whowins_rules::{BinOp, Clause, Int, Num, Set};
use whowins_words::words;

use super::big;
use super::ends::Ends;
use super::translator::{Case, Cases, Scope, Translator};
use crate::error::{Error, Result};

fn between(low: &Form, value: &Form, high: &Form) -> Formula {
    if low == high {
        Formula::equal(value, low)
    } else {
        Formula::all([Formula::at_most(low, value), Formula::at_most(value, high)])
    }
}

impl Translator {
    /// The scopes in which a run of clauses reaches its end.
    pub(super) fn bindings(&mut self, clauses: &[Clause], scope: &Scope) -> Result<Cases<Scope>> {
        clauses.iter().try_fold(vec![Case::always(scope.clone())], |bindings, clause| {
            self.then(bindings, |this, scope| match clause {
                Clause::If(test) => Ok(vec![Case::when(this.cond(test, scope)?, scope.clone())]),
                Clause::Each(..) => Err(Error::data()),
                Clause::For(slot, set) => {
                    let members = this.members(set, scope)?;
                    this.then(members, |_, member| {
                        let mut inner = scope.clone();
                        inner.locals.insert(*slot, member.clone());
                        Ok(vec![Case::always(inner)])
                    })
                }
            })
        })
    }

    /// Cases whose values are exactly the members, perhaps more than once.
    fn members(&mut self, set: &Set, scope: &Scope) -> Result<Cases> {
        match set.plain() {
            Set::Const(known) if known.count() <= Int::from(self.unroll) => {
                Ok(known.iter().map(|member| Case::always(Form::of(big(&member)))).collect())
            }
            Set::List(items) => self.then(items.iter().map(Case::always).collect(), |this, (low, high)| match high {
                None => this.num(low, scope),
                Some(high) => this.members(&Set::Range(low.clone(), high.clone()), scope),
            }),
            Set::Comprehension(item, clauses) => {
                let bindings = self.bindings(clauses, scope)?;
                self.then(bindings, |this, scope| this.num(item, scope))
            }
            Set::Upto(inner, cap)
                if inner.is_finite() && !matches!(inner.plain(), Set::Range(..) | Set::Divisors(..)) =>
            {
                let members = self.members(inner, scope)?;
                self.then(members, |this, member| {
                    Ok(vec![Case::when(
                        this.with(cap, scope, |_, cap| Ok(Formula::at_most(member, cap)))?,
                        member.clone(),
                    )])
                })
            }
            Set::If(test, yes, no) => {
                let branches = self.branches(test, scope)?;
                self.then(branches, |this, &holds| this.members(if holds { yes } else { no }, scope))
            }
            _ => {
                let span = self.span(set, scope)?;
                let candidates = self.integer(span);
                self.then(candidates, |this, value| {
                    Ok(vec![Case::when(this.member(set, value, scope)?, value.clone())])
                })
            }
        }
    }

    /// Bounds on a number, which see through `min` and `max` where cases do not.
    fn bounds(&mut self, num: &Num, scope: &Scope) -> Result<Ends> {
        Ok(match num.plain() {
            Num::Binary(BinOp::Min, a, b, _) => self.bounds(a, scope)?.of_min(self.bounds(b, scope)?),
            Num::Binary(BinOp::Max, a, b, _) => self.bounds(a, scope)?.of_max(self.bounds(b, scope)?),
            _ => {
                let cases = self.num(num, scope)?;
                self.hull(&cases)
            }
        })
    }

    /// Bounds on the members of a set.
    fn span(&mut self, set: &Set, scope: &Scope) -> Result<Ends> {
        let positive = Ends { low: Some(1.into()), high: None };
        Ok(match set.plain() {
            Set::Const(known) => Ends { low: known.min().map(big), high: known.max().map(big) },
            Set::Range(low, high) => Ends { low: self.bounds(low, scope)?.low, high: self.bounds(high, scope)?.high },
            Set::Upto(inner, cap) => self.span(inner, scope)?.capped(self.bounds(cap, scope)?.high),
            Set::Divisors(of, _) => positive.capped(self.bounds(of, scope)?.high),
            Set::Digits(_, base, _) => Ends::NATURAL.capped(self.bounds(base, scope)?.high.map(|base| base - 1)),
            Set::Squares | Set::Primes(_) | Set::Fibonacci | Set::Powers(..) => positive,
            Set::If(_, yes, no) => self.span(yes, scope)?.hull(self.span(no, scope)?),
            _ => {
                let members = self.members(set, scope)?;
                self.hull(&members)
            }
        })
    }

    /// `value` is in `set`.
    pub(super) fn member(&mut self, set: &Set, value: &Form, scope: &Scope) -> Result<Formula> {
        Ok(match set {
            Set::Const(known) => {
                self.meter.tick(20 * known.runs().len() as u64)?;
                Formula::any(
                    known.runs().iter().map(|(low, high)| between(&Form::of(big(low)), value, &Form::of(big(high)))),
                )
            }
            Set::Param(_) => return Err(Error::Outside(words!("a param with no value", "没有值的参数"))),
            Set::Of(_) => return Err(Error::data()),
            Set::Let(named) => self.member(&named.body, value, scope)?,
            Set::Range(low, high) => Formula::all([
                self.with(low, scope, |_, low| Ok(Formula::at_most(low, value)))?,
                self.with(high, scope, |_, high| Ok(Formula::at_most(value, high)))?,
            ]),
            Set::List(_) | Set::Comprehension(..) => {
                let members = self.members(set, scope)?;
                self.some(members, |_, member| Ok(Formula::equal(member, value)))?
            }
            Set::Upto(inner, cap) => Formula::all([
                self.with(cap, scope, |_, cap| Ok(Formula::at_most(value, cap)))?,
                self.member(inner, value, scope)?,
            ]),
            Set::If(test, yes, no) => {
                let branches = self.branches(test, scope)?;
                self.some(branches, |this, &holds| this.member(if holds { yes } else { no }, value, scope))?
            }
            Set::Fibonacci => self.has(value, Pattern::Fibonacci),
            Set::Powers(base, _) => {
                self.with_base(base, scope, |this, base| Ok(this.has(value, Pattern::Power(base))))?
            }
            Set::Digits(of, base, _) => self.with_base(base, scope, |this, base| {
                let base = u8::try_from(base)
                    .map_err(|_| Error::Outside(words!("`digits` in a base above 255", "超过 255 进制的 `digits`")))?;
                let digit = |this: &mut Self, of: &Form, digit: u8| {
                    Formula::all([
                        Formula::equal(value, &Form::of(digit)),
                        this.has(of, Pattern::HasDigit { digit, base }),
                    ])
                };
                this.with(of, scope, |this, of| Ok(Formula::any((0..base).map(|each| digit(this, of, each)))))
            })?,
            Set::Divisors(of, _) => {
                let divisors =
                    self.each_value(value).ok_or_else(|| Error::Outside(words!("`divisors`", " `divisors`")))?;
                self.some(divisors, |this, divisor| match &divisor.constant {
                    divisor if *divisor < 1.into() => Ok(Formula::Const(false)),
                    divisor => this.with(of, scope, |_, of| {
                        Ok(Formula::all([Formula::less(&Form::default(), of), Formula::multiple(of.clone(), divisor)]))
                    }),
                })?
            }
            Set::Squares | Set::Primes(_) => {
                let values = self.each_value(value).ok_or_else(|| {
                    Error::Outside(if *set == Set::Squares {
                        words!("`squares`", " `squares`")
                    } else {
                        words!("`primes`", " `primes`")
                    })
                })?;
                let mut calculator = whowins_rules::Calculator::new(&[], self.meter.budget());
                self.some(values, |_, known| {
                    Ok(Formula::Const(calculator.contains(set, &known.constant.clone().into())?))
                })?
            }
        })
    }

    /// `test` holds of the value of `base`, which must be one of a few numbers. A base below 2 is an error, so no case.
    fn with_base(
        &mut self,
        base: &Num,
        scope: &Scope,
        mut test: impl FnMut(&mut Self, u64) -> Result<Formula>,
    ) -> Result<Formula> {
        self.with(base, scope, |this, base| {
            let values = this
                .each_value(base)
                .ok_or_else(|| Error::Outside(words!("a base that is a variable", "是变量的进制或底数")))?;
            this.some(values, |this, base| match base.constant.to_u64() {
                _ if base.constant < 2.into() => Ok(Formula::Const(false)),
                Some(base) => test(this, base),
                None => Err(whowins_logic::Error::TooLarge.into()),
            })
        })
    }

    /// The least or the greatest member; an empty set has no case.
    pub(super) fn extreme(&mut self, set: &Set, least: bool, scope: &Scope) -> Result<Cases> {
        let members = self.members(set, scope)?;
        // The same again, on other fresh tracks.
        let rivals = self.members(set, scope)?;
        self.then(members, |this, member| {
            let beaten = this.some(rivals.clone(), |_, rival| {
                Ok(if least { Formula::less(rival, member) } else { Formula::less(member, rival) })
            })?;
            Ok(vec![Case::when(!beaten, member.clone())])
        })
    }

    /// The set has no member.
    pub(super) fn is_empty(&mut self, set: &Set, scope: &Scope) -> Result<Formula> {
        let members = self.members(set, scope)?;
        Ok(!self.some(members, |_, _| Ok(Formula::Const(true)))?)
    }
}
